//! What GCM and CCM have in common: CTR with a MAC beside it, and a tag masked by counter zero.

use crate::{
    backend::Scratch,
    block::Sm4,
    ctr::{Counter, xor_stream},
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
    cipher: &Sm4,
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

/// Implements the `aead` traits for a type that has `From<Sm4>` and the method
/// `process(&self, Direction, nonce, associated_data, data) -> aead::Result<Block>`, which returns
/// the full tag.
macro_rules! aead_traits {
    ($type:ident<$first:ident, $second:ident>) => {
        impl<$first, $second> cipher::KeySizeUser for $type<$first, $second> {
            type KeySize = cipher::consts::U16;
        }

        impl<$first: ArraySize, $second: ArraySize> cipher::KeyInit for $type<$first, $second> {
            fn new(key: &cipher::Key<Self>) -> Self {
                <Sm4 as cipher::KeyInit>::new(key).into()
            }
        }

        impl<$first: ArraySize, $second: ArraySize> aead::AeadCore for $type<$first, $second> {
            type NonceSize = NonceSize;
            type TagSize = TagSize;
            const TAG_POSITION: aead::TagPosition = aead::TagPosition::Postfix;
        }

        impl<$first: ArraySize, $second: ArraySize> aead::AeadInOut for $type<$first, $second> {
            fn encrypt_inout_detached(
                &self,
                nonce: &aead::Nonce<Self>,
                associated_data: &[u8],
                buffer: InOutBuf<'_, '_, u8>,
            ) -> aead::Result<aead::Tag<Self>> {
                let tag = self.process(Direction::Encrypt, nonce, associated_data, buffer)?;
                Ok(cipher::Array::from_fn(|i| tag[i]))
            }

            fn decrypt_inout_detached(
                &self,
                nonce: &aead::Nonce<Self>,
                associated_data: &[u8],
                mut buffer: InOutBuf<'_, '_, u8>,
                tag: &aead::Tag<Self>,
            ) -> aead::Result<()> {
                let expected = self.process(
                    Direction::Decrypt,
                    nonce,
                    associated_data,
                    buffer.reborrow(),
                )?;
                crate::authenticated::verify(expected, tag, buffer.into_out())
            }
        }
    };
}

pub(crate) use aead_traits;
