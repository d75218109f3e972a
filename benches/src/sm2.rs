//! SM2's arithmetic and protocols.

use crate::suite::Suite;
use shangmi_sm2::{
    Backend, DEFAULT_ID, SecretKey,
    dsa::{
        PreparedVerifyingKey, SigningKey, sign_many,
        signature::{Signer, Verifier},
        verify_many,
    },
    ecdh,
    elliptic_curve::Generate,
    exchange::{Party, Peer, Responder},
    internal,
    pke::{C1Form, DecryptingKey, Format, Mode, decrypt_many, encrypt_many},
    public_key_many,
};
use std::hint::black_box;
use testkit::SeededRng;

const MESSAGE: [u8; 32] = [5; 32];

pub(crate) fn benchmarks(suite: &mut Suite<'_>, backend: Backend) {
    internal::with_backend(backend, || {
        let secret = SecretKey::generate_from_rng(&mut SeededRng(1));
        keys(suite, &secret);
        signatures(suite, &secret);
        encryption(suite, secret);
        many(suite);
    });
}

fn keys(suite: &mut Suite<'_>, secret: &SecretKey) {
    let mut rng = SeededRng(2);
    let [other, ephemeral] = [(); 2].map(|()| SecretKey::generate_from_rng(&mut rng));
    let (scalar, other) = (secret.to_nonzero_scalar(), other.public_key());

    suite.once("sm2-keygen", || {
        SecretKey::generate_from_rng(&mut rng).public_key()
    });
    suite.once("sm2-ecdh", || {
        ecdh::diffie_hellman(scalar, other.as_affine())
    });

    let party = Party::new(DEFAULT_ID.as_bytes(), secret).unwrap();
    let (peer, r_a) = (
        Peer::new(DEFAULT_ID, &other).unwrap(),
        ephemeral.public_key(),
    );
    suite.once("sm2-exchange", || {
        let (responder, r_b, _) = Responder::respond(&mut rng, &party, &peer, &r_a).unwrap();
        let mut key = [0; 16];
        responder.finish_unconfirmed(&mut key).unwrap();
        (key, r_b)
    });
}

fn signatures(suite: &mut Suite<'_>, secret: &SecretKey) {
    let key = SigningKey::new(DEFAULT_ID, secret).unwrap();
    let sign = || key.try_sign(&MESSAGE).unwrap();
    suite.once("sm2-sign", sign);

    let (public, signature) = (key.verifying_key(), sign());
    suite.once("sm2-verify", || {
        public.verify(&MESSAGE, &signature).unwrap()
    });
    suite.once("sm2-prepare-key", || PreparedVerifyingKey::new(public));
    let prepared = PreparedVerifyingKey::new(public);
    suite.once("sm2-verify-prepared", || {
        prepared.verify(&MESSAGE, &signature).unwrap()
    });
}

fn encryption(suite: &mut Suite<'_>, secret: SecretKey) {
    const FORMAT: Format = Format::Plain(Mode::C1C3C2, C1Form::Uncompressed);
    let (key, mut rng) = (DecryptingKey::new(secret), SeededRng(3));
    let public = key.encrypting_key();
    for size in [32, 8192, 1 << 20] {
        let ciphertext = public.encrypt_as(&mut rng, FORMAT, &vec![0; size]).unwrap();
        let mut out = ciphertext.clone();
        suite.sized("sm2-encrypt", &[size], |message| {
            public
                .encrypt_into(&mut rng, FORMAT, message, &mut out)
                .unwrap();
        });
        suite.sized("sm2-decrypt", &[size], |out| {
            key.decrypt_into(FORMAT, &ciphertext, out).unwrap();
        });
    }
}

/// The calls for many at once, each on 64 items with keys of their own.
fn many(suite: &mut Suite<'_>) {
    let (mut rng, format) = (SeededRng(4), Format::default());
    let secrets = [(); 64].map(|()| SecretKey::generate_from_rng(&mut rng));
    suite.once("sm2-64-public-keys", || consume(public_key_many(&secrets)));

    let signers = secrets
        .each_ref()
        .map(|key| SigningKey::new(DEFAULT_ID, key).unwrap());
    let messages = signers.each_ref().map(|key| (key, &MESSAGE[..]));
    suite.once("sm2-64-sign", || consume(sign_many(messages)));
    let signatures: Vec<_> = sign_many(messages).collect();
    suite.once("sm2-64-verify", || {
        let keys = signers.iter().map(SigningKey::verifying_key);
        let items = keys
            .zip(&signatures)
            .map(|(key, signature)| (key, &MESSAGE[..], signature));
        verify_many(items).for_each(Result::unwrap);
    });

    let keys = secrets.map(DecryptingKey::new);
    let recipients = || keys.iter().map(DecryptingKey::encrypting_key);
    suite.once("sm2-64-ecdh", || {
        let scalars = keys.iter().map(DecryptingKey::as_nonzero_scalar);
        let points = recipients().rev().map(|key| key.as_affine());
        consume(ecdh::diffie_hellman_many(scalars.zip(points)));
    });
    let mut encrypt = || {
        let items = recipients().map(|key| (key, &MESSAGE[..]));
        Vec::from_iter(encrypt_many(&mut rng, format, items).map(Result::unwrap))
    };
    let ciphertexts = encrypt();
    suite.once("sm2-64-encrypt", encrypt);
    suite.once("sm2-64-decrypt", || {
        let items = keys.iter().zip(ciphertexts.iter().map(Vec::as_slice));
        consume(decrypt_many(format, items).map(Result::unwrap));
    });
}

fn consume(results: impl Iterator) {
    results.for_each(|result| drop(black_box(result)));
}
