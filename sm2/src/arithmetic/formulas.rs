//! Doubling and addition of points, in the coordinates that the multiplications use.
//!
//! Within a formula, neighbouring products are independent where they can be, so that the CPU
//! overlaps them. Costs are given in multiplications (M) and squarings (S).

use super::{A_BYTES, B_BYTES, Fe, GX_BYTES, GY_BYTES, Mask};
use crate::backend::FieldOps;

/// The point (x, y), which cannot be the identity.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Affine {
    pub(crate) x: Fe,
    pub(crate) y: Fe,
}

/// The point (x/z², y/z³), or the identity if z = 0, whatever x and y are.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Jacobian {
    pub(crate) x: Fe,
    pub(crate) y: Fe,
    pub(crate) z: Fe,
}

/// The point (x/z², y/z³) with z² and z³ kept in place of z, for sums without doublings.
pub(super) struct Xyzz {
    x: Fe,
    y: Fe,
    zz: Fe,
    zzz: Fe,
}

/// The part that every addition shares: the sum of two points that have the same z.
///
/// If the points have the same x, then h = 0, which makes the sum the identity. That is right for
/// opposite points. For equal ones it is wrong, and shows as `sum.x` = 0.
pub(super) struct Chord {
    /// The numerators of the sum, over z·h.
    pub(super) sum: Affine,
    /// The numerators of the first point, over z·h as well.
    pub(super) first: Affine,
    pub(super) h: Fe,
    hh: Fe,
    hhh: Fe,
}

