//! What a client or a server is set up with.

pub(crate) mod client;
pub(crate) mod common;
pub(crate) mod credentials;
pub(crate) mod server;
