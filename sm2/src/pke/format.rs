//! The layouts of a ciphertext.

use super::{
    C3_LEN, Error,
    cipher::{Asn1Head, Cipher, read_asn1_fields},
    mode::Mode,
    session::Session,
};
use crate::{
    AffinePoint, Sm2,
    asn1::{Integers, read_sequence},
    layout::{self, WIDE_LEN},
};
use core::iter;
use der::{Encode, Header, Length, SliceWriter, Tag};
use elliptic_curve::{point::AffineCoordinates, sec1::ToSec1Point};
use sm_kdf::KeyStream;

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
        let (c1, body) = parts.ok_or_else(|| Error::Malformed.about(ciphertext))?;
        let mut prefixed = [4; 65];
        let sec1 = match self {
            Self::Bare => {
                prefixed[1..].copy_from_slice(c1);
                &prefixed
            }
            _ => c1,
        };
        let c1 = AffinePoint::from_sec1_vartime(sec1);
        Ok((
            c1.ok_or_else(|| Error::InvalidPoint.about(ciphertext))?,
            body,
        ))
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
    /// The same with C2 before C3, which no standard has but some software writes.
    Asn1C1C2C3,
    /// A hardware module's ECCCIPHERBLOB (GM/T 0016) or ECCCipher (GM/T 0018): x and y in 64 bytes
    /// each, C3, the length of C2 in four little-endian bytes, and C2. In reading, whatever follows
    /// C2 is taken for the unused part of a fixed buffer, and ignored.
    Device,
}

/// The length of a device's structure up to C2.
const DEVICE_HEAD_LEN: usize = 2 * WIDE_LEN + C3_LEN + size_of::<u32>();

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
    /// From C1 and the bytes that follow it.
    fn from_plain((c1, body): (AffinePoint, &'a [u8]), mode: Mode) -> Result<Self, Error> {
        let [c2, c3] = mode.split(body, C3_LEN)?;
        Ok(Self { c1, c2, c3 })
    }

    fn from_asn1(ciphertext: &'a [u8], integers: Integers, mode: Mode) -> Result<Self, Error> {
        let fields = read_sequence(ciphertext, |reader| {
            read_asn1_fields::<Sm2>(reader, integers, mode, C3_LEN)
        });
        let (c1, [c2, c3]) = fields.map_err(|_| Error::Malformed.about(ciphertext))?;
        let (c1, _) = C1Form::Uncompressed.read(c1.as_bytes())?;
        Ok(Self { c1, c2, c3 })
    }

    fn from_device(ciphertext: &'a [u8]) -> Result<Self, Error> {
        let fields = || {
            let (x, rest) = layout::read_wide(ciphertext)?;
            let (y, rest) = layout::read_wide(rest)?;
            let (c3, rest) = rest.split_at_checked(C3_LEN)?;
            let (count, rest) = rest.split_first_chunk()?;
            let c2 = rest.get(..u32::from_le_bytes(*count).try_into().ok()?)?;
            (!c2.is_empty()).then_some(([*x, *y], c2, c3))
        };
        let (c1, c2, c3) = fields().ok_or_else(|| Error::Malformed.about(ciphertext))?;
        let (c1, _) = C1Form::Bare.read(c1.as_flattened())?;
        Ok(Self { c1, c2, c3 })
    }
}

impl<'a> Cipher<'a> {
    /// Every way to read `ciphertext` in which C1 is on the curve, the likeliest first. Only C3 can
    /// tell which is right.
    ///
    /// [`decrypt_any`](super::DecryptingKey::decrypt_any) tries these in turn. Do the same with a
    /// key in hardware, which takes one structure at a time.
    pub fn readings(ciphertext: &'a [u8]) -> impl Iterator<Item = Self> {
        const MODES: [Mode; 2] = [Mode::C1C3C2, Mode::C1C2C3];
        let asn1 = MODES
            .into_iter()
            .flat_map(|mode| Parts::from_asn1(ciphertext, Integers::Lenient, mode));
        let device = iter::once(ciphertext).flat_map(Parts::from_device);
        // The compressed reading goes last: it is the only one that often fits by chance.
        let plain = [C1Form::Bare, C1Form::from_prefix(ciphertext)]
            .into_iter()
            .flat_map(|form| form.read(ciphertext))
            .flat_map(|split| {
                MODES
                    .into_iter()
                    .flat_map(move |mode| Parts::from_plain(split, mode))
            });
        let all = asn1.chain(device).chain(plain);
        all.filter_map(|Parts { c1, c2, c3 }| Some(Self::new(c1, c2, c3.try_into().ok()?)))
    }
}

