//! What the two servers share: an SM configuration, the accept loop and a one-line protocol.

mod pki;

pub(crate) use pki::Result;

use rustls::{ServerConfig, ServerConnection, StreamOwned};
use std::{
    io::{BufRead, Read, Write},
    net::{Ipv4Addr, TcpListener, TcpStream},
    process::ExitCode,
    sync::Arc,
    time::Duration,
};

const TIMEOUT: Option<Duration> = Some(Duration::from_secs(10));
const MAX_LINE: u64 = 4096;

/// Calls `run` with the port that the command line names, and reports its error.
pub(crate) fn main(run: fn(u16) -> Result<()>) -> ExitCode {
    let arguments: Vec<_> = std::env::args_os().skip(1).collect();
    let port = match &arguments[..] {
        [port] => port.to_str().and_then(|port| port.parse().ok()),
        _ => None,
    };
    let usage = concat!("usage: ", env!("CARGO_BIN_NAME"), " PORT > root.pem");
    let Err(error) = port.ok_or(usage.into()).and_then(run) else {
        return ExitCode::SUCCESS;
    };
    eprintln!("{error}");
    ExitCode::FAILURE
}

/// A configuration for `localhost` under a new SM2 root, whose certificate goes to standard output.
pub(crate) fn sm_config() -> Result<Arc<ServerConfig>> {
    let root = pki::Identity::root("Example SM2 root")?;
    let server = root.issue("localhost")?;
    std::io::stdout().write_all(root.certificate_pem()?.as_bytes())?;

    let config = ServerConfig::builder_with_provider(sm_rustls::provider().into())
        .with_safe_default_protocol_versions()?
        .with_no_client_auth()
        .with_single_cert(server.chain()?, server.key_der()?)?;
    Ok(Arc::new(config))
}

/// Serves clients on loopback, one after another. `accept` starts TLS with each.
pub(crate) fn serve(
    port: u16,
    accept: impl Fn(&mut TcpStream) -> Result<ServerConnection>,
) -> Result<()> {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))?;
    eprintln!("listening on {}", listener.local_addr()?);
    loop {
        let (mut socket, client) = listener.accept()?;
        socket.set_read_timeout(TIMEOUT)?;
        socket.set_write_timeout(TIMEOUT)?;
        if let Err(error) = accept(&mut socket).and_then(|tls| echo(tls, socket)) {
            eprintln!("{client}: {error}");
        }
    }
}

/// Reads a line, and sends it back after the suite's code point.
fn echo(tls: ServerConnection, socket: TcpStream) -> Result<()> {
    let mut stream = StreamOwned::new(tls, socket);
    let mut line = String::new();
    (&mut stream).take(MAX_LINE).read_line(&mut line)?;

    let suite = stream.conn.negotiated_cipher_suite().ok_or("no suite")?;
    let reply = format!("suite {:#06x}: {line}", u16::from(suite.suite()));
    stream.write_all(reply.as_bytes())?;
    stream.conn.send_close_notify();
    Ok(stream.flush()?)
}
