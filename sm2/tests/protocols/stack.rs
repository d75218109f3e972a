//! An operation on secrets leaves nothing of them on the stack.

use crate::common::{STREAMED, decrypting_key, secret_key};
use shangmi_sm2::{
    Backend, PublicKey, Scalar,
    dsa::{SigningKey, sign_many, signature::Signer},
    ecdh::{diffie_hellman, diffie_hellman_many},
    elliptic_curve::{PrimeField, ops::Reduce, point::AffineCoordinates},
    exchange::{Initiator, Party, Peer, Responder},
    internal::with_backend,
    pke::{Format, decrypt_many, encrypt_many, hazmat::Decryptor},
    public_key_many,
};
use shangmi_sm3::{Digest, Sm3};
use std::hint::black_box;
use testkit::{FixedRng, stack_left_by, stored};

/// Asserts that no word of `secrets` is left, in either byte order. Values that derive from them
/// have too many forms to look for, so nothing at all may be left below the callers' own frames.
#[track_caller]
fn assert_clean(secrets: &[Vec<u8>], mut operation: impl FnMut()) {
    const CALLERS: usize = 6 << 10;
    for backend in Backend::available() {
        let stack = with_backend(backend, || stack_left_by(&mut operation));
        let used: Vec<_> = (CALLERS..stack.len()).filter(|&i| stack[i] != 0).collect();
        assert!(!holds_any(&stack, secrets), "{backend:?}");
        // The clearing itself calls `memset`, which leaves a return address.
        assert!(used.len() <= 16, "{backend:?} reached {:?}", used.last());
    }
}

fn holds_any(stack: &[u8], secrets: &[Vec<u8>]) -> bool {
    let words = secrets.iter().flat_map(|secret| secret.as_chunks().0);
    let words = words.flat_map(|word| [u64::from_le_bytes(*word), u64::from_be_bytes(*word)]);
    let words: Vec<_> = words.collect();
    let mut found = stack
        .windows(8)
        .map(|w| u64::from_le_bytes(w.try_into().unwrap()));
    found.any(|word| word != 0 && words.contains(&word))
}

/// A scalar as a number, and as it lies in memory.
fn forms(scalars: &[Scalar]) -> Vec<Vec<u8>> {
    let both = |k: &Scalar| [k.to_repr().to_vec(), stored(*k)];
    scalars.iter().flat_map(both).collect()
}

fn coordinates(key: &PublicKey, k: Scalar) -> [Vec<u8>; 2] {
    let point = (key.to_projective() * k).to_affine();
    [point.x().to_vec(), point.y().to_vec()]
}

const K: [u8; 32] = *b"an ephemeral scalar of 32 bytes.";

fn k() -> Scalar {
    Scalar::from_repr(K.into()).unwrap()
}

#[test]
fn the_search_finds_a_secret_that_is_not_cleared() {
    let d = *secret_key(1).to_nonzero_scalar();
    let stack = stack_left_by(&mut || _ = black_box(&[*black_box(&d); 2]));
    assert!(holds_any(&stack, &forms(&[d])));
}

#[test]
fn signing_leaves_neither_key_nor_nonce() {
    let key = SigningKey::new("", &secret_key(1)).unwrap();
    let (d, (r, s)) = (**key.as_nonzero_scalar(), key.sign(b"").split_scalars());
    let nonce = *s + (*r + *s) * d;
    let e = Scalar::reduce(&Sm3::digest(key.za()));
    let x1 = (shangmi_sm2::ProjectivePoint::GENERATOR * nonce)
        .to_affine()
        .x();
    assert_eq!(*r, e + Scalar::reduce(&x1));
    let secrets = forms(&[d, nonce, nonce + *r, (d + Scalar::ONE).invert().unwrap()]);
    assert_clean(&secrets, || _ = black_box(key.sign(b"")));
    assert_clean(&secrets, || _ = sign_many([(&key, &b""[..]); 32]).count());
}

#[test]
fn encrypting_and_decrypting_leave_neither_scalar_nor_shared_point() {
    let (key, format, msg) = (decrypting_key(1), Format::default(), &[7; 3000][..]);
    let (sender, rng) = (key.encrypting_key(), &mut FixedRng::new(&K));
    let sealed = &sender.encrypt_as(rng, format, msg).unwrap()[..];
    let mut secrets = forms(&[**key.as_nonzero_scalar(), k()]);
    secrets.extend(coordinates(&secret_key(1).public_key(), k()));
    assert_clean(&secrets, || {
        _ = black_box(sender.encrypt_as(rng, format, msg))
    });
    assert_clean(&secrets, || _ = black_box(key.decrypt_as(format, sealed)));
    assert_clean(&secrets, || _ = black_box(key.decrypt_any(sealed)));
    let short = &sender.encrypt_as(rng, format, &msg[..32]).unwrap()[..];
    assert_clean(&secrets, || {
        _ = black_box(sender.encrypt_as(rng, format, &msg[..32]))
    });
    assert_clean(&secrets, || _ = black_box(key.decrypt_as(format, short)));
    assert_clean(&secrets, || {
        _ = encrypt_many(rng, format, [(sender, msg); 9]).count()
    });
    assert_clean(&secrets, || {
        _ = decrypt_many(format, [(&key, sealed); 9]).count()
    });
}

#[test]
fn the_end_of_a_stream_clears_what_its_pieces_left() {
    let (key, rng) = (decrypting_key(1), &mut FixedRng::new(&K));
    let sealed = key
        .encrypting_key()
        .encrypt_as(rng, STREAMED, &[7; 3000])
        .unwrap();
    let mut out = vec![0; sealed.len()];
    // The caller moves the decryptor into `finish`, so its own frame may keep a copy of any secret.
    assert_clean(&[], || {
        let mut decryptor = Decryptor::new(&key);
        decryptor.update(&sealed, &mut out).unwrap();
        decryptor.finish().unwrap();
    });
}

#[test]
fn key_agreement_leaves_no_private_key() {
    let (key, theirs) = (secret_key(1), secret_key(2).public_key());
    let (d, point) = (&key.to_nonzero_scalar(), theirs.as_affine());
    let mut secrets = forms(&[**d, k()]);
    // x is the result, which the caller moves about.
    secrets.extend(coordinates(&theirs, **d).into_iter().skip(1));
    assert_clean(&secrets, || _ = black_box(diffie_hellman(d, point)));
    assert_clean(&secrets, || {
        _ = diffie_hellman_many([(d, point); 9]).count()
    });
    assert_clean(&secrets, || _ = public_key_many([&key; 9]).count());
    assert_clean(&secrets, || _ = public_key_many([&key]).count());

    let (party, peer) = (
        Party::new("", &key).unwrap(),
        Peer::new("", &theirs).unwrap(),
    );
    let rng = &mut FixedRng::new(&K);
    assert_clean(&secrets, || {
        let (initiator, _) = Initiator::start(rng, &party, &peer).unwrap();
        initiator.finish_unconfirmed(&theirs, &mut [0; 16]).unwrap();
    });
    assert_clean(&secrets, || {
        let (responder, ..) = Responder::respond(rng, &party, &peer, &theirs).unwrap();
        responder.finish_unconfirmed(&mut [0; 1000]).unwrap();
    });
}