impl Chord {
    /// 4M + 2S, from the numerators of both points.
    #[inline(always)]
    pub(super) fn new(f: impl FieldOps, [x1, y1]: [&Fe; 2], [x2, y2]: [&Fe; 2]) -> Self {
        let h = f.sub(x2, x1);
        let hh = f.square(&h);
        let r = f.sub(y2, y1);
        let rr = f.square(&r);
        let v = f.mul(x1, &hh);
        let hhh = f.mul(&h, &hh);
        let x = f.sub(&f.sub(&f.sub(&rr, &v), &v), &hhh);
        let w = f.mul(y1, &hhh);
        let y = f.sub(&f.mul(&r, &f.sub(&v, &x)), &w);
        Self {
            sum: Affine { x, y },
            first: Affine { x: v, y: w },
            h,
            hh,
            hhh,
        }
    }
}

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

    /// x³ + ax + b, which is y² on the curve.
    pub(super) fn curve_polynomial(f: impl FieldOps, x: &Fe) -> Fe {
        const A: Fe = Fe::from_bytes_reduced(&A_BYTES);
        const B: Fe = Fe::from_bytes_reduced(&B_BYTES);
        f.add(&f.mul(x, &f.add(&f.square(x), &A)), &B)
    }

    /// (x·c², y·c³), in 3M + 1S.
    #[inline(never)]
    pub(super) fn scale(&self, f: impl FieldOps, c: &Fe) -> Self {
        let cc = f.square(c);
        let yc = f.mul(&self.y, c);
        Self {
            x: f.mul(&self.x, &cc),
            y: f.mul(&cc, &yc),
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

    /// x and y alone.
    #[inline]
    pub(super) fn numerators(&self) -> Affine {
        Affine {
            x: self.x,
            y: self.y,
        }
    }

    /// `set` where the mask is set, and otherwise `clear`.
    pub(super) fn select(mask: Mask, set: &Self, clear: &Self) -> Self {
        Self {
            x: Fe::select(mask, &set.x, &clear.x),
            y: Fe::select(mask, &set.y, &clear.y),
            z: Fe::select(mask, &set.z, &clear.z),
        }
    }

    /// Doubles any point, in 4M + 4S.
    ///
    /// This is the usual formula for a = −3 with z halved, which trades its multiplications by 4
    /// and 8 for one halving.
    #[inline(never)]
    pub(crate) fn double(&mut self, f: impl FieldOps) {
        let zz = f.square(&self.z);
        let yy = f.square(&self.y);
        let product = f.mul(&f.sub(&self.x, &zz), &f.add(&self.x, &zz));
        let v = f.mul(&self.x, &yy);
        let slope = f.add(&product, &f.half(&product));
        self.z = f.mul(&self.y, &self.z);
        let slope_squared = f.square(&slope);
        let yyyy = f.square(&yy);
        self.x = f.sub(&f.sub(&slope_squared, &v), &v);
        self.y = f.sub(&f.mul(&slope, &f.sub(&v, &self.x)), &yyyy);
    }

    /// Adds `other`, in 8M + 3S. `self` must be neither the identity nor equal to `other`.
    #[inline(never)]
    pub(crate) fn add_distinct(&mut self, f: impl FieldOps, other: &Affine) {
        let zz = f.square(&self.z);
        let yz = f.mul(&other.y, &self.z);
        let x2 = f.mul(&other.x, &zz);
        let y2 = f.mul(&zz, &yz);
        let chord = Chord::new(f, [&self.x, &self.y], [&x2, &y2]);
        self.z = f.mul(&self.z, &chord.h);
        (self.x, self.y) = (chord.sum.x, chord.sum.y);
    }

    /// Adds `other` to any point.
    #[inline]
    pub(super) fn add_vartime(&mut self, f: impl FieldOps, other: &Affine) {
        if self.z.is_zero_vartime() {
            *self = Self::from_affine(other);
            return;
        }
        self.add_distinct(f, other);
        if self.z.is_zero_vartime() && self.x.is_zero_vartime() {
            *self = Self::from_affine(other);
            self.double(f);
        }
    }

    /// The sum of any two points: it computes every case, and selects the one that applies.
    #[inline(never)]
    pub(crate) fn add(&self, f: impl FieldOps, other: &Self) -> Self {
        let [a, b] = self.with_common_z(f, other);
        let chord = Chord::new(f, [&a.x, &a.y], [&b.x, &b.y]);
        let sum = Self {
            x: chord.sum.x,
            y: chord.sum.y,
            z: f.mul(&chord.h, &f.mul(&self.z, &other.z)),
        };
        let mut double = *self;
        double.double(f);
        let sum = Self::select(sum.z.is_zero().both(sum.x.is_zero()), &double, &sum);
        let sum = Self::select(self.z.is_zero(), other, &sum);
        Self::select(other.z.is_zero(), self, &sum)
    }

    /// The numerators of both points over the product of their z.
    #[inline]
    pub(super) fn with_common_z(&self, f: impl FieldOps, other: &Self) -> [Affine; 2] {
        [
            self.numerators().scale(f, &other.z),
            other.numerators().scale(f, &self.z),
        ]
    }
}

impl Xyzz {
    #[inline]
    pub(super) fn from_affine(&Affine { x, y }: &Affine) -> Self {
        let (zz, zzz) = (Fe::ONE, Fe::ONE);
        Self { x, y, zz, zzz }
    }

    /// Adds `other`, in 8M + 2S. `self` must be neither the identity nor equal to `other`.
    #[inline(never)]
    pub(super) fn add_distinct(&mut self, f: impl FieldOps, other: &Affine) {
        let x2 = f.mul(&other.x, &self.zz);
        let y2 = f.mul(&other.y, &self.zzz);
        let chord = Chord::new(f, [&self.x, &self.y], [&x2, &y2]);
        self.zz = f.mul(&self.zz, &chord.hh);
        self.zzz = f.mul(&self.zzz, &chord.hhh);
        (self.x, self.y) = (chord.sum.x, chord.sum.y);
    }

    pub(super) fn to_jacobian(&self, f: impl FieldOps) -> Jacobian {
        Jacobian {
            x: f.mul(&self.x, &self.zz),
            y: f.mul(&self.y, &self.zzz),
            z: self.zz,
        }
    }
}
