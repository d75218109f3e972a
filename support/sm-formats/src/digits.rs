//! Hex and base64, decoded in constant time. The layout must be gone: see [`squeeze`].
//!
//! [`squeeze`]: super::text::squeeze

use super::buffer::Buffer;
use alloc::{vec, vec::Vec};
use base64ct::{Base64Unpadded, Base64UrlUnpadded, Encoding};

/// The number that `text` spells, with or without `0x` and colons, and its count of digits.
pub fn decode_hex(text: &[u8]) -> Option<(Buffer, usize)> {
    // `&`, since a key may start with the digit 0.
    let has_prefix = matches!(text, [zero, x, ..] if (*zero == b'0') & (x | 0x20 == b'x'));
    let text = &text[2 * usize::from(has_prefix)..];
    let mut digits = Buffer::new(Vec::with_capacity(1 + text.len()));
    digits.push(b'0');
    digits.extend(text.iter().filter(|&&byte| byte != b':'));
    let count = digits.len() - 1;
    let mut bytes = Buffer::new(vec![0; count.div_ceil(2)]);
    base16ct::mixed::decode(&digits[1 - count % 2..], &mut bytes).ok()?;
    Some((bytes, count))
}

/// Decodes either alphabet, with or without padding.
pub fn decode_base64(mut digits: &[u8]) -> Option<Buffer> {
    while let Some(rest) = digits.strip_suffix(b"=") {
        digits = rest;
    }
    let mut bytes = Buffer::new(vec![0; digits.len() * 3 / 4]);
    let is_valid = Base64Unpadded::decode(digits, &mut bytes).is_ok()
        || Base64UrlUnpadded::decode(digits, &mut bytes).is_ok();
    is_valid.then_some(bytes)
}
