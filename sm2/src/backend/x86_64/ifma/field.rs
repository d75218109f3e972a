//! Field elements in eight lanes.
//!
//! A lane holds a as some number congruent to a·2²⁶⁰, in five limbs of weight 2⁵². IFMA multiplies
//! the low 52 bits of each word, and the other 12 absorb carries and borrows, so sums are limb by
//! limb. The two types say how far a value may have strayed.
//!
//! With c = 2³² − 1, the prime is c·2²²⁴ − c·2⁶⁴ − 1. So for K = c·2¹², its limbs can be written
//! as −1, −K, 0, 0 and 16K, which every reduction here relies on.

use super::vector::{LANES, Vector, Zmm};
use crate::curve::{Fe, Ring, params::P};
use sm_low::int::{Limbs, limbs};

const LIMB_MASK: u64 = (1 << 52) - 1;
const K: u64 = 0xffff_ffff << 12;

/// Numbers in [0, 2²⁵⁸), whose limbs are in [0, 2⁵²).
#[derive(Clone, Copy)]
pub(crate) struct Reduced(pub(super) [Vector; 5]);

/// Sums of up to 16 signed terms, each under 2²⁵⁸ in magnitude and with limbs under 2⁵⁸.
#[derive(Clone, Copy)]
pub(crate) struct Unreduced([Vector; 5]);

impl From<Reduced> for Unreduced {
    #[inline(always)]
    fn from(a: Reduced) -> Self {
        Self(a.0)
    }
}

impl Reduced {
    /// From the scalar form a·2²⁵⁶ in four 64-bit limbs, by a shift of four bits.
    #[inline(always)]
    pub(super) fn from_words([a0, a1, a2, a3]: [Vector; 4]) -> Self {
        let f = a0.token();
        let mask = f.splat(LIMB_MASK);
        f.reduce(Unreduced([
            a0.shl::<4>() & mask,
            (a0.shr::<48>() | a1.shl::<16>()) & mask,
            (a1.shr::<36>() | a2.shl::<28>()) & mask,
            (a2.shr::<24>() | a3.shl::<40>()) & mask,
            a3.shr::<12>(),
        ]))
    }

    /// The same element in every lane.
    #[inline(always)]
    pub(super) fn splat(f: Zmm, &Fe([a0, a1, a2, a3]): &Fe) -> Self {
        Self::from_words([f.splat(a0), f.splat(a1), f.splat(a2), f.splat(a3)])
    }

    /// Eight elements, one to a lane.
    pub(super) fn from_scalars(f: Zmm, elements: &[Fe]) -> Self {
        let words = [0, 1, 2, 3].map(|i| core::array::from_fn(|lane| elements[lane].0[i]));
        f.run(
            #[inline(always)]
            || {
                let [a0, a1, a2, a3] = words;
                Self::from_words([f.vector(a0), f.vector(a1), f.vector(a2), f.vector(a3)])
            },
        )
    }

    /// The first `N` lanes in the scalar form.
    pub(super) fn to_scalars<const N: usize>(self) -> [Fe; N] {
        let f = self.0[0].token();
        let words: [[u64; LANES]; 4] = f.run(
            #[inline(always)]
            || {
                // 2²⁵⁶ mod p has 225 bits, so this product is below p + 2²²³ and fits four words.
                let [a0, a1, a2, a3, a4] = f.mul(&self, &constant(f, &P.r)).0;
                [
                    (a0 | a1.shl::<52>()).words(),
                    (a1.shr::<12>() | a2.shl::<40>()).words(),
                    (a2.shr::<24>() | a3.shl::<28>()).words(),
                    (a3.shr::<36>() | a4.shl::<16>()).words(),
                ]
            },
        );
        core::array::from_fn(|lane| Fe(P.add(&words.map(|word| word[lane]), &[0; 4])))
    }

    /// Moves lane i to lane i ⊕ `distance`.
    #[inline(always)]
    pub(super) fn exchange(mut self, distance: u64) -> Self {
        for limb in &mut self.0 {
            *limb = limb.exchange(distance);
        }
        self
    }

    /// For each lane, the one of 16 that its index names: those of `self`, then those of `other`.
    #[inline(always)]
    pub(super) fn pick(self, other: Self, indices: Vector) -> Self {
        Self(Unreduced(self.0).pick(other.into(), indices).0)
    }

    /// Negates the lanes where `mask` is all ones.
    #[inline(always)]
    pub(super) fn negate_where(mut self, mask: Vector) -> Self {
        for limb in &mut self.0 {
            *limb = (*limb ^ mask) - mask;
        }
        mask.token().reduce(Unreduced(self.0))
    }
}

impl Unreduced {
    #[inline(always)]
    pub(super) fn zero(f: Zmm) -> Self {
        Self([f.splat(0); 5])
    }

    /// As [`Reduced::pick`].
    #[inline(always)]
    pub(super) fn pick(mut self, other: Self, indices: Vector) -> Self {
        for (i, limb) in self.0.iter_mut().enumerate() {
            *limb = indices.pick(*limb, other.0[i]);
        }
        self
    }
}

