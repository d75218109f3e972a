//! The layouts of r and s, and what to say of bytes that are in another.

use crate::{
    asn1::{Integers, read_sequence},
    layout,
};
use core::fmt;

/// r and s, whose range is not yet checked.
pub(super) type Pair = [[u8; 32]; 2];

/// Why bytes are not a signature. Its message says what they are instead, where that can be told.
///
/// The calls that RustCrypto's `sm2` also has return a [`signature::Error`], which displays as
/// "signature error" whatever happened. Given an allocator, this is its `source()`:
///
/// ```
/// use shangmi_sm2::dsa::Signature;
/// use std::error::Error;
///
/// let still_hex = "5f".repeat(64);
/// let error = Signature::from_der(still_hex.as_bytes()).unwrap_err();
/// let cause = error.source().unwrap_or(&error);
/// assert_eq!(cause.to_string(), "the signature is still text: decode its hex or base64 first");
///
/// let error = Signature::from_any(still_hex.as_bytes()).unwrap_err();
/// assert_eq!(error.to_string(), cause.to_string());
/// ```
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub struct FormError(&'static str);

impl FormError {
    pub(super) const OUT_OF_RANGE: Self = Self("r or s is out of range");

    /// Says what `bytes` are, or else what they should have been.
    fn about(bytes: &[u8], otherwise: &'static str) -> Self {
        Self(if bytes.is_empty() {
            "the signature is empty"
        } else if layout::is_still_text(bytes) {
            "the signature is still text: decode its hex or base64 first"
        } else if device(bytes).is_some() {
            "the signature is a structure of GM/T 0016 or 0018: read it with `from_device_bytes`"
        } else if der(bytes, Integers::Strict).is_some() {
            "the signature is a DER SEQUENCE: read it with `from_der`"
        } else if der(bytes, Integers::Lenient).is_some() {
            "the signature's INTEGERs are not strict DER: read it with `from_der_lenient`"
        } else if raw(bytes).is_some() {
            "the signature is not a DER SEQUENCE, but may be r and s: read it with `from_slice`"
        } else {
            otherwise
        })
    }
}

impl fmt::Display for FormError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0)
    }
}

impl core::error::Error for FormError {}

impl From<FormError> for signature::Error {
    #[cfg(feature = "alloc")]
    fn from(cause: FormError) -> Self {
        Self::from_source(cause)
    }

    #[cfg(not(feature = "alloc"))]
    fn from(_: FormError) -> Self {
        Self::new()
    }
}

pub(super) fn read_raw(bytes: &[u8]) -> Result<Pair, FormError> {
    let otherwise = "a raw signature is 64 bytes long";
    // With no allocator nobody sees this cause, and finding it would link the DER parser.
    raw(bytes).ok_or_else(|| match cfg!(feature = "alloc") {
        true => FormError::about(bytes, otherwise),
        false => FormError(otherwise),
    })
}

pub(super) fn read_der(bytes: &[u8], integers: Integers) -> Result<Pair, FormError> {
    let otherwise = "the signature is not a DER SEQUENCE of two 256-bit INTEGERs";
    der(bytes, integers).ok_or_else(|| FormError::about(bytes, otherwise))
}

pub(super) fn read_device(bytes: &[u8]) -> Result<Pair, FormError> {
    let otherwise = "a device's signature is 128 bytes long, with 32 zeros before each of r and s";
    device(bytes).ok_or_else(|| FormError::about(bytes, otherwise))
}

pub(super) fn read_any(bytes: &[u8]) -> Result<Pair, FormError> {
    // DER goes first, because it can be 64 bytes long. r ‖ s is DER with odds of about 2⁻⁴⁰.
    let pair = der(bytes, Integers::Lenient)
        .or_else(|| raw(bytes))
        .or_else(|| device(bytes));
    let otherwise = "the signature is not r and s in 64 bytes, in DER, or in a device's 128 bytes";
    pair.ok_or_else(|| FormError::about(bytes, otherwise))
}

fn raw(bytes: &[u8]) -> Option<Pair> {
    let (r, s) = bytes.split_first_chunk()?;
    Some([*r, s.try_into().ok()?])
}

/// `SM2Signature ::= SEQUENCE { r INTEGER, s INTEGER }` (GM/T 0009).
fn der(bytes: &[u8], integers: Integers) -> Option<Pair> {
    let mut pair = [[0; 32]; 2];
    let read = read_sequence(bytes, |reader| {
        pair.iter_mut().try_for_each(|x| integers.read(reader, x))
    });
    read.is_ok().then_some(pair)
}

/// ECCSIGNATUREBLOB (GM/T 0016) and ECCSignature (GM/T 0018).
fn device(bytes: &[u8]) -> Option<Pair> {
    let (r, rest) = layout::read_wide(bytes)?;
    let (s, rest) = layout::read_wide(rest)?;
    rest.is_empty().then_some([*r, *s])
}
