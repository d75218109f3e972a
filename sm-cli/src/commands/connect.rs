//! `connect`.

use super::{
    session::{self, Address},
    tls_halves,
};
use crate::{
    credentials::{certificates::Roots, identities::Identities},
    failure::{About, Failure, Result},
    files::{
        input::{Input, Reader},
        output::Out,
    },
};
use clap::Args;
use rustls::{ClientConnection, pki_types::ServerName};
use sm_pki::{Keystore, Trust, tls};
use std::{
    io::{self, Read, Write},
    net::TcpStream,
    process, thread,
};

/// One record's worth.
const PIECE: usize = 16 << 10;

/// Join standard input and output to a server, over TLS 1.3 or TLCP, until it closes
#[derive(Args)]
#[command(
    mut_arg("identity", |arg| arg.required(false)),
    after_help = "\
Examples:
  shangmi connect bank.example:443 --tlcp --roots root.pem --identity shop.pfx
  echo hello | shangmi connect 127.0.0.1:4433 --name localhost --roots root.pem --half-close"
)]
pub(crate) struct Connect {
    /// HOST:PORT
    address: Address,
    /// Speak TLCP (GB/T 38636)
    #[arg(long)]
    tlcp: bool,
    #[command(flatten)]
    roots: Roots,
    /// The host that the server's certificate must be for [default: that of the address]
    #[arg(long, value_name = "HOST")]
    name: Option<String>,
    #[command(flatten)]
    identities: Identities,
    /// Send close_notify when standard input ends, and go on listening
    #[arg(long)]
    half_close: bool,
    #[command(flatten)]
    out: Out,
}

impl Connect {
    pub(crate) fn run(self) -> Result<()> {
        let input = Input::stdin().open()?.without_progress();
        let (trust, store) = (self.roots.trust()?, self.identities.read()?);
        match self.tlcp {
            true => self.over_tlcp(trust, &store, input),
            false => self.over_tls(trust, &store, input),
        }
    }

    fn over_tlcp(&self, trust: Trust, store: &Keystore, input: Reader) -> Result<()> {
        let mut config = sm_tlcp::ClientConfig::new(trust);
        if !store.identities().is_empty() {
            config = config
                .with_identities(store)
                .about(self.identities.names())?;
        }
        let socket = self.dial()?;
        let handshake = || sm_tlcp::Stream::connect(&config, self.host(), socket.try_clone()?);
        let stream = session::shake(&socket, handshake).map_err(|error| self.failure(&error))?;
        session::report_tlcp(&self.address.text, stream.info());
        let (reader, writer) = stream.split();
        self.relay(input, reader, writer, sm_tlcp::WriteHalf::close)
    }

    fn over_tls(&self, trust: Trust, store: &Keystore, input: Reader) -> Result<()> {
        let builder = rustls::ClientConfig::builder_with_provider(sm_rustls::provider().into())
            .with_safe_default_protocol_versions()
            .about("rustls")?
            .dangerous() // rustls's word for any verifier but its own.
            .with_custom_certificate_verifier(tls::server_verifier(trust));
        let config = if store.identities().is_empty() {
            builder.with_no_client_auth()
        } else {
            let resolver = store.signing().and_then(tls::resolver);
            builder.with_client_cert_resolver(resolver.about(self.identities.names())?)
        };
        let host = ServerName::try_from(self.host().to_owned()).about(self.host())?;
        let mut connection = ClientConnection::new(config.into(), host).about("rustls")?;
        let socket = self.dial()?;
        session::shake(&socket, || session::complete_tls(&mut connection, &socket))
            .map_err(|error| self.failure(&error))?;
        session::report_tls(&self.address.text, &connection);
        let (reader, writer) = tls_halves::split(connection, socket).about(&self.address.text)?;
        self.relay(input, reader, writer, tls_halves::WriteHalf::close)
    }

    fn host(&self) -> &str {
        self.name.as_ref().unwrap_or(&self.address.host)
    }

    fn dial(&self) -> Result<TcpStream> {
        TcpStream::connect(&self.address.text).about(&self.address.text)
    }

    fn failure(&self, error: &io::Error) -> Failure {
        Failure::about(&self.address.text, session::cause(error))
    }

    /// Each direction has a thread, so that neither waits for the other.
    fn relay<W: Write + Send + 'static>(
        &self,
        input: Reader,
        mut reader: impl Read,
        mut writer: W,
        close: fn(&mut W) -> io::Result<()>,
    ) -> Result<()> {
        let mut output = self.out.open()?;
        let half_close = self.half_close;
        thread::spawn(move || match send(input, &mut writer) {
            // Whatever fails in sending, the other thread hears of, with the server's reason.
            Ok(()) if half_close => drop(close(&mut writer)),
            Ok(()) => {}
            Err(failure) => process::exit(failure.report().into()),
        });
        let mut buffer = [0; PIECE];
        while let count @ 1.. = reader.read(&mut buffer).map_err(|it| self.failure(&it))? {
            output.write_all(&buffer[..count])?;
            output.flush()?;
        }
        output.commit()
    }
}

/// Sends `input` until it ends or the connection does. Only an error of `input` is one.
fn send(mut input: Reader, writer: &mut impl Write) -> Result<()> {
    let mut buffer = [0; PIECE];
    while let count @ 1.. = input.read(&mut buffer)? {
        if writer.write_all(&buffer[..count]).is_err() {
            break;
        }
    }
    Ok(())
}
