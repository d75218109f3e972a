//! The calls for many streams, messages and sectors, against the reference applied to each.

use crate::{ciphers, noise, reference::Reference};
use shangmi_sm4::aead::consts::{U4, U7, U12, U13, U16};
use shangmi_sm4::cipher::{Array, KeyInit};
use shangmi_sm4::{Ccm, Gcm, Message, Sm4CbcEnc, Sm4Ccm, Sm4Gcm, Sm4Xts, Sm4XtsGb, XtsError};

const KEY: [u8; 16] = *b"sixteen byte key";

/// `count` lengths below `bound`, with no pattern.
fn lengths(count: usize, bound: usize) -> Vec<usize> {
    let bytes = noise((count * bound) as u64, 2 * count);
    let length = |pair: &[u8; 2]| usize::from(u16::from_le_bytes(*pair)) % bound;
    bytes.as_chunks().0.iter().map(length).collect()
}

/// Lists of lengths in bytes, few enough for an emulator.
fn mixes() -> Vec<Vec<usize>> {
    vec![
        vec![],
        vec![37],
        vec![0, 48],
        vec![0; 5],
        vec![64; 64],
        // One outlasts the others, and two reach past the widest batch.
        vec![16, 4700, 0, 2048, 33, 2047],
        // Lanes are refilled, and more than one tile is gathered.
        lengths(150, 120),
    ]
}

/// Every count up to past the lanes, and some that pass CCM's window of 512.
fn more_mixes() -> impl Iterator<Item = Vec<usize>> {
    let counts = (0..=140).chain([511, 512, 513, 1100]);
    let short = counts.flat_map(|count| [vec![48; count], lengths(count, 100)]);
    short.chain([3, 4, 17, 70, 135].map(|count| lengths(count, 5000)))
}

fn cbc(lengths: Vec<usize>) {
    let inputs = (0..).zip(&lengths).map(|(i, n)| noise(i, 16 + n / 16 * 16));
    let inputs: Vec<_> = inputs.collect();
    let reference = Reference::new(&KEY);
    let encrypt = |input: &Vec<u8>| {
        let (iv, plaintext) = input.split_at(16);
        [iv, &reference.cbc(iv, plaintext)].concat()
    };
    let expected: Vec<_> = inputs.iter().map(encrypt).collect();
    for (backend, cipher) in ciphers(&KEY) {
        let mut buffers = inputs.clone();
        let streams = buffers.iter_mut().map(|buffer| {
            let (iv, blocks) = Array::slice_as_chunks_mut(buffer).0.split_at_mut(1);
            (iv[0], blocks)
        });
        let mut streams: Vec<_> = streams.collect();
        Sm4CbcEnc::encrypt_many(&cipher, &mut streams);
        for ((iv, _), expected) in streams.iter().zip(&expected) {
            assert_eq!(iv.0, *expected.last_chunk().unwrap(), "{backend:?}");
        }
        assert!(buffers == expected, "{backend:?} on {lengths:?}");
    }
}

