//! Which of several rustls configurations an acceptor gives a client.

use crate::common::{HOST, SERVER, open_server, trust};
use rustls::{
    AlertDescription, ClientConfig, ClientConnection, RootCertStore, ServerConfig, StreamOwned,
    crypto::{CryptoProvider, aws_lc_rs},
};
use sm_pki::tls;
use sm_tlcp::{Acceptor, tokio::Acceptor as TokioAcceptor};
use std::{
    io::{self, Write},
    net::{TcpListener, TcpStream},
    sync::Arc,
    thread,
};
use tokio::io::AsyncWriteExt;

/// Each server answers with the name of the configuration that it took, which ALPN tells.
type Serve = fn([Arc<ServerConfig>; 2], TcpStream) -> io::Result<()>;

fn blocking([sm, ordinary]: [Arc<ServerConfig>; 2], socket: TcpStream) -> io::Result<()> {
    let acceptor = Acceptor::new(open_server(), sm).with_more_tls(ordinary);
    let mut stream = acceptor.accept(socket)?;
    let name = stream.alpn().unwrap().to_vec();
    stream.write_all(&name)?;
    stream.close()
}

#[tokio::main(flavor = "current_thread")]
async fn on_tokio([sm, ordinary]: [Arc<ServerConfig>; 2], socket: TcpStream) -> io::Result<()> {
    let acceptor = TokioAcceptor::new(open_server(), sm).with_more_tls(ordinary);
    socket.set_nonblocking(true)?;
    let mut stream = acceptor
        .accept(tokio::net::TcpStream::from_std(socket)?)
        .await?;
    let name = stream.alpn().unwrap().to_vec();
    stream.write_all(&name).await?;
    stream.shutdown().await
}

/// What `serve` answers a client with `provider`, which trusts the SM2 root or the ECDSA one.
fn visit(serve: Serve, provider: CryptoProvider, trusts_sm2: bool) -> io::Result<String> {
    let ecdsa = rcgen::generate_simple_self_signed([HOST.into()]).unwrap();
    let mut roots = RootCertStore::empty();
    roots.add(ecdsa.cert.der().clone()).unwrap();

    let server = |provider: CryptoProvider| {
        let builder = ServerConfig::builder_with_provider(provider.into());
        builder
            .with_safe_default_protocol_versions()
            .unwrap()
            .with_no_client_auth()
    };
    let mut sm =
        server(sm_rustls::provider()).with_cert_resolver(tls::resolver(&SERVER[0]).unwrap());
    let mut ordinary = server(aws_lc_rs::default_provider())
        .with_single_cert(vec![ecdsa.cert.into()], ecdsa.signing_key.into())
        .unwrap();
    sm.alpn_protocols = vec!["sm".into()];
    ordinary.alpn_protocols = vec!["ordinary".into()];

    let builder = ClientConfig::builder_with_provider(provider.into());
    let builder = builder.with_safe_default_protocol_versions().unwrap();
    let mut client = match trusts_sm2 {
        true => builder
            .dangerous()
            .with_custom_certificate_verifier(tls::server_verifier(trust())),
        false => builder.with_root_certificates(roots),
    }
    .with_no_client_auth();
    client.alpn_protocols = vec!["sm".into(), "ordinary".into()];
    // So that the hello takes many records.
    client.max_fragment_size = Some(100);

    let listener = TcpListener::bind("127.0.0.1:0")?;
    let socket = TcpStream::connect(listener.local_addr()?)?;
    thread::spawn(move || serve([sm.into(), ordinary.into()], listener.accept()?.0));
    let tls = ClientConnection::new(client.into(), HOST.try_into().unwrap()).unwrap();
    io::read_to_string(StreamOwned::new(tls, socket))
}

#[test]
fn a_client_gets_the_first_configuration_that_it_offers_all_of_and_never_a_mixture() {
    let (sm, ordinary) = (sm_rustls::provider(), aws_lc_rs::default_provider());
    let both = CryptoProvider {
        cipher_suites: [&ordinary.cipher_suites[..], &sm.cipher_suites].concat(),
        kx_groups: [&ordinary.kx_groups[..], &sm.kx_groups].concat(),
        ..ordinary.clone()
    };
    let mut sm4_with_x25519 = sm.clone();
    sm4_with_x25519.kx_groups = ordinary.kx_groups.clone();

    for serve in [blocking, on_tokio] {
        for (provider, trusts_sm2, expected) in [
            (&sm, true, "sm"),
            (&ordinary, false, "ordinary"),
            (&both, true, "sm"),
            (&both, false, "ordinary"),
        ] {
            assert_eq!(
                visit(serve, provider.clone(), trusts_sm2).unwrap(),
                expected
            );
        }
        let error = visit(serve, sm4_with_x25519.clone(), true).unwrap_err();
        let refusal = rustls::Error::AlertReceived(AlertDescription::HandshakeFailure);
        assert_eq!(error.downcast::<rustls::Error>().unwrap(), refusal);
    }
}

#[test]
fn a_tls_hello_that_is_cut_short_or_malformed_is_an_error() {
    let config = ServerConfig::builder_with_provider(sm_rustls::provider().into())
        .with_safe_default_protocol_versions()
        .unwrap()
        .with_no_client_auth()
        .with_cert_resolver(tls::resolver(&SERVER[0]).unwrap());
    let acceptor = Acceptor::new(open_server(), config.into());
    let empty_hello = [22, 3, 1, 0, 4, 1, 0, 0, 0];

    let cut = acceptor.accept(io::Cursor::new(empty_hello[..7].to_vec()));
    assert_eq!(cut.unwrap_err().kind(), io::ErrorKind::UnexpectedEof);

    let mut wire = io::Cursor::new(empty_hello.to_vec());
    let malformed = acceptor.accept(&mut wire);
    assert_eq!(malformed.unwrap_err().kind(), io::ErrorKind::InvalidData);
    // The alert decode_error.
    assert_eq!(wire.get_ref()[empty_hello.len()..], [21, 3, 3, 0, 2, 2, 50]);
}
