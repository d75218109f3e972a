//! An SM4 key from a file.

use crate::{
    failure::{Failure, Result},
    files::{
        encoding,
        input::{Input, SMALL},
    },
};
use sm_formats::text;
use zeroize::Zeroizing;

pub(crate) type Key = Zeroizing<[u8; 16]>;

pub(crate) fn read(file: &Input) -> Result<Key> {
    parse(&file.read(SMALL)?).ok_or_else(|| {
        let cause = "an SM4 key is 16 bytes, 16 characters, 32 hex digits or 24 of base64: \
                     `shangmi diagnose sm4` tries other readings";
        Failure::about(file, cause)
    })
}

/// No two of the forms have the same length, so there is nothing to guess.
fn parse(data: &[u8]) -> Option<Key> {
    let key = |bytes: &[u8]| bytes.try_into().ok().map(Key::new);
    if data.len() == 16 {
        // Fifteen characters and a line end are a mistake.
        return key(data).filter(|_| !(data.ends_with(b"\n") && text::is_text(data)));
    }
    let decoded = encoding::decode(data).ok().flatten();
    let decoded = decoded.filter(|decoded| !decoded.is_odd);
    decoded.and_then(|decoded| key(&decoded.bytes)).or_else(|| {
        let (text, _, is_damaged) = encoding_rs::UTF_8.decode(data);
        let text = Zeroizing::new(text.into_owned());
        key(text.trim_end_matches(['\r', '\n']).as_bytes()).filter(|_| !is_damaged)
    })
}
