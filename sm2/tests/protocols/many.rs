//! Each `_many` call gives what a loop over the single call gives, on every back end.

use crate::common::{
    FORMATS, decrypting_key, k_with_a_zero_first_byte, secret_key, stuck_rngs, zero_key,
};
use shangmi_sm2::{
    AffinePoint, Backend, NonZeroScalar, ProjectivePoint, Scalar, SecretKey,
    dsa::{
        Signature, SigningKey, VerifyingKey, sign_many,
        signature::{Signer, Verifier},
        verify_many,
    },
    ecdh::{diffie_hellman, diffie_hellman_many},
    elliptic_curve::{
        Group, PrimeField, ops::Reduce, point::AffineCoordinates, rand_core::TryCryptoRng,
    },
    internal::with_backend,
    pke::{DecryptingKey, EncryptingKey, Error, Format, decrypt_many, encrypt_many},
    public_key_many,
};
use shangmi_sm3::{Digest, Sm3};
use std::{cell::Cell, fmt::Debug};
use testkit::{FailingRng, FixedRng, SeededRng};

/// Checks `many` on each count of items, which it is given, against the start of `expected`.
#[track_caller]
fn check<T: Debug + PartialEq>(counts: &[usize], expected: &[T], many: impl Fn(usize) -> Vec<T>) {
    for backend in Backend::available() {
        for &count in counts {
            let found = with_backend(backend, || many(count));
            assert_eq!(found, expected[..count], "{count} on {backend:?}");
        }
    }
}

fn check_public_keys(keys: &[SecretKey], counts: &[usize]) {
    let expected: Vec<_> = keys.iter().map(SecretKey::public_key).collect();
    check(counts, &expected, |n| public_key_many(&keys[..n]).collect());
}

fn check_ecdh(items: &[(NonZeroScalar, AffinePoint)], counts: &[usize]) {
    let x = |secret: shangmi_sm2::ecdh::SharedSecret| *secret.raw_secret_bytes();
    let expected: Vec<_> = items.iter().map(|(d, p)| x(diffie_hellman(d, p))).collect();
    check(counts, &expected, |n| {
        let items = items[..n].iter().map(|(d, point)| (d, point));
        diffie_hellman_many(items).map(x).collect()
    });
}

/// Returns the verdicts.
fn check_verify(items: &[(VerifyingKey, Vec<u8>, Signature)], counts: &[usize]) -> Vec<bool> {
    let items = || items.iter().map(|(key, msg, sig)| (key, &msg[..], sig));
    let expected: Vec<_> = items().map(|(k, m, s)| k.verify(m, s).is_ok()).collect();
    check(counts, &expected, |n| {
        verify_many(items().take(n)).map(|v| v.is_ok()).collect()
    });
    expected
}

/// Also checks that `rng` ends in the state in which the loop leaves it.
fn check_encrypt<R: TryCryptoRng + Clone + Debug>(
    rng: &R,
    format: Format,
    items: &[(&EncryptingKey, &[u8])],
) -> Vec<Result<Vec<u8>, Error>> {
    let mut after = rng.clone();
    let encrypt = |(key, msg): &(&EncryptingKey, &[u8])| key.encrypt_as(&mut after, format, msg);
    let expected: Vec<_> = items.iter().map(encrypt).collect();
    check(&[items.len()], &expected, |_| {
        let mut rng = rng.clone();
        let found = encrypt_many(&mut rng, format, items.iter().copied()).collect();
        assert_eq!(format!("{rng:?}"), format!("{after:?}"));
        found
    });
    expected
}

fn check_decrypt(format: Format, items: &[(&DecryptingKey, &[u8])]) -> Vec<Result<Vec<u8>, Error>> {
    let expected: Vec<_> = items.iter().map(|(k, c)| k.decrypt_as(format, c)).collect();
    check(&[items.len()], &expected, |_| {
        decrypt_many(format, items.iter().copied()).collect()
    });
    expected
}

