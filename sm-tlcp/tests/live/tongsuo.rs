//! Tongsuo's `s_client` and `s_server`, on all four suites.

use crate::{
    files::{Files, HOST, as_party, only, tongsuo_name},
    socket::{self, Stream, digits, established},
};
use livekit::Process;
use sm_tlcp::{Alert, ClientAuth, ClientConfig, Error, ErrorKind, ServerConfig, Suite};
use std::{
    io::{self, BufRead, Read, Write},
    thread,
};

const ECC: [Suite; 2] = [Suite::EccGcm, Suite::EccCbc];
const ECDHE: [Suite; 2] = [Suite::EcdheGcm, Suite::EcdheCbc];

/// The part that we play.
enum We {
    Client(ClientConfig),
    Server(ServerConfig),
}

impl We {
    fn both(files: &Files) -> [Self; 2] {
        [Self::Client(files.client()), Self::Server(files.server())]
    }

    fn other_party(&self) -> &'static str {
        match self {
            Self::Client(_) => "server",
            Self::Server(_) => "client",
        }
    }

    /// Makes a handshake with a new Tongsuo, which shows its certificates and demands ours.
    fn meet(&self, files: &Files, suite: Suite, options: &str) -> (io::Result<Stream>, Process) {
        let identity = as_party(self.other_party());
        println!("Tongsuo is the {} on {suite}", self.other_party());
        match self {
            Self::Client(config) => {
                let server = s_server(files, suite, &format!("-Verify 2 {options}"));
                (socket::connect(config, &server), server)
            }
            Self::Server(config) => {
                s_client(config, files, suite, &format!("{identity} {options}"))
            }
        }
    }
}

fn s_server(files: &Files, suite: Suite, options: &str) -> Process {
    let (only, identity) = (only(suite), as_party("server"));
    files.tongsuo(&format!(
        "s_server -accept 127.0.0.1:0 {only} {identity} {options}"
    ))
}

fn s_client(
    config: &ServerConfig,
    files: &Files,
    suite: Suite,
    options: &str,
) -> (io::Result<Stream>, Process) {
    socket::accept(config, |address| {
        let only = only(suite);
        files.tongsuo(&format!(
            "s_client -connect {address} -verify_hostname {HOST} -nocommands {only} {options}"
        ))
    })
}

/// Sends a line of `len` digits each way. Each call on one process needs another `len`.
#[track_caller]
fn trade(stream: &mut Stream, tongsuo: &mut Process, len: usize) {
    let (label, digits) = (format!("<{len}>"), digits(len));
    let (line, mut received) = (format!("{label}{digits}\n"), String::new());
    stream.write_all(line.as_bytes()).unwrap();
    assert!(tongsuo.expect(&label) == digits);
    thread::scope(|scope| {
        scope.spawn(|| stream.read_line(&mut received).unwrap());
        tongsuo.type_in(&line);
    });
    assert!(received == line);
}

/// Tongsuo answers close_notify with its own.
#[track_caller]
fn close(mut stream: Stream) {
    stream.close().unwrap();
    assert_eq!(stream.read(&mut [0]).unwrap(), 0);
}

#[track_caller]
fn failure(outcome: io::Result<Stream>) -> (ErrorKind, Option<Alert>) {
    let error = outcome.unwrap_err().downcast::<Error>().unwrap();
    (error.kind(), error.alert())
}

#[test]
fn both_sides_authenticate_carry_data_and_close() {
    let files = Files::new();
    for we in We::both(&files) {
        let [signing, encryption] = files.identities(we.other_party());
        for &suite in Suite::ALL {
            let (mut stream, mut tongsuo) = established(we.meet(&files, suite, ""));
            let peer = stream.info().peer().unwrap();
            assert_eq!(peer.signing(), signing.certificate());
            assert_eq!(peer.encryption(), Some(encryption.certificate()));
            assert_eq!(stream.info().suite(), suite);
            tongsuo.expect(&format!(" is {}", tongsuo_name(suite)));
            tongsuo.expect(match we {
                We::Client(_) => "subject=CN=client",
                We::Server(_) => "subject=CN=localhost",
            });
            // Every length of CBC's padding, and then many whole records.
            for len in (10..26).chain([1_000_000]) {
                trade(&mut stream, &mut tongsuo, len);
            }
            close(stream);
        }
    }
}

#[test]
fn under_ecc_a_client_needs_no_certificate() {
    let files = Files::new();
    for suite in ECC {
        // The second asks for one.
        for options in ["", "-verify 2"] {
            let mut server = s_server(&files, suite, options);
            let stream = socket::connect(&ClientConfig::new(files.trust()), &server);
            trade(&mut stream.unwrap(), &mut server, 10);
        }
        for clients in [ClientAuth::none(), ClientAuth::optional(files.trust())] {
            let config = files.server_with(clients);
            let (mut stream, mut client) = established(s_client(&config, &files, suite, ""));
            assert!(stream.info().peer().is_none());
            trade(&mut stream, &mut client, 10);
        }
    }
}

