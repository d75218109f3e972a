//! A file for each command or family of commands, with its flags.

pub(crate) mod cert;
pub(crate) mod cms;
pub(crate) mod connect;
pub(crate) mod encryption;
pub(crate) mod hash;
pub(crate) mod inspect;
pub(crate) mod key;
pub(crate) mod pfx;
pub(crate) mod serve;
pub(crate) mod signature;
pub(crate) mod sm4;

mod session;
mod tls_halves;
