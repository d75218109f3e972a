//! The arithmetic on every back end, against crypto-bigint and RustCrypto's sm2.

mod encodings;
mod half_size;
mod integers;
mod points;

use crate::{AffinePoint, Backend, ProjectivePoint, Scalar};
use elliptic_curve::{PrimeField, sec1::ToSec1Point};

fn their_scalar(k: &Scalar) -> rustcrypto_sm2::Scalar {
    rustcrypto_sm2::Scalar::from_repr(k.to_repr()).unwrap()
}

/// k·G by RustCrypto's sm2.
fn their_multiple(k: &Scalar) -> rustcrypto_sm2::ProjectivePoint {
    rustcrypto_sm2::ProjectivePoint::GENERATOR * their_scalar(k)
}

#[track_caller]
fn assert_same(backend: Backend, ours: &ProjectivePoint, theirs: &rustcrypto_sm2::AffinePoint) {
    let ours: AffinePoint = backend.to_affine(ours);
    let (ours, theirs) = (ours.to_sec1_point(false), theirs.to_sec1_point(false));
    assert_eq!(ours.as_bytes(), theirs.as_bytes(), "{backend:?}");
}

#[test]
fn detects_the_expected_backends() {
    testkit::assert_expected_backends("SM_EXPECT_SM2", Backend::available().map(Backend::name));
    assert_eq!(Backend::available().next(), Some(Backend::detect()));
}
