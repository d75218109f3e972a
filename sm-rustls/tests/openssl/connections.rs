use crate::{
    common::{Flaw, Pki, SUITES, find, spoil_key_share},
    peer::{Link, ROLES, Role, Setting, in_every_setting, suite_name},
};
use livekit::{Process, program};
use rustls::{AlertDescription, Error, HandshakeKind, PeerMisbehaved};
use std::{fs, io::Write, thread};
use testkit::SeededRng;

fn establish(setting: &Setting, options: &str) -> (Link, Process) {
    let (mut link, mut peer) = setting.connect(options);
    link.handshake().unwrap();
    link.assert_talks_to(&mut peer, "first");
    (link, peer)
}

#[test]
fn both_sides_authenticate_and_agree_on_the_secrets() {
    in_every_setting(|setting| {
        let (mut link, mut peer) = establish(&setting, "-keymatexport test -keymatexportlen 40");
        assert_eq!(link.tls.negotiated_cipher_suite(), Some(setting.suite));
        assert!(link.tls.peer_certificates().is_some());
        let exported = link
            .tls
            .export_keying_material([0; 40], b"test", None)
            .unwrap();
        link.close();
        peer.expect_exit(true);

        assert_eq!(
            testkit::unhex(&peer.expect("Keying material: ").to_lowercase()),
            exported
        );
        peer.expect(suite_name(setting.suite));
        peer.expect(match setting.role {
            Role::Client => "subject=CN=client.test",
            Role::Server => "Verification: OK",
        });
    });
}

fn negotiated(setting: &Setting, groups: &str) -> (u16, HandshakeKind) {
    let (link, _) = establish(setting, &format!("-groups {groups}"));
    let group = link.tls.negotiated_key_exchange_group().unwrap().name();
    (group.into(), link.tls.handshake_kind().unwrap())
}

#[test]
fn the_hybrid_group_is_used_if_the_peer_insists_and_costs_nothing_otherwise() {
    in_every_setting(|setting| {
        assert_eq!(negotiated(&setting, "curveSM2"), (41, HandshakeKind::Full));
        assert_eq!(negotiated(&setting, "curveSM2MLKEM768").0, 0x11ee);
    });
}

#[test]
fn a_side_that_prefers_the_hybrid_group_needs_no_second_hello() {
    in_every_setting(|setting| {
        let setting = setting.post_quantum();
        for (groups, expected) in [
            ("curveSM2MLKEM768", 0x11ee),
            ("curveSM2MLKEM768:curveSM2", 0x11ee),
            ("curveSM2", 41),
        ] {
            assert_eq!(
                negotiated(&setting, groups),
                (expected, HandshakeKind::Full)
            );
        }
    });
}

#[test]
fn a_second_connection_resumes() {
    in_every_setting(|setting| {
        let check = |link: &mut Link, peer: &mut Process, kind| {
            link.handshake().unwrap();
            assert_eq!(link.tls.handshake_kind(), Some(kind));
            link.assert_talks_to(peer, &format!("{kind:?}"));
            link.close();
        };
        let kinds = [HandshakeKind::Full, HandshakeKind::Resumed];
        if setting.role == Role::Client {
            let mut peer = setting.start("s_server -accept 127.0.0.1:0 -naccept 2 -Verify 1", "");
            for kind in kinds {
                check(&mut setting.dial(&peer), &mut peer, kind);
            }
        } else {
            for (kind, options) in kinds.into_iter().zip(["-sess_out saved", "-sess_in saved"]) {
                let (mut link, mut peer) = setting.connect(options);
                check(&mut link, &mut peer, kind);
                peer.expect_exit(true);
            }
        }
    });
}

#[test]
fn either_side_updates_the_keys() {
    const UPDATE: &str = "TLS 1.3, Handshake [length 0005], KeyUpdate";
    in_every_setting(|setting| {
        let (mut link, mut peer) = establish(&setting, "-msg");
        link.tls.refresh_traffic_keys().unwrap();
        link.assert_talks_to(&mut peer, "after our update");
        peer.expect(&format!("<<< {UPDATE}"));

        // This line is the command to update, and to ask the same of us.
        let (mut link, mut peer) = establish(&setting, "-msg");
        peer.type_in("K\n");
        link.step().unwrap();
        peer.expect(&format!(">>> {UPDATE}"));
        link.assert_talks_to(&mut peer, "after their update");
        peer.expect(&format!("<<< {UPDATE}"));
    });
}

