//! Taking DER apart one level at a time.
//!
//! The `pkcs8`, `sec1` and `x509-cert` types each refuse forms that partners do send, such as
//! explicit parameters, and cannot say what they found instead.

use super::{Error, Result, error};
use alloc::vec::Vec;
use der::{
    Decode, DecodeValue, Encode, ErrorKind, FixedTag, Reader, Tag, Tagged,
    asn1::{AnyRef, BitStringRef, ObjectIdentifier, OctetStringRef},
};

/// More than any structure here has; a certificate's body has up to 10.
const MAX_FIELDS: usize = 12;

/// Reads the one element that `bytes` holds.
pub(super) fn parse(bytes: &[u8]) -> Result<AnyRef<'_>> {
    AnyRef::from_der(bytes).map_err(damaged)
}

/// Splits the first element off `bytes`.
pub(super) fn split_first(bytes: &[u8]) -> Result<(&[u8], &[u8])> {
    let first = der::SliceReader::new(bytes).and_then(|mut reader| reader.tlv_bytes());
    match first {
        Ok(first) => Ok(bytes.split_at(first.len())),
        Err(cause) if matches!(cause.kind(), ErrorKind::Incomplete { .. }) => Err(error::CUT),
        Err(_) => Err(error::BAD_DER),
    }
}

/// The fields of a SEQUENCE.
pub(super) fn fields(sequence: AnyRef<'_>) -> Result<Vec<AnyRef<'_>>> {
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
pub(super) fn exactly<const N: usize>(sequence: AnyRef<'_>) -> Result<[AnyRef<'_>; N]> {
    fields(sequence)?.try_into().map_err(|_| error::BAD_DER)
}

/// Takes the next field if it has the context-specific tag `[number]`.
pub(super) fn take_tagged<'a>(fields: &mut &[AnyRef<'a>], number: u32) -> Option<AnyRef<'a>> {
    let (&field, rest) = fields.split_first()?;
    let tag = field.tag();
    (tag.is_context_specific() && tag.number().value() == number).then(|| {
        *fields = rest;
        field
    })
}

pub(super) fn decode<'a, T>(field: AnyRef<'a>) -> Result<T>
where
    T: DecodeValue<'a, Error = der::Error> + FixedTag + Decode<'a> + 'a,
{
    field.decode_as().map_err(damaged)
}

pub(super) fn octets(field: AnyRef<'_>) -> Result<&[u8]> {
    decode(field).map(OctetStringRef::as_bytes)
}

/// The contents of a BIT STRING of whole bytes.
pub(super) fn bits(field: AnyRef<'_>) -> Result<&[u8]> {
    let bits: BitStringRef<'_> = decode(field)?;
    bits.as_bytes().ok_or(error::BAD_DER)
}

/// An AlgorithmIdentifier's OID and parameters, which are NULL if they are absent.
pub(super) fn algorithm(field: AnyRef<'_>) -> Result<(ObjectIdentifier, AnyRef<'_>)> {
    match fields(field)?[..] {
        [oid] => Ok((decode(oid)?, AnyRef::NULL)),
        [oid, parameters] => Ok((decode(oid)?, parameters)),
        _ => Err(error::BAD_DER),
    }
}

pub(super) const fn oid(dotted: &str) -> ObjectIdentifier {
    ObjectIdentifier::new_unwrap(dotted)
}

/// Encodes a field that holds nothing secret.
pub(super) fn encode(field: impl Encode) -> Result<Vec<u8>> {
    field.to_der().map_err(damaged)
}

/// Encodes an element from the pieces of its contents, which hold nothing secret.
pub(super) fn element(tag: Tag, contents: &[&[u8]]) -> Result<Vec<u8>> {
    encode(AnyRef::new(tag, &contents.concat()).map_err(damaged)?)
}

pub(super) fn sequence(fields: &[&[u8]]) -> Result<Vec<u8>> {
    element(Tag::Sequence, fields)
}

/// Drops the `der` crate's account, which can quote a byte of the input.
fn damaged(_: der::Error) -> Error {
    error::BAD_DER
}
