//! Modular inversion by Bernstein and Yang's divsteps, in constant time.
//!
//! A divstep maps (δ, f, g), where f is odd, to (1 − δ, g, (g − f)/2) if δ > 0 and g is odd, and
//! otherwise to (1 + δ, f, (g + (g mod 2)·f)/2). From (½, m, a) with a < m < 2²⁵⁶, 590 of them
//! reach g = 0 and f = ±gcd(a, m), by the bound that Wuille computed for libsecp256k1.
//!
//! The next k steps depend only on δ and the low k bits of f and g, and amount to a matrix over
//! 2ᵏ. So steps run on single words, and the long numbers are updated once per batch.

use super::{
    divstep::divstep,
    limbs::{self, Limbs},
    modulus::Modulus,
};
use crate::mask::Mask;

/// Steps in a batch, and bits in a limb, so that dividing by 2⁶⁰ drops one limb.
const BATCH: usize = 60;
const BATCHES: usize = 590_usize.div_ceil(BATCH);
const LIMB_MASK: i64 = (1 << BATCH) - 1;

/// Steps in a run, which is short enough for a number and its matrix row to share a word.
const RUN: usize = 15;
/// The distance between the three fields of that word. None exceeds 2¹⁶ in magnitude.
const FIELD: usize = 20;

/// A signed number: four limbs in 0..2⁶⁰, and a top limb that carries the sign.
type Signed = [i64; 5];

/// Maps (f, g) to 2ᵏ times their values k steps later. Each row's magnitudes sum to at most 2ᵏ.
type Matrix = [[i64; 2]; 2];

/// The inverse of a reduced `a` modulo the prime `m`, both in Montgomery form, or 0 for 0.
pub fn invert(a: &Limbs, m: &Modulus) -> Limbs {
    let modulus = split(&m.value);
    let (mut f, mut g) = (modulus, split(a));
    // Modulo m, d·a = f·R² and e·a = g·R² throughout, and both stay in (−2m, m).
    let (mut d, mut e) = ([0; 5], split(&m.r_squared));
    let mut zeta = -1; // −(δ + ½)

    for _ in 0..BATCHES {
        let [top, bottom] = batch(&mut zeta, f[0], g[0]);
        (f, g) = (apply(top, &f, &g), apply(bottom, &f, &g));
        (d, e) = (
            apply_modulo(top, &d, &e, &modulus, m.neg_inverse),
            apply_modulo(bottom, &d, &e, &modulus, m.neg_inverse),
        );
    }

    // Now f = ±1, so the inverse is ±d. For a = 0, d is still 0.
    let d = lift_and_negate(&d, &modulus, sign(&f));
    join(&lift_and_negate(&d, &modulus, 0))
}

/// The matrix of the next 60 steps, from the low 60 bits of f and g.
#[inline(always)]
fn batch(zeta: &mut i64, mut f: i64, mut g: i64) -> Matrix {
    // The columns of the product so far.
    let (mut left, mut right) = ([1, 0], [0, 1]);
    for _ in 0..BATCH / RUN {
        let [top, bottom] = run(zeta, f, g);
        (f, g) = (dot(top, [f, g]) >> RUN, dot(bottom, [f, g]) >> RUN);
        left = [dot(top, left), dot(bottom, left)];
        right = [dot(top, right), dot(bottom, right)];
    }
    [[left[0], right[0]], [left[1], right[1]]]
}

/// The matrix of the next 15 steps, from the low 15 bits of f and g.
///
/// Steps are linear, so they update a number and its row at once when the three share a word. The
/// rows start as 2¹⁵ times the identity, which makes every halving exact.
#[inline(always)]
fn run(zeta: &mut i64, f: i64, g: i64) -> Matrix {
    const LOW: i64 = (1 << RUN) - 1;
    let mut f = f & LOW | 1 << (RUN + FIELD);
    let mut g = g & LOW | 1 << (RUN + 2 * FIELD);
    for _ in 0..RUN {
        (*zeta, f, g) = divstep(*zeta, f, g);
    }
    [row(f), row(g)]
}

/// The upper two fields of a word.
#[inline(always)]
fn row(word: i64) -> [i64; 2] {
    // Rounding makes up for what a negative field borrowed from the one above it.
    let rounded = word.wrapping_add(1 << (FIELD - 1) | 1 << (2 * FIELD - 1));
    let u = (rounded >> FIELD & ((1 << FIELD) - 1)).wrapping_sub(1 << (FIELD - 1));
    [u, rounded >> (2 * FIELD)]
}

/// (u·f + v·g) / 2⁶⁰, which is exact.
#[inline(always)]
fn apply([u, v]: [i64; 2], f: &Signed, g: &Signed) -> Signed {
    combine([(u, f), (v, g)])
}

/// (u·d + v·e) / 2⁶⁰ modulo m. Like d and e, it lies in (−2m, m).
#[inline(always)]
fn apply_modulo([u, v]: [i64; 2], d: &Signed, e: &Signed, m: &Signed, neg_inverse: u64) -> Signed {
    // Adding m to whichever of d and e is negative puts both in (−m, m). Taking off fewer than 2⁶⁰
    // further multiples of m then clears the low limb.
    let lift = (u & sign(d)).wrapping_add(v & sign(e));
    let low = dot([u, v], [d[0], e[0]]);
    let excess = lift.wrapping_sub(low.wrapping_mul(neg_inverse.cast_signed()));
    combine([(u, d), (v, e), (lift.wrapping_sub(excess & LIMB_MASK), m)])
}

/// The inner product modulo 2⁶⁴.
#[inline(always)]
fn dot(a: [i64; 2], b: [i64; 2]) -> i64 {
    a[0].wrapping_mul(b[0])
        .wrapping_add(a[1].wrapping_mul(b[1]))
}

/// A sum of multiples, which must be divisible by 2⁶⁰, divided by 2⁶⁰.
#[inline(always)]
fn combine<const N: usize>(terms: [(i64, &Signed); N]) -> Signed {
    let (mut quotient, mut carry) = ([0; 5], 0_i128);
    for i in 0..5 {
        for (factor, number) in terms {
            carry = carry.wrapping_add(i128::from(factor).wrapping_mul(number[i].into()));
        }
        if i > 0 {
            quotient[i - 1] = carry as i64 & LIMB_MASK;
        }
        carry >>= BATCH;
    }
    quotient[4] = carry as i64;
    quotient
}

/// Adds m to a negative `a`, and then negates it if `negate` is all ones.
fn lift_and_negate(a: &Signed, m: &Signed, negate: i64) -> Signed {
    let negative = sign(a);
    let mut result: Signed = core::array::from_fn(|i| {
        (a[i].wrapping_add(m[i] & negative) ^ negate).wrapping_sub(negate)
    });
    for i in 0..4 {
        result[i + 1] = result[i + 1].wrapping_add(result[i] >> BATCH);
        result[i] &= LIMB_MASK;
    }
    result
}

/// All ones for a negative number.
#[inline(always)]
fn sign(a: &Signed) -> i64 {
    Mask::if_negative(a[4]).get()
}

fn split(a: &Limbs) -> Signed {
    core::array::from_fn(|i| limbs::bits(a, i * BATCH, BATCH).cast_signed())
}

fn join(a: &Signed) -> Limbs {
    core::array::from_fn(|i| (a[i] >> (4 * i) | a[i + 1] << (BATCH - 4 * i)).cast_unsigned())
}
