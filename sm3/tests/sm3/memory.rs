//! Looks at what a value leaves in its own memory. `sm-kdf`'s tests use this file too.

#![allow(unsafe_code)]

use rustcrypto_sm3::{Digest, Sm3, digest::common::hazmat::SerializableState};
use std::mem::MaybeUninit;

/// Asserts that `value` holds every 8-byte piece of each secret, and none once dropped.
#[track_caller]
pub(crate) fn assert_wiped<T>(value: T, secrets: &[&[u8]]) {
    let mut slot = MaybeUninit::new(value);
    let pieces = || secrets.iter().flat_map(|secret| secret.chunks_exact(8));
    let count_pieces = |slot: &mut MaybeUninit<T>| {
        // To the compiler, `black_box` may have written any bytes that were uninitialized.
        let start = std::hint::black_box(slot.as_mut_ptr().cast::<u8>());
        // SAFETY: every byte is inside `slot`.
        let read = |i| unsafe { start.add(i).read_volatile() };
        let memory: Vec<u8> = (0..size_of::<T>()).map(read).collect();
        pieces()
            .filter(|piece| memory.windows(8).any(|window| window == *piece))
            .count()
    };
    assert_eq!(count_pieces(&mut slot), pieces().count(), "before the drop");
    // SAFETY: `slot` holds a value, which is not used again.
    unsafe { slot.assume_init_drop() };
    assert_eq!(count_pieces(&mut slot), 0, "after the drop");
}

/// The state after the whole blocks of `message`, as it lies in memory, by RustCrypto's SM3.
pub(crate) fn state_after(message: &[u8]) -> Vec<u8> {
    let state = Sm3::new_with_prefix(message).serialize();
    let words = state[..32].as_chunks().0.iter();
    words
        .flat_map(|word| u32::from_le_bytes(*word).to_ne_bytes())
        .collect()
}
