//! The signer's ID, which goes into ZA.

use clap::{
    Args,
    builder::{OsStringValueParser, TypedValueParser},
};
use shangmi_sm2::DEFAULT_ID;
use std::ffi::OsString;

/// ENTL counts an ID's bits in two bytes.
const MAX_LEN: usize = 8191;

/// An ID that ZA has room for.
#[derive(Clone)]
pub(crate) struct IdBytes(Vec<u8>);

impl IdBytes {
    fn new(bytes: Vec<u8>) -> Result<Self, String> {
        match bytes.len() {
            ..=MAX_LEN => Ok(Self(bytes)),
            _ => Err(format!("an ID has at most {MAX_LEN} bytes")),
        }
    }

    /// Takes the argument's bytes as they are, in any encoding.
    pub(crate) fn parser() -> impl TypedValueParser<Value = Self> {
        OsStringValueParser::new().try_map(|id: OsString| Self::new(id.into_encoded_bytes()))
    }

    fn from_hex(hex: &str) -> Result<Self, String> {
        Self::new(base16ct::mixed::decode_vec(hex).map_err(|_| "expected pairs of hex digits")?)
    }
}

impl AsRef<[u8]> for IdBytes {
    fn as_ref(&self) -> &[u8] {
        &self.0
    }
}

#[derive(Args)]
pub(crate) struct Id {
    /// The signer's ID, which may be empty [default: 1234567812345678]
    #[arg(long, value_parser = IdBytes::parser(), allow_hyphen_values = true)]
    id: Option<IdBytes>,
    /// The same in hex, for an ID that is not text
    #[arg(long, value_name = "HEX", value_parser = IdBytes::from_hex, conflicts_with = "id")]
    id_hex: Option<IdBytes>,
}

impl Id {
    pub(crate) fn given(&self) -> Option<&[u8]> {
        self.id.as_ref().or(self.id_hex.as_ref()).map(AsRef::as_ref)
    }

    pub(crate) fn bytes(&self) -> &[u8] {
        self.given().unwrap_or(DEFAULT_ID.as_bytes())
    }
}
