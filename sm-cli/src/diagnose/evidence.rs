//! How unlike noise some plaintext is. A wrong key, IV or mode gives noise.

use crate::files::encoding::{self, Encoding};
use sm_formats::text;

/// By how many bits a simple model predicts `bytes` better than chance does.
///
/// Each model is a code, so noise scores k bits or more with odds of at most 2⁻ᵏ under it.
pub(super) fn bits(bytes: &[u8]) -> f64 {
    text_bits(bytes).max(repetition_bits(bytes))
}

/// Text of ASCII, and of Chinese in UTF-8 or GBK.
fn text_bits(mut bytes: &[u8]) -> f64 {
    let mut bits = 0.0;
    while !bytes.is_empty() {
        // Its length, the share of such characters in text, and how many of them there are.
        let (len, share, count) = match bytes {
            [b' '..=b'~' | b'\t' | b'\n' | b'\r', ..] => (1, 0.7, 98.0),
            [0xe3..=0xe9 | 0xef, 0x80..=0xbf, 0x80..=0xbf, ..] => (3, 0.15, 32768.0),
            [0xa1..=0xa3 | 0xb0..=0xd7, 0xa1..=0xfe, ..] => (2, 0.14, 4042.0),
            _ => (1, 0.01, 256.0),
        };
        bits += 8.0 * len as f64 + f64::log2(share / count);
        bytes = &bytes[len..];
    }
    bits
}

/// Any data in which some bytes are commoner than others (Krichevsky and Trofimov's estimator).
fn repetition_bits(bytes: &[u8]) -> f64 {
    let mut counts = [0.5; 256];
    let gains = bytes.iter().zip(0..).map(|(&byte, seen)| {
        let count = &mut counts[usize::from(byte)];
        *count += 1.0;
        8.0 + f64::log2((*count - 1.0) / (f64::from(seen) + 128.0))
    });
    gains.sum()
}

/// The length and kind of a plaintext, with none of its content.
pub(super) fn describe(bytes: &[u8]) -> String {
    let decoded = encoding::decode(bytes).ok().flatten();
    let is_one_word = bytes.len() >= 16 && !bytes.trim_ascii().contains(&b' ');
    let kind = match decoded
        .filter(|_| is_one_word)
        .map(|decoded| decoded.encoding)
    {
        _ if !text::is_text(bytes) && gbk(bytes).is_some() => "text in GBK, it seems",
        _ if !text::is_text(bytes) => "binary data",
        Some(Encoding::Hex) => "hex text, which may need decoding",
        Some(Encoding::Base64) => "text that may be base64",
        _ => "text in UTF-8",
    };
    format!("{} bytes of {kind}", bytes.len())
}

/// `bytes` as GBK, if they are plausible text in it and not in UTF-8.
pub(super) fn gbk(bytes: &[u8]) -> Option<String> {
    let (text, _, is_damaged) = encoding_rs::GBK.decode(bytes);
    let is_likely = !is_damaged && str::from_utf8(bytes).is_err() && text_bits(bytes) > 0.0;
    is_likely.then(|| text.into_owned())
}
