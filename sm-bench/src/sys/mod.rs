//! Everything `unsafe`: the C libraries that are loaded at run time, the counters and the scheduler.

pub(crate) mod affinity;
pub(crate) mod counters;
pub(crate) mod crypto_mb;
pub(crate) mod gcrypt;
pub(crate) mod ippcp;
mod library;
pub(crate) mod openssl;

pub(crate) use library::preload;
