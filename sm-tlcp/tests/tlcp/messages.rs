//! Handshake messages out of turn, cut up, joined, oversized and altered.

use crate::{
    common::*,
    puppet::{Step::*, *},
};
use sm_tlcp::{Alert, ErrorKind, Suite};

/// Every handshake message of every scene.
fn messages() -> impl Iterator<Item = (Scene, Step)> {
    let steps = |scene: Scene| scene.script().into_iter().map(move |step| (scene, step));
    let all = Scene::all().flat_map(steps);
    all.filter(|&(_, step)| step != ChangeCipherSpec)
}

#[test]
fn an_honest_peer_is_accepted_under_every_suite() {
    for side in [Side::Client, Side::Server] {
        for &suite in Suite::ALL {
            for course in [Course::Mutual, Course::Resumed] {
                let mut puppet = Scene(side, suite, course).connected();
                puppet.assert_accepted();
                let connection = puppet.victim.connection.unwrap();
                assert_eq!(connection.info().is_resumed(), course == Course::Resumed);
            }
        }
    }
}

/// Whatever is skipped, repeated or reordered, some step is the first that is out of turn. Among
/// these are ChangeCipherSpec before there are keys, Finished without it, and data before Finished.
#[test]
fn every_step_out_of_turn_is_refused_at_once() {
    for scene @ Scene(side, suite, _) in Scene::all() {
        // Only here is there a choice: under ECC, a server need not ask for certificates.
        let choice = [CertificateRequest, ServerHelloDone];
        let has_choice = side == Side::Server && !suite.has_forward_secrecy();
        let script = scene.script();
        for (i, &due) in script.iter().enumerate() {
            for step in STEPS {
                let is_choice = has_choice && script[..i].ends_with(&[ServerKeyExchange]);
                if step == due || is_choice && choice.contains(&step) {
                    continue;
                }
                println!("{scene:?}: {step:?} for {due:?}");
                let mut puppet = scene.before(due);
                puppet.play(&[step]);
                puppet.assert_refused(Alert::UNEXPECTED_MESSAGE);
                puppet.play(&script[i..]);
                assert!(puppet.victim.connection.is_none());
            }
        }
    }
}

#[test]
fn renegotiation_is_declined_once_and_nothing_else_may_follow_finished() {
    for scene in Scene::all() {
        let request = [ClientHello, HelloRequest][scene.0 as usize];
        for step in STEPS.into_iter().filter(|&step| step != Data) {
            let mut puppet = scene.connected();
            puppet.play(&[step]);
            if step == request {
                assert_eq!(puppet.heard.last().unwrap(), &(ALERT, vec![1, 100]));
                puppet.assert_accepted();
                puppet.play(&[step]);
            }
            puppet.assert_refused(Alert::UNEXPECTED_MESSAGE);
        }
    }
}

#[test]
fn messages_may_be_split_anywhere() {
    for scene in Scene::all() {
        for (per_record, per_read) in [(1, 1 << 20), (3, 7), (100, 4), (1 << 14, 1)] {
            let mut puppet = scene.start();
            for step in scene.script() {
                let body = puppet.body(step);
                let wire = puppet.wire(step, &body, per_record);
                wire.chunks(per_read).for_each(|bytes| puppet.feed(bytes));
            }
            puppet.assert_accepted();
        }
    }
}

#[test]
fn a_flight_may_be_coalesced_and_then_cut_anywhere() {
    for scene in Scene::all() {
        for per_record in [5, 333, 1 << 14] {
            let mut puppet = scene.start();
            // A client must hear the answer to its hello before it can go on.
            let (script, first) = (scene.script(), usize::from(scene.0 == Side::Client));
            puppet.play(&script[..first]);
            let mut flight = Vec::new();
            for &step in &script[first..script.len() - 2] {
                let body = puppet.body(step);
                flight.extend(puppet.message(step, &body));
            }
            for fragment in flight.chunks(per_record) {
                puppet.record(HANDSHAKE, fragment);
            }
            puppet.play(&[ChangeCipherSpec, Finished]);
            puppet.assert_accepted();
        }
    }
}

#[test]
fn data_may_arrive_together_with_finished() {
    for scene in Scene::all() {
        let mut puppet = scene.before(Finished);
        let (body, data) = (puppet.body(Finished), pattern(160_000));
        let mut wire = puppet.wire(Finished, &body, 100);
        wire.extend(data.chunks(16_000).flat_map(|it| puppet.seal(DATA, it)));
        puppet.feed(&wire);
        assert!(puppet.victim.data == data);
    }
}

