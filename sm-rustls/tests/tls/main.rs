//! rustls against rustls in memory, and the provider's parts on their own.

#[path = "../common/mod.rs"]
mod common;
mod connections;
mod hybrid;
mod keys;
mod parts;
mod spellings;
