//! Everything `unsafe`: the C libraries that are loaded at run time, the counters and the scheduler.

pub(crate) mod affinity;
pub(crate) mod counters;
pub(crate) mod gcrypt;
mod library;
pub(crate) mod openssl;
