//! A connection as an asynchronous stream.

use crate::{
    config::{client::ClientConfig, server::ServerConfig},
    connection::Connection,
    handshake::Handshake,
    inbound::Progress,
    info::Info,
    record::sender::Sender,
};
use std::{
    future::poll_fn,
    io,
    pin::Pin,
    task::{Context, Poll, ready},
};
use tokio::{
    io::{AsyncBufRead, AsyncRead, AsyncReadExt, AsyncWrite, ReadBuf},
    net::TcpStream,
};

/// Connects to `host`, a DNS name or an IP address, and checks that the server is that host's.
///
/// # Errors
///
/// If the server cannot be reached, or the handshake fails.
pub async fn connect(
    config: &ClientConfig,
    host: &str,
    port: u16,
) -> io::Result<Stream<TcpStream>> {
    let handshake = Handshake::client(config, host)?;
    let socket = TcpStream::connect((host, port)).await?;
    socket.set_nodelay(true)?;
    Stream::establish(handshake, socket).await
}

/// A TLCP connection over an asynchronous transport.
///
/// A read gives 0 only after the peer's close_notify. If the transport just ends, the error is
/// [`UnexpectedEof`](io::ErrorKind::UnexpectedEof). So call `shutdown` when your own data is
/// complete: dropping the stream does not. As with a `BufWriter`, written data may wait for `flush`.
#[derive(Debug)]
pub struct Stream<S> {
    connection: Connection,
    io: S,
}

impl<S: AsyncRead + AsyncWrite + Unpin> Stream<S> {
    /// Makes a client's handshake with the server of `host`, a DNS name or an IP address.
    ///
    /// # Errors
    ///
    /// If the transport or the handshake fails.
    pub async fn connect(config: &ClientConfig, host: &str, io: S) -> io::Result<Self> {
        Self::establish(Handshake::client(config, host)?, io).await
    }

    /// Makes a server's handshake.
    ///
    /// # Errors
    ///
    /// If the transport or the handshake fails.
    pub async fn accept(config: &ServerConfig, io: S) -> io::Result<Self> {
        Self::establish(Handshake::server(config), io).await
    }

    pub(super) async fn establish(mut handshake: Handshake, mut io: S) -> io::Result<Self> {
        let mut outcome = Ok(());
        loop {
            // After a failure this sends the alert, and the failure is what to report.
            let flushed = poll_fn(|cx| flush(handshake.sender(), &mut io, cx)).await;
            outcome?;
            flushed?;
            if handshake.is_done() {
                let connection = handshake.finish()?;
                return Ok(Self { connection, io });
            }
            let count = io.read(handshake.space()).await?;
            outcome = handshake.filled(count);
        }
    }
}

impl<S> Stream<S> {
    /// What the handshake agreed on.
    pub fn info(&self) -> &Info {
        self.connection.info()
    }

    /// The transport.
    pub fn get_ref(&self) -> &S {
        &self.io
    }

    /// The transport. Reading or writing it breaks the connection.
    pub fn get_mut(&mut self) -> &mut S {
        &mut self.io
    }
}

impl<S: AsyncRead + AsyncWrite + Unpin> AsyncBufRead for Stream<S> {
    fn poll_fill_buf(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<io::Result<&[u8]>> {
        let Self { connection, io } = Pin::into_inner(self);
        let Connection {
            inbound, sender, ..
        } = connection;
        loop {
            match inbound.advance()? {
                Progress::Ready => return Poll::Ready(Ok(inbound.data())),
                Progress::Notice(notice) => {
                    // If bytes wait already, a writer may be asleep on the transport, and polling
                    // that from here would take its waker's place. The alert goes with those bytes.
                    let is_idle = sender.outgoing().is_empty();
                    notice.deliver(sender);
                    if is_idle {
                        let _ = flush(sender, io, cx);
                    }
                }
                Progress::Starved => {
                    let inbox = &mut inbound.receiver.inbox;
                    let mut space = ReadBuf::new(inbox.space());
                    let Poll::Ready(()) = Pin::new(&mut *io).poll_read(cx, &mut space)? else {
                        inbox.rest();
                        return Poll::Pending;
                    };
                    let count = space.filled().len();
                    inbox.filled(count);
                }
            }
        }
    }

    fn consume(mut self: Pin<&mut Self>, count: usize) {
        self.connection.inbound.consume(count);
    }
}

impl<S: AsyncRead + AsyncWrite + Unpin> AsyncRead for Stream<S> {
    fn poll_read(
        mut self: Pin<&mut Self>,
        cx: &mut Context<'_>,
        buffer: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        if buffer.remaining() > 0 {
            let data = ready!(self.as_mut().poll_fill_buf(cx))?;
            let count = data.len().min(buffer.remaining());
            buffer.put_slice(&data[..count]);
            self.consume(count);
        }
        Poll::Ready(Ok(()))
    }
}

impl<S: AsyncWrite + Unpin> AsyncWrite for Stream<S> {
    fn poll_write(
        self: Pin<&mut Self>,
        cx: &mut Context<'_>,
        data: &[u8],
    ) -> Poll<io::Result<usize>> {
        let Self { connection, io } = Pin::into_inner(self);
        ready!(drain(&mut connection.sender, io, cx))?;
        let count = connection.write(data)?;
        // The data is sealed, so it counts as written even if the transport is full.
        let _ = drain(&mut connection.sender, io, cx)?;
        Poll::Ready(Ok(count))
    }

    fn poll_flush(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<io::Result<()>> {
        let Self { connection, io } = Pin::into_inner(self);
        flush(&mut connection.sender, io, cx)
    }

    /// Sends close_notify, and shuts the transport down for writing. Reading can go on.
    fn poll_shutdown(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<io::Result<()>> {
        let Self { connection, io } = Pin::into_inner(self);
        let closed = connection.close();
        ready!(drain(&mut connection.sender, io, cx))?;
        match ready!(Pin::new(io).poll_shutdown(cx)) {
            // A peer may hang up as soon as it has the close_notify.
            Err(error) if error.kind() != io::ErrorKind::NotConnected => Poll::Ready(Err(error)),
            _ => Poll::Ready(Ok(closed?)),
        }
    }
}

fn flush(
    sender: &mut Sender,
    io: &mut (impl AsyncWrite + Unpin),
    cx: &mut Context<'_>,
) -> Poll<io::Result<()>> {
    ready!(drain(sender, io, cx))?;
    Pin::new(io).poll_flush(cx)
}

fn drain(
    sender: &mut Sender,
    io: &mut (impl AsyncWrite + Unpin),
    cx: &mut Context<'_>,
) -> Poll<io::Result<()>> {
    while !sender.outgoing().is_empty() {
        match ready!(Pin::new(&mut *io).poll_write(cx, sender.outgoing()))? {
            0 => return Poll::Ready(Err(io::ErrorKind::WriteZero.into())),
            count => sender.sent(count),
        }
    }
    Poll::Ready(Ok(()))
}
