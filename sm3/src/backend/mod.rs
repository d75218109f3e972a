//! Detection and dispatch.
//!
//! Each back end is a row of [`BACKENDS`]. A [`Backend`] is the index of a row whose `supported`
//! returned true, which is what makes it sound to call that row's kernels.

#[cfg(all(
    target_arch = "aarch64",
    target_feature = "neon",
    target_endian = "little"
))]
mod aarch64;
mod portable;
#[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
mod x86_64;

use crate::{
    Block,
    counter::CounterHash,
    rounds::{to_bytes, to_words},
};
use core::fmt;

/// The most lanes that any back end has.
pub(crate) const MAX_LANES: usize = 16;

/// The kernels of one back end. They are unsafe only in that they need its CPU features.
struct Kernels {
    name: &'static str,
    supported: fn() -> bool,
    compress: unsafe fn(&mut [u32; 8], &[Block]),
    /// Up to this many messages are faster one after another than in lanes.
    serial: usize,
    /// The narrowest first.
    lanes: &'static [LaneKernels],
}

/// The two loops over lanes, compiled for one type of vector.
struct LaneKernels {
    /// A power of two, up to [`MAX_LANES`].
    width: usize,
    /// A longer run of counters goes to the next wider kernels.
    max_counters: usize,
    compress: unsafe fn(&mut [[u8; 32]], &[&[Block]]),
    counters: unsafe fn(&CounterHash, u32, &mut [[u8; 32]]),
}

/// The fastest first. The last runs anywhere.
const BACKENDS: &[Kernels] = &[
    #[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
    x86_64::VSM3_AVX512,
    #[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
    x86_64::VSM3,
    #[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
    x86_64::AVX512,
    #[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
    x86_64::AVX2,
    #[cfg(all(
        target_arch = "aarch64",
        target_feature = "neon",
        target_endian = "little"
    ))]
    aarch64::ARM_SM3,
    #[cfg(all(
        target_arch = "aarch64",
        target_feature = "neon",
        target_endian = "little"
    ))]
    aarch64::NEON,
    portable::PORTABLE,
];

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
            .unwrap_or(Self(BACKENDS.len() - 1))
    }

    /// Every back end that this CPU can run, the fastest first. The last is `portable`.
    #[inline]
    pub fn available() -> impl Iterator<Item = Self> {
        (0..BACKENDS.len())
            .filter(|&row| (BACKENDS[row].supported)())
            .map(Self)
    }

    /// A short lower-case name, such as `avx2`.
    pub fn name(self) -> &'static str {
        self.kernels().name
    }

    #[inline]
    fn kernels(self) -> &'static Kernels {
        &BACKENDS[self.0]
    }

    /// How many messages the widest kernel takes at once.
    pub(crate) fn lanes(self) -> usize {
        self.kernels().lanes.last().map_or(1, |lanes| lanes.width)
    }

    /// The narrowest kernels whose `capacity` covers `count` hashes; none if lanes would not pay.
    fn lanes_for(
        self,
        count: usize,
        capacity: fn(&LaneKernels) -> usize,
    ) -> Option<&'static LaneKernels> {
        let Kernels { serial, lanes, .. } = self.kernels();
        lanes
            .iter()
            .find(|lanes| *serial < count && count <= capacity(lanes))
    }

    #[inline]
    pub(crate) fn compress(self, state: &mut [u32; 8], blocks: &[Block]) {
        // SAFETY: `self` proves that the CPU has this row's features.
        unsafe { (self.kernels().compress)(state, blocks) }
    }

    /// Compresses `runs[i]` into `states[i]`, for at most `self.lanes()` runs of one length.
    pub(crate) fn compress_lanes(self, states: &mut [[u8; 32]], runs: &[&[Block]]) {
        if let Some(lanes) = self.lanes_for(runs.len(), |lanes| lanes.width) {
            // SAFETY: `self` proves that the CPU has this row's features.
            return unsafe { (lanes.compress)(states, runs) };
        }
        for (bytes, run) in states.iter_mut().zip(runs) {
            let mut state = to_words(bytes);
            self.compress(&mut state, run);
            *bytes = to_bytes(&state);
        }
    }

    /// [`CounterHash::xor_into`] on the kernel that suits the length of `out`.
    pub(crate) fn xor_counters(self, hash: &CounterHash, first: u32, out: &mut [[u8; 32]]) {
        match self.lanes_for(out.len(), |lanes| lanes.max_counters) {
            // SAFETY: `self` proves that the CPU has this row's features.
            Some(lanes) => unsafe { (lanes.counters)(hash, first, out) },
            None => hash.xor_serial(first, out),
        }
    }
}

impl fmt::Debug for Backend {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Backend").field(&self.name()).finish()
    }
}
