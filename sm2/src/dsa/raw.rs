//! The signature (r, s) and its fixed-width encoding.

use super::form::{self, FormError, Pair};
use crate::{
    FieldBytes, NonZeroScalar,
    asn1::Integers,
    layout::{self, WIDE_LEN},
};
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
        Ok(Self::from_pair([r.into().0, s.into().0])?)
    }

    fn from_pair(pair: Pair) -> core::result::Result<Self, FormError> {
        // GB/T 32918.2 §7.1, B1 and B2.
        let [r, s] = pair.map(|x| NonZeroScalar::from_repr(x.into()).into_option());
        let (r, s) = r.zip(s).ok_or(FormError::OUT_OF_RANGE)?;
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
        Ok(form::read_raw(bytes).and_then(Self::from_pair)?)
    }

    /// Reads `SEQUENCE { r INTEGER, s INTEGER }` in strict DER.
    ///
    /// # Errors
    ///
    /// If the input is anything else, or r or s is outside [1, n−1].
    pub fn from_der(bytes: &[u8]) -> Result<Self> {
        Ok(form::read_der(bytes, Integers::Strict).and_then(Self::from_pair)?)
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
        Ok(form::read_der(bytes, Integers::Lenient).and_then(Self::from_pair)?)
    }

    /// Reads the 128 bytes of a hardware module's ECCSIGNATUREBLOB (GM/T 0016) or ECCSignature
    /// (GM/T 0018).
    ///
    /// # Errors
    ///
    /// If the input is anything else, or r or s is outside [1, n−1].
    pub fn from_device_bytes(bytes: &[u8]) -> core::result::Result<Self, FormError> {
        form::read_device(bytes).and_then(Self::from_pair)
    }

    /// Reads whatever [`from_slice`](Self::from_slice), [`from_der_lenient`](Self::from_der_lenient)
    /// or [`from_device_bytes`](Self::from_device_bytes) reads. Hex and base64 must be decoded first.
    ///
    /// One signature then has several encodings, so do not use the input bytes as an identifier.
    ///
    /// # Errors
    ///
    /// If the input is anything else, or r or s is outside [1, n−1].
    pub fn from_any(bytes: &[u8]) -> core::result::Result<Self, FormError> {
        form::read_any(bytes).and_then(Self::from_pair)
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

    /// The ECCSIGNATUREBLOB of GM/T 0016, which is also the ECCSignature of GM/T 0018.
    pub fn to_device_bytes(&self) -> [u8; 128] {
        let mut bytes = [0; 2 * WIDE_LEN];
        for (x, out) in [self.r_bytes(), self.s_bytes()]
            .iter()
            .zip(bytes.as_chunks_mut().0)
        {
            layout::write_wide(&x.0, out);
        }
        bytes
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