/// All six calls, on distinct keys and IDs and on lengths around the edges of SM3's blocks.
fn check_counts(counts: &[usize]) {
    let (rng, most) = (&mut SeededRng(13), *counts.iter().max().unwrap());
    let keys: Vec<_> = (0..most as u64).map(secret_key).collect();
    let lengths = [32, 1, 23, 24, 0, 33, 55, 56, 87, 88, 700];
    let messages: Vec<_> = (0..most).map(|i| rng.bytes(lengths[i % 11])).collect();
    check_public_keys(&keys, counts);

    let points = keys.iter().rev().map(|key| *key.public_key().as_affine());
    let scalars = keys.iter().map(SecretKey::to_nonzero_scalar);
    check_ecdh(&scalars.zip(points).collect::<Vec<_>>(), counts);

    let signer = |(i, key)| SigningKey::with_id_bytes(&rng.bytes(i), key).unwrap();
    let signers: Vec<_> = keys.iter().enumerate().map(signer).collect();
    let items = || signers.iter().zip(messages.iter().map(Vec::as_slice));
    let signatures: Vec<Signature> = items().map(|(key, msg)| key.sign(msg)).collect();
    check(counts, &signatures, |n| {
        sign_many(items().take(n)).collect()
    });

    // Every fifth signature is that of another item.
    let signed = items().enumerate().map(|(i, (key, msg))| {
        let signature = signatures[i - usize::from(i % 5 == 4)];
        (key.verifying_key().clone(), msg.to_vec(), signature)
    });
    let verdicts = check_verify(&signed.collect::<Vec<_>>(), counts);
    assert!((0..most).all(|i| verdicts[i] == (i % 5 != 4)));

    let keys: Vec<_> = keys.into_iter().map(DecryptingKey::new).collect();
    for &count in counts {
        let format = FORMATS[count % FORMATS.len()];
        let senders = keys.iter().map(DecryptingKey::encrypting_key);
        let items: Vec<_> = senders.zip(&messages).map(|(k, m)| (k, &m[..])).collect();
        let sealed = check_encrypt(rng, format, &items[..count]);
        let sealed = sealed.iter().map(|c| c.as_deref().unwrap_or_default());
        let opened = check_decrypt(format, &keys.iter().zip(sealed).collect::<Vec<_>>());
        for (opened, msg) in opened.iter().zip(&messages) {
            assert_eq!(opened.as_ref().ok(), (!msg.is_empty()).then_some(msg));
        }
    }
}

#[test]
fn a_few_counts_match_the_single_calls() {
    check_counts(&[0, 1, 2, 3, 6, 11]);
}

#[test]
fn long_every_count_up_to_five_vectors_matches_the_single_calls() {
    check_counts(&(4..=40).chain([67]).collect::<Vec<_>>());
}

/// The scalars whose last addition comes closest to an exceptional one, and 0.
fn hostile_keys() -> Vec<SecretKey> {
    let small = [1_u64, 2, 3, 15, 16, 17, 30, 63, 64, 126].map(Scalar::from);
    let scalars = small.into_iter().flat_map(|k| [k, -k]);
    let keys = scalars.map(|k| SecretKey::from_bytes(&k.to_repr()).unwrap());
    keys.chain([zero_key()]).collect()
}

#[test]
fn long_scalars_near_zero_and_the_identity_spoil_no_lane() {
    let mut keys = hostile_keys();
    let g = ProjectivePoint::GENERATOR;
    let points = [g, ProjectivePoint::IDENTITY, -g, g.double(), g + g + g];
    // Each turn moves every item to the next lane.
    for turn in 0..8 {
        keys.rotate_left(1);
        check_public_keys(&keys, &[keys.len()]);
        let points = points.iter().cycle().map(ProjectivePoint::to_affine);
        let scalars = keys.iter().map(SecretKey::to_nonzero_scalar);
        let mut items: Vec<_> = scalars.zip(points.skip(turn)).collect();
        items.push((secret_key(1).to_nonzero_scalar(), AffinePoint::GENERATOR));
        check_ecdh(&items, &[items.len()]);
    }
}

/// With t = r + s, the key m·G makes t·P and s·G equal if s = m·t, and opposite if s = −m·t.
#[test]
fn long_equal_and_opposite_halves_of_a_verification_spoil_no_lane() {
    let honest = SigningKey::new("", &secret_key(1)).unwrap();
    let mut items = vec![(honest.verifying_key().clone(), vec![], honest.sign(b"")); 3];
    for m in [2_u64, 3, 16].map(Scalar::from) {
        let point = ProjectivePoint::mul_by_generator(&m).to_affine();
        let key = VerifyingKey::from_affine("", point).unwrap();
        let e = Scalar::reduce(&Sm3::digest(key.za()));
        let r = e + Scalar::reduce(&point.x());
        // The last of these has t = 0.
        let ratios = [m, -m].map(|m| m * (Scalar::ONE - m).invert().unwrap());
        for s in [r * ratios[0], r * ratios[1], -r] {
            let signature = Signature::from_scalars(r, s).unwrap();
            items.push((key.clone(), vec![], signature));
        }
    }
    for _ in 0..8 {
        items.rotate_left(1);
        let verdicts = check_verify(&items, &[items.len()]);
        assert_eq!(verdicts.iter().filter(|&&valid| valid).count(), 3);
    }
}

