//! An axum server on one port for TLCP, TLS 1.3 with the SM suites, and ordinary TLS.
//!
//! Anyone may fetch `/`. Only a client with a certificate may fetch `/account`.
//!
//! ```text
//! cargo run -p sm-tlcp --example certificates demo
//! cargo run -p sm-tlcp --example axum_server demo 4433
//! ```

mod common;

use axum::{Extension, Router, http::StatusCode, routing::get};
use common::{Folder, Result};
use hyper::server::conn::http1;
use hyper_util::{
    rt::{TokioIo, TokioTimer},
    service::TowerToHyperService,
};
use rustls::{crypto::aws_lc_rs, server::WebPkiClientVerifier};
use sm_pki::{Certificate, Name, tls};
use sm_tlcp::{
    ClientAuth,
    tokio::{Accepted, Acceptor},
};
use std::{env, net::Ipv4Addr, process::ExitCode, sync::Arc, time::Duration};
use tokio::{
    net::{TcpListener, TcpStream},
    time::{sleep, timeout},
};

const USAGE: &str = "usage: axum_server FOLDER PORT";
const HANDSHAKE_TIMEOUT: Duration = Duration::from_secs(10);

#[tokio::main(flavor = "current_thread")]
async fn main() -> ExitCode {
    common::report(run().await)
}

async fn run() -> Result<()> {
    let arguments: Vec<_> = env::args_os().skip(1).collect();
    let [folder, port] = &arguments[..] else {
        return Err(USAGE.into());
    };
    let port: u16 = port.to_string_lossy().parse().map_err(|_| USAGE)?;
    let acceptor = acceptor(&Folder(folder.into()))?;
    let app = Router::new()
        .route("/", get(home))
        .route("/account", get(account));

    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).await?;
    eprintln!("listening on {}", listener.local_addr()?);
    loop {
        let accepted = listener.accept().await;
        let Ok((socket, address)) = accepted.inspect_err(|error| eprintln!("{error}")) else {
            // Such as when the descriptors have run out, which passes.
            sleep(Duration::from_millis(100)).await;
            continue;
        };
        // The handshake is in the task too, so that a slow client holds up no other.
        let connection = serve(socket, acceptor.clone(), app.clone());
        tokio::spawn(async move {
            if let Err(error) = connection.await {
                eprintln!("{address}: {error}");
            }
        });
    }
}

/// Each protocol asks for a client certificate, and lets in a client that has none.
fn acceptor(folder: &Folder) -> Result<Acceptor> {
    let (identities, trust) = (folder.identities("server")?, folder.trust()?);
    let tlcp = sm_tlcp::ServerConfig::new(&identities, ClientAuth::optional(trust.clone()))?;

    let sm = rustls::ServerConfig::builder_with_provider(sm_rustls::provider().into())
        .with_safe_default_protocol_versions()?
        .with_client_cert_verifier(tls::optional_client_verifier(trust))
        .with_cert_resolver(tls::resolver(identities.signing()?)?);

    let provider = Arc::new(aws_lc_rs::default_provider());
    let roots = folder.ordinary_roots()?.into();
    let clients = WebPkiClientVerifier::builder_with_provider(roots, provider.clone());
    let (chain, key) = folder.ordinary_identity("server")?;
    let ordinary = rustls::ServerConfig::builder_with_provider(provider)
        .with_safe_default_protocol_versions()?
        .with_client_cert_verifier(clients.allow_unauthenticated().build()?)
        .with_single_cert(chain, key)?;

    Ok(Acceptor::new(tlcp, sm.into()).with_more_tls(ordinary.into()))
}

async fn serve(socket: TcpStream, acceptor: Acceptor, app: Router) -> Result<()> {
    socket.set_nodelay(true)?;
    let stream = timeout(HANDSHAKE_TIMEOUT, acceptor.accept(socket)).await??;
    let app = app.layer(Extension(Visitor::of(&stream)?));
    let connection = http1::Builder::new()
        .timer(TokioTimer::new())
        .serve_connection(TokioIo::new(stream), TowerToHyperService::new(app));
    Ok(connection.await?)
}

/// What the handlers know of a connection.
#[derive(Clone)]
struct Visitor {
    protocol: String,
    /// The subject of the certificate whose key the client has shown that it holds.
    name: Option<Name>,
}

impl Visitor {
    fn of(stream: &Accepted<TcpStream>) -> Result<Self> {
        let (protocol, certificate) = match stream {
            Accepted::Tlcp(stream) => {
                let info = stream.info();
                let signing = info.peer().map(|peer| peer.signing().clone());
                (format!("TLCP with {}", info.suite()), signing)
            }
            Accepted::Tls(stream) => {
                let (_, tls) = stream.get_ref();
                let suite = tls.negotiated_cipher_suite().ok_or("no suite")?.suite();
                let leaf = tls.peer_certificates().and_then(<[_]>::first);
                let leaf = leaf.map(|der| Certificate::from_der(der)).transpose()?;
                (format!("TLS with suite {:#06x}", u16::from(suite)), leaf)
            }
        };
        let name = certificate.map(|certificate| certificate.subject().clone());
        Ok(Self { protocol, name })
    }
}

async fn home(Extension(visitor): Extension<Visitor>) -> String {
    format!("Hello over {}\n", visitor.protocol)
}

async fn account(Extension(visitor): Extension<Visitor>) -> (StatusCode, String) {
    match visitor.name {
        Some(name) => (StatusCode::OK, format!("The account of {name}\n")),
        None => (StatusCode::FORBIDDEN, "Show a certificate\n".into()),
    }
}
