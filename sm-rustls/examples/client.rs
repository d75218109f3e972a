//! An RFC 8998 client, which sends one line to a server on loopback and prints the reply.
//!
//! Start the `server` or `dual_server` example, which makes the certificates, and then:
//!
//! ```text
//! cargo run -p sm-rustls --example client 4433 root.pem hello
//! ```

use rustls::{
    ClientConfig, ClientConnection, RootCertStore, StreamOwned,
    pki_types::{CertificateDer, pem::PemObject},
};
use std::{
    error::Error,
    io::{self, Write},
    net::{Ipv4Addr, TcpStream},
    process::ExitCode,
    time::Duration,
};

const USAGE: &str = "usage: client PORT ROOT.pem MESSAGE";
const TIMEOUT: Option<Duration> = Some(Duration::from_secs(10));

fn main() -> ExitCode {
    let Err(error) = run() else {
        return ExitCode::SUCCESS;
    };
    eprintln!("{error}");
    ExitCode::FAILURE
}

fn run() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<_> = std::env::args_os().skip(1).collect();
    let [port, root_file, message] = &arguments[..] else {
        return Err(USAGE.into());
    };
    let port: u16 = port.to_string_lossy().parse().map_err(|_| USAGE)?;

    let mut roots = RootCertStore::empty();
    let in_file = |error| format!("{}: {error}", root_file.display());
    for root in CertificateDer::pem_file_iter(root_file).map_err(in_file)? {
        roots.add(root.map_err(in_file)?)?;
    }
    // The provider is all that differs from an ordinary rustls client.
    let config = ClientConfig::builder_with_provider(sm_rustls::provider().into())
        .with_safe_default_protocol_versions()?
        .with_root_certificates(roots)
        .with_no_client_auth();

    let tls = ClientConnection::new(config.into(), "localhost".try_into()?)?;
    let socket = TcpStream::connect((Ipv4Addr::LOCALHOST, port))?;
    socket.set_read_timeout(TIMEOUT)?;
    socket.set_write_timeout(TIMEOUT)?;
    let mut stream = StreamOwned::new(tls, socket);

    stream.write_all(format!("{}\n", message.display()).as_bytes())?;
    io::copy(&mut stream, &mut io::stdout())?;
    Ok(())
}
