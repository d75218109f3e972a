//! Encryption and decryption in constant memory.

use crate::common::{
    STREAMED, decrypting_key, encryption_cases, format_of, k_with_a_zero_first_byte, key_of,
    plaintext_of, stuck_rngs,
};
use proptest::prelude::*;
use shangmi_sm2::{
    elliptic_curve::rand_core::TryCryptoRng,
    pke::{
        C1Form, DecryptingKey, Error, Format, Mode, convert,
        hazmat::{Decryptor, decrypt_unverified},
        stream::{self, Encryptor, MAX_OVERHEAD},
    },
};
use std::io::{self, ErrorKind, Read};
use testkit::{FailingRng, FixedRng, SeededRng, proptest_config};

/// Cuts `data` into pieces whose sizes cycle through `sizes`, which are not all zero.
fn pieces<'a>(mut data: &'a [u8], sizes: &[usize]) -> Vec<&'a [u8]> {
    let next = |&size: &usize| {
        let size = size.min(data.len());
        (!data.is_empty()).then(|| data.split_off(..size).unwrap())
    };
    sizes.iter().cycle().map_while(next).collect()
}

fn encrypt(key: &DecryptingKey, rng: impl TryCryptoRng, msg: &[&[u8]]) -> Result<Vec<u8>, Error> {
    let (mut encryptor, mut all) = (Encryptor::new(key.encrypting_key(), rng), Vec::new());
    for piece in msg {
        all.extend(encryptor.update(piece, &mut vec![0; piece.len() + MAX_OVERHEAD])?);
    }
    all.extend(encryptor.finish(&mut [0; MAX_OVERHEAD])?);
    Ok(all)
}

fn decrypt(key: &DecryptingKey, ciphertext: &[&[u8]]) -> Result<Vec<u8>, Error> {
    let (mut decryptor, mut all) = (Decryptor::new(key), Vec::new());
    for piece in ciphertext {
        all.extend(decryptor.update(piece, &mut vec![0; piece.len()])?);
    }
    decryptor.finish().map(|()| all)
}

fn one_shot(key: &DecryptingKey, rng: &mut impl TryCryptoRng, msg: &[u8]) -> Vec<u8> {
    key.encrypting_key().encrypt_as(rng, STREAMED, msg).unwrap()
}

proptest! {
    #![proptest_config(proptest_config(64))]

    #[test]
    fn any_chunking_gives_the_bytes_of_the_one_shot_calls(
        seed: u64,
        len in prop_oneof![1..70usize, 70..3000usize],
        mut sizes in prop::collection::vec(prop_oneof![0..40usize, 0..700usize], 0..6),
    ) {
        sizes.push(1);
        let (key, msg) = (decrypting_key(1), SeededRng(!seed).bytes(len));
        let expected = one_shot(&key, &mut SeededRng(seed), &msg);
        prop_assert_eq!(&encrypt(&key, SeededRng(seed), &pieces(&msg, &sizes)).unwrap(), &expected);
        let compressed = Format::Plain(Mode::C1C2C3, C1Form::Compressed);
        for ciphertext in [convert(&expected, STREAMED, compressed).unwrap(), expected] {
            prop_assert_eq!(&decrypt(&key, &pieces(&ciphertext, &sizes)).unwrap(), &msg);
        }
    }
}

#[test]
fn pieces_of_kilobytes_may_start_anywhere_in_the_key_stream() {
    let (key, msg) = (decrypting_key(1), SeededRng(2).bytes(30_000));
    let expected = one_shot(&key, &mut SeededRng(3), &msg);
    for sizes in [[5, 20_000], [479, 8193], [8192, 2049]] {
        assert!(encrypt(&key, SeededRng(3), &pieces(&msg, &sizes)).unwrap() == expected);
        assert!(decrypt(&key, &pieces(&expected, &sizes)).unwrap() == msg);
    }
}

#[test]
fn every_c1c2c3_vector_gets_its_verdict_byte_by_byte() {
    let mut count = 0;
    for case in encryption_cases() {
        let Format::Plain(Mode::C1C2C3, form) = format_of(&case) else {
            continue;
        };
        let prefix: &[u8] = if form == C1Form::Bare { &[4] } else { &[] };
        let ciphertext = [prefix, &case.bytes("ciphertext")].concat();
        let result = decrypt(&key_of(&case), &pieces(&ciphertext, &[1]));
        assert_eq!(result.ok(), plaintext_of(&case), "{}", case.id());
        count += 1;
    }
    assert!(count > 20);
}

#[test]
fn nothing_is_emitted_before_32_bytes() {
    let key = decrypting_key(2);
    let mut encryptor = Encryptor::new(key.encrypting_key(), SeededRng(3));
    assert_eq!(encryptor.update(&[1; 31], &mut []), Ok(&[][..]));
    assert_eq!(encryptor.update(&[1], &mut [0; 97]).unwrap().len(), 97);
}

#[test]
fn an_all_zero_key_stream_is_redrawn_only_if_the_message_ends_within_it() {
    let key = decrypting_key(1);
    let (bad_k, good_k) = (k_with_a_zero_first_byte(), [1; 32]);
    let both = || FixedRng::new(&[bad_k, good_k].concat());
    let expected = one_shot(&key, &mut FixedRng::new(&good_k), b"a");
    assert_eq!(encrypt(&key, both(), &[b"a"]), Ok(expected));
    let expected = one_shot(&key, &mut FixedRng::new(&bad_k), b"ab");
    assert_eq!(encrypt(&key, both(), &[b"a", b"b"]), Ok(expected));
}

