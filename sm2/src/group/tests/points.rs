use super::{assert_same, their_multiple};
use crate::{
    AffinePoint, Backend, ProjectivePoint, Scalar, U256,
    arithmetic::table::GENERATOR,
    backend::dispatch,
    curve::{
        Affine, COMB_WIDTH, Fe, FieldOps,
        params::{N, P},
        uint,
    },
    internal,
};
use elliptic_curve::{
    Group,
    ops::Reduce,
    point::{AffineCoordinates, BatchNormalize, DecompressPoint},
};
use proptest::prelude::*;
use sm_low::int::limbs;
use std::vec::Vec;

const G: ProjectivePoint = ProjectivePoint::GENERATOR;

pub(super) fn scalar() -> impl Strategy<Value = Scalar> {
    any::<[u8; 32]>().prop_map(|bytes| Scalar::reduce(&U256::from_be_slice(&bytes)))
}

/// Checks every way to compute k·G.
fn check_multiples_of_g(k: &Scalar, expected: &rustcrypto_sm2::AffinePoint) {
    for backend in Backend::available() {
        for product in [
            backend.mul_base(k),
            backend.mul_base_vartime(k),
            backend.mul(&G, k),
            backend.mul_vartime(&G, k),
            backend.mul_add_base_vartime(&AffinePoint::IDENTITY, &Scalar::ONE, k),
        ] {
            assert_same(backend, &product, expected);
        }
    }
}

#[test]
fn the_generator_table_holds_what_rustcrypto_computes() {
    let mut base = rustcrypto_sm2::ProjectivePoint::GENERATOR;
    let mut expected = Vec::new();
    for _ in 0..256_usize.div_ceil(COMB_WIDTH) {
        let multiples = core::iter::successors(Some(base), |last| Some(*last + base + base));
        let multiples: Vec<_> = multiples.take(1 << (COMB_WIDTH - 1)).collect();
        for point in rustcrypto_sm2::ProjectivePoint::batch_normalize(&multiples[..]) {
            expected.extend([point.x(), point.y()].map(|c| Fe::from_bytes_reduced(&c.0).0));
        }
        base = (0..COMB_WIDTH).fold(base, |point, _| point.double());
    }
    if std::env::var_os("SM_WRITE_GENERATOR").is_some() {
        let bytes: Vec<u8> = expected.iter().flat_map(limbs::to_be_bytes).collect();
        let path = concat!(env!("CARGO_MANIFEST_DIR"), "/src/arithmetic/generator.bin");
        std::fs::write(path, bytes).unwrap();
    }
    let table = GENERATOR.0.as_flattened().iter();
    let table: Vec<_> = table.flat_map(|point| [point.x.0, point.y.0]).collect();
    assert!(table == expected[..table.len()]);
}

#[test]
fn lookup_finds_every_entry() {
    let row = &GENERATOR.0[0];
    for backend in Backend::available() {
        for (index, entry) in (0..).zip(row) {
            let Affine { x, y } = dispatch!(backend, |f| f.lookup(row, index));
            assert_eq!((x.0, y.0), (entry.x.0, entry.y.0), "{backend:?}");
        }
    }
}

/// An exceptional last addition could only arise within twice the largest digit of 0 or n.
#[test]
fn multiplication_is_right_for_every_scalar_near_zero_and_the_order() {
    let mut expected = rustcrypto_sm2::ProjectivePoint::IDENTITY;
    for k in 0..=2_u64 << COMB_WIDTH {
        // k and −k share their digits, so one of each pair is enough.
        let (k, point) = match k % 3 {
            0 => (-Scalar::from(k), -expected),
            _ => (Scalar::from(k), expected),
        };
        check_multiples_of_g(&k, &point.to_affine());
        expected += rustcrypto_sm2::AffinePoint::GENERATOR;
    }
}

#[test]
fn multiplication_is_right_for_single_bits_and_runs_of_ones() {
    for bit in [16, 63, 64, 128, 251, 252, 254, 255] {
        let power = Scalar::reduce(&U256::ONE.shl_vartime(bit));
        for k in [power, power - Scalar::ONE] {
            check_multiples_of_g(&k, &their_multiple(&k).to_affine());
        }
    }
}

