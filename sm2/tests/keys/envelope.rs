//! GM/T 0009 enveloped keys.

use crate::common::*;
use shangmi_sm2::{
    SecretKey,
    keys::{self, Error, ErrorKind::*},
    pke::{EncryptingKey, Format},
};
use shangmi_sm4::{
    Sm4,
    cipher::{Array, BlockCipherEncrypt, KeyInit},
};
use testkit::{FailingRng, FixedRng, SeededRng};

const SM4_ECB: &str = "1.2.156.10197.1.104.1";

fn recipient() -> SecretKey {
    secret(case("gmsm_enveloped.der"), "recipient_d")
}

/// An envelope for the sample key, field by field, with `plaintext` as its encrypted part.
fn envelope(cipher: &str, plaintext: &[u8]) -> Vec<u8> {
    let mut rng = SeededRng(1);
    let sm4_key = rng.array::<16>();
    let wrapped =
        EncryptingKey::new(recipient().public_key()).encrypt_as(&mut rng, Format::Asn1, &sm4_key);
    let mut d = plaintext.to_vec();
    Sm4::new(&sm4_key.into()).encrypt_blocks(Array::slice_as_chunks_mut(&mut d).0);
    sequence(&[
        &algorithm(cipher, &tlv(5, &[])),
        &wrapped.unwrap(),
        &bits(&point(sample())),
        &bits(&d),
    ])
}

fn open(data: &[u8]) -> Result<SecretKey, Error> {
    keys::open_envelope(data, &recipient())
}

#[test]
fn a_sealed_key_is_laid_out_as_the_standard_says() {
    let sealed = keys::seal_envelope(
        &mut SeededRng(1),
        &secret(sample(), "d"),
        &recipient().public_key(),
    );
    assert_eq!(sealed, Ok(envelope(SM4_ECB, &sample().bytes("d"))));
}

#[test]
fn an_envelope_opens_from_any_container() {
    let case = case("gmsm_enveloped.der");
    let der = case.bytes("data");
    for text in [base64(&der), hex(&der), pem("SM2 ENVELOPED KEY", &der)] {
        assert_eq!(open(text.as_bytes()), Ok(secret(case, "d")));
    }
    let with_stranger = pem("SM2 ENVELOPED KEY", &der) + &text("bc_leaf.pem");
    assert_refused(open(with_stranger.as_bytes()), Mismatch, "certificate");
}

#[test]
fn the_number_may_be_padded_or_64_bytes_wide() {
    let d = &sample().bytes("d")[..];
    for plaintext in [d.to_vec(), [d, &[16; 16]].concat(), [&[0; 32], d].concat()] {
        for cipher in [SM4_ECB, "1.2.156.10197.1.104"] {
            assert_eq!(
                open(&envelope(cipher, &plaintext)),
                Ok(secret(sample(), "d"))
            );
        }
    }
    for plaintext in [vec![0; 32], [d, &[15; 16]].concat(), [d, d].concat()] {
        assert_refused(
            open(&envelope(SM4_ECB, &plaintext)),
            Mismatch,
            "does not match",
        );
    }
}

#[test]
fn other_ciphers_and_other_files_are_named() {
    assert_refused(
        open(&envelope("1.2.156.10197.1.102.1", &[0; 32])),
        Unsupported,
        "1.2.156.10197.1.102.1",
    );
    assert_refused(
        open(&file("openssl_pkcs8.pem")),
        WrongKind,
        "not an enveloped key: call `read_secret_key`",
    );
    assert_refused(
        open(&file("bc_leaf.pem")),
        WrongKind,
        "call `read_public_key`",
    );
}

#[test]
fn sealing_needs_a_sound_random_source() {
    let (key, recipient) = (secret(sample(), "d"), recipient().public_key());
    assert_refused(
        keys::seal_envelope(&mut FailingRng, &key, &recipient),
        Rng,
        "random",
    );
    assert_refused(
        keys::seal_envelope(&mut FixedRng::new(&[0]), &key, &recipient),
        Rng,
        "stuck",
    );
}
