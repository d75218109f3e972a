//! Detection and dispatch, and the only `unsafe` code of the crate.
//!
//! A back end is a table of [`Kernels`]. A [`Backend`] is the index of one whose `detected`
//! returned true, which is what makes it sound to call them.

#[macro_use]
mod kernels;
mod portable;

#[cfg(all(
    target_arch = "aarch64",
    target_feature = "neon",
    target_endian = "little",
    not(miri)
))]
mod aarch64;
#[cfg(all(target_arch = "x86_64", target_feature = "sse2", not(miri)))]
mod x86_64;

use crate::{
    lanes::{
        counters::{Prefix, xor},
        messages::Batch,
        words::{LANES, Transposed},
    },
    rounds::{Block, to_bytes, to_words},
};
use core::{fmt, slice};
use kernels::{Kernels, Wide};
use sm_low::wipe;

/// The lanes of this target's best back end, which no other exceeds.
pub(crate) const MAX_LANES: usize = match BACK_ENDS {
    [best, ..] => best.messages[0].lanes,
    [] => 1,
};

/// The fewest digests that repay the setting up of a stitched kernel.
const STITCH_FROM: usize = 64;

/// This target's back ends but the portable one, which follows them, best first.
const BACK_ENDS: &[Kernels] = [
    #[cfg(all(
        target_arch = "aarch64",
        target_feature = "neon",
        target_endian = "little",
        not(miri)
    ))]
    aarch64::BACK_ENDS,
    #[cfg(all(target_arch = "x86_64", target_feature = "sse2", not(miri)))]
    x86_64::BACK_ENDS,
    &[] as &[Kernels],
][0];

/// A set of SM3 kernels that this CPU can run: one for a single message, and some for lanes.
///
/// Every hash uses [`Backend::detect`] by itself. This type is for reporting which one that is.
///
/// ```
/// println!("SM3 runs on {}", shangmi_sm3::Backend::detect().name());
/// ```
#[derive(Clone, Copy, Eq, Hash, PartialEq)]
pub struct Backend(usize);

impl Backend {
    /// The fastest back end that this CPU can run.
    #[inline]
    pub fn detect() -> Self {
        sm_low::cpu::Algorithm::Sm3
            .pick(Self::available())
            .unwrap_or(Self(BACK_ENDS.len()))
    }

    /// Every back end that this CPU can run, the fastest first. The last is `portable`.
    #[inline]
    pub fn available() -> impl Iterator<Item = Self> {
        (0..=BACK_ENDS.len())
            .filter(|&row| (Self(row).kernels().detected)())
            .map(Self)
    }

