//! What GCM and CCM have in common: CTR with a MAC beside it, and a tag masked by counter zero.

use super::{
    ctr::{Counter, xor_stream},
    schedule::Schedule,
};
use crate::{
    backend::Scratch,
    formulas::types::{Block, CHUNK, Direction},
};
use cipher::InOutBuf;
use sm_low::{declassify, wipe};
use subtle::ConstantTimeEq;

/// Which side of the cipher the MAC reads.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum MacReads {
    Input,
    Output,
}

/// Applies the key stream that follows counter `zero` to `data`, a chunk at a time, and passes
/// each chunk to `mac` while it is in the cache. Returns the encryption of `zero`.
#[inline]
pub(crate) fn crypt_and_mac(
    cipher: &Schedule,
    zero: Counter,
    mut data: InOutBuf<'_, '_, u8>,
    reads: MacReads,
    mut mac: impl FnMut(&[u8]),
) -> Block {
    let mut scratch = Scratch::new();
    let mut counter = zero.plus(1);
    loop {
        let length = data.len().min(16 * CHUNK);
        let (mut chunk, rest) = data.split_at(length);
        let count = length.div_ceil(16);

        // The tag's mask rides in the last batch, which saves a short message a whole pass.
        let stream = scratch.blocks(count + usize::from(rest.is_empty()));
        counter.fill(cipher.backend, stream);
        if rest.is_empty() {
            stream[count] = zero.value().to_be_bytes().into();
        }
        cipher.crypt(Direction::Encrypt, stream.into());

        if reads == MacReads::Input {
            mac(chunk.get_in());
        }
        xor_stream(cipher.backend, stream, chunk.reborrow());
        if reads == MacReads::Output {
            mac(chunk.get_out());
        }

        if rest.is_empty() {
            return stream[count];
        }
        (data, counter) = (rest, counter.plus(count));
    }
}

/// Passes `data` to `absorb` as blocks, with the last filled up with zeros.
#[inline]
pub(crate) fn zero_padded(data: &[u8], mut absorb: impl FnMut(&[Block])) {
    let (blocks, partial) = Block::slice_as_chunks(data);
    if !blocks.is_empty() {
        absorb(blocks);
    }
    if !partial.is_empty() {
        let mut last = Block::default();
        last[..partial.len()].copy_from_slice(partial);
        absorb(core::slice::from_ref(&last));
        wipe(&mut last);
    }
}

/// Masks `mac`, which makes it the full tag, and wipes the mask.
#[inline]
pub(crate) fn mask_tag(mac: &mut Block, mut mask: Block) {
    cipher::InOut::from(mac).xor_in2out(&mask);
    wipe(&mut mask);
}

/// Compares `tag` with the start of `expected`, and zeroes `plaintext` unless they are equal.
#[inline]
pub(crate) fn verify(mut expected: Block, tag: &[u8], plaintext: &mut [u8]) -> aead::Result<()> {
    let difference = expected
        .iter()
        .zip(tag)
        .fold(0, |sum, (a, b)| sum | (a ^ b));
    wipe(&mut expected);
    // The caller is told the verdict.
    if declassify(difference.ct_eq(&0).unwrap_u8()) == 1 {
        return Ok(());
    }
    wipe(plaintext);
    Err(aead::Error)
}
