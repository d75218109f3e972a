#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]

// Clauses are those of GB/T 38636-2020. Where it is silent, TLS 1.2 (RFC 5246) is followed.

#[cfg(feature = "internal")]
#[doc(hidden)]
pub mod internal;
#[cfg(feature = "tokio")]
pub mod tokio;

mod alert;
mod blocking;
mod config;
mod connection;
mod error;
mod handshake;
mod inbound;
mod info;
mod limits;
mod peer;
mod premaster;
mod random;
mod record;
mod schedule;
mod session;
mod side;
mod suite;
#[cfg(feature = "rustls")]
mod tls_configs;
mod verifier;
mod wire;

#[cfg(feature = "rustls")]
pub use self::blocking::acceptor::{Accepted, Acceptor};
pub use self::{
    alert::Alert,
    blocking::{
        halves::{ReadHalf, WriteHalf},
        stream::{Stream, connect},
    },
    config::{
        client::ClientConfig,
        server::{ClientAuth, ServerConfig},
    },
    connection::Connection,
    error::{Error, ErrorKind},
    handshake::Handshake,
    info::Info,
    peer::PeerCertificates,
    suite::Suite,
    verifier::{ClientVerifier, Refusal, ServerVerifier},
};
pub use sm_pki as pki;
