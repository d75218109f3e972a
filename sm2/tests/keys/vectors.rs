//! Every case of keys.json. The certificates' signatures are in `x509`.

use crate::common::*;
use shangmi_sm2::{
    SecretKey,
    keys::{self, Error, ErrorKind::*},
};
use testkit::Case;

fn read_secret(case: &Case) -> Result<SecretKey, Error> {
    match case.text("kind") {
        "enveloped" => keys::open_envelope(&case.bytes("data"), &secret(case, "recipient_d")),
        _ => keys::read_secret_key(&case.bytes("data"), password(case)),
    }
}

#[test]
fn valid_files_give_their_keys() {
    for case in CASES.iter().filter(|case| case.is_valid()) {
        let as_public = keys::read_public_key(&case.bytes("data"));
        if case.has("d") {
            assert_eq!(read_secret(case), Ok(secret(case, "d")), "{}", case.id());
            assert_refused(as_public, WrongKind, "is a private key");
        } else {
            assert_eq!(as_public, Ok(public(case)), "{}", case.id());
            assert_refused(
                read_secret(case),
                WrongKind,
                "where a private key is needed",
            );
        }
    }
}

#[test]
fn invalid_files_are_refused_with_their_cause() {
    let causes = [
        ("bad_password", Decryption, "password is wrong"),
        ("bad_d_", InvalidKey, "out of range"),
        ("bad_p256", NotSm2, "P-256"),
        ("bad_mismatch", Mismatch, "does not match"),
        ("bad_off_curve", InvalidKey, "not a point"),
        ("bad_infinity", InvalidKey, "not a point"),
        ("bad_zero_point", InvalidKey, "not a point"),
        ("bad_x_plus_p", InvalidKey, "not a point"),
        ("bad_compressed", InvalidKey, "not a point"),
        ("bad_explicit_generator", NotSm2, "explicit parameters"),
        ("bad_truncated", Truncated, "cut short"),
        ("bad_no_end_line", Truncated, "END line"),
        ("bad_private_66", Malformed, "66 hex digits"),
        ("bad_not_hex", Malformed, "not a hex digit"),
        ("bad_enveloped_recipient", Decryption, "another recipient"),
        ("bad_enveloped_public", Mismatch, "does not match"),
        ("bad_enveloped_short", Malformed, "damaged"),
    ];
    for case in CASES
        .iter()
        .filter(|case| !case.is_valid() && !case.has("user_id"))
    {
        let name = case.text("name");
        let &(_, kind, words) = causes
            .iter()
            .find(|cause| name.starts_with(cause.0))
            .expect(name);
        match case.text("kind") {
            "public" => assert_refused(keys::read_public_key(&case.bytes("data")), kind, words),
            _ => assert_refused(read_secret(case), kind, words),
        }
    }
}
