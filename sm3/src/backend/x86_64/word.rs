//! The arithmetic of [`Word`](crate::rounds::Word), which differs between vector widths only in
//! the names of the intrinsics. In a function compiled for AVX-512, the compiler turns the shifts
//! into `vprold` and most of the logic into `vpternlogd`.

use core::{arch::x86_64::__m128i, mem::transmute};

/// As a byte shuffle, reverses each word.
// SAFETY: any 16 bytes are a vector.
pub(super) const SWAP_BYTES: __m128i =
    unsafe { transmute(0x0c0d0e0f_08090a0b_04050607_00010203u128) };

/// As a byte shuffle, rotates each word left by 8.
// SAFETY: any 16 bytes are a vector.
pub(super) const ROTATE_8: __m128i =
    unsafe { transmute(0x0e0d0c0f_0a09080b_06050407_02010003u128) };

/// As a truth table for `vpternlogd`.
pub(super) const MAJORITY: i32 = 0b1110_1000;

/// The required methods, for a wrapper whose values prove that the CPU has these intrinsics.
macro_rules! word_methods {
    ($splat:ident, $add:ident, $xor:ident, $and:ident, $or:ident, $left:ident, $right:ident) => {
        #[inline(always)]
        fn splat(self, value: u32) -> Self {
            // SAFETY: `self` proves that the CPU has the instruction.
            Self(unsafe { $splat(value as i32) })
        }

        #[inline(always)]
        fn add(self, other: Self) -> Self {
            // SAFETY: `self` proves that the CPU has the instruction.
            Self(unsafe { $add(self.0, other.0) })
        }

        #[inline(always)]
        fn xor(self, other: Self) -> Self {
            // SAFETY: `self` proves that the CPU has the instruction.
            Self(unsafe { $xor(self.0, other.0) })
        }

        #[inline(always)]
        fn rotl<const BITS: u32>(self) -> Self {
            let (left, right) = (self.splat(BITS), self.splat(32 - BITS));
            // SAFETY: `self` proves that the CPU has the instructions.
            Self(unsafe { $or($left(self.0, left.0), $right(self.0, right.0)) })
        }

        #[inline(always)]
        fn choose(self, y: Self, z: Self) -> Self {
            // SAFETY: `self` proves that the CPU has the instruction.
            Self(unsafe { $and(self.0, y.xor(z).0) }).xor(z)
        }
    };
}

pub(super) use word_methods;