    /// A short lower-case name, such as `avx2`.
    pub fn name(self) -> &'static str {
        self.kernels().name
    }

    #[inline]
    fn kernels(self) -> &'static Kernels {
        BACK_ENDS.get(self.0).unwrap_or(&portable::KERNELS)
    }

    /// How many messages the widest kernel takes at once.
    pub(crate) fn lanes(self) -> usize {
        self.kernels().messages.first().map_or(1, |wide| wide.lanes)
    }

    /// Whether `count` hashes are faster in lanes than one after another.
    #[inline]
    pub(crate) fn lanes_pay(self, count: usize) -> bool {
        MAX_LANES > 1 && count > self.kernels().serial
    }

    /// The kernel that suits `count` hashes; none if lanes would not pay.
    fn pick<F>(self, kernels: &[Wide<F>], count: usize) -> Option<&Wide<F>> {
        let pays = self.lanes_pay(count);
        kernels.iter().find(|wide| pays && count >= wide.from)
    }

    #[inline]
    pub(crate) fn compress(self, state: &mut [u32; 8], blocks: &[Block]) {
        // SAFETY: `self` proves the kernels' features, which is all that they require.
        unsafe { (self.kernels().compress)(state, blocks) }
    }

    /// Compresses `batch` into `states`, which have the form of digests.
    pub(crate) fn compress_many(self, mut states: &mut [[u8; 32]], mut batch: Batch<'_>) {
        while let Some(wide) = self.pick(self.kernels().messages, states.len()) {
            let count = states.len().min(wide.lanes);
            let (now, later) = states.split_at_mut(count);
            // SAFETY: as in `compress`.
            let run = |states: &mut _, batch: &Batch<'_>| unsafe { (wide.run)(states, batch) };
            if count == wide.lanes {
                run(now, &batch.split_off(count));
            } else {
                with_spare_lanes(wide.lanes, now, &batch.split_off(count), run);
            }
            states = later;
        }
        for (lane, bytes) in states.iter_mut().enumerate() {
            let mut state = batch.start.map_or_else(|| to_words(bytes), |start| *start);
            for run in batch.runs.iter().filter_map(|runs| runs.get(lane)) {
                self.compress(&mut state, run.as_chunks().0);
            }
            if let Some(words) = batch.padding {
                self.compress(&mut state, &[to_bytes(words)]);
            }
            *bytes = to_bytes(&state);
            wipe(&mut state);
        }
    }

    /// Compresses `block` into `state` in the first `count` lanes, and perhaps in others.
    pub(crate) fn compress_words(
        self,
        count: usize,
        state: &mut Transposed<8>,
        block: &Transposed<16>,
    ) {
        assert!(count <= LANES);
        let mut first = 0;
        while let Some(wide) = self.pick(self.kernels().words, count.saturating_sub(first)) {
            // SAFETY: as in `compress`.
            unsafe { (wide.run)(state, block, first) };
            first += wide.lanes;
        }
        for lane in first..count {
            let mut v = state.each_ref().map(|row| row[lane]);
            let mut bytes = [0; 64];
            for (word, row) in bytes.as_chunks_mut().0.iter_mut().zip(block) {
                *word = row[lane].to_be_bytes();
            }
            self.compress(&mut v, slice::from_ref(&bytes));
            for (row, word) in state.iter_mut().zip(v) {
                row[lane] = word;
            }
            wipe(&mut v);
            wipe(&mut bytes);
        }
    }

    /// XORs SM3(Z ‖ `first` + i) into `out[i]`.
    pub(crate) fn xor_counters(self, z: &Prefix, first: u32, out: &mut [[u8; 32]]) {
        if out.is_empty() {
            return;
        }
        if let Some(wide) = self.pick(self.kernels().counters, out.len()) {
            // SAFETY: as in `compress`.
            return unsafe { (wide.run)(z, first, out) };
        }
        let mut tail = z.tail.clone();
        for (i, block) in out.iter_mut().enumerate() {
            let counter = first.wrapping_add(i as u32);
            tail.bytes_mut()[z.offset..][..4].copy_from_slice(&counter.to_be_bytes());
            let mut state = z.state;
            self.compress(&mut state, tail.blocks());
            xor(block, &to_bytes(&state));
            wipe(&mut state);
        }
    }

    /// Both `xor_counters` and `compress`, the one in the shadow of the other where that pays.
    pub(crate) fn xor_counters_and_compress(
        self,
        z: &Prefix,
        first: u32,
        out: &mut [[u8; 32]],
        state: &mut [u32; 8],
        mut blocks: &[Block],
    ) {
        // The stitched kernel must have blocks for most of `out`, since wider ones are faster alone.
        let pays = out.len() >= STITCH_FROM && 4 * blocks.len() >= out.len();
        match self.kernels().stitched {
            // SAFETY: as in `compress`.
            Some(run) if MAX_LANES > 1 && pays => unsafe { run(z, first, out, state, &mut blocks) },
            _ => self.xor_counters(z, first, out),
        }
        if !blocks.is_empty() {
            self.compress(state, blocks);
        }
    }
}

/// Fills up the `lanes` of a kernel by repeating the runs.
fn with_spare_lanes(
    lanes: usize,
    states: &mut [[u8; 32]],
    batch: &Batch<'_>,
    run: impl FnOnce(&mut [[u8; 32]], &Batch<'_>),
) {
    let mut all_states = [[0; 32]; MAX_LANES];
    all_states[..states.len()].copy_from_slice(states);
    let mut all_runs: [[&[u8]; MAX_LANES]; 2] = [[&[]; MAX_LANES]; 2];
    for (all, runs) in all_runs.iter_mut().zip(batch.runs) {
        all[..lanes]
            .iter_mut()
            .zip(runs.iter().cycle())
            .for_each(|(lane, run)| *lane = run);
    }
    let runs = all_runs.each_ref().map(|all| &all[..lanes]);
    run(&mut all_states, &Batch { runs, ..*batch });
    states.copy_from_slice(&all_states[..states.len()]);
    wipe(all_states[..lanes].as_flattened_mut());
}

impl fmt::Debug for Backend {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Backend").field(&self.name()).finish()
    }
}
