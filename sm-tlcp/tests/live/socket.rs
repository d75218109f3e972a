//! Our end of a connection with a child process.

use crate::files::HOST;
use livekit::{Process, TIMEOUT, poll};
use sm_tlcp::{ClientConfig, ServerConfig};
use std::{
    io,
    net::{Ipv4Addr, SocketAddr, TcpListener, TcpStream},
};

pub(crate) type Stream = sm_tlcp::Stream<TcpStream>;

/// The port of a `server` that announces itself as `s_server` does.
pub(crate) fn port_of(server: &Process) -> u16 {
    server.expect("ACCEPT 127.0.0.1:").parse().unwrap()
}

pub(crate) fn connect(config: &ClientConfig, server: &Process) -> io::Result<Stream> {
    let socket = TcpStream::connect((Ipv4Addr::LOCALHOST, port_of(server)))?;
    Stream::connect(config, HOST, impatient(socket)?)
}

/// Serves the client that `start` sends to an address.
pub(crate) fn accept(
    config: &ServerConfig,
    start: impl FnOnce(SocketAddr) -> Process,
) -> (io::Result<Stream>, Process) {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap();
    listener.set_nonblocking(true).unwrap();
    let client = start(listener.local_addr().unwrap());
    let Some((socket, _)) = poll(|| listener.accept().ok()) else {
        panic!("the client did not connect:\n{}", client.log());
    };
    (Stream::accept(config, impatient(socket).unwrap()), client)
}

pub(crate) fn impatient(socket: TcpStream) -> io::Result<TcpStream> {
    socket.set_nonblocking(false)?;
    socket.set_nodelay(true)?;
    socket.set_read_timeout(Some(TIMEOUT))?;
    socket.set_write_timeout(Some(TIMEOUT))?;
    Ok(socket)
}

#[track_caller]
pub(crate) fn established((stream, peer): (io::Result<Stream>, Process)) -> (Stream, Process) {
    match stream {
        Ok(stream) => (stream, peer),
        Err(error) => panic!("{error}\n{}", peer.log()),
    }
}

/// `len` digits, with no period that a record's length is a multiple of.
pub(crate) fn digits(len: usize) -> String {
    let digits = (0..).flat_map(|number: u32| number.to_string().into_bytes());
    digits.take(len).map(char::from).collect()
}
