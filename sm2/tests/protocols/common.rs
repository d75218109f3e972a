//! Keys, formats and broken random sources that the test modules share.

use shangmi_sm2::{
    PublicKey, SecretKey,
    elliptic_curve::Generate,
    generate_secret_key,
    pke::{C1Form, DecryptingKey, Format, Mode},
};
use testkit::{Case, FixedRng, SeededRng};

/// The group order n (GB/T 32918.5).
pub(crate) const N: [u8; 32] =
    hex_literal::hex!("fffffffeffffffffffffffffffffffff7203df6b21c6052b53bbf40939d54123");

/// The format of streams.
pub(crate) const STREAMED: Format = Format::Plain(Mode::C1C2C3, C1Form::Uncompressed);

pub(crate) const FORMATS: [Format; 9] = [
    Format::Plain(Mode::C1C3C2, C1Form::Uncompressed),
    Format::Plain(Mode::C1C3C2, C1Form::Bare),
    Format::Plain(Mode::C1C3C2, C1Form::Compressed),
    STREAMED,
    Format::Plain(Mode::C1C2C3, C1Form::Bare),
    Format::Plain(Mode::C1C2C3, C1Form::Compressed),
    Format::Asn1,
    Format::Asn1C1C2C3,
    Format::Device,
];

/// n − `less`, for a small number.
pub(crate) fn n_minus(less: u8) -> [u8; 32] {
    let mut bytes = N;
    bytes[31] -= less;
    bytes
}

pub(crate) fn secret_key(seed: u64) -> SecretKey {
    generate_secret_key(&mut SeededRng(seed)).unwrap()
}

pub(crate) fn decrypting_key(seed: u64) -> DecryptingKey {
    DecryptingKey::new(secret_key(seed))
}

/// What elliptic-curve's generator makes of a source that is stuck at zeros.
pub(crate) fn zero_key() -> SecretKey {
    let key = SecretKey::generate_from_rng(&mut FixedRng::new(&[0]));
    assert_eq!(key.to_bytes(), [0; 32]);
    key
}

/// The identity as a `PublicKey`. Only `zero_key` leads there, and only with elliptic-curve's
/// debug assertions off, as the workspace has them.
pub(crate) fn identity_key() -> PublicKey {
    zero_key().public_key()
}

pub(crate) fn stuck_rngs() -> [FixedRng; 2] {
    [FixedRng::new(&[0]), FixedRng::new(&[0xff])]
}

pub(crate) fn encryption_cases() -> Vec<Case> {
    testkit::cases(include_str!("../vectors/sm2_encrypt.json"))
}

pub(crate) fn key_of(case: &Case) -> DecryptingKey {
    DecryptingKey::from_slice(&case.bytes("private_key")).unwrap()
}

pub(crate) fn format_of(case: &Case) -> Format {
    let mode = match case.text("format") {
        "asn1" => return Format::Asn1,
        "c1c2c3" => Mode::C1C2C3,
        _ => Mode::C1C3C2,
    };
    let form = match case.text("c1_form") {
        "bare" => C1Form::Bare,
        "compressed" => C1Form::Compressed,
        _ => C1Form::Uncompressed,
    };
    Format::Plain(mode, form)
}

/// The plaintext of a valid case.
pub(crate) fn plaintext_of(case: &Case) -> Option<Vec<u8>> {
    case.is_valid().then(|| case.bytes("plaintext"))
}

/// A k whose key stream for `decrypting_key(1)` starts with a zero byte, by RustCrypto's code:
/// there the first byte of C2 equals that of a two-byte message.
pub(crate) fn k_with_a_zero_first_byte() -> [u8; 32] {
    let k = hex_literal::hex!("0000000000000000000000000000000000000000000000000000000000000078");
    let public_key = decrypting_key(1).encrypting_key().to_sec1_bytes();
    let oracle = rustcrypto_sm2::pke::EncryptingKey::from_sec1_bytes(&public_key).unwrap();
    let ciphertext = oracle.encrypt(&mut FixedRng::new(&k), b"ab").unwrap();
    assert_eq!(ciphertext[97], b'a');
    k
}
