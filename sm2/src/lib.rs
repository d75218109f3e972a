//! The `shangmi-sm2` crate.
