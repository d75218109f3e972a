use crate::folder::{Folder, succeeded};
use sm_pki::{Certificate, Trust};
use std::{
    io::{BufRead, BufReader, Lines, Read, Write},
    net::TcpStream,
    process::{Child, ChildStderr},
    sync::Arc,
};

struct Server {
    child: Child,
    log: Lines<BufReader<ChildStderr>>,
    address: String,
}

impl Server {
    fn start(folder: &Folder, flags: &str) -> Self {
        let line =
            format!("serve --listen 127.0.0.1:0 --identity bank-enc.pem bank-sign.pem {flags}");
        let mut child = folder.command(&line).spawn().unwrap();
        let mut log = BufReader::new(child.stderr.take().unwrap()).lines();
        let first = log.next().unwrap().unwrap();
        let address = first.strip_prefix("Listening on ").expect(&first).into();
        Self {
            child,
            log,
            address,
        }
    }

    fn connect(&self, flags: &str) -> String {
        format!(
            "connect {} --name localhost --roots ca.pem {flags}",
            self.address
        )
    }

    fn wait_for(&mut self, words: &str) {
        assert!(self.log.any(|line| line.unwrap().contains(words)));
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = (self.child.kill(), self.child.wait());
    }
}

#[test]
fn more_than_the_sockets_hold_is_echoed_in_both_protocols() {
    let folder = Folder::with_parties(&["bank", "shop"]);
    let data = testkit::SeededRng(1).bytes(12 << 20);
    for (protocol, suite) in [("--tlcp", "ECDHE_SM4_GCM_SM3"), ("", "TLS_SM4_GCM_SM3")] {
        let mut server = Server::start(&folder, &format!("{protocol} --client-roots ca.pem"));
        let anonymous = server.connect(&format!("{protocol} --half-close"));
        let refused = folder.pipe(&anonymous, b"hello");
        assert!(refused.status.code() == Some(1) && refused.stdout.is_empty());

        let line = format!("{anonymous} --identity shop-enc.pem --identity shop-sign.pem");
        let output = folder.pipe(&line, &data);
        let report = String::from_utf8_lossy(&output.stderr).into_owned();
        assert!(succeeded(&line, output) == data);
        assert!(
            report.contains(suite) && report.contains("CN=bank"),
            "{report}"
        );
        server.wait_for("CN=shop");
    }
}

#[test]
fn a_server_must_have_the_name_and_the_root() {
    let folder = Folder::with_parties(&["bank", "shop"]);
    for protocol in ["--tlcp", ""] {
        let server = Server::start(&folder, protocol);
        let line = server.connect(protocol);
        folder.fails(&line.replace("localhost", "other.example"), "other.example");
        folder.fails(&line.replace("ca.pem", "shop-sign.cer"), "CN=Root");
    }
    folder.fails(
        "serve --listen 127.0.0.1:0 --tlcp --identity bank-sign.pem",
        "encryption",
    );
}

#[test]
fn connect_listens_after_its_input_ends_and_notices_a_cut() {
    let folder = Folder::with_parties(&["bank"]);
    for protocol in ["--tlcp", ""] {
        let server = Server::start(&folder, protocol);
        let _silent = TcpStream::connect(&server.address).unwrap();
        let mut client = folder.command(&server.connect(protocol)).spawn().unwrap();
        client.stdin.take().unwrap().write_all(b"hello").unwrap();
        let mut echo = [0; 5];
        client
            .stdout
            .as_mut()
            .unwrap()
            .read_exact(&mut echo)
            .unwrap();
        assert_eq!(&echo, b"hello");
        drop(server);
        // Had it sent close_notify, the server would have answered, and this would be success.
        let output = client.wait_with_output().unwrap();
        assert_eq!(output.status.code(), Some(1));
        assert!(String::from_utf8_lossy(&output.stderr).contains("close_notify"));
    }
}

#[test]
fn sessions_resume() {
    let folder = Folder::with_parties(&["bank"]);
    let trust = Trust::new(Certificate::read_all(&folder.read("ca.pem")).unwrap());

    let server = Server::start(&folder, "--tlcp");
    let config = sm_tlcp::ClientConfig::new(trust.clone());
    for is_resumed in [false, true] {
        let socket = TcpStream::connect(&server.address).unwrap();
        let mut stream = sm_tlcp::Stream::connect(&config, "localhost", socket).unwrap();
        assert_eq!(stream.info().is_resumed(), is_resumed);
        stream.close().unwrap();
        assert_eq!(stream.read(&mut [0]).unwrap(), 0);
    }

    let server = Server::start(&folder, "");
    let config = rustls::ClientConfig::builder_with_provider(sm_rustls::provider().into())
        .with_safe_default_protocol_versions()
        .unwrap()
        .dangerous()
        .with_custom_certificate_verifier(sm_pki::tls::server_verifier(trust))
        .with_no_client_auth();
    let config = Arc::new(config);
    for kind in [rustls::HandshakeKind::Full, rustls::HandshakeKind::Resumed] {
        let client = rustls::ClientConnection::new(config.clone(), "localhost".try_into().unwrap());
        let socket = TcpStream::connect(&server.address).unwrap();
        let mut stream = rustls::StreamOwned::new(client.unwrap(), socket);
        stream.write_all(b"a").unwrap();
        stream.read_exact(&mut [0]).unwrap();
        assert_eq!(stream.conn.handshake_kind(), Some(kind));
    }
}
