//! CTR mode (GB/T 17964, clause 9), and the counters that GCM and CCM share with it.

use super::schedule::Schedule;
use crate::{
    backend::Backend,
    formulas::types::{Block, CHUNK, Direction},
};
use cipher::InOutBuf;
use sm_low::{declassify, wipe};

/// A counter block, by how much of it counts.
#[derive(Clone, Copy)]
pub(crate) enum Counter {
    /// All 128 bits. The value is public.
    Full(u128),
    /// The low 32 bits, which wrap. The value may be secret.
    Low32(u128),
}

impl Counter {
    pub(crate) fn value(self) -> u128 {
        let (Self::Full(value) | Self::Low32(value)) = self;
        value
    }

    pub(crate) fn plus(self, blocks: usize) -> Self {
        let sum = self.value().wrapping_add(blocks as u128);
        match self {
            Self::Full(_) => Self::Full(sum),
            Self::Low32(value) => Self::Low32((value >> 32 << 32) | u128::from(sum as u32)),
        }
    }

    /// Writes this counter and those after it to at most a chunk of blocks.
    #[inline]
    pub(crate) fn fill(self, backend: Backend, blocks: &mut [Block]) {
        backend.counters(self.value(), blocks);
        if let Self::Full(value) = self {
            // A full counter comes straight from an IV or a nonce, which travels in the clear.
            let (wrapped, carry) = declassify(value as u32).overflowing_add(blocks.len() as u32);
            if carry {
                let before = blocks.len() - wrapped as usize;
                backend.counters(self.plus(before).value(), &mut blocks[before..]);
            }
        }
    }

    /// How many of the next `bytes` the fused kernel can take: whole batches, up to any carry out
    /// of the low 32 bits.
    #[inline]
    pub(crate) fn fusable(self, backend: Backend, bytes: usize) -> usize {
        let before_carry = match self {
            // Public, as in `fill`.
            Self::Full(value) => (!declassify(value as u32) as usize).saturating_add(1),
            Self::Low32(_) => usize::MAX,
        };
        16 * backend.fusable((bytes / 16).min(before_carry))
    }
}

/// XORs the start of `stream` into `data`.
#[inline]
pub(crate) fn xor_stream(backend: Backend, stream: &[u8], data: InOutBuf<'_, '_, u8>) {
    let (blocks, mut partial) = data.into_chunks();
    if !partial.is_empty() {
        partial.xor_in2out(&stream[16 * blocks.len()..][..partial.len()]);
    }
    backend.xor(Block::slice_as_chunks(stream).0, blocks);
}

/// The most blocks of key stream that a [`Stream`] keeps.
const KEPT: usize = CHUNK / 2;

/// A key stream that is spent over many calls.
///
/// A few blocks take nearly as long as a whole batch. So while calls follow one another, the stream
/// makes more than they ask for, twice as much each time. A first call or one after a seek makes
/// only what it needs, and what is made in vain never exceeds twice what was used.
#[derive(Clone)]
pub(crate) struct Stream {
    cipher: Schedule,
    iv: Block,
    /// The counter of the next block to be made.
    next: Block,
    /// Starts with the latest `made` blocks, of which `used` bytes are spent. It is no `Scratch`,
    /// because a move can fill uninitialized room and padding with old stack, round keys included.
    kept: [Block; KEPT],
    made: usize,
    used: usize,
}

impl Stream {
    #[inline]
    pub(crate) fn new(cipher: Schedule, iv: &Block) -> Self {
        Self {
            cipher,
            iv: *iv,
            next: *iv,
            kept: [Block::default(); KEPT],
            made: 0,
            used: 0,
        }
    }

    pub(crate) fn apply(&mut self, mut data: InOutBuf<'_, '_, u8>) {
        loop {
            let stream = &Block::slice_as_flattened(&self.kept[..self.made])[self.used..];
            let length = data.len().min(stream.len());
            let (head, rest) = data.split_at(length);
            if length != 0 {
                xor_stream(self.cipher.backend, stream, head);
                self.used += length;
            }
            if rest.is_empty() {
                return;
            }
            data = self.refill(rest);
        }
    }

    /// Applies the fused kernel to what it can take of `data`, and makes key stream for the start
    /// of the rest, which it returns.
    #[inline(never)]
    fn refill<'inp, 'out>(&mut self, data: InOutBuf<'inp, 'out, u8>) -> InOutBuf<'inp, 'out, u8> {
        let backend = self.cipher.backend;
        let mut counter = Counter::Full(u128::from_be_bytes(self.next.0));
        let length = counter.fusable(backend, data.len());
        let (head, rest) = data.split_at(length);
        if length != 0 {
            self.cipher.fused_ctr(counter.value(), head);
            counter = counter.plus(length / 16);
        }
        if !rest.is_empty() {
            let wanted = rest.len().div_ceil(16).max(2 * self.made);
            // This is never fewer than were made before, so nothing is left beyond them.
            (self.made, self.used) = (wanted.min(KEPT), 0);
            let stream = &mut self.kept[..self.made];
            counter.fill(backend, stream);
            self.cipher.crypt(Direction::Encrypt, stream.into());
            counter = counter.plus(self.made);
        }
        self.next.0 = counter.value().to_be_bytes();
        rest
    }

    /// The bytes that have been spent, if the number fits.
    pub(crate) fn position(&self) -> Option<u128> {
        let made = u128::from_be_bytes(self.next.0).wrapping_sub(u128::from_be_bytes(self.iv.0));
        let spent = made - (self.made - self.used / 16) as u128;
        Some(spent.checked_mul(16)? + self.used as u128 % 16)
    }

    pub(crate) fn seek(&mut self, position: u128) {
        wipe(Block::slice_as_flattened_mut(&mut self.kept[..self.made]));
        (self.made, self.used) = (0, 0);
        let counter = u128::from_be_bytes(self.iv.0).wrapping_add(position / 16);
        self.next.0 = counter.to_be_bytes();
        let mut skipped = [0; 16];
        self.apply((&mut skipped[..(position % 16) as usize]).into());
        wipe(&mut skipped);
    }
}

impl Drop for Stream {
    fn drop(&mut self) {
        wipe(Block::slice_as_flattened_mut(&mut self.kept[..self.made]));
        wipe(&mut self.iv);
        wipe(&mut self.next);
    }
}
