//! The two directions of a blocking stream, for two threads.
//!
//! The reader needs the sender only for an alert. It never waits for the lock, because the writer
//! may hold that until the peer reads, and the peer may not read until we do.

use super::transfer;
use crate::{
    connection::Connection,
    inbound::{Inbound, Notice},
    info::Info,
    record::sender::Sender,
};
use std::{
    fmt,
    io::{self, BufRead, Read, Write},
    sync::{Arc, Mutex, MutexGuard, OnceLock},
};

struct Shared<S> {
    io: S,
    info: Info,
    sender: Mutex<Sender>,
    /// The reader's failure, for a writer that was busy at the time.
    failure: OnceLock<Notice>,
}

pub(super) fn split<S>(connection: Connection, io: S) -> (ReadHalf<S>, WriteHalf<S>) {
    let shared = Arc::new(Shared {
        io,
        info: connection.info,
        sender: Mutex::new(connection.sender),
        failure: OnceLock::new(),
    });
    let reader = ReadHalf {
        inbound: connection.inbound,
        shared: shared.clone(),
    };
    (reader, WriteHalf(shared))
}

/// The reading half of a [`Stream`](crate::Stream). The transport lasts until both are dropped.
pub struct ReadHalf<S> {
    inbound: Inbound,
    shared: Arc<Shared<S>>,
}

impl<S> ReadHalf<S> {
    /// What the handshake agreed on.
    pub fn info(&self) -> &Info {
        &self.shared.info
    }

    /// The transport.
    pub fn get_ref(&self) -> &S {
        &self.shared.io
    }
}

impl<S> BufRead for ReadHalf<S>
where
    for<'a> &'a S: Read + Write,
{
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        let shared = &*self.shared;
        transfer::fill(&mut self.inbound, &mut &shared.io, |notice, io| {
            if let Notice::Failure(_) = notice {
                shared.failure.get_or_init(|| notice.clone());
            }
            if let Ok(mut sender) = shared.sender.try_lock() {
                transfer::answer(&notice, &mut sender, io);
            }
        })?;
        Ok(self.inbound.data())
    }

    fn consume(&mut self, count: usize) {
        self.inbound.consume(count);
    }
}

impl<S> Read for ReadHalf<S>
where
    for<'a> &'a S: Read + Write,
{
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if !buffer.is_empty() {
            self.fill_buf()?;
        }
        Ok(self.inbound.take(buffer))
    }
}

/// The writing half of a [`Stream`](crate::Stream). Dropping it does not close the connection.
pub struct WriteHalf<S>(Arc<Shared<S>>);

impl<S> WriteHalf<S> {
    /// What the handshake agreed on.
    pub fn info(&self) -> &Info {
        &self.0.info
    }

    /// The transport.
    pub fn get_ref(&self) -> &S {
        &self.0.io
    }
}

impl<S> WriteHalf<S>
where
    for<'a> &'a S: Write,
{
    /// Tells the peer that our data is complete, with close_notify. Reading can go on.
    ///
    /// # Errors
    ///
    /// If the transport or the connection has failed.
    pub fn close(&mut self) -> io::Result<()> {
        self.sender()?.close()?;
        self.flush()
    }

    fn sender(&self) -> io::Result<MutexGuard<'_, Sender>> {
        let sender = self.0.sender.lock();
        let mut sender = sender.map_err(|_| io::Error::other("the transport panicked"))?;
        if let Some(failure) = self.0.failure.get() {
            transfer::answer(failure, &mut sender, &mut &self.0.io);
        }
        Ok(sender)
    }
}

impl<S> Write for WriteHalf<S>
where
    for<'a> &'a S: Write,
{
    fn write(&mut self, data: &[u8]) -> io::Result<usize> {
        transfer::write(&mut *self.sender()?, &mut &self.0.io, data)
    }

    fn flush(&mut self) -> io::Result<()> {
        transfer::flush(&mut *self.sender()?, &mut &self.0.io)
    }
}

impl<S> fmt::Debug for ReadHalf<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("ReadHalf").field(self.info()).finish()
    }
}

impl<S> fmt::Debug for WriteHalf<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("WriteHalf").field(self.info()).finish()
    }
}