#[test]
fn an_empty_message_or_a_broken_rng_is_an_error() {
    let key = decrypting_key(4);
    assert_eq!(encrypt(&key, SeededRng(0), &[]), Err(Error::EmptyMessage));
    assert_eq!(
        encrypt(&key, SeededRng(0), &[b""]),
        Err(Error::EmptyMessage)
    );
    for msg in [&[1][..], &[1; 40]] {
        assert_eq!(encrypt(&key, FailingRng, &[msg]), Err(Error::Rng));
        for rng in stuck_rngs() {
            assert_eq!(encrypt(&key, rng, &[msg]), Err(Error::Rng));
        }
    }
}

#[test]
fn a_call_with_too_small_a_buffer_can_be_repeated() {
    let (key, msg, mut out) = (decrypting_key(5), [6; 40], [0; 137]);
    let expected = one_shot(&key, &mut SeededRng(7), &msg);
    let mut encryptor = Encryptor::new(key.encrypting_key(), SeededRng(7));
    assert_eq!(
        encryptor.update(&msg, &mut out[..104]),
        Err(Error::BufferTooSmall)
    );
    assert_eq!(
        encryptor.update(&msg, &mut out[..105]),
        Ok(&expected[..105])
    );
    assert_eq!(encryptor.finish(&mut out[..31]), Err(Error::BufferTooSmall));

    let mut decryptor = Decryptor::new(&key);
    assert_eq!(
        decryptor.update(&expected, &mut out[1..]),
        Err(Error::BufferTooSmall)
    );
    assert_eq!(decryptor.update(&expected, &mut out), Ok(&msg[..]));
    assert_eq!(decryptor.finish(), Ok(()));
}

#[test]
fn a_stream_cut_at_any_point_is_refused() {
    let key = decrypting_key(8);
    let ciphertext = one_shot(&key, &mut SeededRng(9), b"abc");
    for len in 0..ciphertext.len() {
        assert!(decrypt(&key, &[&ciphertext[..len]]).is_err(), "{len}");
    }
}

#[test]
fn after_a_bad_c1_every_call_fails_and_writes_nothing() {
    let (key, mut out) = (decrypting_key(10), [0; 200]);
    let mut decryptor = Decryptor::new(&key);
    let good = one_shot(&key, &mut SeededRng(11), b"abc");
    for input in [&[4; 200][..], &[], &good] {
        assert_eq!(decryptor.update(input, &mut out), Err(Error::InvalidPoint));
    }
    assert_eq!(
        (decryptor.finish(), out),
        (Err(Error::InvalidPoint), [0; 200])
    );
}

/// Interrupts every other read, and fails with `end` once `data` runs out, if that is given.
struct Flaky<'a> {
    data: &'a [u8],
    interrupt: bool,
    end: Option<ErrorKind>,
}

impl<'a> Flaky<'a> {
    fn new(data: &'a [u8], end: Option<ErrorKind>) -> Self {
        let interrupt = false;
        Self {
            data,
            interrupt,
            end,
        }
    }
}

impl Read for Flaky<'_> {
    fn read(&mut self, buf: &mut [u8]) -> io::Result<usize> {
        self.interrupt ^= true;
        match self.end {
            _ if self.interrupt => Err(ErrorKind::Interrupted.into()),
            Some(kind) if self.data.is_empty() => Err(kind.into()),
            _ => self.data.read(buf),
        }
    }
}

#[test]
fn the_io_drivers_match_the_one_shot_calls_across_interruptions() {
    let (key, msg) = (decrypting_key(12), SeededRng(13).bytes(40_000));
    let (mut ciphertext, mut plaintext) = (Vec::new(), Vec::new());
    let reader = Flaky::new(&msg, None);
    let len = stream::encrypt(
        key.encrypting_key(),
        &mut SeededRng(14),
        reader,
        &mut ciphertext,
    );
    assert_eq!(len.unwrap(), 40_000);
    assert_eq!(ciphertext, one_shot(&key, &mut SeededRng(14), &msg));
    let len = decrypt_unverified(&key, Flaky::new(&ciphertext, None), &mut plaintext);
    assert_eq!((len.unwrap(), plaintext), (40_000, msg));
}

#[test]
fn the_io_drivers_pass_on_every_kind_of_failure() {
    let (key, rng) = (decrypting_key(15), &mut SeededRng(16));
    let (sender, ciphertext) = (key.encrypting_key(), one_shot(&key, rng, &[1; 50]));
    let kind = |result: io::Result<u64>| result.unwrap_err().kind();
    let ours = |result: io::Result<u64>| result.unwrap_err().downcast::<Error>().unwrap();

    let broken = || Flaky::new(&ciphertext, Some(ErrorKind::TimedOut));
    assert_eq!(
        kind(stream::encrypt(sender, rng, broken(), io::sink())),
        ErrorKind::TimedOut
    );
    assert_eq!(
        kind(decrypt_unverified(&key, broken(), io::sink())),
        ErrorKind::TimedOut
    );

    let (input, full) = (&ciphertext[..], &mut [0; 10][..]);
    assert_eq!(
        kind(stream::encrypt(sender, rng, input, &mut *full)),
        ErrorKind::WriteZero
    );
    assert_eq!(
        kind(decrypt_unverified(&key, input, full)),
        ErrorKind::WriteZero
    );

    assert_eq!(
        ours(stream::encrypt(sender, rng, io::empty(), io::sink())),
        Error::EmptyMessage
    );
    assert_eq!(
        ours(decrypt_unverified(&key, io::empty(), io::sink())),
        Error::Malformed
    );
    assert_eq!(
        ours(decrypt_unverified(&key, &input[..140], io::sink())),
        Error::Decryption
    );
}
