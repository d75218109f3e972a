//! Signatures and ciphertexts as devices write them, in the other order, or still as text.

use crate::common::{FORMATS, decrypting_key, secret_key};
use base64ct::{Base64, Encoding};
use shangmi_sm2::{
    DEFAULT_ID,
    dsa::{
        FormError, Signature, SigningKey, VerifyingKey,
        signature::{self, Signer, Verifier},
    },
    pke::{Cipher, DecryptingKey, Error, Format, convert, hazmat::Decryptor},
};
use std::error::Error as _;
use testkit::{Case, SeededRng};

fn reports(kind: &str, count: usize) -> Vec<Case> {
    let mut cases = testkit::cases(include_str!("../vectors/reports.json"));
    cases.retain(|case| case.text("kind") == kind);
    assert_eq!(cases.len(), count);
    cases
}

/// What the hex or base64 of a report stands for.
fn decode(text: &[u8]) -> Vec<u8> {
    let text: String = str::from_utf8(text).unwrap().split_whitespace().collect();
    base16ct::mixed::decode_vec(&text).unwrap_or_else(|_| Base64::decode_vec(&text).unwrap())
}

/// `bytes` as hex and as base64, in UTF-8 and as Windows saves text.
fn texts(bytes: &[u8]) -> Vec<Vec<u8>> {
    let saved = |text: String| {
        let marked = format!("\u{feff}{text}\r\n");
        let utf16 = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
        [text.into(), marked.into(), utf16]
    };
    [
        base16ct::upper::encode_string(bytes),
        Base64::encode_string(bytes),
    ]
    .map(saved)
    .concat()
}

fn cause(result: signature::Result<Signature>) -> String {
    let error = result.unwrap_err();
    error
        .source()
        .unwrap()
        .downcast_ref::<FormError>()
        .unwrap()
        .to_string()
}

#[test]
fn reported_ciphertexts_are_read_or_named() {
    for case in reports("ciphertext", 10) {
        let key = DecryptingKey::from_slice(&case.bytes("d")).unwrap();
        let mut data = case.bytes("data");
        let expected = case
            .is_valid()
            .then(|| case.bytes("plaintext"))
            .ok_or(Error::Decryption);
        let format = match case.text("group") {
            "device-structure" => Some(Format::Device),
            "asn1-c1c2c3" => Some(Format::Asn1C1C2C3),
            _ => None,
        };
        if let Some(format) = format {
            assert_eq!(key.decrypt_as(format, &data), expected, "{}", case.id());
            // We write the same bytes, less any unused buffer.
            assert!(data.starts_with(&convert(&data, format, format).unwrap()));
        } else {
            assert_eq!(key.decrypt_any(&data), Err(Error::StillText));
            data = decode(&data);
        }
        assert_eq!(key.decrypt_any(&data), expected, "{}", case.id());
    }
}

#[test]
fn every_reader_names_a_ciphertext_that_is_still_text() {
    let key = decrypting_key(1);
    for written in FORMATS {
        let ciphertext = key
            .encrypting_key()
            .encrypt_as(&mut SeededRng(2), written, b"a");
        for text in texts(&ciphertext.unwrap()) {
            assert_eq!(key.decrypt_any(&text), Err(Error::StillText));
            for format in FORMATS {
                assert_eq!(key.decrypt_as(format, &text), Err(Error::StillText));
            }
            let mut out = vec![0; text.len()];
            assert_eq!(
                Decryptor::new(&key).update(&text, &mut out),
                Err(Error::StillText)
            );
        }
    }
}

