//! curveSM2MLKEM768. The live suite shows that its layout is OpenSSL's.

use crate::{
    common::{Pki, client, server},
    connections::handshake,
};
use rustls::{
    ClientConfig,
    HandshakeKind::{self, Full, FullWithHelloRetryRequest, Resumed},
    PeerMisbehaved,
    crypto::{CryptoProvider, SupportedKxGroup},
};
use sm_rustls::{BOTH_KEY_SHARES, CURVE_SM2, CURVE_SM2_MLKEM768, post_quantum_provider, provider};
use std::sync::Arc;

fn with_groups(groups: &[&'static dyn SupportedKxGroup]) -> CryptoProvider {
    CryptoProvider {
        kx_groups: groups.into(),
        ..provider()
    }
}

/// The group and the kind of a first handshake, after which a second must resume at once.
fn negotiate(pki: &Pki, clients: ClientConfig, servers: CryptoProvider) -> (u16, HandshakeKind) {
    let (clients, servers) = (Arc::new(clients), Arc::new(pki.server_with(servers)));
    let [first, second] = [(); 2].map(|()| {
        let [side, _] = handshake(client(clients.clone()), server(servers.clone())).unwrap();
        let group = side.negotiated_key_exchange_group().unwrap().name();
        (group.into(), side.handshake_kind().unwrap())
    });
    assert_eq!(second, (first.0, Resumed));
    first
}

#[test]
fn each_pair_of_providers_finds_the_group_that_the_client_prefers() {
    let pki = Pki::new();
    let old: fn() -> _ = || with_groups(&[CURVE_SM2]);
    let strict: fn() -> _ = || with_groups(&[CURVE_SM2_MLKEM768]);
    for (clients, servers, expected) in [
        (provider as fn() -> _, old, (41, Full)),
        (old, provider, (41, Full)),
        (old, post_quantum_provider, (41, Full)),
        (provider, provider, (41, Full)),
        (provider, strict, (0x11ee, FullWithHelloRetryRequest)),
        (post_quantum_provider, provider, (0x11ee, Full)),
        (post_quantum_provider, old, (41, FullWithHelloRetryRequest)),
    ] {
        assert_eq!(
            negotiate(&pki, pki.client_with(clients()), servers()),
            expected
        );
    }
}

#[test]
fn with_both_shares_no_server_needs_a_second_hello() {
    let pki = Pki::new();
    for group in [CURVE_SM2, CURVE_SM2_MLKEM768] {
        let mut clients = pki.client_with(post_quantum_provider());
        clients.kx_selector = BOTH_KEY_SHARES;
        assert_eq!(
            negotiate(&pki, clients, with_groups(&[group])),
            (group.name().into(), Full)
        );
    }
}

#[test]
fn a_side_that_insists_on_the_hybrid_refuses_a_peer_without_it() {
    let pki = Pki::new();
    for [a, b] in [
        [CURVE_SM2, CURVE_SM2_MLKEM768],
        [CURVE_SM2_MLKEM768, CURVE_SM2],
    ] {
        let client = client(pki.client_with(with_groups(&[a])));
        let error = handshake(client, server(pki.server_with(with_groups(&[b])))).unwrap_err();
        assert_eq!(error, rustls::PeerIncompatible::NoKxGroupsInCommon.into());
    }
}

#[test]
fn both_halves_of_the_shares_and_the_secret_are_new_each_time() {
    let [a, b] = [(); 2].map(|()| CURVE_SM2_MLKEM768.start().unwrap());
    let [c, d] = [(); 2].map(|()| CURVE_SM2_MLKEM768.start_and_complete(a.pub_key()).unwrap());
    for (one, other, cut) in [
        (a.pub_key(), b.pub_key(), 65),
        (&c.pub_key, &d.pub_key, 65),
        (c.secret.secret_bytes(), d.secret.secret_bytes(), 32),
    ] {
        assert_ne!(one[..cut], other[..cut]);
        assert_ne!(one[cut..], other[cut..]);
    }
}

/// `share` cut, extended, and with its point off the curve.
fn malformed(share: &[u8]) -> Vec<Vec<u8>> {
    let mut off_the_curve = share.to_vec();
    off_the_curve[64] ^= 1;
    let cut = [0, 64, 65, share.len() - 1].map(|length| share[..length].to_vec());
    [&cut[..], &[[share, &[0]].concat(), off_the_curve]].concat()
}

#[test]
fn malformed_shares_are_refused() {
    let refusal = Some(PeerMisbehaved::InvalidKeyShare.into());
    let start = || CURVE_SM2_MLKEM768.start().unwrap();
    let clients = start().pub_key().to_vec();
    let servers = CURVE_SM2_MLKEM768
        .start_and_complete(&clients)
        .unwrap()
        .pub_key;
    assert_eq!([clients.len(), servers.len()], [65 + 1184, 65 + 1088]);

    // The first coefficient becomes 4095, which is past the modulus.
    let mut unreduced = clients.clone();
    unreduced[65..67].fill(0xff);
    for share in malformed(&clients).into_iter().chain([unreduced]) {
        assert_eq!(CURVE_SM2_MLKEM768.start_and_complete(&share).err(), refusal);
    }
    for share in malformed(&servers) {
        assert_eq!(start().complete(&share).err(), refusal);
    }
}

#[test]
fn an_altered_ciphertext_changes_the_second_half_of_the_secret() {
    let client = CURVE_SM2_MLKEM768.start().unwrap();
    let mut server = CURVE_SM2_MLKEM768
        .start_and_complete(client.pub_key())
        .unwrap();
    server.pub_key[65] ^= 1;
    let secret = client.complete(&server.pub_key).unwrap();
    let [ours, theirs] = [&secret, &server.secret].map(|it| it.secret_bytes().split_at(32));
    assert_eq!(ours.0, theirs.0);
    assert_ne!(ours.1, theirs.1);
}
