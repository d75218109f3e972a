//! Key files, envelopes and certificates, through the public API.

mod bundles;
mod common;
mod damage;
mod devices;
mod encrypted;
mod envelope;
mod layout;
mod reports;
mod structures;
mod vectors;
mod wiping;
#[cfg(feature = "x509")]
mod x509;
