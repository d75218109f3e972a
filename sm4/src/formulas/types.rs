//! Blocks, keys and sizes.

use cipher::{InOutBuf, consts::U16};

pub(crate) type Block = cipher::Array<u8, U16>;
pub(crate) type Blocks<'inp, 'out> = InOutBuf<'inp, 'out, Block>;

/// A round key as a little-endian word, in the basis of the back end that made it.
pub(crate) type RoundKey = [u8; 4];
pub(crate) type RoundKeys = [RoundKey; 32];

/// Whether the target has wide batches to feed, and stack to spare for them.
pub(crate) const WIDE: bool = cfg!(any(target_arch = "x86_64", target_arch = "aarch64"));

/// The blocks that a mode handles at a time: a multiple of every back end's widest batch.
pub(crate) const CHUNK: usize = if WIDE { 128 } else { 16 };

/// The blocks that are gathered from many messages at a time. They stay well inside the L1 cache.
pub(crate) const TILE: usize = 4 * CHUNK;

/// The blocks that GHASH takes per reduction.
pub(crate) const GHASH_POWERS: usize = if WIDE { 32 } else { 1 };

/// GHASH's key, in the form of the back end that made it.
pub(crate) type GhashKey = [Block; GHASH_POWERS];

/// Which way a mode is working.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Direction {
    Encrypt,
    Decrypt,
}

/// The blocks from `start` on, if there are any.
#[inline(always)]
pub(crate) fn skip(blocks: &[Block], start: usize) -> &[Block] {
    blocks.get(start..).unwrap_or_default()
}

#[inline(always)]
pub(crate) fn skip_mut(blocks: &mut [Block], start: usize) -> &mut [Block] {
    blocks.get_mut(start..).unwrap_or_default()
}

/// From 1 to 16 bytes, filled up with zeros, as a big-endian number. It is made in registers: a copy
/// into a block would stall the wide load that follows.
#[inline(always)]
pub(crate) fn padded_number(bytes: &[u8]) -> u128 {
    let (first, last) = match (bytes.first_chunk(), bytes.last_chunk()) {
        (Some(&first), Some(&last)) => (u64::from_be_bytes(first), u64::from_be_bytes(last)),
        _ => (0, bytes.iter().fold(0, |n, &byte| n << 8 | u64::from(byte))),
    };
    u128::from(first) << 64 | u128::from(last) << (128 - 8 * bytes.len())
}

/// The last block that GHASH reads, as a big-endian number, for these lengths in bytes.
#[inline(always)]
pub(crate) fn bit_lengths(associated_data: u64, ciphertext: u64) -> u128 {
    u128::from(8 * associated_data) << 64 | u128::from(8 * ciphertext)
}

/// Splits `buffer` into pieces of `size` items, of which the last may be shorter.
#[inline]
pub(crate) fn pieces<'inp, 'out, T>(
    buffer: InOutBuf<'inp, 'out, T>,
    size: usize,
) -> impl Iterator<Item = InOutBuf<'inp, 'out, T>> {
    let mut remaining = Some(buffer);
    core::iter::from_fn(move || {
        let buffer = remaining.take().filter(|buffer| !buffer.is_empty())?;
        let length = buffer.len().min(size);
        let (piece, rest) = buffer.split_at(length);
        remaining = Some(rest);
        Some(piece)
    })
}
