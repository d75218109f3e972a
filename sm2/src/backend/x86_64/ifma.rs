//! Sums of points in eight lanes, with AVX-512 IFMA.
//!
//! A lane holds an element a as some value congruent to a·2²⁶⁰ and below 2²⁵⁸, in five limbs of 52
//! bits. The spare bits of each word absorb carries and borrows until the end of an operation.

use crate::curve::{Affine, Fe, LANE_TERMS, Ring, Xyzz, params::P};
use core::{
    arch::{asm, x86_64::*},
    mem::transmute,
};
use sm_low::int::limbs;

cpufeatures::new!(features, "avx512f", "avx512ifma");

const LANES: usize = 8;
const LIMB_MASK: i64 = (1 << 52) - 1;

/// One element in each lane.
type Lanes = [__m512i; 5];

/// Proof that the CPU has AVX-512 F and IFMA.
#[derive(Clone, Copy, Eq, Hash, PartialEq)]
pub(super) struct Ifma(());

impl Ifma {
    #[inline]
    pub(super) fn detect() -> Option<Self> {
        features::get().then_some(Self(()))
    }

    #[inline(always)]
    pub(super) fn lookup<const N: usize>(self, table: &[Affine; N], index: u32) -> Affine {
        // SAFETY: `self` proves AVX-512 F.
        unsafe { scan(table, index) }
    }

    #[inline(always)]
    pub(super) fn sum(self, term: &dyn Fn(usize) -> Affine) -> Xyzz {
        // SAFETY: `self` proves both features.
        unsafe { sum(self, term) }
    }
}

impl Ring for Ifma {
    type Element = Lanes;

    #[inline(always)]
    fn mul(self, a: &Lanes, b: &Lanes) -> Lanes {
        // SAFETY: `self` proves both features.
        unsafe { mul(a, b) }
    }

    #[inline(always)]
    fn square(self, a: &Lanes) -> Lanes {
        // SAFETY: `self` proves both features.
        unsafe { square(a) }
    }

    #[inline(always)]
    fn sub(self, a: &Lanes, b: &Lanes) -> Lanes {
        // SAFETY: `self` proves AVX-512 F.
        unsafe { sub(a, b) }
    }
}

/// Each lane sums five terms, and three rounds of pairwise sums then join the lanes.
#[target_feature(enable = "avx512f,avx512ifma")]
fn sum(f: Ifma, term: &dyn Fn(usize) -> Affine) -> Xyzz {
    let [x, y] = load(term, 0);
    let one = broadcast(&const { P.multiply_by_r(&[16, 0, 0, 0]) });
    let mut sum = Xyzz([x, y, one, one]);
    for first in (LANES..LANE_TERMS).step_by(LANES) {
        let [x, y] = load(term, first);
        sum.add_affine(f, &x, &y);
    }
    for distance in [4, 2, 1] {
        let lanes = _mm512_setr_epi64(0, 1, 2, 3, 4, 5, 6, 7);
        let partners = _mm512_xor_si512(lanes, _mm512_set1_epi64(distance));
        let mut other = sum.0;
        for limb in other.as_flattened_mut() {
            *limb = _mm512_permutexvar_epi64(partners, *limb);
        }
        sum.add(f, &Xyzz(other));
    }
    let mut result = Xyzz([Fe::ZERO; 4]);
    for (out, element) in result.0.iter_mut().zip(&sum.0) {
        *out = first_lane(element);
    }
    result
}

/// The x and y of eight terms from `first` on, one term to a lane.
#[target_feature(enable = "avx512f")]
fn load(term: &dyn Fn(usize) -> Affine, first: usize) -> [Lanes; 2] {
    let mut rows = [_mm512_setzero_si512(); LANES];
    for (lane, row) in rows.iter_mut().enumerate() {
        *row = to_vector(&term(first + lane));
    }
    // Three perfect shuffles transpose an 8×8 matrix.
    let low = _mm512_setr_epi64(0, 8, 1, 9, 2, 10, 3, 11);
    let high = _mm512_setr_epi64(4, 12, 5, 13, 6, 14, 7, 15);
    for _ in 0..3 {
        let old = rows;
        for i in 0..4 {
            rows[2 * i] = _mm512_permutex2var_epi64(old[i], low, old[i + 4]);
            rows[2 * i + 1] = _mm512_permutex2var_epi64(old[i], high, old[i + 4]);
        }
    }
    let [x0, x1, x2, x3, y0, y1, y2, y3] = rows;
    [widen([x0, x1, x2, x3]), widen([y0, y1, y2, y3])]
}

