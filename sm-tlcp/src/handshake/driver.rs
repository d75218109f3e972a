//! Feeds events to the states, until one is done or fails.

use super::{
    client,
    server::AwaitClientHello,
    state::{Context, Next},
};
use crate::{
    config::{client::ClientConfig, server::ServerConfig},
    connection::Connection,
    error::{Error, Result},
    inbound::Inbound,
    record::sender::Sender,
    side::Side,
};
use std::{fmt, mem};

/// A handshake that does no I/O. Only a finished one gives a [`Connection`], so no data can be read
/// or written before the peer is known.
///
/// ```
/// use sm_tlcp::{ClientConfig, Connection, Handshake};
/// use std::io::{self, BufRead, Write};
///
/// fn connect(config: &ClientConfig, mut io: impl BufRead + Write) -> io::Result<Connection> {
///     let mut handshake = Handshake::client(config, "gateway.example")?;
///     let mut outcome = Ok(0);
///     loop {
///         // After a failure, this is the alert.
///         io.write_all(handshake.outgoing())?;
///         handshake.sent(handshake.outgoing().len());
///         io.consume(outcome?);
///         if handshake.is_done() {
///             return Ok(handshake.finish()?);
///         }
///         outcome = match io.fill_buf()? {
///             [] => return Err(io::ErrorKind::UnexpectedEof.into()),
///             bytes => handshake.receive(bytes),
///         };
///     }
/// }
/// ```
pub struct Handshake {
    side: Side,
    cx: Context,
    /// An error is final.
    next: Result<Next>,
}

impl Handshake {
    /// Starts a handshake with the server of `host`, a DNS name or an IP address.
    ///
    /// # Errors
    ///
    /// If `host` is neither, or `config` has no suite that it can use.
    pub fn client(config: &ClientConfig, host: &str) -> Result<Self> {
        let mut cx = Context::default();
        let next = client::start(config.0.clone(), host, &mut cx)?;
        Ok(Self {
            side: Side::Client,
            cx,
            next: Ok(next),
        })
    }

    /// Waits for a client's hello.
    pub fn server(config: &ServerConfig) -> Self {
        Self {
            side: Side::Server,
            cx: Context::default(),
            next: Ok(Next::Await(Box::new(AwaitClientHello(config.0.clone())))),
        }
    }

    /// Works through bytes from the peer, cut anywhere, and says how many it took. It leaves some
    /// only if it is done: give those to the [`Connection`]. Private keys are used in this call.
    ///
    /// # Errors
    ///
    /// If the handshake fails, which is final. Send [`outgoing`](Self::outgoing), which has the
    /// alert, and hang up.
    pub fn receive(&mut self, bytes: &[u8]) -> Result<usize> {
        let mut taken = 0;
        while !self.advance()? && taken < bytes.len() {
            taken += self.cx.receiver.inbox.push(&bytes[taken..]);
        }
        Ok(taken)
    }

    /// The bytes that wait to be sent to the peer.
    pub fn outgoing(&self) -> &[u8] {
        self.cx.sender.outgoing()
    }

    /// Drops the first `count` bytes of [`outgoing`](Self::outgoing).
    pub fn sent(&mut self, count: usize) {
        self.cx.sender.sent(count);
    }

    /// Whether it has succeeded. Its last bytes may still wait to be sent.
    pub fn is_done(&self) -> bool {
        matches!(self.next, Ok(Next::Done(_)))
    }

    /// The connection, which takes over whatever has not been sent or read.
    ///
    /// # Errors
    ///
    /// Unless it [is done](Self::is_done).
    pub fn finish(self) -> Result<Connection> {
        match self.next? {
            Next::Await(_) => Err(Error::input("the handshake is not done")),
            Next::Done(info) => Ok(Connection {
                inbound: Inbound::new(self.side, self.cx.receiver, self.cx.session),
                sender: self.cx.sender,
                info,
            }),
        }
    }

    pub(crate) fn sender(&mut self) -> &mut Sender {
        &mut self.cx.sender
    }

    /// Where a stream reads into.
    pub(crate) fn space(&mut self) -> &mut [u8] {
        self.cx.receiver.inbox.space()
    }

    /// Works through the `count` bytes that were read into [`space`](Self::space).
    pub(crate) fn filled(&mut self, count: usize) -> Result<()> {
        if count == 0 {
            return Err(Error::hung_up());
        }
        self.cx.receiver.inbox.filled(count);
        self.advance().map(drop)
    }

    /// Handles every event that has arrived, and says whether the handshake is done.
    fn advance(&mut self) -> Result<bool> {
        if let Ok(Next::Await(_)) = self.next {
            // What stands in is seen only if a verifier or a key panics.
            let next = mem::replace(&mut self.next, Err(Error::input("the handshake panicked")));
            self.next = next
                .and_then(|next| run(next, &mut self.cx))
                .inspect_err(|error| {
                    self.cx.sender.fail(error);
                    self.cx.session.spoil();
                });
        }
        self.next.as_ref().map_err(Error::clone)?;
        Ok(self.is_done())
    }
}

fn run(mut next: Next, cx: &mut Context) -> Result<Next> {
    while let Next::Await(state) = next {
        match cx.receiver.next()? {
            Some(event) => next = state.handle(&event, cx)?,
            None => return Ok(Next::Await(state)),
        }
    }
    Ok(next)
}

impl fmt::Debug for Handshake {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Handshake")
            .field("is_done", &self.is_done())
            .finish_non_exhaustive()
    }
}
