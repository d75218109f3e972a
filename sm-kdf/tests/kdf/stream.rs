use crate::{memory::state_after, oracle};
use proptest::{collection::vec, option, prelude::*};
use shangmi_sm3::{Backend, Digest, Sm3, internal::with_backend};
use sm_kdf::{
    KeyStream,
    cipher::{StreamCipher, StreamCipherSeek},
};
use testkit::SeededRng;
use testkit::assert_wiped;

const LIMIT: u64 = 137_438_953_440;

/// Checks `length` bytes from `start` on every back end.
fn check_at(z: &[u8], start: u64, length: usize) {
    let expected = oracle(z, start, length);
    for backend in Backend::available() {
        let mut stream = with_backend(backend, || KeyStream::new(z));
        let mut out = vec![0xaa; length];
        stream.seek(start);
        stream.write_keystream(&mut out);
        let right = out == expected;
        assert!(right, "{length} at {start}, Z of {}, {backend:?}", z.len());
        assert_eq!(stream.current_pos::<u64>(), start + length as u64);
    }
}

#[test]
fn the_counter_carries_wherever_it_lies_in_the_block() {
    // In one word, across two, before a second block, and across two blocks.
    for z_length in [0, 1, 2, 3, 51, 52, 60, 61, 62, 63] {
        let z = SeededRng(1).bytes(z_length);
        for carry in [1u64 << 8, 1 << 16, 1 << 24, 1 << 31] {
            check_at(&z, 32 * (carry - 21) + 5, 32 * 70 - 5);
            check_at(&z, 32 * (carry - 3), 32 * 4);
        }
    }
}

#[test]
fn the_last_bytes_of_the_stream_are_right() {
    for length in [1, 32, 33, 32 * 3, 32 * 16, 32 * 17, 32 * 90 + 1] {
        check_at(b"z", LIMIT - length as u64, length);
    }
}

/// Checks `length` bytes from `start`, beside the hash of `hashed` bytes that follow `before`.
fn check_with_hash(z_length: usize, start: u64, length: usize, [before, hashed]: [usize; 2]) {
    let mut rng = SeededRng(start);
    let [z, data, message] = [z_length, length, before + hashed].map(|n| rng.bytes(n));
    let keys = oracle(&z, start, length);
    let expected: Vec<_> = data.iter().zip(keys).map(|(byte, t)| byte ^ t).collect();
    let digest = rustcrypto_sm3::Sm3::digest(&message);
    for backend in Backend::available() {
        let case = format!("{z_length} {start} {length} {before} {hashed} {backend:?}");
        let (mut stream, mut hasher) = with_backend(backend, || (KeyStream::new(&z), Sm3::new()));
        let mut out = data.clone();
        stream.seek(start);
        hasher.update(&message[..before]);
        stream.apply_and_hash(&mut out, &mut hasher, &message[before..]);
        assert!(out == expected, "{case}");
        assert_eq!(hasher.finalize(), digest, "{case}");
        assert_eq!(stream.current_pos::<u64>(), start + length as u64);
    }
}

#[test]
fn a_hash_beside_the_stream_may_be_longer_or_shorter() {
    // The stream ends in either half of a group of eight blocks, or after the last group.
    for length in [0, 5, 2047, 2048, 2304, 2560, 2700, 3841] {
        for hashed in [
            [0, 0],
            [7, 9],
            [0, 1024],
            [32, 2080],
            [63, 2304],
            [64, 4500],
        ] {
            check_with_hash(64, 992, length, hashed);
        }
    }
}

#[test]
fn a_hash_beside_the_stream_suits_any_counter_and_tail() {
    for (z_length, start) in [(0, 0), (51, 45), (52, 32 * 250), (62, LIMIT - 2500)] {
        check_with_hash(z_length, start, 2500, [1, 3000]);
    }
}

#[test]
fn a_read_past_the_limit_is_refused_and_changes_nothing() {
    let mut stream = KeyStream::new(b"z");
    stream.seek(LIMIT - 40);
    let mut data = [0; 41];
    assert!(stream.try_apply_keystream(&mut data).is_err());
    assert!(stream.try_write_keystream(&mut data).is_err());
    assert!(stream.check_remaining(usize::MAX).is_err());
    assert_eq!(data, [0; 41]);

    stream.apply_keystream(&mut data[..40]);
    assert_eq!(data[..40], oracle(b"z", LIMIT - 40, 40));
    assert!(stream.try_apply_keystream(&mut []).is_ok());
    assert!(stream.try_apply_keystream(&mut [0]).is_err());
}

#[test]
fn a_seek_outside_the_stream_is_refused_and_changes_nothing() {
    let mut stream = KeyStream::new(b"z");
    stream.seek(LIMIT);
    assert!(stream.try_seek(LIMIT + 1).is_err());
    assert!(stream.try_seek(u128::MAX).is_err());
    assert!(stream.try_seek(-1).is_err());
    assert!(stream.try_current_pos::<u32>().is_err());
    assert_eq!(stream.current_pos::<u64>(), LIMIT);
}

#[test]
fn a_dropped_stream_leaves_no_state_input_or_output() {
    let z = SeededRng(2).bytes(64 + 56);
    let mut stream = KeyStream::new(&z);
    stream.apply_keystream(&mut [0; 255]);
    assert_wiped(stream, &[&state_after(&z), &z[64..], &oracle(&z, 0, 256)]);
}

#[test]
fn a_stream_s_debug_shows_no_state() {
    let stream: &(dyn std::fmt::Debug + Send + Sync) = &KeyStream::new(b"z");
    assert_eq!(format!("{stream:#?}"), "KeyStream { .. }");
}

proptest! {
    #![proptest_config(testkit::proptest_config(24))]

    #[test]
    fn any_reads_and_seeks_follow_the_definition(
        z in vec(any::<u8>(), 0..131),
        steps in vec(
            (option::weighted(0.2, 0..LIMIT / 2), prop_oneof![0..70usize, 0..3000usize]),
            1..8,
        ),
    ) {
        let mut streams: Vec<_> = Backend::available()
            .map(|backend| with_backend(backend, || KeyStream::new(&z)))
            .collect();
        let mut position = 0;
        for (seek, length) in steps {
            position = seek.unwrap_or(position);
            let data = SeededRng(position).bytes(length);
            let keys = oracle(&z, position, length);
            let expected: Vec<_> = data.iter().zip(keys).map(|(byte, key)| byte ^ key).collect();
            for stream in &mut streams {
                if seek.is_some() {
                    stream.seek(position);
                }
                let (mut in_place, mut copied) = (data.clone(), vec![0xaa; length]);
                stream.clone().apply_keystream_b2b(&data, &mut copied);
                stream.apply_keystream(&mut in_place);
                prop_assert!(in_place == expected && copied == expected);
            }
            position += length as u64;
        }
    }
}
