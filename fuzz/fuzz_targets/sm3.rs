//! SM3, the calls for many and the KDF on every back end, against RustCrypto's SM3.

#![no_main]

use rustcrypto_sm3::Sm3 as Oracle;
use shangmi_fuzz::Input;
use shangmi_sm3::{
    Backend, Digest, HmacSm3, Sm3,
    digest::{KeyInit, Mac, common::hazmat::SerializableState},
    hash_many, hmac_many,
    internal::with_backend,
};
use sm_kdf::{
    KeyStream,
    cipher::{StreamCipher, StreamCipherSeek},
};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let input = &mut Input(data);
    input.pick(&[hash, many, kdf, saved_state, kdf_beside_hash])(input);
});

fn hash(input: &mut Input) {
    let (chunking, message) = (input.chunking(), input.message(2048));
    let expected = Oracle::digest(&message);
    for backend in Backend::available() {
        assert_eq!(expected, with_backend(backend, || Sm3::digest(&message)));
        let mut hasher = with_backend(backend, Sm3::new);
        for piece in chunking.ranges(message.len()) {
            hasher.update(&message[piece]);
        }
        assert_eq!(expected, hasher.finalize(), "{backend:?}");
    }
}

fn many(input: &mut Input) {
    let (key, count, one_length) = (input.field(), input.below(70), input.pick(&[false, true]));
    let mut messages: Vec<_> = (0..count).map(|_| input.message(400)).collect();
    if one_length && let Some(len) = messages.first().map(Vec::len) {
        for (message, fill) in messages.iter_mut().zip(0..) {
            message.resize(len, fill);
        }
    }
    // Each has an allocation of its own, so that the sanitizer sees a read past its end.
    let messages: Vec<Box<[u8]>> = messages.into_iter().map(Into::into).collect();
    let messages: Vec<&[u8]> = messages.iter().map(AsRef::as_ref).collect();
    let expected: Vec<_> = messages.iter().map(|m| Oracle::digest(m).0).collect();
    let mac = HmacSm3::new_from_slice(key).unwrap();
    let tag = |message| mac.clone().chain_update(message).finalize().into_bytes().0;
    let tags: Vec<_> = messages.iter().map(tag).collect();
    for backend in Backend::available() {
        let mut digests = vec![[0; 32]; messages.len()];
        with_backend(backend, || hash_many(&messages, &mut digests)).unwrap();
        assert_eq!(digests, expected, "{backend:?}");
        with_backend(backend, || hmac_many(key, &messages, &mut digests)).unwrap();
        assert_eq!(digests, tags, "{backend:?}");
    }
}

fn kdf(input: &mut Input) {
    const END: u64 = 32 * u32::MAX as u64;
    let (z, len, chunking) = (input.field(), input.below(2048), input.chunking());
    let offset = u64::from_le_bytes(input.array()) % (END + 1);
    let start = input.pick(&[0, offset, END - offset % 2048]);

    let prefix = Oracle::new_with_prefix(z);
    let counters = (start / 32 + 1..).map_while(|counter| u32::try_from(counter).ok());
    let blocks = counters.flat_map(|i| prefix.clone().chain_update(i.to_be_bytes()).finalize());
    let expected: Vec<u8> = blocks.skip(start as usize % 32).take(len).collect();

    for backend in Backend::available() {
        let mut stream = with_backend(backend, || KeyStream::new(z));
        stream.seek(start);
        let mut out = vec![0; len];
        if expected.len() < len {
            assert!(stream.try_apply_keystream(&mut out).is_err());
            assert_eq!(out, vec![0; len]);
            out.truncate(expected.len());
        }
        for piece in chunking.ranges(out.len()) {
            stream.apply_keystream(&mut out[piece]);
        }
        assert_eq!(out, expected, "{backend:?}");
        assert_eq!(stream.current_pos::<u64>(), start + out.len() as u64);
        if start == 0 {
            with_backend(backend, || sm_kdf::derive(z, &mut out)).unwrap();
            assert_eq!(out, expected, "{backend:?}");
        }
    }
}

/// The two together, as SM2 encryption runs them, against the two apart.
fn kdf_beside_hash(input: &mut Input) {
    let (z, len, before) = (input.field(), input.below(4096), input.below(64));
    let (start, message) = (u32::from_le_bytes(input.array()), input.message(4096));
    let (head, rest) = message.split_at(before.min(message.len()));
    for backend in Backend::available() {
        let (mut stream, mut hasher) = with_backend(backend, || (KeyStream::new(z), Sm3::new()));
        let (mut out, mut expected) = (vec![0; len], vec![0; len]);
        stream.seek(start);
        stream.clone().apply_keystream(&mut expected);
        hasher.update(head);
        stream.apply_and_hash(&mut out, &mut hasher, rest);
        assert_eq!(out, expected, "{backend:?}");
        assert_eq!(hasher.finalize(), Oracle::digest(&message), "{backend:?}");
    }
}

/// Any bytes as a serialized hasher, which then takes a message.
fn saved_state(input: &mut Input) {
    let message = input.message(200);
    let state = shangmi_sm3::digest::array::Array::from_fn(|_| input.byte());
    let (ours, theirs) = (Sm3::deserialize(&state), Oracle::deserialize(&state));
    assert_eq!(ours.is_ok(), theirs.is_ok());
    let (Ok(ours), Ok(theirs)) = (ours, theirs) else {
        return;
    };
    assert_eq!(ours.serialize(), state);
    let digest = ours.chain_update(&message).finalize();
    // The oracle's count of bits overflows past SM3's limit of 2⁵⁵ blocks.
    if u64::from_le_bytes(state[32..40].try_into().unwrap()) < 1 << 54 {
        assert_eq!(digest, theirs.chain_update(&message).finalize());
    }
}
