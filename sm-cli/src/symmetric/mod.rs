//! SM4's modes over a stream of any length.

pub(crate) mod key;
pub(crate) mod scheme;
