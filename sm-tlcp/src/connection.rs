//! A connection after its handshake, without I/O.

use crate::{
    error::Result,
    inbound::{Inbound, Progress},
    info::Info,
    record::sender::Sender,
};
use std::fmt;

/// A connection that does no I/O, from [`Handshake::finish`](crate::Handshake::finish).
///
/// Give it the peer's bytes with [`receive`](Self::receive). After any other call, even one that
/// failed, send what [`outgoing`](Self::outgoing) holds. It buffers about 64 KiB in each direction
/// at most, and nothing while it is idle.
pub struct Connection {
    pub(crate) inbound: Inbound,
    pub(crate) sender: Sender,
    pub(crate) info: Info,
}

impl Connection {
    /// What the handshake agreed on.
    pub fn info(&self) -> &Info {
        &self.info
    }

    /// Takes bytes from the peer, cut anywhere, and says how many. If that is not all of them,
    /// [`read`](Self::read) makes room.
    #[must_use = "the rest has to be given again"]
    pub fn receive(&mut self, bytes: &[u8]) -> usize {
        self.inbound.receiver.inbox.push(bytes)
    }

    /// Notes that the transport has ended, so that no more bytes will come.
    pub fn receive_end(&mut self) {
        self.inbound.receiver.inbox.end();
    }

    /// Moves data into `buffer`, and says how much. `None` means that more bytes must be received
    /// first. `Some(0)` means that the peer has closed, unless `buffer` is empty.
    ///
    /// # Errors
    ///
    /// If the peer misbehaves or sends a fatal alert, or if the transport has ended without
    /// close_notify. Every error is final, and comes after all the data before it.
    pub fn read(&mut self, buffer: &mut [u8]) -> Result<Option<usize>> {
        loop {
            match self.inbound.advance()? {
                Progress::Ready => return Ok(Some(self.inbound.take(buffer))),
                Progress::Starved => return Ok(None),
                Progress::Notice(notice) => notice.deliver(&mut self.sender),
            }
        }
    }

    /// Encrypts data, and says how much it took. If that is not all of it, sending all of
    /// [`outgoing`](Self::outgoing) makes room.
    ///
    /// # Errors
    ///
    /// If the connection has failed, or we have closed it.
    pub fn write(&mut self, data: &[u8]) -> Result<usize> {
        self.sender.write(data)
    }

    /// Tells the peer that our data is complete, with close_notify. Reading can go on.
    ///
    /// # Errors
    ///
    /// If the connection has failed.
    pub fn close(&mut self) -> Result<()> {
        self.sender.close()
    }

    /// The bytes that wait to be sent to the peer.
    pub fn outgoing(&self) -> &[u8] {
        self.sender.outgoing()
    }

    /// Drops the first `count` bytes of [`outgoing`](Self::outgoing).
    pub fn sent(&mut self, count: usize) {
        self.sender.sent(count);
    }
}

impl fmt::Debug for Connection {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Connection")
            .field("info", &self.info)
            .finish_non_exhaustive()
    }
}