/// Seals the messages, and opens them as they are and with every third one changed.
macro_rules! check_aead {
    ($type:ty, $seal:ident, $lengths:expr) => {
        let plaintexts: Vec<_> = (0..).zip($lengths).map(|(i, &n)| noise(i, n)).collect();
        let extra = noise(1, 2000);
        let reference = Reference::new(&KEY);
        let mut sealed = Vec::new();
        for (backend, cipher) in ciphers(&KEY) {
            let (aead, mut buffers) = (<$type>::from(cipher), plaintexts.clone());
            let messages = buffers.iter_mut().enumerate().map(|(i, buffer)| Message {
                nonce: Array::from_fn(|j| extra[i + j]),
                associated_data: &extra[i..][..[0, 13, 14, 15, 30, 0, 200][i % 7]],
                buffer,
                tag: Array::from_fn(|_| 0xa5),
            });
            let mut messages: Vec<_> = messages.collect();
            if sealed.is_empty() {
                let seal =
                    |m: &Message<_, _>| reference.$seal(&m.nonce, m.associated_data, m.buffer);
                sealed.extend(messages.iter().map(seal));
            }
            for is_changed in [|_| false, |i: usize| i % 3 == 1] {
                aead.encrypt_many(&mut messages).unwrap();
                for (i, message) in messages.iter_mut().enumerate() {
                    let (ciphertext, tag) = sealed[i].split_at(message.buffer.len());
                    assert!(message.buffer == ciphertext, "{backend:?} at {i}");
                    assert_eq!(
                        message.tag[..],
                        tag[..message.tag.len()],
                        "{backend:?} at {i}"
                    );
                    let mut bytes = message.buffer.iter_mut().chain(&mut message.tag);
                    *bytes.nth(i % (ciphertext.len() + 4)).unwrap() ^= u8::from(is_changed(i));
                }
                let tags: Vec<_> = messages.iter().map(|message| message.tag).collect();
                let mut verified: Vec<_> = (0..messages.len()).map(is_changed).collect();
                let any_changed = verified.contains(&true);
                assert_eq!(
                    aead.decrypt_many(&mut messages, &mut verified).is_err(),
                    any_changed
                );
                for (i, message) in messages.iter().enumerate() {
                    assert_eq!((verified[i], message.tag), (!is_changed(i), tags[i]));
                    let kept = plaintexts[i]
                        .iter()
                        .map(|byte| byte * u8::from(verified[i]));
                    assert!(
                        kept.eq(message.buffer.iter().copied()),
                        "{backend:?} at {i}"
                    );
                }
            }
        }
    };
}

fn gcm(lengths: Vec<usize>) {
    check_aead!(Sm4Gcm, gcm, &lengths);
}

fn gcm_of_other_sizes(lengths: Vec<usize>) {
    check_aead!(Gcm<U16, U12>, gcm, &lengths);
}

fn ccm(lengths: Vec<usize>) {
    check_aead!(Sm4Ccm, ccm, &lengths);
}

fn ccm_of_another_nonce_size(lengths: Vec<usize>) {
    check_aead!(Ccm<U16, U7>, ccm, &lengths);
}

macro_rules! mixes {
    ($($mode:ident)*) => {$(
        mod $mode {
            #[test]
            fn matches_the_reference_on_mixed_lengths() {
                super::mixes().into_iter().for_each(super::$mode);
            }

            #[test]
            fn long_matches_the_reference_at_every_count() {
                super::more_mixes().for_each(super::$mode);
            }
        }
    )*};
}

mixes!(cbc gcm gcm_of_other_sizes ccm ccm_of_another_nonce_size);

/// One message for each buffer, with nonces and tags of zeros.
fn plain_messages(buffers: &mut [Vec<u8>]) -> Vec<Message<'_, U13, U4>> {
    let messages = buffers.iter_mut().map(|buffer| Message {
        nonce: Array::default(),
        associated_data: b"",
        buffer,
        tag: Array::default(),
    });
    messages.collect()
}

#[test]
fn a_message_that_is_too_long_stops_all_encryption_and_only_its_own_decryption() {
    let ccm = Ccm::<U4, U13>::new(&KEY.into());
    for count in [2, 5] {
        let mut start = vec![vec![1; 40]; count];
        start[count - 1] = vec![1; 1 << 16];
        let mut buffers = start.clone();
        let mut messages = plain_messages(&mut buffers);
        assert!(ccm.encrypt_many(&mut messages).is_err());
        let is_untouched =
            |(m, start): (&Message<U13, U4>, &Vec<u8>)| m.buffer == start && m.tag == [0; 4];
        assert!(messages.iter().zip(&start).all(is_untouched));

        for message in messages[..count - 1].chunks_mut(1) {
            ccm.encrypt_many(message).unwrap();
        }
        let mut verified = vec![true; count];
        assert!(ccm.decrypt_many(&mut messages, &mut verified).is_err());
        assert_eq!(verified.iter().position(|&good| !good), Some(count - 1));
        assert!(buffers == start);
    }
}

