//! Files that hold more than one thing.

use crate::common::*;
use shangmi_sm2::keys::{self, ErrorKind::*};

const KEY: &str = "openssl_leaf_key.pem";
const LEAF: &str = "openssl_leaf.pem";
const ROOT: &str = "openssl_root.pem";

fn bundle(names: &[&str]) -> Vec<u8> {
    names.iter().flat_map(|name| file(name)).collect()
}

#[test]
fn a_key_loads_beside_its_certificate_and_that_ones_issuers() {
    for names in [
        &[KEY, LEAF][..],
        &[LEAF, KEY],
        &[ROOT, KEY, LEAF],
        &[LEAF, LEAF, ROOT, KEY],
    ] {
        let data = bundle(names);
        assert_eq!(
            keys::read_secret_key(&data, None),
            Ok(secret(case(KEY), "d"))
        );
        assert_eq!(keys::read_public_key(&data), Ok(public(case(LEAF))));
    }
}

#[test]
fn a_key_loads_beside_its_public_key_in_der() {
    let data = bundle(&["openssl_spki.der", "openssl_sec1.der"]);
    assert_eq!(
        keys::read_secret_key(&data, None),
        Ok(secret(sample(), "d"))
    );
}

#[test]
fn a_chain_gives_the_leafs_key_in_either_order() {
    for names in [[LEAF, ROOT], [ROOT, LEAF]] {
        assert_eq!(
            keys::read_public_key(&bundle(&names)),
            Ok(public(case(LEAF)))
        );
    }
}

#[test]
fn the_public_key_beside_an_encrypted_key_needs_no_password() {
    let data = bundle(&["openssl_enc_sm4_sha256.pem", LEAF]);
    assert_eq!(keys::read_public_key(&data), Ok(public(case(LEAF))));
}

#[test]
fn two_private_keys_are_refused() {
    for other in [KEY, "bc_sec1_ec_label.pem", "openssl_enc_sm4_sha256.pem"] {
        let data = bundle(&[KEY, LEAF, other]);
        assert_refused(
            keys::read_secret_key(&data, None),
            SeveralKeys,
            "more than one private",
        );
        assert_refused(
            keys::read_public_key(&data),
            SeveralKeys,
            "more than one private",
        );
    }
}

#[test]
fn another_keys_certificate_is_refused() {
    for other in [ROOT, "bc_leaf.pem", "bc_csr.pem", "bc_spki.pem"] {
        let data = bundle(&[KEY, other]);
        assert_refused(
            keys::read_secret_key(&data, None),
            Mismatch,
            "does not match",
        );
        assert_refused(keys::read_public_key(&data), Mismatch, "does not match");
    }
    let data = bundle(&[KEY, LEAF, "bc_leaf.pem"]);
    assert_refused(
        keys::read_secret_key(&data, None),
        SeveralKeys,
        "more than one key",
    );
    assert_refused(
        keys::read_public_key(&data),
        SeveralKeys,
        "more than one key",
    );
}

#[test]
fn unrelated_blocks_are_passed_over() {
    let others = pem("DH PARAMETERS", b"any") + &pem("X509 CRL", b"thing");
    let key = keys::read_secret_key((others.clone() + &text(KEY)).as_bytes(), None);
    assert_eq!(key, Ok(secret(case(KEY), "d")));
    assert_refused(
        keys::read_public_key(others.as_bytes()),
        WrongKind,
        "none of the PEM blocks",
    );
}

#[test]
fn a_parameters_block_must_name_sm2_and_is_no_key() {
    let p256 = pem("EC PARAMETERS", &oid("1.2.840.10045.3.1.7")) + &text(KEY);
    assert_refused(
        keys::read_secret_key(p256.as_bytes(), None),
        NotSm2,
        "P-256",
    );
    let alone = pem("SM2 PARAMETERS", &oid(SM2));
    assert_refused(
        keys::read_secret_key(alone.as_bytes(), None),
        WrongKind,
        "parameters but no key",
    );
    assert_refused(
        keys::read_public_key(alone.as_bytes()),
        WrongKind,
        "parameters but no key",
    );
}

/// A certificate with no version field, and nothing in the fields that reading a key ignores.
fn certificate(issuer: &[u8], subject: &[u8], spki: &[u8]) -> Vec<u8> {
    let [empty, issuer, subject] = [&[], issuer, subject].map(|contents| tlv(0x30, contents));
    let signed = sequence(&[&integer(1), &empty, &issuer, &empty, &subject, spki]);
    sequence(&[&signed, &empty, &bits(&[])])
}

#[test]
fn an_issuer_may_have_any_kind_of_key() {
    let rsa = sequence(&[&algorithm("1.2.840.113549.1.1.1", &[]), &bits(&[])]);
    let leaf = certificate(b"CA", b"leaf", &file("openssl_spki.der"));
    let data = [certificate(b"CA", b"CA", &rsa), leaf].concat();
    assert_eq!(keys::read_public_key(&data), Ok(public(sample())));
}

#[test]
fn certificates_that_issue_each_other_have_no_leaf() {
    let spki = file("bc_spki_explicit.der");
    let ring = [
        certificate(b"A", b"B", &spki),
        certificate(b"B", b"A", &spki),
    ]
    .concat();
    let data = [file("openssl_sec1.der"), ring].concat();
    assert_refused(
        keys::read_secret_key(&data, None),
        SeveralKeys,
        "more than one key",
    );
}

#[test]
fn a_pem_block_inside_a_certificate_is_not_its_key() {
    let data = certificate(b"CA", &file("bc_spki.pem"), &file("openssl_spki.der"));
    assert_eq!(keys::read_public_key(&data), Ok(public(sample())));
}