#[test]
fn a_hundred_megabytes_arrive_intact_in_each_direction() {
    // Digits alone, because OpenSSL takes some letters for commands. The period is a prime.
    let digits: Vec<u8> = SeededRng(1)
        .bytes(1_000_003)
        .iter()
        .map(|b| b'0' + b % 10)
        .collect();
    let data = &digits.repeat(100)[..100_000_000];
    in_every_setting(|setting| {
        let (link, mut peer) = establish(&setting, "");
        let mut stdin = peer.take_stdin();
        thread::scope(|scope| {
            // Moved in here, so that a failure ends OpenSSL and frees the writer.
            let (mut link, mut peer) = (link, peer);
            scope.spawn(|| stdin.write_all(data).unwrap());
            assert!(link.receive(data.len()).unwrap() == data);

            link.send(data);
            link.close();
            peer.expect_exit(true);
            let output = peer.stdout();
            assert!(output[find(&output, &data[..32]).unwrap()..].starts_with(data));
        });
    });
}

#[test]
fn padded_records_are_read() {
    in_every_setting(|setting| drop(establish(&setting, "-record_padding 512")));
}

#[test]
fn a_client_that_guesses_another_group_is_asked_again() {
    let setting = Setting::new(&Pki::new(), Role::Server, SUITES[0]);
    for group in ["curveSM2", "curveSM2MLKEM768"] {
        let (link, _) = establish(&setting, &format!("-groups X25519:{group}"));
        assert_eq!(
            link.tls.handshake_kind(),
            Some(HandshakeKind::FullWithHelloRetryRequest)
        );
    }
}

#[test]
fn a_key_and_certificate_that_openssl_made_are_accepted() {
    for role in ROLES {
        let pki = Pki::new();
        let setting = Setting::new(&pki, role, SUITES[0]);
        let root_key = pki.root.key_der().unwrap();
        fs::write(
            setting.folder.path().join("root.der"),
            root_key.secret_der(),
        )
        .unwrap();
        for command in [
            "genpkey -algorithm SM2 -outform DER -out key.der",
            "req -config /dev/null -x509 -key key.der -CA root.pem -CAkey root.der -sm3 \
             -sigopt distid:1234567812345678 -subj /CN=localhost \
             -addext subjectAltName=DNS:localhost -out cert.pem",
        ] {
            Process::start(program("SM_OPENSSL4", command).current_dir(&setting.folder))
                .expect_exit(true);
        }
        establish(&setting, "");
    }
}

/// A setting in which the certificate of the side that plays `owner` has `flaw`.
fn flawed(role: Role, owner: Role, flaw: Flaw) -> Setting {
    let mut pki = Pki::new();
    let certificate = flaw.certificate(&pki.root);
    match owner {
        Role::Client => pki.client = certificate,
        Role::Server => pki.server = certificate,
    }
    Setting::new(&pki, role, SUITES[0])
}

#[test]
fn a_flawed_certificate_from_openssl_ends_the_connection() {
    let of_servers = Flaw::OF_ANY.into_iter().chain([Flaw::WrongName]);
    let of_servers = of_servers.map(|flaw| (Role::Client, Role::Server, flaw));
    let of_clients = Flaw::OF_ANY.map(|flaw| (Role::Server, Role::Client, flaw));
    for (role, owner, flaw) in of_servers.chain(of_clients) {
        let setting = flawed(role, owner, flaw);
        let (mut link, peer) = setting.connect("");
        flaw.assert_caused(&link.handshake().unwrap_err());
        peer.expect("SSL alert number");
    }
}

#[test]
fn openssls_refusal_of_our_certificate_is_reported() {
    for (role, flaw, alert) in [
        (
            Role::Server,
            Flaw::WrongName,
            AlertDescription::BadCertificate,
        ),
        (
            Role::Server,
            Flaw::Expired,
            AlertDescription::CertificateExpired,
        ),
        (Role::Server, Flaw::UnknownRoot, AlertDescription::UnknownCA),
        (
            Role::Client,
            Flaw::Expired,
            AlertDescription::CertificateExpired,
        ),
        (Role::Client, Flaw::UnknownRoot, AlertDescription::UnknownCA),
    ] {
        let setting = flawed(role, role, flaw);
        let (mut link, _peer) = setting.connect("");
        assert_eq!(
            link.receive(1),
            Err(Error::AlertReceived(alert)),
            "{role:?} {flaw:?}"
        );
    }
}

#[test]
fn a_key_share_off_the_curve_ends_the_connection() {
    in_every_setting(|setting| {
        let (mut link, peer) = setting.connect("");
        link.damage = Some(spoil_key_share);
        assert_eq!(
            link.handshake(),
            Err(PeerMisbehaved::InvalidKeyShare.into())
        );
        // illegal_parameter.
        assert_eq!(peer.expect("SSL alert number "), "47");
    });
}

#[test]
fn an_altered_record_ends_the_connection() {
    in_every_setting(|setting| {
        let (mut link, mut peer) = establish(&setting, "");
        link.damage = Some(|record| record[5] ^= 1);
        peer.type_in("altered on the way\n");
        assert_eq!(link.receive(1), Err(Error::DecryptError));
        // bad_record_mac.
        assert_eq!(peer.expect("SSL alert number "), "20");
    });
}
