//! Signatures, encryption and key exchange, through the public API.

mod common;
mod compat;
mod dsa;
mod ecdh;
mod exchange;
mod layouts;
mod limits;
mod pke;
mod secrets;
mod stream;
