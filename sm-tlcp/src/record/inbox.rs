//! The bytes received. Records are decrypted where they lie.
//!
//! The buffer grows while reads fill it, and is freed when a read falls short and all has been
//! used. So a busy connection makes few system calls, and an idle one holds nothing.

use super::{header, protection::OVERHEAD};
use crate::limits;
use std::ops::Range;

const SMALLEST: usize = 2048;
const LARGEST: usize = limits::BUFFERED + 4 * (header::LEN + OVERHEAD);

/// `plaintext.end <= raw.start`, and both ranges lie in `bytes`.
#[derive(Default)]
pub(crate) struct Inbox {
    bytes: Vec<u8>,
    /// What is left of the last record that was opened.
    plaintext: Range<usize>,
    /// What has not been opened yet.
    raw: Range<usize>,
    /// Whether the last read filled the buffer, so that more is probably waiting.
    was_filled: bool,
    has_ended: bool,
}

impl Inbox {
    /// Where to read into. It is not empty, if all whole records have been used.
    pub(crate) fn space(&mut self) -> &mut [u8] {
        let record = self.raw().first_chunk().map(header::read);
        let record_len = record
            .and_then(Result::ok)
            .map_or(0, |(_, len)| header::LEN + len);
        let grown = self.bytes.len() << u8::from(self.was_filled);
        self.make_room(grown.max(record_len + SMALLEST))
    }

    /// Notes that `count` bytes were read into [`space`](Self::space). None means the end.
    pub(crate) fn filled(&mut self, count: usize) {
        self.raw.end += count;
        self.was_filled = self.raw.end == self.bytes.len();
        self.has_ended |= count == 0;
    }

    /// Copies in as much of `bytes` as there is room for, and says how much.
    pub(crate) fn push(&mut self, bytes: &[u8]) -> usize {
        let space = self.make_room(self.used().len() + bytes.len());
        let count = space.len().min(bytes.len());
        space[..count].copy_from_slice(&bytes[..count]);
        self.raw.end += count;
        count
    }

    pub(crate) fn end(&mut self) {
        self.has_ended = true;
    }

    pub(crate) fn has_ended(&self) -> bool {
        self.has_ended
    }

    pub(super) fn raw(&self) -> &[u8] {
        &self.bytes[self.raw.clone()]
    }

    /// Takes a record with a body of `len` bytes off [`raw`](Self::raw). `open` finds the plaintext
    /// in that body.
    pub(super) fn open<E>(
        &mut self,
        len: usize,
        open: impl FnOnce(&mut [u8]) -> Result<Range<usize>, E>,
    ) -> Result<(), E> {
        let start = self.raw.start + header::LEN;
        self.raw.start = start + len;
        let found = open(&mut self.bytes[start..self.raw.start])?;
        self.plaintext = start + found.start..start + found.end;
        Ok(())
    }

    pub(crate) fn plaintext(&self) -> &[u8] {
        &self.bytes[self.plaintext.clone()]
    }

    /// Drops the first `count` bytes of [`plaintext`](Self::plaintext).
    pub(crate) fn consume(&mut self, count: usize) {
        self.plaintext.start += count.min(self.plaintext.len());
        if !self.was_filled {
            self.rest();
        }
    }

    /// Frees the buffer, if it holds nothing.
    pub(crate) fn rest(&mut self) {
        if self.plaintext.is_empty() && self.raw.is_empty() {
            *self = Self {
                has_ended: self.has_ended,
                ..Self::default()
            };
        }
    }

    fn used(&self) -> Range<usize> {
        match self.plaintext.is_empty() {
            true => self.raw.clone(),
            false => self.plaintext.start..self.raw.end,
        }
    }

    /// Moves what is in use to the front, grows towards `len`, and gives the rest.
    fn make_room(&mut self, len: usize) -> &mut [u8] {
        let (used, len) = (self.used(), len.min(LARGEST));
        self.plaintext = 0..self.plaintext.len();
        self.raw = self.raw.start - used.start..used.len();
        if used.start > 0 {
            self.bytes.copy_within(used, 0);
        }
        if len > self.bytes.len() {
            self.bytes.reserve_exact(len - self.bytes.len());
            self.bytes.resize(len, 0);
        }
        &mut self.bytes[self.raw.end..]
    }
}
