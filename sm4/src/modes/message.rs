//! One of many messages, and the key stream for the parts of them that fill no batch alone.

use super::{ctr::Counter, schedule::Schedule};
use crate::{
    backend::Scratch,
    formulas::types::{Block, Direction, TILE},
};
use cipher::{
    Array, InOutBuf,
    array::ArraySize,
    consts::{U12, U16},
};
use core::fmt;

/// One message for the `encrypt_many` and `decrypt_many` of [`Gcm`](crate::Gcm) and
/// [`Ccm`](crate::Ccm). See [`Sm4Gcm`](crate::Sm4Gcm) for an example.
pub struct Message<'a, NonceSize: ArraySize = U12, TagSize: ArraySize = U16> {
    /// The nonce, which no other message under the same key may have.
    pub nonce: Array<u8, NonceSize>,
    /// Data that is authenticated but not encrypted.
    pub associated_data: &'a [u8],
    /// The plaintext or the ciphertext, which is replaced by the other.
    pub buffer: &'a mut [u8],
    /// The tag, which encryption writes and decryption checks.
    pub tag: Array<u8, TagSize>,
}

impl<NonceSize: ArraySize, TagSize: ArraySize> fmt::Debug for Message<'_, NonceSize, TagSize> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Message { ... }")
    }
}

/// What [`gather`] has made for one message.
pub(crate) struct Gathered<'a> {
    /// The encryption of counter zero.
    pub(crate) mask: &'a mut Block,
    /// The key stream for the tail, which is what follows the message's whole batches.
    pub(crate) stream: &'a [u8],
    head: usize,
}

impl Gathered<'_> {
    /// Parts `buffer` into its whole batches and its tail.
    #[inline]
    pub(crate) fn split<'b>(
        &self,
        buffer: &'b mut [u8],
    ) -> (InOutBuf<'b, 'b, u8>, InOutBuf<'b, 'b, u8>) {
        InOutBuf::from(buffer).split_at(self.head)
    }
}

/// Encrypts the counters for many messages' masks and tails together, and passes each message to
/// `finish` with its index and its share. `zero` gives counter zero for a nonce.
#[inline]
pub(crate) fn gather<N: ArraySize, T: ArraySize>(
    cipher: &Schedule,
    messages: &mut [Message<'_, N, T>],
    zero: impl Fn(&[u8]) -> Counter,
    mut finish: impl FnMut(usize, &mut Message<'_, N, T>, Gathered<'_>),
) {
    let backend = cipher.backend;
    let batch = 16 * backend.widest();
    // The bytes in whole batches, and the blocks to make.
    let measure = |message: &Message<'_, N, T>| {
        let head = message.buffer.len() & !(batch - 1);
        (head, 1 + (message.buffer.len() - head).div_ceil(16))
    };
    let mut scratch = Scratch::<TILE>::new();
    let mut next = 0;
    while next < messages.len() {
        let (first, mut filled) = (next, 0);
        for message in &messages[first..] {
            filled += match measure(message) {
                (_, count) if filled + count <= TILE => count,
                _ => break,
            };
            next += 1;
        }

        let tile = scratch.blocks(filled);
        let mut rest = &mut *tile;
        for message in &messages[first..next] {
            let ((head, count), zero) = (measure(message), zero(&message.nonce));
            // The mask takes the place of the counter just before the tail.
            zero.plus(head / 16).fill(backend, &mut rest[..count]);
            if head != 0 {
                rest[0].0 = zero.value().to_be_bytes();
            }
            rest = &mut rest[count..];
        }
        cipher.crypt(Direction::Encrypt, tile.into());

        let mut rest = tile;
        for (index, message) in (first..).zip(&mut messages[first..next]) {
            let (head, count) = measure(message);
            let share;
            (share, rest) = rest.split_at_mut(count);
            let (mask, stream) = share.split_at_mut(1);
            let (mask, stream) = (&mut mask[0], Block::slice_as_flattened(stream));
            finish(index, message, Gathered { mask, stream, head });
        }
    }
}
