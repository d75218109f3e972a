use crate::common::Pki;
use rustls::{
    Error, InconsistentKeys, SignatureScheme,
    pki_types::{CertificateDer, pem::PemObject},
    sign::CertifiedKey,
};
use shangmi_sm2::{
    dsa::{
        Signature, SigningKey, VerifyingKey,
        signature::{Signer, Verifier},
    },
    keys,
    x509::x509_cert::{
        Certificate,
        der::{Decode, Encode},
    },
};
use sm_rustls::{SM2SIG_SM3, load_key, provider};
use testkit::Case;

/// As RFC 8998 gives them.
const HANDSHAKE_ID: &str = "TLSv1.3+GM+Cipher+Suite";
const CERTIFICATE_ID: &str = "1234567812345678";

fn cases(kind: &str) -> Vec<Case> {
    let mut cases = testkit::cases(include_str!("../../../sm2/tests/vectors/keys.json"));
    cases.retain(|case| case.text("kind") == kind);
    assert!(!cases.is_empty());
    cases
}

#[test]
fn key_files_of_other_libraries_load_or_say_why_not() {
    for case in cases("private") {
        let password = case
            .has("password")
            .then(|| case.text("password").as_bytes());
        match load_key(&case.bytes("data"), password) {
            Ok(key) if case.is_valid() => {
                let point = [vec![4], case.bytes("x"), case.bytes("y")].concat();
                assert!(key.public_key().unwrap().ends_with(&point), "{}", case.id());
            }
            Err(Error::Other(cause)) if !case.is_valid() => assert!(cause.0.is::<keys::Error>()),
            outcome => panic!("{}: {outcome:?}", case.id()),
        }
    }
}

#[test]
fn a_key_for_another_certificate_is_refused_when_it_is_configured() {
    let pki = Pki::new();
    let (chain, key) = (pki.server.chain().unwrap(), pki.client.key_der().unwrap());
    let error = CertifiedKey::from_der(chain, key, &provider()).unwrap_err();
    assert_eq!(error, InconsistentKeys::KeyMismatch.into());
}

#[test]
fn a_key_signs_only_as_sm2sig_sm3_under_the_handshake_id() {
    let server = Pki::new().server;
    let key = load_key(server.key_der().unwrap().secret_der(), None).unwrap();
    let ecdsa = SignatureScheme::ECDSA_NISTP256_SHA256;
    assert!(key.choose_scheme(&[ecdsa]).is_none());

    let signer = key.choose_scheme(&[ecdsa, SM2SIG_SM3]).unwrap();
    let signature = Signature::from_der(&signer.sign(b"transcript").unwrap()).unwrap();
    let verifier = VerifyingKey::new(HANDSHAKE_ID, server.key.public_key()).unwrap();
    assert!(verifier.verify(b"transcript", &signature).is_ok());
}

#[test]
fn a_keys_debug_output_hides_it() {
    let hex = "3945208f7b2144b13f36e38ac6d39f95889393692860b51a42fb81ef4df7c5b8";
    let debug = format!("{:?}", load_key(hex.as_bytes(), None).unwrap()).to_lowercase();
    assert!(
        !debug.contains(&hex[..16]) && !debug.contains("57, 69, 32, 143"),
        "{debug}"
    );
}

#[test]
fn certificates_and_handshakes_each_take_their_own_id_alone() {
    let algorithms = provider().signature_verification_algorithms;
    let key = Pki::new().server.key;
    let point = key.public_key().to_sec1_bytes();
    for id in [HANDSHAKE_ID, CERTIFICATE_ID, ""] {
        let signature = SigningKey::new(id, &key).unwrap().sign(b"signed").to_der();
        for (group, own_id) in [
            (algorithms.all, CERTIFICATE_ID),
            (algorithms.mapping[0].1, HANDSHAKE_ID),
        ] {
            for algorithm in group {
                let verdict = algorithm.verify_signature(&point, b"signed", signature.as_bytes());
                assert_eq!(verdict.is_ok(), id == own_id, "{id} for {own_id}");
            }
        }
    }
}

#[test]
fn certificates_of_other_libraries_verify_under_the_default_id() {
    let algorithms = provider().signature_verification_algorithms.all;
    let parse = |data: Vec<u8>| {
        let der = CertificateDer::from_pem_slice(&data).unwrap_or_else(|_| data.into());
        Certificate::from_der(&der).unwrap()
    };
    for case in cases("certificate") {
        let [certificate, issuer] = ["data", "issuer_data"].map(|field| parse(case.bytes(field)));
        let key = issuer.tbs_certificate().subject_public_key_info();
        let identifier = certificate.signature_algorithm().to_der().unwrap();
        let algorithm = algorithms
            .iter()
            .find(|a| *a.signature_alg_id() == identifier[2..])
            .unwrap();
        assert_eq!(
            *algorithm.public_key_alg_id(),
            key.algorithm.to_der().unwrap()[2..]
        );

        let verdict = algorithm.verify_signature(
            key.subject_public_key.raw_bytes(),
            &certificate.tbs_certificate().to_der().unwrap(),
            certificate.signature().raw_bytes(),
        );
        let expected = case.is_valid() && case.bytes("user_id") == CERTIFICATE_ID.as_bytes();
        assert_eq!(verdict.is_ok(), expected, "{}", case.id());
    }
}

#[test]
fn the_signature_algorithm_may_have_null_parameters() {
    use shangmi_sm2::x509::x509_cert::der::Any;
    let mut identifier = Pki::new().root.certificate.signature_algorithm().clone();
    identifier.parameters = Some(Any::null());
    let identifier = identifier.to_der().unwrap();
    let algorithms = provider().signature_verification_algorithms.all;
    assert!(
        algorithms
            .iter()
            .any(|a| *a.signature_alg_id() == identifier[2..])
    );
}
