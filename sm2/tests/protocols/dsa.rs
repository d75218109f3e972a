//! Signing and verifying.

use crate::common::{N, identity_key, n_minus, secret_key, stuck_rngs, zero_key};
use proptest::prelude::*;
use shangmi_sm2::{
    AffinePoint, Backend, DEFAULT_ID, SecretKey,
    dsa::{
        DerSignature, PreparedVerifyingKey, Signature, SigningKey, VerifyingKey,
        signature::{
            DigestSigner, DigestVerifier, Error, MultipartSigner, MultipartVerifier,
            RandomizedDigestSigner, RandomizedMultipartSigner, RandomizedSigner, Signer, Verifier,
            hazmat::{PrehashSigner, PrehashVerifier, RandomizedPrehashSigner},
        },
    },
    generate_secret_key,
    internal::with_backend,
};
use shangmi_sm3::{Digest, Sm3};
use std::error::Error as _;
use testkit::{Case, FailingRng, FixedRng, SeededRng, proptest_config};

fn cases() -> Vec<Case> {
    testkit::cases(include_str!("../vectors/sm2_sign.json"))
}

fn id_of(case: &Case) -> Vec<u8> {
    match case.text("mode") {
        "za" => case.bytes("user_id"),
        _ => Vec::new(),
    }
}

/// The case's key and signature, if both parse.
fn parse(case: &Case) -> Option<(VerifyingKey, Signature)> {
    let point = shangmi_sm2::PublicKey::from_sec1_bytes(&case.bytes("public_key")).ok()?;
    let signature = match case.text("encoding") {
        "der" => Signature::from_der(&case.bytes("signature")),
        _ => Signature::from_slice(&case.bytes("signature")),
    };
    let key = VerifyingKey::with_id_bytes(&id_of(case), point).unwrap();
    Some((key, signature.ok()?))
}

fn signing_key(seed: u64) -> SigningKey {
    SigningKey::new(DEFAULT_ID, &secret_key(seed)).unwrap()
}

fn cause(error: Error) -> String {
    error.source().expect("a named cause").to_string()
}

#[test]
fn every_vector_gets_its_verdict_on_every_back_end() {
    for case in cases() {
        for backend in Backend::available() {
            let verdict = parse(&case).and_then(|(key, signature)| {
                match case.text("mode") {
                    "za" => {
                        with_backend(backend, || key.verify(&case.bytes("message"), &signature))
                    }
                    _ => with_backend(backend, || {
                        key.verify_prehash(&case.bytes("digest"), &signature)
                    }),
                }
                .ok()
            });
            assert_eq!(
                verdict.is_some(),
                case.is_valid(),
                "{} {backend:?}",
                case.id()
            );
        }
    }
}

fn check_prepared(cases: impl Iterator<Item = Case>) {
    for case in cases {
        let Some((key, signature)) = parse(&case) else {
            continue;
        };
        for backend in Backend::available() {
            let key = with_backend(backend, || PreparedVerifyingKey::new(&key));
            let verdict = with_backend(backend, || match case.text("mode") {
                "za" => key.verify(&case.bytes("message"), &signature),
                _ => key.verify_prehash(&case.bytes("digest"), &signature),
            });
            assert_eq!(
                verdict.is_ok(),
                case.is_valid(),
                "{} {backend:?}",
                case.id()
            );
        }
    }
}

#[test]
fn a_prepared_key_gives_the_verdicts_of_a_sample_of_vectors() {
    check_prepared(cases().into_iter().step_by(18));
}

#[test]
fn long_a_prepared_key_gives_the_verdict_of_every_vector() {
    check_prepared(cases().into_iter());
}

#[test]
fn za_and_the_message_hash_to_each_vectors_digest() {
    for case in cases()
        .iter()
        .filter(|c| c.is_valid() && c.text("mode") == "za")
    {
        let (key, _) = parse(case).unwrap();
        let e = Sm3::new_with_prefix(key.za()).chain_update(case.bytes("message"));
        assert_eq!(e.finalize().0, case.array("digest"), "{}", case.id());
    }
}

