//! Secret scalars as digits that give a multiplication a fixed sequence of operations.
//!
//! A scalar is made odd, by taking n − k and negating the result, and is then written in base 2ʷ
//! with odd digits of either sign. No digit is zero, so every step is one addition.
//!
//! # Why no addition is exceptional
//!
//! Digits are added from the top. Let kᵢ = ⌊k / 2ʷⁱ⌋ | 1 be the value of digits i and above, so
//! that kᵢ = 2ʷ·kᵢ₊₁ + dᵢ. Step i adds dᵢ·Q to (kᵢ − dᵢ)·Q, for some Q other than the identity.
//!
//! - For i > 0, both factors are far below n, and the second is positive and even while dᵢ is odd.
//!   So the sum so far is not the identity, and is not ±dᵢ·Q.
//! - For i = 0, k − d₀ is even, positive and below 2n, so again it does not give the identity. The
//!   points are opposite only for k = n, which stands for 0, and the formula then rightly gives the
//!   identity. They are equal only for k = n + 2d₀, where d₀ = (k mod 2ʷ⁺¹) − 2ʷ must be negative.
//!   That means d₀ = 2ʷ − (n mod 2ʷ⁺¹), which is positive when bit w of n is clear.
//!
//! Bits 4 and 6 of n are clear, and bit 5 is not; [`Digits`] refuses such a width at compile time.
//!
//! A back end with lanes adds the upper digits in an order of its own. Any sum or difference of
//! digits other than the lowest is a power of two times an odd number below 2²⁵², so none is a
//! multiple of n.

use crate::curve::{Affine, Lanes, params::N as ORDER};
use sm_low::{
    Mask,
    int::{Limbs, limbs},
    wipe,
};

/// `N` scalars, one to a lane, as odd digits of `W` bits and a sign.
pub(super) struct Digits<const W: usize, const N: usize> {
    /// The limbs of (k − 1)/2 for the odd k, with the highest bit of the top digit set. Its base-2ʷ
    /// digits u give the signed digits 2u − (2ʷ − 1).
    half: [[u64; N]; 5],
    /// 1 if k is n minus the scalar.
    negated: [u64; N],
}

impl<const W: usize, const N: usize> Digits<W, N> {
    /// The position of the top digit.
    pub(super) const TOP: usize = 256_usize.div_ceil(W) - 1;

    /// Takes each lane's scalar, which is below n, from `scalar`.
    pub(super) fn new(scalar: impl Fn(usize) -> Limbs) -> Self {
        const {
            assert!(
                ORDER.value[0] >> W & 1 == 0,
                "the last addition may be a doubling"
            )
        };
        let mut digits = Self {
            half: [[0; N]; 5],
            negated: [0; N],
        };
        let highest = (Self::TOP + 1) * W - 1;
        for lane in 0..N {
            let k = scalar(lane);
            let negated = !k[0] & 1;
            let k = Mask::from_bit(negated).select(&limbs::sub(&ORDER.value, &k).0, &k);
            for i in 0..4 {
                digits.half[i][lane] = k[i] >> 1 | k.get(i + 1).map_or(0, |next| next << 63);
            }
            digits.half[highest / 64][lane] |= 1 << (highest % 64);
            digits.negated[lane] = negated;
        }
        digits
    }

    /// Digit i times the point whose odd multiples `lookup` gives.
    #[inline(always)]
    pub(super) fn term<F: Lanes<N>>(
        &self,
        f: F,
        i: usize,
        lookup: impl FnOnce(&[u64; N]) -> Affine<F::Element>,
    ) -> Affine<F::Element> {
        let (low, high) = (&self.half[i * W / 64], &self.half[i * W / 64 + 1]);
        let shift = i * W % 64;
        f.enable(
            #[inline(always)]
            move || {
                let (mut indices, mut signs) = ([0; N], [0; N]);
                for lane in 0..N {
                    let u = low[lane] >> shift | high[lane] << 1 << (63 - shift);
                    let negative = !u >> (W - 1) & 1;
                    indices[lane] = (u ^ negative.wrapping_neg()) & ((1 << (W - 1)) - 1);
                    signs[lane] = negative ^ self.negated[lane];
                }
                let Affine { x, y } = lookup(&indices);
                let y = f.negate_if(&y, &signs);
                Affine { x, y }
            },
        )
    }
}

impl<const W: usize, const N: usize> Drop for Digits<W, N> {
    fn drop(&mut self) {
        wipe(self.half.as_flattened_mut());
        wipe(&mut self.negated);
    }
}
