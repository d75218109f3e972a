//! Verification with factors of half the size, for a back end that runs two multiplications side by
//! side. The idea is from Antipa et al., "Accelerated Verification of ECDSA Signatures" (SAC 2005).
//!
//! The question is whether t·P + s·G has a given x. Let R be a point with that x, and let u and v be
//! of 128 bits with ±v ≡ u·t modulo n. As u is invertible, t·P + s·G = ±R exactly if
//! v·P ± (u·s)·G = ±u·R, which is again a comparison of x coordinates.
//!
//! R needs no square root: with g = x³ − 3x + b, it is (x, 1) on the twist g·y² = x³ − 3x + b. If g
//! is a square, that twist is the curve with its y scaled. If not, x belongs to no point of the
//! curve, and neither does the x of any multiple of R, so the comparison rightly fails. (Only a point
//! of order 2 could lie on both, and the curve has none.)

use super::{Scalar, mul::mul_base_vartime};
use crate::curve::{
    Affine, Fe, FieldOps, ShortProduct,
    params::{N, P},
    uint,
};
use sm_low::int::{Limbs, limbs};

/// Whether the x of t·P + s·G is `residue` modulo n, for a t other than 0.
///
/// It is `None` if the back end has no use for the method, and for a few inputs, about one in 2²⁵ of
/// random ones, which the caller must then take the long way.
pub(crate) fn has_residue_vartime<F: FieldOps>(
    f: F,
    point: &Affine,
    [t, s]: [&Scalar; 2],
    residue: &Scalar,
) -> Option<bool> {
    // Without G's comb, its product alone would take all 256 doublings.
    let mul_pair = F::MUL_PAIR_VARTIME.filter(|_| cfg!(feature = "precomputed-tables"))?;
    // A residue below p − n is also that of a second x.
    let x = residue.to_limbs();
    if limbs::sub(&x, &limbs::sub(&P.value, &N.value).0).1 == 1 {
        return None;
    }
    let x = Fe(P.multiply_by_r(&x));

    let (u, v, negative) = shorten_vartime(&t.to_limbs())?;
    let [of_r, of_p] = mul_pair(
        f,
        &[
            ShortProduct {
                factor: u,
                point: Affine { x, y: Fe::ONE },
                twist: x.curve_polynomial(f),
            },
            ShortProduct {
                factor: v,
                point: *point,
                twist: Fe::ONE,
            },
        ],
    );
    let us = Scalar::from_uint_unchecked(uint::to_uint(&[u as u64, (u >> 64) as u64, 0, 0])) * s;
    let of_g = mul_base_vartime(f, &if negative { -us } else { us });
    let ([x, _, zz, _], of_p) = (of_r.0, of_p.to_jacobian(f));
    // Soundness rests on this. The twist has points of order 7, whose products end with X = ZZ = 0,
    // and that would equal any x below.
    if zz.is_zero_vartime() || of_p.z.is_zero_vartime() {
        return None;
    }
    let sum = of_p.add(f, &of_g);
    let same_x = f.mul(&x, &f.square(&sum.z)).0 == f.mul(&sum.x, &zz).0;
    Some(same_x && !sum.z.is_zero_vartime())
}

/// u and v, neither of them 0, with v ≡ u·t modulo n, or v ≡ −u·t if the flag is set.
///
/// This is Euclid's algorithm on n and t, stopped half way. It keeps a·u + b·u′ = n for the
/// remainders a and b and their cofactors u′ and u, so u′ stays below 2¹²⁸ for as long as b does not.
/// Quotients are estimated from below by the leading bits. It gives up on one of about 2³² or more,
/// for which those are too few.
fn shorten_vartime(t: &Limbs) -> Option<(u128, u128, bool)> {
    let ((mut a, mut u_of_a), (mut b, mut u)) = ((N.value, 0), (*t, 1_u128));
    let mut negative = false;
    while b[2] | b[3] != 0 {
        let zeros = (u128::from(a[3]) << 64 | u128::from(a[2])).leading_zeros();
        let [top_a, top_b] = [&a, &b].map(|x| limbs::bits(x, 256 - 63 - zeros as usize, 63));
        if top_b >> 31 == 0 {
            return None;
        }
        let quotient = (top_a / (top_b + 1)).max(1);
        a = limbs::sub(&a, &limbs::mul_wide(&b, &[quotient, 0, 0, 0])[0]).0;
        u_of_a += u * u128::from(quotient);
        if limbs::sub(&a, &b).1 == 1 {
            (a, u_of_a, b, u, negative) = (b, u, a, u_of_a, !negative);
        }
    }
    Some((u, u128::from(b[1]) << 64 | u128::from(b[0]), negative))
}
