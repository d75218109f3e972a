//! Elements of the field modulo p. Their multiplication belongs to the back ends.

use super::{FieldOps, params::P};
use sm_low::{
    Mask,
    int::{self, Limbs, limbs},
};

/// A field element a, held as a·2²⁵⁶ modulo p and always below p.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Fe(pub(crate) Limbs);

impl Fe {
    pub(crate) const ZERO: Self = Self([0; 4]);
    pub(crate) const ONE: Self = Self(P.r);

    /// The big-endian number modulo p.
    pub(crate) const fn from_bytes_reduced(bytes: &[u8; 32]) -> Self {
        Self(P.multiply_by_r(&limbs::from_be_bytes(bytes)))
    }

    /// The big-endian number modulo p, and whether it was below p.
    pub(crate) fn from_bytes(bytes: &[u8; 32]) -> (Self, Mask) {
        let in_range = P.exceeds(&limbs::from_be_bytes(bytes));
        (Self::from_bytes_reduced(bytes), in_range)
    }

    pub(crate) fn to_bytes(self) -> [u8; 32] {
        limbs::to_be_bytes(&P.divide_by_r(&self.0))
    }

    pub(crate) fn is_odd(&self) -> Mask {
        Mask::from_bit(P.divide_by_r(&self.0)[0] & 1)
    }

    #[inline]
    pub(crate) fn is_zero(&self) -> Mask {
        Mask::if_zero(self.0[0] | self.0[1] | self.0[2] | self.0[3])
    }

    #[inline]
    pub(crate) fn is_zero_vartime(&self) -> bool {
        self.0.iter().all(|&limb| limb == 0)
    }

    pub(crate) fn equals(&self, other: &Self) -> Mask {
        Self(core::array::from_fn(|i| self.0[i] ^ other.0[i])).is_zero()
    }

    /// `set` where the mask is set, and otherwise `clear`.
    #[inline(always)]
    pub(crate) fn select(mask: Mask, set: &Self, clear: &Self) -> Self {
        Self(mask.select(&set.0, &clear.0))
    }

    pub(crate) const fn neg(&self) -> Self {
        Self(P.sub(&[0; 4], &self.0))
    }

    #[inline(always)]
    pub(crate) fn negate_if(&self, f: impl FieldOps, mask: Mask) -> Self {
        Self::select(mask, &f.sub(&Self::ZERO, self), self)
    }

    /// The inverse, or 0 for 0.
    pub(crate) fn invert(&self) -> Self {
        Self(int::invert(&self.0, &P))
    }

    /// A square root, and whether there is one.
    ///
    /// p ≡ 3 modulo 4, so the root is the power (p + 1)/4 = (2³² − 1)·(2¹⁶⁰ − 1)·2⁶².
    pub(crate) fn sqrt(&self, f: impl FieldOps) -> (Self, Mask) {
        let root = self.pow_ones(f, 32).pow_ones(f, 160).square_times(f, 62);
        (root, root.square_times(f, 1).equals(self))
    }

    /// The power 2^`count` − 1, whose exponent is `count` ones.
    fn pow_ones(&self, f: impl FieldOps, count: u32) -> Self {
        if count == 1 {
            return *self;
        }
        let (ones, shift, low) = if count % 2 == 1 {
            (self.pow_ones(f, count - 1), 1, *self)
        } else {
            let half = self.pow_ones(f, count / 2);
            (half, count / 2, half)
        };
        f.mul(&low, &ones.square_times(f, shift))
    }

    fn square_times(&self, f: impl FieldOps, count: u32) -> Self {
        (0..count).fold(*self, |a, _| f.square(&a))
    }
}
