//! Doubling and addition of points, in the coordinates that the multiplications use.
//!
//! Within a formula, neighbouring products are independent where they can be, so that the CPU
//! overlaps them. Costs are given in multiplications (M) and squarings (S).

use super::{
    Fe, FieldOps, Ring,
    params::{A_BYTES, B_BYTES, GX_BYTES, GY_BYTES},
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
pub(crate) struct Jacobian {
    pub(crate) x: Fe,
    pub(crate) y: Fe,
    pub(crate) z: Fe,
}

/// The point (x/z², y/z³) as x, y, z² and z³, which suits sums without doublings.
pub(crate) struct Xyzz<E = Fe>(pub(crate) [E; 4]);

/// The part that every addition shares: the sum of two points that have the same z.
///
/// If the points have the same x, then h = 0, which makes the sum the identity. That is right for
/// opposite points. For equal ones it is wrong, and shows as `sum.x` = 0.
pub(crate) struct Chord<E> {
    /// The numerators of the sum, over z·h.
    pub(crate) sum: Affine<E>,
    /// The numerators of the first point, over z·h as well.
    pub(crate) first: Affine<E>,
    pub(crate) h: E,
    hh: E,
    hhh: E,
}

impl<E: Copy> Chord<E> {
    /// 4M + 2S, from the numerators of both points.
    #[inline(always)]
    pub(crate) fn new(f: impl Ring<Element = E>, [x1, y1]: [&E; 2], [x2, y2]: [&E; 2]) -> Self {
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
    pub(crate) fn curve_polynomial(f: impl FieldOps, x: &Fe) -> Fe {
        const A: Fe = Fe::from_bytes_reduced(&A_BYTES);
        const B: Fe = Fe::from_bytes_reduced(&B_BYTES);
        f.add(&f.mul(x, &f.add(&f.square(x), &A)), &B)
    }

    /// (x·c², y·c³), in 3M + 1S.
    #[inline(never)]
    pub(crate) fn scale(&self, f: impl FieldOps, c: &Fe) -> Self {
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
    pub(crate) fn numerators(&self) -> Affine {
        Affine {
            x: self.x,
            y: self.y,
        }
    }

    /// `set` where the mask is set, and otherwise `clear`.
    pub(crate) fn select(mask: Mask, set: &Self, clear: &Self) -> Self {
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
    pub(crate) fn add_vartime(&mut self, f: impl FieldOps, other: &Affine) {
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
        let sum = Self::select(sum.z.is_zero() & sum.x.is_zero(), &double, &sum);
        let sum = Self::select(self.z.is_zero(), other, &sum);
        Self::select(other.z.is_zero(), self, &sum)
    }

    /// The numerators of both points over the product of their z.
    #[inline]
    pub(crate) fn with_common_z(&self, f: impl FieldOps, other: &Self) -> [Affine; 2] {
        [
            self.numerators().scale(f, &other.z),
            other.numerators().scale(f, &self.z),
        ]
    }
}

/// In both additions, neither point may be the identity, and they may not be equal.
#[allow(
    dead_code,
    reason = "some targets and feature sets have no lanes or no comb"
)]
impl<E: Copy> Xyzz<E> {
    /// Adds the affine point (x2, y2), in 8M + 2S.
    #[inline(always)]
    pub(crate) fn add_affine(&mut self, f: impl Ring<Element = E>, x2: &E, y2: &E) {
        let [x, y, zz, zzz] = &self.0;
        let chord = Chord::new(f, [x, y], [&f.mul(x2, zz), &f.mul(y2, zzz)]);
        let Affine { x, y } = chord.sum;
        self.0 = [x, y, f.mul(zz, &chord.hh), f.mul(zzz, &chord.hhh)];
    }

    /// Adds `other`, in 12M + 2S.
    #[inline(always)]
    pub(crate) fn add(&mut self, f: impl Ring<Element = E>, other: &Self) {
        let ([x1, y1, zz1, zzz1], [x2, y2, zz2, zzz2]) = (&self.0, &other.0);
        let first = [&f.mul(x1, zz2), &f.mul(y1, zzz2)];
        let chord = Chord::new(f, first, [&f.mul(x2, zz1), &f.mul(y2, zzz1)]);
        let (zz, zzz) = (f.mul(zz1, zz2), f.mul(zzz1, zzz2));
        let Affine { x, y } = chord.sum;
        self.0 = [x, y, f.mul(&zz, &chord.hh), f.mul(&zzz, &chord.hhh)];
    }
}
