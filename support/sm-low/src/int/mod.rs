//! Constant-time arithmetic on 256-bit integers, and modulo any odd number of that size.

#[allow(unsafe_code)]
mod divstep;
mod inversion;
pub mod limbs;
mod modulus;

pub use self::{inversion::invert, limbs::Limbs, modulus::Modulus};