#[test]
fn nothing_straddles_a_turn_or_a_change_of_keys() {
    for (scene, step) in messages() {
        let is_last = scene
            .script()
            .ends_with(&[step, ChangeCipherSpec, Finished]);
        if is_last || matches!(step, ClientHello | Finished) {
            let mut puppet = scene.before(step);
            let body = puppet.body(step);
            let message = puppet.message(step, &body);
            puppet.record(HANDSHAKE, &[&message[..], &[Finished as u8]].concat());
            if is_last {
                puppet.play(&[ChangeCipherSpec]);
            }
            puppet.assert_refused(Alert::UNEXPECTED_MESSAGE);
            assert!(puppet.victim.connection.is_none());
        }
    }
    for scene in Scene::all() {
        let mut puppet = scene.connected();
        puppet.record(HANDSHAKE, &[0]);
        puppet.play(&[Data]);
        puppet.assert_refused(Alert::UNEXPECTED_MESSAGE);
        assert!(puppet.victim.data.is_empty());
    }
}

#[test]
fn an_oversized_message_is_refused_by_its_header() {
    let after_finished = Scene::all().map(|scene| (scene, Data));
    for (scene, step) in messages().chain(after_finished) {
        for [a, b, c] in [[1, 0, 1], [0xff; 3]] {
            let mut puppet = scene.before(step);
            puppet.record(HANDSHAKE, &[step as u8, a, b, c]);
            puppet.assert_refused(Alert::ILLEGAL_PARAMETER);
        }
    }
}

#[test]
fn a_body_that_is_too_short_or_too_long_is_malformed() {
    for scene in Scene::all() {
        for step in scene.script() {
            let len = scene.before(step).body(step).len();
            // Signatures and ciphertexts vary in length, so the cut is counted from the end.
            for cut in (1..=len).filter(|cut| *cut < 80 || cut % 64 == 0) {
                let shorten = |body: &mut Vec<u8>| body.truncate(body.len().saturating_sub(cut));
                let mut puppet = scene.edited(step, shorten);
                puppet.assert_refused(Alert::DECODE_ERROR);
            }
            let mut puppet = scene.edited(step, |body| body.push(0));
            puppet.assert_refused(Alert::DECODE_ERROR);
        }
    }
}

#[test]
fn a_wrong_signature_or_finished_is_a_decrypt_error() {
    for (scene, step) in messages() {
        if matches!(step, ServerKeyExchange | CertificateVerify | Finished) {
            for back in 1..=12 {
                let flip = |body: &mut Vec<u8>| *body.iter_mut().nth_back(back - 1).unwrap() ^= 1;
                let mut puppet = scene.edited(step, flip);
                puppet.assert_refused(Alert::DECRYPT_ERROR);
                let kind = puppet.victim.error.unwrap().kind();
                assert_eq!(kind, ErrorKind::Authentication);
            }
        }
    }
}

#[test]
fn a_finished_cannot_be_reflected() {
    for scene in Scene::all() {
        let mut puppet = scene.before(Finished);
        if let Some((HANDSHAKE, theirs)) = puppet.heard.last().cloned()
            && theirs[0] == Finished as u8
        {
            puppet.record(HANDSHAKE, &theirs);
            puppet.assert_refused(Alert::DECRYPT_ERROR);
        } else {
            assert!((scene.0 == Side::Client) != (scene.2 == Course::Resumed));
        }
    }
}

#[test]
fn no_byte_of_a_handshake_can_be_altered_on_the_way() {
    for (suite, is_resumed, flights) in [
        (Suite::EccCbc, false, 4),
        (Suite::EcdheGcm, false, 4),
        (Suite::EccGcm, true, 3),
    ] {
        for target in 0..flights {
            for place in 0.. {
                let (client, server) = (client(suite), server());
                if is_resumed {
                    handshake(&client, &server).unwrap();
                }
                let (mut count, mut sender) = (0, None);
                let outcome = handshake_for(HOST, &client, &server, |side, mut flight| {
                    if count == target && place < flight.len() {
                        flight[place] ^= 1 << (place % 8);
                        sender = Some(side);
                    }
                    count += 1;
                    flight
                });
                let Some(sender) = sender else {
                    assert!(place > 40 && outcome.unwrap().0.info().is_resumed() == is_resumed);
                    break;
                };
                let heard = outcome.hearing(sender);
                assert!(heard.is_err(), "{suite}, flight {target}, byte {place}");
            }
        }
    }
}