#[test]
fn long_keys_that_are_small_multiples_of_g_verify_in_every_lane() {
    let signers = hostile_keys();
    let signers = signers.iter().flat_map(|key| SigningKey::new("", key));
    let signed = signers.map(|key| (key.verifying_key().clone(), vec![], key.sign(b"")));
    let mut items: Vec<_> = signed.collect();
    for _ in 0..8 {
        items.rotate_left(1);
        assert!(!check_verify(&items, &[items.len()]).contains(&false));
    }
}

#[test]
fn a_zero_key_stream_redraws_as_the_loop_does() {
    let key = decrypting_key(1);
    let items = [(key.encrypting_key(), &b"a"[..]); 4];
    for position in [0, 2, 3] {
        let mut draws = SeededRng(5).bytes(32 * 5);
        draws[32 * position..][..32].copy_from_slice(&k_with_a_zero_first_byte());
        let sealed = check_encrypt(&FixedRng::new(&draws), Format::default(), &items);
        assert!(sealed.iter().all(|c| c.as_ref().unwrap()[97] != b'a'));
    }
}

#[test]
fn a_broken_rng_a_bad_key_or_a_bad_ciphertext_fails_its_own_item() {
    let (key, zero, format) = (
        decrypting_key(1),
        DecryptingKey::new(zero_key()),
        FORMATS[0],
    );
    let (good, bad) = (key.encrypting_key(), zero.encrypting_key());
    let items: [(_, &[u8]); 4] = [(good, b"one"), (bad, b"two"), (good, b""), (good, b"four")];
    let refusals = [
        Error::Rng,
        Error::InvalidKey,
        Error::EmptyMessage,
        Error::Rng,
    ]
    .map(Err);
    assert_eq!(check_encrypt(&FailingRng, format, &items), refusals);
    for rng in stuck_rngs() {
        assert_eq!(check_encrypt(&rng, format, &items), refusals);
    }

    let sealed = check_encrypt(&SeededRng(2), format, &items)
        .remove(0)
        .unwrap();
    let flipped = [1, 70, 98].map(|i| {
        let mut bytes = sealed.clone();
        bytes[i] ^= 1;
        bytes
    });
    let mut items = vec![(&zero, &sealed[..]), (&key, &sealed[..97]), (&key, &sealed)];
    items.extend(flipped.iter().map(|bytes| (&key, &bytes[..])));
    let expected = [
        Err(Error::InvalidKey),
        Err(Error::Malformed),
        Ok(b"one".to_vec()),
        Err(Error::InvalidPoint),
        Err(Error::Decryption),
        Err(Error::Decryption),
    ];
    assert_eq!(check_decrypt(format, &items), expected);
}

#[test]
fn long_a_long_message_among_short_ones_or_among_its_like_matches_the_single_call() {
    let (key, long) = (decrypting_key(1), SeededRng(3).bytes(70_000));
    for lengths in [
        [5, 70_000, 40, 9, 1],
        [70_000, 69_000, 68_000, 67_000, 66_000],
    ] {
        let items = lengths.map(|len| (key.encrypting_key(), &long[..len]));
        let sealed = check_encrypt(&SeededRng(4), Format::Asn1, &items);
        let sealed: Vec<_> = sealed.iter().flatten().map(|c| (&key, &c[..])).collect();
        let opened = check_decrypt(Format::Asn1, &sealed);
        assert_eq!(opened, lengths.map(|len| Ok(long[..len].to_vec())));
    }
}

#[test]
fn an_iterator_is_lazy_and_knows_its_length() {
    let (key, read) = (secret_key(1), Cell::new(0));
    let keys = std::iter::repeat_n(&key, 1000).inspect(|_| read.set(read.get() + 1));
    let mut public_keys = public_key_many(keys);
    assert_eq!((read.get(), public_keys.size_hint().0), (0, 1000));
    assert_eq!(public_keys.next(), Some(key.public_key()));
    assert!(read.get() <= 32);
    assert_eq!(public_keys.size_hint(), (999, Some(999)));
}
