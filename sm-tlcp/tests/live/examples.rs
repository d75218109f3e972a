//! The examples, as a user runs them.

use crate::{
    files::{Files, HOST, as_party, only, tongsuo_name},
    socket::port_of,
};
use livekit::{Process, example};
use sm_tlcp::Suite;
use std::net::TcpStream;

const FORBIDDEN: &str = "403 Forbidden";

fn http_client(files: &Files, port: u16, arguments: &str) -> Process {
    let mut command = example("http_client");
    command
        .args([".", &port.to_string()])
        .args(arguments.split(' '));
    files.start(command)
}

struct Site {
    files: Files,
    port: u16,
    _server: Process,
}

impl Site {
    fn start() -> Self {
        let files = Files::new();
        let server = Process::start(example("axum_server").arg(files.folder()).arg("0"));
        let port = server.expect("listening on 127.0.0.1:").parse().unwrap();
        Self {
            files,
            port,
            _server: server,
        }
    }

    /// What Tongsuo's `s_client` gets for `path`, up to the server's close_notify.
    #[track_caller]
    fn fetch(&self, options: &str, path: &str) -> String {
        let mut client = self.files.tongsuo(&format!(
            "s_client -connect 127.0.0.1:{} -verify_hostname {HOST} -quiet {options}",
            self.port
        ));
        client.type_in(&format!("GET {path} HTTP/1.0\r\n\r\n"));
        client.expect_exit(true);
        String::from_utf8(client.stdout()).unwrap()
    }
}

#[track_caller]
fn assert_page(response: &str, line: &str) {
    assert!(response.starts_with("HTTP/1.0 200 OK\r\n"), "{response}");
    assert!(
        response.ends_with(&format!("\r\n\r\n{line}\n")),
        "{response}"
    );
}

#[test]
fn tongsuo_fetches_pages_from_the_axum_server_on_every_suite() {
    let site = Site::start();
    for &suite in Suite::ALL {
        let known = format!("{} {}", only(suite), as_party("client"));
        assert_page(
            &site.fetch(&known, "/"),
            &format!("Hello over TLCP with {suite}"),
        );
        assert_page(&site.fetch(&known, "/account"), "The account of CN=client");
        if !suite.has_forward_secrecy() {
            assert!(site.fetch(&only(suite), "/account").contains(FORBIDDEN));
        }
    }
}

#[test]
fn tongsuo_fetches_a_page_from_the_same_port_over_both_kinds_of_tls() {
    let site = Site::start();
    let ordinary = site.files.read("ordinary-root.pem");
    let roots = [site.files.read("root.pem"), ordinary].concat();
    site.files
        .write("root.pem", str::from_utf8(&roots).unwrap());
    // Tongsuo offers SM2's signatures only if it is told to.
    let both =
        "-ciphersuites TLS_SM4_GCM_SM3:TLS_AES_128_GCM_SHA256 -sigalgs sm2sig_sm3:ECDSA+SHA256";
    for (options, suite) in [
        (
            "-ciphersuites TLS_SM4_GCM_SM3 -groups curveSM2 -sigalgs sm2sig_sm3",
            "0x00c6",
        ),
        (
            "-ciphersuites TLS_SM4_CCM_SM3 -groups curveSM2MLKEM768 -sigalgs sm2sig_sm3",
            "0x00c7",
        ),
        ("-ciphersuites TLS_AES_128_GCM_SHA256", "0x1301"),
        ("-tls1_2 -cipher ECDHE-ECDSA-AES128-GCM-SHA256", "0xc02b"),
        (&format!("{both} -groups X25519:curveSM2"), "0x00c6"),
        (&format!("{both} -groups X25519"), "0x1301"),
        (
            &format!("{both} -groups X25519:curveSM2 -sigalgs ECDSA+SHA256"),
            "0x1301",
        ),
    ] {
        assert_page(
            &site.fetch(options, "/"),
            &format!("Hello over TLS with suite {suite}"),
        );
    }
}

#[test]
fn the_client_fetches_a_page_from_tongsuo_on_every_suite() {
    let files = Files::new();
    for &suite in Suite::ALL {
        let (only, identity) = (only(suite), as_party("server"));
        let options = format!("s_server -accept 127.0.0.1:0 -www -Verify 2 {only} {identity}");
        let server = files.tongsuo(&options);
        let mut client = http_client(&files, port_of(&server), "tlcp / --certificate");
        client.expect_exit(true);
        assert_eq!(client.expect(", Cipher is "), tongsuo_name(suite));
        assert_eq!(client.expect("Subject: "), "CN=client");
        client.expect("</HTML>");
    }
}

#[test]
fn the_client_and_the_server_meet_in_each_protocol() {
    let site = Site::start();
    let _silent = TcpStream::connect(("127.0.0.1", site.port)).unwrap();
    let stranger = Files::new();
    for (protocol, greeting) in [
        ("tlcp", "TLCP with ECC_SM4_GCM_SM3"),
        ("sm", "TLS with suite 0x00c6"),
        ("ordinary", "TLS with suite 0x1302"),
    ] {
        for (files, arguments, is_served, words) in [
            (&site.files, "/", true, greeting),
            (&site.files, "/account --certificate", true, "of CN=client"),
            (&site.files, "/account", false, FORBIDDEN),
            (&stranger, "/", false, "signature"),
        ] {
            let mut client = http_client(files, site.port, &format!("{protocol} {arguments}"));
            client.expect_exit(is_served);
            assert!(
                client.log().to_lowercase().contains(&words.to_lowercase()),
                "{}",
                client.log()
            );
        }
    }
}

#[test]
fn the_examples_explain_what_they_lack_and_overwrite_nothing() {
    let files = Files::new();
    let root = files.read("root.pem");
    for (name, arguments, words) in [
        ("certificates", "", "usage: certificates FOLDER"),
        ("certificates", ".", "exists"),
        ("axum_server", ". port", "usage: axum_server FOLDER"),
        ("axum_server", "nowhere 0", "nowhere/server-sign.pem: "),
        ("http_client", ". 0 gopher /", "usage: http_client FOLDER"),
        ("http_client", "nowhere 0 tlcp /", "nowhere/root.pem: "),
    ] {
        let mut command = example(name);
        command.args(arguments.split_whitespace());
        let mut process = files.start(command);
        process.expect_exit(false);
        process.expect(words);
    }
    assert_eq!(files.read("root.pem"), root);
}