#[test]
fn our_client_resumes() {
    let files = Files::new();
    for &suite in Suite::ALL {
        let (config, mut server) = (files.client(), s_server(&files, suite, "-Verify 2"));
        for count in 0..3 {
            let mut stream = socket::connect(&config, &server).unwrap();
            assert_eq!(stream.info().is_resumed(), count > 0);
            trade(&mut stream, &mut server, 10 + count);
            close(stream);
        }
        server.expect("Reused session-id");

        // Another server does not know the session.
        let (stream, _) = established(We::Client(config).meet(&files, suite, ""));
        assert!(!stream.info().is_resumed());
    }
}

#[test]
fn our_server_resumes() {
    let files = Files::new();
    let we = We::Server(files.server());
    for &suite in Suite::ALL {
        for (option, verdict) in [("-sess_out", "New"), ("-sess_in", "Reused")] {
            let options = format!("{option} session.pem");
            let (mut stream, mut client) = established(we.meet(&files, suite, &options));
            assert_eq!(stream.info().is_resumed(), verdict == "Reused");
            let subject = stream.info().peer().unwrap().signing().subject();
            assert_eq!(subject.to_string(), "CN=client");
            client.expect(&format!("{verdict}, NTLS"));
            trade(&mut stream, &mut client, 10);
            close(stream);
        }
    }
}

#[test]
fn the_name_and_the_application_protocol_arrive() {
    let (files, ours) = (Files::new(), ["h2", "http/1.1"]);
    let client = We::Client(files.client().with_alpn(ours).unwrap());
    let server = We::Server(files.server().with_alpn(ours).unwrap());
    // s_server prints the name only if it has a certificate to switch to.
    for (we, options) in [
        (&client, "-tlsextdebug"),
        (&server, "-servername localhost"),
    ] {
        let options = format!("-alpn spdy/3,http/1.1 {options}");
        let (stream, tongsuo) = established(we.meet(&files, Suite::EccGcm, &options));
        assert_eq!(stream.info().alpn(), Some(&b"http/1.1"[..]));
        assert_eq!(stream.info().server_name(), Some(HOST));
        if let We::Client(_) = we {
            tongsuo.expect("extension \"server name\"");
        }
    }
}

#[test]
fn the_key_exchange_may_have_the_standards_length_before_it() {
    let files = Files::new();
    let client = We::Client(files.client().with_prefixed_key_exchange());
    let server = We::Server(files.server());
    for (we, options) in [
        (client, "-msg"),
        (server, "-msg -enable_ntls_strict_ecdhe_cke"),
    ] {
        for suite in ECDHE {
            let (mut stream, mut tongsuo) = established(we.meet(&files, suite, options));
            // The message's header, then the length of 69, then the curve.
            tongsuo.expect("10 00 00 47 00 45 03 00 29 41 04");
            trade(&mut stream, &mut tongsuo, 10);
        }
    }
}

#[test]
fn each_side_finds_the_path_through_the_ca_that_the_other_sends() {
    let files = Files::under_an_intermediate();
    for we in We::both(&files) {
        for suite in [Suite::EccCbc, Suite::EcdheGcm] {
            let (mut stream, mut tongsuo) =
                established(we.meet(&files, suite, "-chainCAfile ca.pem"));
            assert_eq!(stream.info().peer().unwrap().as_sent().len(), 3);
            trade(&mut stream, &mut tongsuo, 10);
        }
    }
}

#[test]
fn each_side_refuses_the_others_certificates_under_another_root() {
    let (files, stranger) = (Files::new(), Files::under_an_intermediate());
    let unknown = Some(Alert::UNKNOWN_CA);
    for we in [
        We::Client(ClientConfig::new(stranger.trust())),
        We::Server(files.server_with(ClientAuth::required(stranger.trust()))),
    ] {
        let (outcome, tongsuo) = we.meet(&files, Suite::EccGcm, "");
        assert_eq!(failure(outcome), (ErrorKind::Certificate, unknown));
        assert_eq!(tongsuo.expect("SSL alert number "), "48");
    }

    let we = We::Server(stranger.server());
    let (outcome, _) = we.meet(&files, Suite::EccGcm, "");
    assert_eq!(failure(outcome), (ErrorKind::PeerAlert, unknown));
}

#[test]
fn a_tongsuo_that_dies_leaves_a_truncated_stream() {
    let files = Files::new();
    for we in We::both(&files) {
        let (mut stream, mut tongsuo) = established(we.meet(&files, Suite::EccGcm, ""));
        trade(&mut stream, &mut tongsuo, 10);
        drop(tongsuo);
        let error = stream.read(&mut [0]).unwrap_err();
        assert_eq!(error.kind(), io::ErrorKind::UnexpectedEof);
    }
}
