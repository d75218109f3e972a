//! The end of every handshake: each side sends ChangeCipherSpec (6.4.2) and Finished (6.4.5.10).
//!
//! The client goes first in a full handshake, and the server in a resumed one.

use super::state::{Context, Next, State, awaiting, out_of_turn};
use crate::{
    alert::Alert,
    error::{Error, ErrorKind, Result},
    info::Info,
    record::{
        protection::{self, Opener, Sealer},
        receiver::Event,
    },
    schedule::{Master, Randoms},
    session::Link,
    side::Side,
    wire::message::{Kind, Message},
};

/// Caches the session of a full handshake, once the peer's Finished has proved it.
pub(super) type Keep = Box<dyn FnOnce(Master, &Info) -> Link + Send + Sync>;

/// A handshake that has its master secret.
pub(super) struct Agreed {
    pub(super) side: Side,
    pub(super) master: Master,
    pub(super) info: Info,
    pub(super) keep: Option<Keep>,
}

impl Agreed {
    pub(super) fn finish(self, randoms: &Randoms, cx: &mut Context) -> Result<Next> {
        let mode = self.info.suite.mode();
        let block = self.master.expand(mode, randoms);
        let (sealer, opener) = protection::pair(mode, &block, self.side);
        let goes_first = self.info.is_resumed == (self.side == Side::Server);
        let reply = match goes_first {
            true => self.send_finished(sealer, cx).map(|()| None)?,
            false => Some(sealer),
        };
        let then = AwaitFinished {
            agreed: self,
            reply,
        };
        awaiting(AwaitChangeCipherSpec { opener, then })
    }

    fn send_finished(&self, sealer: Sealer, cx: &mut Context) -> Result<()> {
        cx.sender.protect(sealer)?;
        let verify_data = self.master.finished(self.side, &cx.transcript());
        cx.send(&Message::new(Kind::Finished, |out| out.extend(verify_data)))
    }
}

/// The only state that takes a ChangeCipherSpec, and it cannot exist without the keys.
struct AwaitChangeCipherSpec {
    opener: Opener,
    then: AwaitFinished,
}

impl State for AwaitChangeCipherSpec {
    fn handle(self: Box<Self>, event: &Event, cx: &mut Context) -> Result<Next> {
        let Event::ChangeCipherSpec = event else {
            return Err(out_of_turn(event, "ChangeCipherSpec"));
        };
        cx.receiver.protect(self.opener);
        awaiting(self.then)
    }
}

/// The only state that ends a handshake.
struct AwaitFinished {
    agreed: Agreed,
    /// For our own Finished, if we go second.
    reply: Option<Sealer>,
}

impl State for AwaitFinished {
    fn handle(self: Box<Self>, event: &Event, cx: &mut Context) -> Result<Next> {
        let Self { agreed, reply } = *self;
        let transcript = cx.transcript();
        let received = cx.expect(Kind::Finished, event, |body| body.try_into().ok())?;
        if !agreed
            .master
            .accepts(agreed.side.peer(), &transcript, received)
        {
            let message = "the handshake failed authentication";
            return Err(Error::fatal(
                ErrorKind::Authentication,
                Alert::DECRYPT_ERROR,
                message,
            ));
        }
        cx.receiver.check_between_messages()?;
        if let Some(sealer) = reply {
            agreed.send_finished(sealer, cx)?;
        }
        if let Some(keep) = agreed.keep {
            cx.session = keep(agreed.master, &agreed.info);
        }
        Ok(Next::Done(agreed.info))
    }
}
