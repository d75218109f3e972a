//! Verification's comparison, which some back ends make with factors of half the size.

use super::{points::scalar, their_multiple};
use crate::{
    AffinePoint, Backend, Scalar, U256,
    arithmetic::half_size::has_residue_vartime,
    backend::dispatch,
    curve::{params::N, uint},
};
use elliptic_curve::{
    Field,
    ops::Reduce,
    point::{AffineCoordinates, DecompressPoint},
};
use proptest::prelude::*;
use sm_low::int::limbs;

fn power_of_two(exponent: usize) -> Scalar {
    Scalar::reduce(&(U256::ONE << exponent))
}

/// Checks t·(d·G) + s·G against its own x and some neighbours, of which about half are no point's x.
/// Returns how many back ends took the short way for all of them.
fn check(d: &Scalar, t: &Scalar, s: &Scalar) -> usize {
    let sum = d * t + s;
    let x = Scalar::reduce(&their_multiple(&sum).to_affine().x());
    let took_the_short_way = |backend: &Backend| {
        let point = backend.mul_base_affine(d);
        let answers = [0_u32, 1, 2].map(|offset| {
            let residue = x + Scalar::from(offset);
            let found = backend.sum_has_x_mod_n_vartime(&point, [t, s], &residue);
            let expected = offset == 0 && !sum.is_zero_vartime();
            assert_eq!(found, expected, "{backend:?} {d:?} {t:?} {s:?} {offset}");
            dispatch!(backend, |f| {
                has_residue_vartime(f, &point.coordinates, [t, s], &residue)
            })
        });
        answers.iter().all(Option::is_some)
    };
    Backend::available().filter(took_the_short_way).count()
}

proptest! {
    #![proptest_config(testkit::proptest_config(12))]

    #[test]
    fn ifma_takes_the_short_way_with_random_operands(d in scalar(), t in scalar(), s in scalar()) {
        let has_ifma = Backend::detect().name() == "avx512-ifma";
        let expected = has_ifma && cfg!(feature = "precomputed-tables");
        prop_assert_eq!(check(&d, &t, &s), usize::from(expected));
    }
}

/// Each t is v/u, so that Euclid's algorithm meets these very factors, or a quotient that is too large.
#[test]
fn factors_at_their_bounds_give_the_right_verdict() {
    let full = power_of_two(128) - Scalar::ONE;
    let factors = [Scalar::ONE, power_of_two(1), power_of_two(127), full];
    let (d, s) = (Scalar::from(3_u32).invert().unwrap(), -power_of_two(200));
    for u in factors {
        for v in factors {
            let t = v * u.invert().unwrap();
            check(&d, &t, &s);
            check(&d, &-t, &s);
        }
    }
    for exponent in [128, 129, 223, 224, 225, 255] {
        check(&d, &power_of_two(exponent), &s);
    }
}

#[test]
fn equal_and_opposite_terms_give_the_right_verdict() {
    let t = Scalar::from(7_u32).invert().unwrap().square().square();
    for d in [Scalar::ONE, -Scalar::ONE, t] {
        check(&d, &t, &(d * t));
        check(&d, &t, &-(d * t));
    }
}

#[test]
fn an_x_above_n_is_found_by_its_residue() {
    let candidates = (0..).filter_map(|offset| {
        let x = limbs::add(&N.value, &[offset, 0, 0, 0]).0;
        AffinePoint::decompress(&limbs::to_be_bytes(&x).into(), 0.into())
            .map(|point| (Scalar::reduce(&uint::to_uint(&x)), point))
            .into_option()
    });
    let (residue, sum) = candidates.into_iter().next().unwrap();
    let (t, s) = (Scalar::from(5_u32), Scalar::from(9_u32));
    let key = ((AffinePoint::GENERATOR * -s + sum) * t.invert().unwrap()).to_affine();
    for backend in Backend::available() {
        assert!(backend.sum_has_x_mod_n_vartime(&key, [&t, &s], &residue));
    }
}
