//! Doubling and addition of points, written once for scalars and for lanes.
//!
//! Within a formula, neighbouring products are independent where they can be, so that the CPU
//! overlaps them. Costs are given in multiplications (M) and squarings (S).

use super::{Affine, FieldOps, Jacobian, Ring, Xyzz};

/// The part that every addition shares: the sum of two points that have the same z.
///
/// If the points have the same x, then h = 0, which makes the sum the identity. That is right for
/// opposite points. For equal ones it is wrong, and shows as `sum.x` = 0.
pub(crate) struct Chord<R: Ring> {
    /// The numerators of the sum, over z·h.
    pub(crate) sum: Affine<R::Element>,
    /// The numerators of the first point, over z·h as well.
    pub(crate) first: Affine<R::Sum>,
    pub(crate) h: R::Element,
    hh: R::Element,
    hhh: R::Element,
}

impl<R: Ring> Chord<R> {
    /// 4M + 2S, from the numerators of both points.
    #[inline(always)]
    pub(crate) fn new(f: R, [x1, y1]: [&R::Element; 2], [x2, y2]: [R::Sum; 2]) -> Self {
        let h = f.reduce(f.sub(x2, *x1));
        let hh = f.square(&h);
        let r = f.reduce(f.sub(y2, *y1));
        let rr = f.square_unreduced(&r);
        let v = f.mul_unreduced(x1, &hh);
        let hhh = f.mul(&h, &hh);
        let x = f.sub(f.sub(f.sub(rr, v), v), hhh);
        let w = f.mul_unreduced(y1, &hhh);
        let y = f.sub(f.mul_unreduced(&r, &f.reduce(f.sub(v, x))), w);
        Self {
            sum: Affine {
                x: f.reduce(x),
                y: f.reduce(y),
            },
            first: Affine { x: v, y: w },
            h,
            hh,
            hhh,
        }
    }
}

impl<E: Copy> Affine<E> {
    /// (x·c², y·c³), in 3M + 1S.
    #[inline(never)]
    pub(crate) fn scale(&self, f: impl Ring<Element = E>, c: &E) -> Self {
        f.enable(
            #[inline(always)]
            || {
                let cc = f.square(c);
                let yc = f.mul(&self.y, c);
                Self {
                    x: f.mul(&self.x, &cc),
                    y: f.mul(&cc, &yc),
                }
            },
        )
    }
}

impl<E: Copy> Jacobian<E> {
    /// Doubles any point, in 4M + 4S.
    ///
    /// This is the usual formula for a = −3 with z halved, which trades its multiplications by 4
    /// and 8 for one halving.
    #[inline(never)]
    pub(crate) fn double(&mut self, f: impl Ring<Element = E>) {
        f.enable(
            #[inline(always)]
            || {
                let zz = f.square_unreduced(&self.z);
                let yy = f.square(&self.y);
                let (below, above) = (f.sub(self.x, zz), f.add(self.x, zz));
                let product = f.mul_unreduced(&f.reduce(below), &f.reduce(above));
                let v = f.mul_unreduced(&self.x, &yy);
                let slope = f.reduce(f.add(product, f.half(product)));
                self.z = f.mul(&self.y, &self.z);
                let slope_squared = f.square_unreduced(&slope);
                let yyyy = f.square_unreduced(&yy);
                let x = f.sub(f.sub(slope_squared, v), v);
                let rise = f.mul_unreduced(&slope, &f.reduce(f.sub(v, x)));
                (self.x, self.y) = (f.reduce(x), f.reduce(f.sub(rise, yyyy)));
            },
        );
    }

    /// Adds `other`, in 8M + 3S. `self` must be neither the identity nor equal to `other`.
    #[inline(never)]
    pub(crate) fn add_distinct(&mut self, f: impl Ring<Element = E>, other: &Affine<E>) {
        f.enable(
            #[inline(always)]
            || {
                let zz = f.square(&self.z);
                let yz = f.mul(&other.y, &self.z);
                let second = [f.mul_unreduced(&other.x, &zz), f.mul_unreduced(&zz, &yz)];
                let chord = Chord::new(f, [&self.x, &self.y], second);
                self.z = f.mul(&self.z, &chord.h);
                (self.x, self.y) = (chord.sum.x, chord.sum.y);
            },
        );
    }
}

/// The additions that take any operands, which only scalar code needs.
impl Jacobian {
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
        let chord = Chord::new(f, [&a.x, &a.y], [b.x, b.y]);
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
#[allow(dead_code, reason = "some builds have no lanes or no comb")]
impl<E: Copy> Xyzz<E> {
    #[inline(always)]
    pub(crate) fn from_affine(f: impl Ring<Element = E>, point: &Affine<E>) -> Self {
        Self([point.x, point.y, f.one(), f.one()])
    }

    /// Adds `other`, in 8M + 2S.
    #[inline(never)]
    pub(crate) fn add_affine(&mut self, f: impl Ring<Element = E>, other: &Affine<E>) {
        f.enable(
            #[inline(always)]
            || {
                let [x, y, zz, zzz] = &self.0;
                let second = [
                    f.mul_unreduced(&other.x, zz),
                    f.mul_unreduced(&other.y, zzz),
                ];
                let chord = Chord::new(f, [x, y], second);
                let Affine { x, y } = chord.sum;
                self.0 = [x, y, f.mul(zz, &chord.hh), f.mul(zzz, &chord.hhh)];
            },
        );
    }

    /// Adds `other`, in 12M + 2S.
    #[inline(never)]
    pub(crate) fn add(&mut self, f: impl Ring<Element = E>, other: &Self) {
        f.enable(
            #[inline(always)]
            || {
                let ([x1, y1, zz1, zzz1], [x2, y2, zz2, zzz2]) = (&self.0, &other.0);
                let first = [&f.mul(x1, zz2), &f.mul(y1, zzz2)];
                let second = [f.mul_unreduced(x2, zz1), f.mul_unreduced(y2, zzz1)];
                let chord = Chord::new(f, first, second);
                let (zz, zzz) = (f.mul(zz1, zz2), f.mul(zzz1, zzz2));
                let Affine { x, y } = chord.sum;
                self.0 = [x, y, f.mul(&zz, &chord.hh), f.mul(&zzz, &chord.hhh)];
            },
        );
    }

    /// The same point, in 2M. With z² as the new z, the numerators grow by z² and z³.
    #[inline]
    pub(crate) fn to_jacobian(self, f: impl Ring<Element = E>) -> Jacobian<E> {
        let [x, y, zz, zzz] = &self.0;
        Jacobian {
            x: f.product(x, zz),
            y: f.product(y, zzz),
            z: *zz,
        }
    }
}
