//! The KDFs on every back end, against the vectors and the standard's definition.

mod derive;
#[path = "../../../sm3/tests/sm3/memory.rs"]
mod memory;
mod stream;

use rustcrypto_sm3::{Digest, Sm3};

/// `length` bytes of the KDF from byte `start`, by its definition and RustCrypto's SM3.
fn oracle(z: &[u8], start: u64, length: usize) -> Vec<u8> {
    let prefix = Sm3::new_with_prefix(z);
    (start / 32 + 1..)
        .map(|counter| u32::try_from(counter).unwrap().to_be_bytes())
        .flat_map(|counter| prefix.clone().chain_update(counter).finalize())
        .skip((start % 32) as usize)
        .take(length)
        .collect()
}
