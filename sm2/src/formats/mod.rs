//! Text, containers, OIDs and password-based encryption, on plain bytes.

#![allow(unreachable_pub, unused_imports)]

pub mod asn1;
pub mod container;
pub mod digits;
pub mod oid;
pub mod pbes2;
pub mod pbkdf2;
pub mod pem;
pub mod text;

mod buffer;
mod error;

pub use self::{
    buffer::Buffer,
    error::{Error, Result},
};
