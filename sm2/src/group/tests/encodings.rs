use super::their_multiple;
use crate::{AffinePoint, ProjectivePoint, Scalar, Sec1Point, curve::params::P};
use elliptic_curve::{
    Generate, Group,
    group::GroupEncoding,
    point::{AffineCoordinates, DecompressPoint},
    sec1::{ToCompactSec1Point, ToSec1Point},
};
use sm_low::int::limbs;
use testkit::FixedRng;

#[test]
fn encodings_match_rustcrypto_and_read_back() {
    for k in (0..8_u32).map(Scalar::from) {
        let ours = ProjectivePoint::mul_by_generator(&k).to_affine();
        let theirs = their_multiple(&k).to_affine();
        for compress in [false, true] {
            let encoded = ours.to_sec1_point(compress);
            assert_eq!(encoded, theirs.to_sec1_point(compress));
            assert_eq!(AffinePoint::try_from(encoded), Ok(ours));
            let read = AffinePoint::from_sec1_vartime(encoded.as_bytes());
            assert_eq!(read, (k != Scalar::ZERO).then_some(ours));
        }
        assert_eq!(ours.to_bytes(), theirs.to_bytes());
        assert_eq!(AffinePoint::from_bytes(&ours.to_bytes()).unwrap(), ours);
        if k != Scalar::ZERO {
            let compact: Option<Sec1Point> = ours.to_compact_encoded_point().into();
            assert_eq!(compact, theirs.to_compact_encoded_point().into());
            assert!(compact.is_none_or(|point| AffinePoint::try_from(point) == Ok(ours)));
        }
    }
}

#[test]
fn a_hybrid_tag_must_match_the_parity_of_y() {
    let mut bytes = AffinePoint::GENERATOR
        .to_sec1_point(false)
        .as_bytes()
        .to_vec();
    for tag in 0..=8 {
        bytes[0] = tag;
        let expected = [4, 6].contains(&tag).then_some(AffinePoint::GENERATOR);
        assert_eq!(AffinePoint::from_sec1_vartime(&bytes), expected, "{tag}");
    }
}

#[test]
fn points_off_the_curve_out_of_range_or_cut_are_refused() {
    let g = AffinePoint::GENERATOR;
    let is_refused = |x, y| bool::from(AffinePoint::from_coordinates(&x, &y).is_none());
    assert!(is_refused(g.y(), g.x()));
    assert!(is_refused([0; 32].into(), [0; 32].into()));

    // x = 0 is on the curve, so x = p would be too if it were reduced.
    let p = limbs::to_be_bytes(&P.value).into();
    let point = AffinePoint::decompress(&[0; 32].into(), 0.into()).unwrap();
    assert!(is_refused(p, point.y()));
    assert!(bool::from(AffinePoint::decompress(&p, 0.into()).is_none()));

    let bytes = g.to_sec1_point(false);
    for len in 0..bytes.len() {
        assert_eq!(
            AffinePoint::from_sec1_vartime(&bytes.as_bytes()[..len]),
            None
        );
    }
}

#[test]
fn a_stuck_rng_still_gives_a_point() {
    for byte in [0, 0xff] {
        let point = AffinePoint::generate_from_rng(&mut FixedRng::new(&[byte]));
        assert_eq!(
            AffinePoint::from_coordinates(&point.x(), &point.y()).unwrap(),
            point
        );
    }
}
