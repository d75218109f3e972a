//! From content to the bytes that wait to be sent. With none waiting, no buffer is held.

use super::{
    header::{self, Content},
    protection::{OVERHEAD, Sealer},
};
use crate::{
    alert::{Alert, FATAL, WARNING},
    error::{Error, ErrorKind, Result},
    limits,
    wire::{VERSION, codec::Writer},
};

#[derive(Default)]
pub(crate) struct Sender {
    sealer: Option<Sealer>,
    bytes: Vec<u8>,
    /// How many of `bytes` have gone.
    sent: usize,
    /// Why no record may follow: we have closed, or the connection has failed.
    end: Option<Error>,
}

impl Sender {
    /// Sends ChangeCipherSpec (6.4.2), and seals all later records with `sealer`.
    pub(crate) fn protect(&mut self, sealer: Sealer) -> Result<()> {
        self.send(Content::ChangeCipherSpec, &[1])?;
        self.sealer = Some(sealer);
        Ok(())
    }

    /// Sends as much of `data` as may wait, and says how much.
    pub(crate) fn write(&mut self, data: &[u8]) -> Result<usize> {
        let room = limits::BUFFERED.saturating_sub(self.bytes.len());
        let data = &data[..data.len().min(room)];
        self.send(Content::Data, data).map(|()| data.len())
    }

    /// Cuts `bytes` into records (6.3.3.2).
    pub(crate) fn send(&mut self, content: Content, bytes: &[u8]) -> Result<()> {
        if let Some(error) = &self.end {
            return Err(error.clone());
        }
        let mut fragments = bytes.chunks(limits::PLAINTEXT);
        let overhead = fragments.len() * (header::LEN + OVERHEAD);
        self.bytes.reserve(bytes.len() + overhead);
        let result = fragments.try_for_each(|fragment| self.record(content, fragment));
        result.inspect_err(|error| self.end = Some(error.clone()))
    }

    pub(crate) fn record(&mut self, content: Content, fragment: &[u8]) -> Result<()> {
        let (start, mut result) = (self.bytes.len(), Ok(()));
        self.bytes.extend([content as u8, VERSION[0], VERSION[1]]);
        self.bytes.nested::<2>(|out| match &mut self.sealer {
            Some(sealer) => result = sealer.seal(content, fragment, out),
            None => out.extend_from_slice(fragment),
        });
        result.inspect_err(|_| self.bytes.truncate(start))
    }

    pub(crate) fn warn(&mut self, alert: Alert) -> Result<()> {
        self.send(Content::Alert, &[WARNING, alert.0])
    }

    /// Sends close_notify, once.
    pub(crate) fn close(&mut self) -> Result<()> {
        if self.end.as_ref().map(Error::kind) != Some(ErrorKind::Closed) {
            self.warn(Alert::CLOSE_NOTIFY)?;
            self.end = Some(Error::closed());
        }
        Ok(())
    }

    /// Ends this direction for `error`, and tells a peer that does not know yet.
    pub(crate) fn fail(&mut self, error: &Error) {
        if let Some(alert) = error.alert()
            && error.kind() != ErrorKind::PeerAlert
        {
            // If it cannot be sent, the peer learns from the transport's end.
            let _ = self.send(Content::Alert, &[FATAL, alert.0]);
        }
        self.end.get_or_insert_with(|| error.clone());
    }

    pub(crate) fn outgoing(&self) -> &[u8] {
        &self.bytes[self.sent..]
    }

    pub(crate) fn sent(&mut self, count: usize) {
        self.sent += count.min(self.outgoing().len());
        if self.outgoing().is_empty() {
            (self.bytes, self.sent) = (Vec::new(), 0);
        }
    }
}
