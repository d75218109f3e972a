//! Messages of one length, whose lanes start and end together and share their padding.

use crate::{
    backend::MAX_LANES,
    block_api::Sm3Core,
    lanes::messages::Batch,
    padding::Tail,
    rounds::{Block, Schedule, to_words},
};
use sm_low::wipe;

pub(super) struct Lockstep<'a> {
    start: &'a Sm3Core,
    /// How many bytes of each message follow its whole blocks.
    rest: usize,
    /// For each lane, those bytes and the padding after them.
    tails: [Block; MAX_LANES],
    /// How many of `tails` are in use: none if `rest` is zero.
    used: usize,
    /// The expansion of the last block, if that is all padding.
    padding: Option<[u32; 68]>,
}

impl<'a> Lockstep<'a> {
    /// For at most `count` messages of `length` bytes that follow the blocks in `start`.
    #[inline]
    pub(super) fn new(start: &'a Sm3Core, length: usize, count: usize) -> Self {
        let rest = length % 64;
        let mut tail = Tail::EMPTY;
        tail.set(start.blocks + length as u64 / 64, &[], rest);
        let (own, shared) = tail.blocks().split_at(usize::from(rest > 0));
        let used = own.len() * count.min(start.backend.lanes());
        let mut tails = [[0; 64]; MAX_LANES];
        tails[..used].fill(tail.blocks()[0]);
        let padding = shared.first().map(|block| {
            let mut words = to_words::<68>(block);
            (16..68).for_each(|j| _ = words.word(j));
            words
        });
        Self {
            start,
            rest,
            tails,
            used,
            padding,
        }
    }

    pub(super) fn hash(&mut self, mut messages: &[&[u8]], mut digests: &mut [[u8; 32]]) {
        while let Some(now) = self.next_batch(&mut digests) {
            let bodies;
            (bodies, messages) = messages.split_at(now.len());
            for (tail, message) in self.tails[..self.used].iter_mut().zip(bodies) {
                tail[..self.rest].copy_from_slice(&message[message.len() - self.rest..]);
            }
            self.finish(bodies, now);
        }
    }

    /// [`hash`](Self::hash) in place, for messages of 32 bytes.
    pub(super) fn rehash(&mut self, mut digests: &mut [[u8; 32]]) {
        while let Some(now) = self.next_batch(&mut digests) {
            for (tail, digest) in self.tails.iter_mut().zip(&*now) {
                tail[..32].copy_from_slice(digest);
            }
            self.finish(&[], now);
        }
    }

    fn next_batch<'d>(&self, digests: &mut &'d mut [[u8; 32]]) -> Option<&'d mut [[u8; 32]]> {
        digests.split_off_mut(..digests.len().clamp(1, self.start.backend.lanes()))
    }

    fn finish(&self, bodies: &[&[u8]], digests: &mut [[u8; 32]]) {
        let tails = self.tails.each_ref().map(Block::as_slice);
        let batch = Batch {
            start: Some(&self.start.state),
            runs: [bodies, &tails[..self.used.min(digests.len())]],
            padding: self.padding.as_ref(),
        };
        self.start.backend.compress_many(digests, batch);
    }
}

impl Drop for Lockstep<'_> {
    fn drop(&mut self) {
        wipe(self.tails[..self.used].as_flattened_mut());
    }
}
