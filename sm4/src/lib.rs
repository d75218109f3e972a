//! The `shangmi-sm4` crate.
