use crate::common::{Flaw, Pki, SUITES, client, find, server, spoil_key_share};
use rustls::{
    ClientConfig, Connection, Error, HandshakeKind, PeerMisbehaved, RootCertStore,
    crypto::aws_lc_rs,
};
use std::{
    io::{Read, Write},
    sync::Arc,
};
use testkit::SeededRng;

fn output(from: &mut Connection) -> Vec<u8> {
    let mut wire = Vec::new();
    while from.wants_write() {
        from.write_tls(&mut wire).unwrap();
    }
    wire
}

/// Returns the application data that `wire` held.
fn input(to: &mut Connection, mut wire: &[u8]) -> Result<Vec<u8>, Error> {
    let mut data = Vec::new();
    while !wire.is_empty() {
        to.read_tls(&mut wire).unwrap();
        let start = data.len();
        data.resize(
            start + to.process_new_packets()?.plaintext_bytes_to_read(),
            0,
        );
        to.reader().read_exact(&mut data[start..]).unwrap();
    }
    Ok(data)
}

pub(crate) fn handshake(
    mut client: Connection,
    mut server: Connection,
) -> Result<[Connection; 2], Error> {
    while client.wants_write() {
        input(&mut server, &output(&mut client))?;
        input(&mut client, &output(&mut server))?;
    }
    assert!(!client.is_handshaking() && !server.is_handshaking());
    Ok([client, server])
}

fn connect(pki: &Pki, suite: rustls::SupportedCipherSuite) -> Result<[Connection; 2], Error> {
    handshake(
        client(pki.client_config(suite)),
        server(pki.server_config()),
    )
}

fn seal(from: &mut Connection, data: &[u8]) -> Vec<u8> {
    from.writer().write_all(data).unwrap();
    output(from)
}

fn assert_data_flows([client, server]: &mut [Connection; 2], data: &[u8]) {
    assert_eq!(input(server, &seal(client, data)).unwrap(), data);
    assert_eq!(input(client, &seal(server, data)).unwrap(), data);
}

#[test]
fn both_suites_authenticate_both_sides_and_carry_data() {
    let pki = Pki::new();
    for (suite, code) in SUITES.into_iter().zip([0x00c6, 0x00c7]) {
        let mut pair = connect(&pki, suite).unwrap();
        for (side, peer) in pair.iter().zip([&pki.server, &pki.client]) {
            let group = side.negotiated_key_exchange_group().unwrap().name();
            assert_eq!(
                u16::from(side.negotiated_cipher_suite().unwrap().suite()),
                code
            );
            assert_eq!(u16::from(group), 41);
            assert_eq!(side.peer_certificates().unwrap(), peer.chain().unwrap());
        }
        for length in [1, 15, 16, 17, 16_383, 16_384, 16_385, 50_000] {
            assert_data_flows(&mut pair, &SeededRng(1).bytes(length));
        }
    }
}

#[test]
fn the_client_hello_offers_the_sm_code_points_alone() {
    let hello = output(&mut client(Pki::new().client_config(SUITES[0])));
    // The extensions supported_groups, signature_algorithms and supported_versions.
    assert!(find(&hello, &[0, 10, 0, 6, 0, 4, 0, 41, 0x11, 0xee]).is_some());
    assert!(find(&hello, &[0, 13, 0, 4, 0, 2, 7, 8]).is_some());
    assert!(find(&hello, &[0, 43, 0, 3, 2, 3, 4]).is_some());
}

#[test]
fn a_second_connection_resumes() {
    let pki = Pki::new();
    for suite in SUITES {
        let configs = (
            Arc::new(pki.client_config(suite)),
            Arc::new(pki.server_config()),
        );
        for kind in [HandshakeKind::Full, HandshakeKind::Resumed] {
            let mut pair = handshake(client(configs.0.clone()), server(configs.1.clone())).unwrap();
            assert_eq!(pair[0].handshake_kind(), Some(kind));
            assert_data_flows(&mut pair, b"again");
        }
    }
}

