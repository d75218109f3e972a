//! From a file's bytes to the items in it: PEM, base64, hex or binary.

use super::{
    advice, curve, device,
    error::{self, Detail, ErrorKind, Result},
    form::{self, Form, Item},
    public,
};
use crate::secret;
use alloc::{vec, vec::Vec};
use elliptic_curve::subtle::{Choice, ConstantTimeEq};
use sm_formats::{
    asn1,
    container::{self, Contents},
    digits,
    pem::Block,
    text,
};

const MAX_FILE_LEN: usize = 1 << 20;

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
    unwrap(data).or_else(|cause| cfca_text(data).ok_or(cause))
}

fn unwrap(data: &[u8]) -> Result<Vec<Item>> {
    let contents = container::open(data).map_err(|cause| match cause {
        sm_formats::Error::NotEncoded => advice::about_text(data),
        cause => cause.into(),
    });
    match contents? {
        Contents::Binary(bytes) => binary(bytes),
        Contents::Pem(pem) => {
            let (mut items, mut otherwise) = (Vec::new(), error::NO_KEY_BLOCK);
            for block in pem.blocks() {
                let block = block?;
                if block.says("CMS") {
                    otherwise = error::PKCS7;
                }
                items.extend(pem_block(block)?);
            }
            (!items.is_empty()).then_some(items).ok_or(otherwise)
        }
        Contents::Hex { bytes, digits } => hex(&bytes, digits),
        Contents::Base64 {
            bytes,
            is_nearly_hex: true,
            ..
        } => binary(&bytes).map_err(|_| error::BAD_HEX),
        Contents::Base64 { bytes, padding, .. } => base64(&bytes, padding),
    }
}

/// CFCA's returned key, as base64 with commas in it and perhaps 80 decimal digits before it.
fn cfca_text(data: &[u8]) -> Option<Vec<Item>> {
    let mut text = text::squeeze(&text::to_ascii(data));
    text.retain(|&byte| byte != b',');
    let text = match text.split_at_checked(80) {
        Some((header, rest)) if header.iter().all(u8::is_ascii_digit) => rest,
        _ => &text,
    };
    let der = digits::decode_base64(text)?;
    let form = Form::CfcaEnvelope;
    (form::recognize(&der) == Ok(Some(form))).then(|| vec![Item::new(form, &der)])
}

/// The label says only whether a block matters: people put any key under any label.
fn pem_block(block: Block<'_>) -> Result<Vec<Item>> {
    if block.says("EC PARAMETERS") || block.says("SM2 PARAMETERS") {
        curve::check_parameters(asn1::parse(&block.decode()?)?)?;
        Ok(vec![Item::new(Form::Parameters, &[])])
    } else if !(block.says("KEY") || block.says("CERTIFICATE") || block.says("PKCS")) {
        Ok(Vec::new())
    } else if block.says("OPENSSH") || block.says("PGP") {
        Err(error::OTHER_KEY.with(Detail::Name("SSH or PGP")))
    } else if block.is_legacy_encrypted() {
        Ok(vec![Item::new(Form::LegacyEncrypted, &[])])
    } else {
        binary(&block.decode()?).map_err(|cause| match cause {
            error::UNRECOGNIZED => error::BAD_DER,
            cause => cause,
        })
    }
}

/// What `count` hex digits stand for.
fn hex(bytes: &[u8], count: usize) -> Result<Vec<Item>> {
    match (count, bytes) {
        (62..=64, _) | (66, [0, ..]) => Ok(vec![Item::new(Form::Scalar, bytes)]),
        (66, [2 | 3, ..]) | (128 | 130, _) => binary(bytes),
        _ if count <= 66 || count % 2 == 1 => Err(advice::about_hex(bytes, count)),
        _ => binary(bytes).map_err(|cause| match advice::about_hex(bytes, count) {
            named @ error::DECIMAL => named,
            named if cause == error::UNRECOGNIZED => named,
            _ => cause,
        }),
    }
}

/// What base64 that ends in `padding` equals signs stands for.
///
/// A bare number has 32 bytes, or Java has added a sign byte or dropped a leading zero. Padding
/// that fits shows that no character was lost or added on the way.
fn base64(bytes: &[u8], padding: usize) -> Result<Vec<Item>> {
    // Public: bytes that pass either test are refused.
    let is_ascii = || secret::reveal((bytes.iter().fold(0, |all, byte| all | byte) >> 7).ct_eq(&0));
    match (bytes.len(), padding, bytes) {
        (31..=33, ..) if is_ascii() && text::is_text(bytes) => binary(bytes),
        (32, 0, _) if secret::reveal(starts_something_longer(bytes)) => Err(error::CUT_OR_UNPADDED),
        (31, 2, _) | (32, 0 | 1, _) | (33, 0, [0, ..]) => Ok(vec![Item::new(Form::Scalar, bytes)]),
        (31..=33, ..) => binary(bytes).map_err(|cause| match cause.kind() {
            ErrorKind::Unsupported => error::BASE64_LENGTH,
            _ => cause,
        }),
        _ => binary(bytes),
    }
}

/// Whether `bytes` start as a number with a sign byte, a SEQUENCE or a device's structure does.
fn starts_something_longer(bytes: &[u8]) -> Choice {
    let is = |place: usize, byte: u8| bytes[place].ct_eq(&byte);
    let has_sign_byte = is(0, 0) & (bytes[1] >> 7).ct_eq(&1);
    let is_sequence = is(0, 0x30) & (is(1, 0x81) | is(1, 0x82) | is(2, 0x02) | is(2, 0x30));
    has_sign_byte | is_sequence | is(2, 0) & is(3, 0)
}

/// A bare point, a device's structure, or one DER structure after another.
fn binary(bytes: &[u8]) -> Result<Vec<Item>> {
    if public::read_point(bytes).is_ok() {
        return Ok(vec![Item::new(Form::Point, bytes)]);
    }
    if let Some(item) = from_device(bytes) {
        return Ok(vec![item]);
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
        true => Err(advice::pki_file(bytes).unwrap_or_else(|| advice::about_bytes(bytes))),
    }
}

fn from_device(bytes: &[u8]) -> Option<Item> {
    if let Some([d]) = device::read_key(bytes) {
        // Public: 0 is no key. These 64 zeros are likelier to be meant as a point.
        let is_point = bytes.len() == 64 && secret::reveal(d.ct_eq(&[0; 32]));
        return (!is_point).then(|| Item::new(Form::Scalar, d));
    }
    if let Some([x, y]) = device::read_key(bytes) {
        let point = [*x, *y].concat();
        // With no size before them, the two numbers may be a signature.
        let is_key = bytes.len() == device::PUBLIC_KEY_LEN || public::read_point(&point).is_ok();
        return is_key.then(|| Item::new(Form::Point, &point));
    }
    device::is_envelope(bytes).then(|| Item::new(Form::DeviceEnvelope, bytes))
}
