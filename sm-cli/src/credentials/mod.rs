//! Passwords, keys, certificates and IDs, as the command line gives them.

pub(crate) mod certificates;
pub(crate) mod id;
pub(crate) mod identities;
pub(crate) mod keys;
pub(crate) mod password;
