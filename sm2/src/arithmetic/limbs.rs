//! 256-bit integers as four 64-bit limbs, and Montgomery arithmetic for any odd modulus.
//!
//! These are `const fn`s, so they also derive the curve's constants.

use crate::U256;
use core::hint::black_box;
use elliptic_curve::{bigint::Word, subtle::Choice};

/// A 256-bit integer, least significant limb first.
pub(crate) type Limbs = [u64; 4];

pub(crate) const P_HEX: &str = "fffffffeffffffffffffffffffffffffffffffff00000000ffffffffffffffff";

/// The field's modulus.
pub(crate) const P: Modulus = Modulus::new(from_hex(P_HEX));

/// The group's order.
pub(crate) const N: Modulus = Modulus::new(from_hex(crate::ORDER_HEX));

/// A secret condition as all ones or all zeros. The optimizer cannot see that those are its only
/// values, so it cannot branch on it.
#[derive(Clone, Copy)]
pub(crate) struct Mask(u64);

impl Mask {
    /// All ones for 1, and all zeros for 0.
    #[inline(always)]
    pub(crate) const fn from_bit(bit: u64) -> Self {
        Self(black_box(bit.wrapping_neg()))
    }

    #[inline(always)]
    pub(crate) const fn if_zero(word: u64) -> Self {
        Self::from_bit((!word & word.wrapping_sub(1)) >> 63)
    }

    #[inline(always)]
    pub(crate) const fn both(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }

    /// `a` where the mask is set, and otherwise zero.
    #[inline(always)]
    pub(crate) const fn and(self, a: &Limbs) -> Limbs {
        self.select(a, &[0; 4])
    }

    /// `set` where the mask is set, and otherwise `clear`.
    #[inline(always)]
    pub(crate) const fn select(self, set: &Limbs, clear: &Limbs) -> Limbs {
        [
            clear[0] ^ (self.0 & (set[0] ^ clear[0])),
            clear[1] ^ (self.0 & (set[1] ^ clear[1])),
            clear[2] ^ (self.0 & (set[2] ^ clear[2])),
            clear[3] ^ (self.0 & (set[3] ^ clear[3])),
        ]
    }
}

impl From<Choice> for Mask {
    #[inline]
    fn from(choice: Choice) -> Self {
        Self::from_bit(choice.unwrap_u8().into())
    }
}

impl From<Mask> for Choice {
    #[inline]
    fn from(mask: Mask) -> Self {
        Self::from(mask.0 as u8 & 1)
    }
}

/// a + b·c + carry, as its low and high limbs. It cannot overflow.
#[inline(always)]
const fn mul_add(a: u64, b: u64, c: u64, carry: u64) -> (u64, u64) {
    let product = (b as u128).wrapping_mul(c as u128);
    let sum = product.wrapping_add(a as u128).wrapping_add(carry as u128);
    (sum as u64, (sum >> 64) as u64)
}

/// a + b modulo 2²⁵⁶, and the carry.
#[inline(always)]
pub(crate) const fn add(a: &Limbs, b: &Limbs) -> (Limbs, u64) {
    let (mut sum, mut carry, mut i) = ([0; 4], 0, 0);
    while i < 4 {
        (sum[i], carry) = mul_add(a[i], b[i], 1, carry);
        i += 1;
    }
    (sum, carry)
}

/// a − b modulo 2²⁵⁶, and the borrow.
#[inline(always)]
pub(crate) const fn sub(a: &Limbs, b: &Limbs) -> (Limbs, u64) {
    let (mut difference, mut borrow, mut i) = ([0; 4], false, 0);
    while i < 4 {
        let (limb, first) = a[i].overflowing_sub(b[i]);
        let (limb, second) = limb.overflowing_sub(borrow as u64);
        (difference[i], borrow) = (limb, first | second);
        i += 1;
    }
    (difference, borrow as u64)
}

/// The low and high halves of a·b.
#[inline(always)]
pub(crate) const fn mul_wide(a: &Limbs, b: &Limbs) -> [Limbs; 2] {
    let (mut t, mut i) = ([0; 8], 0);
    while i < 4 {
        let mut j = 0;
        while j < 4 {
            (t[i + j], t[i + 4]) = mul_add(t[i + j], a[j], b[i], t[i + 4]);
            j += 1;
        }
        i += 1;
    }
    [[t[0], t[1], t[2], t[3]], [t[4], t[5], t[6], t[7]]]
}

