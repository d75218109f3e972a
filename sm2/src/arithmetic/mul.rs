//! Scalar multiplication with a fixed sequence of operations. `digits.rs` shows why none of these
//! additions is exceptional.

use super::{
    Scalar,
    digits::Digits,
    table::{self, GENERATOR},
};
#[cfg(any(feature = "alloc", feature = "precomputed-tables"))]
use crate::curve::Row;
use crate::curve::{Affine, COMB_WIDTH, Fe, FieldOps, Jacobian, Lanes};

/// The digit width for a point whose table has to be built first.
pub(super) const WINDOW_WIDTH: usize = 4;

/// The length of that table.
pub(super) const WINDOW_LEN: usize = 1 << (WINDOW_WIDTH - 1);

/// k·P, for any point.
pub(crate) fn mul(f: impl FieldOps, point: &Jacobian, k: &Scalar) -> Jacobian {
    let table = table::odd_multiples::<_, WINDOW_LEN>(f, point);
    let digits = Digits::<WINDOW_WIDTH, 1>::new(|_| k.to_limbs());
    let mut product = windowed(f, &digits, |index| f.lookup_own(&table, index));
    product.z = Fe::select(point.z.is_zero(), &Fe::ZERO, &product.z);
    product
}

/// k·G.
pub(crate) fn mul_base(f: impl FieldOps, k: &Scalar) -> Jacobian {
    #[cfg(feature = "precomputed-tables")]
    return comb(f, &GENERATOR.0, k, |row, index| f.lookup_own(row, index));
    #[cfg(not(feature = "precomputed-tables"))]
    {
        let digits = Digits::<COMB_WIDTH, 1>::new(|_| k.to_limbs());
        windowed(f, &digits, |index| f.lookup_own(&GENERATOR.0[0], index))
    }
}

/// k·G, for a public k.
pub(crate) fn mul_base_vartime(f: impl FieldOps, k: &Scalar) -> Jacobian {
    #[cfg(feature = "precomputed-tables")]
    return comb_vartime(f, &GENERATOR.0, k);
    #[cfg(not(feature = "precomputed-tables"))]
    mul_base(f, k)
}

/// k·P from the 2ᵂ⁻¹ odd multiples of P that `lookup` gives, with `W` doublings between digits.
pub(super) fn windowed<F: Lanes<N>, const W: usize, const N: usize>(
    f: F,
    digits: &Digits<W, N>,
    lookup: impl Fn(&[u64; N]) -> Affine<F::Element> + Copy,
) -> Jacobian<F::Element> {
    let term = |i: usize| digits.term(f, i, lookup);
    let Affine { x, y } = term(Digits::<W, N>::TOP);
    let mut sum = Jacobian { x, y, z: f.one() };
    for i in (0..Digits::<W, N>::TOP).rev() {
        let term = term(i);
        (0..W).for_each(|_| sum.double(f));
        sum.add_distinct(f, &term);
    }
    sum
}

/// k·P from the comb of P, with no doubling.
#[cfg(any(feature = "alloc", feature = "precomputed-tables"))]
fn comb(
    f: impl FieldOps,
    rows: &[Row],
    k: &Scalar,
    lookup: impl Fn(&Row, &[u64; 1]) -> Affine,
) -> Jacobian {
    use super::table::COMB_ROWS;
    use crate::curve::{LANE_TERMS, Xyzz};

    let digits = Digits::<COMB_WIDTH, 1>::new(|_| k.to_limbs());
    let term = |i: usize| digits.term(f, i, |index| lookup(&rows[i], index));
    let below_lanes = COMB_ROWS - LANE_TERMS;
    let (mut sum, remaining) = match f.sum_in_lanes(&|i| term(below_lanes + i)) {
        Some(sum) => (sum, below_lanes),
        None => (Xyzz::from_affine(f, &term(COMB_ROWS - 1)), COMB_ROWS - 1),
    };
    for i in (0..remaining).rev() {
        sum.add_affine(f, &term(i));
    }
    sum.to_jacobian(f)
}

/// k·P from the comb of P, which the public k indexes directly.
#[cfg(any(feature = "alloc", feature = "precomputed-tables"))]
pub(crate) fn comb_vartime(f: impl FieldOps, rows: &[Row], k: &Scalar) -> Jacobian {
    comb(f, rows, k, |row, [index]| row[*index as usize])
}
