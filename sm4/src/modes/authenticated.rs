//! What GCM and CCM have in common: CTR with a MAC beside it, and a tag masked by counter zero.

use super::{
    ctr::{Counter, xor_stream},
    schedule::Schedule,
};
use crate::{
    backend::Scratch,
    formulas::types::{Block, CHUNK, Direction, TILE},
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

/// Applies the key stream from `counter` on to `data`, a chunk at a time, and passes each chunk to
/// `mac` while it is in the cache.
///
/// A `rider` is encrypted in the last batch. That saves a short message a whole pass for the mask
/// of its tag.
#[inline]
pub(crate) fn crypt_and_mac(
    cipher: &Schedule,
    mut counter: Counter,
    mut data: InOutBuf<'_, '_, u8>,
    mut rider: Option<&mut Block>,
    reads: MacReads,
    mut mac: impl FnMut(&[u8]),
) {
    let mut scratch = Scratch::<{ CHUNK + 1 }>::new();
    while !data.is_empty() || rider.is_some() {
        let fusable = counter.fusable(cipher.backend, data.len().min(16 * TILE));
        let length = match fusable {
            0 => data.len().min(16 * CHUNK),
            _ => fusable,
        };
        let (mut chunk, rest) = data.split_at(length);
        let count = length.div_ceil(16);
        let mut stream = &mut [][..];
        if fusable == 0 {
            let rider = rider.take_if(|_| rest.is_empty());
            stream = scratch.blocks(count + usize::from(rider.is_some()));
            counter.fill(cipher.backend, stream);
            if let Some(rider) = &rider {
                stream[count] = **rider;
            }
            cipher.crypt(Direction::Encrypt, stream.into());
            if let Some(rider) = rider {
                *rider = stream[count];
            }
        }

        if reads == MacReads::Input {
            mac(chunk.get_in());
        }
        if fusable == 0 {
            xor_stream(
                cipher.backend,
                Block::slice_as_flattened(stream),
                chunk.reborrow(),
            );
        } else {
            cipher.fused_ctr(counter.value(), chunk.reborrow());
        }
        if reads == MacReads::Output {
            mac(chunk.get_out());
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
pub(crate) fn mask_tag(mac: &mut Block, mask: &mut Block) {
    cipher::InOut::from(mac).xor_in2out(mask);
    wipe(mask);
}

/// Compares `tag` with the start of `expected`, which it wipes, and zeroes `plaintext` unless they are equal.
#[inline]
pub(crate) fn verify(expected: &mut Block, tag: &[u8], plaintext: &mut [u8]) -> aead::Result<()> {
    let difference = expected
        .iter()
        .zip(tag)
        .fold(0, |sum, (a, b)| sum | (a ^ b));
    wipe(expected);
    // The caller is told the verdict.
    if declassify(difference.ct_eq(&0).unwrap_u8()) == 1 {
        return Ok(());
    }
    wipe(plaintext);
    Err(aead::Error)
}
