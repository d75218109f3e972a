//! Montgomery arithmetic. These are `const fn`s, so they also derive a curve's constants.

use super::limbs::{Limbs, add, mul_add, mul_wide, sub};
use crate::mask::Mask;

/// An odd modulus m above 2²⁵⁵, with the constants for Montgomery form, where R = 2²⁵⁶.
#[derive(Debug)]
pub struct Modulus {
    /// m itself.
    pub value: Limbs,
    /// −1/m modulo 2⁶⁴.
    pub neg_inverse: u64,
    /// R modulo m: the Montgomery form of 1.
    pub r: Limbs,
    /// R² modulo m.
    pub r_squared: Limbs,
}

impl Modulus {
    /// Derives the constants, which is meant to happen at compile time.
    ///
    /// # Panics
    ///
    /// If `value` is even or below 2²⁵⁵.
    pub const fn new(value: Limbs) -> Self {
        assert!(value[0] & 1 == 1 && value[3] >> 63 == 1);
        let r = sub(&[0; 4], &value).0;
        let mut m = Self {
            value,
            neg_inverse: 1,
            r,
            r_squared: r,
        };
        // Newton's iteration doubles the number of correct bits.
        while m.neg_inverse.wrapping_mul(value[0]) != u64::MAX {
            let factor = m.neg_inverse.wrapping_mul(value[0]).wrapping_add(2);
            m.neg_inverse = m.neg_inverse.wrapping_mul(factor);
        }
        let mut doublings = 0;
        while doublings < 256 {
            m.r_squared = m.add(&m.r_squared, &m.r_squared);
            doublings += 1;
        }
        m
    }

    /// Whether a < m.
    #[inline]
    pub const fn exceeds(&self, a: &Limbs) -> Mask {
        Mask::from_bit_const(sub(a, &self.value).1)
    }

    /// a + b modulo m, for a sum below 2m.
    #[inline(always)]
    pub const fn add(&self, a: &Limbs, b: &Limbs) -> Limbs {
        let (sum, carry) = add(a, b);
        let (reduced, borrow) = sub(&sum, &self.value);
        Mask::from_bit_const(borrow & !carry).select(&sum, &reduced)
    }

    /// a − b modulo m, for reduced operands.
    #[inline(always)]
    pub const fn sub(&self, a: &Limbs, b: &Limbs) -> Limbs {
        let (difference, borrow) = sub(a, b);
        add(&difference, &Mask::from_bit_const(borrow).keep(&self.value)).0
    }

    /// a·b/R modulo m, where at least one operand is reduced.
    #[inline]
    pub const fn mul(&self, a: &Limbs, b: &Limbs) -> Limbs {
        let [low, high] = mul_wide(a, b);
        self.add(&self.divide_by_r(&low), &high)
    }

    /// a/R modulo m: at most m, and reduced if `a` is.
    #[inline]
    pub const fn divide_by_r(&self, a: &Limbs) -> Limbs {
        let (mut t, mut step) = (*a, 0);
        while step < 4 {
            let q = t[0].wrapping_mul(self.neg_inverse);
            let (_, carry) = mul_add(t[0], q, self.value[0], 0);
            let (t0, carry) = mul_add(t[1], q, self.value[1], carry);
            let (t1, carry) = mul_add(t[2], q, self.value[2], carry);
            let (t2, t3) = mul_add(t[3], q, self.value[3], carry);
            t = [t0, t1, t2, t3];
            step += 1;
        }
        t
    }

    /// a·R modulo m, for any `a`.
    #[inline]
    pub const fn multiply_by_r(&self, a: &Limbs) -> Limbs {
        self.mul(a, &self.r_squared)
    }
}