/// From a·2²⁵⁶ in four 64-bit limbs, by a shift of four bits.
#[inline]
#[target_feature(enable = "avx512f")]
fn widen([a0, a1, a2, a3]: [__m512i; 4]) -> Lanes {
    let join = |low: __m512i, high: __m512i| {
        _mm512_and_si512(_mm512_or_si512(low, high), _mm512_set1_epi64(LIMB_MASK))
    };
    fold([
        join(_mm512_setzero_si512(), _mm512_slli_epi64::<4>(a0)),
        join(_mm512_srli_epi64::<48>(a0), _mm512_slli_epi64::<16>(a1)),
        join(_mm512_srli_epi64::<36>(a1), _mm512_slli_epi64::<28>(a2)),
        join(_mm512_srli_epi64::<24>(a2), _mm512_slli_epi64::<40>(a3)),
        _mm512_srli_epi64::<12>(a3),
    ])
}

/// The same number in every lane.
#[inline]
#[target_feature(enable = "avx512f")]
fn broadcast(number: &limbs::Limbs) -> Lanes {
    let mut lanes = [_mm512_setzero_si512(); 5];
    for (i, limb) in lanes.iter_mut().enumerate() {
        *limb = _mm512_set1_epi64(limbs::bits(number, 52 * i, 52).cast_signed());
    }
    lanes
}

/// Lane 0 in the scalar form.
#[target_feature(enable = "avx512f,avx512ifma")]
fn first_lane(a: &Lanes) -> Fe {
    // 2²⁵⁶ mod p has 225 bits, so this product is below p + 2²²³ and fits in four limbs.
    let a = mul(a, &broadcast(&P.r));
    let limb = |i: usize| _mm_cvtsi128_si64(_mm512_castsi512_si128(a[i])).cast_unsigned();
    let mut joined = [0; 4];
    for (i, word) in joined.iter_mut().enumerate() {
        *word = limb(i) >> (12 * i) | limb(i + 1) << (52 - 12 * i);
    }
    Fe(P.add(&joined, &[0; 4]))
}

#[target_feature(enable = "avx512f,avx512ifma")]
fn mul(a: &Lanes, b: &Lanes) -> Lanes {
    let mut t = [_mm512_setzero_si512(); 10];
    for i in 0..5 {
        for j in 0..5 {
            t[i + j] = _mm512_madd52lo_epu64(t[i + j], a[i], b[j]);
            t[i + j + 1] = _mm512_madd52hi_epu64(t[i + j + 1], a[i], b[j]);
        }
    }
    reduce(t)
}

#[target_feature(enable = "avx512f,avx512ifma")]
fn square(a: &Lanes) -> Lanes {
    let mut t = [_mm512_setzero_si512(); 10];
    for i in 0..5 {
        for j in i + 1..5 {
            t[i + j] = _mm512_madd52lo_epu64(t[i + j], a[i], a[j]);
            t[i + j + 1] = _mm512_madd52hi_epu64(t[i + j + 1], a[i], a[j]);
        }
    }
    for (i, &limb) in a.iter().enumerate() {
        let (low, high) = (t[2 * i], t[2 * i + 1]);
        t[2 * i] = _mm512_madd52lo_epu64(_mm512_add_epi64(low, low), limb, limb);
        t[2 * i + 1] = _mm512_madd52hi_epu64(_mm512_add_epi64(high, high), limb, limb);
    }
    reduce(t)
}

/// Montgomery reduction of a product below 2⁵¹⁶, to below 2²⁵⁶ + p.
///
/// Each step adds m·p, where m is the low 52 bits of the lowest limb, which is all that IFMA reads
/// of it. With c = 2³² − 1, p is c·2²²⁴ − c·2⁶⁴ − 1, and only two of its limbs need a product.
#[inline]
#[target_feature(enable = "avx512f,avx512ifma")]
fn reduce(mut t: [__m512i; 10]) -> Lanes {
    let zero = _mm512_setzero_si512();
    let limb_1 = _mm512_set1_epi64(0xffff_ffff << (64 - 52));
    let limb_4 = _mm512_set1_epi64(0xffff_ffff << (224 - 4 * 52));
    for i in 0..5 {
        let m = t[i];
        t[i + 1] = _mm512_add_epi64(t[i + 1], _mm512_srai_epi64::<52>(m));
        t[i + 1] = _mm512_sub_epi64(t[i + 1], _mm512_madd52lo_epu64(zero, m, limb_1));
        t[i + 2] = _mm512_sub_epi64(t[i + 2], _mm512_madd52hi_epu64(zero, m, limb_1));
        t[i + 4] = _mm512_madd52lo_epu64(t[i + 4], m, limb_4);
        t[i + 5] = _mm512_madd52hi_epu64(t[i + 5], m, limb_4);
    }
    let [_, _, _, _, _, high @ ..] = t;
    carry(high)
}