#[test]
fn every_vectors_private_key_signs_as_rustcrypto_does_on_every_back_end() {
    for case in cases().iter().filter(|case| case.has("private_key")) {
        let (d, e) = (case.bytes("private_key"), case.bytes("digest"));
        let oracle = rustcrypto_sm2::dsa::SigningKey::from_slice("", &d).unwrap();
        let expected = oracle.sign_prehash(&e).unwrap().to_bytes();
        for backend in Backend::available() {
            let d = SecretKey::from_slice(&d).unwrap();
            let key =
                with_backend(backend, || SigningKey::with_id_bytes(&id_of(case), &d)).unwrap();
            assert_eq!(key.verifying_key(), &parse(case).unwrap().0);
            let signature = match case.text("mode") {
                "za" => with_backend(backend, || key.try_sign(&case.bytes("message"))),
                _ => with_backend(backend, || key.sign_prehash(&e)),
            };
            assert_eq!(signature.unwrap().to_bytes(), expected, "{}", case.id());
        }
    }
}

#[test]
fn valid_signatures_encode_back_to_the_same_bytes() {
    for case in cases().iter().filter(|case| case.is_valid()) {
        let (_, signature) = parse(case).unwrap();
        let encoded = match case.text("encoding") {
            "der" => signature.to_der().to_vec(),
            _ => signature.to_vec(),
        };
        assert_eq!(encoded, case.bytes("signature"), "{}", case.id());
    }
}

#[test]
fn lenient_der_adds_the_debatable_encodings_and_no_others() {
    for case in cases().iter().filter(|case| case.text("encoding") == "der") {
        let Ok(point) = shangmi_sm2::PublicKey::from_sec1_bytes(&case.bytes("public_key")) else {
            continue;
        };
        let key = VerifyingKey::new("", point).unwrap();
        let verdict = Signature::from_der_lenient(&case.bytes("signature"))
            .and_then(|signature| key.verify_prehash(&case.bytes("digest"), &signature));
        let expected = case.is_valid() || case.is_debatable();
        assert_eq!(verdict.is_ok(), expected, "{}", case.id());
    }
}

#[test]
fn der_cut_at_any_point_is_refused() {
    let der = signing_key(1).sign(b"message").to_der();
    for len in 0..der.len() {
        let cut = &der.as_bytes()[..len];
        assert!(Signature::from_der(cut).is_err());
        assert!(Signature::from_der_lenient(cut).is_err());
        assert!(DerSignature::from_bytes(cut).is_err());
        assert!(<DerSignature as der::Decode>::from_der(cut).is_err());
    }
}

#[test]
fn every_signer_and_verifier_trait_agrees_on_one_message() {
    let key = signing_key(2);
    let parts: [&[u8]; 3] = [b"one ", b"", b"message"];
    let feed = |hash: &mut Sm3| parts.iter().for_each(|part| hash.update(part));
    let e = Sm3::new_with_prefix(key.za())
        .chain_update(b"one message")
        .finalize();

    let plain = key.sign(b"one message");
    assert_eq!(key.multipart_sign(&parts), plain);
    assert_eq!(key.sign_digest(feed), plain);
    assert_eq!(key.sign_prehash(&e).unwrap(), plain);

    let rng = || SeededRng(3);
    let random = key.sign_with_rng(&mut rng(), b"one message");
    assert_ne!(random, plain);
    assert_eq!(key.multipart_sign_with_rng(&mut rng(), &parts), random);
    assert_eq!(key.sign_digest_with_rng(&mut rng(), feed), random);
    assert_eq!(key.sign_prehash_with_rng(&mut rng(), &e).unwrap(), random);

    fn verdicts<V>(key: &V, parts: &[&[u8]], e: &[u8], signature: &Signature) -> [bool; 4]
    where
        V: Verifier<Signature> + MultipartVerifier<Signature>,
        V: DigestVerifier<Sm3, Signature> + PrehashVerifier<Signature>,
    {
        let feed = |hash: &mut Sm3| {
            hash.update(parts.concat());
            Ok(())
        };
        [
            key.verify(&parts.concat(), signature).is_ok(),
            key.multipart_verify(parts, signature).is_ok(),
            key.verify_digest(feed, signature).is_ok(),
            key.verify_prehash(e, signature).is_ok(),
        ]
    }
    let prepared = PreparedVerifyingKey::new(key.verifying_key());
    for (signature, valid) in [(plain, true), (random, true), (key.sign(b"another"), false)] {
        assert_eq!(
            verdicts(key.verifying_key(), &parts, &e, &signature),
            [valid; 4]
        );
        assert_eq!(verdicts(&prepared, &parts, &e, &signature), [valid; 4]);
    }
}

