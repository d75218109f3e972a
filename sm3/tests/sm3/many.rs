use crate::oracle;
use proptest::{collection::vec, prelude::*};
use shangmi_sm3::{
    Backend, hash_many, hmac_many,
    internal::{self, LANES, hash_many_parts, with_backend},
};
use testkit::SeededRng;

/// HMAC by its definition in RFC 2104, on RustCrypto's SM3.
fn hmac_oracle(key: &[u8], message: &[u8]) -> [u8; 32] {
    let mut key = if key.len() > 64 {
        oracle(key).to_vec()
    } else {
        key.to_vec()
    };
    key.resize(64, 0);
    let hash = |pad: u8, rest: &[u8]| {
        let padded: Vec<_> = key.iter().map(|byte| byte ^ pad).collect();
        oracle(&[&padded, rest].concat())
    };
    hash(0x5c, &hash(0x36, message))
}

/// Checks that `run` gives `expected` on every back end.
#[track_caller]
fn check_call(seed: u64, expected: Vec<[u8; 32]>, run: impl Fn(&mut [[u8; 32]])) {
    for backend in Backend::available() {
        let mut digests = vec![[0xff; 32]; expected.len()];
        with_backend(backend, || run(&mut digests));
        assert_eq!(digests, expected, "seed {seed}, {backend:?}");
    }
}

/// Checks the digests and tags of random messages of the given lengths. The key has `seed` % 131
/// bytes.
fn check(seed: u64, lengths: impl IntoIterator<Item = usize>) {
    let mut rng = SeededRng(seed);
    let key = rng.bytes((seed % 131) as usize);
    let messages: Vec<_> = lengths.into_iter().map(|n| rng.bytes(n)).collect();
    let messages: Vec<_> = messages.iter().map(Vec::as_slice).collect();
    let digests = messages.iter().map(|message| oracle(message)).collect();
    check_call(seed, digests, |out| hash_many(&messages, out).unwrap());
    let tags = messages.iter().map(|m| hmac_oracle(&key, m)).collect();
    check_call(seed, tags, |out| hmac_many(&key, &messages, out).unwrap());
}

/// Checks random messages whose three parts have the given lengths.
fn check_parts(seed: u64, lengths: &[[usize; 3]]) {
    let mut rng = SeededRng(seed);
    let messages: Vec<_> = lengths
        .iter()
        .map(|parts| parts.map(|n| rng.bytes(n)))
        .collect();
    let expected = messages
        .iter()
        .map(|parts| oracle(&parts.concat()))
        .collect();
    let messages: Vec<_> = messages
        .iter()
        .map(|parts| parts.each_ref().map(Vec::as_slice))
        .collect();
    check_call(seed, expected, |out| hash_many_parts(&messages, out));
}

#[test]
fn every_count_up_to_two_full_batches_is_hashed() {
    for count in 0..=65 {
        // The padding shares a block with the message, follows it, or does both.
        check(count as u64, vec![[70, 64, 60][count % 3]; count]);
        check(count as u64, (0..count).map(|i| 50 + i % 9));
    }
}

#[test]
fn messages_of_one_length_and_keys_of_every_length_are_padded() {
    for length in 0..=130 {
        check(length as u64, vec![length; [9, 33, 7][length % 3]]);
    }
}

#[test]
fn parts_may_meet_anywhere_in_a_block() {
    let edges = [0, 1, 23, 32, 55, 56, 63, 64, 65, 200];
    let lengths: Vec<_> = (0..1000)
        .map(|i| [i / 100, i / 10 % 10, i % 10].map(|i| edges[i]))
        .collect();
    check_parts(1, &lengths);
    for count in 0..=6 {
        check_parts(2, &lengths[370..][..count]);
    }
}

#[test]
fn transposed_blocks_compress_in_every_count_of_lanes() {
    let mut rng = SeededRng(4);
    let blocks: [[u8; 64]; LANES] = std::array::from_fn(|_| rng.array());
    let block = std::array::from_fn(|i| blocks.map(|b| u32::from_be_bytes(b.as_chunks().0[i])));
    let mut padding = [[0; LANES]; 16];
    (padding[0], padding[15]) = ([1 << 31; LANES], [512; LANES]);
    for backend in Backend::available() {
        for count in 0..=LANES {
            let mut state = internal::IV.map(|word| [word; LANES]);
            internal::compress_words(backend, count, &mut state, &block);
            internal::compress_words(backend, count, &mut state, &padding);
            for (lane, message) in blocks[..count].iter().enumerate() {
                let digest = state.map(|row| row[lane].to_be_bytes()).concat();
                assert_eq!(digest, oracle(message), "{lane} of {count}, {backend:?}");
            }
        }
    }
}

#[test]
fn lanes_that_end_at_every_length_are_refilled() {
    check(1, 0..=200);
    check(2, (0..=200).rev());
}

#[test]
fn a_large_message_outlasts_small_ones_in_any_lane() {
    for long in 0..34 {
        check(3, (0..34).map(|i| if i == long { 700 } else { 5 * i }));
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
    assert_eq!(hmac_many(b"key", &[b"one"], &mut digests), Err(error));
    assert_eq!(digests, [[7; 32]; 2]);
}

proptest! {
    #![proptest_config(testkit::proptest_config(16))]

    #[test]
    fn any_mix_of_lengths_matches_rustcrypto(seed: u64, lengths in vec(0..600usize, 0..70)) {
        check(seed, lengths);
    }

    #[test]
    fn any_mix_of_parts_matches_rustcrypto(seed: u64, lengths in vec([0..70usize, 0..300, 0..70], 0..40)) {
        check_parts(seed, &lengths);
    }
}
