//! Secret types wipe their own memory on drop, and never print a secret.

use crate::common::{STREAMED, secret_key};
use rustcrypto_sm3::{Digest, Sm3};
use shangmi_sm2::{
    DEFAULT_ID, ProjectivePoint, PublicKey, Scalar, SecretKey,
    dsa::{PreparedVerifyingKey, SigningKey},
    ecdh::{EphemeralSecret, diffie_hellman, diffie_hellman_many},
    elliptic_curve::{Generate, PrimeField, ops::Reduce, point::AffineCoordinates},
    exchange::{Initiator, Party, Peer, Responder},
    pke::{DecryptingKey, hazmat::Decryptor, stream::Encryptor},
};
use shangmi_sm3::internal::{IV, compress};
use std::fmt::Debug;
use testkit::{FixedRng, assert_wiped, stored};

/// The ephemeral scalar in every test here.
const K: [u8; 32] = *b"an ephemeral scalar of 32 bytes.";
const MESSAGE: &[u8; 24] = b"a message held in secret";

fn scalar(key: &SecretKey) -> Scalar {
    *key.to_nonzero_scalar()
}

fn k() -> Scalar {
    Scalar::from_repr(K.into()).unwrap()
}

fn coordinates(point: ProjectivePoint) -> [[u8; 32]; 2] {
    let point = point.to_affine();
    [point.x().0, point.y().0]
}

/// The SM3 state after `blocks`, as it lies in memory.
fn midstate(blocks: &[u8]) -> Vec<u8> {
    let mut state = IV;
    compress(
        shangmi_sm3::Backend::detect(),
        &mut state,
        blocks.as_chunks().0,
    );
    state.iter().flat_map(|word| word.to_ne_bytes()).collect()
}

/// t = d + x̄·k, for the ephemeral key `K`.
fn exchange_scalar(key: &SecretKey) -> Scalar {
    let [mut x, _] = coordinates(ProjectivePoint::GENERATOR * k());
    x[..16].fill(0);
    x[16] |= 0x80;
    scalar(key) + Scalar::reduce(&shangmi_sm2::FieldBytes::from(x)) * k()
}

/// Both sides of an exchange between `key` and itself, with the ephemeral key `K`.
fn exchange(key: &SecretKey) -> (Party, Initiator, Responder, PublicKey, [u8; 32]) {
    let (party, rng) = (Party::new("", key).unwrap(), &mut FixedRng::new(&K));
    let peer = Peer::new("", &key.public_key()).unwrap();
    let (initiator, r_a) = Initiator::start(rng, &party, &peer).unwrap();
    let (responder, r_b, s_b) = Responder::respond(rng, &party, &peer, &r_a).unwrap();
    (party, initiator, responder, r_b, s_b)
}

/// An encryptor and a decryptor in the middle of `MESSAGE` twice over, under the ephemeral key `K`.
fn streams(key: &DecryptingKey) -> (Encryptor<FixedRng>, Decryptor) {
    let (sender, msg) = (key.encrypting_key(), MESSAGE.repeat(2));
    let mut encryptor = Encryptor::new(sender, FixedRng::new(&K));
    encryptor.update(MESSAGE, &mut []).unwrap();
    encryptor.update(MESSAGE, &mut [0; 200]).unwrap();
    let ciphertext = sender
        .encrypt_as(&mut FixedRng::new(&K), STREAMED, &msg)
        .unwrap();
    let mut decryptor = Decryptor::new(key);
    decryptor.update(&ciphertext, &mut [0; 200]).unwrap();
    (encryptor, decryptor)
}

#[test]
fn keys_are_wiped_on_drop() {
    let key = secret_key(1);
    let d = stored(scalar(&key));
    let inverse = stored((scalar(&key) + Scalar::ONE).invert().unwrap());
    // RFC 6979's first HMAC, as far as the message plays no part.
    let nonce_key = midstate(&[&[0x36; 64][..], &[1; 32], &[0], &key.to_bytes()].concat());
    assert_wiped(
        SigningKey::new(DEFAULT_ID, &key).unwrap(),
        &[&d, &inverse, &nonce_key],
    );
    assert_wiped(DecryptingKey::new(key.clone()), &[&d]);
    assert_wiped(exchange(&key).0, &[&d]);
}

#[test]
fn exchange_states_are_wiped_on_drop() {
    let key = secret_key(2);
    let (t, (_, initiator, responder, r_b, s_b)) = (exchange_scalar(&key), exchange(&key));
    let [x, y] = coordinates(ProjectivePoint::GENERATOR * (t * t));
    let s_a = exchange(&key).1.finish(&r_b, &s_b, &mut []).unwrap();
    assert_wiped(initiator, &[&stored(t)]);
    assert_wiped(responder, &[&x, &y, &s_a]);
}

