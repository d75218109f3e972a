//! What the text that a partner calls the key or the IV may stand for.

use super::{layers::Layers, step::Step};
use crate::symmetric::scheme::Mode;
use sm_formats::Buffer;

/// How programs get 16 bytes from something of another length.
const FITS: &[Step] = &[
    step!("less its line end", data => data.trim_ascii().to_vec()),
    step!("cut to 16 bytes", data => data.get(..16).ok_or("too short")?.to_vec()),
    step!("filled with zeros to 16 bytes",
        data => [data.trim_ascii(), &[0; 16]].concat()[..16].to_vec()),
    step!("in UTF-8, less its byte order mark",
        data => encoding_rs::UTF_8.decode(data).0.trim().as_bytes().to_vec()),
];

pub(super) struct Reading {
    pub(super) bytes: Buffer,
    pub(super) name: String,
    /// The statements that get `bytes` from the variable that was named.
    pub(super) rust: Vec<String>,
}

/// Every reading of `data` whose length `fits`, each once, the plainest first.
pub(super) fn of(data: &[u8], variable: &str, fits: impl Fn(&[u8]) -> bool) -> Vec<Reading> {
    let (mut bases, mut layers) = (Vec::new(), Layers::none(data));
    while bases.len() < 2 && layers.peel_one() == Ok(true) {
        bases.push((layers.bytes.clone(), layers.name(), layers.rust(variable)));
    }
    let plain = if sm_formats::text::is_text(data) {
        "text"
    } else {
        "binary"
    };
    bases.push((data.to_vec().into(), plain.into(), Vec::new()));

    let mut all: Vec<Reading> = Vec::new();
    for step in [None].into_iter().chain(FITS.iter().map(Some)) {
        for (bytes, name, rust) in &bases {
            let bytes = step.map_or(Some(bytes.clone()), |step| step.apply(bytes));
            let is_new = |bytes: &Buffer| all.iter().all(|known| known.bytes != *bytes);
            if let Some(bytes) = bytes.filter(|bytes| fits(bytes) && is_new(bytes)) {
                let name = step.map_or(name.clone(), |step| format!("{name}, {}", step.name));
                let rust = rust
                    .iter()
                    .cloned()
                    .chain(step.map(|step| step.rust(variable)));
                all.push(Reading {
                    bytes,
                    name,
                    rust: rust.collect(),
                });
            }
        }
    }
    all
}

/// An IV, and the count of the ciphertext's first bytes that it takes up.
pub(super) struct Iv(pub(super) Reading, pub(super) usize);

/// Every IV that `mode` may have had.
pub(super) fn ivs(mode: Mode, given: Option<&str>, key: &[u8], ciphertext: &[u8]) -> Vec<Iv> {
    let iv = |bytes: &[u8], name: &str, rust: &str, skip| {
        let (bytes, rust) = (
            bytes.to_vec().into(),
            rust.lines().map(String::from).collect(),
        );
        Iv(
            Reading {
                bytes,
                name: name.into(),
                rust,
            },
            skip,
        )
    };
    let literal = |bytes: &[u8]| format!("let iv: &[u8] = b\"{}\";", bytes.escape_ascii());
    let lens: &[usize] = match mode {
        Mode::Ecb => return vec![iv(&[], "none", "", 0)],
        Mode::Gcm => &[12, 16],
        _ => &[16],
    };
    let mut all = Vec::new();
    for it in given
        .iter()
        .flat_map(|it| of(it.as_bytes(), "iv", |iv| mode.takes_iv(iv)))
    {
        all.push(iv(
            &it.bytes,
            &format!("--iv as {}", it.name),
            &literal(&it.bytes),
            0,
        ));
    }
    for &len in lens {
        if let Some(start) = ciphertext.get(..len) {
            let rust = format!(
                "let (iv, ciphertext) = ciphertext.split_at_checked({len}).ok_or(\"too short\")?;"
            );
            all.push(iv(start, &format!("the first {len} bytes"), &rust, len));
        }
        let zeros = format!("let iv: &[u8] = &[0; {len}];");
        all.push(iv(&[0; 16][..len], &format!("{len} zero bytes"), &zeros, 0));
    }
    all.push(iv(key, "the key", "let iv = key;", 0));
    all
}
