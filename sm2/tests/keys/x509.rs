//! Signatures on certificates and requests.

use crate::common::*;
use shangmi_sm2::{
    DEFAULT_ID,
    dsa::{Signature, SigningKey, signature::Signer},
    keys,
    pkcs8::der::{Decode, Encode, pem::decode_vec},
    x509::{
        Error, verify_certificate, verify_request,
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
    if case.text("kind") == "csr" {
        return verify_request(&CertReq::from_der(der).unwrap(), id);
    }
    let issuer = keys::read_public_key(&case.bytes("issuer_data")).unwrap();
    verify_certificate(&Certificate::from_der(der).unwrap(), &issuer, id)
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
        verify_certificate(&root, &public(sample()), DEFAULT_ID),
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
        let request = CertReq::from_der(&sequence(&[&signed, &named, &bits(signature)])).unwrap();
        assert_eq!(verify_request(&request, DEFAULT_ID), expected);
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
        verify_request(&request(), [0; 8191]),
        Err(Error::Verification)
    );
    assert_eq!(verify_request(&request(), [0; 8192]), Err(Error::IdTooLong));
}

#[test]
fn the_signature_covers_a_certificates_fields_and_not_their_spelling() {
    let case = case("openssl_leaf.der");
    let certificate = Certificate::from_der(&der(case)).unwrap();
    let signed = certificate.tbs_certificate();
    // The same start as a GeneralizedTime, which spells out the century.
    let validity = signed.validity().to_der().unwrap();
    let (from, to) = validity[4..].split_at(13);
    let from = tlv(0x18, &[b"20", from].concat());
    let fields = signed.to_der().unwrap().split_off(4);
    let respelled = sequence(&[
        &sequence(&[&replace(&fields, &validity, &sequence(&[&from, to]))]),
        &certificate.signature_algorithm().to_der().unwrap(),
        &certificate.signature().to_der().unwrap(),
    ]);
    assert_eq!(verify(case, &respelled, DEFAULT_ID.as_bytes()), Ok(()));
}
