//! What a back end supplies, and what the formulas and multiplications ask for.
//!
//! A back end implements [`FieldOps`], which makes it a [`Ring`] with one lane. One that has
//! vectors also implements [`Ring`] and [`Lanes`] for a second token. A value of any of these types
//! is proof that the CPU can run its methods, and all of them run in constant time.

use super::{Affine, Fe, Row, ShortProduct, Xyzz};
use sm_low::Mask;

/// How many points [`FieldOps::sum_in_lanes`] adds.
#[allow(dead_code, reason = "some builds have no lanes and no comb")]
pub(crate) const LANE_TERMS: usize = 40;

/// Computes two products of public values. A result is right unless its z² is 0.
pub(crate) type MulPair<F> = fn(F, &[ShortProduct; 2]) -> [Xyzz; 2];

/// Arithmetic modulo p on one reduced element in Montgomery form.
pub(crate) trait FieldOps: Copy {
    /// Present if the back end computes two short products in the time that scalar code takes for one.
    const MUL_PAIR_VARTIME: Option<MulPair<Self>> = None;

    /// a·b. Where one operand has only just been computed, it is faster as `b`.
    fn mul(self, a: &Fe, b: &Fe) -> Fe;

    /// a².
    fn square(self, a: &Fe) -> Fe;

    /// a − b.
    fn sub(self, a: &Fe, b: &Fe) -> Fe;

    /// a + b, which costs more than a difference.
    fn add(self, a: &Fe, b: &Fe) -> Fe;

    /// a / 2.
    fn half(self, a: &Fe) -> Fe;

    /// 1 / a, or 0 for 0.
    #[inline(always)]
    fn invert(self, a: &Fe) -> Fe {
        a.invert()
    }

    /// `table[index]`, found by reading every entry.
    fn lookup<const N: usize>(self, table: &[Affine; N], index: u32) -> Affine {
        let mut found = Affine::ZERO;
        for (position, entry) in (0..).zip(table) {
            found = Affine::select(Mask::if_zero(u64::from(index ^ position)), entry, &found);
        }
        found
    }

    /// The sum of the terms `0..LANE_TERMS`, if the back end can add them side by side. It may add
    /// in any order, so no two disjoint sets of terms may have equal or opposite sums.
    #[allow(dead_code, reason = "some feature sets have no comb")]
    #[inline(always)]
    fn sum_in_lanes(self, _term: &dyn Fn(usize) -> Affine) -> Option<Xyzz> {
        None
    }
}

/// Arithmetic modulo p on one element or on several side by side, with reduction put off until a
/// value is to be multiplied.
pub(crate) trait Ring: Copy {
    /// A value that is small enough to multiply.
    type Element: Copy;

    /// A sum or difference of up to 16 elements and products.
    type Sum: Copy + From<Self::Element>;

    /// Runs `body` with this token's CPU features enabled. Other methods are right anywhere, but
    /// fast only in a closure that is marked `#[inline(always)]` and passed to this.
    fn enable<T>(self, body: impl FnOnce() -> T) -> T;

    fn one(self) -> Self::Element;

    fn mul(self, a: &Self::Element, b: &Self::Element) -> Self::Element;

    fn square(self, a: &Self::Element) -> Self::Element;

    fn mul_unreduced(self, a: &Self::Element, b: &Self::Element) -> Self::Sum;

    fn square_unreduced(self, a: &Self::Element) -> Self::Sum;

    fn add(self, a: impl Into<Self::Sum>, b: impl Into<Self::Sum>) -> Self::Sum;

    fn sub(self, a: impl Into<Self::Sum>, b: impl Into<Self::Sum>) -> Self::Sum;

    fn half(self, a: Self::Sum) -> Self::Sum;

    fn reduce(self, a: Self::Sum) -> Self::Element;

    /// 1 / a. If any lane is 0, every lane gives 0.
    fn invert(self, a: &Self::Element) -> Self::Element;

