//! Bytes as people paste and save them.

use base64ct::{Base64, Base64UrlUnpadded, Encoding};

pub(crate) fn hex(bytes: &[u8]) -> String {
    base16ct::lower::encode_string(bytes)
}

pub(crate) fn base64(bytes: &[u8]) -> String {
    Base64::encode_string(bytes)
}

/// As Windows PowerShell's `>` writes it.
pub(crate) fn utf16(text: &str) -> Vec<u8> {
    let text = format!("\u{feff}{text}\r\n");
    text.encode_utf16().flat_map(u16::to_le_bytes).collect()
}

pub(crate) fn wrap(text: &str, width: usize, separator: &str) -> String {
    let lines: Vec<_> = text
        .as_bytes()
        .chunks(width)
        .map(String::from_utf8_lossy)
        .collect();
    lines.join(separator)
}

pub(crate) fn spellings(bytes: &[u8]) -> Vec<Vec<u8>> {
    let (hex, base64) = (hex(bytes), base64(bytes));
    let texts = [
        format!("{hex}\n"),
        format!("\u{feff}{}\r\n", hex.to_uppercase()),
        format!("0x{hex}"),
        wrap(&hex, 2, ":"),
        wrap(&hex, 2, " "),
        format!("  {base64}\n\n"),
        wrap(&base64, 20, "\r\n"),
        format!("\"{}\"", base64.replace('/', "\\/")),
        Base64UrlUnpadded::encode_string(bytes),
    ];
    let texts = texts.into_iter().map(String::into_bytes);
    texts.chain([utf16(&hex), utf16(&base64)]).collect()
}
