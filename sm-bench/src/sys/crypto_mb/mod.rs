//! Safe calls into crypto_mb, the multi-buffer half of Intel's Cryptography Primitives.

mod api;
mod sm2;
mod symmetric;

pub(crate) use api::CryptoMb;
pub(crate) use sm2::{Point, SM2_LANES, limbs};
pub(crate) use symmetric::LANES;
