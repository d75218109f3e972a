//! The modes of operation, written once for all back ends.

pub(crate) mod authenticated;
pub(crate) mod cbc;
pub(crate) mod ccm;
pub(crate) mod chains;
pub(crate) mod ctr;
pub(crate) mod gcm;
pub(crate) mod gcm_stream;
pub(crate) mod message;
pub(crate) mod schedule;
pub(crate) mod xts;
