//! What a certificate authority handles: certificates, requests and enveloped keys.

#![no_main]

use rustcrypto_sm2::{self as oracle, dsa::signature::Verifier, pkcs8::DecodePublicKey};
use shangmi_fuzz::{Input, is_in_range};
use shangmi_sm2::{
    PublicKey, keys,
    x509::{
        self,
        x509_cert::{
            Certificate,
            der::{
                Decode, Encode,
                asn1::{AnyRef, BitStringRef},
            },
            request::CertReq,
            spki::SubjectPublicKeyInfoOwned,
        },
    },
};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let input = &mut Input(data);
    input.pick(&[certificate, request, received_envelope, sealed_envelope])(input);
});

fn certificate(input: &mut Input) {
    let (issuer, id, file) = (
        input.field(),
        String::from_utf8_lossy(input.field()),
        input.0,
    );
    let found = keys::read_public_key(file).ok();
    if let Ok(certificate) = Certificate::from_der(file) {
        check_key(
            found,
            certificate.tbs_certificate().subject_public_key_info(),
        );
    }
    let Ok(issuer) = PublicKey::from_sec1_bytes(issuer) else {
        return;
    };
    if x509::verify_certificate_der(file, &issuer, &*id).is_ok() {
        check_signature(&issuer, &id, file);
    }
}

fn request(input: &mut Input) {
    let (id, file) = (String::from_utf8_lossy(input.field()), input.0);
    let found = keys::read_public_key(file).ok();
    if let Ok(request) = CertReq::from_der(file) {
        check_key(found, &request.info.public_key);
    }
    if x509::verify_request_der(file, &*id).is_ok() {
        // The key that a caller takes from the file is the one that signed it.
        check_signature(&found.unwrap(), &id, file);
    }
}

/// Our reader and `x509-cert` must not find different keys in one file.
fn check_key(found: Option<PublicKey>, spki: &SubjectPublicKeyInfoOwned) {
    let spki = spki.to_der().unwrap();
    assert!(found.is_none() || found == keys::read_public_key(&spki).ok());
    if let (Some(found), Ok(theirs)) = (found, oracle::PublicKey::from_public_key_der(&spki)) {
        assert_eq!(found.to_sec1_bytes(), theirs.to_sec1_bytes());
    }
}

/// A signature that we accept must satisfy RustCrypto too.
fn check_signature(key: &PublicKey, id: &str, file: &[u8]) {
    let parts = Vec::<AnyRef>::from_der(file).unwrap();
    let [signed, _algorithm, signature] = parts.try_into().unwrap();
    let signature: BitStringRef = signature.decode_as().unwrap();
    let key = oracle::dsa::VerifyingKey::from_sec1_bytes(id, &key.to_sec1_bytes()).unwrap();
    let signature = oracle::dsa::Signature::from_der(signature.as_bytes().unwrap()).unwrap();
    key.verify(&signed.to_der().unwrap(), &signature).unwrap();
}

/// Any bytes as an envelope for any recipient.
fn received_envelope(input: &mut Input) {
    let Some(recipient) = input.secret_key() else {
        return;
    };
    match keys::open_envelope(input.0, &recipient) {
        Ok(key) => {
            assert!(is_in_range(&key));
            assert!(keys::read_secret_key(input.0, None).is_err());
        }
        Err(error) => assert!(!error.to_string().is_empty()),
    }
}

/// A key that is sealed, and then perhaps altered.
fn sealed_envelope(input: &mut Input) {
    let (Some(recipient), Some(key)) = (input.secret_key(), input.secret_key()) else {
        return;
    };
    let seal = input.pick(&[keys::seal_envelope, keys::seal_device_envelope]);
    let envelope = seal(&mut input.rng(), &key, &recipient.public_key()).unwrap();
    let forged = input.damage(&envelope);
    match keys::open_envelope(&forged, &recipient) {
        Ok(found) => assert_eq!(found, key),
        Err(_) => assert_ne!(forged, envelope),
    }
}
