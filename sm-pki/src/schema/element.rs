//! One BER element, kept as it was received.

use crate::limits;
use der::{
    Choice, Decode, Encode, EncodeValue, EncodingRules, ErrorKind, Header, Length, Reader, Result,
    SliceReader, Tag, TagNumber, Tagged, Writer, asn1::ObjectIdentifier,
};
use std::{borrow::Cow, fmt, iter};

pub(crate) type Any<'a> = Element<'a, 0>;
pub(crate) type Boolean<'a> = Element<'a, 0x01>;
pub(crate) type Integer<'a> = Element<'a, 0x02>;
pub(crate) type Octets<'a> = Element<'a, 0x04>;
pub(crate) type Oid<'a> = Element<'a, 0x06>;
pub(crate) type Seq<'a> = Element<'a, 0x30>;
pub(crate) type Set<'a> = Element<'a, 0x31>;
/// `[0] IMPLICIT OCTET STRING`, whole or in pieces.
pub(crate) type Octets0<'a> = Element<'a, 0x80>;
/// A constructed `[0]`.
pub(crate) type Field0<'a> = Element<'a, 0xa0>;
/// A constructed `[1]`.
pub(crate) type Field1<'a> = Element<'a, 0xa1>;

/// An element whose identifier octet is `ID`, or any element if that is 0. Its contents are
/// borrowed, and decoded on demand, so a list keeps its order and costs no memory.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Element<'a, const ID: u8> {
    tag: Tag,
    /// The contents, less any end-of-contents marker.
    pub(crate) value: &'a [u8],
    /// The whole element. It is empty in one that was made to be written.
    pub(crate) received: &'a [u8],
}

impl<'a, const ID: u8> Element<'a, ID> {
    const TAG: Tag = match ID {
        0x01 => Tag::Boolean,
        0x02 => Tag::Integer,
        0x04 => Tag::OctetString,
        0x06 => Tag::ObjectIdentifier,
        0x30 => Tag::Sequence,
        0x31 => Tag::Set,
        _ => context(ID & 0x1f, ID & 0x20 != 0),
    };

    /// An element to be written.
    pub(crate) fn new(value: &'a [u8]) -> Self {
        Self::tagged(Self::TAG, value)
    }

    /// The same under another tag.
    pub(crate) fn tagged(tag: Tag, value: &'a [u8]) -> Self {
        let received = &[];
        Self {
            tag,
            value,
            received,
        }
    }

    pub(crate) fn any(self) -> Any<'a> {
        let Self {
            tag,
            value,
            received,
        } = self;
        Element {
            tag,
            value,
            received,
        }
    }

    /// Decodes the element itself.
    pub(crate) fn parse<T: Decode<'a, Error = der::Error>>(self) -> Result<T> {
        T::from_ber(self.received)
    }

    /// Decodes the one element inside.
    pub(crate) fn inner<T: Decode<'a, Error = der::Error>>(self) -> Result<T> {
        T::from_ber(self.value)
    }

    /// Decodes the elements inside, one at a time.
    pub(crate) fn items<T: Decode<'a, Error = der::Error>>(
        self,
    ) -> impl Iterator<Item = Result<T>> + use<'a, T, ID> {
        items(self.value)
    }

    fn is_constructed(self) -> bool {
        self.received.first().is_some_and(|id| id & 0x20 != 0)
    }

    /// The contents of a string. BER may split them into pieces, and those again (X.690, 8.7.3).
    pub(crate) fn octets(self) -> Result<Cow<'a, [u8]>> {
        if !self.is_constructed() {
            return Ok(Cow::Borrowed(self.value));
        }
        // The full capacity at once, since growing would leave copies of a key behind.
        let mut joined = Vec::with_capacity(self.value.len());
        join(self.value, &mut joined, limits::NESTING)?;
        Ok(Cow::Owned(joined))
    }
}

impl<'a> Oid<'a> {
    pub(crate) fn of(oid: &'a ObjectIdentifier) -> Self {
        Self::new(oid.as_bytes())
    }

    /// `None` for an OID that is too large for the type, and so is none that we know.
    pub(crate) fn get(self) -> Option<ObjectIdentifier> {
        ObjectIdentifier::from_bytes(self.value).ok()
    }

    pub(crate) fn is(self, oid: ObjectIdentifier) -> bool {
        self.value == oid.as_bytes()
    }
}

impl fmt::Display for Oid<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.get() {
            Some(oid) => oid.fmt(f),
            None => f.write_str("(an oversized OID)"),
        }
    }
}

impl<'a> Integer<'a> {
    /// The contents less their leading zeros, which issuers add and drop freely.
    pub(crate) fn digits(self) -> &'a [u8] {
        let mut digits = self.value;
        while let [0, rest @ ..] = digits
            && !rest.is_empty()
        {
            digits = rest;
        }
        digits
    }

    /// A count. One that is too large for the type is past any limit, and not damaged.
    pub(crate) fn count(self) -> Result<u32> {
        match self.value {
            [] | [0x80..=0xff, ..] => Err(Tag::Integer.value_error().into()),
            digits => Ok(digits.iter().fold(0u32, |count, &digit| {
                count.saturating_mul(256).saturating_add(digit.into())
            })),
        }
    }
}

