//! The `sm-bench` crate.
