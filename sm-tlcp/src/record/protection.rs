//! The keys and the sequence number of one direction (6.3.2).

use super::{
    cbc, gcm,
    header::{Content, Label},
};
use crate::{
    alert::Alert,
    error::{Error, ErrorKind, Result},
    random,
    schedule::KeyBlock,
    side::Side,
    suite::Mode,
};
use std::ops::Range;

/// The most that sealing adds to a plaintext.
pub(super) const OVERHEAD: usize = 16 + 32 + 16;

pub(crate) type Sealer = Protection<cbc::SealingKey>;
pub(crate) type Opener = Protection<cbc::OpeningKey>;

pub(crate) struct Protection<Cbc> {
    key: Key<Cbc>,
    sequence: u64,
}

enum Key<Cbc> {
    Gcm(Box<gcm::Key>),
    Cbc(Box<Cbc>),
}

/// What `side` protects its own records with, and what it opens its peer's with.
pub(crate) fn pair(mode: Mode, block: &KeyBlock, side: Side) -> (Sealer, Opener) {
    let (own, peer) = match mode {
        Mode::Gcm => (
            Key::Gcm(gcm::Key::new(block.of(side)).into()),
            Key::Gcm(gcm::Key::new(block.of(side.peer())).into()),
        ),
        Mode::Cbc => (
            Key::Cbc(cbc::SealingKey::new(block.of(side)).into()),
            Key::Cbc(cbc::OpeningKey::new(block.of(side.peer())).into()),
        ),
    };
    (Protection::new(own), Protection::new(peer))
}

impl<Cbc> Protection<Cbc> {
    fn new(key: Key<Cbc>) -> Self {
        Self { key, sequence: 0 }
    }

    fn next_label(&mut self, content: Content) -> Result<Label> {
        let sequence = self.sequence;
        self.sequence = sequence.checked_add(1).ok_or_else(|| {
            let message = "the connection has used up its sequence numbers";
            Error::fatal(ErrorKind::Local, Alert::INTERNAL_ERROR, message)
        })?;
        Ok(Label { sequence, content })
    }
}

impl Sealer {
    /// Appends a record's body to `out`. An error uses up no sequence number.
    pub(super) fn seal(&mut self, content: Content, text: &[u8], out: &mut Vec<u8>) -> Result<()> {
        let iv = match self.key {
            Key::Gcm(_) => [0; 16],
            Key::Cbc(_) => random::bytes()?,
        };
        let label = self.next_label(content)?;
        match &mut self.key {
            Key::Gcm(key) => key.seal(label, text, out),
            Key::Cbc(key) => key.seal(label, iv, text, out),
        }
        Ok(())
    }
}

impl Opener {
    /// Decrypts `body` in place, and says where in it the plaintext lies. All faults look alike.
    pub(super) fn open(&mut self, content: Content, body: &mut [u8]) -> Result<Range<usize>> {
        let label = self.next_label(content)?;
        let plaintext = match &mut self.key {
            Key::Gcm(key) => key.open(label, body),
            Key::Cbc(key) => key.open(label, body),
        };
        plaintext.ok_or_else(|| {
            let message = "a record failed authentication";
            Error::fatal(ErrorKind::Authentication, Alert::BAD_RECORD_MAC, message)
        })
    }
}