#[test]
fn addition_is_right_for_equal_opposite_and_identity_operands() {
    let scalars = [
        Scalar::ZERO,
        Scalar::from(5_u32),
        -Scalar::from(5_u32),
        Scalar::ONE,
    ];
    for a in &scalars {
        for b in &scalars {
            let expected = their_multiple(&(a + b)).to_affine();
            for backend in Backend::available() {
                // The two multiplications give different z for the same point.
                let (p, q) = (backend.mul_base(a), backend.mul(&G, b));
                assert_same(backend, &backend.add(&p, &q), &expected);
                assert_same(backend, &(p + q.to_affine()), &expected);
                assert_eq!(p == q, a == b);
                assert_eq!(bool::from((p - q).is_identity()), a == b);
                // In Straus's loop too, the two terms meet as equal or opposite points.
                let sum = backend.mul_add_base_vartime(&AffinePoint::GENERATOR, a, b);
                assert_same(backend, &sum, &expected);
                // And in a batch, whose s is never zero.
                if *b != Scalar::ZERO {
                    let points = &mut [AffinePoint::GENERATOR];
                    let sums = backend.mul_add_base_many_vartime(points, [&[*a], &[*b]]);
                    assert_same(backend, &sums[0], &expected);
                }
            }
        }
    }
}

#[test]
fn the_identity_stays_the_identity() {
    let (k, identity) = (Scalar::from(77_u32), rustcrypto_sm2::AffinePoint::IDENTITY);
    for backend in Backend::available() {
        for point in [ProjectivePoint::IDENTITY, backend.mul_base(&Scalar::ZERO)] {
            assert_same(backend, &backend.mul(&point, &k), &identity);
            assert_same(backend, &backend.mul_vartime(&point, &k), &identity);
            assert_same(backend, &backend.double(&point), &identity);
            assert_eq!(point.to_affine(), AffinePoint::IDENTITY);
            assert!(!backend.has_x_mod_n_vartime(&point, &Scalar::ZERO));
        }
    }
}

#[test]
fn batch_normalization_agrees_with_single_inversions_around_the_identity() {
    let points = [G.double(), ProjectivePoint::IDENTITY, G + G + G, G - G];
    let batch = ProjectivePoint::batch_normalize(&points);
    assert_eq!(batch, points.map(|point| point.to_affine()));
}

#[test]
fn x_is_compared_modulo_n_and_never_modulo_p() {
    Backend::available().for_each(check_x_modulo_n);
}

fn check_x_modulo_n(backend: Backend) {
    let first_point_from = |start: limbs::Limbs| {
        let candidates = (0..).filter_map(|offset| {
            let x = limbs::to_be_bytes(&limbs::add(&start, &[offset, 0, 0, 0]).0);
            let point = AffinePoint::decompress(&x.into(), 0.into()).into_option()?;
            Some((Scalar::from(offset), point * Scalar::ONE))
        });
        candidates.into_iter().next().unwrap()
    };
    let (residue, above_n) = first_point_from(N.value);
    assert!(backend.has_x_mod_n_vartime(&above_n, &residue));
    assert!(!backend.has_x_mod_n_vartime(&above_n, &(residue + Scalar::ONE)));

    let (x, small) = first_point_from([0; 4]);
    assert!(backend.has_x_mod_n_vartime(&small, &x));
    for wrap in [P.value, [0; 4]] {
        // Adding n to this gives x + p or x + 2²⁵⁶.
        let gap = Scalar::reduce(&uint::to_uint(&limbs::sub(&wrap, &N.value).0));
        assert!(!backend.has_x_mod_n_vartime(&small, &(x + gap)));
    }
}

proptest! {
    #![proptest_config(testkit::proptest_config(12))]

    #[test]
    fn multiplications_agree_with_rustcrypto(d in scalar(), t in scalar(), s in scalar()) {
        check_multiples_of_g(&d, &their_multiple(&d).to_affine());
        let product = their_multiple(&(d * t)).to_affine();
        let sum = their_multiple(&(d * t + s)).to_affine();
        for backend in Backend::available() {
            let point = backend.mul_base(&d);
            assert_same(backend, &backend.mul(&point, &t), &product);
            for width in 2..=8 {
                let ours = internal::mul_add_base_vartime(backend, width, &point, &t, &s);
                assert_same(backend, &ours.unwrap(), &sum);
            }
            #[cfg(feature = "alloc")]
            {
                let prepared = crate::group::PreparedPoint::new(backend, &point.to_affine());
                let ours = backend.mul_prepared_add_base_vartime(&prepared, &t, &s);
                assert_same(backend, &ours, &sum);
            }
        }
    }
}
