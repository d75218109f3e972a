//! The blocks of RFC 7468, wherever their lines break and whatever text surrounds them.

use super::{
    buffer::Buffer,
    digits,
    error::{Error, Result},
    text,
};
use alloc::string::String;
use core::{fmt, iter};
use der::pem::LineEnding;

const DASHES: &[u8] = b"-----";
const BEGIN: &[u8] = b"-----BEGIN";
const END: &[u8] = b"-----END";

/// Text that has at least one BEGIN line.
pub struct Pem(Buffer);

impl Pem {
    /// Takes `ascii` if it is PEM, and otherwise gives it back.
    pub(super) fn new(ascii: Buffer) -> core::result::Result<Self, Buffer> {
        match text::contains(&ascii, BEGIN) {
            true => Ok(Self(ascii)),
            false => Err(ascii),
        }
    }

    /// The blocks in order, found in linear time. An error is the last item.
    pub fn blocks(&self) -> impl Iterator<Item = Result<Block<'_>>> {
        let mut rest = Some(&self.0[..]);
        iter::from_fn(move || {
            let next = first_block(rest.take()?).transpose()?;
            Some(next.map(|(block, tail)| {
                rest = Some(tail);
                block
            }))
        })
    }
}

/// The first block in `ascii`, and the text after it.
fn first_block(ascii: &[u8]) -> Result<Option<(Block<'_>, &[u8])>> {
    let next = text::split_once(ascii, BEGIN);
    if text::contains(next.map_or(ascii, |(before, _)| before), END) {
        return Err(Error::NoBeginLine);
    }
    let Some((_, rest)) = next else {
        return Ok(None);
    };
    let (block, rest) = text::split_once(rest, END).ok_or(Error::NoEndLine)?;
    if text::contains(block, BEGIN) {
        return Err(Error::NoEndLine);
    }
    let (label, body) = text::split_once(block, DASHES).ok_or(Error::NoBeginLine)?;
    Ok(Some((Block { label, body }, rest)))
}

/// One block, not yet decoded.
#[derive(Clone, Copy)]
pub struct Block<'a> {
    /// If its dashes are damaged, the label runs on into the key, so it is never shown.
    label: &'a [u8],
    body: &'a [u8],
}

impl Block<'_> {
    /// Whether `words` are part of the label, in either case.
    ///
    /// A label should decide only whether a block matters: people put any key under any label.
    pub fn says(&self, words: &str) -> bool {
        let mut places = self.label.windows(words.len());
        places.any(|place| place.eq_ignore_ascii_case(words.as_bytes()))
    }

    /// Whether the block has the DEK-Info header of RFC 1421, and so cannot be decoded.
    pub fn is_legacy_encrypted(&self) -> bool {
        text::contains(self.body, b"-Info:")
    }

    /// The bytes of the body.
    ///
    /// # Errors
    ///
    /// Unless the body is base64.
    pub fn decode(&self) -> Result<Buffer> {
        digits::decode_base64(&text::squeeze(self.body)).ok_or(Error::BadBase64)
    }
}

/// Writes one block, in lines of 64 characters that end in LF.
///
/// # Errors
///
/// If RFC 7468 does not allow `label`.
pub fn encode(label: &str, der: &[u8]) -> Result<String> {
    der::pem::encode_string(label, LineEnding::LF, der).map_err(|_| Error::BadDer)
}

impl fmt::Debug for Pem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Pem").finish_non_exhaustive()
    }
}

impl fmt::Debug for Block<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Block").finish_non_exhaustive()
    }
}
