//! A parsed ciphertext for any curve and hash, and the fields of its ASN.1 form.

use super::mode::Mode;
use crate::{Sm2, asn1::Integers};
use core::borrow::Borrow;
use der::{
    Decode, DecodeValue, Encode, EncodeValue, Header, Length, Reader, Sequence, Tag, Writer,
    asn1::{OctetStringRef, UintRef},
};
use elliptic_curve::{
    Curve, CurveArithmetic, Error, FieldBytes, Result,
    array::typenum::Unsigned,
    point::AffineCoordinates,
    sec1::{FromSec1Point, ModulusSize, Sec1Point, ToSec1Point},
};
use shangmi_sm3::{
    Sm3,
    digest::{Output, OutputSizeUser},
};

#[cfg(feature = "alloc")]
type Bytes<'a> = alloc::borrow::Cow<'a, [u8]>;
#[cfg(not(feature = "alloc"))]
type Bytes<'a> = &'a [u8];

/// The three parts of a ciphertext made with the hash `D`. C1 is a point of the curve other than
/// the identity, and C2 is not empty.
///
/// [`der::Decode`] and [`der::Encode`] read and write the ASN.1 form of GM/T 0009.
#[derive(Debug)]
pub struct Cipher<'a, C: CurveArithmetic = Sm2, D: OutputSizeUser = Sm3> {
    c1: C::AffinePoint,
    c2: Bytes<'a>,
    c3: Output<D>,
}

impl<'a, C: CurveArithmetic, D: OutputSizeUser> Cipher<'a, C, D> {
    pub(super) fn new(c1: C::AffinePoint, c2: impl Into<Bytes<'a>>, c3: Output<D>) -> Self {
        let c2 = c2.into();
        Self { c1, c2, c3 }
    }

    /// The ephemeral point.
    pub fn c1(&self) -> &C::AffinePoint {
        &self.c1
    }

    /// The masked message.
    pub fn c2(&self) -> &[u8] {
        Borrow::borrow(&self.c2)
    }

    /// The hash.
    pub fn c3(&self) -> &Output<D> {
        &self.c3
    }

    /// Takes ownership of C2, copying it if it is borrowed.
    #[cfg(feature = "alloc")]
    pub fn cats_to_static(self) -> Cipher<'static, C, D> {
        Cipher::new(self.c1, self.c2.into_owned(), self.c3)
    }
}

impl<'a, C, D> Cipher<'a, C, D>
where
    C: CurveArithmetic,
    C::AffinePoint: FromSec1Point<C> + ToSec1Point<C>,
    C::FieldBytesSize: ModulusSize,
    D: OutputSizeUser,
{
    /// Parses a plain ciphertext whose C1 is compressed, uncompressed or hybrid.
    ///
    /// # Errors
    ///
    /// If the ciphertext is cut short, or C1 is not a point of the curve in one of those forms.
    pub fn from_slice(cipher: &'a [u8], mode: Mode) -> Result<Self> {
        let prefix = *cipher.first().ok_or(Error)?;
        let c1_len = Self::c1_len(matches!(prefix, 2 | 3));
        let (c1, body) = cipher.split_at_checked(c1_len).ok_or(Error)?;
        let c1 = match prefix {
            2..=4 => Sec1Point::<C>::from_bytes(c1)?,
            // The hybrid form repeats the last bit of y in its prefix.
            6 | 7 if (prefix ^ c1[c1_len - 1]) & 1 == 0 => {
                Sec1Point::<C>::from_untagged_bytes(c1[1..].try_into()?)
            }
            _ => return Err(Error),
        };
        Self::from_parts(&c1, mode.split(body, D::output_size())?).ok_or(Error)
    }

    /// The length of the plain form.
    pub fn message_len(&self, compressed: bool) -> usize {
        Self::c1_len(compressed) + self.c2.len() + self.c3.len()
    }

    /// Writes the plain form at the start of `out_buf`, and returns it.
    ///
    /// # Errors
    ///
    /// If `out_buf` is shorter than [`message_len`](Self::message_len).
    pub fn to_slice<'b>(
        &self,
        mode: Mode,
        out_buf: &'b mut [u8],
        compressed: bool,
    ) -> Result<&'b [u8]> {
        let out = out_buf.get_mut(..self.message_len(compressed));
        let out = out.ok_or(Error)?;
        let (c1, body) = out.split_at_mut(Self::c1_len(compressed));
        let [c2_range, c3_range] = mode.ranges(self.c2.len(), self.c3.len());
        c1.copy_from_slice(self.c1.to_sec1_point(compressed).as_bytes());
        body[c2_range].copy_from_slice(self.c2());
        body[c3_range].copy_from_slice(&self.c3);
        Ok(out)
    }

    /// The plain form.
    ///
    /// # Errors
    ///
    /// None: the `Result` is there for compatibility with RustCrypto's `sm2`.
    #[cfg(feature = "alloc")]
    pub fn to_vec(&self, mode: Mode, compressed: bool) -> Result<alloc::vec::Vec<u8>> {
        let mut out = alloc::vec![0; self.message_len(compressed)];
        self.to_slice(mode, &mut out, compressed)?;
        Ok(out)
    }

    fn c1_len(compressed: bool) -> usize {
        1 + C::FieldBytesSize::USIZE * if compressed { 1 } else { 2 }
    }
}

