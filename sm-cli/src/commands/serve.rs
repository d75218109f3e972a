//! `serve`.

use super::session::{self, Address};
use crate::{
    credentials::{certificates, identities::Identities},
    failure::{About, Result},
    files::input::Input,
    show,
};
use clap::Args;
use rustls::{ServerConnection, StreamOwned};
use sm_pki::{Keystore, Trust, tls};
use sm_tlcp::ClientAuth;
use std::{
    error::Error,
    io::{self, Read, Write},
    net::{SocketAddr, TcpListener, TcpStream},
    sync::Arc,
    thread,
    time::Duration,
};

/// Echo what each client sends, over TLS 1.3 or TLCP, until stopped
#[derive(Args)]
#[command(
    mut_arg("identity", |arg| arg.num_args(1..)),
    after_help = "\
Examples:
  shangmi serve --listen 127.0.0.1:4433 --identity server.pem
  shangmi serve --listen 127.0.0.1:4433 --tlcp --identity sign.pem enc.pem --client-roots root.pem"
)]
pub(crate) struct Serve {
    /// HOST:PORT. Port 0 takes a free one, which standard error tells
    #[arg(long, value_name = "ADDRESS")]
    listen: Address,
    /// Speak TLCP (GB/T 38636), which needs a signing and an encryption identity
    #[arg(long)]
    tlcp: bool,
    #[command(flatten)]
    identities: Identities,
    /// Let in only clients with a certificate under these roots
    #[arg(long, value_name = "FILE")]
    client_roots: Vec<Input>,
}

#[derive(Clone)]
enum Config {
    Tlcp(sm_tlcp::ServerConfig),
    Tls(Arc<rustls::ServerConfig>),
}

impl Serve {
    pub(crate) fn run(self) -> Result<()> {
        let roots = certificates::read_all(&self.client_roots)?;
        let clients = (!self.client_roots.is_empty()).then(|| Trust::new(roots));
        let config = self.config(&self.identities.read()?, clients);
        let config = config.about(self.identities.names())?;

        let address = &self.listen.text;
        let listener = TcpListener::bind(address).about(address)?;
        let bound = listener.local_addr().about(address)?;
        show::note(format_args!("Listening on {bound}"));
        loop {
            let started = listener.accept().and_then(|(socket, peer)| {
                let config = config.clone();
                thread::Builder::new().spawn(move || {
                    if let Err(error) = config.serve(&socket, peer) {
                        show::note(format_args!("{peer}: {}", session::cause(&error)));
                    }
                })
            });
            if let Err(error) = started {
                // Out of descriptors or threads, most likely, until some client leaves.
                show::note(format_args!("{bound}: {error}"));
                thread::sleep(Duration::from_millis(100));
            }
        }
    }

    fn config(
        &self,
        store: &Keystore,
        clients: Option<Trust>,
    ) -> std::result::Result<Config, Box<dyn Error>> {
        if self.tlcp {
            let clients = clients.map_or_else(ClientAuth::none, ClientAuth::required);
            return Ok(Config::Tlcp(sm_tlcp::ServerConfig::new(store, clients)?));
        }
        let builder = rustls::ServerConfig::builder_with_provider(sm_rustls::provider().into())
            .with_safe_default_protocol_versions()?;
        let builder = match clients {
            Some(trust) => builder.with_client_cert_verifier(tls::client_verifier(trust)),
            None => builder.with_no_client_auth(),
        };
        let config = builder.with_cert_resolver(tls::resolver(store.signing()?)?);
        Ok(Config::Tls(config.into()))
    }
}

impl Config {
    fn serve(self, socket: &TcpStream, peer: SocketAddr) -> io::Result<()> {
        match self {
            Self::Tlcp(config) => {
                let mut stream =
                    session::shake(socket, || sm_tlcp::Stream::accept(&config, socket))?;
                session::report_tlcp(peer, stream.info());
                echo(&mut stream)?;
                stream.close()
            }
            Self::Tls(config) => {
                let mut connection = ServerConnection::new(config).map_err(io::Error::other)?;
                session::shake(socket, || session::complete_tls(&mut connection, socket))?;
                session::report_tls(peer, &connection);
                let mut stream = StreamOwned::new(connection, socket);
                echo(&mut stream)?;
                stream.conn.send_close_notify();
                stream.flush()
            }
        }
    }
}

fn echo(stream: &mut (impl Read + Write)) -> io::Result<()> {
    let mut buffer = [0; 16 << 10];
    while let count @ 1.. = stream.read(&mut buffer)? {
        stream.write_all(&buffer[..count])?;
        stream.flush()?;
    }
    Ok(())
}
