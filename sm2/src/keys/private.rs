//! Private keys: the bare number, SEC1 and PKCS #8.

use super::{
    curve, device,
    encrypted::Plaintext,
    error::{self, Detail, Error, Result},
    form::{Form, Item},
    pair::Pair,
    public,
};
use crate::{SecretKey, secret};
use der::{Tag, Tagged, asn1::AnyRef};
use elliptic_curve::{subtle::ConstantTimeEq, zeroize::Zeroizing};
use sm_formats::asn1;

/// Writes `key`, unprotected, as a hardware module's ECCPRIVATEKEYBLOB (GM/T 0016) or
/// ECCrefPrivateKey (GM/T 0018).
pub fn write_device_secret_key(key: &SecretKey) -> Zeroizing<[u8; 68]> {
    let mut blob = Zeroizing::new([0; device::SECRET_KEY_LEN]);
    device::write_key(&[&Zeroizing::new(key.to_bytes()).0], &mut *blob);
    blob
}

/// Reads an item whose form is private.
pub(super) fn read(item: &Item, password: Option<&[u8]>) -> Result<Pair> {
    match item.form {
        Form::Scalar => Pair::new(&item.bytes),
        Form::Sec1 => read_sec1(&item.bytes),
        Form::Pkcs8 => read_pkcs8(&item.bytes),
        Form::EncryptedPkcs8 => {
            let plaintext = Plaintext::decrypt(&item.bytes, password)?;
            let pair = plaintext.pkcs8().and_then(read_pkcs8);
            pair.map_err(|_| diagnose_decrypted(&plaintext.bytes))
        }
        Form::LegacyEncrypted => Err(error::LEGACY_ENCRYPTION),
        Form::Envelope | Form::DeviceEnvelope => Err(error::ENVELOPE),
        Form::CfcaEnvelope => Err(error::CFCA_ENVELOPE),
        _ => Err(error::NOT_PRIVATE),
    }
}

/// Why a decrypted file gave no key, judged by its first bytes alone.
///
/// Whoever alters a CBC ciphertext can choose the first block, and move the key's bytes into any
/// field or into the padding. An error that hung on those would be an oracle that decrypts the key.
fn diagnose_decrypted(plaintext: &[u8]) -> Error {
    // The version and the AlgorithmIdentifier, which follow a header of 2 to 4 bytes.
    const OTHERS: [(&[u8], &str); 2] = [
        (
            b"\x02\x01\x00\x30\x13\x06\x07\x2a\x86\x48\xce\x3d\x02\x01\
              \x06\x08\x2a\x86\x48\xce\x3d\x03\x01\x07",
            "P-256",
        ),
        (
            b"\x02\x01\x00\x30\x0d\x06\x09\x2a\x86\x48\x86\xf7\x0d\x01\x01\x01\x05\x00",
            "RSA",
        ),
    ];
    let other = OTHERS.iter().find(|(start, _)| {
        let mut places = plaintext.windows(start.len()).skip(2).take(3);
        // Public: the caller is told, and these are too many bytes to guess at once.
        places.any(|place| secret::reveal(place.ct_eq(start)))
    });
    other.map_or(error::WRONG_PASSWORD, |&(_, name)| {
        error::OTHER_KEY.with(Detail::Name(name))
    })
}

fn read_pkcs8(der: &[u8]) -> Result<Pair> {
    let fields = asn1::fields(asn1::parse(der)?)?;
    let [version, algorithm, key, ref optional @ ..] = fields[..] else {
        return Err(error::BAD_DER);
    };
    curve::check_algorithm(algorithm)?;
    let mut optional = optional;
    let _attributes = asn1::take_tagged(&mut optional, 0);
    let half = asn1::take_tagged(&mut optional, 1).map(AnyRef::value);
    if asn1::decode::<u8>(version)? > 1 || !optional.is_empty() {
        return Err(error::BAD_DER);
    }
    let pair = read_sec1(asn1::octets(key)?)?;
    if let Some(half) = half {
        // The tag is implicit, so this is a BIT STRING's contents: no unused bits, then the point.
        let point = half.strip_prefix(&[0]).ok_or(error::BAD_DER)?;
        pair.check(&public::read_point(point)?, error::FOREIGN_HALF)?;
    }
    Ok(pair)
}

fn read_sec1(der: &[u8]) -> Result<Pair> {
    let fields = asn1::fields(asn1::parse(der)?)?;
    let [version, number, ref optional @ ..] = fields[..] else {
        return Err(error::BAD_DER);
    };
    let mut optional = optional;
    if let Some(parameters) = asn1::take_tagged(&mut optional, 0) {
        curve::check_parameters(asn1::parse(parameters.value())?)?;
    }
    let half = asn1::take_tagged(&mut optional, 1);
    if asn1::decode::<u8>(version)? != 1 || !optional.is_empty() {
        return Err(error::BAD_DER);
    }
    let pair = Pair::new(read_number(number)?)?;
    if let Some(half) = half {
        let point = asn1::bits(asn1::parse(half.value())?)?;
        pair.check(&public::read_point(point)?, error::FOREIGN_HALF)?;
    }
    Ok(pair)
}

/// The private key's digits: an OCTET STRING, or GM/T 0010's INTEGER, whose sign byte may be missing.
fn read_number(field: AnyRef<'_>) -> Result<&[u8]> {
    match (field.tag(), field.value()) {
        // A short negative number has lost leading ff bytes, or is damaged.
        // Public: in a short key that is accepted, this bit is zero.
        (Tag::Integer, digits @ [first, ..])
            if digits.len() < 32 && secret::reveal((first >> 7).ct_eq(&1)) =>
        {
            Err(error::OUT_OF_RANGE)
        }
        (Tag::Integer, digits) => Ok(digits),
        _ => Ok(asn1::octets(field)?),
    }
}
