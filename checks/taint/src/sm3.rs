//! SM3 and what is built on it.

use crate::secrets::{Operation, Secrets};
use core::{array, hint::black_box};
use shangmi_sm3::{
    Backend, Digest, HmacSm3, Sm3,
    digest::{KeyInit, Mac},
    hash_many, hmac_many,
    internal::{LANES, compress_words, with_backend},
};
use sm_kdf::{
    HkdfSm3, KeyStream,
    cipher::{StreamCipher, StreamCipherSeek},
};

pub(crate) const OPERATIONS: &[Operation<Backend>] = &[
    ("hash", |b, secrets| with_backend(b, || hash(secrets))),
    ("many", |b, secrets| with_backend(b, || many(secrets))),
    ("words", words),
    ("kdf", |b, secrets| with_backend(b, || kdf(secrets))),
    ("kdf-beside-hash", |b, secrets| {
        with_backend(b, || kdf_beside_hash(secrets))
    }),
    ("hmac", |b, secrets| with_backend(b, || hmac(secrets))),
    ("hkdf-pbkdf2", |b, secrets| {
        with_backend(b, || hkdf_pbkdf2(secrets))
    }),
];

fn hash(secrets: &mut Secrets) {
    let mut buffer = [0; 1000];
    for len in secrets.lengths(&[1, 60, 400], &[55, 56, 64, 128, 1000]) {
        let (head, tail) = secrets.fill(&mut buffer[..len]).split_at(len / 7);
        let hasher = Sm3::new().chain_update(head);
        black_box(hasher.chain_update(tail).finalize());
    }
}

fn many(secrets: &mut Secrets) {
    let (bytes, mut digests) = (secrets.array::<400>(), [[0; 32]; 35]);
    let messages: [&[u8]; 35] = array::from_fn(|i| &bytes[i..6 * i + 40]);
    for count in secrets.lengths(&[4, 18, 26], &[1, 2, 3, 8, 16, 35]) {
        hash_many(&messages[..count], &mut digests[..count]).unwrap();
        black_box(&digests);
    }
    // Messages of one length, with and without a last block that is all padding.
    for (count, len) in secrets
        .lengths(&[32, 4], &[1, 9, 35])
        .zip([128, 20, 60, 60, 200])
    {
        let messages: [&[u8]; 35] = array::from_fn(|i| &bytes[i..i + len]);
        hmac_many(&bytes[..len], &messages[..count], &mut digests[..count]).unwrap();
        black_box(&digests);
    }
}

/// The lanes in which SM2 derives its nonces.
fn words(backend: Backend, secrets: &mut Secrets) {
    let mut row = |_| [(); LANES].map(|()| u32::from_ne_bytes(secrets.array()));
    let (mut state, block) = (array::from_fn(&mut row), array::from_fn(&mut row));
    for count in secrets.lengths(&[4, 8], &[1, LANES]) {
        compress_words(backend, count, &mut state, &block);
        black_box(&state);
    }
}

fn kdf(secrets: &mut Secrets) {
    let (z, mut out) = (secrets.array::<128>(), [0; 9000]);
    // The counter starts a block, lies across two words, and lies across two blocks.
    for z_len in secrets.lengths(&[64, 62], &[1, 33, 52, 128]) {
        for len in secrets.lengths(&[128, 600, 2240], &[1, 32, 256, 9000]) {
            sm_kdf::derive(&z[..z_len], &mut out[..len]).unwrap();
            black_box(&out);
        }
        let mut stream = KeyStream::new(&z[..z_len]);
        stream.seek(45);
        stream.apply_keystream(secrets.fill(&mut out[..100]));
        black_box(&out);
    }
}

fn kdf_beside_hash(secrets: &mut Secrets) {
    let (z, message, mut out) = (secrets.array::<64>(), secrets.array::<3000>(), [0; 3000]);
    for len in secrets.lengths(&[2048], &[100, 3000]) {
        let (out, mut hasher) = (
            secrets.fill(&mut out[..len]),
            Sm3::new_with_prefix(&z[..32]),
        );
        KeyStream::new(&z).apply_and_hash(out, &mut hasher, &message[..len]);
        black_box((out, hasher.finalize()));
    }
}

fn hmac(secrets: &mut Secrets) {
    let (key, message) = (secrets.array::<100>(), secrets.array::<100>());
    for len in secrets.lengths(&[16, 100], &[64]) {
        let mac = HmacSm3::new_from_slice(&key[..len]).unwrap();
        let tag = mac.chain_update(message).finalize();
        // `Mac::verify` is this comparison, and then a branch on the verdict.
        black_box(tag == black_box(tag.clone()));
    }
}

fn hkdf_pbkdf2(secrets: &mut Secrets) {
    let (secret, salt, mut out) = (secrets.array::<20>(), secrets.array::<16>(), [0; 70]);
    let hkdf = HkdfSm3::new(Some(&salt), &secret);
    hkdf.expand(b"info", &mut out).unwrap();
    black_box(&out);
    sm_kdf::pbkdf2_sm3(&secret, &salt, 3, &mut out).unwrap();
    black_box(&out);
}
