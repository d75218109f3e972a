//! Counters, tweaks and XOR, a vector at a time.

use super::vector::{REVERSE, Simd, ZERO};
use crate::formulas::{
    parts::Glue,
    tweak::BitOrder,
    types::{Block, Blocks, SEED_TWEAKS, skip, skip_mut},
};

const fn number(n: u128) -> Block {
    cipher::Array(n.to_le_bytes())
}

const LANE_NUMBERS: [Block; 4] = [number(0), number(1), number(2), number(3)];

impl<S: Simd> Glue for S {
    #[inline(always)]
    fn xor_blocks(self, mut pad: &[Block], mut blocks: Blocks<'_, '_>) {
        // Four whole vectors at a time need no test of the lengths in between.
        let step = 4 * S::LANES;
        while blocks.len() >= step && pad.len() >= step {
            let (head, rest) = blocks.split_at(step);
            xor_four(self, &pad[..step], head);
            (pad, blocks) = (&pad[step..], rest);
        }
        if !blocks.is_empty() {
            xor_four(self, pad, blocks);
        }
    }

    #[inline(always)]
    fn counters(self, first: u128, blocks: &mut [Block]) {
        let step = self.splat128(&number(S::LANES as u128).0);
        let mut next = self.add32(
            self.splat128(&first.to_le_bytes()),
            self.load(&LANE_NUMBERS),
        );
        let mut vectors = blocks.chunks_exact_mut(S::LANES);
        for vector in &mut vectors {
            self.store(self.shuffle(next, &REVERSE), vector);
            next = self.add32(next, step);
        }
        self.store(self.shuffle(next, &REVERSE), vectors.into_remainder());
    }

    /// Each tweak is x⁸ times the one eight before it.
    #[inline(always)]
    fn extend_tweaks(self, order: BitOrder, tweaks: &mut [Block]) {
        const { assert!(SEED_TWEAKS == 8) };
        for column in 0..SEED_TWEAKS / S::LANES {
            let mut index = column * S::LANES;
            let mut tweak = self.load(skip(tweaks, index));
            while index + SEED_TWEAKS < tweaks.len() {
                index += SEED_TWEAKS;
                tweak = times_x8(self, order, tweak);
                self.store(tweak, skip_mut(tweaks, index));
            }
        }
    }
}

#[inline(always)]
fn xor_four<S: Simd>(s: S, pad: &[Block], mut blocks: Blocks<'_, '_>) {
    for i in 0..4 {
        let start = i * S::LANES;
        let sum = s.xor(
            s.load(skip(blocks.get_in(), start)),
            s.load(skip(pad, start)),
        );
        s.store(sum, skip_mut(blocks.get_out(), start));
    }
}

/// The shuffle that puts bytes `first` and `second` at the start of a lane, and zero after them.
const fn pick(first: u8, second: u8) -> [u8; 16] {
    let mut indices = [ZERO; 16];
    (indices[0], indices[1]) = (first, second);
    indices
}

/// In either bit order, multiplying by x⁸ moves every byte up by one. The byte that falls off
/// comes back into the first two, times x⁷ + x² + x + 1.
#[inline(always)]
fn times_x8<S: Simd>(s: S, order: BitOrder, tweak: S::Vector) -> S::Vector {
    let moved = s.shuffle(
        tweak,
        &[ZERO, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14],
    );
    match order {
        BitOrder::Ieee => {
            let top = s.shuffle(tweak, &const { pick(15, ZERO) });
            s.xor3(
                s.xor3(moved, top, s.shl32(top, 1)),
                s.shl32(top, 2),
                s.shl32(top, 7),
            )
        }
        BitOrder::Gb => {
            let top = s.shuffle(tweak, &const { pick(ZERO, 15) });
            let product = s.xor3(
                s.xor(top, s.shr32(top, 1)),
                s.shr32(top, 2),
                s.shr32(top, 7),
            );
            s.xor(moved, s.shuffle(product, &const { pick(1, 0) }))
        }
    }
}