#[test]
fn ecdh_secrets_are_wiped_on_drop() {
    let ephemeral = EphemeralSecret::generate_from_rng(&mut FixedRng::new(&K));
    let key = secret_key(3);
    let shared = diffie_hellman(key.to_nonzero_scalar(), ephemeral.public_key().as_affine());
    let [x, _] = coordinates(key.public_key().to_projective() * k());
    assert_wiped(ephemeral, &[&stored(k())]);
    assert_wiped(shared, &[&x]);
}

#[test]
fn an_iterator_that_is_dropped_half_way_wipes_the_shared_secrets_it_holds() {
    let d = secret_key(3).to_nonzero_scalar();
    let peers = [4, 5, 6].map(|seed| secret_key(seed).public_key());
    let [first, second, third] = peers.map(|peer| coordinates(peer.to_projective() * *d)[0]);
    let mut secrets = diffie_hellman_many(peers.iter().map(|peer| (&d, peer.as_affine())));
    assert_eq!(secrets.next().unwrap().raw_secret_bytes().0, first);
    assert_wiped(secrets, &[&second, &third]);
}

#[test]
fn streams_are_wiped_on_drop() {
    let key = secret_key(4);
    let z = coordinates(key.public_key().to_projective() * k());
    let head = Sm3::new_with_prefix(z.as_flattened())
        .chain_update([0, 0, 0, 1])
        .finalize();
    let kdf = midstate(z.as_flattened());
    let c3 = midstate(&[&z[0][..], MESSAGE, MESSAGE].concat());
    let buffered = &MESSAGE[8..];
    let (encryptor, decryptor) = streams(&DecryptingKey::new(key.clone()));
    assert_wiped(encryptor, &[MESSAGE, buffered, &z[1], &head, &kdf, &c3]);
    assert_wiped(
        decryptor,
        &[&stored(scalar(&key)), buffered, &z[1], &head, &kdf, &c3],
    );
}

#[test]
fn debug_shows_public_keys_and_nothing_else() {
    let key = secret_key(5);
    let signing = SigningKey::new(DEFAULT_ID, &key).unwrap();
    let decrypting = DecryptingKey::new(key.clone());
    let (party, initiator, responder, ..) = exchange(&key);
    let (encryptor, decryptor) = streams(&decrypting);
    let (verifying, encrypting) = (signing.verifying_key(), decrypting.encrypting_key());
    let ephemeral = EphemeralSecret::generate_from_rng(&mut FixedRng::new(&K));
    let shown: [(&dyn Debug, &str); 10] = [
        (
            &key,
            &format!(
                "SecretKey<{}> {{ .. }}",
                std::any::type_name::<shangmi_sm2::Sm2>()
            ),
        ),
        (
            &signing,
            &format!("SigningKey {{ verifying_key: {verifying:?}, .. }}"),
        ),
        (
            &decrypting,
            &format!("DecryptingKey {{ encrypting_key: {encrypting:?}, .. }}"),
        ),
        (&party, "Party { .. }"),
        (&initiator, "Initiator { .. }"),
        (&responder, "Responder { .. }"),
        (&encryptor, "Encryptor { .. }"),
        (&decryptor, "Decryptor { .. }"),
        (&ephemeral, "EphemeralSecret { .. }"),
        (
            &ephemeral.diffie_hellman(&key.public_key()),
            "SharedSecret { .. }",
        ),
    ];
    for (value, expected) in shown {
        let text = format!("{value:?}");
        assert!(text.ends_with(expected), "{text}");
    }
}

#[test]
fn error_text_does_not_depend_on_the_secret() {
    let errors = |seed| {
        let key = secret_key(seed);
        let mut out_of_range = key.to_bytes();
        out_of_range[..8].fill(0xff);
        let decrypting = DecryptingKey::new(key.clone());
        let sender = decrypting.encrypting_key();
        let ciphertext = sender
            .encrypt(&mut FixedRng::new(&K), &out_of_range)
            .unwrap();
        let errors: [Box<dyn std::error::Error>; 5] = [
            SigningKey::from_bytes("", &out_of_range)
                .unwrap_err()
                .into(),
            SigningKey::from_slice("", &key.to_bytes()[1..])
                .unwrap_err()
                .into(),
            DecryptingKey::from_bytes(&out_of_range).unwrap_err().into(),
            decrypting
                .decrypt_as(STREAMED, &ciphertext)
                .unwrap_err()
                .into(),
            exchange(&key)
                .2
                .finish(&[0; 32], &mut [])
                .unwrap_err()
                .into(),
        ];
        errors.map(|error| format!("{error} {error:?}"))
    };
    assert_eq!(errors(6), errors(7));
}

#[test]
fn keys_and_states_can_cross_threads() {
    fn check<T: Send + Sync + 'static>() {}
    check::<(SigningKey, PreparedVerifyingKey, DecryptingKey, Decryptor)>();
    check::<(Encryptor<FixedRng>, Party, Peer, Initiator, Responder)>();
}
