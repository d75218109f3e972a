//! The key structures of hardware modules: GM/T 0016 (SKF, USB keys) and GM/T 0018 (SDF, cards).
//!
//! They are C structures. Their `u32`s are little-endian, as on the usual hosts.

use super::error::{self, Detail, Result};
use crate::layout::{self, WIDE_LEN};
use alloc::vec::Vec;

/// The size of a key in bits, which comes before its numbers.
const BITS: [u8; 4] = 256u32.to_le_bytes();
const ENVELOPE_VERSION: [u8; 4] = 1u32.to_le_bytes();
/// SGD_SM4_ECB (GM/T 0006).
const SM4_ECB: [u8; 4] = 0x401u32.to_le_bytes();

pub(super) const SECRET_KEY_LEN: usize = BITS.len() + WIDE_LEN;
pub(super) const PUBLIC_KEY_LEN: usize = BITS.len() + 2 * WIDE_LEN;

/// The `N` numbers of a key, with or without the size before them.
pub(super) fn read_key<const N: usize>(bytes: &[u8]) -> Option<[&[u8; 32]; N]> {
    let (fields, []) = bytes
        .strip_prefix(&BITS)
        .unwrap_or(bytes)
        .as_chunks::<WIDE_LEN>()
    else {
        return None;
    };
    let numbers = fields.iter().map(|field| Some(layout::read_wide(field)?.0));
    numbers.collect::<Option<Vec<_>>>()?.try_into().ok()
}

/// Fills `out` with the size of a key and its numbers.
pub(super) fn write_key(numbers: &[&[u8; 32]], out: &mut [u8]) {
    let (bits, fields) = out.split_at_mut(BITS.len());
    bits.copy_from_slice(&BITS);
    for (number, field) in numbers.iter().zip(fields.as_chunks_mut().0) {
        layout::write_wide(number, field);
    }
}

/// Whether `bytes` start like one of these structures or a device's ciphertext.
pub(super) fn resembles(bytes: &[u8]) -> bool {
    let has_two_numbers = layout::read_wide(bytes).and_then(|(_, rest)| layout::read_wide(rest));
    bytes.starts_with(&BITS) && bytes.len() >= 36 || has_two_numbers.is_some() || is_envelope(bytes)
}

pub(super) fn is_envelope(bytes: &[u8]) -> bool {
    matches!(bytes.as_chunks().0, [ENVELOPE_VERSION, _cipher, BITS, ..])
}

/// ENVELOPEDKEYBLOB (GM/T 0016).
pub(super) struct Envelope<'a> {
    /// The private key under SM4-ECB.
    pub(super) encrypted: &'a [u8; 32],
    /// An ECCPUBLICKEYBLOB.
    pub(super) public: &'a [u8; PUBLIC_KEY_LEN],
    /// The SM4 key, as an ECCCIPHERBLOB.
    pub(super) wrapped: &'a [u8],
}

impl<'a> Envelope<'a> {
    pub(super) fn read(bytes: &'a [u8]) -> Result<Self> {
        let (head, rest) = bytes.split_first_chunk::<12>().ok_or(error::CUT)?;
        let cipher = head.as_chunks().0[1];
        if cipher != SM4_ECB {
            return Err(error::ENVELOPE_CIPHER.with(Detail::Code(u32::from_le_bytes(cipher))));
        }
        // Issuers encrypt the field's leading zeros too, or leave them be. They are not needed.
        let (_, rest) = rest.split_at_checked(32).ok_or(error::CUT)?;
        let (encrypted, rest) = rest.split_first_chunk().ok_or(error::CUT)?;
        let (public, wrapped) = rest.split_first_chunk().ok_or(error::CUT)?;
        Ok(Self {
            encrypted,
            public,
            wrapped,
        })
    }

    pub(super) fn write(&self) -> Vec<u8> {
        let head = [ENVELOPE_VERSION, SM4_ECB, BITS];
        [
            head.as_flattened(),
            &[0; 32],
            self.encrypted,
            self.public,
            self.wrapped,
        ]
        .concat()
    }
}
