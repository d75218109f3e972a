//! Keeps the lanes full of messages of any lengths.

use crate::{
    backend::{Backend, MAX_LANES},
    padding::Tail,
    rounds::{Block, IV, to_bytes},
};
use core::fmt;

/// The error of [`hash_many`]: there is not exactly one digest for each message.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub struct CountMismatch {
    messages: usize,
    digests: usize,
}

impl fmt::Display for CountMismatch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { messages, digests } = self;
        write!(
            f,
            "the counts of messages ({messages}) and digests ({digests}) differ"
        )
    }
}

impl core::error::Error for CountMismatch {}

/// Writes the SM3 digest of `messages[i]` to `digests[i]`, hashing several messages at once.
///
/// There may be any number of messages, of any lengths: a lane takes the next message as soon as
/// it ends its last. The time taken depends on the lengths alone.
///
/// # Errors
///
/// If the two slices differ in length. `digests` is then untouched.
///
/// # Examples
///
/// ```
/// use shangmi_sm3::{Digest, Sm3, hash_many};
///
/// let messages: [&[u8]; 3] = [b"one", b"", &[7; 1000]];
/// let mut digests = [[0; 32]; 3];
/// hash_many(&messages, &mut digests)?;
/// assert_eq!(Sm3::digest(b"one"), digests[0]);
/// # Ok::<(), shangmi_sm3::CountMismatch>(())
/// ```
pub fn hash_many(messages: &[&[u8]], digests: &mut [[u8; 32]]) -> Result<(), CountMismatch> {
    if messages.len() != digests.len() {
        return Err(CountMismatch {
            messages: messages.len(),
            digests: digests.len(),
        });
    }
    let backend = Backend::detect();
    let mut waiting = messages.iter().enumerate();
    // Lanes `..busy` hold a message. Each state ends as a digest, so none needs wiping.
    let mut jobs = [Job::IDLE; MAX_LANES];
    let mut states = [[0; 32]; MAX_LANES];
    let mut busy = 0;
    loop {
        for (index, message) in waiting.by_ref().take(backend.lanes() - busy) {
            jobs[busy].start(index, message);
            states[busy] = to_bytes(&IV);
            busy += 1;
        }
        let Some(step) = jobs[..busy].iter().map(|job| job.run().len()).min() else {
            return Ok(());
        };
        let mut runs: [&[Block]; MAX_LANES] = [&[]; MAX_LANES];
        for (run, job) in runs.iter_mut().zip(&jobs[..busy]) {
            *run = &job.run()[..step];
        }
        backend.compress_lanes(&mut states[..busy], &runs[..busy]);

        for lane in (0..busy).rev() {
            jobs[lane].done += step;
            if jobs[lane].run().is_empty() {
                digests[jobs[lane].index] = states[lane];
                busy -= 1;
                if lane != busy {
                    jobs.swap(lane, busy);
                    states.swap(lane, busy);
                }
            }
        }
    }
}

/// A message in a lane: its whole blocks where they lie, and then its padded tail.
struct Job<'a> {
    index: usize,
    body: &'a [Block],
    tail: Tail,
    /// How many blocks have been compressed.
    done: usize,
}

impl<'a> Job<'a> {
    const IDLE: Self = Self {
        index: 0,
        body: &[],
        tail: Tail::EMPTY,
        done: 0,
    };

    fn start(&mut self, index: usize, message: &'a [u8]) {
        let (body, rest) = message.as_chunks();
        self.tail.set(body.len() as u64, rest, 0);
        (self.index, self.body, self.done) = (index, body, 0);
    }

    /// The next blocks that are contiguous in memory; none once the message is hashed.
    fn run(&self) -> &[Block] {
        match self.done.checked_sub(self.body.len()) {
            None => &self.body[self.done..],
            Some(done) => &self.tail.blocks()[done..],
        }
    }
}
