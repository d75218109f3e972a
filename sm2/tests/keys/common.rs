//! The sample files, and a small DER writer for making more.

use base64ct::{Base64, Encoding};
use shangmi_sm2::{
    PublicKey, SecretKey,
    keys::{Error, ErrorKind},
    pkcs8::{
        ObjectIdentifier,
        der::{Encode, Length},
    },
};
use std::{fmt::Debug, sync::LazyLock};
use testkit::Case;

pub(crate) static CASES: LazyLock<Vec<Case>> =
    LazyLock::new(|| testkit::cases(include_str!("../vectors/keys.json")));

static REPORTS: LazyLock<Vec<Case>> =
    LazyLock::new(|| testkit::cases(include_str!("../vectors/reports.json")));

/// The `count` reported inputs of these kinds.
pub(crate) fn reports(kinds: &[&str], count: usize) -> Vec<&'static Case> {
    let is_wanted = |case: &&Case| kinds.contains(&case.text("kind"));
    let cases: Vec<_> = REPORTS.iter().filter(is_wanted).collect();
    assert_eq!(cases.len(), count);
    cases
}

pub(crate) fn report(id: &str) -> &'static Case {
    REPORTS.iter().find(|case| case.id() == id).expect(id)
}

pub(crate) const EC_KEY: &str = "1.2.840.10045.2.1";
pub(crate) const SM2: &str = "1.2.156.10197.1.301";

pub(crate) fn case(name: &str) -> &'static Case {
    CASES
        .iter()
        .find(|case| case.text("name") == name)
        .expect(name)
}

pub(crate) fn file(name: &str) -> Vec<u8> {
    case(name).bytes("data")
}

pub(crate) fn text(name: &str) -> String {
    String::from_utf8(file(name)).unwrap()
}

pub(crate) fn password(case: &Case) -> Option<&[u8]> {
    case.has("password")
        .then(|| case.text("password").as_bytes())
}

pub(crate) fn secret(case: &Case, field: &str) -> SecretKey {
    SecretKey::from_bytes(&case.array(field).into()).unwrap()
}

/// 04 ‖ x ‖ y.
pub(crate) fn point(case: &Case) -> Vec<u8> {
    [vec![4], case.bytes("x"), case.bytes("y")].concat()
}

pub(crate) fn public(case: &Case) -> PublicKey {
    PublicKey::from_sec1_bytes(&point(case)).unwrap()
}

/// The case whose key most of OpenSSL's samples hold.
pub(crate) fn sample() -> &'static Case {
    case("openssl_pkcs8.der")
}

#[track_caller]
pub(crate) fn assert_refused<T: Debug>(result: Result<T, Error>, kind: ErrorKind, words: &str) {
    let error = result.expect_err(words);
    assert!(
        error.to_string().contains(words),
        "`{error}` lacks `{words}`"
    );
    assert_eq!(error.kind(), kind, "{error}");
}

pub(crate) fn hex(bytes: &[u8]) -> String {
    base16ct::lower::encode_string(bytes)
}

pub(crate) fn base64(bytes: &[u8]) -> String {
    Base64::encode_string(bytes)
}

pub(crate) fn pem(label: &str, der: &[u8]) -> String {
    format!(
        "-----BEGIN {label}-----\n{}\n-----END {label}-----\n",
        base64(der)
    )
}

pub(crate) fn tlv(tag: u8, contents: &[u8]) -> Vec<u8> {
    let length = Length::try_from(contents.len()).unwrap().to_der().unwrap();
    [&[tag], &length[..], contents].concat()
}

pub(crate) fn sequence(fields: &[&[u8]]) -> Vec<u8> {
    tlv(0x30, &fields.concat())
}

pub(crate) fn integer(value: u64) -> Vec<u8> {
    value.to_der().unwrap()
}

pub(crate) fn octets(bytes: &[u8]) -> Vec<u8> {
    tlv(4, bytes)
}

pub(crate) fn bits(bytes: &[u8]) -> Vec<u8> {
    tlv(3, &[&[0], bytes].concat())
}

pub(crate) fn oid(dotted: &str) -> Vec<u8> {
    ObjectIdentifier::new_unwrap(dotted).to_der().unwrap()
}

pub(crate) fn algorithm(dotted: &str, parameters: &[u8]) -> Vec<u8> {
    sequence(&[&oid(dotted), parameters])
}

/// The sample key in PKCS #8, under the given AlgorithmIdentifier.
pub(crate) fn pkcs8(algorithm: &[u8]) -> Vec<u8> {
    let sec1 = sequence(&[&integer(1), &octets(&sample().bytes("d"))]);
    sequence(&[&integer(0), algorithm, &octets(&sec1)])
}

pub(crate) fn position(data: &[u8], part: &[u8]) -> usize {
    data.windows(part.len())
        .position(|window| window == part)
        .unwrap()
}
