//! The hex and base64 around a signature, a ciphertext or a key. Some programs apply two.

use super::step::Step;
use crate::{
    files::encoding::{self, Encoding},
    show,
};
use base64ct::Encoding as _;
use sm_formats::Buffer;

/// The plainest first.
const DECODERS: &[Step] = &[
    step!("hex", data => base16ct::mixed::decode_vec(data.trim_ascii())?),
    step!("base64", data => base64ct::Base64::decode_vec(std::str::from_utf8(data)?.trim())?),
    step!("hex with separators", data => base16ct::mixed::decode_vec(
        data.iter().copied().filter(u8::is_ascii_hexdigit).collect::<Vec<_>>())?),
    step!("base64 in lines", data => base64ct::Base64::decode_vec(
        &std::str::from_utf8(data)?.replace(['\r', '\n', ' '], ""))?),
    step!("base64 without padding",
        data => base64ct::Base64Unpadded::decode_vec(std::str::from_utf8(data)?.trim())?),
    step!("URL-safe base64", data => base64ct::Base64UrlUnpadded::decode_vec(
        std::str::from_utf8(data)?.trim().trim_end_matches('='))?),
];

/// Bytes, and the encodings that they came out of, outermost first.
pub(super) struct Layers {
    pub(super) bytes: Buffer,
    /// Whether the last layer was hex, with a digit too few.
    is_odd: bool,
    /// A layout that takes more than one call to undo has no step.
    layers: Vec<(Encoding, Option<&'static Step>)>,
}

impl Layers {
    pub(super) fn none(data: &[u8]) -> Self {
        Self {
            bytes: data.to_vec().into(),
            is_odd: false,
            layers: Vec::new(),
        }
    }

    pub(super) fn peel(data: &[u8]) -> sm_formats::Result<Self> {
        let mut peeled = Self::none(data);
        if peeled.peel_one()? {
            // What is inside may be anything.
            let _ = peeled.peel_one();
        }
        Ok(peeled)
    }

    /// Whether there was a layer to take off.
    pub(super) fn peel_one(&mut self) -> sm_formats::Result<bool> {
        let Some(decoded) = encoding::decode(&self.bytes)? else {
            return Ok(false);
        };
        let fits = |step: &&Step| {
            step.apply(&self.bytes)
                .is_some_and(|it| it == decoded.bytes)
        };
        self.layers
            .push((decoded.encoding, DECODERS.iter().find(fits)));
        (self.bytes, self.is_odd) = (decoded.bytes, decoded.is_odd);
        Ok(true)
    }

    /// The bytes in hex, without any digit that was supplied.
    pub(super) fn digits(&self) -> String {
        show::hex(&self.bytes).split_off(self.is_odd.into())
    }

    pub(super) fn name(&self) -> String {
        let names = self.layers.iter().map(|(encoding, step)| match step {
            Some(step) => step.name.into(),
            None => show::value(*encoding),
        });
        let name = names.reduce(|outer, inner| format!("{outer} of {inner}"));
        name.unwrap_or_else(|| "binary".into())
    }

    /// Statements that decode the slice called `variable`.
    pub(super) fn rust(&self, variable: &str) -> Vec<String> {
        let lines = self
            .layers
            .iter()
            .map(|(_, step)| Some((*step)?.rust(variable)));
        let by_hand = format!(
            "// Pass the {variable} as binary: this file is {}.",
            self.name()
        );
        lines
            .collect::<Option<_>>()
            .unwrap_or_else(|| vec![by_hand])
    }
}
