//! Signatures on certificates and requests.

use crate::common::*;
use shangmi_sm2::{
    DEFAULT_ID,
    dsa::{Signature, SigningKey, signature::Signer},
    keys,
    pkcs8::der::{Decode, Encode, pem::decode_vec},
    x509::{
        self, Error, verify_certificate_der, verify_request_der,
        x509_cert::{
            Certificate,
            builder::{Builder, CertificateBuilder, RequestBuilder, profile::cabf::Root},
            name::Name,
            request::CertReq,
            time::{Time, Validity},
        },
    },
};
use testkit::Case;

const SM2_WITH_SM3: &str = "1.2.156.10197.1.501";

fn der(case: &Case) -> Vec<u8> {
    let data = case.bytes("data");
    decode_vec(&data).map_or(data.clone(), |(_, der)| der)
}

fn verify(case: &Case, der: &[u8], id: &[u8]) -> Result<(), Error> {
    if matches!(case.text("kind"), "csr" | "request") {
        return verify_request_der(der, id);
    }
    let issuer = keys::read_public_key(&case.bytes("issuer_data")).unwrap();
    verify_certificate_der(der, &issuer, id)
}

/// `data` with the first `old` replaced.
fn replace(data: &[u8], old: &[u8], new: &[u8]) -> Vec<u8> {
    let start = position(data, old);
    [&data[..start], new, &data[start + old.len()..]].concat()
}

fn signer() -> SigningKey {
    SigningKey::new(DEFAULT_ID, &secret(sample(), "d")).unwrap()
}

fn name() -> Name {
    "CN=Root,O=Example,C=CN".parse().unwrap()
}

fn request() -> CertReq {
    RequestBuilder::new(name())
        .unwrap()
        .build::<_, Signature>(&signer())
        .unwrap()
}

#[test]
fn the_vectors_verify_under_their_own_id_alone() {
    let cases: Vec<_> = CASES.iter().filter(|case| case.has("user_id")).collect();
    assert_eq!(cases.len(), 13);
    for case in cases {
        for id in [DEFAULT_ID.as_bytes(), b""] {
            let is_valid = case.is_valid() && id == case.bytes("user_id");
            let expected = is_valid.then_some(()).ok_or(Error::Verification);
            assert_eq!(verify(case, &der(case), id), expected, "{}", case.id());
        }
    }
}

#[test]
fn a_built_certificate_has_a_der_signature_under_sm2s_oid() {
    let [from, to] =
        ["2026-01-01T00:00:00Z", "2036-01-01T00:00:00Z"].map(|time| time.parse::<Time>().unwrap());
    let (profile, spki) = (Root::new(false, name()).unwrap(), request().info.public_key);
    let builder = CertificateBuilder::new(profile, 1u32.into(), Validity::new(from, to), spki);
    let root = builder.unwrap().build::<_, Signature>(&signer()).unwrap();

    let signed = root.tbs_certificate().to_der().unwrap();
    let signature = bits(signer().sign(&signed).to_der().as_bytes());
    assert_eq!(
        root.to_der().unwrap(),
        sequence(&[&signed, &algorithm(SM2_WITH_SM3, &[]), &signature])
    );
    assert_eq!(
        verify_certificate_der(&root.to_der().unwrap(), &public(sample()), DEFAULT_ID),
        Ok(())
    );
}

#[test]
fn a_requests_algorithm_and_signature_must_be_well_formed() {
    let signed = request().info.to_der().unwrap();
    let signature: Signature = signer().sign(&signed);
    let (raw, der) = (signature.to_vec(), signature.to_der().to_vec());
    for (named, signature, expected) in [
        (algorithm(SM2_WITH_SM3, &[]), &der, Ok(())),
        (algorithm(SM2_WITH_SM3, &tlv(5, &[])), &der, Ok(())),
        (
            algorithm(SM2_WITH_SM3, &integer(1)),
            &der,
            Err(Error::OtherAlgorithm),
        ),
        (
            algorithm("1.2.840.10045.4.3.2", &[]),
            &der,
            Err(Error::OtherAlgorithm),
        ),
        (
            algorithm(SM2_WITH_SM3, &[]),
            &raw,
            Err(Error::MalformedSignature),
        ),
    ] {
        let request = sequence(&[&signed, &named, &bits(signature)]);
        assert_eq!(verify_request_der(&request, DEFAULT_ID), expected);
    }
}

#[test]
fn a_certificates_two_algorithms_must_agree() {
    let case = case("openssl_leaf.der");
    let altered = replace(&der(case), &oid(SM2_WITH_SM3), &oid("1.2.156.10197.1.502"));
    assert_eq!(
        verify(case, &altered, DEFAULT_ID.as_bytes()),
        Err(Error::AlgorithmMismatch)
    );
}

#[test]
fn a_request_for_another_curve_is_named() {
    let case = case("bc_csr.pem");
    let altered = replace(&der(case), &oid(SM2), &oid("1.2.840.10045.3.1.7"));
    let error = verify(case, &altered, b"").unwrap_err();
    assert_eq!(error.to_string(), "this key is for P-256, not SM2");
}

#[test]
fn an_id_has_at_most_8191_bytes() {
    assert_eq!(
        verify_request_der(&request().to_der().unwrap(), [0; 8191]),
        Err(Error::Verification)
    );
    assert_eq!(
        verify_request_der(&request().to_der().unwrap(), [0; 8192]),
        Err(Error::IdTooLong)
    );
}

#[test]
fn the_signature_covers_the_bytes_received_however_they_are_spelled() {
    for case in reports(&["certificate", "request", "tls_chain"], 11) {
        let expected = case.is_valid().then_some(()).ok_or(Error::Verification);
        let verdict = verify(case, &der(case), &case.bytes("user_id"));
        assert_eq!(verdict, expected, "{}", case.id());
    }
}

#[test]
fn long_no_bit_of_a_certificate_or_request_can_change() {
    for case in [case("openssl_leaf.der"), case("bc_csr.pem")] {
        let (der, id) = (der(case), case.bytes("user_id"));
        assert_eq!(verify(case, &der, &id), Ok(()));
        for place in 0..der.len() {
            let mut altered = der.clone();
            altered[place] ^= 1 << (place % 8);
            assert!(verify(case, &altered, &id).is_err(), "byte {place}");
        }
    }
}

#[test]
fn other_data_is_named() {
    let (leaf, csr) = (case("openssl_leaf.der"), case("bc_csr.pem"));
    for (case, other, error) in [
        (leaf, csr, Error::NotCertificate),
        (csr, leaf, Error::NotRequest),
    ] {
        let own = der(case);
        for data in [&der(other), &own[..200], &[&own[..], &[0]].concat(), &[]] {
            assert_eq!(verify(case, data, b""), Err(error));
        }
        for text in [pem("CERTIFICATE", &own), base64(&own), hex(&own)] {
            assert_eq!(verify(case, text.as_bytes(), b""), Err(Error::StillText));
        }
    }
}

#[test]
#[expect(deprecated)]
fn the_deprecated_calls_check_parsed_values() {
    let case = case("openssl_leaf.der");
    let leaf = Certificate::from_der(&der(case)).unwrap();
    let issuer = keys::read_public_key(&case.bytes("issuer_data")).unwrap();
    for (id, expected) in [(DEFAULT_ID, Ok(())), ("", Err(Error::Verification))] {
        assert_eq!(x509::verify_certificate(&leaf, &issuer, id), expected);
        assert_eq!(x509::verify_request(&request(), id), expected);
    }
}
