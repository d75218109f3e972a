//! The `shangmi-sm3` crate.
