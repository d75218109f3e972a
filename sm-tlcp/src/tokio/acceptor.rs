//! TLCP and TLS on one port, on tokio.

use super::stream::Stream;
use crate::{config::server::ServerConfig, handshake::Handshake, record::header::is_tlcp};
use std::{
    io,
    pin::Pin,
    sync::Arc,
    task::{Context, Poll},
};
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite, ReadBuf};
use tokio_rustls::{TlsAcceptor, server::TlsStream};

/// Serves TLCP and TLS on one port. The version in a client's first record tells them apart.
#[derive(Clone, Debug)]
pub struct Acceptor {
    tlcp: ServerConfig,
    tls: Arc<rustls::ServerConfig>,
}

impl Acceptor {
    /// **A client chooses its protocol**, so demand certificates in both configurations or neither.
    pub fn new(tlcp: ServerConfig, tls: Arc<rustls::ServerConfig>) -> Self {
        Self { tlcp, tls }
    }

    /// Makes a server's handshake in the client's protocol.
    ///
    /// # Errors
    ///
    /// If the transport or the handshake fails.
    pub async fn accept<S>(&self, mut io: S) -> io::Result<Accepted<S>>
    where
        S: AsyncRead + AsyncWrite + Unpin,
    {
        let mut start = [0; 3];
        io.read_exact(&mut start).await?;
        if is_tlcp(&start) {
            let mut handshake = Handshake::server(&self.tlcp);
            handshake.receive(&start)?;
            return Ok(Accepted::Tlcp(
                Stream::establish(handshake, io).await?.into(),
            ));
        }
        let mut replayed = Ok(0);
        let accept = TlsAcceptor::from(self.tls.clone())
            .accept_with(io, |tls| replayed = tls.read_tls(&mut &start[..]));
        replayed?;
        Ok(Accepted::Tls(accept.await?.into()))
    }
}

/// A connection in either protocol, after its handshake.
#[derive(Debug)]
pub enum Accepted<S> {
    /// The client speaks TLCP.
    Tlcp(Box<Stream<S>>),
    /// The client speaks TLS, with the ShangMi suites or any other.
    Tls(Box<TlsStream<S>>),
}

trait Duplex: AsyncRead + AsyncWrite + Unpin {}

impl<T: AsyncRead + AsyncWrite + Unpin> Duplex for T {}

impl<S> Accepted<S> {
    /// The application protocol (ALPN), if both sides listed some.
    pub fn alpn(&self) -> Option<&[u8]> {
        match self {
            Self::Tlcp(stream) => stream.info().alpn(),
            Self::Tls(stream) => stream.get_ref().1.alpn_protocol(),
        }
    }

    fn stream(self: Pin<&mut Self>) -> Pin<&mut dyn Duplex>
    where
        S: Duplex,
    {
        Pin::new(match Pin::into_inner(self) {
            Self::Tlcp(stream) => &mut **stream,
            Self::Tls(stream) => &mut **stream,
        })
    }
}

impl<S: AsyncRead + AsyncWrite + Unpin> AsyncRead for Accepted<S> {
    fn poll_read(
        self: Pin<&mut Self>,
        cx: &mut Context<'_>,
        buffer: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        self.stream().poll_read(cx, buffer)
    }
}

impl<S: AsyncRead + AsyncWrite + Unpin> AsyncWrite for Accepted<S> {
    fn poll_write(
        self: Pin<&mut Self>,
        cx: &mut Context<'_>,
        data: &[u8],
    ) -> Poll<io::Result<usize>> {
        self.stream().poll_write(cx, data)
    }

    fn poll_flush(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<io::Result<()>> {
        self.stream().poll_flush(cx)
    }

    fn poll_shutdown(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<io::Result<()>> {
        self.stream().poll_shutdown(cx)
    }
}
