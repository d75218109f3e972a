//! Detection and dispatch.

mod portable;

use crate::{Block, counter::CounterHash};

/// A set of SM3 kernels that this CPU can run.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub struct Backend(());

impl Backend {
    /// The fastest back end that this CPU can run.
    pub fn detect() -> Self {
        Self(())
    }

    /// Every back end that this CPU can run, the fastest first.
    pub fn available() -> impl Iterator<Item = Self> {
        [Self(())].into_iter()
    }

    /// A short lower-case name.
    pub fn name(self) -> &'static str {
        "portable"
    }

    pub(crate) fn lanes(self) -> usize {
        4
    }

    pub(crate) fn compress(self, state: &mut [u32; 8], blocks: &[Block]) {
        portable::compress(state, blocks);
    }

    pub(crate) fn compress_lanes(self, states: &mut [[u8; 32]], runs: &[&[Block]]) {
        portable::compress_x4(states, runs);
    }

    pub(crate) fn xor_counters(self, hash: &CounterHash, first: u32, out: &mut [[u8; 32]]) {
        match out.len() {
            0..3 => hash.xor_serial(first, out),
            _ => portable::counters_x4(hash, first, out),
        }
    }
}