impl<'a, C, D> Cipher<'a, C, D>
where
    C: CurveArithmetic,
    C::AffinePoint: FromSec1Point<C>,
    C::FieldBytesSize: ModulusSize,
    D: OutputSizeUser,
{
    fn from_parts(c1: &Sec1Point<C>, [c2, c3]: [&'a [u8]; 2]) -> Option<Self> {
        let c1 = C::AffinePoint::from_sec1_point(c1).into_option()?;
        Some(Self::new(c1, c2, c3.try_into().ok()?))
    }
}

impl<'a, C, D> DecodeValue<'a> for Cipher<'a, C, D>
where
    C: CurveArithmetic,
    C::AffinePoint: FromSec1Point<C>,
    C::FieldBytesSize: ModulusSize,
    D: OutputSizeUser,
{
    type Error = der::Error;

    fn decode_value<R: Reader<'a>>(reader: &mut R, header: Header) -> der::Result<Self> {
        let (c1, rest) = reader.read_nested(header.length(), |fields| {
            read_asn1_fields::<C>(fields, Integers::Strict, Mode::C1C3C2, D::output_size())
        })?;
        Self::from_parts(&c1, rest).ok_or_else(|| Tag::Integer.value_error().into())
    }
}

impl<C: CurveArithmetic, D: OutputSizeUser> Cipher<'_, C, D> {
    fn with_head<T>(&self, f: impl FnOnce(Asn1Head<'_>) -> der::Result<T>) -> der::Result<T> {
        let (x, y) = (self.c1.x(), self.c1.y());
        f(Asn1Head::new(&x, &y, &self.c3, self.c2.len())?)
    }
}

impl<C: CurveArithmetic, D: OutputSizeUser> EncodeValue for Cipher<'_, C, D> {
    fn value_len(&self) -> der::Result<Length> {
        self.with_head(|head| head.value_len())
    }

    fn encode_value(&self, writer: &mut impl Writer) -> der::Result<()> {
        self.with_head(|head| head.encode(writer))?;
        writer.write(self.c2())
    }
}

impl<'a, C: CurveArithmetic, D: OutputSizeUser> Sequence<'a> for Cipher<'a, C, D> {}

/// Reads the inside of the SEQUENCE as C1, which is not yet checked, then C2 and C3.
pub(super) fn read_asn1_fields<'a, C>(
    reader: &mut impl Reader<'a>,
    integers: Integers,
    mode: Mode,
    c3_len: usize,
) -> der::Result<(Sec1Point<C>, [&'a [u8]; 2])>
where
    C: Curve,
    C::FieldBytesSize: ModulusSize,
{
    let (mut x, mut y) = (FieldBytes::<C>::default(), FieldBytes::<C>::default());
    integers.read(reader, &mut x)?;
    integers.read(reader, &mut y)?;
    let first = <&OctetStringRef>::decode(reader)?.as_bytes();
    let second = <&OctetStringRef>::decode(reader)?.as_bytes();
    let [c2, c3] = match mode {
        Mode::C1C2C3 => [first, second],
        Mode::C1C3C2 => [second, first],
    };
    if c3.len() != c3_len || c2.is_empty() {
        return Err(Tag::OctetString.length_error().into());
    }
    let c1 = Sec1Point::<C>::from_affine_coordinates(&x, &y, false);
    Ok((c1, [c2, c3]))
}

/// The inside of the SEQUENCE up to the first byte of C2, so that C2 can be written in place.
pub(super) struct Asn1Head<'a> {
    x: UintRef<'a>,
    y: UintRef<'a>,
    c3: &'a OctetStringRef,
    c2: Header,
}

impl<'a> Asn1Head<'a> {
    pub(super) fn new(x: &'a [u8], y: &'a [u8], c3: &'a [u8], c2_len: usize) -> der::Result<Self> {
        Ok(Self {
            x: UintRef::new(x)?,
            y: UintRef::new(y)?,
            c3: OctetStringRef::new(c3)?,
            c2: Header::new(Tag::OctetString, c2_len.try_into()?),
        })
    }

    /// The length of the SEQUENCE's contents, C2 included.
    pub(super) fn value_len(&self) -> der::Result<Length> {
        self.x.encoded_len()?
            + self.y.encoded_len()?
            + self.c3.encoded_len()?
            + self.c2.encoded_len()?
            + self.c2.length()
    }

    pub(super) fn encode(&self, writer: &mut impl Writer) -> der::Result<()> {
        self.x.encode(writer)?;
        self.y.encode(writer)?;
        self.c3.encode(writer)?;
        self.c2.encode(writer)
    }
}
