//! Records that are forged, replayed, oversized or idle, and alerts.

use crate::{
    common::*,
    puppet::{Step::*, *},
};
use sm_tlcp::{Alert, ErrorKind, Suite};
use std::collections::HashSet;

const GCM: Scene = Scene(Side::Client, Suite::EccGcm, Course::Anonymous);
const CBC: Scene = Scene(Side::Server, Suite::EccCbc, Course::Anonymous);

/// A puppet at each point of each handshake, and after its end.
fn everywhere() -> impl Iterator<Item = Puppet> {
    Scene::all().flat_map(|scene| {
        let steps = scene.script().into_iter().chain([Data]);
        steps.map(move |step| scene.before(step))
    })
}

/// Sends `text` with n + 1 bytes of padding, after an `edit` to what is encrypted.
fn send_padded(puppet: &mut Puppet, text: &[u8], n: u8, edit: impl FnOnce(&mut Vec<u8>)) {
    let keys = puppet.sealing.as_mut().unwrap();
    let mut padded = keys.pad(DATA, text, n);
    edit(&mut padded);
    let record = frame(DATA, &keys.encrypt_cbc(padded));
    puppet.feed(&record);
}

#[test]
fn cbc_takes_every_padding_at_every_place_in_a_hash_block() {
    let mut puppet = CBC.connected();
    for n in 0..=255 {
        for blocks in (0..24).chain([1023]) {
            let text = pattern(16 * blocks + 15 - usize::from(n % 16));
            puppet.victim.data.clear();
            send_padded(&mut puppet, &text, n, |_| ());
            assert!(puppet.victim.data == text, "{n}, {blocks}");
        }
    }
    puppet.assert_accepted();
}

#[test]
fn cbc_gives_one_alert_for_every_fault() {
    let refused = |len, n, edit: &dyn Fn(&mut Vec<u8>)| {
        let mut puppet = CBC.connected();
        send_padded(&mut puppet, &pattern(len), n, edit);
        puppet.assert_refused(Alert::BAD_RECORD_MAC);
        assert!(puppet.victim.data.is_empty());
    };
    for (len, n) in [(15, 0), (0, 15), (16, 255)] {
        for place in 0..len + 33 + usize::from(n) {
            refused(len, n, &|padded| padded[place] ^= 1 << (place % 8));
        }
    }
    for len in 0..=65 {
        // Nothing but padding, with no room or just enough for a MAC, and padding that runs over.
        for n in [0, 15, 16, 31, 47, 255] {
            refused(0, 15, &|padded| *padded = vec![n; len]);
        }
    }
    // Bad padding is taken for none while the MAC is computed. That MAC must not count.
    refused(15, 0, &|padded| padded[47] = 200);
}

#[test]
fn no_byte_of_a_record_can_be_altered() {
    for scene in [GCM, CBC] {
        let len = scene.connected().seal(DATA, b"text").len();
        for place in 0..len - 5 {
            let mut puppet = scene.connected();
            let mut body = puppet.seal(DATA, b"text").split_off(5);
            body[place] ^= 0x10;
            puppet.feed(&frame(DATA, &body));
            puppet.assert_refused(Alert::BAD_RECORD_MAC);

            let mut puppet = scene.connected();
            let record = puppet.seal(DATA, b"text");
            puppet.feed(&frame(DATA, &record[5..][..place]));
            puppet.assert_refused(Alert::BAD_RECORD_MAC);
        }
        for (place, value, alert) in [
            (0, ALERT, Alert::BAD_RECORD_MAC),
            (0, 24, Alert::UNEXPECTED_MESSAGE),
            (1, 3, Alert::PROTOCOL_VERSION),
            (2, 0, Alert::PROTOCOL_VERSION),
        ] {
            let mut puppet = scene.connected();
            let mut record = puppet.seal(DATA, &[1, 0]);
            record[place] = value;
            puppet.feed(&record);
            puppet.assert_refused(alert);
        }
    }
}

#[test]
fn records_cannot_be_replayed_dropped_reflected_or_sent_bare() {
    for scene in [GCM, CBC] {
        for case in 0..4 {
            let mut puppet = scene.connected();
            let [first, _, third] = [b"1", b"2", b"3"].map(|text| puppet.seal(DATA, text));
            // Its second record has the sequence number that it will expect next.
            let victim = puppet.victim.connection.as_mut().unwrap();
            let mut own = Vec::new();
            if case == 2 {
                victim.write(b"own").unwrap();
                sent(victim);
                victim.write(b"own").unwrap();
                own = sent(victim);
            }
            let wrong = [&first, &third, &own, &frame(ALERT, &[1, 0])];
            puppet.feed(&[&first[..], wrong[case]].concat());
            assert_eq!(puppet.victim.data, b"1");
            let alert = puppet.victim.error.unwrap().alert();
            assert_eq!(alert, Some(Alert::BAD_RECORD_MAC));
        }
    }
}

