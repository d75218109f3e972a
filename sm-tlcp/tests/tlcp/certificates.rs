//! Which certificates each side believes.

use crate::{
    common::*,
    puppet::{Course, Puppet, Scene, Step},
};
use sm_pki::{
    Certificate, Identity,
    issue::{CertificateBuilder, CrlBuilder, Role},
};
use sm_tlcp::{
    Alert, ClientAuth, ClientConfig, ClientVerifier, ErrorKind, PeerCertificates, Refusal,
    ServerConfig, Suite,
};
use std::{
    error::Error,
    time::{Duration, SystemTime},
};

const SIDES: [Side; 2] = [Side::Client, Side::Server];
const ROLES: [Role; 2] = [Role::Signing, Role::Encryption];
const KEY_USAGE: &str = "2.5.29.15";
const EXTENDED_KEY_USAGE: &str = "2.5.29.37";

fn leaf(role: Role) -> CertificateBuilder {
    named(HOST, role).with_host(HOST)
}

/// A handshake in which `side` holds `own`, and shows `chain`.
fn showing(side: Side, suite: Suite, own: &[Identity; 2], chain: &[&Identity]) -> Puppet {
    let scene = Scene(side, suite, Course::Mutual);
    let mut puppet = scene.start();
    puppet.identities = own.clone();
    puppet.chain = chain.iter().map(|one| one.certificate().clone()).collect();
    puppet.play(&scene.script());
    puppet
}

/// The same, with the usual pair but for the one at `place`.
fn replacing(side: Side, place: usize, identity: Identity) -> Puppet {
    let mut own = SERVER.clone();
    own[place] = identity;
    showing(side, Suite::EccGcm, &own, &[&own[0], &own[1]])
}

#[test]
fn both_certificates_of_both_sides_are_checked() {
    let (now, day) = (SystemTime::now(), Duration::from_secs(86_400));
    let other = make(named("Other", Role::Ca), None);
    for side in SIDES {
        // The extended key usage of the other side: serverAuth ends in 1, and clientAuth in 2.
        let purpose = [0x30, 10, 6, 8, 0x2b, 6, 1, 5, 5, 7, 3, 1 + side as u8];
        for (place, role) in ROLES.into_iter().enumerate() {
            let expired = leaf(role).with_validity(now - 2 * day, now - day);
            let misused = leaf(role).with_extension(EXTENDED_KEY_USAGE, false, &purpose);
            for (builder, ca, alert) in [
                (leaf(role), &other, Alert::UNKNOWN_CA),
                (expired, &ROOT, Alert::CERTIFICATE_EXPIRED),
                (
                    leaf(ROLES[1 - place]),
                    &ROOT,
                    Alert::UNSUPPORTED_CERTIFICATE,
                ),
                (misused, &ROOT, Alert::UNSUPPORTED_CERTIFICATE),
            ] {
                replacing(side, place, make(builder, Some(ca))).assert_refused(alert);
            }
            replacing(side, place, make(leaf(role), Some(&ROOT))).assert_accepted();
        }
    }
}

#[test]
fn any_one_usage_for_encryption_is_enough() {
    // keyEncipherment, dataEncipherment and keyAgreement.
    for bits in [[3, 2, 5, 0x20], [3, 2, 4, 0x10], [3, 2, 3, 0x08]] {
        let builder = || leaf(Role::Encryption).with_extension(KEY_USAGE, true, &bits);
        for side in SIDES {
            replacing(side, 1, make(builder(), Some(&ROOT))).assert_accepted();
        }
    }
}

#[test]
fn both_certificates_of_a_server_must_be_its_own() {
    let shown = |place, builder| replacing(Side::Server, place, make(builder, Some(&ROOT)));
    for (place, role) in ROLES.into_iter().enumerate() {
        let mut puppet = shown(place, named(HOST, role).with_host("other.example"));
        puppet.assert_refused(Alert::BAD_CERTIFICATE);
    }
    shown(0, named(HOST, Role::Signing)).assert_refused(Alert::BAD_CERTIFICATE);
    shown(1, named("Other", Role::Encryption)).assert_refused(Alert::BAD_CERTIFICATE);
    shown(1, named(HOST, Role::Encryption)).assert_accepted();
    shown(1, named("Other", Role::Encryption).with_host(HOST)).assert_accepted();
}

