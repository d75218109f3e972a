//! Resumption, and the caches behind it.

use crate::{
    common::*,
    puppet::{Course, Puppet, Scene, Step::*},
};
use sm_tlcp::{
    Alert, ClientAuth, ClientConfig, ClientVerifier, Handshake, PeerCertificates, Refusal,
    ServerConfig, ServerVerifier, Suite,
};
use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    time::Duration,
};

const HOUR: Duration = Duration::from_secs(3600);

#[track_caller]
fn resumes_for(host: &str, client: &ClientConfig, server: &ServerConfig) -> bool {
    let (mut client, mut server) = handshake_for(host, client, server, |_, it| it).unwrap();
    carry(b"there", &mut client, &mut server);
    carry(b"back", &mut server, &mut client);
    assert_eq!(client.info().is_resumed(), server.info().is_resumed());
    client.info().is_resumed()
}

#[track_caller]
fn resumes(client: &ClientConfig, server: &ServerConfig) -> bool {
    resumes_for(HOST, client, server)
}

/// A puppet client that has made a full handshake with `server`.
fn visitor(server: &ServerConfig) -> Puppet {
    let mut puppet = Puppet::client(Suite::EccGcm, server);
    puppet.play(&Scene(Side::Client, Suite::EccGcm, Course::Anonymous).script());
    puppet.assert_accepted();
    puppet
}

#[test]
fn a_resumed_connection_knows_its_peer_and_chooses_its_protocol() {
    for &suite in Suite::ALL {
        let client = client(suite).with_alpn(["h2"]).unwrap();
        let server = server().with_alpn(["h2"]).unwrap();
        assert_eq!(
            [0; 3].map(|_| resumes(&client, &server)),
            [false, true, true]
        );
        let (client, server) = handshake(&client, &server).unwrap();
        for (info, peer) in [(client.info(), &SERVER[0]), (server.info(), &CLIENT[0])] {
            assert_eq!(info.peer().unwrap().signing(), peer.certificate());
            assert_eq!((info.suite(), info.alpn()), (suite, Some(&b"h2"[..])));
            assert_eq!(info.server_name(), Some(HOST));
        }
    }
}

#[test]
fn a_server_keeps_the_sessions_that_were_used_last() {
    let server = open_server().with_sessions(2, HOUR);
    let clients = [0; 3].map(|_| anonymous_client());
    let seen = [0, 1, 0, 2, 0, 2, 1].map(|i| resumes(&clients[i], &server));
    assert_eq!(seen, [false, false, true, false, true, true, false]);
}

#[test]
fn a_client_keeps_a_session_for_each_of_its_last_hosts() {
    let hosts = ["a.example", "b.example", "c.example"];
    let server = hosts.iter().fold(open_server(), |server, host| {
        server.with_more_identities(pair(host, &ROOT)).unwrap()
    });
    let client = anonymous_client().with_sessions(2, HOUR);
    let seen = [0, 1, 0, 2, 0, 2, 1].map(|i| resumes_for(hosts[i], &client, &server));
    assert_eq!(seen, [false, false, true, false, true, true, false]);
}

#[test]
fn either_side_can_turn_sessions_off_or_let_them_expire() {
    for (capacity, lifetime) in [(0, HOUR), (9, Duration::ZERO)] {
        for (client, server) in [
            (
                anonymous_client().with_sessions(capacity, lifetime),
                open_server(),
            ),
            (
                anonymous_client(),
                open_server().with_sessions(capacity, lifetime),
            ),
        ] {
            assert!(!resumes(&client, &server) && !resumes(&client, &server));
        }
    }
}

#[test]
fn clones_share_sessions_until_a_setting_changes() {
    let (client, server) = (anonymous_client(), open_server());
    assert!(!resumes(&client, &server));
    assert!(resumes(&client.clone(), &server.clone()));
    assert!(!resumes(&client.clone().with_suites(Suite::ALL), &server));
    assert!(!resumes(&client, &server.with_suites(Suite::ALL)));
}

