#![doc = include_str!("../README.md")]
#![no_std]

extern crate alloc;

pub mod asn1;
pub mod container;
pub mod digits;
pub mod oid;
#[cfg(feature = "password")]
pub mod pbes2;
#[cfg(feature = "password")]
pub mod pbkdf2;
pub mod pem;
pub mod text;

mod buffer;
mod error;

pub use self::{
    buffer::Buffer,
    error::{Error, Result},
};
