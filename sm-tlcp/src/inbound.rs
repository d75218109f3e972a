//! The receiving direction, after the handshake.

use crate::{
    alert::Alert,
    error::{Error, Result},
    record::{
        receiver::{Event, Receiver},
        sender::Sender,
    },
    session::Link,
    side::Side,
    wire::message::Kind,
};

pub(crate) struct Inbound {
    pub(crate) receiver: Receiver,
    /// The message with which the peer would start a renegotiation, until it has been refused once.
    refusable: Option<Kind>,
    session: Link,
    /// How the direction ended: with close_notify, or with an error.
    end: Option<Result<()>>,
}

pub(crate) enum Progress {
    /// There is data to read or, if there is none, the peer has closed.
    Ready,
    /// More bytes are needed.
    Starved,
    /// The sending direction has to act. Ask again after that.
    Notice(Notice),
}

/// What the receiving direction has to tell the sending one.
#[derive(Clone)]
pub(crate) enum Notice {
    Renegotiation,
    Failure(Error),
}

impl Notice {
    pub(crate) fn deliver(&self, sender: &mut Sender) {
        match self {
            // A sender that has ended has nothing more to say, and reading goes on.
            Self::Renegotiation => drop(sender.warn(Alert::NO_RENEGOTIATION)),
            Self::Failure(error) => sender.fail(error),
        }
    }
}

impl Inbound {
    pub(crate) fn new(side: Side, receiver: Receiver, session: Link) -> Self {
        let refusable = match side {
            Side::Client => Kind::HelloRequest,
            Side::Server => Kind::ClientHello,
        };
        Self {
            receiver,
            refusable: Some(refusable),
            session,
            end: None,
        }
    }

    /// Opens records until there is something to report. Every error is final.
    pub(crate) fn advance(&mut self) -> Result<Progress> {
        while self.data().is_empty() {
            if let Some(end) = &self.end {
                return end.clone().map(|()| Progress::Ready);
            }
            match self.receiver.next() {
                Ok(Some(Event::Data)) => {}
                Ok(Some(Event::CloseNotify)) => self.end = Some(Ok(())),
                Ok(Some(Event::Message(message)))
                    if self.refusable.is_some_and(|kind| message.is(kind)) =>
                {
                    self.refusable = None;
                    return Ok(Progress::Notice(Notice::Renegotiation));
                }
                Ok(Some(Event::Message(_) | Event::ChangeCipherSpec)) => {
                    return Ok(self.fail(Error::unexpected(
                        "the peer went on with the handshake after its end",
                    )));
                }
                // The peer may still be listening, so sending goes on.
                Ok(None) if self.receiver.inbox.has_ended() => {
                    self.end = Some(Err(Error::truncated()))
                }
                Ok(None) => return Ok(Progress::Starved),
                Err(error) => return Ok(self.fail(error)),
            }
        }
        Ok(Progress::Ready)
    }

    /// Application data that is authentic and has not been read.
    pub(crate) fn data(&self) -> &[u8] {
        self.receiver.inbox.plaintext()
    }

    pub(crate) fn consume(&mut self, count: usize) {
        self.receiver.inbox.consume(count);
    }

    /// Moves what fits of [`data`](Self::data) into `buffer`.
    pub(crate) fn take(&mut self, buffer: &mut [u8]) -> usize {
        let count = self.data().len().min(buffer.len());
        buffer[..count].copy_from_slice(&self.data()[..count]);
        self.consume(count);
        count
    }

    fn fail(&mut self, error: Error) -> Progress {
        // The record at fault may have been opened, and is no data.
        self.receiver = Receiver::default();
        self.session.spoil();
        self.end = Some(Err(error.clone()));
        Progress::Notice(Notice::Failure(error))
    }
}
