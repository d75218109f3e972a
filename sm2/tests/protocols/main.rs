//! Signatures, encryption and key exchange, through the public API.

mod common;
mod compat;
mod dsa;
mod ecdh;
mod exchange;
mod layouts;
mod limits;
mod many;
mod pke;
mod secrets;
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
mod stack;
mod stream;