#[test]
fn our_nonces_and_ivs_never_repeat() {
    for suite in [Suite::EccGcm, Suite::EccCbc] {
        let (mut client, _) = handshake(&client(suite), &open_server()).unwrap();
        let starts = (0..300).map(|_| {
            client.write(b"same").unwrap();
            sent(&mut client)[5..13].to_vec()
        });
        assert_eq!(starts.collect::<HashSet<_>>().len(), 300);
    }
}

#[test]
fn an_oversized_record_is_refused() {
    for mut puppet in everywhere() {
        let limit: u16 = if puppet.sealing.is_some() {
            18_432
        } else {
            16_384
        };
        puppet.feed(&[&[HANDSHAKE, 1, 1][..], &(limit + 1).to_be_bytes()].concat());
        puppet.assert_refused(Alert::RECORD_OVERFLOW);
    }
    for scene in [GCM, CBC] {
        let mut puppet = scene.connected();
        puppet.record(DATA, &pattern(16_384));
        puppet.record(DATA, &pattern(16_385));
        puppet.assert_refused(Alert::RECORD_OVERFLOW);
        assert!(puppet.victim.data == pattern(16_384));
    }
}

#[test]
fn empty_records_and_warnings_pass_between_data_but_not_in_floods() {
    for scene in [GCM, CBC] {
        for (kind, text, limit) in [(DATA, &[][..], 32), (ALERT, &[1, 90], 4)] {
            let mut puppet = scene.connected();
            for _ in 0..10 {
                (0..limit).for_each(|_| puppet.record(kind, text));
                puppet.assert_accepted();
            }
            (0..=limit).for_each(|_| puppet.record(kind, text));
            puppet.assert_refused(Alert::UNEXPECTED_MESSAGE);
        }
        // Neither kind resets the count of the other.
        let mut puppet = scene.connected();
        for _ in 0..5 {
            puppet.record(DATA, &[]);
            puppet.record(ALERT, &[1, 90]);
        }
        puppet.assert_refused(Alert::UNEXPECTED_MESSAGE);
    }
    for mut puppet in everywhere() {
        (0..4).for_each(|_| puppet.record(ALERT, &[1, 112]));
        assert!(puppet.victim.error.is_none());
        puppet.record(ALERT, &[1, 112]);
        puppet.assert_refused(Alert::UNEXPECTED_MESSAGE);
    }
}

#[test]
fn malformed_records_get_their_alerts() {
    for (kind, text, alert) in [
        (HANDSHAKE, &[][..], Alert::UNEXPECTED_MESSAGE),
        (CHANGE, &[], Alert::DECODE_ERROR),
        (CHANGE, &[2], Alert::DECODE_ERROR),
        (ALERT, &[], Alert::DECODE_ERROR),
        (ALERT, &[2], Alert::DECODE_ERROR),
        (ALERT, &[3, 0], Alert::DECODE_ERROR),
        (ALERT, &[1, 90, 1, 90], Alert::DECODE_ERROR),
        (80, &[0], Alert::UNEXPECTED_MESSAGE),
    ] {
        for mut puppet in everywhere() {
            puppet.record(kind, text);
            puppet.assert_refused(alert);
        }
    }
}

#[test]
fn a_fatal_alert_is_reported_and_not_answered() {
    for mut puppet in everywhere() {
        puppet.heard.clear();
        puppet.record(ALERT, &[2, 205]);
        let error = puppet.victim.error.unwrap();
        assert_eq!(error.kind(), ErrorKind::PeerAlert);
        assert!(error.to_string().ends_with("identity_need"), "{error}");
        assert!(puppet.heard.is_empty());
        if let Some(mut connection) = puppet.victim.connection {
            assert!(connection.write(b"late").is_err() && connection.close().is_err());
        }
    }
}

#[test]
fn close_notify_fails_a_handshake_and_ends_a_connection() {
    for mut puppet in everywhere() {
        puppet.record(ALERT, &[1, 0]);
        puppet.play(&[Data]);
        assert!(puppet.victim.data.is_empty());
        match puppet.victim.connection {
            Some(mut connection) => assert_eq!(connection.read(&mut [0]).unwrap(), Some(0)),
            None => assert_eq!(puppet.victim.error.unwrap().kind(), ErrorKind::PeerAlert),
        }
    }
}
