//! One port for ordinary clients and for RFC 8998 clients. Otherwise it is like `server`.
//!
//! Each kind has its own configuration, with its own provider, certificate and session cache, and
//! the ClientHello decides between them. A provider with both sets of algorithms would be wrong:
//! rustls could then pair SM4 with X25519 or ECDSA, which RFC 8998 forbids.
//!
//! ```text
//! cargo run -p sm-rustls --example dual_server 4433 > roots.pem
//! ```

mod common;

use common::Result;
use rustls::{
    ServerConfig, ServerConnection,
    crypto::aws_lc_rs,
    server::{Acceptor, ClientHello},
};
use sm_rustls::{CURVE_SM2, CURVE_SM2_MLKEM768, SM2SIG_SM3, TLS_SM4_CCM_SM3, TLS_SM4_GCM_SM3};
use std::{io::Write, net::TcpStream, process::ExitCode, sync::Arc};

fn main() -> ExitCode {
    common::main(|port| {
        let (sm, ordinary) = (common::sm_config()?, ordinary_config()?);
        common::serve(port, |socket| {
            accept(socket, |hello| {
                Arc::clone(if offers_sm(hello) { &sm } else { &ordinary })
            })
        })
    })
}

/// Whether the client offers all that RFC 8998 needs: a suite, a group and the scheme.
fn offers_sm(hello: &ClientHello<'_>) -> bool {
    let suites = [TLS_SM4_GCM_SM3.suite(), TLS_SM4_CCM_SM3.suite()];
    let groups = [CURVE_SM2_MLKEM768.name(), CURVE_SM2.name()];
    let offered = hello.named_groups().unwrap_or_default();
    hello.cipher_suites().iter().any(|s| suites.contains(s))
        && offered.iter().any(|group| groups.contains(group))
        && hello.signature_schemes().contains(&SM2SIG_SM3)
}

/// Reads the ClientHello, and goes on with the configuration that `choose` gives for it.
fn accept(
    socket: &mut TcpStream,
    choose: impl Fn(&ClientHello<'_>) -> Arc<ServerConfig>,
) -> Result<ServerConnection> {
    let mut acceptor = Acceptor::default();
    let outcome = loop {
        if acceptor.read_tls(socket)? == 0 {
            return Err("the client left before its hello was complete".into());
        }
        if let Some(outcome) = acceptor.accept().transpose() {
            break outcome;
        }
    };
    let outcome = outcome.and_then(|accepted| {
        let config = choose(&accepted.client_hello());
        accepted.into_connection(config)
    });
    outcome.or_else(|(error, mut alert)| {
        alert.write_all(socket)?;
        Err(error.into())
    })
}

/// rustls's usual algorithms, with a new ECDSA certificate that goes to standard output.
fn ordinary_config() -> Result<Arc<ServerConfig>> {
    let server = rcgen::generate_simple_self_signed(["localhost".into()])?;
    std::io::stdout().write_all(server.cert.pem().as_bytes())?;

    let config = ServerConfig::builder_with_provider(aws_lc_rs::default_provider().into())
        .with_safe_default_protocol_versions()?
        .with_no_client_auth()
        .with_single_cert(vec![server.cert.into()], server.signing_key.into())?;
    Ok(Arc::new(config))
}
