use crate::common::Identity;
use livekit::{Process, example, program};
use std::fs;
use tempfile::NamedTempFile;

const SM_GCM: &str = "-ciphersuites TLS_SM4_GCM_SM3 -groups curveSM2";
const AES: &str = "-ciphersuites TLS_AES_128_GCM_SHA256";
const ECDSA: &str = "-sigalgs ecdsa_secp256r1_sha256:ecdsa_secp384r1_sha384";

struct Server {
    _process: Process,
    port: String,
    roots: NamedTempFile,
}

impl Server {
    fn start(name: &str) -> Self {
        let process = Process::start(example(name).arg("0"));
        let port = process.expect("listening on 127.0.0.1:");
        let roots = NamedTempFile::new().unwrap();
        fs::write(&roots, process.stdout()).unwrap();
        Self {
            _process: process,
            port,
            roots,
        }
    }

    fn our_client(&self) -> Process {
        Process::start(
            example("client")
                .arg(&self.port)
                .arg(self.roots.path())
                .arg("hello"),
        )
    }

    fn openssl_client(&self, options: &str) -> Process {
        let mut command = program(
            "SM_OPENSSL4",
            &format!(
                "s_client -connect 127.0.0.1:{} -quiet -verify_return_error \
             -verify_hostname localhost {options} -verifyCAfile",
                self.port
            ),
        );
        let mut client = Process::start(command.arg(self.roots.path()));
        client.type_in("hello\n");
        client
    }
}

#[track_caller]
fn assert_served(mut client: Process, suite: &str) {
    client.expect_exit(true);
    assert_eq!(client.expect("suite "), format!("{suite}: hello"));
}

#[test]
fn the_server_refuses_ordinary_clients_and_serves_sm_ones() {
    let server = Server::start("server");
    server.openssl_client(AES).expect_exit(false);
    assert_served(server.our_client(), "0x00c6");
    assert_served(server.openssl_client(SM_GCM), "0x00c6");
}

#[test]
fn the_client_refuses_a_server_under_another_root() {
    let server = Server::start("server");
    let other = Identity::root("Other root").unwrap();
    fs::write(&server.roots, other.certificate_pem().unwrap()).unwrap();
    let mut client = server.our_client();
    client.expect_exit(false);
    client.expect("invalid peer certificate");
}

#[test]
fn the_dual_server_serves_both_kinds_and_never_mixes_them() {
    let server = Server::start("dual_server");
    assert_served(server.our_client(), "0x00c6");
    let both = "-ciphersuites TLS_SM4_CCM_SM3:TLS_AES_128_GCM_SHA256";
    for (options, suite) in [
        (SM_GCM, "0x00c6"),
        (&format!("{SM_GCM}MLKEM768"), "0x00c6"),
        (AES, "0x1301"),
        ("-tls1_2 -cipher ECDHE-ECDSA-AES128-GCM-SHA256", "0xc02b"),
        (&format!("{both} -groups X25519:curveSM2"), "0x00c7"),
        (&format!("{both} -groups X25519"), "0x1301"),
        (&format!("{both} -groups X25519:curveSM2 {ECDSA}"), "0x1301"),
    ] {
        assert_served(server.openssl_client(options), suite);
    }
    for mixed in [
        "-ciphersuites TLS_SM4_GCM_SM3 -groups X25519",
        &format!("{SM_GCM} {ECDSA}"),
        &format!("{AES} -groups curveSM2"),
    ] {
        let mut client = server.openssl_client(&format!("-tls1_3 {mixed}"));
        client.expect_exit(false);
        // handshake_failure.
        assert_eq!(client.expect("SSL alert number "), "40");
    }
}

#[test]
fn the_examples_explain_their_arguments() {
    for name in ["client", "server", "dual_server"] {
        let mut process = Process::start(&mut example(name));
        process.expect_exit(false);
        process.expect(&format!("usage: {name} PORT"));
    }
}
