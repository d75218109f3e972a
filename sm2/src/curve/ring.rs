//! What a back end supplies.

use super::{Affine, Fe, Xyzz};
use sm_low::Mask;

/// How many points [`FieldOps::sum_in_lanes`] adds.
#[allow(
    dead_code,
    reason = "some targets and feature sets have no lanes or no comb"
)]
pub(crate) const LANE_TERMS: usize = 40;

/// The constant-time operations modulo p that adding points takes, on one element or on several
/// side by side. A value of the implementing type is proof that the CPU can run them.
pub(crate) trait Ring: Copy {
    type Element: Copy;

    /// a·b. Where one operand has only just been computed, it is faster as `b`.
    fn mul(self, a: &Self::Element, b: &Self::Element) -> Self::Element;

    /// a².
    fn square(self, a: &Self::Element) -> Self::Element;

    /// a − b.
    fn sub(self, a: &Self::Element, b: &Self::Element) -> Self::Element;
}

/// What a back end supplies, on reduced elements in Montgomery form.
pub(crate) trait FieldOps: Ring<Element = Fe> {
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
            let mask = Mask::if_zero(u64::from(index ^ position));
            found.x = Fe::select(mask, &entry.x, &found.x);
            found.y = Fe::select(mask, &entry.y, &found.y);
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
