// The README calls this crate `sm2`, as a user does, so checks/doctests runs its examples.
#![cfg_attr(not(doctest), doc = include_str!("../README.md"))]
#![no_std]
// The protocols share their helpers, so a build that leaves some out does not use them all.
#![cfg_attr(
    not(all(
        feature = "alloc",
        feature = "dsa",
        feature = "exchange",
        feature = "pke"
    )),
    allow(dead_code)
)]

#[cfg(feature = "alloc")]
extern crate alloc;
#[cfg(any(feature = "std", test))]
extern crate std;

#[cfg(feature = "dsa")]
pub mod dsa;
#[cfg(feature = "ecdh")]
pub mod ecdh;
#[cfg(feature = "exchange")]
pub mod exchange;
#[cfg(feature = "keys")]
pub mod keys;
#[cfg(feature = "pke")]
pub mod pke;
#[cfg(feature = "x509")]
pub mod x509;

#[cfg(feature = "arithmetic")]
mod arithmetic;
#[cfg(any(feature = "dsa", feature = "pke"))]
mod asn1;
#[cfg(feature = "arithmetic")]
#[allow(unsafe_code)]
mod backend;
#[cfg(feature = "arithmetic")]
mod batch;
mod curve;
#[cfg(feature = "arithmetic")]
mod group;
#[cfg(feature = "internal")]
#[doc(hidden)]
pub mod internal;
#[cfg(any(feature = "dsa", feature = "pke"))]
mod layout;
#[cfg(feature = "arithmetic")]
mod public_keys;
#[cfg(feature = "arithmetic")]
mod secret;
#[cfg(feature = "arithmetic")]
mod stack;
#[cfg(any(feature = "dsa", feature = "exchange"))]
mod za;

#[cfg(feature = "arithmetic")]
pub use {
    arithmetic::Scalar,
    backend::Backend,
    group::{AffinePoint, ProjectivePoint},
    public_keys::public_key_many,
    secret::generate_secret_key,
};

pub use curve::types::*;
#[cfg(feature = "pkcs8")]
pub use elliptic_curve::pkcs8;
pub use elliptic_curve::{self, bigint::U256};