#[test]
fn an_error_while_feeding_the_digest_is_passed_on() {
    let key = signing_key(4);
    let fail = |_: &mut Sm3| Err(Error::from_source("disk on fire"));
    assert_eq!(
        cause(key.try_sign_digest(fail).unwrap_err()),
        "disk on fire"
    );
    let verdict = key.verifying_key().verify_digest(fail, &key.sign(b""));
    assert_eq!(cause(verdict.unwrap_err()), "disk on fire");
}

#[test]
fn a_stuck_rng_still_gives_each_message_its_own_nonce() {
    let key = signing_key(5);
    for mut rng in stuck_rngs() {
        let nonces = [b"one", b"two"].map(|msg| {
            let signature = key.sign_with_rng(&mut rng, msg);
            key.verifying_key().verify(msg, &signature).unwrap();
            // k = s + (r + s)d.
            *signature.s() + (*signature.r() + *signature.s()) * **key.as_nonzero_scalar()
        });
        assert_ne!(nonces[0], nonces[1]);
    }
    assert!(cause(key.try_sign_with_rng(&mut FailingRng, b"").unwrap_err()).contains("random"));
}

#[test]
fn key_generation_skips_numbers_outside_1_to_n_minus_2() {
    let draws = [[0; 32], [0xff; 32], N, n_minus(1), n_minus(2)].concat();
    let key = generate_secret_key(&mut FixedRng::new(&draws)).unwrap();
    assert_eq!(key.to_bytes(), n_minus(2));
    assert!(generate_secret_key(&mut FailingRng).is_err());
    for mut rng in stuck_rngs() {
        assert!(generate_secret_key(&mut rng).is_err());
    }
}

#[test]
fn private_keys_outside_1_to_n_minus_2_cannot_sign() {
    for d in [[0; 32], n_minus(1), N, [0xff; 32]] {
        assert!(cause(SigningKey::from_slice("", &d).unwrap_err()).contains("[1, n-2]"));
    }
    for d in [zero_key(), SecretKey::from_slice(&n_minus(1)).unwrap()] {
        assert!(cause(SigningKey::new("", &d).unwrap_err()).contains("[1, n-2]"));
    }
    for len in [0, 31, 33] {
        assert!(cause(SigningKey::from_slice("", &vec![1; len]).unwrap_err()).contains("32 bytes"));
    }
}

#[test]
fn the_identity_and_points_off_the_curve_cannot_verify() {
    assert!(VerifyingKey::from_affine("", AffinePoint::IDENTITY).is_err());
    assert!(VerifyingKey::new("", identity_key()).is_err());
    for bytes in [&[][..], &[0], &[4; 64], &[4; 65]] {
        assert!(cause(VerifyingKey::from_sec1_bytes("", bytes).unwrap_err()).contains("curve"));
    }
}

