//! Scalar multiplication for public inputs, by width-w non-adjacent forms.

use super::{
    Scalar,
    table::{self, GENERATOR},
};
use crate::curve::{Affine, FieldOps, Jacobian, Lanes};
use sm_low::int::limbs;

/// How many odd multiples of a new point pay for themselves: a width of 5.
pub(crate) const TABLE_LEN: usize = 8;

/// A scalar's digits, which are zero or odd, and the odd multiples that they select.
struct Term<'a> {
    digits: [i8; 257],
    table: &'a [Affine],
}

impl<'a> Term<'a> {
    /// Uses the widest digits that `table` covers. Its length is a power of two, up to 64.
    fn new_vartime(table: &'a [Affine], scalar: &Scalar) -> Self {
        let width = table.len().ilog2() as usize + 2;
        let k = scalar.to_limbs();
        let mut digits = [0; 257];
        let (mut position, mut carry) = (0, 0);
        while position < digits.len() {
            let rest = limbs::bits(&k, position, 32) + carry;
            let zeros = rest.trailing_zeros().min(16) as usize;
            position += zeros;
            if zeros < 16 {
                let window = rest >> zeros & ((1 << width) - 1);
                carry = window >> (width - 1);
                digits[position] = window.wrapping_sub(carry << width) as i8;
                position += width;
            }
        }
        Self { digits, table }
    }
}

/// The sum of the terms, which share their doublings (Straus's method).
fn sum_vartime(f: impl FieldOps, terms: &[Term<'_>]) -> Jacobian {
    let tops = terms
        .iter()
        .filter_map(|term| term.digits.iter().rposition(|&digit| digit != 0));
    let mut sum = Jacobian::IDENTITY;
    for position in (0..=tops.max().unwrap_or(0)).rev() {
        sum.double(f);
        for term in terms {
            let digit = term.digits[position];
            if digit != 0 {
                let Affine { x, y } = term.table[usize::from(digit.unsigned_abs() / 2)];
                // A branch on the sign would be mispredicted half of the time.
                let y = f.negate_if(&y, &[(digit < 0).into()]);
                sum.add_vartime(f, &Affine { x, y });
            }
        }
    }
    sum
}

/// t·P + s·G, with `LEN` odd multiples of P. A short or zero scalar costs less.
pub(crate) fn mul_add_base_vartime<const LEN: usize>(
    f: impl FieldOps,
    point: &Jacobian,
    t: &Scalar,
    s: &Scalar,
) -> Jacobian {
    if point.z.is_zero_vartime() {
        return sum_vartime(f, &[Term::new_vartime(&GENERATOR.0[0], s)]);
    }
    mul_table_add_base_vartime(f, &table::odd_multiples::<_, LEN>(f, point), t, s)
}

/// t·P + s·G, from the odd multiples of P.
pub(super) fn mul_table_add_base_vartime(
    f: impl FieldOps,
    table: &[Affine],
    t: &Scalar,
    s: &Scalar,
) -> Jacobian {
    let base = Term::new_vartime(&GENERATOR.0[0], s);
    sum_vartime(f, &[base, Term::new_vartime(table, t)])
}
