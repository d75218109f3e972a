use crate::oracle;
use proptest::{collection::vec, prelude::*};
use shangmi_sm3::{Backend, hash_many, internal::with_backend};
use testkit::SeededRng;

/// Checks random messages of the given lengths on every back end.
fn check(seed: u64, lengths: impl IntoIterator<Item = usize>) {
    let mut rng = SeededRng(seed);
    let messages: Vec<_> = lengths.into_iter().map(|n| rng.bytes(n)).collect();
    let messages: Vec<_> = messages.iter().map(Vec::as_slice).collect();
    let expected: Vec<_> = messages.iter().map(|message| oracle(message)).collect();
    for backend in Backend::available() {
        let mut digests = vec![[0xff; 32]; messages.len()];
        with_backend(backend, || hash_many(&messages, &mut digests)).unwrap();
        assert_eq!(digests, expected, "seed {seed}, {backend:?}");
    }
}

#[test]
fn every_count_up_to_two_full_batches_is_hashed() {
    for count in 0..=33 {
        check(count as u64, vec![130; count]);
    }
}

#[test]
fn lanes_that_end_at_every_length_are_refilled() {
    check(1, 0..=200);
    check(2, (0..=200).rev());
}

#[test]
fn a_large_message_outlasts_small_ones_in_any_lane() {
    for long in 0..18 {
        check(3, (0..18).map(|i| if i == long { 700 } else { 5 * i }));
    }
}

#[test]
fn unequal_counts_are_refused_and_nothing_is_written() {
    let mut digests = [[7; 32]; 2];
    let error = hash_many(&[b"one"], &mut digests).unwrap_err();
    assert_eq!(
        error.to_string(),
        "the counts of messages (1) and digests (2) differ"
    );
    assert!(hash_many(&[b"1", b"2", b"3"], &mut digests).is_err());
    assert_eq!(digests, [[7; 32]; 2]);
}

proptest! {
    #![proptest_config(testkit::proptest_config(16))]

    #[test]
    fn any_mix_of_lengths_matches_rustcrypto(seed: u64, lengths in vec(0..600usize, 0..40)) {
        check(seed, lengths);
    }
}
