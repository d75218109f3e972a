//! SM2's calls for many at once on every back end, against a loop over the single call.

#![no_main]

use shangmi_fuzz::Input;
use shangmi_sm2::{
    Backend, NonZeroScalar, ProjectivePoint, Scalar, SecretKey,
    dsa::{
        Signature, SigningKey, sign_many,
        signature::{Signer, Verifier},
        verify_many,
    },
    ecdh::{SharedSecret, diffie_hellman, diffie_hellman_many},
    elliptic_curve::Group,
    internal::with_backend,
    pke::{DecryptingKey, Format, decrypt_many, encrypt_many},
    public_key_many,
};
use std::fmt::Debug;

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let input = &mut Input(data);
    let check = input.pick(&[products, signatures, ciphertexts]);
    let scalars = (0..input.pick(&[3, 6, 7, 8, 9, 17])).map(|_| input.operand::<Scalar>());
    let keys = scalars.filter_map(|d| NonZeroScalar::new(d).into_option());
    check(&keys.map(SecretKey::from).collect::<Vec<_>>(), input);
});

/// Checks that `many` gives what `looped` does, and returns that.
fn same<T: Debug + PartialEq>(
    looped: impl Iterator<Item = T>,
    many: impl Fn() -> Vec<T>,
) -> Vec<T> {
    let expected: Vec<_> = looped.collect();
    for backend in Backend::available() {
        assert_eq!(with_backend(backend, &many), expected, "{backend:?}");
    }
    expected
}

/// The points include small multiples of G, and the identity.
fn products(keys: &[SecretKey], input: &mut Input) {
    same(keys.iter().map(SecretKey::public_key), || {
        public_key_many(keys).collect()
    });

    let mut point = || ProjectivePoint::mul_by_generator(&input.operand()).to_affine();
    let pairs = Vec::from_iter(keys.iter().map(|key| (key.to_nonzero_scalar(), point())));
    let items = || pairs.iter().map(|(d, point)| (d, point));
    let x = |secret: SharedSecret| *secret.raw_secret_bytes();
    same(
        items().map(|(d, point)| x(diffie_hellman(d, point))),
        || diffie_hellman_many(items()).map(x).collect(),
    );
}

fn signatures(keys: &[SecretKey], input: &mut Input) {
    let signer = |key| {
        Some((
            SigningKey::with_id_bytes(input.take(1), key).ok()?,
            input.message(300),
        ))
    };
    let jobs: Vec<_> = keys.iter().filter_map(signer).collect();
    let items = || jobs.iter().map(|(key, msg)| (key, &msg[..]));
    let mut signatures = same(items().map(|(key, msg)| key.sign(msg)), || {
        sign_many(items()).collect()
    });

    for (signature, (key, _)) in signatures.iter_mut().zip(&jobs) {
        // With s = ±t·d and r = t − s, the halves t·P and s·G are equal or opposite.
        let (t, d) = (input.operand::<Scalar>(), **key.as_nonzero_scalar());
        let s = input.pick(&[None, Some(t * d), Some(-t * d), Some(d)]);
        *signature = s
            .and_then(|s| Signature::from_scalars(t - s, s).ok())
            .unwrap_or(*signature);
    }
    let signed = || {
        items()
            .zip(&signatures)
            .map(|((key, msg), signature)| (key.verifying_key(), msg, signature))
    };
    same(
        signed().map(|(key, msg, signature)| key.verify(msg, signature).is_ok()),
        || {
            verify_many(signed())
                .map(|verdict| verdict.is_ok())
                .collect()
        },
    );
}

fn ciphertexts(keys: &[SecretKey], input: &mut Input) {
    let format = input.pick(&[Format::default(), Format::Asn1, Format::Device]);
    let seed = input.take(1);
    let keys: Vec<_> = keys.iter().cloned().map(DecryptingKey::new).collect();
    let messages: Vec<_> = keys.iter().map(|_| input.message(700)).collect();
    let items = || {
        keys.iter()
            .zip(&messages)
            .map(|(key, msg)| (key.encrypting_key(), &msg[..]))
    };
    let rng = &mut Input(seed).rng();
    let sealed = same(
        items().map(|(key, msg)| key.encrypt_as(rng, format, msg)),
        || encrypt_many(&mut Input(seed).rng(), format, items()).collect(),
    );

    let sealed = sealed.into_iter().map(|ciphertext| match ciphertext {
        Ok(bytes) if input.pick(&[false, true]) => input.damage(&bytes),
        _ => ciphertext.unwrap_or_default(),
    });
    let sealed: Vec<_> = sealed.collect();
    let items = || keys.iter().zip(sealed.iter().map(Vec::as_slice));
    same(
        items().map(|(key, bytes)| key.decrypt_as(format, bytes)),
        || decrypt_many(format, items()).collect(),
    );
}
