//! The provider and its examples against OpenSSL 4's `s_client` and `s_server`, on loopback.
//!
//! `.ci/tls` runs this. It builds the examples and names the program in `SM_OPENSSL4`.

#[path = "../common/mod.rs"]
mod common;
mod connections;
mod examples;
mod peer;
