#![no_std]
// The README calls this crate `sm3`, as a user does, so checks/doctests runs its examples.
#![cfg_attr(not(doctest), doc = include_str!("../README.md"))]

#[allow(unsafe_code)]
mod backend;
pub mod block_api;
mod counter;
mod hasher;
#[doc(hidden)]
pub mod internal;
mod lanes;
mod many;
mod padding;
mod rounds;

pub use backend::Backend;
pub use block_api::Sm3Core;
pub use digest::{self, Digest};
pub use hasher::{HmacSm3, Sm3};
pub use many::{CountMismatch, hash_many, hmac_many};
