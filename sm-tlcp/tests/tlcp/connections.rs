//! What two honest ends agree on.

use crate::common::*;
use sm_pki::issue::Role;
use sm_tlcp::{Alert, ClientAuth, ErrorKind, Handshake, ServerConfig, Suite};

#[test]
fn every_suite_carries_data_of_every_size_both_ways() {
    for &suite in Suite::ALL {
        let (mut client, mut server) = handshake(&client(suite), &server()).unwrap();
        for (end, peer) in [(&client, &*SERVER), (&server, &*CLIENT)] {
            let seen = end.info().peer().unwrap();
            assert_eq!(
                (end.info().suite(), end.info().is_resumed()),
                (suite, false)
            );
            assert_eq!(seen.signing(), peer[0].certificate());
            assert_eq!(seen.encryption(), Some(peer[1].certificate()));
        }
        for len in (1..400).chain([16_383, 16_384, 16_385, 65_536, 200_000]) {
            carry(&pattern(len), &mut client, &mut server);
            carry(&pattern(len), &mut server, &mut client);
        }
    }
}

#[test]
fn the_suite_is_the_first_that_the_client_can_finish_in_its_order_or_the_one_set() {
    let with_both = anonymous_client().with_identities(&*CLIENT).unwrap();
    let with_one = anonymous_client().with_identities(&CLIENT[0]).unwrap();
    let optional = ServerConfig::new(&*SERVER, ClientAuth::optional(trust())).unwrap();
    let reordered = server().with_suites(&[Suite::EccCbc, Suite::EcdheGcm]);
    let as_gmtls = with_both
        .clone()
        .with_suites(&[Suite::EccCbc, Suite::EcdheCbc]);
    for (client, server, suite, certificates) in [
        (&as_gmtls, &server(), Suite::EccCbc, 2),
        (
            &as_gmtls,
            &server().with_suites(Suite::ALL),
            Suite::EcdheCbc,
            2,
        ),
        (&with_both, &server(), Suite::EcdheGcm, 2),
        (&with_both, &reordered, Suite::EccCbc, 2),
        (&with_both, &open_server(), Suite::EccGcm, 0),
        (&with_both, &optional, Suite::EccGcm, 2),
        (&client(Suite::EcdheCbc), &optional, Suite::EcdheCbc, 2),
        (&with_one, &server(), Suite::EccGcm, 1),
        (&anonymous_client(), &optional, Suite::EccGcm, 0),
    ] {
        let (_, server) = handshake(client, server).unwrap();
        assert_eq!(server.info().suite(), suite);
        assert_eq!(
            server.info().peer().map_or(0, |peer| peer.as_sent().len()),
            certificates
        );
    }
}

#[test]
fn a_want_of_suites_is_explained() {
    let (ecdhe, failure) = (client(Suite::EcdheGcm), Alert::HANDSHAKE_FAILURE);
    handshake(&ecdhe, &open_server()).refused(
        Side::Client,
        failure,
        "asks for client certificates",
    );
    handshake(&ecdhe, &server().with_suites(&[Suite::EccCbc])).refused(
        Side::Client,
        failure,
        "none of",
    );
    let error = Handshake::client(&anonymous_client().with_suites(&[Suite::EcdheGcm]), HOST);
    assert!(
        error
            .unwrap_err()
            .to_string()
            .contains("encryption identity")
    );
}

#[test]
fn alpn_follows_the_servers_order() {
    let server = open_server().with_alpn(["h2", "http/1.1"]).unwrap();
    let offering = |names: &[&str]| anonymous_client().with_alpn(names).unwrap();
    for (names, server, chosen) in [
        (&["http/1.1", "h2"][..], &server, Some(&b"h2"[..])),
        (&[], &server, None),
        (&["h2"], &open_server(), None),
    ] {
        let (client, server) = handshake(&offering(names), server).unwrap();
        assert_eq!([client.info().alpn(), server.info().alpn()], [chosen; 2]);
    }
    handshake(&offering(&["ftp"]), &server).refused(
        Side::Client,
        Alert::NO_APPLICATION_PROTOCOL,
        "",
    );
    assert!(anonymous_client().with_alpn([""]).is_err());
    assert!(anonymous_client().with_alpn([[0; 256]]).is_err());
}

#[test]
fn the_name_chooses_the_identities() {
    let server = ServerConfig::new(pair("127.0.0.1", &ROOT), ClientAuth::none()).unwrap();
    let server = server
        .with_more_identities(pair("a.example", &ROOT))
        .unwrap();
    let server = server
        .with_more_identities(pair("b.example", &ROOT))
        .unwrap();
    for (host, sent) in [
        ("a.example", Some("a.example")),
        ("B.Example.", Some("b.example")),
        ("127.0.0.1", None),
    ] {
        let (_, server) =
            handshake_for(host, &anonymous_client(), &server, |_, flight| flight).unwrap();
        assert_eq!(server.info().server_name(), sent);
    }
    for host in ["", "a b", "localhost:443", "a\nb"] {
        let error = Handshake::client(&anonymous_client(), host).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::InvalidInput);
        assert!(!error.to_string().contains('\n'));
    }
}

#[test]
fn identities_are_told_apart_by_key_usage() {
    let swapped = [SERVER[1].clone(), SERVER[0].clone()];
    let single = [make(
        named(HOST, Role::SigningAndEncryption).with_host(HOST),
        Some(&ROOT),
    )];
    for identities in [&swapped[..], &single] {
        let server = ServerConfig::new(identities, ClientAuth::required(trust())).unwrap();
        let client = anonymous_client().with_identities(identities).unwrap();
        assert_eq!(
            handshake(&client, &server).unwrap().0.info().suite(),
            Suite::EcdheGcm
        );
    }
    let error = ServerConfig::new(&SERVER[0], ClientAuth::none()).unwrap_err();
    assert!(error.to_string().contains("allows encryption"), "{error}");
    let error = anonymous_client().with_identities(&CLIENT[1]).unwrap_err();
    assert!(error.to_string().contains("allows signing"), "{error}");
}

#[test]
fn one_direction_outlives_the_other() {
    let (mut client, mut server) = handshake(&anonymous_client(), &open_server()).unwrap();
    client.close().unwrap();
    client.close().unwrap();
    assert_eq!(client.write(b"more").unwrap_err().kind(), ErrorKind::Closed);
    deliver(&sent(&mut client), &mut server).unwrap();
    server.receive_end();
    assert_eq!(server.read(&mut [0]).unwrap(), Some(0));
    carry(b"the answer", &mut server, &mut client);
}

#[test]
fn a_stream_cut_anywhere_is_an_error() {
    for suite in [Suite::EccGcm, Suite::EccCbc] {
        let (client, server) = (client(suite), open_server());
        for cut in 1.. {
            let (mut client, mut server) = handshake(&client, &server).unwrap();
            client.write(b"all").unwrap();
            client.close().unwrap();
            let wire = sent(&mut client);
            let Some(kept) = wire.len().checked_sub(cut) else {
                break;
            };
            deliver(&wire[..kept], &mut server).unwrap();
            server.receive_end();
            for _ in 0..2 {
                assert_eq!(
                    server.read(&mut [0]).unwrap_err().kind(),
                    ErrorKind::Truncated
                );
            }
        }
    }
}
