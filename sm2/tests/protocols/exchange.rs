//! The authenticated key exchange.

use crate::common::{identity_key, secret_key, stuck_rngs, zero_key};
use shangmi_sm2::{
    Backend, PublicKey, SecretKey,
    exchange::{Error, Initiator, Party, Peer, Responder},
    internal::with_backend,
};
use testkit::{Case, FailingRng, FixedRng, SeededRng};

/// What one side of a case knows: its own secrets, and what the other side sent.
struct View {
    party: Party,
    peer: Peer,
    rng: FixedRng,
    ephemeral: Vec<u8>,
    their_ephemeral: PublicKey,
    their_hash: Vec<u8>,
}

impl View {
    /// `None` if the other side's ephemeral point does not parse.
    fn new(case: &Case, us: char, them: char) -> Option<Self> {
        let field = |name: &str, side| case.bytes(&format!("{name}_{side}"));
        let private = SecretKey::from_slice(&field("private", us)).unwrap();
        let public = PublicKey::from_sec1_bytes(&field("public", them)).unwrap();
        Some(Self {
            party: Party::new(field("id", us), &private).unwrap(),
            peer: Peer::new(field("id", them), &public).unwrap(),
            rng: FixedRng::new(&field("ephemeral_private", us)),
            ephemeral: field("ephemeral_public", us),
            their_ephemeral: PublicKey::from_sec1_bytes(&field("ephemeral_public", them)).ok()?,
            their_hash: field("confirm", them),
        })
    }

    fn start(&mut self) -> Initiator {
        let (initiator, r_a) = Initiator::start(&mut self.rng, &self.party, &self.peer).unwrap();
        assert_eq!(*r_a.to_sec1_bytes(), self.ephemeral);
        initiator
    }

    fn respond(&mut self) -> Result<(Responder, [u8; 32]), Error> {
        let (responder, r_b, s_b) = Responder::respond(
            &mut self.rng,
            &self.party,
            &self.peer,
            &self.their_ephemeral,
        )?;
        assert_eq!(*r_b.to_sec1_bytes(), self.ephemeral);
        Ok((responder, s_b))
    }
}

/// Checks the valid or the invalid cases on every back end.
fn for_each_case(valid: bool, mut check: impl FnMut(&Case)) {
    let cases = testkit::cases(include_str!("../vectors/sm2_exchange.json"));
    for case in cases.iter().filter(|case| case.is_valid() == valid) {
        Backend::available().for_each(|backend| with_backend(backend, || check(case)));
    }
}

#[test]
fn the_initiator_may_learn_its_peer_after_it_has_started() {
    for_each_case(true, |case| {
        let mut a = View::new(case, 'a', 'b').unwrap();
        let stand_in = Peer::new("", &a.their_ephemeral).unwrap();
        let peer = std::mem::replace(&mut a.peer, stand_in);
        let mut initiator = a.start();
        initiator.set_peer(&peer);
        let mut key = vec![0; case.number("key_length")];
        initiator
            .finish(&a.their_ephemeral, &a.their_hash, &mut key)
            .unwrap();
        assert_eq!(key, case.bytes("key"));
    });
}

#[test]
fn both_sides_reach_every_vectors_key_and_hashes_on_every_back_end() {
    for_each_case(true, |case| {
        let mut a = View::new(case, 'a', 'b').unwrap();
        let mut b = View::new(case, 'b', 'a').unwrap();
        let mut keys = [(); 4].map(|()| vec![0xee; case.number("key_length")]);

        let s_a = a
            .start()
            .finish(&a.their_ephemeral, &a.their_hash, &mut keys[0]);
        assert_eq!(s_a, Ok(case.array("confirm_a")), "{}", case.id());
        let (responder, s_b) = b.respond().unwrap();
        assert_eq!(s_b, case.array("confirm_b"), "{}", case.id());
        responder.finish(&b.their_hash, &mut keys[1]).unwrap();

        a.start()
            .finish_unconfirmed(&a.their_ephemeral, &mut keys[2])
            .unwrap();
        b.respond()
            .unwrap()
            .0
            .finish_unconfirmed(&mut keys[3])
            .unwrap();
        assert_eq!(keys, [(); 4].map(|()| case.bytes("key")), "{}", case.id());
    });
}

#[test]
fn the_named_side_fails_every_invalid_vector_and_writes_no_key() {
    for_each_case(false, |case| {
        let mut key = [0xee; 16];
        let result = match case.text("role") {
            "initiator" => View::new(case, 'a', 'b').map(|mut a| {
                a.start()
                    .finish(&a.their_ephemeral, &a.their_hash, &mut key)
                    .map(drop)
            }),
            _ => View::new(case, 'b', 'a')
                .map(|mut b| b.respond()?.0.finish(&b.their_hash, &mut key)),
        };
        let point_is_bad = case
            .text("note")
            .starts_with("The received ephemeral point");
        let expected = (!point_is_bad).then_some(Err(Error::Authentication));
        assert_eq!((result, key), (expected, [0xee; 16]), "{}", case.id());
    });
}

#[test]
fn a_shared_point_at_infinity_fails_without_confirmation_too() {
    let mut count = 0;
    for_each_case(false, |case| {
        if !case.text("note").contains("infinity") {
            return;
        }
        let result = if case.text("role") == "initiator" {
            let mut a = View::new(case, 'a', 'b').unwrap();
            a.start()
                .finish_unconfirmed(&a.their_ephemeral, &mut [0; 16])
        } else {
            View::new(case, 'b', 'a').unwrap().respond().map(drop)
        };
        assert_eq!(result, Err(Error::Authentication), "{}", case.id());
        count += 1;
    });
    assert!(count >= 2);
}

#[test]
fn a_broken_rng_or_an_invalid_key_is_an_error() {
    let public_key = secret_key(1).public_key();
    let party = Party::new("a", &secret_key(2)).unwrap();
    let peer = Peer::new(b"b", &public_key).unwrap();
    assert_eq!(
        Initiator::start(&mut FailingRng, &party, &peer).unwrap_err(),
        Error::Rng
    );
    for mut rng in stuck_rngs() {
        assert_eq!(
            Initiator::start(&mut rng, &party, &peer).unwrap_err(),
            Error::Rng
        );
        let result = Responder::respond(&mut rng, &party, &peer, &public_key);
        assert_eq!(result.unwrap_err(), Error::Rng);
    }

    assert_eq!(Party::new("a", &zero_key()).unwrap_err(), Error::InvalidKey);
    let identity = identity_key();
    assert_eq!(Peer::new("b", &identity).unwrap_err(), Error::InvalidKey);
    let result = Responder::respond(&mut SeededRng(3), &party, &peer, &identity);
    assert_eq!(result.unwrap_err(), Error::InvalidKey);
}