#[inline]
#[target_feature(enable = "avx512f")]
fn sub(a: &Lanes, b: &Lanes) -> Lanes {
    let mut difference = *a;
    for (limb, &subtrahend) in difference.iter_mut().zip(b) {
        *limb = _mm512_sub_epi64(*limb, subtrahend);
    }
    fold(difference)
}

/// Brings signed limbs of at most 52 bits into range.
///
/// The top limb tells the value to within 2²⁰⁹. Taking off q·p, where q + 1 is its count of 2²⁵⁶,
/// leaves a value within 2²²⁹ of the interval from 2²⁵⁶ to 2²⁵⁷.
#[inline]
#[target_feature(enable = "avx512f")]
fn fold(mut t: Lanes) -> Lanes {
    let q = _mm512_sub_epi64(_mm512_srai_epi64::<48>(t[4]), _mm512_set1_epi64(1));
    let qc = _mm512_sub_epi64(_mm512_slli_epi64::<32>(q), q);
    t[0] = _mm512_add_epi64(t[0], q);
    t[1] = _mm512_add_epi64(t[1], _mm512_slli_epi64::<12>(qc));
    t[4] = _mm512_sub_epi64(t[4], _mm512_slli_epi64::<16>(qc));
    carry(t)
}

/// Propagates the carries and borrows of a value that is not negative.
#[inline]
#[target_feature(enable = "avx512f")]
fn carry(mut t: Lanes) -> Lanes {
    for i in 0..4 {
        t[i + 1] = _mm512_add_epi64(t[i + 1], _mm512_srai_epi64::<52>(t[i]));
        t[i] = _mm512_and_si512(t[i], _mm512_set1_epi64(LIMB_MASK));
    }
    t
}

/// Halves the candidates once for each bit of the index. Masks are vectors, because a load under a
/// mask register need not touch memory at all.
#[target_feature(enable = "avx512f")]
fn scan<const N: usize>(table: &[Affine; N], index: u32) -> Affine {
    const { assert!(N.is_power_of_two()) };
    const SELECT: i32 = 0xca;
    let mut candidates = [_mm512_setzero_si512(); N];
    for (candidate, entry) in candidates.iter_mut().zip(table) {
        *candidate = to_vector(entry);
    }
    for bit in 0..N.ilog2() {
        let mut mask = _mm512_set1_epi32(index.cast_signed() << (31 - bit) >> 31);
        // SAFETY: the block holds no instruction. It hides from the optimizer that this is a mask.
        unsafe {
            asm!("/* {} */", inout(zmm_reg) mask, options(pure, nomem, nostack, preserves_flags));
        }
        for i in 0..N >> (bit + 1) {
            let (even, odd) = (candidates[2 * i], candidates[2 * i + 1]);
            candidates[i] = _mm512_ternarylogic_epi64::<SELECT>(mask, odd, even);
        }
    }
    // SAFETY: both types are 64 bytes of plain integers.
    let [x, y] = unsafe { transmute::<__m512i, [[u64; 4]; 2]>(candidates[0]) };
    Affine { x: Fe(x), y: Fe(y) }
}

#[inline(always)]
fn to_vector(point: &Affine) -> __m512i {
    // SAFETY: both types are 64 bytes of plain integers.
    unsafe { transmute([point.x.0, point.y.0]) }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{backend::Portable, group::tests::edge_values};

    /// The limb patterns of real points are random, and would never meet these carries.
    #[test]
    fn lane_arithmetic_matches_the_portable_back_end_on_edge_values() {
        fn results<R: Ring>(f: R, a: &R::Element, b: &R::Element) -> [R::Element; 5] {
            let difference = f.sub(a, b);
            let nested = f.mul(&f.sub(&f.square(b), &difference), &difference);
            [*a, f.mul(a, b), f.square(a), difference, nested]
        }
        let Some(f) = Ifma::detect() else { return };
        let values = edge_values(&P);
        for (a, b) in values
            .iter()
            .flat_map(|a| values.iter().map(|b| (Fe(*a), Fe(*b))))
        {
            // SAFETY: `f` proves both features.
            let ours = unsafe {
                let [x, y] = load(&|_| Affine { x: a, y: b }, 0);
                results(f, &x, &y).map(|lanes| first_lane(&lanes).0)
            };
            assert_eq!(
                ours,
                results(Portable, &a, &b).map(|r| r.0),
                "{a:x?} {b:x?}"
            );
        }
    }
}
