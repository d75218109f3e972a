//! Hashing content once for all its signers.

use crate::{
    error::{Error, Result},
    key,
    schema::{Attribute, Set, oid},
};
use der::Decode;
use shangmi_sm2::{DEFAULT_ID, PublicKey};
use shangmi_sm3::{Digest, Sm3};
use std::io::{self, BufRead, BufReader, Read};

/// Large enough to spread the cost of a read, and small enough to stay in the cache.
const CHUNK: usize = 64 << 10;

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
    pub(super) fn prefix(&self, key: PublicKey) -> Result<Prefix> {
        self.0
            .as_ref()
            .map(|id| Ok(key::verifying_key(key, id)?.za()))
            .transpose()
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
    /// The content, as long as it may be a set of signed attributes.
    suspect: Option<Vec<u8>>,
}

impl Digests {
    pub(super) fn new(
        prefixes: impl Iterator<Item = Prefix>,
        content: Content<'_>,
    ) -> Result<Self> {
        let mut digests = Self {
            hashes: Vec::new(),
            suspect: Some(Vec::new()),
        };
        for prefix in prefixes {
            if digests.hashes.iter().all(|(known, _)| *known != prefix) {
                digests.hashes.push((prefix, start(prefix)));
            }
        }
        match content {
            Content::Attached(bytes) => digests.update(bytes),
            Content::Detached(reader) => digests.read(reader).map_err(Error::io)?,
        }
        Ok(digests)
    }

    fn read(&mut self, reader: &mut dyn Read) -> io::Result<()> {
        let mut reader = BufReader::with_capacity(CHUNK, reader);
        loop {
            let len = match reader.fill_buf() {
                Ok([]) => return Ok(()),
                Ok(chunk) => {
                    self.update(chunk);
                    chunk.len()
                }
                Err(error) if error.kind() == io::ErrorKind::Interrupted => 0,
                Err(error) => return Err(error),
            };
            reader.consume(len);
        }
    }

    fn update(&mut self, bytes: &[u8]) {
        self.hashes
            .iter_mut()
            .for_each(|(_, hash)| hash.update(bytes));
        self.suspect.take_if(|head| {
            head.first().or(bytes.first()) != Some(&0x31) || head.len() + bytes.len() > CHUNK
        });
        if let Some(head) = &mut self.suspect {
            head.extend(bytes);
        }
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

    /// Whether the content is a set of signed attributes. Nothing signed says whether a signer has
    /// attributes, so anyone can strip them from a message and offer them as its content.
    pub(super) fn is_of_attributes(&self) -> bool {
        let set = self
            .suspect
            .as_deref()
            .and_then(|content| Set::from_ber(content).ok());
        set.is_some_and(|set| {
            matches!(Attribute::find(set.value, oid::MESSAGE_DIGEST), Ok(Some(_)))
        })
    }
}

/// The digest e of signed attributes, which are signed under the tag of a SET (RFC 5652, 5.4).
/// `field` is their whole `[0]` element.
pub(super) fn of_attributes(prefix: Prefix, field: &[u8]) -> [u8; 32] {
    start(prefix)
        .chain_update([0x31])
        .chain_update(&field[1..])
        .finalize()
        .into()
}

fn start(prefix: Prefix) -> Sm3 {
    prefix.map_or_else(Sm3::new, Sm3::new_with_prefix)
}
