//! The signature (r, s) and its fixed-width encoding.

use super::{DerSignature, der, malformed};
use crate::{FieldBytes, NonZeroScalar, asn1::Integers};
use core::fmt;
use elliptic_curve::{array::Array, consts::U64};
use signature::{Error, Result, SignatureEncoding};

/// The length of r ‖ s, as a type.
pub type SignatureSize = U64;

/// r ‖ s, each in 32 big-endian bytes.
pub type SignatureBytes = Array<u8, SignatureSize>;

/// An SM2 signature: two scalars r and s in [1, n−1].
///
/// Its own encoding is the 64 bytes r ‖ s. OpenSSL, BouncyCastle and certificates use DER instead:
/// see [`from_der`](Self::from_der) and [`to_der`](Self::to_der).
#[derive(Clone, Copy, Eq, PartialEq)]
pub struct Signature {
    pub(super) r: NonZeroScalar,
    pub(super) s: NonZeroScalar,
}

impl Signature {
    /// The length of r ‖ s.
    pub const BYTE_SIZE: usize = 64;

    /// Builds a signature from big-endian r and s.
    ///
    /// # Errors
    ///
    /// If r or s is outside [1, n−1].
    pub fn from_scalars(r: impl Into<FieldBytes>, s: impl Into<FieldBytes>) -> Result<Self> {
        // GB/T 32918.2 §7.1, B1 and B2.
        let [r, s] = [r.into(), s.into()].map(|x| NonZeroScalar::from_repr(x).into_option());
        let (r, s) = r
            .zip(s)
            .ok_or_else(|| malformed("r or s is out of range"))?;
        Ok(Self { r, s })
    }

    /// Reads r ‖ s.
    ///
    /// # Errors
    ///
    /// If r or s is outside [1, n−1].
    pub fn from_bytes(bytes: &SignatureBytes) -> Result<Self> {
        let (r, s): (FieldBytes, FieldBytes) = bytes.split();
        Self::from_scalars(r, s)
    }

    /// Reads r ‖ s from a slice.
    ///
    /// # Errors
    ///
    /// If the slice is not 64 bytes long, or r or s is outside [1, n−1].
    pub fn from_slice(bytes: &[u8]) -> Result<Self> {
        <&SignatureBytes>::try_from(bytes)
            .map_err(|_| malformed("a raw signature is 64 bytes long"))
            .and_then(Self::from_bytes)
    }

    /// Reads `SEQUENCE { r INTEGER, s INTEGER }` in strict DER.
    ///
    /// # Errors
    ///
    /// If the input is anything else, or r or s is outside [1, n−1].
    pub fn from_der(bytes: &[u8]) -> Result<Self> {
        let [r, s] = der::decode(bytes, Integers::Strict)?;
        Self::from_scalars(r, s)
    }

    /// Like [`from_der`](Self::from_der), but also takes INTEGERs of up to 33 bytes that have
    /// needless leading zeros or lack their sign byte, as some encoders write them.
    ///
    /// One signature then has several encodings, so do not use the input bytes as an identifier.
    ///
    /// # Errors
    ///
    /// If the input is malformed in any other way, or r or s is outside [1, n−1].
    pub fn from_der_lenient(bytes: &[u8]) -> Result<Self> {
        let [r, s] = der::decode(bytes, Integers::Lenient)?;
        Self::from_scalars(r, s)
    }

    /// r ‖ s.
    pub fn to_bytes(&self) -> SignatureBytes {
        self.r_bytes().concat(self.s_bytes())
    }

    /// r ‖ s, in a vector.
    #[cfg(feature = "alloc")]
    pub fn to_vec(&self) -> alloc::vec::Vec<u8> {
        self.to_bytes().to_vec()
    }

    /// The DER encoding.
    pub fn to_der(&self) -> DerSignature {
        DerSignature::from(*self)
    }

    /// The scalar r.
    pub fn r(&self) -> NonZeroScalar {
        self.r
    }

    /// The scalar s.
    pub fn s(&self) -> NonZeroScalar {
        self.s
    }

    /// The pair (r, s).
    pub fn split_scalars(&self) -> (NonZeroScalar, NonZeroScalar) {
        (self.r, self.s)
    }

    /// r, big-endian.
    pub fn r_bytes(&self) -> FieldBytes {
        self.r.into()
    }

    /// s, big-endian.
    pub fn s_bytes(&self) -> FieldBytes {
        self.s.into()
    }
}

impl fmt::Debug for Signature {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        debug_hex(f, "sm2::dsa::Signature", &self.to_bytes())
    }
}

pub(super) fn debug_hex(f: &mut fmt::Formatter<'_>, name: &str, bytes: &[u8]) -> fmt::Result {
    write!(f, "{name}(")?;
    bytes.iter().try_for_each(|byte| write!(f, "{byte:02X}"))?;
    f.write_str(")")
}

impl SignatureEncoding for Signature {
    type Repr = SignatureBytes;
}

impl From<Signature> for SignatureBytes {
    fn from(signature: Signature) -> Self {
        signature.to_bytes()
    }
}

impl From<&Signature> for SignatureBytes {
    fn from(signature: &Signature) -> Self {
        signature.to_bytes()
    }
}

impl TryFrom<SignatureBytes> for Signature {
    type Error = Error;

    fn try_from(bytes: SignatureBytes) -> Result<Self> {
        Self::from_bytes(&bytes)
    }
}

impl TryFrom<&SignatureBytes> for Signature {
    type Error = Error;

    fn try_from(bytes: &SignatureBytes) -> Result<Self> {
        Self::from_bytes(bytes)
    }
}

impl TryFrom<&[u8]> for Signature {
    type Error = Error;

    fn try_from(bytes: &[u8]) -> Result<Self> {
        Self::from_slice(bytes)
    }
}
