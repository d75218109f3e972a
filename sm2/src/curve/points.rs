//! Points in the coordinates that the multiplications use. `E` is a field element, or several side
//! by side.

use super::{
    Fe,
    params::{GX_BYTES, GY_BYTES},
};
use sm_low::Mask;

/// The point (x, y), which cannot be the identity.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Affine<E = Fe> {
    pub(crate) x: E,
    pub(crate) y: E,
}

/// The point (x/z², y/z³), or the identity if z = 0, whatever x and y are.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Jacobian<E = Fe> {
    pub(crate) x: E,
    pub(crate) y: E,
    pub(crate) z: E,
}

/// The point (x/z², y/z³) as x, y, z² and z³, which suits sums without doublings.
#[derive(Clone, Copy)]
#[allow(dead_code, reason = "some feature sets have no comb")]
pub(crate) struct Xyzz<E = Fe>(pub(crate) [E; 4]);

/// A factor other than 0, times a point of `twist`·y² = x³ − 3x + b. The curve's own `twist` is 1.
#[allow(dead_code, reason = "only a back end with lanes reads it")]
pub(crate) struct ShortProduct {
    pub(crate) factor: u128,
    pub(crate) point: Affine,
    pub(crate) twist: Fe,
}

/// The bits of a scalar that one row of a comb covers.
pub(crate) const COMB_WIDTH: usize = 6;

/// Row i of the comb of P holds 1, 3, 5, … 63 times 2⁶ⁱ·P.
pub(crate) type Row = [Affine; 1 << (COMB_WIDTH - 1)];

impl Affine {
    /// Not a point; it fills tables, and stands for the identity's coordinates.
    pub(crate) const ZERO: Self = Self {
        x: Fe::ZERO,
        y: Fe::ZERO,
    };

    pub(crate) const GENERATOR: Self = Self {
        x: Fe::from_bytes_reduced(&GX_BYTES),
        y: Fe::from_bytes_reduced(&GY_BYTES),
    };

    /// `set` where the mask is set, and otherwise `clear`.
    #[inline(always)]
    pub(crate) fn select(mask: Mask, set: &Self, clear: &Self) -> Self {
        Self {
            x: Fe::select(mask, &set.x, &clear.x),
            y: Fe::select(mask, &set.y, &clear.y),
        }
    }
}

impl Jacobian {
    pub(crate) const IDENTITY: Self = Self {
        x: Fe::ONE,
        y: Fe::ONE,
        z: Fe::ZERO,
    };

    #[inline]
    pub(crate) const fn from_affine(&Affine { x, y }: &Affine) -> Self {
        Self { x, y, z: Fe::ONE }
    }

    /// `set` where the mask is set, and otherwise `clear`.
    pub(crate) fn select(mask: Mask, set: &Self, clear: &Self) -> Self {
        Self {
            x: Fe::select(mask, &set.x, &clear.x),
            y: Fe::select(mask, &set.y, &clear.y),
            z: Fe::select(mask, &set.z, &clear.z),
        }
    }
}

impl<E: Copy> Jacobian<E> {
    /// x and y alone.
    #[inline(always)]
    pub(crate) fn numerators(&self) -> Affine<E> {
        Affine {
            x: self.x,
            y: self.y,
        }
    }
}
