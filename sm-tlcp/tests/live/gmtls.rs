//! The package gmtls of tjfoc/gmsm, on the one suite that it has. `gmtls/main.go` drives it.

use crate::{
    files::Files,
    socket::{self, Stream, digits, established},
};
use livekit::{Process, program};
use sm_tlcp::{ClientAuth, Suite};
use std::io::{Read, Write};

fn gmtls(files: &Files, arguments: &str) -> Process {
    files.start(program("SM_GMTLS", arguments))
}

#[track_caller]
fn assert_echoes((mut stream, mut peer): (Stream, Process), seen: &str) {
    assert_eq!(stream.info().suite(), Suite::EccCbc);
    assert_eq!(peer.expect("peer: "), seen);
    for len in (1..=16).chain([50_000]) {
        let (data, mut echo) = (digits(len), vec![0; len]);
        stream.write_all(data.as_bytes()).unwrap();
        stream.read_exact(&mut echo).unwrap();
        assert!(echo == data.as_bytes());
    }
    stream.close().unwrap();
    assert_eq!(stream.read(&mut [0]).unwrap(), 0);
    peer.expect_exit(true);
}

#[test]
fn our_client_talks_to_its_server() {
    let files = Files::new();
    for (options, seen) in [("", "nobody"), ("-mutual", "client")] {
        let server = gmtls(&files, options);
        let stream = socket::connect(&files.client().with_suites(&[Suite::EccCbc]), &server);
        assert_echoes(established((stream, server)), seen);
    }
}

#[test]
fn its_client_talks_to_our_server() {
    let files = Files::new();
    let open = files.server_with(ClientAuth::none());
    for (config, options) in [(open, ""), (files.server(), "-mutual")] {
        let start = |address| gmtls(&files, &format!("-connect {address} {options}"));
        let (stream, client) = established(socket::accept(&config, start));
        let subject = stream
            .info()
            .peer()
            .map(|peer| peer.signing().subject().to_string());
        assert_eq!(subject, (!options.is_empty()).then(|| "CN=client".into()));
        assert_echoes((stream, client), "localhost");
    }
}
