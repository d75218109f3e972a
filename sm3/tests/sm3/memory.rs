//! What the tests of wiping look for. `sm-kdf`'s tests use this file too.

use rustcrypto_sm3::{Digest, Sm3, digest::common::hazmat::SerializableState};

/// The state after the whole blocks of `message`, as it lies in memory, by RustCrypto's SM3.
pub(crate) fn state_after(message: &[u8]) -> Vec<u8> {
    let state = Sm3::new_with_prefix(message).serialize();
    let words = state[..32].as_chunks().0.iter();
    words
        .flat_map(|word| u32::from_le_bytes(*word).to_ne_bytes())
        .collect()
}
