//! Telling binary data from PEM, hex and base64.

use super::{
    buffer::Buffer,
    digits,
    error::{Error, Result},
    pem::Pem,
    text,
};
use core::fmt;

/// What a file holds, out of its container.
pub enum Contents<'a> {
    /// The file itself.
    Binary(&'a [u8]),
    /// Blocks, among any other text.
    Pem(Pem),
    /// Nothing but hex digits.
    Hex {
        /// The number that they spell.
        bytes: Buffer,
        /// How many they are. If that is odd, `bytes` starts with a zero digit that was not there.
        digits: usize,
    },
    /// Nothing but base64.
    Base64 {
        /// What it stands for.
        bytes: Buffer,
        /// How many `=` it ends in.
        padding: usize,
        /// If so, and `bytes` make no sense, the cause is [`Error::BadHex`].
        is_nearly_hex: bool,
    },
}

/// Finds the container of `data`, in linear time. The caller limits its size.
///
/// # Errors
///
/// If `data` is text in none of the containers.
pub fn open(data: &[u8]) -> Result<Contents<'_>> {
    // A SEQUENCE of 128 bytes or more, or in BER. It may be large, and may have PEM inside it.
    if let [0x30, 0x80..=0x84, ..] = data {
        return Ok(Contents::Binary(data));
    }
    let ascii = match Pem::new(text::to_ascii(data)) {
        Ok(pem) => return Ok(Contents::Pem(pem)),
        Err(ascii) => ascii,
    };
    if text::contains(&ascii, b"-END ") || text::contains(&ascii, b"-BEGIN ") {
        return Err(Error::NoBeginLine);
    }
    let squeezed = text::squeeze(&ascii);
    drop(ascii);
    if squeezed.is_empty() {
        return Err(Error::Empty);
    }
    if let Some((bytes, digits)) = digits::decode_hex(&squeezed) {
        return Ok(Contents::Hex { bytes, digits });
    }
    if !text::is_text(data) && squeezed.contains(&text::FOREIGN) {
        return Ok(Contents::Binary(data));
    }
    let strays = squeezed.iter().filter(|digit| !digit.is_ascii_hexdigit());
    let is_nearly_hex = strays.count() <= squeezed.len() / 16;
    match digits::decode_base64(&squeezed) {
        Some(bytes) => Ok(Contents::Base64 {
            bytes,
            padding: squeezed
                .iter()
                .rev()
                .take_while(|&&byte| byte == b'=')
                .count(),
            is_nearly_hex,
        }),
        None if is_nearly_hex => Err(Error::BadHex),
        None => Err(Error::NotEncoded),
    }
}

impl fmt::Debug for Contents<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Binary(_) => "Binary(..)",
            Self::Pem(_) => "Pem(..)",
            Self::Hex { .. } => "Hex { .. }",
            Self::Base64 { .. } => "Base64 { .. }",
        })
    }
}
