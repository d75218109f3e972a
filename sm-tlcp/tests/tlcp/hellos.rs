//! What a hello may and may not hold.

use crate::{
    common::*,
    puppet::{Step::*, *},
};
use sm_tlcp::{Alert, ErrorKind, Handshake, Suite};

const AS_CLIENT: (Scene, Step) = (
    Scene(Side::Client, Suite::EccGcm, Course::Anonymous),
    ClientHello,
);
const AS_SERVER: (Scene, Step) = (
    Scene(Side::Server, Suite::EccGcm, Course::Anonymous),
    ServerHello,
);

fn extension(kind: u16, data: &[u8]) -> Vec<u8> {
    [&kind.to_be_bytes()[..], &vector(2, data)].concat()
}

fn server_name(name: &[u8]) -> Vec<u8> {
    extension(0, &vector(2, &[&[0][..], &vector(2, name)].concat()))
}

fn alpn(list: &[u8]) -> Vec<u8> {
    extension(16, &vector(2, list))
}

fn extended((scene, hello): (Scene, Step), extensions: &[u8]) -> Puppet {
    scene.edited(hello, |body| body.extend(vector(2, extensions)))
}

#[test]
fn unknown_extensions_and_suites_are_passed_over() {
    // session_ticket as Tongsuo sends it, and signature_algorithms as gotlcp does.
    let unknown = [extension(35, &[]), extension(13, &[0, 2, 7, 4])].concat();
    for role in [AS_CLIENT, AS_SERVER] {
        extended(role, &[]).assert_accepted();
        extended(role, &unknown).assert_accepted();
    }
    // SM9, RSA, the renegotiation signal and ours; then DEFLATE and no compression.
    let offer = [0, 8, 0xe0, 0x15, 0xe0, 0x19, 0, 0xff, 0xe0, 0x53, 2, 1, 0];
    let mut puppet = AS_CLIENT.0.edited(ClientHello, |body| {
        body.splice(35.., offer);
    });
    puppet.assert_accepted();
    assert!(puppet.heard[0].1.ends_with(&[0, 5, 0xff, 1, 0, 1, 0]));
}

#[test]
fn a_message_may_have_64_kib() {
    for role @ (scene, hello) in [AS_CLIENT, AS_SERVER] {
        let room = (1 << 16) - scene.start().body(hello).len() - 6;
        extended(role, &extension(21, &vec![0; room])).assert_accepted();
        let mut puppet = extended(role, &extension(21, &vec![0; room + 1]));
        puppet.assert_refused(Alert::ILLEGAL_PARAMETER);
    }
}

#[test]
fn a_server_answers_no_extension_that_it_was_not_sent() {
    let config = open_server().with_alpn(["h2"]).unwrap();
    let mut puppet = Puppet::client(Suite::EccCbc, &config);
    puppet.play(&[ClientHello]);
    assert_eq!(puppet.heard[0].1[4 + 2 + 32 + 33..], [0xe0, 0x13, 0]);
}

#[test]
fn a_client_says_what_the_standard_says() {
    let config = anonymous_client().with_alpn(["h2"]).unwrap();
    let hello = &Puppet::server(Suite::EccCbc, &config).heard[0].1;
    let offer = [0, 0, 6, 0xe0, 0x53, 0xe0, 0x13, 0, 0xff, 1, 0];
    let extensions = vector(2, &[server_name(b"localhost"), alpn(b"\x02h2")].concat());
    assert_eq!(hello[4..6], [1, 1]);
    assert_eq!(hello[38..], [&offer[..], &extensions].concat());
}

#[test]
fn bad_fields_get_their_alerts() {
    for (scene, hello) in [AS_CLIENT, AS_SERVER] {
        for version in [[1, 0], [1, 2], [3, 3]] {
            let mut puppet = scene.edited(hello, |body| body[..2].copy_from_slice(&version));
            puppet.assert_refused(Alert::PROTOCOL_VERSION);
        }
        let mut puppet = scene.edited(hello, |body| *body.last_mut().unwrap() = 1);
        puppet.assert_refused(Alert::ILLEGAL_PARAMETER);

        let mut puppet = scene.start();
        puppet.session_id = vec![0; 33];
        puppet.play(&[hello]);
        puppet.assert_refused(Alert::DECODE_ERROR);
    }
    for offer in [
        &[0, 0, 1, 0][..],
        &[0, 1, 0xe0, 1, 0],
        &[0, 2, 0xe0, 0x53, 0],
    ] {
        let mut puppet = AS_CLIENT.0.edited(ClientHello, |body| {
            body.splice(35.., offer.iter().copied());
        });
        puppet.assert_refused(Alert::DECODE_ERROR);
    }
}

#[test]
fn a_server_must_choose_from_the_offer() {
    for suite in [[0xe0, 0x13], [0xe0, 0x51], [0, 0xff], [0, 0]] {
        let choose = |body: &mut Vec<u8>| body[67..69].copy_from_slice(&suite);
        let mut puppet = AS_SERVER.0.edited(ServerHello, choose);
        puppet.assert_refused(Alert::ILLEGAL_PARAMETER);
    }
    extended(AS_SERVER, &alpn(b"\x02h2")).assert_refused(Alert::UNSUPPORTED_EXTENSION);
    for list in [&b"\x03ftp"[..], b"\x02h2\x02h3"] {
        let config = anonymous_client().with_alpn(["h2", "h3"]).unwrap();
        let mut puppet = Puppet::server(Suite::EccGcm, &config);
        let body = [puppet.body(ServerHello), vector(2, &alpn(list))].concat();
        puppet.send(ServerHello, &body);
        puppet.assert_refused(Alert::ILLEGAL_PARAMETER);
    }
}

#[test]
fn bad_extensions_get_their_alerts() {
    for role in [AS_CLIENT, AS_SERVER] {
        for malformed in [
            server_name(b"a").repeat(2),
            alpn(b"\x02h2").repeat(2),
            alpn(b""),
            alpn(b"\0"),
            extension(0xff01, &[]),
            vec![0, 35, 0, 1],
        ] {
            extended(role, &malformed).assert_refused(Alert::DECODE_ERROR);
        }
        let spliced = extension(0xff01, &vector(1, &[7; 12]));
        extended(role, &spliced).assert_refused(Alert::HANDSHAKE_FAILURE);
    }
    for name in [
        &b""[..],
        b"a\0b",
        b"a\r\nb",
        b"\x1b[2J",
        b"\xff",
        &[b'a'; 300],
    ] {
        extended(AS_CLIENT, &server_name(name)).assert_refused(Alert::ILLEGAL_PARAMETER);
    }
}

#[test]
fn another_protocol_is_named() {
    for (bytes, kind, words) in [
        (&b"\x16\x03\x01\x02\0"[..], ErrorKind::Incompatible, "TLS"),
        (b"GET / HTTP/1.1\r\n", ErrorKind::Protocol, "no TLCP record"),
    ] {
        let error = Handshake::server(&server()).receive(bytes).unwrap_err();
        assert_eq!(error.kind(), kind);
        assert!(error.to_string().contains(words), "{error}");
    }
}