/// A BOOLEAN whose default is false. BER lets any byte but 0 stand for true.
pub(crate) fn is_true<const ID: u8>(flag: Option<Element<'_, ID>>) -> bool {
    flag.is_some_and(|flag| flag.value != [0])
}

pub(crate) const fn context(number: u8, constructed: bool) -> Tag {
    let number = TagNumber(number as u32);
    Tag::ContextSpecific {
        constructed,
        number,
    }
}

/// The elements that follow one another in `bytes`. An error is the last item.
pub(crate) fn items<'a, T: Decode<'a, Error = der::Error>>(
    bytes: &'a [u8],
) -> impl Iterator<Item = Result<T>> + use<'a, T> {
    let mut state = Some(SliceReader::new_with_encoding_rules(
        bytes,
        EncodingRules::Ber,
    ));
    iter::from_fn(move || {
        let item = match state.as_mut()? {
            Ok(reader) if reader.is_finished() => return None,
            Ok(reader) => T::decode(reader),
            Err(error) => Err(*error),
        };
        if item.is_err() {
            state = None;
        }
        Some(item)
    })
}

/// Encodes `items` one after another, as the contents of a list.
pub(crate) fn concat<T: Encode>(items: impl IntoIterator<Item = T>) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    for item in items {
        bytes.extend(item.to_der()?);
    }
    Ok(bytes)
}

/// `to_der` for a large structure: it does not fill its buffer with zeros first.
pub(crate) fn encode(structure: &impl Encode) -> Result<Vec<u8>> {
    let mut bytes = Vec::with_capacity(structure.encoded_len()?.try_into()?);
    structure.encode(&mut bytes)?;
    Ok(bytes)
}

/// Decodes a whole structure from outside, after a check of its depth.
pub(crate) fn decode<'a, T: Decode<'a, Error = der::Error>>(bytes: &'a [u8]) -> Result<T> {
    check_nesting(bytes, limits::NESTING)?;
    T::from_ber(bytes)
}

/// Other faults are left to the decoder, because one may lie in a field that is never read.
fn check_nesting(bytes: &[u8], levels: usize) -> Result<()> {
    for item in items::<Any<'_>>(bytes) {
        match item {
            Ok(_) if levels == 0 => return Err(ErrorKind::NestingDepth.into()),
            // Each level takes two bytes, so most fields are too short to be too deep.
            Ok(item) if item.is_constructed() && item.value.len() >= 2 * levels => {
                check_nesting(item.value, levels - 1)?;
            }
            Err(error) if error.kind() == ErrorKind::NestingDepth => return Err(error),
            _ => {}
        }
    }
    Ok(())
}

fn join(pieces: &[u8], joined: &mut Vec<u8>, levels: usize) -> Result<()> {
    let levels = levels.checked_sub(1).ok_or(ErrorKind::NestingDepth)?;
    for piece in items::<Octets<'_>>(pieces) {
        match piece? {
            piece if piece.is_constructed() => join(piece.value, joined, levels)?,
            piece => joined.extend_from_slice(piece.value),
        }
    }
    Ok(())
}

impl<'a, const ID: u8> Decode<'a> for Element<'a, ID> {
    type Error = der::Error;

    fn decode<R: Reader<'a>>(reader: &mut R) -> Result<Self> {
        let mut ahead = reader.clone();
        let header = Header::decode(&mut ahead)?;
        let tag = header.tag();
        if !Self::can_decode(tag) {
            return Err(tag.unexpected_error(Some(Self::TAG)).into());
        }
        let header_len = (ahead.position() - reader.position())?;
        let received = reader.read_slice((header_len + header.length())?)?;
        // `der` counts the end-of-contents marker into an indefinite length.
        let is_indefinite = received[usize::try_from(tag.encoded_len()?)?] == 0x80;
        let end = received.len() - 2 * usize::from(is_indefinite);
        let value = &received[header_len.try_into()?..end];
        Ok(Self {
            tag,
            value,
            received,
        })
    }
}

impl<'a, const ID: u8> Choice<'a> for Element<'a, ID> {
    fn can_decode(tag: Tag) -> bool {
        ID == 0 || tag == Self::TAG || (ID == 0x80 && tag == context(0, true))
    }
}

impl<const ID: u8> Tagged for Element<'_, ID> {
    fn tag(&self) -> Tag {
        self.tag
    }
}

impl<const ID: u8> EncodeValue for Element<'_, ID> {
    fn value_len(&self) -> Result<Length> {
        self.value.len().try_into()
    }

    fn encode_value(&self, writer: &mut impl Writer) -> Result<()> {
        writer.write(self.value)
    }
}
