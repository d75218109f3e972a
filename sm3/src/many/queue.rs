//! Messages of any lengths: a lane takes the next one as soon as it ends its last.

use crate::{
    backend::MAX_LANES,
    block_api::Sm3Core,
    hasher::Sm3,
    lanes::messages::Batch,
    rounds::{Block, to_bytes},
};
use digest::{Digest, block_api::CoreProxy};
use sm_low::wipe;

/// Hashes each message, the join of its parts, as the rest of one that began with the blocks in
/// `start`.
pub(super) fn hash<const PARTS: usize>(
    start: &Sm3Core,
    messages: &[[&[u8]; PARTS]],
    digests: &mut [[u8; 32]],
) {
    if start.backend.lanes_pay(messages.len()) {
        return hash_in_lanes(start, messages, digests);
    }
    for (parts, digest) in messages.iter().zip(digests) {
        let mut hasher = Sm3::compose(start.clone(), Default::default());
        parts.iter().for_each(|part| hasher.update(part));
        *digest = hasher.finalize().0;
    }
}

fn hash_in_lanes<const PARTS: usize>(
    start: &Sm3Core,
    messages: &[[&[u8]; PARTS]],
    digests: &mut [[u8; 32]],
) {
    let lanes = start.backend.lanes().min(messages.len());
    let mut waiting =
        (messages.iter().enumerate()).map(|(index, parts)| Job::new(index, start.blocks, parts));
    let mut jobs = [Job::new(0, 0, &[&[]; PARTS]); MAX_LANES];
    let mut states = [to_bytes(&start.state); MAX_LANES];
    let mut staged = [[0; 64]; MAX_LANES];
    jobs[..lanes]
        .iter_mut()
        .zip(&mut waiting)
        .for_each(|(job, next)| *job = next);

    // Lanes `..busy` hold a message.
    let mut busy = lanes;
    while let Some(contiguous) = jobs[..busy].iter_mut().map(|job| job.front().len()).min() {
        let step = (contiguous / 64).max(1) * 64;
        let mut runs: [&[u8]; MAX_LANES] = [&[]; MAX_LANES];
        for ((run, job), block) in runs.iter_mut().zip(&mut jobs[..busy]).zip(&mut staged) {
            *run = job
                .front()
                .split_off(..step)
                .unwrap_or_else(|| job.stage(block));
        }
        let batch = Batch {
            start: None,
            runs: [&runs[..busy], &[]],
            padding: None,
        };
        start.backend.compress_many(&mut states[..busy], batch);

        for lane in (0..busy).rev() {
            if jobs[lane].padding == Padding::Done {
                digests[jobs[lane].index] = states[lane];
                if let Some(next) = waiting.next() {
                    (jobs[lane], states[lane]) = (next, to_bytes(&start.state));
                } else {
                    busy -= 1;
                    (jobs[lane], states[lane]) = (jobs[busy], states[busy]);
                }
            }
        }
    }
    wipe(states.as_flattened_mut());
    wipe(staged[..lanes].as_flattened_mut());
}

/// A message in a lane.
#[derive(Clone, Copy)]
struct Job<'a, const PARTS: usize> {
    index: usize,
    /// What is still to be compressed.
    parts: [&'a [u8]; PARTS],
    bits: u64,
    padding: Padding,
}

/// How much of the padding (GB/T 32905, 5.2) has been staged.
#[derive(Clone, Copy, Eq, PartialEq)]
enum Padding {
    None,
    FirstBit,
    Done,
}

impl<'a, const PARTS: usize> Job<'a, PARTS> {
    fn new(index: usize, earlier_blocks: u64, parts: &[&'a [u8]; PARTS]) -> Self {
        let length: u64 = parts.iter().map(|part| part.len() as u64).sum();
        Self {
            index,
            parts: *parts,
            bits: 512 * earlier_blocks + 8 * length,
            padding: Padding::None,
        }
    }

    /// The first part that is not used up, or else the last.
    fn front(&mut self) -> &mut &'a [u8] {
        let first = self.parts.iter().position(|part| !part.is_empty());
        &mut self.parts[first.unwrap_or(PARTS - 1)]
    }

    /// Puts together a block that is not contiguous in memory.
    fn stage<'b>(&mut self, block: &'b mut Block) -> &'b [u8] {
        *block = [0; 64];
        let mut end = 0;
        for part in self.parts.iter_mut().filter(|part| !part.is_empty()) {
            let piece;
            (piece, *part) = part.split_at(part.len().min(64 - end));
            block[end..][..piece.len()].copy_from_slice(piece);
            end += piece.len();
        }
        if end < 64 && self.padding == Padding::None {
            (block[end], self.padding) = (0x80, Padding::FirstBit);
        }
        if end < 56 {
            block[56..].copy_from_slice(&self.bits.to_be_bytes());
            self.padding = Padding::Done;
        }
        block
    }
}
