//! Fetches a page from `localhost` over TLCP, TLS 1.3 with the SM suites, or ordinary TLS.
//!
//! Start `axum_server`, and then:
//!
//! ```text
//! cargo run -p sm-tlcp --example http_client demo 4433 tlcp /
//! cargo run -p sm-tlcp --example http_client demo 4433 sm /account --certificate
//! ```

mod common;

use common::{Folder, Result};
use http_body_util::{BodyExt, Empty};
use hyper::{Request, body::Bytes, client::conn::http1, header::HOST};
use hyper_util::rt::TokioIo;
use rustls::crypto::aws_lc_rs;
use sm_pki::tls;
use std::{
    env,
    io::{self, Write},
    net::Ipv4Addr,
    process::ExitCode,
    sync::Arc,
    time::Duration,
};
use tokio::{
    io::{AsyncRead, AsyncWrite},
    net::TcpStream,
    time::timeout,
};
use tokio_rustls::TlsConnector;

const USAGE: &str = "usage: http_client FOLDER PORT tlcp|sm|ordinary PATH [--certificate]";
const SERVER: &str = "localhost";

#[tokio::main(flavor = "current_thread")]
async fn main() -> ExitCode {
    let outcome = timeout(Duration::from_secs(20), run()).await;
    common::report(outcome.unwrap_or_else(|_| Err("the server is too slow".into())))
}

async fn run() -> Result<()> {
    let mut arguments: Vec<_> = env::args_os().skip(1).collect();
    let shows_certificate = arguments.pop_if(|last| last == "--certificate").is_some();
    let [folder, port, protocol, path] = &arguments[..] else {
        return Err(USAGE.into());
    };
    let (folder, path) = (Folder(folder.into()), path.to_str().ok_or(USAGE)?);
    let port: u16 = port.to_string_lossy().parse().map_err(|_| USAGE)?;
    let socket = TcpStream::connect((Ipv4Addr::LOCALHOST, port));

    let config = match protocol.to_str() {
        Some("tlcp") => {
            let config = tlcp_config(&folder, shows_certificate)?;
            let stream = sm_tlcp::tokio::Stream::connect(&config, SERVER, socket.await?).await?;
            return get(stream, path).await;
        }
        Some("sm") => sm_config(&folder, shows_certificate)?,
        Some("ordinary") => ordinary_config(&folder, shows_certificate)?,
        _ => return Err(USAGE.into()),
    };
    let connector = TlsConnector::from(Arc::new(config));
    let stream = connector.connect(SERVER.try_into()?, socket.await?).await?;
    get(stream, path).await
}

fn tlcp_config(folder: &Folder, shows_certificate: bool) -> Result<sm_tlcp::ClientConfig> {
    let config = sm_tlcp::ClientConfig::new(folder.trust()?);
    Ok(match shows_certificate {
        true => config.with_identities(folder.identities("client")?)?,
        false => config,
    })
}

fn sm_config(folder: &Folder, shows_certificate: bool) -> Result<rustls::ClientConfig> {
    let builder = rustls::ClientConfig::builder_with_provider(sm_rustls::provider().into())
        .with_safe_default_protocol_versions()?
        .dangerous()
        .with_custom_certificate_verifier(tls::server_verifier(folder.trust()?));
    if !shows_certificate {
        return Ok(builder.with_no_client_auth());
    }
    let identities = folder.identities("client")?;
    Ok(builder.with_client_cert_resolver(tls::resolver(identities.signing()?)?))
}

fn ordinary_config(folder: &Folder, shows_certificate: bool) -> Result<rustls::ClientConfig> {
    let builder = rustls::ClientConfig::builder_with_provider(aws_lc_rs::default_provider().into())
        .with_safe_default_protocol_versions()?
        .with_root_certificates(folder.ordinary_roots()?);
    if !shows_certificate {
        return Ok(builder.with_no_client_auth());
    }
    let (chain, key) = folder.ordinary_identity("client")?;
    Ok(builder.with_client_auth_cert(chain, key)?)
}

/// Prints the page. From here on, the protocol makes no difference.
async fn get<S>(stream: S, path: &str) -> Result<()>
where
    S: AsyncRead + AsyncWrite + Send + Unpin + 'static,
{
    let (mut requests, connection) = http1::handshake(TokioIo::new(stream)).await?;
    // Its errors reach the request and the body too.
    tokio::spawn(connection);

    let request = Request::get(path).header(HOST, SERVER);
    let response = requests
        .send_request(request.body(Empty::<Bytes>::new())?)
        .await?;
    if !response.status().is_success() {
        return Err(format!("the server answered {}", response.status()).into());
    }
    let page = response.into_body().collect().await?.to_bytes();
    Ok(io::stdout().write_all(&page)?)
}
