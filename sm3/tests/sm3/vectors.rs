use shangmi_sm3::{
    Backend, Digest, HmacSm3, Sm3,
    digest::{KeyInit, Mac},
    hash_many, hmac_many,
    internal::with_backend,
};
use testkit::Case;

fn cases(algorithm: &str, repeated: bool) -> Vec<Case> {
    let mut cases = testkit::cases(include_str!("../vectors/sm3.json"));
    cases.retain(|case| case.text("algorithm") == algorithm && case.has("repeat") == repeated);
    assert!(!cases.is_empty());
    cases
}

#[test]
fn digests_match_the_vectors_alone_and_in_lanes() {
    let cases = cases("sm3", false);
    let messages: Vec<_> = cases.iter().map(|case| case.bytes("message")).collect();
    let messages: Vec<_> = messages.iter().map(Vec::as_slice).collect();
    for backend in Backend::available() {
        let mut digests = vec![[0; 32]; cases.len()];
        with_backend(backend, || hash_many(&messages, &mut digests)).unwrap();
        for ((case, message), in_lane) in cases.iter().zip(&messages).zip(digests) {
            let both = [with_backend(backend, || Sm3::digest(message).0), in_lane];
            assert_eq!(both, [case.array("output"); 2], "{} {backend:?}", case.id());
        }
    }
}

#[test]
fn long_messages_match_the_vectors_past_32_bits_of_length() {
    for case in cases("sm3", true) {
        let unit = case.bytes("message");
        let chunk = unit.repeat(4096);
        let mut hasher = Sm3::new();
        for _ in 0..case.number("repeat") / 4096 {
            hasher.update(&chunk);
        }
        hasher.update(unit.repeat(case.number("repeat") % 4096));
        assert_eq!(hasher.finalize(), case.array("output"), "{}", case.id());
    }
}

#[test]
fn hmac_accepts_the_valid_tags_and_no_others() {
    for case in cases("hmac", false) {
        let mac = HmacSm3::new_from_slice(&case.bytes("key")).unwrap();
        let verdict = mac
            .chain_update(case.bytes("message"))
            .verify_slice(&case.bytes("output"));
        assert_eq!(verdict.is_ok(), case.is_valid(), "{}", case.id());

        let (message, mut tags) = (case.bytes("message"), [[0; 32]; 9]);
        hmac_many(&case.bytes("key"), &[&message[..]; 9], &mut tags).unwrap();
        let verdicts = tags.map(|tag| tag[..] == case.bytes("output"));
        assert_eq!(verdicts, [case.is_valid(); 9], "{}", case.id());
    }
}
