//! `SM2Signature ::= SEQUENCE { r INTEGER, s INTEGER }` (GM/T 0009).

use super::{
    form::{self, FormError},
    raw::{Signature, debug_hex},
};
use crate::asn1::Integers;
#[cfg(feature = "alloc")]
use alloc::{boxed::Box, vec::Vec};
use core::fmt;
use der::{Decode, Encode, FixedTag, Header, Length, Reader, Tag, Writer, asn1::UintRef};
use signature::{Error, Result};

/// Three two-byte headers, and two INTEGERs of 32 bytes with a sign byte each.
const MAX_LEN: usize = 3 * 2 + 2 * 33;

impl Signature {
    /// The DER encoding.
    pub fn to_der(&self) -> DerSignature {
        DerSignature::from(*self)
    }
}

/// A signature in DER, held without an allocator. Convert it to a [`Signature`] to verify it.
#[derive(Clone)]
pub struct DerSignature {
    buffer: [u8; MAX_LEN],
    len: usize,
}

impl DerSignature {
    /// Checks the encoding and keeps a copy. The conversion to [`Signature`] checks r and s.
    ///
    /// # Errors
    ///
    /// Unless the input is a DER SEQUENCE of two non-negative INTEGERs below 2²⁵⁶.
    pub fn from_bytes(input: &[u8]) -> Result<Self> {
        Ok(Self::read(input)?)
    }

    fn read(input: &[u8]) -> core::result::Result<Self, FormError> {
        form::read_der(input, Integers::Strict)?;
        let (mut buffer, len) = ([0; MAX_LEN], input.len());
        buffer[..len].copy_from_slice(input);
        Ok(Self { buffer, len })
    }

    /// The encoding.
    pub fn as_bytes(&self) -> &[u8] {
        &self.buffer[..self.len]
    }

    /// The length of the encoding: 8 to 72 bytes.
    #[expect(clippy::len_without_is_empty, reason = "it is never empty")]
    pub fn len(&self) -> usize {
        self.len
    }

    /// The encoding, boxed.
    #[cfg(feature = "alloc")]
    pub fn to_bytes(&self) -> Box<[u8]> {
        self.as_bytes().into()
    }

    /// The encoding, in a vector.
    #[cfg(feature = "alloc")]
    pub fn to_vec(&self) -> Vec<u8> {
        self.as_bytes().into()
    }

    fn from_integers(r: &[u8], s: &[u8]) -> der::Result<Self> {
        let mut buffer = [0; MAX_LEN];
        let pair = [UintRef::new(r)?, UintRef::new(s)?];
        let len = pair.encode_to_slice(&mut buffer)?.len();
        Ok(Self { buffer, len })
    }
}

impl From<Signature> for DerSignature {
    fn from(signature: Signature) -> Self {
        Self::from_integers(&signature.r_bytes(), &signature.s_bytes())
            .expect("two 32-byte INTEGERs fit the buffer")
    }
}

impl TryFrom<DerSignature> for Signature {
    type Error = Error;

    fn try_from(signature: DerSignature) -> Result<Self> {
        Self::from_der(signature.as_bytes())
    }
}

impl TryFrom<&[u8]> for DerSignature {
    type Error = Error;

    fn try_from(input: &[u8]) -> Result<Self> {
        Self::from_bytes(input)
    }
}

impl AsRef<[u8]> for DerSignature {
    fn as_ref(&self) -> &[u8] {
        self.as_bytes()
    }
}

impl fmt::Debug for DerSignature {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        debug_hex(f, "sm2::der::Signature", self.as_bytes())
    }
}

impl FixedTag for DerSignature {
    const TAG: Tag = Tag::Sequence;
}

impl<'a> Decode<'a> for DerSignature {
    type Error = der::Error;

    fn decode<R: Reader<'a>>(reader: &mut R) -> der::Result<Self> {
        // Copied and not borrowed, because a PEM reader has no slice to lend.
        let header = Header::peek(reader)?;
        header.tag().assert_eq(Self::TAG)?;
        let len = usize::try_from((header.encoded_len()? + header.length())?)?;
        let mut buffer = [0; MAX_LEN];
        let bytes = reader.read_into(buffer.get_mut(..len).ok_or(Self::TAG.length_error())?)?;
        Self::from_bytes(bytes).map_err(|_| Self::TAG.value_error().into())
    }
}

impl Encode for DerSignature {
    fn encoded_len(&self) -> der::Result<Length> {
        self.len.try_into()
    }

    fn encode(&self, writer: &mut impl Writer) -> der::Result<()> {
        writer.write(self.as_bytes())
    }
}

#[cfg(feature = "alloc")]
impl From<DerSignature> for Box<[u8]> {
    fn from(signature: DerSignature) -> Self {
        signature.to_bytes()
    }
}

#[cfg(feature = "alloc")]
impl signature::SignatureEncoding for DerSignature {
    type Repr = Box<[u8]>;
}

/// Upper-case hex in human-readable formats, and bytes in the others.
#[cfg(feature = "serde")]
impl serdect::serde::Serialize for DerSignature {
    fn serialize<S: serdect::serde::Serializer>(
        &self,
        serializer: S,
    ) -> core::result::Result<S::Ok, S::Error> {
        serdect::slice::serialize_hex_upper_or_bin(self, serializer)
    }
}

#[cfg(feature = "serde")]
impl<'de> serdect::serde::Deserialize<'de> for DerSignature {
    fn deserialize<D: serdect::serde::Deserializer<'de>>(
        deserializer: D,
    ) -> core::result::Result<Self, D::Error> {
        let mut buffer = [0; MAX_LEN];
        let bytes = serdect::slice::deserialize_hex_or_bin(&mut buffer, deserializer)?;
        Self::read(bytes).map_err(serdect::serde::de::Error::custom)
    }
}
