//! The `sm-kdf` crate.
