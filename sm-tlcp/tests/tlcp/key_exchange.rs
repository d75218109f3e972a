//! Hostile points and premaster secrets, and the forms that honest peers send them in.

use crate::{
    common::*,
    puppet::{Step::*, *},
};
use shangmi_sm2::{
    AffinePoint, ProjectivePoint, PublicKey, Scalar,
    elliptic_curve::{PrimeField, sec1::ToSec1Point},
};
use sm_pki::issue::Role;
use sm_tlcp::{Alert, Suite};

const ECDHE: [Scene; 2] = [
    Scene(Side::Client, Suite::EcdheGcm, Course::Mutual),
    Scene(Side::Server, Suite::EcdheGcm, Course::Mutual),
];

/// The puppet signs these parameters, so nothing but their own check can refuse them.
fn with_params(scene: Scene, start: &[u8]) -> Puppet {
    let mut puppet = scene.start();
    puppet.params_start = start.to_vec();
    puppet.play(&scene.script());
    puppet
}

fn params_of_generator() -> Vec<u8> {
    let point = AffinePoint::GENERATOR.to_sec1_point(false);
    [&[3, 0, 41, 65], point.as_bytes()].concat()
}

#[test]
fn the_curve_may_have_any_number_but_must_be_named() {
    for scene in ECDHE {
        for number in [41, 30, 249, 0] {
            with_params(scene, &[3, 0, number]).assert_accepted();
        }
        with_params(scene, &[1]).assert_refused(Alert::DECODE_ERROR);
        with_params(scene, &[3, 0, 41, 33]).assert_refused(Alert::DECODE_ERROR);
    }
}

#[test]
fn client_key_exchange_may_have_69_or_71_bytes() {
    let prefix = |body: &mut Vec<u8>| *body = vector(2, body);
    ECDHE[0].edited(ClientKeyExchange, prefix).assert_accepted();

    let plain = client(Suite::EcdheGcm);
    let prefixed = plain.clone().with_prefixed_key_exchange();
    for (config, start) in [
        (plain, &[16, 0, 0, 69, 3, 0, 41, 65, 4][..]),
        (prefixed, &[16, 0, 0, 71, 0, 69, 3, 0, 41, 65, 4]),
    ] {
        let mut puppet = Puppet::server(Suite::EcdheGcm, &config);
        puppet.play(&ECDHE[1].script());
        puppet.assert_accepted();
        assert!(puppet.heard[2].1.starts_with(start));
    }
}

#[test]
fn points_off_the_curve_are_refused() {
    let edits: [fn(&mut [u8]); 6] = [
        |point| point[64] ^= 1,
        |point| point[1..].fill(0),
        |point| point[1..].fill(0xff),
        |point| point.fill(0),
        |point| point[0] = 2,
        |point| point[0] = 6,
    ];
    for scene in ECDHE {
        for edit in edits {
            let mut params = params_of_generator();
            edit(&mut params[4..]);
            with_params(scene, &params).assert_refused(Alert::ILLEGAL_PARAMETER);
        }
    }
}

/// With R = G and a certificate for P = −x̄·G, the shared point is at infinity (GB/T 32918.3, 6.1).
#[test]
fn points_that_cancel_are_refused() {
    let (params, mut x_bar) = (params_of_generator(), [0; 32]);
    x_bar[16..].copy_from_slice(&params[5 + 16..5 + 32]);
    x_bar[16] |= 0x80;
    let key = -(ProjectivePoint::GENERATOR * Scalar::from_repr(x_bar.into()).unwrap());
    let key = PublicKey::from_affine(key.into()).unwrap();
    let builder = named(HOST, Role::Encryption).with_host(HOST);
    for scene in ECDHE {
        let mut puppet = scene.start();
        puppet.params_start.clone_from(&params);
        puppet.chain[1] = builder.issue(&key, &ROOT).unwrap();
        puppet.play(&scene.script());
        puppet.assert_refused(Alert::ILLEGAL_PARAMETER);
    }
}

#[test]
fn a_bad_premaster_looks_like_a_good_one_until_finished() {
    let [other, key] = [0, 1].map(|i| SERVER[i].key().public_key());
    let good = [1; 48];
    let flipped = |place: usize| {
        let mut body = encrypted(key, &good);
        *body.iter_mut().nth_back(place).unwrap() ^= 1;
        body
    };
    let with = |premaster: Vec<u8>| (encrypted(key, &premaster), premaster);
    let cases = [
        // What the others must look like: a good one, and a client that then uses another.
        (encrypted(key, &good), vec![2; 48]),
        with([&[3, 1], &good[2..]].concat()),
        with([&[1, 0], &good[2..]].concat()),
        with(vec![1; 47]),
        with(vec![1; 49]),
        (encrypted(other, &good), good.into()),
        // In C2, in C3, and in C1, which so leaves the curve.
        (flipped(0), good.into()),
        (flipped(60), good.into()),
        (flipped(90), good.into()),
        // What stands in for a bad one must not be guessable.
        (vector(2, b"no ciphertext"), vec![0; 48]),
        (vector(2, b""), [&[1, 1][..], &[0; 46]].concat()),
    ];
    for suite in [Suite::EccGcm, Suite::EccCbc] {
        for course in [Course::Anonymous, Course::Mutual] {
            let scene = Scene(Side::Client, suite, course);
            for (body, premaster) in &cases {
                let mut puppet = scene.before(ClientKeyExchange);
                puppet.heard.clear();
                puppet.premaster.clone_from(premaster);
                puppet.send(ClientKeyExchange, body);
                if course == Course::Mutual {
                    puppet.play(&[CertificateVerify]);
                }
                puppet.play(&[ChangeCipherSpec]);
                assert!(puppet.heard.is_empty() && puppet.victim.error.is_none());
                puppet.play(&[Finished]);
                assert_eq!(puppet.heard, [(ALERT, vec![2, 20])]);
                let error = puppet.victim.error.unwrap();
                assert_eq!(error.to_string(), "a record failed authentication");
            }
        }
    }
}

#[test]
fn a_certificate_is_of_no_use_without_its_key() {
    let strangers = pair(HOST, &ROOT);
    for scene in Scene::all().filter(|scene| scene.2 == Course::Mutual) {
        let mut puppet = scene.start();
        puppet.identities[0] = strangers[0].clone();
        puppet.play(&scene.script());
        puppet.assert_refused(Alert::DECRYPT_ERROR);
    }
    for scene in ECDHE {
        let mut puppet = scene.start();
        puppet.identities[1] = strangers[1].clone();
        puppet.play(&scene.script());
        assert!(puppet.victim.connection.is_none());
        let alert = puppet.victim.error.unwrap().alert();
        assert_eq!(alert, Some(Alert::BAD_RECORD_MAC));
    }
    // Under ECC the signature covers the encryption certificate, so another cannot be put in.
    let scene = Scene(Side::Server, Suite::EccGcm, Course::Anonymous);
    let mut puppet = scene.start();
    puppet.chain[1] = strangers[1].certificate().clone();
    puppet.play(&scene.script());
    puppet.assert_refused(Alert::DECRYPT_ERROR);
}

#[test]
fn a_signature_cannot_be_replayed() {
    for scene in Scene::all().filter(|scene| scene.2 == Course::Mutual) {
        let step = [CertificateVerify, ServerKeyExchange][scene.0 as usize];
        let old = scene.before(step).body(step);
        let mut puppet = scene.edited(step, |body| *body = old);
        puppet.assert_refused(Alert::DECRYPT_ERROR);
    }
}
