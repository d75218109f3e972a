//! The handshake's messages as bytes. Nothing here decides anything.
//!
//! A `read` takes a whole body, and gives `None` if it is malformed or has bytes left over.

pub(crate) mod codec;
pub(crate) mod hello;
pub(crate) mod message;

/// The version in every record and hello.
pub(crate) const VERSION: [u8; 2] = [1, 1];
