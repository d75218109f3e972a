//! Elements of the field modulo p. Their multiplication belongs to the back ends.

use super::params::P;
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

    /// The inverse, or 0 for 0.
    pub(crate) fn invert(&self) -> Self {
        Self(int::invert(&self.0, &P))
    }
}
