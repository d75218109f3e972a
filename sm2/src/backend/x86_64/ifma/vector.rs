//! The instructions that this back end uses, as safe operations on a vector of eight words.

use core::{
    arch::x86_64::*,
    mem::transmute,
    ops::{Add, BitAnd, BitOr, BitXor, Sub},
};
use sm_low::barrier;

pub(super) const LANES: usize = 8;

sm_low::entry_points! {
    features: ["avx512f", "avx512ifma"];

    #[inline(never)]
    fn enabled<T>(body: impl FnOnce() -> T) -> T {
        body()
    }
}

/// Proof that the CPU has AVX-512 F and IFMA.
#[derive(Clone, Copy, Eq, Hash, PartialEq)]
pub(crate) struct Zmm(());

/// Eight 64-bit words. Only a [`Zmm`] makes one, so it is the same proof.
#[derive(Clone, Copy)]
pub(super) struct Vector(__m512i);

/// An intrinsic's result as a [`Vector`], in a method that has a proof for its `self`.
macro_rules! vector {
    ($intrinsic:expr) => {
        // SAFETY: `self` proves the features, and none of these intrinsics touches memory.
        Vector(unsafe { $intrinsic })
    };
}

impl Zmm {
    #[inline]
    pub(super) fn detect() -> Option<Self> {
        detected().then_some(Self(()))
    }

    /// Runs `body` in a function that is compiled with the features.
    #[inline(always)]
    pub(super) fn run<T>(self, body: impl FnOnce() -> T) -> T {
        // SAFETY: `self` proves the features.
        unsafe { enabled(body) }
    }

    #[inline(always)]
    pub(super) fn vector(self, words: [u64; LANES]) -> Vector {
        // SAFETY: both types are 64 bytes of plain integers.
        Vector(unsafe { transmute::<[u64; LANES], __m512i>(words) })
    }

    #[inline(always)]
    pub(super) fn splat(self, word: u64) -> Vector {
        vector!(_mm512_set1_epi64(word.cast_signed()))
    }
}

impl Vector {
    #[inline(always)]
    pub(super) fn token(self) -> Zmm {
        Zmm(())
    }

    #[inline(always)]
    pub(super) fn words(self) -> [u64; LANES] {
        // SAFETY: both types are 64 bytes of plain integers.
        unsafe { transmute(self.0) }
    }

    /// Adds the low 52 bits of a·b, for the low 52 bits of a and b.
    #[inline(always)]
    pub(super) fn add_low(self, a: Self, b: Self) -> Self {
        vector!(_mm512_madd52lo_epu64(self.0, a.0, b.0))
    }

    /// Adds the high 52 bits of that product.
    #[inline(always)]
    pub(super) fn add_high(self, a: Self, b: Self) -> Self {
        vector!(_mm512_madd52hi_epu64(self.0, a.0, b.0))
    }

    #[inline(always)]
    pub(super) fn shl<const BITS: u32>(self) -> Self {
        vector!(_mm512_slli_epi64::<BITS>(self.0))
    }

    #[inline(always)]
    pub(super) fn shr<const BITS: u32>(self) -> Self {
        vector!(_mm512_srli_epi64::<BITS>(self.0))
    }

    /// The shift that keeps the sign.
    #[inline(always)]
    pub(super) fn sar<const BITS: u32>(self) -> Self {
        vector!(_mm512_srai_epi64::<BITS>(self.0))
    }

    /// All ones in the lanes that have this bit set.
    ///
    /// Masks are vectors, because a load under a mask register need not touch memory at all. The
    /// barrier keeps the optimizer from making one.
    #[inline(always)]
    pub(super) fn mask_of_bit(self, bit: u32) -> Self {
        let distance = self.token().splat(u64::from(63 - bit));
        let moved = vector!(_mm512_sllv_epi64(self.0, distance.0));
        moved.sar::<63>().opaque()
    }

    /// The same value, of which the optimizer knows nothing.
    #[inline(always)]
    pub(super) fn opaque(self) -> Self {
        vector!(barrier::zmm(self.0))
    }

    /// The bits of `set` where this mask has ones, and those of `clear` elsewhere.
    #[inline(always)]
    pub(super) fn select(self, set: Self, clear: Self) -> Self {
        vector!(_mm512_ternarylogic_epi64::<0xca>(self.0, set.0, clear.0))
    }

    /// For each lane, the one of 16 words that its low four bits name.
    #[inline(always)]
    pub(super) fn pick(self, low: Self, high: Self) -> Self {
        vector!(_mm512_permutex2var_epi64(low.0, self.0, high.0))
    }

    /// Moves lane i to lane i ⊕ `distance`.
    #[inline(always)]
    pub(super) fn exchange(self, distance: u64) -> Self {
        let zmm = self.token();
        let partners = zmm.vector([0, 1, 2, 3, 4, 5, 6, 7]) ^ zmm.splat(distance);
        vector!(_mm512_permutexvar_epi64(partners.0, self.0))
    }
}

macro_rules! operators {
    ($($operator:ident::$method:ident is $intrinsic:ident,)+) => {$(
        impl $operator for Vector {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                vector!($intrinsic(self.0, other.0))
            }
        }
    )+};
}

operators! {
    Add::add is _mm512_add_epi64,
    Sub::sub is _mm512_sub_epi64,
    BitAnd::bitand is _mm512_and_si512,
    BitOr::bitor is _mm512_or_si512,
    BitXor::bitxor is _mm512_xor_si512,
}
