//! From a file's bytes to the items in it: PEM, base64, hex or binary.

use super::{
    curve,
    error::{self, Detail, Error, Result},
    form::{self, Form, Item},
    public,
};
use alloc::{vec, vec::Vec};
use sm_formats::{
    asn1,
    container::{self, Contents},
    pem::Block,
    text::is_text,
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
    match container::open(data)? {
        Contents::Binary(bytes) => binary(bytes),
        Contents::Pem(pem) => {
            let mut items = Vec::new();
            for block in pem.blocks() {
                items.extend(pem_block(block?)?);
            }
            (!items.is_empty())
                .then_some(items)
                .ok_or(error::NO_KEY_BLOCK)
        }
        Contents::Hex { bytes, digits } => hex(&bytes, digits),
        Contents::Base64 {
            bytes,
            is_nearly_hex,
        } => binary(&bytes).map_err(|cause| if is_nearly_hex { error::BAD_HEX } else { cause }),
    }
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
fn diagnose(bytes: &[u8]) -> Error {
    let first = asn1::split_first(bytes);
    match (bytes.len(), bytes) {
        (0, _) => error::CUT,
        (_, [0x30, 0x81 | 0x82, ..] | [0x30, _, 0x02 | 0x30, ..])
            if first == Err(sm_formats::Error::Cut) =>
        {
            error::CUT
        }
        (32.., _) if bytes.is_ascii() && is_text(bytes) => error::ENCODED_TWICE,
        (33, [2 | 3, ..]) | (64 | 65, _) => error::BAD_POINT,
        (len @ 31..=33, _) => error::BARE_SCALAR.with(Detail::Count(len)),
        (_, [0x30, ..]) if first.is_ok() => error::BAD_DER,
        _ => error::UNRECOGNIZED,
    }
}