    /// [`mul`](Self::mul) for a caller outside [`enable`](Self::enable).
    #[inline]
    fn product(self, a: &Self::Element, b: &Self::Element) -> Self::Element {
        self.enable(
            #[inline(always)]
            move || self.mul(a, b),
        )
    }
}

/// Moving points into, out of and within `N` lanes.
pub(crate) trait Lanes<const N: usize>: Ring {
    /// A row of a comb, laid out for [`lookup_shared`](Self::lookup_shared).
    type Shared<'a>;

    fn load(self, points: &[Affine; N]) -> Affine<Self::Element>;

    fn store(self, points: &Affine<Self::Element>) -> [Affine; N];

    /// For each lane, the entry of its own table that its index names.
    fn lookup_own<const LEN: usize>(
        self,
        tables: &[Affine<Self::Element>; LEN],
        indices: &[u64; N],
    ) -> Affine<Self::Element>;

    fn share(self, row: &Row) -> Self::Shared<'_>;

    /// For each lane, the entry of `row` that its index names.
    fn lookup_shared(self, row: &Self::Shared<'_>, indices: &[u64; N]) -> Affine<Self::Element>;

    /// Negates the lanes whose bit is 1.
    fn negate_if(self, a: &Self::Element, bits: &[u64; N]) -> Self::Element;
}

/// Scalar code reduces every result at once.
impl<F: FieldOps> Ring for F {
    type Element = Fe;
    type Sum = Fe;

    #[inline(always)]
    fn enable<T>(self, body: impl FnOnce() -> T) -> T {
        body()
    }

    #[inline(always)]
    fn one(self) -> Fe {
        Fe::ONE
    }

    #[inline(always)]
    fn mul(self, a: &Fe, b: &Fe) -> Fe {
        FieldOps::mul(self, a, b)
    }

    #[inline(always)]
    fn square(self, a: &Fe) -> Fe {
        FieldOps::square(self, a)
    }

    #[inline(always)]
    fn mul_unreduced(self, a: &Fe, b: &Fe) -> Fe {
        FieldOps::mul(self, a, b)
    }

    #[inline(always)]
    fn square_unreduced(self, a: &Fe) -> Fe {
        FieldOps::square(self, a)
    }

    #[inline(always)]
    fn add(self, a: impl Into<Fe>, b: impl Into<Fe>) -> Fe {
        FieldOps::add(self, &a.into(), &b.into())
    }

    #[inline(always)]
    fn sub(self, a: impl Into<Fe>, b: impl Into<Fe>) -> Fe {
        FieldOps::sub(self, &a.into(), &b.into())
    }

    #[inline(always)]
    fn half(self, a: Fe) -> Fe {
        FieldOps::half(self, &a)
    }

    #[inline(always)]
    fn reduce(self, a: Fe) -> Fe {
        a
    }

    #[inline(always)]
    fn invert(self, a: &Fe) -> Fe {
        FieldOps::invert(self, a)
    }
}

impl<F: FieldOps> Lanes<1> for F {
    type Shared<'a> = &'a Row;

    #[inline(always)]
    fn load(self, [point]: &[Affine; 1]) -> Affine {
        *point
    }

    #[inline(always)]
    fn store(self, point: &Affine) -> [Affine; 1] {
        [*point]
    }

    #[inline(always)]
    fn lookup_own<const LEN: usize>(self, table: &[Affine; LEN], [index]: &[u64; 1]) -> Affine {
        self.lookup(table, *index as u32)
    }

    #[inline(always)]
    fn share(self, row: &Row) -> &Row {
        row
    }

    #[inline(always)]
    fn lookup_shared(self, row: &&Row, index: &[u64; 1]) -> Affine {
        self.lookup_own(row, index)
    }

    #[inline(always)]
    fn negate_if(self, a: &Fe, [bit]: &[u64; 1]) -> Fe {
        Fe::select(Mask::from_bit(*bit), &FieldOps::sub(self, &Fe::ZERO, a), a)
    }
}
