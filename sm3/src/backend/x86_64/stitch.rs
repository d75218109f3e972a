//! The KDF's lanes in the shadow of one stream, whose scalar rounds leave the vector units idle.
//!
//! A batch of eight digests is as long as four blocks, so one vector round goes with four scalar
//! ones. They run in a loop: written out as in [`Bmi2::compress`], the code is too long to stay
//! decoded, and is slower than the two apart. So the stream's blocks are expanded beforehand, eight
//! at a time in lanes.

use super::{bmi2::Bmi2, round::scalar_round, ymm::Ymm};
use crate::{
    lanes::{
        counters::{self, Alone, Driver, Prefix},
        vector::Lanes,
    },
    rounds::{Block, Rounds, Schedule, T, Word, expand},
};
use sm_low::{barrier, wipe_with};

/// Does [`counters::xor_into`] and meanwhile compresses the front of `blocks`. Returns the rest.
#[inline(always)]
pub(super) fn xor_and_compress<'a, const VL: bool>(
    (_, zero): (Bmi2<VL>, Ymm<VL>),
    z: &Prefix,
    first: u32,
    out: &mut [[u8; 32]],
    state: &mut [u32; 8],
    blocks: &'a [Block],
) -> &'a [Block] {
    let mut words = [[zero; 3]; 68];
    for (row, t) in words.iter_mut().zip(T) {
        row[2] = zero.splat(t);
    }
    let mut stitch = Stitch {
        state,
        blocks,
        words: &mut words,
        lane: 0,
    };
    counters::xor_into(zero, &mut stitch, z, first, out);
    let rest = stitch.blocks;
    wipe_with(zero, words.as_flattened_mut());
    rest
}

/// The stream. A value proves that the CPU has BMI1 and BMI2.
struct Stitch<'a, 'b, const VL: bool> {
    state: &'b mut [u32; 8],
    /// What is still to be compressed.
    blocks: &'a [Block],
    /// `W[j]`, `W′[j]` and `T[j]` for eight blocks. With T here, one register points to all three.
    words: &'b mut [[Ymm<VL>; 3]; 68],
    /// The lane of `words` for the next block: 4, or 0 if that is still to be expanded.
    lane: usize,
}

impl<const VL: bool> Driver<Ymm<VL>> for Stitch<'_, '_, VL> {
    #[inline(always)]
    fn compress(&mut self, state: &mut [Ymm<VL>; 8], schedule: &mut impl Schedule<Ymm<VL>>) {
        if self.lane == 0 {
            match self.blocks.first_chunk() {
                Some(blocks) => expand_blocks(state[0], blocks, self.words),
                None => return Alone.compress(state, schedule),
            }
        }
        let (mut vector, mut v) = (Rounds::new(state, schedule), *self.state);
        for step in 0..16 {
            // Sixteen rounds from j of one block go with four from k of the batch.
            let (block, j, k) = (step / 4, step % 4 * 16, 4 * step);
            let rows = self.words[j..].as_ptr().cast::<u32>();
            let words = rows.wrapping_add(self.lane + block);
            macro_rules! rounds {
                ($j_early:literal, $k_early:literal) => {
                    rounds!($j_early, $k_early, 0 1 2 3)
                };
                ($j_early:literal, $k_early:literal, $($i:literal)+) => {{$(
                    let mut four = Four::<_, $i, $j_early> { schedule, v: &mut v, words };
                    vector.one(k, $i, $k_early, &mut four);
                )+}};
            }
            match (j < 16, k < 16) {
                (true, true) => rounds!(true, true),
                (true, false) => rounds!(true, false),
                (false, true) => rounds!(false, true),
                (false, false) => rounds!(false, false),
            }
            if j == 48 {
                for (v, word) in v.iter_mut().zip(&mut *self.state) {
                    // As in `Bmi2::compress`.
                    *v = barrier::word32(*v ^ *word);
                    *word = *v;
                }
            }
        }
        vector.finish(state);
        (self.blocks, self.lane) = (&self.blocks[4..], self.lane ^ 4);
    }
}

#[inline(always)]
fn expand_blocks<V: Lanes<8>>(zero: V, blocks: &[Block; 8], w: &mut [[V; 3]; 68]) {
    for half in 0..2 {
        for (i, word) in zero.load(blocks, 32 * half).into_iter().enumerate() {
            w[8 * half + i][0] = word;
        }
    }
    for j in 4..16 {
        w[j - 4][1] = w[j - 4][0].xor(w[j][0]);
    }
    // The chain runs through the last four words, so they stay in registers.
    let mut last = [w[12][0], w[13][0], w[14][0], w[15][0]];
    for j in 16..68 {
        let [w4, w3, w2, w1] = last;
        let word = expand(w[j - 16][0], w[j - 13][0], w[j - 9][0], w[j - 6][0], w3);
        (w[j][0], w[j - 4][1], last) = (word, w4.xor(word), [w3, w2, w1, word]);
    }
}

/// The `schedule` of one vector round, with scalar rounds j + 4·`I` to j + 4·`I` + 3 in its gaps.
/// A value proves that the CPU has BMI1 and BMI2.
struct Four<'a, S, const I: usize, const EARLY: bool> {
    schedule: &'a mut S,
    v: &'a mut [u32; 8],
    /// At a lane of `W[j]` in [`Stitch::words`], where j + 4·`I` + 3 < 64.
    words: *const u32,
}

impl<V, S: Schedule<V>, const I: usize, const EARLY: bool> Schedule<V> for Four<'_, S, I, EARLY> {
    #[inline(always)]
    fn word(&mut self, j: usize) -> V {
        self.schedule.word(j)
    }

    #[inline(always)]
    fn between<const QUARTER: usize>(&mut self) {
        const { assert!(QUARTER < 4) };
        // SAFETY: `self` proves the CPU, and this reads one lane of a row that `words` reaches.
        *self.v = unsafe {
            scalar_round! {
                *self.v, early: EARLY,
                words: self.words, w: 96 * (4 * I + QUARTER), w_prime: 32,
                sum: [
                    "mov {b9:e}, [{words} + {w} + {t}]", "add {b9:e}, {ss2:e}", "add {b9:e}, {e:e}"
                ],
                t = const 64
            }
        };
    }
}
