//! The layouts of a ciphertext.

use super::{
    C3_LEN, Error,
    cipher::{Asn1Head, read_asn1_fields},
    session::Session,
};
use crate::{
    AffinePoint, Sm2,
    asn1::{Integers, read_sequence},
};
use core::ops::Range;
use der::{Encode, Header, SliceWriter, Tag};
use elliptic_curve::{point::AffineCoordinates, sec1::ToSec1Point};
use sm_kdf::KeyStream;

/// The order of a plain ciphertext's parts.
#[derive(Clone, Copy, Debug, Default, Eq, Hash, PartialEq)]
pub enum Mode {
    /// The hash comes last, as in the 2010 edition of SM2. Only this order can be streamed.
    C1C2C3,
    /// The hash comes before the message, as in GB/T 32918.4.
    #[default]
    C1C3C2,
}

impl Mode {
    /// Where C2 and C3 lie among the bytes that follow C1.
    pub(super) fn ranges(self, c2_len: usize, c3_len: usize) -> [Range<usize>; 2] {
        let end = c2_len + c3_len;
        match self {
            Self::C1C2C3 => [0..c2_len, c2_len..end],
            Self::C1C3C2 => [c3_len..end, 0..c3_len],
        }
    }

    /// Splits the bytes that follow C1 into C2, which must not be empty, and C3.
    pub(super) fn split(self, body: &[u8], c3_len: usize) -> Result<[&[u8]; 2], Error> {
        match body.len().saturating_sub(c3_len) {
            0 => Err(Error::Malformed),
            c2_len => Ok(self.ranges(c2_len, c3_len).map(|range| &body[range])),
        }
    }
}

/// How a plain ciphertext writes the point C1.
#[derive(Clone, Copy, Debug, Default, Eq, Hash, PartialEq)]
#[non_exhaustive]
pub enum C1Form {
    /// 04 ‖ x ‖ y. The hybrid form, which starts with 06 or 07, is read as well.
    #[default]
    Uncompressed,
    /// x ‖ y, with no prefix.
    Bare,
    /// 02 or 03, then x.
    Compressed,
}

impl C1Form {
    /// The form of a C1 that has a prefix. A wrong prefix is caught when the point is read.
    pub(super) fn from_prefix(ciphertext: &[u8]) -> Self {
        match ciphertext {
            [2 | 3, ..] => Self::Compressed,
            _ => Self::Uncompressed,
        }
    }

    pub(super) const fn len(self) -> usize {
        match self {
            Self::Uncompressed => 65,
            Self::Bare => 64,
            Self::Compressed => 33,
        }
    }

    /// B1 and B2: takes a point of the curve, never the identity, off the front of `ciphertext`.
    pub(super) fn read(self, ciphertext: &[u8]) -> Result<(AffinePoint, &[u8]), Error> {
        let parts = ciphertext.split_at_checked(self.len());
        let (c1, body) = parts.ok_or(Error::Malformed)?;
        let mut prefixed = [4; 65];
        let sec1 = match self {
            Self::Bare => {
                prefixed[1..].copy_from_slice(c1);
                &prefixed
            }
            _ => c1,
        };
        let c1 = AffinePoint::from_sec1_vartime(sec1).ok_or(Error::InvalidPoint)?;
        Ok((c1, body))
    }

    /// Writes `c1` at the front of `out`, and returns what follows it.
    pub(super) fn write<'o>(self, c1: &AffinePoint, out: &'o mut [u8]) -> &'o mut [u8] {
        let sec1 = c1.to_sec1_point(self == Self::Compressed);
        let (front, body) = out.split_at_mut(self.len());
        front.copy_from_slice(&sec1.as_bytes()[usize::from(self == Self::Bare)..]);
        body
    }
}

/// The layout of a ciphertext.
#[derive(Clone, Copy, Debug, Eq, Hash, PartialEq)]
#[non_exhaustive]
pub enum Format {
    /// The three parts one after another.
    Plain(Mode, C1Form),
    /// GM/T 0009's `SEQUENCE { x INTEGER, y INTEGER, C3 OCTET STRING, C2 OCTET STRING }`, in DER.
    Asn1,
}

/// The standard's own layout, 04 ‖ x ‖ y ‖ C3 ‖ C2.
impl Default for Format {
    fn default() -> Self {
        Self::Plain(Mode::default(), C1Form::default())
    }
}

/// A ciphertext taken apart. C1 is on the curve, C2 is not empty, and C3 is 32 bytes long.
pub(super) struct Parts<'a> {
    pub(super) c1: AffinePoint,
    pub(super) c2: &'a [u8],
    pub(super) c3: &'a [u8],
}

