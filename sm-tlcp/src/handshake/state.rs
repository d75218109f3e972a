//! What every state of a handshake is, and what it works with.

use crate::{
    error::{Error, Result},
    info::Info,
    record::{
        header::Content,
        receiver::{Event, Receiver},
        sender::Sender,
    },
    session::Link,
    wire::message::{Kind, Message},
};
use shangmi_sm3::{Digest, Sm3};

/// A point in the handshake. Its type holds all that is known there, and an event consumes it.
pub(super) trait State: Send + Sync {
    fn handle(self: Box<Self>, event: &Event, cx: &mut Context) -> Result<Next>;
}

pub(super) enum Next {
    Await(Box<dyn State>),
    Done(Info),
}

pub(super) fn awaiting(state: impl State + 'static) -> Result<Next> {
    Ok(Next::Await(Box::new(state)))
}

/// What lasts from one state to the next.
#[derive(Default)]
pub(super) struct Context {
    pub(super) receiver: Receiver,
    pub(super) sender: Sender,
    /// The session that a failure would spoil.
    pub(super) session: Link,
    transcript: Sm3,
}

impl Context {
    /// Demands that `event` is a message of `kind`, adds it to the transcript, and reads its body.
    pub(super) fn expect<'a, T>(
        &mut self,
        kind: Kind,
        event: &'a Event,
        read: impl FnOnce(&'a [u8]) -> Option<T>,
    ) -> Result<T> {
        match event {
            Event::Message(message) if message.is(kind) => {
                self.transcript.update(message.as_bytes());
                read(message.body()).ok_or_else(|| Error::malformed(kind))
            }
            _ => Err(out_of_turn(event, kind)),
        }
    }

    pub(super) fn send(&mut self, message: &Message) -> Result<()> {
        self.transcript.update(message.as_bytes());
        self.sender.send(Content::Handshake, message.as_bytes())
    }

    /// The hash of all messages so far.
    pub(super) fn transcript(&self) -> [u8; 32] {
        self.transcript.clone().finalize().into()
    }
}

pub(super) fn out_of_turn(event: &Event, due: impl std::fmt::Display) -> Error {
    let sent = match event {
        Event::Message(message) => format!("handshake message {}", message.code()),
        Event::ChangeCipherSpec => "ChangeCipherSpec".into(),
        Event::Data => "data".into(),
        Event::CloseNotify => return Error::peer_alert(crate::alert::Alert::CLOSE_NOTIFY),
    };
    Error::unexpected(format!("the peer sent {sent} where {due} was due"))
}
