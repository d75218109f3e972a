//! The blocking and asynchronous streams, and the acceptors.

use crate::common::*;
use sm_tlcp::{Accepted, Acceptor, Alert, Stream, Suite, tokio as asynchronous};
use std::{
    io::{self, ErrorKind, Read, Write},
    net::{TcpListener, TcpStream},
    sync::Arc,
    thread,
    time::Duration,
};
use tokio::io::{AsyncReadExt, AsyncWriteExt, duplex};

/// Runs `serve` on one connection to the port that `visit` is given.
fn on_loopback<T: Send>(serve: impl FnOnce(TcpStream) -> T + Send, visit: impl FnOnce(u16)) -> T {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    thread::scope(|scope| {
        let server = scope.spawn(|| serve(listener.accept().unwrap().0));
        visit(listener.local_addr().unwrap().port());
        server.join().unwrap()
    })
}

fn dial(port: u16) -> TcpStream {
    TcpStream::connect(("127.0.0.1", port)).unwrap()
}

fn alert_of(error: io::Error) -> Option<Alert> {
    error.downcast::<sm_tlcp::Error>().unwrap().alert()
}

fn by_address() -> sm_tlcp::ServerConfig {
    sm_tlcp::ServerConfig::new(pair("127.0.0.1", &ROOT), sm_tlcp::ClientAuth::none()).unwrap()
}

#[test]
fn two_threads_echo_more_than_the_sockets_hold() {
    let data = pattern(20 << 20);
    let echo = |socket| {
        let (mut reader, mut writer) = Stream::accept(&by_address(), socket).unwrap().split();
        io::copy(&mut reader, &mut writer).unwrap();
        writer.close().unwrap();
    };
    on_loopback(echo, |port| {
        let stream = sm_tlcp::connect(&anonymous_client(), "127.0.0.1", port).unwrap();
        let (mut reader, mut writer) = stream.split();
        let mut echoed = Vec::new();
        thread::scope(|scope| {
            scope.spawn(|| {
                writer
                    .write_all(&data)
                    .and_then(|()| writer.close())
                    .unwrap()
            });
            reader.read_to_end(&mut echoed).unwrap();
        });
        assert!(echoed == data);
    });
}

#[test]
fn a_dropped_stream_reads_as_truncated() {
    let serve = |socket| {
        Stream::accept(&server(), socket)
            .unwrap()
            .write_all(b"half")
            .unwrap()
    };
    on_loopback(serve, |port| {
        let mut stream = Stream::connect(&client(Suite::EcdheCbc), HOST, dial(port)).unwrap();
        let mut data = Vec::new();
        let error = stream.read_to_end(&mut data).unwrap_err();
        assert_eq!(
            (error.kind(), &data[..]),
            (ErrorKind::UnexpectedEof, &b"half"[..])
        );
    });
    let error = on_loopback(
        |socket| Stream::accept(&server(), socket),
        |port| drop(dial(port)),
    );
    assert_eq!(error.unwrap_err().kind(), ErrorKind::UnexpectedEof);
}

#[test]
fn a_timeout_loses_nothing() {
    let serve = |socket| {
        let mut stream = Stream::accept(&open_server(), socket).unwrap();
        let mut data = Vec::new();
        stream.read_to_end(&mut data).map(|_| data).unwrap()
    };
    let data = pattern(20 << 20);
    let received = on_loopback(serve, |port| {
        let mut stream = Stream::connect(&anonymous_client(), HOST, dial(port)).unwrap();
        stream
            .get_ref()
            .set_read_timeout(Some(Duration::from_millis(1)))
            .unwrap();
        assert!(stream.read(&mut [0]).is_err());
        stream.get_ref().set_nonblocking(true).unwrap();
        let mut rest = &data[..];
        while !rest.is_empty() {
            match stream.write(rest) {
                Ok(count) => rest = &rest[count..],
                Err(error) => assert_eq!(error.kind(), ErrorKind::WouldBlock),
            }
        }
        stream.get_ref().set_nonblocking(false).unwrap();
        stream.close().unwrap();
    });
    assert!(received == data);
}

#[test]
fn a_forged_record_ends_both_halves_and_is_answered() {
    let serve = |socket| {
        let (mut reader, mut writer) = Stream::accept(&open_server(), socket).unwrap().split();
        [reader.read(&mut [0]), writer.write(b"late")].map(|result| alert_of(result.unwrap_err()))
    };
    let alerts = on_loopback(serve, |port| {
        let mut stream = Stream::connect(&anonymous_client(), HOST, dial(port)).unwrap();
        stream.get_mut().write_all(&[23, 1, 1, 0, 1, 0]).unwrap();
        assert_eq!(
            alert_of(stream.read(&mut [0]).unwrap_err()),
            Some(Alert::BAD_RECORD_MAC)
        );
    });
    assert_eq!(alerts, [Some(Alert::BAD_RECORD_MAC); 2]);
}