/// The low and high halves of a², from ten multiplications.
#[inline(always)]
pub(crate) fn square_wide(a: &Limbs) -> [Limbs; 2] {
    let mut t = [0; 8];
    for i in 0..3 {
        for j in i + 1..4 {
            (t[i + j], t[i + 4]) = mul_add(t[i + j], a[j], a[i], t[i + 4]);
        }
    }
    for i in (1..8).rev() {
        t[i] = t[i] << 1 | t[i - 1] >> 63;
    }
    let mut carry = 0;
    for i in 0..4 {
        (t[2 * i], carry) = mul_add(t[2 * i], a[i], a[i], carry);
        (t[2 * i + 1], carry) = mul_add(t[2 * i + 1], 0, 0, carry);
    }
    [[t[0], t[1], t[2], t[3]], [t[4], t[5], t[6], t[7]]]
}

/// Bits `start..start + width` of `a`, for a width below 64. Bits past the top are zero.
#[inline(always)]
pub(crate) fn bits(a: &Limbs, start: usize, width: usize) -> u64 {
    let limb = |index: usize| u128::from(a.get(index).copied().unwrap_or(0));
    let pair = limb(start / 64) | limb(start / 64 + 1) << 64;
    (pair >> (start % 64)) as u64 & ((1 << width) - 1)
}

/// An odd modulus m above 2²⁵⁵, with the constants for Montgomery form, where R = 2²⁵⁶.
pub(crate) struct Modulus {
    pub(crate) value: Limbs,
    /// −1/m modulo 2⁶⁴.
    pub(crate) neg_inverse: u64,
    /// R modulo m: the Montgomery form of 1.
    pub(crate) r: Limbs,
    /// R² modulo m.
    pub(crate) r_squared: Limbs,
}

impl Modulus {
    const fn new(value: Limbs) -> Self {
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
    pub(crate) const fn exceeds(&self, a: &Limbs) -> Mask {
        Mask::from_bit(sub(a, &self.value).1)
    }

    /// a + b modulo m, for a sum below 2m.
    #[inline(always)]
    pub(crate) const fn add(&self, a: &Limbs, b: &Limbs) -> Limbs {
        let (sum, carry) = add(a, b);
        let (reduced, borrow) = sub(&sum, &self.value);
        Mask::from_bit(borrow & !carry).select(&sum, &reduced)
    }

    /// a − b modulo m, for reduced operands.
    #[inline(always)]
    pub(crate) const fn sub(&self, a: &Limbs, b: &Limbs) -> Limbs {
        let (difference, borrow) = sub(a, b);
        add(&difference, &Mask::from_bit(borrow).and(&self.value)).0
    }

    /// a·b/R modulo m, where at least one operand is reduced.
    pub(crate) const fn mul(&self, a: &Limbs, b: &Limbs) -> Limbs {
        let [low, high] = mul_wide(a, b);
        self.add(&self.divide_by_r(&low), &high)
    }

    /// a/R modulo m: at most m, and reduced if `a` is.
    #[inline]
    pub(crate) const fn divide_by_r(&self, a: &Limbs) -> Limbs {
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
    pub(crate) const fn multiply_by_r(&self, a: &Limbs) -> Limbs {
        self.mul(a, &self.r_squared)
    }
}

pub(crate) const fn from_hex(digits: &str) -> Limbs {
    from_uint(&U256::from_be_hex(digits))
}

#[inline]
#[allow(
    clippy::unnecessary_cast,
    reason = "a word has 32 bits on some targets"
)]
pub(crate) const fn from_uint(uint: &U256) -> Limbs {
    let (mut limbs, mut i) = ([0; 4], 0);
    while i < U256::LIMBS {
        let bit = i * Word::BITS as usize;
        limbs[bit / 64] |= (uint.as_words()[i] as u64) << (bit % 64);
        i += 1;
    }
    limbs
}

#[inline]
pub(crate) const fn to_uint(limbs: &Limbs) -> U256 {
    let (mut words, mut i) = ([0; U256::LIMBS], 0);
    while i < U256::LIMBS {
        let bit = i * Word::BITS as usize;
        words[i] = (limbs[bit / 64] >> (bit % 64)) as Word;
        i += 1;
    }
    U256::from_words(words)
}

#[inline]
pub(crate) const fn from_be_bytes(bytes: &[u8; 32]) -> Limbs {
    let (chunks, _) = bytes.as_chunks();
    [
        u64::from_be_bytes(chunks[3]),
        u64::from_be_bytes(chunks[2]),
        u64::from_be_bytes(chunks[1]),
        u64::from_be_bytes(chunks[0]),
    ]
}

#[inline]
pub(crate) const fn to_be_bytes(limbs: &Limbs) -> [u8; 32] {
    let (mut bytes, mut i) = ([0; 32], 0);
    while i < 4 {
        bytes.as_chunks_mut().0[i] = limbs[3 - i].to_be_bytes();
        i += 1;
    }
    bytes
}