#[test]
fn data_flows_after_either_side_updates_its_keys() {
    for suite in SUITES {
        let mut pair = connect(&Pki::new(), suite).unwrap();
        for side in 0..2 {
            pair[side].refresh_traffic_keys().unwrap();
            assert_data_flows(&mut pair, b"under new keys");
            assert_data_flows(&mut pair, b"and the reply's");
        }
    }
}

#[test]
fn a_flawed_server_certificate_is_refused() {
    for flaw in Flaw::OF_ANY.into_iter().chain([Flaw::WrongName]) {
        let mut pki = Pki::new();
        pki.server = flaw.certificate(&pki.root);
        flaw.assert_caused(&connect(&pki, SUITES[0]).unwrap_err());
    }
}

#[test]
fn a_flawed_client_certificate_is_refused() {
    for flaw in Flaw::OF_ANY {
        let mut pki = Pki::new();
        pki.client = flaw.certificate(&pki.root);
        flaw.assert_caused(&connect(&pki, SUITES[0]).unwrap_err());
    }
}

#[test]
fn a_server_without_its_certificates_key_is_refused() {
    use rustls::sign::{CertifiedKey, SingleCertAndKey};
    let pki = Pki::new();
    let key = sm_rustls::load_key(pki.client.key_der().unwrap().secret_der(), None).unwrap();
    let mismatched = CertifiedKey::new(pki.server.chain().unwrap(), key);
    let mut config = pki.server_config();
    config.cert_resolver = Arc::new(SingleCertAndKey::from(mismatched));
    let error = handshake(client(pki.client_config(SUITES[0])), server(config)).unwrap_err();
    assert_eq!(error, rustls::CertificateError::BadSignature.into());
}

#[test]
fn a_key_share_off_the_curve_ends_the_handshake() {
    let pki = Pki::new();
    let refusal = Err(PeerMisbehaved::InvalidKeyShare.into());
    let mut client = client(pki.client_config(SUITES[0]));
    let mut client_hello = output(&mut client);
    let mut honest = server(pki.server_config());
    input(&mut honest, &client_hello).unwrap();

    spoil_key_share(&mut client_hello);
    assert_eq!(
        input(&mut server(pki.server_config()), &client_hello),
        refusal
    );

    let mut server_hello = output(&mut honest);
    spoil_key_share(&mut server_hello);
    assert_eq!(input(&mut client, &server_hello), refusal);
}

#[test]
fn a_record_altered_in_any_byte_yields_no_data() {
    let pki = Pki::new();
    for suite in SUITES {
        // The header, one byte of content, its type and the tag.
        for position in 0..5 + 1 + 1 + 16 {
            let [mut client, mut server] = connect(&pki, suite).unwrap();
            let mut wire = seal(&mut client, b"x");
            wire[position] ^= 1;
            // Enough follows for a record whose length has grown.
            wire.extend(seal(&mut client, &[0; 300]));
            let expected = match position {
                // rustls itself refuses a major version other than 3.
                1 => rustls::InvalidMessage::UnknownProtocolVersion.into(),
                _ => Error::DecryptError,
            };
            assert_eq!(input(&mut server, &wire), Err(expected), "{position}");
        }
    }
}

#[test]
fn a_replayed_record_is_refused() {
    for suite in SUITES {
        let [mut client, mut server] = connect(&Pki::new(), suite).unwrap();
        let wire = seal(&mut client, b"once");
        assert_eq!(input(&mut server, &wire).unwrap(), b"once");
        assert_eq!(input(&mut server, &wire), Err(Error::DecryptError));
    }
}

#[test]
fn an_ordinary_client_is_turned_away() {
    let ordinary = ClientConfig::builder_with_provider(aws_lc_rs::default_provider().into())
        .with_safe_default_protocol_versions()
        .unwrap()
        .with_root_certificates(RootCertStore::empty())
        .with_no_client_auth();
    let error = handshake(client(ordinary), server(Pki::new().server_config())).unwrap_err();
    assert!(matches!(error, Error::PeerIncompatible(_)), "{error:?}");
}