#[tokio::test]
async fn tokio_streams_work_through_the_narrowest_pipe() {
    for (width, len) in [(1, 20_000), (100_000, 1 << 20)] {
        let (near, far) = duplex(width);
        let data = pattern(len);
        let echo = tokio::spawn(async {
            let stream = asynchronous::Stream::accept(&server(), far).await.unwrap();
            let (mut reader, mut writer) = tokio::io::split(stream);
            tokio::io::copy(&mut reader, &mut writer).await.unwrap();
            writer.shutdown().await.unwrap();
        });
        let config = client(Suite::EcdheGcm);
        let stream = asynchronous::Stream::connect(&config, HOST, near)
            .await
            .unwrap();
        let ((mut reader, mut writer), mut echoed) = (tokio::io::split(stream), Vec::new());
        let send = async {
            writer.write_all(&data).await?;
            writer.shutdown().await
        };
        tokio::try_join!(send, reader.read_to_end(&mut echoed)).unwrap();
        assert!(echoed == data);
        echo.await.unwrap();
    }
}

#[tokio::test]
async fn tokio_streams_report_truncation_and_refusal() {
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let (config, port) = (by_address(), listener.local_addr().unwrap().port());
    let serve = async || asynchronous::Stream::accept(&config, listener.accept().await?.0).await;
    let visit = async |config| asynchronous::connect(&config, "127.0.0.1", port).await;

    let (mut stream, server) = tokio::try_join!(visit(anonymous_client()), serve()).unwrap();
    drop(server);
    assert_eq!(stream.read_u8().await.map_err(alert_of), Err(None));

    let doubter = sm_tlcp::ClientConfig::new(sm_pki::Trust::new([]));
    let (client, server) = tokio::join!(visit(doubter), serve());
    let alerts = [client, server].map(|end| alert_of(end.unwrap_err()));
    assert_eq!(alerts, [Some(Alert::UNKNOWN_CA); 2]);
}

fn tls_configs() -> (Arc<rustls::ClientConfig>, Arc<rustls::ServerConfig>) {
    let (provider, versions) = (Arc::new(sm_rustls::provider()), [&rustls::version::TLS13]);
    let client = rustls::ClientConfig::builder_with_provider(provider.clone())
        .with_protocol_versions(&versions)
        .unwrap()
        .dangerous()
        .with_custom_certificate_verifier(sm_pki::tls::server_verifier(trust()))
        .with_no_client_auth();
    let server = rustls::ServerConfig::builder_with_provider(provider)
        .with_protocol_versions(&versions)
        .unwrap()
        .with_no_client_auth()
        .with_cert_resolver(sm_pki::tls::resolver(&SERVER[0]).unwrap());
    (Arc::new(client), Arc::new(server))
}

/// Connects in one protocol or the other, and reads to the end.
fn fetch(port: u16, is_tlcp: bool) -> String {
    if is_tlcp {
        let stream = Stream::connect(&anonymous_client(), HOST, dial(port));
        return io::read_to_string(stream.unwrap()).unwrap();
    }
    let tls = rustls::ClientConnection::new(tls_configs().0, HOST.try_into().unwrap());
    io::read_to_string(rustls::StreamOwned::new(tls.unwrap(), dial(port))).unwrap()
}

#[test]
fn both_acceptors_serve_both_protocols() {
    let blocking = |socket| {
        let mut stream = Acceptor::new(open_server(), tls_configs().1).accept(socket)?;
        let is_tlcp = matches!(stream, Accepted::Tlcp(_));
        write!(stream, "{is_tlcp}")?;
        stream.close()
    };
    let on_tokio = |socket: TcpStream| {
        let runtime = tokio::runtime::Builder::new_current_thread()
            .enable_io()
            .build()?;
        socket.set_nonblocking(true)?;
        runtime.block_on(async {
            let acceptor = asynchronous::Acceptor::new(open_server(), tls_configs().1);
            let mut stream = acceptor
                .accept(tokio::net::TcpStream::from_std(socket)?)
                .await?;
            let is_tlcp = matches!(stream, asynchronous::Accepted::Tlcp(_));
            stream.write_all(is_tlcp.to_string().as_bytes()).await?;
            stream.shutdown().await
        })
    };
    for serve in [blocking, on_tokio] {
        for is_tlcp in [true, false] {
            on_loopback(serve, |port| {
                assert_eq!(fetch(port, is_tlcp), is_tlcp.to_string())
            })
            .unwrap();
        }
    }
}
