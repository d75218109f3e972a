//! The portable back end: the S-box is a Boolean circuit, evaluated on the bits of integers.

mod ghash;
mod sbox;
pub(super) mod scalar;
mod sliced;

use scalar::Portable;
use sliced::{BLOCKS, Bitsliced};

back_end! {
    name: "portable",
    features: [],
    serial: Portable,
    glue: Portable,
    ghash: Portable,
    batches: [
        batch: BLOCKS from 2 => 1 x Bitsliced,
    ],
}
