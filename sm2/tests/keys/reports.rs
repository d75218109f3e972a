//! The keys of reports.json, and the advice that errors give. Its certificates are in `x509`.

use crate::common::*;
use shangmi_sm2::keys::{self, ErrorKind::*};
use testkit::Case;

/// The reports that these calls are not meant for, and so must name.
const NAMED: [&str; 7] = ["013", "014", "015", "044", "045", "046", "048"];

fn gives_its_key(case: &Case) -> Result<bool, keys::Error> {
    let data = case.bytes("data");
    Ok(match case.text("kind") {
        "public" => keys::read_public_key(&data)? == public(case),
        "private" => keys::read_secret_key(&data, password(case))? == secret(case, "d"),
        _ => keys::open_envelope(&data, &secret(case, "recipient_d"))? == secret(case, "d"),
    })
}

#[test]
fn reported_keys_are_read_or_named() {
    for case in reports(&["private", "public", "envelope"], 25) {
        let result = gives_its_key(case);
        if NAMED.iter().any(|number| case.id().ends_with(number)) {
            let message = result.unwrap_err().to_string();
            let names = case.texts(if case.is_valid() {
                "or_error_names"
            } else {
                "error_names"
            });
            assert!(names.iter().any(|name| message.contains(name)), "{message}");
        } else if case.is_valid() {
            assert_eq!(result, Ok(true), "{}", case.id());
        } else {
            assert_refused(result, InvalidKey, "not a point");
        }
    }
}

#[test]
fn a_wrong_password_or_a_change_is_caught_in_ecb_and_gcm() {
    for case in ["report-049", "report-050"].map(report) {
        let data = case.bytes("data");
        assert_refused(
            keys::read_secret_key(&data, Some(b"other")),
            Decryption,
            "password is wrong",
        );
        let (_, der) = shangmi_sm2::pkcs8::der::pem::decode_vec(&data).unwrap();
        for from_end in [1, 17, 100] {
            let mut altered = der.clone();
            altered[der.len() - from_end] ^= 1;
            assert_refused(
                keys::read_secret_key(&altered, password(case)),
                Decryption,
                "damaged",
            );
        }
    }
}

#[test]
fn the_advice_on_a_jwk_works() {
    use base64ct::{Base64UrlUnpadded, Encoding};
    let case = report("report-046");
    let jwk: serde_json::Value = serde_json::from_slice(&case.bytes("data")).unwrap();
    let [d, x, y] = ["d", "x", "y"].map(|member| jwk[member].as_str().unwrap());
    assert_eq!(
        keys::read_secret_key(d.as_bytes(), None),
        Ok(secret(case, "d"))
    );
    let point = [x, y]
        .map(|text| Base64UrlUnpadded::decode_vec(text).unwrap())
        .concat();
    assert_eq!(keys::read_public_key(&point), Ok(public(case)));
    assert_refused(
        keys::read_public_key(br#"{"kty":"RSA","n":"AQAB"}"#),
        NotSm2,
        "RSA",
    );
}

#[test]
fn a_decimal_number_of_any_usual_length_is_named() {
    let digits = report("report-044").bytes("data");
    for len in 67..=77 {
        assert_refused(
            keys::read_secret_key(&digits[..len], None),
            Unsupported,
            "decimal",
        );
    }
}

#[test]
fn pki_files_are_named_in_der_and_ber() {
    let indefinite = |contents: &[&[u8]]| [&[0x30, 0x80], &contents.concat()[..], &[0, 0]].concat();
    let content = [0xa0, 0x80, 4, 1, 7, 0, 0];
    let data = indefinite(&[&oid("1.2.840.113549.1.7.1"), &content]);
    for (file, words) in [
        (indefinite(&[&integer(3), &data]), "PKCS #12"),
        (sequence(&[&integer(3), &data]), "PKCS #12"),
        (
            indefinite(&[&oid("1.2.840.113549.1.7.2"), &content]),
            "PKCS #7",
        ),
        (
            indefinite(&[&oid("1.2.156.10197.6.1.4.2.3"), &content]),
            "GM/T 0010",
        ),
    ] {
        // Long enough not to pass for a bare key.
        let file = [file, vec![0; 80]].concat();
        for data in [base64(&file).into(), pem("PKCS7", &file).into(), file] {
            assert_refused(keys::read_secret_key(&data, None), Unsupported, words);
        }
    }
}

#[test]
fn a_cms_block_is_named_unless_a_key_is_beside_it() {
    let cms = pem("CMS", &sequence(&[&oid("1.2.840.113549.1.7.2")]));
    assert_refused(keys::read_public_key(cms.as_bytes()), Unsupported, "CMS");
    let both = cms + &text("openssl_pkcs8.pem");
    let key = keys::read_secret_key(both.as_bytes(), None);
    assert_eq!(key, Ok(secret(sample(), "d")));
}

#[test]
fn the_reported_partial_block_with_no_padding_is_an_error() {
    use shangmi_sm4::{
        Sm4EcbEnc,
        cipher::{BlockModeEncrypt, KeyInit, block_padding::NoPadding},
    };
    let case = report("report-051");
    let cipher = Sm4EcbEnc::new(&case.array("key").into());
    let (data, mut out) = (case.bytes("data"), [0; 32]);
    let result = cipher.encrypt_padded_b2b::<NoPadding>(&data, &mut out);
    assert!(result.is_err());
}
