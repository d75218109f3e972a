//! A connection as a blocking stream.

use super::{
    halves::{self, ReadHalf, WriteHalf},
    transfer,
};
use crate::{
    config::{client::ClientConfig, server::ServerConfig},
    connection::Connection,
    handshake::Handshake,
    info::Info,
};
use std::{
    io::{self, BufRead, Read, Write},
    net::TcpStream,
};

/// Connects to `host`, a DNS name or an IP address, and checks that the server is that host's.
///
/// It has no timeout. For one, or to reach a host at another address, give [`Stream::connect`] a
/// socket of your own.
///
/// # Errors
///
/// If the server cannot be reached, or the handshake fails.
pub fn connect(config: &ClientConfig, host: &str, port: u16) -> io::Result<Stream<TcpStream>> {
    let handshake = Handshake::client(config, host)?;
    let socket = TcpStream::connect((host, port))?;
    socket.set_nodelay(true)?;
    Stream::establish(handshake, socket)
}

/// A TLCP connection over a blocking transport.
///
/// A read gives 0 only after the peer's close_notify. If the transport just ends, the error is
/// [`UnexpectedEof`](io::ErrorKind::UnexpectedEof). So call [`close`](Self::close) when your own
/// data is complete: dropping the stream does not.
///
/// ```no_run
/// use sm_tlcp::pki::Keystore;
/// use sm_tlcp::{ClientAuth, ServerConfig, Stream};
/// use std::{fs, io::Write, net::TcpListener, time::Duration};
///
/// let identities = Keystore::read(&fs::read("server.pfx")?, Some(b"example"))?;
/// let config = ServerConfig::new(identities, ClientAuth::none())?;
///
/// let (socket, _) = TcpListener::bind("127.0.0.1:4433")?.accept()?;
/// socket.set_read_timeout(Some(Duration::from_secs(10)))?;
/// let mut stream = Stream::accept(&config, socket)?;
/// stream.write_all(b"hello")?;
/// stream.close()?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Stream<S> {
    connection: Connection,
    io: S,
}

impl<S: Read + Write> Stream<S> {
    /// Makes a client's handshake with the server of `host`, a DNS name or an IP address.
    ///
    /// # Errors
    ///
    /// If the transport or the handshake fails.
    pub fn connect(config: &ClientConfig, host: &str, io: S) -> io::Result<Self> {
        Self::establish(Handshake::client(config, host)?, io)
    }

    /// Makes a server's handshake.
    ///
    /// # Errors
    ///
    /// If the transport or the handshake fails.
    pub fn accept(config: &ServerConfig, io: S) -> io::Result<Self> {
        Self::establish(Handshake::server(config), io)
    }

    pub(super) fn establish(mut handshake: Handshake, mut io: S) -> io::Result<Self> {
        let mut outcome = Ok(());
        loop {
            // After a failure this sends the alert, and the failure is what to report.
            let flushed = transfer::flush(handshake.sender(), &mut io);
            outcome?;
            flushed?;
            if handshake.is_done() {
                let connection = handshake.finish()?;
                return Ok(Self { connection, io });
            }
            let count = transfer::retrying(|| io.read(handshake.space()))?;
            outcome = handshake.filled(count);
        }
    }

    /// Tells the peer that our data is complete, with close_notify. Reading can go on.
    ///
    /// # Errors
    ///
    /// If the transport or the connection has failed.
    pub fn close(&mut self) -> io::Result<()> {
        self.connection.close()?;
        self.flush()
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

    /// Parts the two directions, so that one thread can read while another writes. The transport
    /// must allow that through a shared reference, as a socket does.
    pub fn split(self) -> (ReadHalf<S>, WriteHalf<S>)
    where
        for<'a> &'a S: Read + Write,
    {
        halves::split(self.connection, self.io)
    }
}

impl<S: Read + Write> BufRead for Stream<S> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        let Connection {
            inbound, sender, ..
        } = &mut self.connection;
        transfer::fill(inbound, &mut self.io, |notice, io| {
            transfer::answer(&notice, sender, io)
        })?;
        Ok(inbound.data())
    }

    fn consume(&mut self, count: usize) {
        self.connection.inbound.consume(count);
    }
}

impl<S: Read + Write> Read for Stream<S> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if !buffer.is_empty() {
            self.fill_buf()?;
        }
        Ok(self.connection.inbound.take(buffer))
    }
}

/// Data goes out at once. Only if the transport times out does some wait for the next write or flush.
impl<S: Write> Write for Stream<S> {
    fn write(&mut self, data: &[u8]) -> io::Result<usize> {
        transfer::write(&mut self.connection.sender, &mut self.io, data)
    }

    fn flush(&mut self) -> io::Result<()> {
        transfer::flush(&mut self.connection.sender, &mut self.io)
    }
}
