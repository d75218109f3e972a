//! What to say of data that gives no key. Every command named here has been run on such a file.

use super::{
    device,
    error::{self, Detail, Error},
};
use der::asn1::AnyRef;
use sm_formats::{
    asn1,
    oid::{self, ObjectIdentifier, oid},
    pbkdf2::Pbkdf2,
    text,
};

/// Names one of sm-pki's files by its first fields alone, so that it may be in BER.
pub(super) fn pki_file(bytes: &[u8]) -> Option<Error> {
    let fields = match *bytes {
        [0x30, len @ 0x81..=0x84, ref rest @ ..] => rest.get(usize::from(len & 7)..)?,
        [0x30, ..=0x80, ref rest @ ..] => rest,
        _ => return None,
    };
    // The version 3, and a ContentInfo.
    if fields.starts_with(&[2, 1, 3, 0x30]) {
        return Some(error::PKCS12);
    }
    let first = asn1::parse(asn1::split_first(fields).ok()?.0).ok()?;
    match asn1::decode::<ObjectIdentifier>(first).ok()?.parent() {
        family if family == oid::GM_DATA.parent() => Some(error::GM_PKCS7),
        family if family == Some(const { oid("1.2.840.113549.1.7") }) => Some(error::PKCS7),
        _ => None,
    }
}

/// The likeliest story behind bytes that are no key.
pub(super) fn about_bytes(bytes: &[u8]) -> Error {
    let first = asn1::split_first(bytes);
    let is_cut = first == Err(sm_formats::Error::Cut);
    match (bytes.len(), bytes) {
        (0, _) => error::CUT,
        (_, [0x30, 0x81 | 0x82, ..] | [0x30, _, 0x02 | 0x30, ..]) if is_cut => error::CUT,
        (32.., _) if bytes.is_ascii() && text::is_text(bytes) => error::ENCODED_TWICE,
        (33, [2 | 3, ..]) | (64 | 65, _) => error::BAD_POINT,
        (len @ 31..=33, _) => error::BARE_SCALAR.with(Detail::Count(len)),
        (128, _) if device::resembles(bytes) => error::DEVICE_PAIR,
        _ if device::resembles(bytes) => error::DEVICE_OTHER,
        (_, [0x30, ..]) if first.is_ok() => error::BAD_DER,
        _ => error::UNRECOGNIZED,
    }
}

/// The same for `count` hex digits.
pub(super) fn about_hex(bytes: &[u8], count: usize) -> Error {
    // All but one key in 10¹¹ have 67 to 78 decimal digits.
    match (67..=78).contains(&count) && bytes.iter().all(|byte| byte >> 4 < 10 && byte & 15 < 10) {
        true => error::DECIMAL,
        false => error::HEX_LENGTH.with(Detail::Count(count)),
    }
}

/// The same for text that is neither PEM, hex nor base64.
pub(super) fn about_text(data: &[u8]) -> Error {
    let ascii = text::to_ascii(data);
    let has = |member: &str| text::contains(&ascii, member.as_bytes());
    match has("\"kty\"") {
        true if has("\"RSA\"") => error::OTHER_KEY.with(Detail::Name("RSA (as a JWK)")),
        true if has("\"crv\"") => error::JWK,
        _ => error::UNRECOGNIZED,
    }
}

/// The error for an encryption `scheme` in which `unknown` is not supported.
pub(super) fn about_encryption(scheme: AnyRef<'_>, unknown: ObjectIdentifier) -> Error {
    match openssl_reads(scheme) {
        Ok(true) => error::OPENSSL_ENCRYPTION,
        _ => error::OTHER_ENCRYPTION,
    }
    .with(Detail::Oid(unknown))
}

/// Whether OpenSSL 3.0 and 4.0 both read every part of `scheme`.
fn openssl_reads(scheme: AnyRef<'_>) -> sm_formats::Result<bool> {
    /// Families of OIDs, each with the last arcs of its members.
    type Known = &'static [(ObjectIdentifier, &'static [u32])];
    const PBES1: Known = &[
        (oid("1.2.840.113549.1.5"), &[3, 10, 11]),
        (oid("1.2.840.113549.1.12.1"), &[1, 3, 4, 5, 6]),
    ];
    // RC2 and 3DES, DES, AES, SM4 and Camellia.
    const CIPHERS: Known = &[
        (oid("1.2.840.113549.3"), &[2, 7]),
        (oid("1.3.14.3.2"), &[7]),
        (oid("2.16.840.1.101.3.4.1"), &[2, 22, 42]),
        (oid::SM4, &[2, 3, 4, 7]),
        (oid("1.2.392.200011.61.1.1.1"), &[2, 3, 4]),
    ];
    // HMAC with MD5, SHA-1 and SHA-2.
    const PRFS: Known = &[(oid("1.2.840.113549.2"), &[6, 7, 8, 9, 10, 11, 12, 13])];
    const SCRYPT: ObjectIdentifier = oid("1.3.6.1.4.1.11591.4.11");
    let is_in = |known: Known, oid: ObjectIdentifier| {
        let has = |arcs: &[u32]| oid.arcs().last().is_some_and(|arc| arcs.contains(&arc));
        known
            .iter()
            .any(|&(family, arcs)| oid.parent() == Some(family) && has(arcs))
    };

    let [kdf, cipher] = match asn1::algorithm(scheme)? {
        (oid::PBES2, parameters) => asn1::exactly(parameters)?,
        (other, _) => return Ok(is_in(PBES1, other)),
    };
    let reads_kdf = match asn1::algorithm(kdf)? {
        (oid::PBKDF2, _) => is_in(PRFS, Pbkdf2::decode(kdf)?.prf),
        // scrypt needs over 128·N·r bytes, and OpenSSL allows it 32 MiB.
        (SCRYPT, parameters) => {
            let n_and_r = asn1::fields(parameters)?.into_iter().skip(1).take(2);
            let n_and_r = n_and_r.map(|field| asn1::decode::<u32>(field).map(u64::from));
            n_and_r.product::<sm_formats::Result<u64>>()? < 1 << 18
        }
        _ => false,
    };
    Ok(reads_kdf && is_in(CIPHERS, asn1::algorithm(cipher)?.0))
}