#[test]
fn unequal_counts_of_messages_and_verdicts_are_refused_before_any_work() {
    let ccm = Ccm::<U4, U13>::new(&KEY.into());
    for verdicts in [0, 3, 5] {
        let (mut buffers, mut verified) = (vec![vec![1; 40]; 4], vec![true; verdicts]);
        let result = ccm.decrypt_many(&mut plain_messages(&mut buffers), &mut verified);
        assert!(result.is_err() && !verified.contains(&true));
        assert_eq!(buffers, [[1; 40]; 4]);
    }
}

fn sectors(first: u128, size: usize, count: usize) {
    let (plaintext, tweak_key) = (noise(size as u64, size * count), noise(2, 16));
    let (reference, tweaker) = (Reference::new(&KEY), Reference::new(&tweak_key));
    let [c_ieee, c_gb] = [false, true].map(|gb| {
        let sectors = plaintext.chunks(size).zip(0..).map(|(sector, i)| {
            reference.xts(&tweaker, gb, &first.wrapping_add(i).to_le_bytes(), sector)
        });
        sectors.collect::<Vec<_>>().concat()
    });
    for ((backend, one), (_, other)) in ciphers(&KEY).zip(ciphers(&tweak_key)) {
        let ieee = Sm4Xts::from_ciphers(one.clone(), other.clone());
        let (gb, mut data) = (Sm4XtsGb::from_ciphers(one, other), plaintext.clone());
        let case = format!("{backend:?} on {count} sectors of {size} bytes");
        ieee.encrypt_sectors(first, size, &mut data).unwrap();
        assert!(data == c_ieee, "{case}");
        ieee.decrypt_sectors(first, size, &mut data).unwrap();
        assert!(data == plaintext, "{case}");
        gb.encrypt_sectors(first, size, &mut data).unwrap();
        assert!(data == c_gb, "{case}");
        gb.decrypt_sectors(first, size, &mut data).unwrap();
        assert!(data == plaintext, "{case}");
    }
}

#[test]
fn sectors_match_the_reference_and_their_numbers_carry() {
    for (size, count) in [
        (512, 0),
        (512, 1),
        (512, 9),
        (520, 9),
        (16, 131),
        (17, 131),
        (2065, 2),
    ] {
        sectors(u128::from(u64::MAX) - 1, size, count);
    }
    sectors(u128::MAX - 1, 48, 4);
}

#[test]
fn long_sectors_match_the_reference_at_every_size_and_count() {
    (16..300)
        .chain((300..4200).step_by(53))
        .for_each(|size| sectors(7, size, 5));
    (1..=130).for_each(|blocks| sectors(7, 16 * blocks, 4));
    (0..=270).for_each(|count| sectors(7, 32 + count % 2, count));
    sectors(7, 512, 140);
}

#[test]
fn bad_sectors_are_refused_and_the_data_is_left() {
    let (ieee, gb) = (Sm4Xts::new(&[1; 32].into()), Sm4XtsGb::new(&[1; 32].into()));
    for (size, length, error) in [
        (0, 0, XtsError::TooShort),
        (0, 32, XtsError::TooShort),
        (15, 30, XtsError::TooShort),
        ((16 << 20) + 1, 0, XtsError::TooLong),
        (usize::MAX, 32, XtsError::TooLong),
        (512, 511, XtsError::PartialSector),
        (512, 1040, XtsError::PartialSector),
    ] {
        let mut data = vec![1; length];
        assert_eq!(ieee.encrypt_sectors(0, size, &mut data), Err(error));
        assert_eq!(ieee.decrypt_sectors(0, size, &mut data), Err(error));
        assert_eq!(gb.encrypt_sectors(0, size, &mut data), Err(error));
        assert_eq!(gb.decrypt_sectors(0, size, &mut data), Err(error));
        assert_eq!(data, vec![1; length]);
    }
}
