//! Everything `unsafe`: the C libraries that are loaded at run time, and the clocks and counters.

pub(crate) mod counters;
pub(crate) mod gcrypt;
mod library;
pub(crate) mod openssl;