impl Format {
    /// The size of the buffer that [`encrypt_into`](super::EncryptingKey::encrypt_into) needs for
    /// a message of `msg_len` bytes. An ASN.1 ciphertext can fall a few bytes short, and the
    /// others fill it.
    ///
    /// # Errors
    ///
    /// If a message of that length is empty or too long.
    pub fn max_ciphertext_len(self, msg_len: usize) -> Result<usize, Error> {
        Session::<KeyStream>::check_len(msg_len as u64)?;
        match self {
            Self::Plain(_, form) => msg_len.checked_add(form.len() + C3_LEN),
            Self::Asn1 | Self::Asn1C1C2C3 => asn1_len(&[0xff; 32], &[0xff; 32], msg_len).ok(),
            Self::Device => u32::try_from(msg_len)
                .ok()
                .and(msg_len.checked_add(DEVICE_HEAD_LEN)),
        }
        .ok_or(Error::MessageTooLong)
    }

    pub(super) fn parse(self, ciphertext: &[u8]) -> Result<Parts<'_>, Error> {
        match self {
            Self::Plain(mode, form) => Parts::from_plain(form.read(ciphertext)?, mode),
            Self::Asn1 => Parts::from_asn1(ciphertext, Integers::Strict, Mode::C1C3C2),
            Self::Asn1C1C2C3 => Parts::from_asn1(ciphertext, Integers::Strict, Mode::C1C2C3),
            Self::Device => Parts::from_device(ciphertext),
        }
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
        let (mode, form) = match self {
            Self::Plain(mode, form) => (mode, form),
            Self::Device => return assemble_device(c1, c2_len, out, fill_c2),
            Self::Asn1 | Self::Asn1C1C2C3 => {
                let is_c3_last = self == Self::Asn1C1C2C3;
                let len = assemble_asn1(c1, c2_len, is_c3_last, out, fill_c2);
                return len.map_err(|_| Error::MessageTooLong);
            }
        };
        let body = form.write(c1, out);
        let [c2_range, c3_range] = mode.ranges(c2_len, C3_LEN);
        let c3 = fill_c2(&mut body[c2_range]);
        body[c3_range].copy_from_slice(&c3);
        Ok(form.len() + c2_len + C3_LEN)
    }

    /// [`assemble`](Self::assemble), into a new vector.
    #[cfg(feature = "alloc")]
    pub(super) fn assemble_vec(
        self,
        c1: &AffinePoint,
        c2_len: usize,
        fill_c2: impl FnOnce(&mut [u8]) -> [u8; C3_LEN],
    ) -> Result<alloc::vec::Vec<u8>, Error> {
        let mut out = alloc::vec![0; self.max_ciphertext_len(c2_len)?];
        let len = self.assemble(c1, c2_len, &mut out, fill_c2)?;
        out.truncate(len);
        Ok(out)
    }
}

fn asn1_len(x: &[u8], y: &[u8], c2_len: usize) -> der::Result<usize> {
    let head = Asn1Head::new(x, y, &[0; C3_LEN], c2_len)?;
    head.value_len()?.for_tlv(Tag::Sequence)?.try_into()
}

fn assemble_asn1(
    c1: &AffinePoint,
    c2_len: usize,
    is_c3_last: bool,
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
    if is_c3_last {
        let field_len = |len| usize::try_from(Length::try_from(len)?.for_tlv(Tag::OctetString)?);
        let c3_field_len = field_len(C3_LEN)?;
        out[len - field_len(c2_len)? - c3_field_len..len].rotate_left(c3_field_len);
    }
    Ok(len)
}

fn assemble_device(
    c1: &AffinePoint,
    c2_len: usize,
    out: &mut [u8],
    fill_c2: impl FnOnce(&mut [u8]) -> [u8; C3_LEN],
) -> Result<usize, Error> {
    let count = u32::try_from(c2_len).map_err(|_| Error::MessageTooLong)?;
    let (head, c2) = out.split_at_mut(DEVICE_HEAD_LEN);
    let (point, rest) = head.split_at_mut(2 * WIDE_LEN);
    for (coordinate, out) in [c1.x(), c1.y()].iter().zip(point.as_chunks_mut().0) {
        layout::write_wide(&coordinate.0, out);
    }
    rest[..C3_LEN].copy_from_slice(&fill_c2(&mut c2[..c2_len]));
    rest[C3_LEN..].copy_from_slice(&count.to_le_bytes());
    Ok(DEVICE_HEAD_LEN + c2_len)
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
    to.assemble_vec(&parts.c1, parts.c2.len(), |c2| {
        c2.copy_from_slice(parts.c2);
        c3
    })
}
