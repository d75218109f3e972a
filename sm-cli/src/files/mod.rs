//! Reading and writing what the command line names.

pub(crate) mod encoding;
pub(crate) mod input;
pub(crate) mod output;
