//! curveSM2MLKEM768. The live suite shows that its layout is OpenSSL's.

use crate::{
    common::{Pki, client, server},
    connections::handshake,
};
use rustls::{
    HandshakeKind, PeerMisbehaved,
    crypto::{CryptoProvider, SupportedKxGroup},
};
use sm_rustls::{CURVE_SM2, CURVE_SM2_MLKEM768, provider};
use std::sync::Arc;

pub(crate) fn with_groups(groups: &[&'static dyn SupportedKxGroup]) -> CryptoProvider {
    CryptoProvider {
        kx_groups: groups.into(),
        ..provider()
    }
}

#[test]
fn a_peer_with_either_group_alone_needs_no_second_hello() {
    let pki = Pki::new();
    for group in [CURVE_SM2, CURVE_SM2_MLKEM768] {
        let alone = || with_groups(&[group]);
        for (clients, servers) in [(provider(), alone()), (alone(), provider())] {
            let clients = Arc::new(pki.client_with(clients));
            let servers = Arc::new(pki.server_with(servers));
            for kind in [HandshakeKind::Full, HandshakeKind::Resumed] {
                for side in handshake(client(clients.clone()), server(servers.clone())).unwrap() {
                    let chosen = side.negotiated_key_exchange_group().unwrap();
                    assert_eq!(chosen.name(), group.name());
                    assert_eq!(side.handshake_kind(), Some(kind));
                }
            }
        }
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
