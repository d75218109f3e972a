//! Field arithmetic in plain Rust, for any word size and byte order.

use crate::curve::{Fe, FieldOps, params::P};
use sm_low::{
    Mask,
    int::{Limbs, limbs},
};

/// Needs nothing of the CPU.
#[derive(Clone, Copy, Eq, Hash, PartialEq)]
pub(crate) struct Portable;

impl FieldOps for Portable {
    fn mul(self, a: &Fe, b: &Fe) -> Fe {
        reduce(limbs::mul_wide(&a.0, &b.0))
    }

    fn square(self, a: &Fe) -> Fe {
        reduce(limbs::square_wide(&a.0))
    }

    #[inline]
    fn sub(self, a: &Fe, b: &Fe) -> Fe {
        Fe(P.sub(&a.0, &b.0))
    }

    #[inline]
    fn add(self, a: &Fe, b: &Fe) -> Fe {
        Fe(P.add(&a.0, &b.0))
    }

    #[inline]
    fn half(self, a: &Fe) -> Fe {
        let odd = Mask::from_bit(a.0[0] & 1);
        let ([t0, t1, t2, t3], t4) = limbs::add(&a.0, &odd.keep(&P.value));
        let shift = |low: u64, high: u64| low >> 1 | high << 63;
        Fe([shift(t0, t1), shift(t1, t2), shift(t2, t3), shift(t3, t4)])
    }
}

/// Montgomery reduction of a product of two reduced elements.
///
/// p ≡ −1 modulo 2⁶⁴, so adding m·p clears a lowest limb m, and p's shape leaves
///
/// ```text
/// (t + m·p) / 2⁶⁴ = ⌊t / 2⁶⁴⌋ + m·2¹⁹² − m·2¹⁶⁰ − m·(2³² − 1).
/// ```
///
/// On the low half of the product alone, that is a rotation of the four limbs and one subtraction
/// which never borrows out. Four such steps leave at most p, and the high half is below p.
#[inline(always)]
fn reduce([mut low, high]: [Limbs; 2]) -> Fe {
    for _ in 0..4 {
        let [m, t1, t2, t3] = low;
        let scaled = (u128::from(m) << 32) - u128::from(m);
        let terms = [scaled as u64, (scaled >> 64) as u64, m << 32, m >> 32];
        (low, _) = limbs::sub(&[t1, t2, t3, m], &terms);
    }
    Fe(P.add(&low, &high))
}