#[test]
fn a_prehash_must_be_32_bytes() {
    let key = signing_key(6);
    let signature = key.sign_prehash(&[0; 32]).unwrap();
    for digest in [&[][..], &[0; 31], &[0; 33]] {
        assert!(cause(key.sign_prehash(digest).unwrap_err()).contains("32 bytes"));
        assert!(
            key.verifying_key()
                .verify_prehash(digest, &signature)
                .is_err()
        );
    }
}

#[test]
fn an_id_that_is_not_utf8_is_kept_exactly_and_never_shown_as_empty() {
    let key = SigningKey::with_id_bytes(b"\xffa", &secret_key(7)).unwrap();
    assert_eq!((key.id_bytes(), key.distid()), (&b"\xffa"[..], "\u{fffd}a"));
    let lookalike = SigningKey::new(key.distid(), &secret_key(7)).unwrap();
    assert_eq!(lookalike.id_bytes(), "\u{fffd}a".as_bytes());
    assert_ne!(lookalike.za(), key.za());
}

#[test]
fn x509_certs_builder_gets_der_under_sm2_with_sm3() {
    use der::{Encode, asn1::UtcTime};
    use std::time::Duration;
    use x509_cert::{
        builder::{Builder, CertificateBuilder, profile::cabf::Root},
        name::Name,
        spki::SubjectPublicKeyInfo,
        time::Validity,
    };

    let key = signing_key(8);
    let name: Name = "CN=Root,O=Example,C=CN".parse().unwrap();
    let [from, to] = [1 << 30, 1 << 31]
        .map(|secs| UtcTime::from_unix_duration(Duration::from_secs(secs)).unwrap());
    let builder = CertificateBuilder::new(
        Root::new(false, name).unwrap(),
        1u32.into(),
        Validity::new(from.into(), to.into()),
        SubjectPublicKeyInfo::from_key(key.verifying_key()).unwrap(),
    );
    let certificate = builder.unwrap().build(&key).unwrap();

    let algorithm = certificate.signature_algorithm().to_der().unwrap();
    assert_eq!(algorithm, hex_literal::hex!("300a 0608 2a811ccf55018375"));
    let point = key.verifying_key().to_sec1_bytes();
    let oracle = rustcrypto_sm2::dsa::VerifyingKey::from_sec1_bytes(DEFAULT_ID, &point).unwrap();
    let signature = rustcrypto_sm2::dsa::Signature::from_der(certificate.signature().raw_bytes());
    let signed = certificate.tbs_certificate().to_der().unwrap();
    oracle.verify(&signed, &signature.unwrap()).unwrap();
}

#[cfg(feature = "serde")]
#[test]
fn a_der_signature_is_upper_case_hex_in_json() {
    let json = r#""300702010102020080""#;
    let signature: DerSignature = serde_json::from_str(json).unwrap();
    assert_eq!(signature.as_bytes(), [0x30, 7, 2, 1, 1, 2, 2, 0, 0x80]);
    assert_eq!(serde_json::to_string(&signature).unwrap(), json);
    assert!(serde_json::from_str::<DerSignature>(r#""3000""#).is_err());
}

proptest! {
    #![proptest_config(proptest_config(256))]

    #[test]
    fn altered_der_is_read_as_rustcrypto_reads_it(
        seed: u64,
        zeros in 0..32usize,
        at in 0..72usize,
        byte: u8,
    ) {
        let mut raw = SeededRng(seed).array::<64>();
        raw[..zeros].fill(0);
        raw[31] |= 1;
        let mut der = Signature::from_slice(&raw).unwrap().to_der().to_vec();
        if let Some(target) = der.get_mut(at) {
            *target = byte;
        }
        let theirs = rustcrypto_sm2::dsa::Signature::from_der(&der).map(|s| s.to_bytes());
        prop_assert_eq!(Signature::from_der(&der).map(|s| s.to_bytes()).ok(), theirs.ok());
    }
}