/// A number below 2²⁵⁶ in every lane, as it is.
#[inline(always)]
fn constant(f: Zmm, number: &Limbs) -> Reduced {
    let mut a = [f.splat(0); 5];
    for (i, limb) in a.iter_mut().enumerate() {
        *limb = f.splat(limbs::bits(number, 52 * i, 52));
    }
    Reduced(a)
}

impl Ring for Zmm {
    type Element = Reduced;
    type Sum = Unreduced;

    #[inline(always)]
    fn enable<T>(self, body: impl FnOnce() -> T) -> T {
        self.run(body)
    }

    #[inline(always)]
    fn one(self) -> Reduced {
        self.run(
            #[inline(always)]
            || constant(self, &const { P.multiply_by_r(&[16, 0, 0, 0]) }),
        )
    }

    #[inline(always)]
    fn mul(self, a: &Reduced, b: &Reduced) -> Reduced {
        carry(self.mul_unreduced(a, b).0)
    }

    #[inline(always)]
    fn square(self, a: &Reduced) -> Reduced {
        carry(self.square_unreduced(a).0)
    }

    #[inline(always)]
    fn mul_unreduced(self, Reduced(a): &Reduced, Reduced(b): &Reduced) -> Unreduced {
        let mut t = [self.splat(0); 10];
        for i in 0..5 {
            for j in 0..5 {
                t[i + j] = t[i + j].add_low(a[i], b[j]);
                t[i + j + 1] = t[i + j + 1].add_high(a[i], b[j]);
            }
        }
        montgomery(t)
    }

    #[inline(always)]
    fn square_unreduced(self, Reduced(a): &Reduced) -> Unreduced {
        let mut t = [self.splat(0); 10];
        for i in 0..5 {
            for j in i + 1..5 {
                t[i + j] = t[i + j].add_low(a[i], a[j]);
                t[i + j + 1] = t[i + j + 1].add_high(a[i], a[j]);
            }
        }
        for (i, &limb) in a.iter().enumerate() {
            t[2 * i] = (t[2 * i] + t[2 * i]).add_low(limb, limb);
            t[2 * i + 1] = (t[2 * i + 1] + t[2 * i + 1]).add_high(limb, limb);
        }
        montgomery(t)
    }

    #[inline(always)]
    fn add(self, a: impl Into<Unreduced>, b: impl Into<Unreduced>) -> Unreduced {
        let (mut sum, Unreduced(b)) = (a.into(), b.into());
        for (i, limb) in sum.0.iter_mut().enumerate() {
            *limb = *limb + b[i];
        }
        sum
    }

    #[inline(always)]
    fn sub(self, a: impl Into<Unreduced>, b: impl Into<Unreduced>) -> Unreduced {
        let (mut difference, Unreduced(b)) = (a.into(), b.into());
        for (i, limb) in difference.0.iter_mut().enumerate() {
            *limb = *limb - b[i];
        }
        difference
    }

    /// Each limb hands its lowest bit down. Dropping that of limb 0 is the −1 of p, so an odd
    /// number also gets the rest of p, halved.
    #[inline(always)]
    fn half(self, Unreduced(mut t): Unreduced) -> Unreduced {
        let odd = t[0].mask_of_bit(0);
        for i in 0..4 {
            t[i] = t[i].sar::<1>() + (t[i + 1].shl::<51>() & self.splat(1 << 51));
        }
        t[1] = t[1] - (odd & self.splat(K / 2));
        t[4] = t[4].sar::<1>() + (odd & self.splat(8 * K));
        Unreduced(t)
    }

    /// The top limb tells the value to within 2²¹⁹. Taking off q·p, where q + 1 is its count of
    /// 2²⁵⁶, leaves a value within 2²³¹ of the interval from 2²⁵⁶ to 2²⁵⁷.
    #[inline(always)]
    fn reduce(self, Unreduced(mut t): Unreduced) -> Reduced {
        let q = t[4].sar::<48>() - self.splat(1);
        // The optimizer would make this a 64-bit multiplication, and then build that from three.
        let qk = q.shl::<44>() - q.shl::<12>().opaque();
        t[0] = t[0] + q;
        t[1] = t[1] + qk;
        t[4] = t[4] - qk.shl::<4>();
        carry(t)
    }

    /// Each lane's inverse is the product of the other lanes over the product of all.
    fn invert(self, a: &Reduced) -> Reduced {
        let (mut all, mut others) = (*a, self.one());
        self.run(
            #[inline(always)]
            || {
                for distance in [1, 2, 4] {
                    let partners = all.exchange(distance);
                    (all, others) = (self.mul(&all, &partners), self.mul(&others, &partners));
                }
            },
        );
        let [all] = all.to_scalars();
        let inverse = all.invert();
        self.run(
            #[inline(always)]
            || self.mul(&others, &Reduced::splat(self, &inverse)),
        )
    }
}