impl<'a> Parts<'a> {
    pub(super) fn from_asn1(ciphertext: &'a [u8], integers: Integers) -> Result<Self, Error> {
        let fields = read_sequence(ciphertext, |reader| {
            read_asn1_fields::<Sm2>(reader, integers, C3_LEN)
        });
        let (c1, [c2, c3]) = fields.map_err(|_| Error::Malformed)?;
        let (c1, _) = C1Form::Uncompressed.read(c1.as_bytes())?;
        Ok(Self { c1, c2, c3 })
    }
}

impl Format {
    /// The size of the buffer that [`encrypt_into`](super::EncryptingKey::encrypt_into) needs for
    /// a message of `msg_len` bytes. A plain ciphertext fills it; an ASN.1 one can fall a few
    /// bytes short.
    ///
    /// # Errors
    ///
    /// If a message of that length is empty or too long.
    pub fn max_ciphertext_len(self, msg_len: usize) -> Result<usize, Error> {
        Session::<KeyStream>::check_len(msg_len as u64)?;
        match self {
            Self::Plain(_, form) => msg_len.checked_add(form.len() + C3_LEN),
            Self::Asn1 => asn1_len(&[0xff; 32], &[0xff; 32], msg_len).ok(),
        }
        .ok_or(Error::MessageTooLong)
    }

    pub(super) fn parse(self, ciphertext: &[u8]) -> Result<Parts<'_>, Error> {
        let Self::Plain(mode, form) = self else {
            return Parts::from_asn1(ciphertext, Integers::Strict);
        };
        let (c1, body) = form.read(ciphertext)?;
        let [c2, c3] = mode.split(body, C3_LEN)?;
        Ok(Parts { c1, c2, c3 })
    }

    /// Lays a ciphertext out in `out`, which has [`max_ciphertext_len`](Self::max_ciphertext_len)
    /// bytes or more, and returns its length. `fill_c2` writes C2 in its place and returns C3.
    pub(super) fn assemble(
        self,
        c1: &AffinePoint,
        c2_len: usize,
        out: &mut [u8],
        fill_c2: impl FnOnce(&mut [u8]) -> [u8; C3_LEN],
    ) -> Result<usize, Error> {
        let Self::Plain(mode, form) = self else {
            return assemble_asn1(c1, c2_len, out, fill_c2).map_err(|_| Error::MessageTooLong);
        };
        let body = form.write(c1, out);
        let [c2_range, c3_range] = mode.ranges(c2_len, C3_LEN);
        let c3 = fill_c2(&mut body[c2_range]);
        body[c3_range].copy_from_slice(&c3);
        Ok(form.len() + c2_len + C3_LEN)
    }
}

fn asn1_len(x: &[u8], y: &[u8], c2_len: usize) -> der::Result<usize> {
    let head = Asn1Head::new(x, y, &[0; C3_LEN], c2_len)?;
    head.value_len()?.for_tlv(Tag::Sequence)?.try_into()
}

fn assemble_asn1(
    c1: &AffinePoint,
    c2_len: usize,
    out: &mut [u8],
    fill_c2: impl FnOnce(&mut [u8]) -> [u8; C3_LEN],
) -> der::Result<usize> {
    let (x, y) = (c1.x(), c1.y());
    let len = asn1_len(&x, &y, c2_len)?;
    let (front, c2) = out[..len].split_at_mut(len - c2_len);
    let c3 = fill_c2(c2);
    let head = Asn1Head::new(&x, &y, &c3, c2_len)?;
    let mut writer = SliceWriter::new(front);
    Header::new(Tag::Sequence, head.value_len()?).encode(&mut writer)?;
    head.encode(&mut writer)?;
    Ok(len)
}

/// Rewrites a ciphertext in another format. It needs no key, and so cannot check C3: a wrong
/// [`Mode`] in `from` goes unnoticed until decryption.
///
/// ```
/// use shangmi_sm2::pke::{C1Form, Error, Format, Mode, convert};
///
/// fn from_sm_crypto_to_openssl(ciphertext: &[u8]) -> Result<Vec<u8>, Error> {
///     convert(ciphertext, Format::Plain(Mode::C1C3C2, C1Form::Bare), Format::Asn1)
/// }
/// assert_eq!(from_sm_crypto_to_openssl(b"too short"), Err(Error::Malformed));
/// ```
///
/// # Errors
///
/// If the ciphertext is not laid out as `from` says, its C1 is off the curve, or `to` cannot hold
/// it.
#[cfg(feature = "alloc")]
pub fn convert(ciphertext: &[u8], from: Format, to: Format) -> Result<alloc::vec::Vec<u8>, Error> {
    let parts = from.parse(ciphertext)?;
    let c3 = parts.c3.try_into().map_err(|_| Error::Malformed)?;
    let mut out = alloc::vec![0; to.max_ciphertext_len(parts.c2.len())?];
    let len = to.assemble(&parts.c1, parts.c2.len(), &mut out, |c2| {
        c2.copy_from_slice(parts.c2);
        c3
    })?;
    out.truncate(len);
    Ok(out)
}
