//! From a file's bytes to the items in it: PEM, base64, hex or binary.

use super::{
    Buffer, Result, asn1, curve,
    error::{self, Detail},
    form::{self, Form, Item},
    public, text,
};
use alloc::{vec, vec::Vec};
use base64ct::{Base64Unpadded, Base64UrlUnpadded, Encoding};

const MAX_FILE_LEN: usize = 1 << 20;

const DASHES: &[u8] = b"-----";
const BEGIN: &[u8] = b"-----BEGIN";
const END: &[u8] = b"-----END";

/// The items in a file, of which there is at least one.
pub(super) fn read(data: &[u8]) -> Result<Vec<Item>> {
    if data.len() > MAX_FILE_LEN {
        return Err(error::TOO_LARGE);
    }
    // DER goes first, or a PEM block inside a certificate's name could pass for its key. No text
    // has a known form, because the tags that tell the forms apart are control characters.
    if asn1::split_first(data).is_ok_and(|(first, _)| form::recognize(first) != Ok(None)) {
        return binary(data);
    }
    let ascii = text::to_ascii(data);
    if text::contains(&ascii, BEGIN) {
        return pem(&ascii);
    }
    if text::contains(&ascii, b"-END ") || text::contains(&ascii, b"-BEGIN ") {
        return Err(error::NO_BEGIN_LINE);
    }
    let digits = text::squeeze(&ascii);
    if digits.is_empty() {
        Err(error::EMPTY)
    } else if let Some((bytes, count)) = decode_hex(&digits) {
        hex(&bytes, count)
    } else if !is_text(data) && digits.contains(&b'?') {
        binary(data)
    } else {
        let items = decode_base64(&digits).ok_or(error::UNRECOGNIZED);
        items.and_then(|bytes| binary(&bytes)).map_err(|cause| {
            let strays = digits.iter().filter(|digit| !digit.is_ascii_hexdigit());
            match strays.count() <= digits.len() / 16 {
                true => error::BAD_HEX,
                false => cause,
            }
        })
    }
}

/// The blocks of RFC 7468, wherever their lines break.
fn pem(mut ascii: &[u8]) -> Result<Vec<Item>> {
    let mut items = Vec::new();
    loop {
        let next = text::split_once(ascii, BEGIN);
        if text::contains(next.map_or(ascii, |(before, _)| before), END) {
            return Err(error::NO_BEGIN_LINE);
        }
        let Some((_, rest)) = next else { break };
        let (block, rest) = text::split_once(rest, END).ok_or(error::NO_END_LINE)?;
        if text::contains(block, BEGIN) {
            return Err(error::NO_END_LINE);
        }
        let (label, body) = text::split_once(block, DASHES).ok_or(error::NO_BEGIN_LINE)?;
        items.extend(pem_block(label.trim_ascii(), body)?);
        ascii = rest;
    }
    if items.is_empty() {
        return Err(error::NO_KEY_BLOCK);
    }
    Ok(items)
}

/// The label says only whether a block matters: people put any key under any label.
fn pem_block(label: &[u8], body: &[u8]) -> Result<Vec<Item>> {
    // If its dashes are damaged, the label runs on into the key.
    let label = Buffer::new(label.to_ascii_uppercase());
    let says = |word: &[u8]| text::contains(&label, word);
    let bytes = || decode_base64(&text::squeeze(body)).ok_or(error::BAD_BASE64);
    if says(b"EC PARAMETERS") || says(b"SM2 PARAMETERS") {
        curve::check_parameters(asn1::parse(&bytes()?)?)?;
        Ok(vec![Item::new(Form::Parameters, &[])])
    } else if !(says(b"KEY") || says(b"CERTIFICATE") || says(b"PKCS")) {
        Ok(Vec::new())
    } else if says(b"OPENSSH") || says(b"PGP") {
        Err(error::OTHER_KEY.with(Detail::Name("SSH or PGP")))
    } else if text::contains(body, b"-Info:") {
        Ok(vec![Item::new(Form::LegacyEncrypted, &[])])
    } else {
        binary(&bytes()?).map_err(|cause| match cause {
            error::UNRECOGNIZED => error::BAD_DER,
            cause => cause,
        })
    }
}

/// What `count` hex digits stand for.
fn hex(bytes: &[u8], count: usize) -> Result<Vec<Item>> {
    let wrong_length = error::HEX_LENGTH.with(Detail::Count(count));
    match (count, bytes) {
        (62..=64, _) | (66, [0, ..]) => Ok(vec![Item::new(Form::Scalar, bytes)]),
        (66, [2 | 3, ..]) | (128 | 130, _) => binary(bytes),
        (..=66, _) => Err(wrong_length),
        _ if count % 2 == 1 => Err(wrong_length),
        _ => binary(bytes).map_err(|cause| match cause {
            error::UNRECOGNIZED => wrong_length,
            cause => cause,
        }),
    }
}

/// A bare point, or one DER structure after another.
fn binary(bytes: &[u8]) -> Result<Vec<Item>> {
    if public::read_point(bytes).is_ok() {
        return Ok(vec![Item::new(Form::Point, bytes)]);
    }
    let mut items = Vec::new();
    let mut rest = bytes;
    while let Ok((first, tail)) = asn1::split_first(rest) {
        let Some(form) = form::recognize(first)? else {
            break;
        };
        items.push(Item::new(form, first));
        rest = tail;
    }
    // A line end or zero padding after the last structure is harmless.
    let is_blank = |byte: &u8| *byte == 0 || byte.is_ascii_whitespace();
    match items.is_empty() {
        false if rest.iter().all(is_blank) => Ok(items),
        false => Err(error::TRAILING_DATA),
        true => Err(diagnose(bytes)),
    }
}

/// The likeliest story behind bytes that are no key.
fn diagnose(bytes: &[u8]) -> super::Error {
    let first = asn1::split_first(bytes);
    match (bytes.len(), bytes) {
        (0, _) => error::CUT,
        (_, [0x30, 0x81 | 0x82, ..] | [0x30, _, 0x02 | 0x30, ..]) if first == Err(error::CUT) => {
            error::CUT
        }
        (32.., _) if bytes.is_ascii() && is_text(bytes) => error::ENCODED_TWICE,
        (33, [2 | 3, ..]) | (64 | 65, _) => error::BAD_POINT,
        (len @ 31..=33, _) => error::BARE_SCALAR.with(Detail::Count(len)),
        (_, [0x30, ..]) if first.is_ok() => error::BAD_DER,
        _ => error::UNRECOGNIZED,
    }
}

fn is_text(bytes: &[u8]) -> bool {
    let is_printed = |c: char| !c.is_control() || c.is_whitespace();
    str::from_utf8(bytes).is_ok_and(|text| text.chars().all(is_printed))
}

/// The number that `text` spells, and its count of digits.
fn decode_hex(text: &[u8]) -> Option<(Buffer, usize)> {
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
fn decode_base64(mut digits: &[u8]) -> Option<Buffer> {
    while let Some(rest) = digits.strip_suffix(b"=") {
        digits = rest;
    }
    let mut bytes = Buffer::new(vec![0; digits.len() * 3 / 4]);
    let is_valid = Base64Unpadded::decode(digits, &mut bytes).is_ok()
        || Base64UrlUnpadded::decode(digits, &mut bytes).is_ok();
    is_valid.then_some(bytes)
}
