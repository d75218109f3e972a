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

/// How many back ends have the short way.
fn short_ways() -> usize {
    let has_ifma = Backend::detect().name() == "avx512-ifma";
    usize::from(has_ifma && cfg!(feature = "precomputed-tables"))
}

/// Checks t·(d·G) + s·G against its own x and some neighbours, of which about half are no point's x.
/// Returns how many back ends took the short way for all of them.
fn check(d: &Scalar, t: &Scalar, s: &Scalar) -> usize {
    let sum = d * t + s;
    // The identity has no x, so it gets that of G.
    let named = if sum.is_zero_vartime() {
        Scalar::ONE
    } else {
        sum
    };
    let x = Scalar::reduce(&their_multiple(&named).to_affine().x());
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
        prop_assert_eq!(check(&d, &t, &s), short_ways());
    }
}

/// Each t is ±v/u, so that Euclid's algorithm ends at these factors.
#[test]
fn short_even_and_full_factors_take_the_short_way() {
    let (one, two, top) = (Scalar::ONE, power_of_two(1), power_of_two(127));
    let (d, s) = (Scalar::from(3_u32).invert().unwrap(), -power_of_two(200));
    let full = power_of_two(128) - one;
    for (u, v) in [
        (one, one),
        (one, two),
        (two, one),
        (one, full),
        (top, one),
        (top, full),
    ] {
        let t = v * u.invert().unwrap();
        assert_eq!([t, -t].map(|t| check(&d, &t, &s)), [short_ways(); 2]);
    }
}

#[test]
fn a_quotient_that_is_too_large_falls_back() {
    let (d, s) = (Scalar::from(3_u32), -power_of_two(200));
    for exponent in [128, 129, 223] {
        assert_eq!(check(&d, &power_of_two(exponent), &s), 0);
    }
}

#[test]
fn equal_and_opposite_terms_give_the_right_verdict() {
    let t = Scalar::from(7_u32).invert().unwrap().square().square();
    for d in [Scalar::ONE, -Scalar::ONE, t] {
        let counts = [d * t, -(d * t)].map(|s| check(&d, &t, &s));
        assert_eq!(counts, [short_ways(); 2]);
    }
}

#[test]
fn a_point_of_order_7_on_the_twist_forges_nothing() {
    let x = "64ff14d6c1285685822f311d2249fe02a55f559ad1c3af0613a2d81a4192ea7f";
    let residue = Scalar::reduce(&U256::from_be_hex(x));
    let (key, t) = (AffinePoint::GENERATOR, residue.square());
    for backend in Backend::available() {
        let short = dispatch!(backend, |f| {
            has_residue_vartime(f, &key.coordinates, [&t, &t], &residue)
        });
        assert_eq!(short, None);
        assert!(!backend.sum_has_x_mod_n_vartime(&key, [&t, &t], &residue));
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
