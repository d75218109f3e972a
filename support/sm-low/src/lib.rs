#![no_std]
#![doc = include_str!("../README.md")]

#[cfg(feature = "choose")]
extern crate std;

#[allow(unsafe_code)]
pub mod barrier;
pub mod cpu;
pub mod int;
mod mask;
#[allow(unsafe_code)]
mod secret;

pub use mask::Mask;
pub use secret::{declassify, wipe, wipe_with, wiping_stack};