#[test]
fn a_devices_length_field_must_fit_its_data() {
    let key = decrypting_key(3);
    // The zeros are written, and not left to the buffer.
    let mut buffer = [0xff; 170];
    let sender = key.encrypting_key();
    sender
        .encrypt_into(&mut SeededRng(4), Format::Device, b"abc", &mut buffer)
        .unwrap();
    assert_eq!(key.decrypt_as(Format::Device, &buffer).unwrap(), b"abc");
    for (len, error) in [
        (0, Error::Malformed),
        (4, Error::Decryption),
        (7, Error::Malformed),
        (u32::MAX, Error::Malformed),
    ] {
        buffer[160..164].copy_from_slice(&len.to_le_bytes());
        assert_eq!(key.decrypt_as(Format::Device, &buffer), Err(error));
    }
}

#[test]
fn exactly_one_reading_decrypts() {
    let key = decrypting_key(5);
    for format in FORMATS {
        // With 32 bytes of C2, both orders fit in ASN.1 too.
        let ciphertext = key
            .encrypting_key()
            .encrypt_as(&mut SeededRng(6), format, &[7; 32])
            .unwrap();
        let opened = Cipher::readings(&ciphertext).flat_map(|reading| key.decrypt_cipher(&reading));
        assert_eq!(opened.collect::<Vec<_>>(), [[7; 32]], "{format:?}");
    }
}

#[test]
fn reported_signatures_are_read_or_named() {
    for case in reports("signature", 3) {
        let mut data = case.bytes("data");
        if case.text("group") == "still-text" {
            let error = Signature::from_any(&data).unwrap_err();
            assert!(error.to_string().contains("hex or base64"));
            data = decode(&data);
        } else {
            assert_eq!(
                Signature::from_device_bytes(&data)
                    .unwrap()
                    .to_device_bytes()[..],
                data
            );
        }
        let point = [vec![4], case.bytes("x"), case.bytes("y")].concat();
        assert_eq!(case.bytes("user_id"), DEFAULT_ID.as_bytes());
        let key = VerifyingKey::from_sec1_bytes(DEFAULT_ID, &point).unwrap();
        key.verify(&case.bytes("message"), &Signature::from_any(&data).unwrap())
            .unwrap();
    }
}

#[test]
fn a_signature_for_another_call_names_the_call_that_reads_it() {
    type Reader = fn(&[u8]) -> signature::Result<Signature>;
    let signature: Signature = SigningKey::new(DEFAULT_ID, &secret_key(7))
        .unwrap()
        .sign(b"");
    let (r, s) = (signature.r_bytes(), signature.s_bytes());
    // One of these zeros is needless.
    assert!(r[0] < 0x80 || s[0] < 0x80);
    let padded = [&[0x30, 70, 2, 33, 0], &r[..], &[2, 33, 0], &s[..]].concat();
    let forms: [(&str, Reader, Vec<u8>); 4] = [
        ("`from_slice`", Signature::from_slice, signature.to_vec()),
        (
            "`from_der`",
            Signature::from_der,
            signature.to_der().to_vec(),
        ),
        ("`from_der_lenient`", Signature::from_der_lenient, padded),
        (
            "`from_device_bytes`",
            |bytes| Ok(Signature::from_device_bytes(bytes)?),
            signature.to_device_bytes().into(),
        ),
    ];
    for (name, _, bytes) in &forms {
        assert_eq!(Signature::from_any(bytes), Ok(signature));
        assert!(Signature::from_any(&bytes[1..]).is_err());
        for (other, read, _) in &forms {
            if name == other || [*name, *other] == ["`from_der`", "`from_der_lenient`"] {
                assert_eq!(read(bytes).unwrap(), signature);
            } else {
                assert!(cause(read(bytes)).contains(name), "{name} given to {other}");
            }
            for text in texts(bytes) {
                assert!(cause(read(&text)).contains("still text"));
            }
        }
    }
}

#[cfg(feature = "serde")]
#[test]
fn serde_shows_the_cause() {
    let error = serde_json::from_str::<shangmi_sm2::dsa::DerSignature>("\"3000\"").unwrap_err();
    assert!(error.to_string().contains("not a DER SEQUENCE"), "{error}");
}
