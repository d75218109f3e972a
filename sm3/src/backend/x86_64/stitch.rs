//! The KDF's lanes in the shadow of one stream, whose scalar rounds leave the vector units idle.
//!
//! A batch of N digests is as long as N / 2 blocks, so one vector round goes with N / 2 scalar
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
/// The counters run in the vector `lanes`, and the blocks are expanded in `zero`.
#[inline(always)]
pub(super) fn xor_and_compress<'a, V: Lanes<N>, const N: usize, const VL: bool>(
    (_, zero, lanes): (Bmi2<VL>, Ymm<VL>, V),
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
    let mut stitch = Stitch::<N, VL> {
        state,
        blocks,
        words: &mut words,
        lane: 0,
    };
    counters::xor_into(lanes, &mut stitch, z, first, out);
    let rest = stitch.blocks;
    wipe_with(zero, words.as_flattened_mut());
    rest
}

/// The stream. A value proves that the CPU has BMI1 and BMI2.
struct Stitch<'a, 'b, const N: usize, const VL: bool> {
    state: &'b mut [u32; 8],
    /// What is still to be compressed.
    blocks: &'a [Block],
    /// `W[j]`, `W′[j]` and `T[j]` for eight blocks. With T here, one register points to all three.
    words: &'b mut [[Ymm<VL>; 3]; 68],
    /// The lane of `words` for the next block, or 0 if that is still to be expanded. `N` / 2
    /// divides it.
    lane: usize,
}

impl<V: Lanes<N>, const N: usize, const VL: bool> Driver<V> for Stitch<'_, '_, N, VL> {
    #[inline(always)]
    fn compress(&mut self, state: &mut [V; 8], schedule: &mut impl Schedule<V>) {
        const { assert!(N == 8 || N == 16) };
        if self.lane == 0 {
            match self.blocks.first_chunk() {
                Some(blocks) => expand_blocks(self.words[0][2], blocks, self.words),
                None => return Alone.compress(state, schedule),
            }
        }
        let (mut vector, mut v) = (Rounds::new(state, schedule), *self.state);
        for block in 0..N / 8 {
            self.block::<V, true>(block, &mut v, &mut vector, schedule);
        }
        for block in N / 8..N / 2 {
            self.block::<V, false>(block, &mut v, &mut vector, schedule);
        }
        vector.finish(state);
        (self.blocks, self.lane) = (&self.blocks[N / 2..], (self.lane + N / 2) % 8);
    }
}

impl<const N: usize, const VL: bool> Stitch<'_, '_, N, VL> {
    /// Compresses this `block` of the batch's `N` / 2, beside its share of the `vector` rounds.
    #[inline(always)]
    fn block<V: Word, const EARLY: bool>(
        &mut self,
        block: usize,
        v: &mut [u32; 8],
        vector: &mut Rounds<V>,
        schedule: &mut impl Schedule<V>,
    ) {
        // Sixteen rounds from `j` go with 32 / N from k.
        macro_rules! sixteen {
            ($j:expr, $early:literal, $($i:literal)+) => {{
                let k = (64 * block + $j) / (N / 2);
                let rows = self.words[$j..].as_ptr().cast::<u32>();
                let words = rows.wrapping_add(self.lane + block);
                $(if $i < 32 / N {
                    let mut gaps = Gaps::<_, N, $i, $early> { schedule, v, words };
                    vector.one(k + $i, EARLY, &mut gaps);
                })+
            }};
        }
        sixteen!(0, true, 0 1 2 3);
        for i in 1..4 {
            sixteen!(16 * i, false, 0 1 2 3);
        }
        for (v, word) in v.iter_mut().zip(&mut *self.state) {
            // As in `Bmi2::compress`.
            *v = barrier::word32(*v ^ *word);
            *word = *v;
        }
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

/// The `schedule` of one vector round, with `N` / 2 scalar rounds in its gaps: share `I` of the
/// sixteen from j. A value proves that the CPU has BMI1 and BMI2.
struct Gaps<'a, S, const N: usize, const I: usize, const EARLY: bool> {
    schedule: &'a mut S,
    v: &'a mut [u32; 8],
    /// At a lane of `W[j]` in [`Stitch::words`], where j + 16 ≤ 64 and `I` < 32 / `N`.
    words: *const u32,
}

impl<V, S: Schedule<V>, const N: usize, const I: usize, const EARLY: bool> Schedule<V>
    for Gaps<'_, S, N, I, EARLY>
{
    #[inline(always)]
    fn word(&mut self, j: usize) -> V {
        self.schedule.word(j)
    }

    #[inline(always)]
    fn between<const QUARTER: usize>(&mut self) {
        self.round::<QUARTER, 0>();
        if N == 16 {
            self.round::<QUARTER, 1>();
        }
    }
}

impl<S, const N: usize, const I: usize, const EARLY: bool> Gaps<'_, S, N, I, EARLY> {
    #[inline(always)]
    fn round<const QUARTER: usize, const R: usize>(&mut self) {
        const { assert!(QUARTER < 4 && R < 2) };
        // SAFETY: `self` proves the CPU, and this reads one lane of a row that `words` reaches.
        *self.v = unsafe {
            scalar_round! {
                *self.v, early: EARLY,
                words: self.words, w: 96 * (N / 8 * (4 * I + QUARTER) + R), w_prime: 32,
                sum: [
                    "mov {b9:e}, [{words} + {w} + {t}]", "add {b9:e}, {ss2:e}", "add {b9:e}, {e:e}"
                ],
                t = const 64
            }
        };
    }
}
