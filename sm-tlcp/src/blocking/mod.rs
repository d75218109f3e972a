//! Connections over `Read` and `Write`.

#[cfg(feature = "rustls")]
pub(crate) mod acceptor;
pub(crate) mod halves;
pub(crate) mod stream;

mod transfer;
