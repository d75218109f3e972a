//! Hashing content once for all its signers.

use crate::{
    error::{Error, Result},
    key, limits,
    schema::{Attribute, Set, oid},
};
use der::Decode;
use shangmi_sm2::{DEFAULT_ID, PublicKey, dsa::VerifyingKey};
use shangmi_sm3::{Digest, Sm3};
use std::io::{self, BufRead, BufReader, Read};

/// Large enough to spread the cost of a read, and small enough to stay in the cache.
const CHUNK: usize = 64 << 10;

/// The identifier octet of a SET.
const SET: u8 = 0x31;

/// What is hashed before the signed bytes: ZA, or nothing.
pub(super) type Prefix = Option<[u8; 32]>;

/// The ID that goes into ZA, or `None` for no ZA.
#[derive(Clone, Debug)]
pub(super) struct Za(pub(super) Option<Vec<u8>>);

impl Default for Za {
    fn default() -> Self {
        Self(Some(DEFAULT_ID.into()))
    }
}

impl Za {
    /// `key` under this ID, and its prefix.
    pub(super) fn bind(&self, key: PublicKey) -> Result<(VerifyingKey, Prefix)> {
        let key = key::verifying_key(key, self.0.as_deref().unwrap_or_default())?;
        let prefix = self.0.is_some().then(|| key.za());
        Ok((key, prefix))
    }
}

pub(super) enum Content<'a> {
    Attached(&'a [u8]),
    Detached(&'a mut dyn Read),
}

/// SM3(prefix ‖ content), for each prefix that was asked for.
pub(super) struct Digests {
    /// Without attributes, each signer has another ZA. With them, all share the bare hash.
    hashes: Vec<(Prefix, Sm3)>,
    /// Whether the content is a set of signed attributes. Nothing signed says whether a signer has
    /// attributes, so a signature on them and one on such content could pass for each other.
    pub(super) is_of_attributes: bool,
}

impl Digests {
    pub(super) fn new(
        prefixes: impl Iterator<Item = Prefix>,
        content: Content<'_>,
    ) -> Result<Self> {
        let mut hashes: Vec<(Prefix, Sm3)> = Vec::new();
        for prefix in prefixes {
            if hashes.iter().all(|(known, _)| *known != prefix) {
                hashes.push((prefix, start(prefix)));
            }
        }
        let mut update = |bytes: &[u8]| hashes.iter_mut().for_each(|(_, hash)| hash.update(bytes));
        let is_of_attributes = match content {
            Content::Attached(bytes) => {
                update(bytes);
                are_attributes(bytes)
            }
            Content::Detached(reader) => are_attributes(&read(reader, update).map_err(Error::io)?),
        };
        Ok(Self {
            hashes,
            is_of_attributes,
        })
    }

    pub(super) fn get(&self, prefix: Prefix) -> [u8; 32] {
        let entry = self.hashes.iter().find(|(known, _)| *known == prefix);
        entry
            .expect("each prefix was given to `new`")
            .1
            .clone()
            .finalize()
            .into()
    }
}

/// Passes all of `reader` to `update`. It returns the content if that starts as a SET does and is
/// within the limit on attributes, and otherwise nothing.
fn read(reader: &mut dyn Read, mut update: impl FnMut(&[u8])) -> io::Result<Vec<u8>> {
    let mut reader = BufReader::with_capacity(CHUNK, reader);
    let mut kept = Some(Vec::new());
    loop {
        let chunk = match reader.fill_buf() {
            Ok([]) => return Ok(kept.unwrap_or_default()),
            Ok(chunk) => chunk,
            Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
            Err(error) => return Err(error),
        };
        let len = chunk.len();
        update(chunk);
        kept.take_if(|head| {
            *head.first().unwrap_or(&chunk[0]) != SET || head.len() + len > limits::ATTRIBUTES
        });
        if let Some(head) = &mut kept {
            head.extend(chunk);
        }
        reader.consume(len);
    }
}

/// Whether a verifier would take `content` as a signer's attributes, for some digest.
fn are_attributes(content: &[u8]) -> bool {
    content.len() <= limits::ATTRIBUTES
        && Set::from_ber(content)
            .is_ok_and(|set| matches!(Attribute::find(set.value, oid::MESSAGE_DIGEST), Ok(Some(_))))
}

/// The digest e of signed attributes, which are signed under the tag of a SET (RFC 5652, 5.4).
/// `field` is their whole `[0]` element.
pub(super) fn of_attributes(prefix: Prefix, field: &[u8]) -> [u8; 32] {
    start(prefix)
        .chain_update([SET])
        .chain_update(&field[1..])
        .finalize()
        .into()
}

fn start(prefix: Prefix) -> Sm3 {
    prefix.map_or_else(Sm3::new, Sm3::new_with_prefix)
}