/// Montgomery reduction of a product below 2⁵¹⁶, to a number in [0, 2²⁵⁶ + p).
///
/// Step i adds m·p, where m is the low 52 bits of limb i, which is all that IFMA reads of it. That
/// clears the limb, and takes one product m·K: it is subtracted a limb up, and added 16-fold three
/// limbs above that. A limb gains under 2⁵⁷ so, and had under 9·2⁵².
#[inline(always)]
fn montgomery(mut t: [Vector; 10]) -> Unreduced {
    let f = t[0].token();
    let (zero, k) = (f.splat(0), f.splat(K));
    let mut high = zero;
    for i in 0..5 {
        let m = t[i];
        let mk = high.add_low(m, k);
        high = zero.add_high(m, k);
        t[i + 1] = t[i + 1] + m.sar::<52>() - mk;
        t[i + 4] = t[i + 4] + mk.shl::<4>();
    }
    Unreduced([t[5], t[6] - high, t[7], t[8], t[9] + high.shl::<4>()])
}

/// Propagates the carries and borrows of a number in [0, 2²⁵⁸).
#[inline(always)]
fn carry(mut t: [Vector; 5]) -> Reduced {
    let mask = t[0].token().splat(LIMB_MASK);
    for i in 0..4 {
        t[i + 1] = t[i + 1] + t[i].sar::<52>();
        t[i] = t[i] & mask;
    }
    Reduced(t)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::backend::portable::Portable;
    use std::vec::Vec;

    /// Every operation, and sums of as many terms as are allowed, of either sign.
    #[inline(always)]
    fn results<R: Ring>(f: R, a: &R::Element, b: &R::Element) -> [R::Element; 8] {
        let (product, square) = (f.mul_unreduced(a, b), f.square_unreduced(a));
        let (mut high, mut low) = (product, f.sub(*b, square));
        for _ in 0..14 {
            (high, low) = (f.add(high, product), f.sub(low, square));
        }
        [
            f.mul(a, b),
            f.square(a),
            f.reduce(f.add(*a, *b)),
            f.reduce(f.sub(*a, *b)),
            f.reduce(f.add(high, product)),
            f.reduce(low),
            f.reduce(f.half(product)),
            f.reduce(f.half(f.sub(*a, square))),
        ]
    }

    /// The element that these limbs stand for, by scalar arithmetic alone.
    fn value(limbs: [u64; 5]) -> Fe {
        let radix = P.multiply_by_r(&[1 << 52, 0, 0, 0]);
        let horner = |sum, &limb| P.add(&P.mul(&sum, &radix), &[limb, 0, 0, 0]);
        let sixteenfold = Fe(limbs.iter().rev().fold([0; 4], horner));
        (0..4).fold(sixteenfold, |a, _| Portable.half(a))
    }

    /// Each limb empty or full, small multiples of p, and their neighbours.
    fn limbs_at_their_bounds() -> Vec<[u64; 5]> {
        let full = [LIMB_MASK, LIMB_MASK, LIMB_MASK, LIMB_MASK, (1 << 50) - 1];
        let mut values: Vec<_> = (0..32)
            .map(|set| core::array::from_fn(|i| full[i] * (set >> i & 1)))
            .collect();
        for multiple in 1..=4 {
            let [low, high] = limbs::mul_wide(&P.value, &[multiple, 0, 0, 0]);
            let mut value: [u64; 5] = core::array::from_fn(|i| limbs::bits(&low, 52 * i, 52));
            value[4] |= high[0] << 48;
            values.extend([value, value.map(|limb| limb ^ 1)]);
        }
        values
    }

    /// The limbs of real points are random, and would never meet these carries.
    #[test]
    fn every_lane_matches_the_portable_back_end_with_limbs_at_their_bounds() {
        let Some(f) = Zmm::detect() else { return };
        let values = limbs_at_their_bounds();
        let load = |lanes: &[[u64; 5]; LANES]| {
            Reduced(core::array::from_fn(|i| f.vector(lanes.map(|a| a[i]))))
        };
        for first in 0..values.len() {
            let a = core::array::from_fn(|lane| values[(first + lane) % values.len()]);
            for b in values.as_chunks().0 {
                let (x, y) = (load(&a), load(b));
                let ours = f.run(
                    #[inline(always)]
                    || results(f, &x, &y),
                );
                let scalars = ours.map(Reduced::to_scalars::<LANES>);
                for lane in 0..LANES {
                    let expected = results(Portable, &value(a[lane]), &value(b[lane]));
                    let found = scalars.map(|result| result[lane].0);
                    assert_eq!(found, expected.map(|r| r.0), "{:x?}", (a[lane], b[lane]));
                    for [low @ .., top] in ours.map(|r| r.0.map(|limb| limb.words()[lane])) {
                        assert!(low.iter().all(|&limb| limb <= LIMB_MASK) && top < 1 << 50);
                    }
                }
            }
        }
    }
}
