//! From bytes to events: records are opened, alerts are heeded, and messages are put together.

use super::{
    header::{self, Content},
    inbox::Inbox,
    protection::Opener,
};
use crate::{
    alert::{Alert, FATAL, WARNING},
    error::{Error, Result},
    limits,
    wire::message::Message,
};

pub(crate) enum Event {
    Message(Message),
    ChangeCipherSpec,
    /// It is in [`Inbox::plaintext`], may be empty, and must be consumed before the next event.
    Data,
    CloseNotify,
}

/// After an error it must not be asked again.
#[derive(Default)]
pub(crate) struct Receiver {
    pub(crate) inbox: Inbox,
    opener: Option<Opener>,
    /// Handshake bytes that have not been handed out as a message yet.
    fragments: Vec<u8>,
    empty_records: u8,
    warnings: u8,
}

impl Receiver {
    /// Opens all later records with `opener`.
    pub(crate) fn protect(&mut self, opener: Opener) {
        self.opener = Some(opener);
    }

    /// The next event, or `None` if more bytes are needed.
    pub(crate) fn next(&mut self) -> Result<Option<Event>> {
        loop {
            // The header is enough to refuse it, so its body is never stored.
            if Message::announced_len(&self.fragments) > Some(limits::MESSAGE) {
                return Err(Error::illegal(
                    "the peer's handshake message is over 64 KiB",
                ));
            }
            if let Some(message) = Message::take(&mut self.fragments) {
                return Ok(Some(Event::Message(message)));
            }
            let event = match self.open_record()? {
                None => return Ok(None),
                Some(Content::Data) => return self.data().map(Some),
                Some(Content::Handshake) => self.fragment()?,
                Some(Content::ChangeCipherSpec) => self.change_cipher_spec()?,
                Some(Content::Alert) => self.alert()?,
            };
            self.inbox.consume(usize::MAX);
            if event.is_some() {
                return Ok(event);
            }
        }
    }

    /// No message may straddle a change of keys, or the end of the handshake.
    pub(crate) fn check_between_messages(&self) -> Result<()> {
        match self.fragments.is_empty() {
            true => Ok(()),
            false => Err(Error::unexpected("the peer sent stray handshake bytes")),
        }
    }

    fn open_record(&mut self) -> Result<Option<Content>> {
        let Some((header, rest)) = self.inbox.raw().split_first_chunk() else {
            return Ok(None);
        };
        let (content, len) = header::read(header)?;
        match self.opener {
            Some(_) => check_len(len, limits::CIPHERTEXT)?,
            None => check_len(len, limits::PLAINTEXT)?,
        }
        if rest.len() < len {
            return Ok(None);
        }
        self.inbox.open(len, |body| {
            let plaintext = match &mut self.opener {
                Some(opener) => opener.open(content, body)?,
                None => 0..len,
            };
            check_len(plaintext.len(), limits::PLAINTEXT).map(|()| plaintext)
        })?;
        Ok(Some(content))
    }

    fn data(&mut self) -> Result<Event> {
        self.check_between_messages()?;
        match self.inbox.plaintext() {
            [] => count(
                &mut self.empty_records,
                limits::EMPTY_RECORDS,
                "empty records",
            )?,
            _ => (self.empty_records, self.warnings) = (0, 0),
        }
        Ok(Event::Data)
    }

    fn fragment(&mut self) -> Result<Option<Event>> {
        match self.inbox.plaintext() {
            [] => return Err(Error::unexpected("the peer sent an empty handshake record")),
            fragment => self.fragments.extend_from_slice(fragment),
        }
        Ok(None)
    }

    /// 6.4.2.
    fn change_cipher_spec(&self) -> Result<Option<Event>> {
        self.check_between_messages()?;
        match self.inbox.plaintext() {
            [1] => Ok(Some(Event::ChangeCipherSpec)),
            _ => Err(Error::malformed("ChangeCipherSpec")),
        }
    }

    /// 6.4.3.
    fn alert(&mut self) -> Result<Option<Event>> {
        match *self.inbox.plaintext() {
            [WARNING | FATAL, code] if Alert(code) == Alert::CLOSE_NOTIFY => {
                Ok(Some(Event::CloseNotify))
            }
            [WARNING, _] => count(&mut self.warnings, limits::WARNINGS, "warnings").map(|()| None),
            [FATAL, code] => Err(Error::peer_alert(Alert(code))),
            _ => Err(Error::malformed("alert")),
        }
    }
}

fn check_len(len: usize, limit: usize) -> Result<()> {
    match len <= limit {
        true => Ok(()),
        false => Err(Error::protocol(
            Alert::RECORD_OVERFLOW,
            "the peer's record is too long",
        )),
    }
}

/// Counts a record that brings no progress.
fn count(seen: &mut u8, limit: u8, what: &str) -> Result<()> {
    *seen += 1;
    match *seen <= limit {
        true => Ok(()),
        false => Err(Error::unexpected(format!("the peer sent too many {what}"))),
    }
}
