//! ASN.1 that the vectors lack: rarer forms of SM2 keys, and things that are no SM2 key.

use crate::common::*;
use shangmi_sm2::keys::{self, ErrorKind::*};
use testkit::unhex;

#[test]
fn sm2_may_be_named_as_the_algorithm() {
    let null = tlv(5, &[]);
    for named in [
        algorithm(SM2, &[]),
        algorithm(SM2, &null),
        algorithm("1.2.156.10197.1.301.1", &oid(SM2)),
    ] {
        assert_eq!(
            keys::read_secret_key(&pkcs8(&named), None),
            Ok(secret(sample(), "d"))
        );
    }
}

#[test]
fn the_public_half_of_a_version_2_key_is_checked() {
    let read = |half: &[u8]| {
        let sec1 = sequence(&[&integer(1), &octets(&sample().bytes("d"))]);
        let (attributes, half) = (tlv(0xa0, &[]), tlv(0x81, &[&[0], half].concat()));
        let named = algorithm(EC_KEY, &oid(SM2));
        let der = sequence(&[&integer(1), &named, &octets(&sec1), &attributes, &half]);
        keys::read_secret_key(&der, None)
    };
    assert_eq!(read(&point(sample())), Ok(secret(sample(), "d")));
    assert_refused(
        read(&point(case("bc_spki.pem"))),
        Mismatch,
        "does not match",
    );
}

#[test]
fn a_number_may_grow_only_by_zeros() {
    let read =
        |number: &[u8]| keys::read_secret_key(&sequence(&[&integer(1), &octets(number)]), None);
    let d = sample().bytes("d");
    assert_eq!(read(&[&[0], &d[..]].concat()), Ok(secret(sample(), "d")));
    assert_refused(read(&[&[1], &d[..]].concat()), InvalidKey, "out of range");
    assert_refused(read(&[]), InvalidKey, "out of range");
}

#[test]
fn the_number_may_be_an_integer() {
    let d = report("report-043").bytes("d");
    let expected = Ok(secret(report("report-043"), "d"));
    let sec1 = |digits: &[u8]| sequence(&[&integer(1), &tlv(2, digits)]);
    // Its top bit is set, so DER has a sign byte, which some leave out.
    for der in [sec1(&[&[0], &d[..]].concat()), sec1(&d)] {
        let wrapped = sequence(&[&integer(0), &algorithm(EC_KEY, &oid(SM2)), &octets(&der)]);
        assert_eq!(keys::read_secret_key(&der, None), expected);
        assert_eq!(keys::read_secret_key(&wrapped, None), expected);
    }
    assert_refused(
        keys::read_secret_key(&sec1(&d[..31]), None),
        InvalidKey,
        "out of range",
    );
}

#[test]
fn each_explicit_parameter_must_be_sm2s() {
    let der = file("openssl_sec1_explicit.der");
    // The ends of the field's type, p, a, b, the generator, n and the cofactor.
    for end in [
        "ce3d0101",
        "00ffffffffffffffff",
        "fffffffc",
        "4d940e93",
        "2139f0a0",
        "39d54123",
        "23020101",
    ] {
        let mut altered = der.clone();
        altered[position(&der, &unhex(end)) + end.len() / 2 - 1] ^= 2;
        assert_refused(
            keys::read_secret_key(&altered, None),
            NotSm2,
            "explicit parameters",
        );
    }
}

#[test]
fn other_keys_are_named() {
    for (named, words) in [
        (algorithm(EC_KEY, &oid("1.3.132.0.10")), "secp256k1"),
        (
            algorithm(EC_KEY, &oid("1.3.36.3.3.2.8.1.1.7")),
            "OID 1.3.36.3.3.2.8.1.1.7",
        ),
        (algorithm(EC_KEY, &[]), "does not name"),
        (algorithm(SM2, &oid("1.2.840.10045.3.1.7")), "P-256"),
        (algorithm("1.2.840.113549.1.1.1", &tlv(5, &[])), "RSA"),
        (algorithm("1.3.101.112", &[]), "Ed25519"),
    ] {
        assert_refused(keys::read_secret_key(&pkcs8(&named), None), NotSm2, words);
        let spki = sequence(&[&named, &bits(&point(sample()))]);
        assert_refused(keys::read_public_key(&spki), NotSm2, words);
    }
}

#[test]
fn other_structures_are_named() {
    let (number, bytes, empty) = (integer(3), octets(&[7; 32]), sequence(&[]));
    let pkcs7 = algorithm("1.2.840.113549.1.7.2", &tlv(0xa0, &empty));
    for (der, kind, words) in [
        (sequence(&[&number[..]; 9]), NotSm2, "RSA"),
        (sequence(&[&number, &number]), WrongKind, "signature"),
        (
            sequence(&[&number, &number, &bytes, &bytes]),
            WrongKind,
            "ciphertext",
        ),
        (
            sequence(&[&number, &pkcs7, &empty]),
            Unsupported,
            "PKCS #12",
        ),
        (pkcs7.clone(), Unsupported, "PKCS #7"),
        (file("gmsm_enveloped.der"), WrongKind, "open_envelope"),
        (sequence(&[&bytes, &bytes]), Malformed, "not that of a key"),
        (sequence(&[&number, &bytes]), Malformed, "not that of a key"),
    ] {
        assert_refused(keys::read_secret_key(&der, None), kind, words);
        assert_refused(
            keys::read_secret_key(pem("PRIVATE KEY", &der).as_bytes(), None),
            kind,
            words,
        );
    }
    let ssh = pem("OPENSSH PRIVATE KEY", b"openssh-key-v1");
    assert_refused(keys::read_secret_key(ssh.as_bytes(), None), NotSm2, "SSH");
}