#[test]
fn a_peer_that_is_no_longer_trusted_cannot_resume() {
    struct Until(Arc<AtomicBool>);

    impl ClientVerifier for Until {
        fn verify_client(&self, _: &PeerCertificates) -> Result<(), Refusal> {
            let is_trusted = !self.0.load(Ordering::Relaxed);
            is_trusted.then_some(()).ok_or("revoked".into())
        }
    }

    impl ServerVerifier for Until {
        fn verify_server(&self, _: &str, peer: &PeerCertificates) -> Result<(), Refusal> {
            self.verify_client(peer)
        }
    }

    for side in [Side::Client, Side::Server] {
        let revoked: [Arc<AtomicBool>; 2] = Default::default();
        let client = ClientConfig::new(Until(revoked[1].clone()));
        let client = client.with_identities(&*CLIENT).unwrap();
        let clients = ClientAuth::required(Until(revoked[0].clone()));
        let server = ServerConfig::new(&*SERVER, clients).unwrap();
        assert!(!resumes(&client, &server) && resumes(&client, &server));
        revoked[side as usize].store(true, Ordering::Relaxed);
        handshake(&client, &server).refused(side, Alert::BAD_CERTIFICATE, "revoked");
    }
}

#[test]
fn a_fatal_alert_spoils_the_session_on_each_side() {
    for side in [Side::Client, Side::Server] {
        let (client, server) = (anonymous_client(), open_server());
        let mut end = handshake(&client, &server).hearing(side).unwrap();
        assert!(deliver(&[23, 1, 1, 0, 0], &mut end).is_err());
        assert!(!resumes(&client, &server));
    }
}

#[test]
fn a_session_that_a_server_hung_up_on_is_not_offered_again() {
    let (client, server) = (anonymous_client(), open_server());
    assert!(!resumes(&client, &server));
    drop(Handshake::client(&client, HOST).unwrap());
    assert!(!resumes(&client, &server));
}

#[test]
fn a_server_resumes_only_for_the_same_name_and_suite() {
    let server = open_server();
    let first = visitor(&server);
    let name = [0, 10, 0, 0, 0, 6, 0, 4, 0, 0, 1, b'a'];
    for (suite, extensions, is_resumed) in [
        (Suite::EccCbc, &[][..], false),
        (Suite::EccGcm, &name, false),
        (Suite::EccGcm, &[], true),
    ] {
        let mut puppet = Puppet::client(suite, &server).resuming(&first);
        let body = [&puppet.body(ClientHello), extensions].concat();
        puppet.send(ClientHello, &body);
        assert!(puppet.victim.error.is_none());
        assert_eq!(puppet.session_id == first.session_id, is_resumed);
    }
}

#[test]
fn a_session_needs_its_master_secret_and_a_finished_handshake() {
    let server = open_server();
    let mut thief = Puppet::client(Suite::EccGcm, &server);
    thief.session_id = visitor(&server).session_id;
    thief.play(&[ClientHello, ChangeCipherSpec, Finished]);
    let alert = thief.victim.error.unwrap().alert();
    assert_eq!(alert, Some(Alert::BAD_RECORD_MAC));

    let mut unfinished = Puppet::client(Suite::EccGcm, &server);
    unfinished.play(&[ClientHello, ClientKeyExchange, ChangeCipherSpec]);
    let mut puppet = Puppet::client(Suite::EccGcm, &server).resuming(&unfinished);
    puppet.play(&[ClientHello, ChangeCipherSpec]);
    puppet.assert_refused(Alert::UNEXPECTED_MESSAGE);
}

#[test]
fn a_client_refuses_a_resumption_under_another_suite() {
    let client = anonymous_client();
    let mut first = Puppet::server(Suite::EccGcm, &client);
    first.play(&Scene(Side::Server, Suite::EccGcm, Course::Anonymous).script());
    let mut puppet = Puppet::server(Suite::EccCbc, &client).resuming(&first);
    puppet.play(&[ServerHello]);
    puppet.assert_refused(Alert::ILLEGAL_PARAMETER);
}
