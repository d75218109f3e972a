//! Secret conditions.

use crate::barrier;
use core::ops::{BitAnd, BitOr, Not};

/// A secret condition as all ones or all zeros. The optimizer cannot see that those are its only
/// values, so it cannot branch on it.
#[derive(Clone, Copy)]
#[allow(missing_debug_implementations, reason = "it is a secret")]
pub struct Mask(u64);

impl Mask {
    /// All ones for 1, and all zeros for 0.
    #[inline(always)]
    pub fn from_bit(bit: u64) -> Self {
        Self(barrier::word(bit.wrapping_neg()))
    }

    /// [`from_bit`](Self::from_bit) for a `const fn`, which cannot hold assembly. This barrier
    /// costs a store and a load.
    #[inline(always)]
    pub const fn from_bit_const(bit: u64) -> Self {
        Self(core::hint::black_box(bit.wrapping_neg()))
    }

    /// Set if `word` is zero.
    #[inline(always)]
    pub fn if_zero(word: u64) -> Self {
        Self::from_bit((!word & word.wrapping_sub(1)) >> 63)
    }

    /// Set if `word` is negative.
    #[inline(always)]
    pub fn if_negative(word: i64) -> Self {
        Self(barrier::word((word >> 63).cast_unsigned()))
    }

    /// The mask as −1 or 0, which `as` widens or narrows to any integer type.
    #[inline(always)]
    pub const fn get(self) -> i64 {
        self.0.cast_signed()
    }

    /// `set` where the mask is set, and otherwise `clear`.
    #[inline(always)]
    pub const fn select<const N: usize>(self, set: &[u64; N], clear: &[u64; N]) -> [u64; N] {
        let (mut words, mut i) = (*clear, 0);
        while i < N {
            words[i] ^= self.0 & (set[i] ^ clear[i]);
            i += 1;
        }
        words
    }

    /// `words` where the mask is set, and otherwise zeros.
    #[inline(always)]
    pub const fn keep<const N: usize>(self, words: &[u64; N]) -> [u64; N] {
        self.select(words, &[0; N])
    }
}

impl BitAnd for Mask {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl BitOr for Mask {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl Not for Mask {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self(!self.0)
    }
}

#[cfg(feature = "subtle")]
impl From<subtle::Choice> for Mask {
    #[inline]
    fn from(choice: subtle::Choice) -> Self {
        Self::from_bit(choice.unwrap_u8().into())
    }
}

#[cfg(feature = "subtle")]
impl From<Mask> for subtle::Choice {
    #[inline]
    fn from(mask: Mask) -> Self {
        Self::from(mask.0 as u8 & 1)
    }
}
