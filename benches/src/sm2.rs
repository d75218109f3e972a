//! SM2's arithmetic and protocols.

use crate::Suite;
use shangmi_sm2::{
    Backend, DEFAULT_ID, SecretKey,
    dsa::{PreparedVerifyingKey, SigningKey, signature::Verifier},
    ecdh,
    elliptic_curve::Generate,
    exchange::{Party, Peer, Responder},
    internal,
    pke::{C1Form, DecryptingKey, Format, Mode},
};
use testkit::SeededRng;

const MESSAGE: [u8; 32] = [5; 32];

pub(crate) fn benchmarks(suite: &mut Suite<'_>, backend: Backend) {
    let mut rng = SeededRng(2);
    let [secret, other, ephemeral] = [(); 3].map(|()| SecretKey::generate_from_rng(&mut rng));
    let (scalar, other) = (secret.to_nonzero_scalar(), other.public_key());

    suite.once("sm2-keygen", || {
        let scalar = SecretKey::generate_from_rng(&mut rng).to_nonzero_scalar();
        internal::to_affine(backend, &internal::mul_base(backend, &scalar))
    });
    suite.once("sm2-ecdh", || {
        ecdh::diffie_hellman_with(backend, &scalar, other.as_affine())
    });

    let party = Party::new_with(backend, DEFAULT_ID.as_bytes(), &secret).unwrap();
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

    signatures(suite, backend, &secret);
    encryption(suite, backend, secret);
}

fn signatures(suite: &mut Suite<'_>, backend: Backend, secret: &SecretKey) {
    let key = SigningKey::new(DEFAULT_ID, secret).unwrap();
    let sign = || key.sign_with(backend, &MESSAGE).unwrap();
    suite.once("sm2-sign", sign);

    let (public, signature) = (key.verifying_key(), sign());
    suite.once("sm2-verify", || {
        public.verify_with(backend, &MESSAGE, &signature).unwrap()
    });
    suite.once("sm2-prepare-key", || {
        PreparedVerifyingKey::new_with(backend, public)
    });
    let prepared = PreparedVerifyingKey::new_with(backend, public);
    suite.once("sm2-verify-prepared", || {
        prepared.verify(&MESSAGE, &signature).unwrap()
    });
}

fn encryption(suite: &mut Suite<'_>, backend: Backend, secret: SecretKey) {
    const FORMAT: Format = Format::Plain(Mode::C1C3C2, C1Form::Uncompressed);
    let (key, mut rng) = (DecryptingKey::new(secret), SeededRng(3));
    let public = key.encrypting_key();
    for size in [32, 8192, 1 << 20] {
        let ciphertext = public.encrypt_as(&mut rng, FORMAT, &vec![0; size]).unwrap();
        let mut out = ciphertext.clone();
        suite.sized("sm2-encrypt", &[size], |message| {
            public
                .encrypt_into_with(backend, &mut rng, FORMAT, message, &mut out)
                .unwrap();
        });
        suite.sized("sm2-decrypt", &[size], |out| {
            key.decrypt_into_with(backend, FORMAT, &ciphertext, out)
                .unwrap();
        });
    }
}