#[test]
fn either_certificate_can_be_revoked() {
    for place in 0..2 {
        let now = SystemTime::now() - Duration::from_secs(60);
        let crl = CrlBuilder::new(1)
            .revoke(SERVER[place].certificate().serial(), now)
            .revoke(CLIENT[place].certificate().serial(), now);
        let trust = || trust().with_crls([crl.issue(&ROOT).unwrap()]);
        let strict = ServerConfig::new(&*SERVER, ClientAuth::optional(trust())).unwrap();
        let alert = Alert::CERTIFICATE_REVOKED;
        handshake(&client(Suite::EccGcm), &strict).refused(Side::Client, alert, "revoked");
        handshake(&ClientConfig::new(trust()), &server()).refused(Side::Server, alert, "revoked");
    }
}

#[test]
fn cas_may_come_before_or_after_the_encryption_certificate() {
    let ca = make(named("Issuing", Role::Ca), Some(&ROOT));
    let own = pair(HOST, &ca);
    let [signing, encryption] = &own;
    for side in SIDES {
        for suite in [Suite::EccCbc, Suite::EcdheGcm] {
            showing(side, suite, &own, &[signing, encryption, &ca]).assert_accepted();
            showing(side, suite, &own, &[signing, &ca, &ROOT, encryption]).assert_accepted();
            showing(side, suite, &own, &[signing, encryption]).assert_refused(Alert::UNKNOWN_CA);
        }
    }

    let server = ServerConfig::new(&own, ClientAuth::none()).unwrap();
    let (client, _) = handshake(&anonymous_client(), &server).unwrap();
    let sent = [signing, encryption, &ca].map(|one| one.certificate().clone());
    assert_eq!(client.info().peer().unwrap().as_sent(), sent);
}

#[test]
fn too_few_or_too_many_certificates_are_refused() {
    let ([signing, encryption], bad) = (&*SERVER, Alert::BAD_CERTIFICATE);
    let many = [&[signing, encryption][..], &[&*ROOT; 15]].concat();
    for suite in [Suite::EccGcm, Suite::EcdheGcm] {
        showing(Side::Server, suite, &SERVER, &[]).assert_refused(bad);
        showing(Side::Server, suite, &SERVER, &[signing]).assert_refused(bad);
        showing(Side::Client, suite, &SERVER, &[]).assert_refused(Alert::HANDSHAKE_FAILURE);
        for side in SIDES {
            showing(side, suite, &SERVER, &many[..16]).assert_accepted();
            showing(side, suite, &SERVER, &many).assert_refused(bad);
        }
    }
    showing(Side::Client, Suite::EccGcm, &SERVER, &[signing]).assert_accepted();
    showing(Side::Client, Suite::EcdheGcm, &SERVER, &[signing]).assert_refused(bad);
    for side in SIDES {
        let scene = Scene(side, Suite::EccGcm, Course::Mutual);
        let mut puppet = scene.edited(Step::Certificate, |body| body[6] = 0x31);
        puppet.assert_refused(bad);
    }
}

#[test]
fn an_optional_certificate_is_still_proved_and_ecdhe_still_needs_one() {
    use Step::*;
    let optional = ServerConfig::new(&*SERVER, ClientAuth::optional(trust())).unwrap();
    let mut puppet = Puppet::client(Suite::EccGcm, &optional);
    puppet.play(&[
        ClientHello,
        Certificate,
        ClientKeyExchange,
        ChangeCipherSpec,
    ]);
    puppet.assert_refused(Alert::UNEXPECTED_MESSAGE);

    for (suite, alert) in [
        (Suite::EccGcm, Alert::UNEXPECTED_MESSAGE),
        (Suite::EcdheGcm, Alert::HANDSHAKE_FAILURE),
    ] {
        let mut puppet = Puppet::client(suite, &optional);
        puppet.chain.clear();
        puppet.play(&[
            ClientHello,
            Certificate,
            ClientKeyExchange,
            CertificateVerify,
        ]);
        puppet.assert_refused(alert);
    }
}

#[test]
fn a_verifier_of_ones_own_decides_and_its_reason_is_kept() {
    struct Pinned(Certificate);

    impl ClientVerifier for Pinned {
        fn verify_client(&self, peer: &PeerCertificates) -> Result<(), Refusal> {
            let is_known = *peer.signing() == self.0;
            is_known.then_some(()).ok_or("not on the list".into())
        }
    }

    let known = make(named("Known", Role::Signing), None);
    let clients = ClientAuth::required(Pinned(known.certificate().clone()));
    let server = ServerConfig::new(&*SERVER, clients).unwrap();
    handshake(&anonymous_client().with_identities(known).unwrap(), &server).unwrap();
    let outcome = handshake(&client(Suite::EccGcm), &server);
    let error = outcome.server.unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Certificate);
    assert_eq!(error.source().unwrap().to_string(), "not on the list");
}
