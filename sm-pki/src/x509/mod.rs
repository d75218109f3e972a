//! Certificates, CRLs and requests, as read. Nothing here decides whom to trust.

pub(crate) mod certificate;
pub(crate) mod crl;
pub(crate) mod extensions;
pub(crate) mod name;
pub(crate) mod request;
