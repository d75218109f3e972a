#![no_std]
// The README calls this crate `sm4`, as a user does, so checks/doctests runs its examples.
#![cfg_attr(not(doctest), doc = include_str!("../README.md"))]

#[macro_use]
mod macros;

mod formulas;

#[allow(unsafe_code)]
mod backend;

mod modes;

mod authenticated;
mod block;
mod block_mode;
mod cbc;
mod ccm;
mod ctr;
mod ecb;
mod gcm;
pub mod hazmat;
#[cfg(feature = "internal")]
#[doc(hidden)]
pub mod internal;
mod padding;
mod xts;

pub use aead;
pub use cipher;

pub use backend::Backend;
pub use block::Sm4;
pub use cbc::{Sm4CbcDec, Sm4CbcEnc};
pub use ccm::{Ccm, Sm4Ccm};
pub use ctr::Sm4Ctr;
pub use ecb::{Sm4EcbDec, Sm4EcbEnc};
pub use gcm::{Gcm, Sm4Gcm};
pub use modes::{message::Message, xts::XtsError};
pub use xts::{Sm4Xts, Sm4XtsGb};
