//! One stream: scalar rounds with BMI1 and BMI2, beside a vector message schedule.
//!
//! `W[j]` needs `W[j − 3]`, so the schedule makes three words at a time. A *triple* from j holds
//! `W[j]`, `W[j]`, `W[j + 1]`, `W[j + 2]`, so that one `shufps` can join two triples.

use super::{
    round::scalar_round,
    word::{ROTATE_8, SWAP_BYTES, word_methods},
};
use crate::rounds::{Block, T, Word, expand};
use core::{arch::x86_64::*, mem::MaybeUninit};
use sm_low::barrier;

/// Proof that the CPU has AVX2, BMI1 and BMI2. `VL` says that the caller is compiled for
/// AVX-512VL, where a rotation is one instruction; it picks a formula and has no bearing on safety.
#[derive(Clone, Copy)]
pub(super) struct Bmi2<const VL: bool>(());

impl<const VL: bool> Bmi2<VL> {
    #[inline]
    #[target_feature(enable = "avx2,bmi1,bmi2")]
    pub(super) fn new() -> Self {
        Self(())
    }

    #[inline(always)]
    pub(super) fn compress(self, state: &mut [u32; 8], blocks: &[Block]) {
        let mut words = Words([[MaybeUninit::uninit(); 2]; 22]);
        let mut v = *state;
        for block in blocks {
            // SAFETY: `self` proves the CPU. Rounds 3i to 3i + 2 read row i of `words`, which
            // `start` wrote if i < 4, and else `step(i)` twelve rounds before.
            unsafe {
                let mut schedule = Schedule::<VL>::start(block, &mut words);
                macro_rules! rounds {
                ($($i:literal)*) => {$(
                    schedule.step($i + 4, &mut words);
                    v = round::<{ 3 * $i }>(v, &words);
                    v = round::<{ 3 * $i + 1 }>(v, &words);
                    v = round::<{ 3 * $i + 2 }>(v, &words);
                )*};
            }
                rounds!(0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20);
                v = round::<63>(v, &words);
            }
            for i in 0..8 {
                // Left alone, the compiler gathers these into a vector and splits it again, which
                // delays the next block.
                v[i] = barrier::word32(v[i] ^ state[i]);
                state[i] = v[i];
            }
        }
        // Volatile stores stay 128 bits wide, where a plain fill could wake the 512-bit units.
        for triple in words.0.as_flattened_mut() {
            // SAFETY: the pointer comes from a reference, and `self` proves the CPU.
            unsafe { triple.as_mut_ptr().write_volatile(_mm_setzero_si128()) };
        }
    }
}

/// Row i holds the triples from 3i of W and of W′.
#[repr(transparent)]
struct Words([[MaybeUninit<__m128i>; 2]; 22]);

/// The latest triples, before the one from j is made.
struct Schedule<const VL: bool> {
    /// From j − 16.
    oldest: Xmm<VL>,
    /// From j − 15, j − 12, j − 9, j − 6 and j − 3.
    recent: [Xmm<VL>; 5],
}

impl<const VL: bool> Schedule<VL> {
    /// Loads a block, so that j = 16, and writes rows 0 to 3.
    ///
    /// # Safety
    ///
    /// The CPU must have AVX2.
    #[inline(always)]
    unsafe fn start(block: &Block, words: &mut Words) -> Self {
        // SAFETY: the caller vouches for the CPU, and the loads end at word 12 + 4.
        let triples = unsafe {
            let words = block.as_ptr().cast::<[u8; 4]>();
            let first = _mm_shuffle_epi32::<0b10_01_00_00>(SWAP_BYTES);
            let last = _mm_shuffle_epi32::<0b11_10_01_01>(SWAP_BYTES);
            let mut recent = [Xmm(first); 5];
            for (i, triple) in recent.iter_mut().enumerate() {
                *triple = Xmm(_mm_shuffle_epi8(
                    _mm_loadu_si128(words.add(3 * i).cast()),
                    last,
                ));
            }
            let oldest = Xmm(_mm_shuffle_epi8(_mm_loadu_si128(words.cast()), first));
            Self { oldest, recent }
        };
        let mut w = triples.oldest;
        for i in 0..4 {
            words.0[i] = [w.0, w.xor(triples.recent[i + 1]).0].map(MaybeUninit::new);
            w = triples.recent[i].join(triples.recent[i + 1]);
        }
        triples
    }

    /// Writes row `i`, for each `i` from 4 in turn. Past the last row it does nothing.
    #[inline(always)]
    fn step(&mut self, i: usize, words: &mut Words) {
        let Some(row) = words.0.get_mut(i) else {
            return;
        };
        let [w15, w12, w9, w6, w3] = self.recent;
        let w13 = w15.join(w12);
        let next = expand(self.oldest, w13, w9, w6, w3);
        let w4 = w6.join(w3);
        *row = [w4.0, w4.xor(next).0].map(MaybeUninit::new);
        (self.oldest, self.recent) = (w13, [w12, w9, w6, w3, next]);
    }
}

/// Round `J`.
///
/// # Safety
///
/// The CPU must have BMI1 and BMI2, and row `J / 3` of `words` must be written.
#[inline(always)]
unsafe fn round<const J: usize>(v: [u32; 8], words: &Words) -> [u32; 8] {
    // SAFETY: the caller vouches for the CPU and for the row, of which this reads two words.
    unsafe {
        scalar_round! {
            v, early: J < 16,
            words: words.0.as_ptr(), w: 32 * (J / 3) + 4 * (J % 3 + 1), w_prime: 16,
            sum: ["lea {b9:e}, [{ss2:r} + {e:r} + {t}]"], t = const T[J] as i32
        }
    }
}

/// A triple. A value proves that the CPU has AVX2.
#[derive(Clone, Copy)]
struct Xmm<const VL: bool>(__m128i);

impl<const VL: bool> Xmm<VL> {
    /// The triple from j + 2, out of those from j and from j + 3.
    #[inline(always)]
    fn join(self, next: Self) -> Self {
        // SAFETY: `self` proves AVX2.
        Self(unsafe {
            let (low, high) = (_mm_castsi128_ps(self.0), _mm_castsi128_ps(next.0));
            _mm_castps_si128(_mm_shuffle_ps::<0b10_01_11_11>(low, high))
        })
    }
}

impl<const VL: bool> Word for Xmm<VL> {
    word_methods! {
        _mm_set1_epi32, _mm_add_epi32, _mm_xor_si128, _mm_and_si128, _mm_or_si128,
        _mm_sllv_epi32, _mm_srlv_epi32
    }

    #[inline(always)]
    fn shuffle_left_8(self) -> Option<Self> {
        // SAFETY: `self` proves AVX2.
        (!VL).then_some(Self(unsafe { _mm_shuffle_epi8(self.0, ROTATE_8) }))
    }
}
