//! Taking DER apart one level at a time.
//!
//! The `pkcs8`, `sec1` and `x509-cert` types each refuse forms that partners do send, such as
//! explicit parameters, and cannot say what they found instead.
//!
//! Every call fails with [`Error::BadDer`] on another shape than it names, and [`split_first`]
//! also with [`Error::Cut`].

#![expect(
    clippy::missing_errors_doc,
    reason = "the module's documentation has them"
)]

use super::error::{Error, Result};
use alloc::vec::Vec;
use der::{
    Decode, DecodeValue, Encode, ErrorKind, FixedTag, Reader, Tag, Tagged,
    asn1::{AnyRef, BitStringRef, ObjectIdentifier, OctetStringRef},
};

/// More than any structure here has; a certificate's body has up to 10.
const MAX_FIELDS: usize = 12;

/// Reads the one element that `bytes` holds.
pub fn parse(bytes: &[u8]) -> Result<AnyRef<'_>> {
    AnyRef::from_der(bytes).map_err(damaged)
}

/// Splits the first element off `bytes`.
pub fn split_first(bytes: &[u8]) -> Result<(&[u8], &[u8])> {
    let first = der::SliceReader::new(bytes).and_then(|mut reader| reader.tlv_bytes());
    match first {
        Ok(first) => Ok(bytes.split_at(first.len())),
        Err(cause) if matches!(cause.kind(), ErrorKind::Incomplete { .. }) => Err(Error::Cut),
        Err(_) => Err(Error::BadDer),
    }
}

/// The fields of a SEQUENCE.
pub fn fields(sequence: AnyRef<'_>) -> Result<Vec<AnyRef<'_>>> {
    let fields = sequence.sequence(|reader| {
        let mut fields = Vec::new();
        while !reader.is_finished() && fields.len() < MAX_FIELDS {
            fields.push(AnyRef::decode(reader)?);
        }
        Ok(fields)
    });
    fields.map_err(damaged)
}

/// The fields of a SEQUENCE that has exactly `N`.
pub fn exactly<const N: usize>(sequence: AnyRef<'_>) -> Result<[AnyRef<'_>; N]> {
    fields(sequence)?.try_into().map_err(|_| Error::BadDer)
}

/// Takes the next field if it has the context-specific tag `[number]`.
pub fn take_tagged<'a>(fields: &mut &[AnyRef<'a>], number: u32) -> Option<AnyRef<'a>> {
    let (&field, rest) = fields.split_first()?;
    let tag = field.tag();
    (tag.is_context_specific() && tag.number().value() == number).then(|| {
        *fields = rest;
        field
    })
}

/// Reads `field` as a `T`.
pub fn decode<'a, T>(field: AnyRef<'a>) -> Result<T>
where
    T: DecodeValue<'a, Error = der::Error> + FixedTag + Decode<'a> + 'a,
{
    field.decode_as().map_err(damaged)
}

/// The contents of an OCTET STRING.
pub fn octets(field: AnyRef<'_>) -> Result<&[u8]> {
    decode(field).map(OctetStringRef::as_bytes)
}

/// The contents of a BIT STRING of whole bytes.
pub fn bits(field: AnyRef<'_>) -> Result<&[u8]> {
    let bits: BitStringRef<'_> = decode(field)?;
    bits.as_bytes().ok_or(Error::BadDer)
}

/// An AlgorithmIdentifier's OID and parameters, which are NULL if they are absent.
pub fn algorithm(field: AnyRef<'_>) -> Result<(ObjectIdentifier, AnyRef<'_>)> {
    match fields(field)?[..] {
        [oid] => Ok((decode(oid)?, AnyRef::NULL)),
        [oid, parameters] => Ok((decode(oid)?, parameters)),
        _ => Err(Error::BadDer),
    }
}

/// Encodes a field that holds nothing secret.
pub fn encode(field: impl Encode) -> Result<Vec<u8>> {
    field.to_der().map_err(damaged)
}

/// Encodes an element from the pieces of its contents, which hold nothing secret.
pub fn element(tag: Tag, contents: &[&[u8]]) -> Result<Vec<u8>> {
    encode(AnyRef::new(tag, &contents.concat()).map_err(damaged)?)
}

/// Encodes a SEQUENCE of encoded fields.
pub fn sequence(fields: &[&[u8]]) -> Result<Vec<u8>> {
    element(Tag::Sequence, fields)
}

/// Encodes an AlgorithmIdentifier from its encoded parameters.
pub fn encode_algorithm(oid: ObjectIdentifier, parameters: &[u8]) -> Result<Vec<u8>> {
    sequence(&[&encode(oid)?, parameters])
}

/// Drops the `der` crate's account, which can quote a byte of the input.
fn damaged(_: der::Error) -> Error {
    Error::BadDer
}
