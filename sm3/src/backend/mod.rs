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
    target_endian = "little"
))]
mod aarch64;
#[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
mod x86_64;

use crate::{
    lanes::counters::{Prefix, xor},
    rounds::{Block, to_bytes, to_words},
};
use core::fmt;
use kernels::{Kernels, Wide};
use sm_low::wipe;

/// The most lanes that any back end has.
pub(crate) const MAX_LANES: usize = 16;

/// This target's back ends but the portable one, which follows them, best first.
const BACK_ENDS: &[Kernels] = [
    #[cfg(all(
        target_arch = "aarch64",
        target_feature = "neon",
        target_endian = "little"
    ))]
    aarch64::BACK_ENDS,
    #[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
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

    /// The kernel that suits `count` hashes; none if lanes would not pay.
    fn pick<F>(self, kernels: &[Wide<F>], count: usize) -> Option<&Wide<F>> {
        let pays = count > self.kernels().serial;
        kernels.iter().find(|wide| pays && count >= wide.from)
    }

    #[inline]
    pub(crate) fn compress(self, state: &mut [u32; 8], blocks: &[Block]) {
        // SAFETY: `self` proves the kernels' features, which is all that they require.
        unsafe { (self.kernels().compress)(state, blocks) }
    }

    /// Compresses `runs[i]` into `states[i]`, for at most `self.lanes()` runs of one length.
    pub(crate) fn compress_lanes(self, states: &mut [[u8; 32]], runs: &[&[Block]]) {
        if let Some(wide) = self.pick(self.kernels().messages, runs.len()) {
            // SAFETY: as in `compress`.
            return unsafe { (wide.run)(states, runs) };
        }
        for (bytes, run) in states.iter_mut().zip(runs) {
            let mut state = to_words(bytes);
            self.compress(&mut state, run);
            *bytes = to_bytes(&state);
        }
    }

    /// XORs SM3(Z ‖ `first` + i) into `out[i]`.
    pub(crate) fn xor_counters(self, z: &Prefix, first: u32, out: &mut [[u8; 32]]) {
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
}

impl fmt::Debug for Backend {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Backend").field(&self.name()).finish()
    }
}
