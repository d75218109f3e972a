//! Messages of one length, whose lanes start and end together and share their padding.

use crate::{
    backend::MAX_LANES,
    block_api::Sm3Core,
    lanes::messages::Batch,
    padding::Tail,
    rounds::{Schedule, to_words},
};
use sm_low::wipe;

/// Hashes each message, of `length` bytes, as the rest of one that began with the blocks in
/// `start`. With no `messages`, each digest is hashed in place.
pub(super) fn hash(
    start: &Sm3Core,
    length: usize,
    mut messages: Option<&[&[u8]]>,
    digests: &mut [[u8; 32]],
) {
    // After its whole blocks, a message has at most one block of its own, and then at most one
    // that is all padding.
    let rest = length % 64;
    let mut tail = Tail::EMPTY;
    tail.set(start.blocks + length as u64 / 64, &[], rest);
    let (own, shared) = tail.blocks().split_at(usize::from(rest > 0));

    let lanes = start.backend.lanes().min(digests.len());
    let mut tails = [[0; 64]; MAX_LANES];
    let tails = &mut tails[..lanes * own.len()];
    tails.fill(tail.blocks()[0]);

    let mut words;
    let padding = match shared {
        [block] => {
            words = to_words::<68>(block);
            (16..68).for_each(|j| _ = words.word(j));
            Some(&words)
        }
        _ => None,
    };

    let mut later = digests;
    while let Some(now) = later.split_off_mut(..lanes.min(later.len()).max(1)) {
        let bodies = messages.as_mut().and_then(|all| all.split_off(..now.len()));
        let mut ends: [&[u8]; MAX_LANES] = [&[]; MAX_LANES];
        for (lane, (tail, end)) in tails.iter_mut().zip(&mut ends).take(now.len()).enumerate() {
            match bodies {
                Some(bodies) => tail[..rest].copy_from_slice(&bodies[lane][length - rest..]),
                None => tail[..32].copy_from_slice(&now[lane]),
            }
            *end = tail;
        }
        let batch = Batch {
            start: Some(&start.state),
            runs: [bodies.unwrap_or_default(), &ends[..now.len() * own.len()]],
            padding,
        };
        start.backend.compress_many(now, batch);
    }
    wipe(tails.as_flattened_mut());
}
