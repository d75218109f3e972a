//! Scalar multiplication with a fixed sequence of operations.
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

use super::{
    Scalar,
    table::{self, COMB_WIDTH, GENERATOR},
};
use crate::curve::{Affine, Fe, FieldOps, Jacobian, params::N};
use elliptic_curve::zeroize::Zeroize;
use sm_low::{
    Mask,
    int::{Limbs, limbs},
};

/// The digit width for a point whose table has to be built first.
const WINDOW_WIDTH: usize = 4;

/// A scalar as odd digits of `W` bits and a sign.
struct Digits<const W: usize> {
    /// (k − 1)/2 for the odd k. With the bit above the top digit set, its base-2ʷ digits u give
    /// the signed digits 2u − (2ʷ − 1).
    half: Limbs,
    /// 1 if k is n minus the scalar.
    negated: u64,
}

impl<const W: usize> Digits<W> {
    const COUNT: usize = 256_usize.div_ceil(W);

    fn new(scalar: &Scalar) -> Self {
        const {
            assert!(
                N.value[0] >> W & 1 == 0,
                "the last addition may be a doubling"
            )
        };
        let k = scalar.to_limbs();
        let negated = !k[0] & 1;
        let k = Mask::from_bit(negated).select(&limbs::sub(&N.value, &k).0, &k);
        let half = core::array::from_fn(|i| k[i] >> 1 | k.get(i + 1).map_or(0, |next| next << 63));
        Self { half, negated }
    }

    /// Digit i times the point whose odd multiples `lookup` gives.
    #[inline(always)]
    fn term(&self, f: impl FieldOps, i: usize, lookup: impl FnOnce(u32) -> Affine) -> Affine {
        let is_top = u64::from(i == Self::COUNT - 1);
        let u = limbs::bits(&self.half, i * W, W) | is_top << (W - 1);
        let negative = !u >> (W - 1) & 1;
        let index = (u ^ negative.wrapping_neg()) & ((1 << (W - 1)) - 1);
        let Affine { x, y } = lookup(index as u32);
        let y = y.negate_if(f, Mask::from_bit(negative ^ self.negated));
        Affine { x, y }
    }
}

impl<const W: usize> Drop for Digits<W> {
    fn drop(&mut self) {
        self.half.zeroize();
        self.negated.zeroize();
    }
}

/// k·P, for any point.
pub(crate) fn mul(f: impl FieldOps, point: &Jacobian, k: &Scalar) -> Jacobian {
    let table: [Affine; 1 << (WINDOW_WIDTH - 1)] = table::odd_multiples(f, point);
    let mut product = windowed::<WINDOW_WIDTH, _>(f, &table, k);
    product.z = Fe::select(point.z.is_zero(), &Fe::ZERO, &product.z);
    product
}

/// k·G.
pub(crate) fn mul_base(f: impl FieldOps, k: &Scalar) -> Jacobian {
    #[cfg(feature = "precomputed-tables")]
    return comb(f, &GENERATOR.0, k, |row, index| f.lookup(row, index));
    #[cfg(not(feature = "precomputed-tables"))]
    windowed::<COMB_WIDTH, _>(f, &GENERATOR.0[0], k)
}

/// k·G, for a public k.
pub(crate) fn mul_base_vartime(f: impl FieldOps, k: &Scalar) -> Jacobian {
    #[cfg(feature = "precomputed-tables")]
    return comb_vartime(f, &GENERATOR.0, k);
    #[cfg(not(feature = "precomputed-tables"))]
    mul_base(f, k)
}

/// k·P from the 2ᵂ⁻¹ odd multiples of P, with `W` doublings between digits.
fn windowed<const W: usize, const LEN: usize>(
    f: impl FieldOps,
    table: &[Affine; LEN],
    k: &Scalar,
) -> Jacobian {
    const { assert!(LEN == 1 << (W - 1)) };
    let digits = Digits::<W>::new(k);
    let term = |i: usize| digits.term(f, i, |index| f.lookup(table, index));
    let top = Digits::<W>::COUNT - 1;
    let mut sum = Jacobian::from_affine(&term(top));
    for i in (0..top).rev() {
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
    rows: &[table::Row],
    k: &Scalar,
    lookup: impl Fn(&table::Row, u32) -> Affine,
) -> Jacobian {
    use super::table::COMB_ROWS;
    use crate::curve::{LANE_TERMS, Xyzz};

    let digits = Digits::<COMB_WIDTH>::new(k);
    let term = |i: usize| digits.term(f, i, |index| lookup(&rows[i], index));
    let below_lanes = COMB_ROWS - LANE_TERMS;
    let (mut sum, remaining) = match f.sum_in_lanes(&|i| term(below_lanes + i)) {
        Some(sum) => (sum, below_lanes),
        None => {
            let Affine { x, y } = term(COMB_ROWS - 1);
            (Xyzz([x, y, Fe::ONE, Fe::ONE]), COMB_ROWS - 1)
        }
    };
    for i in (0..remaining).rev() {
        let Affine { x, y } = term(i);
        sum.add_affine(f, &x, &y);
    }
    // With z² as the new z, the numerators grow by z² and z³.
    let [x, y, zz, zzz] = &sum.0;
    let (x, y) = (f.mul(x, zz), f.mul(y, zzz));
    Jacobian { x, y, z: *zz }
}

/// k·P from the comb of P, which the public k indexes directly.
#[cfg(any(feature = "alloc", feature = "precomputed-tables"))]
pub(crate) fn comb_vartime(f: impl FieldOps, rows: &[table::Row], k: &Scalar) -> Jacobian {
    comb(f, rows, k, |row, index| row[index as usize])
}
