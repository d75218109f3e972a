//! SM2's protocols. The library itself declares public keys, signatures and C1 public.

use crate::{
    backend::declassify,
    secrets::{Operation, Secrets},
};
use core::hint::black_box;
use shangmi_sm2::{
    AffinePoint, Backend, DEFAULT_ID, NonZeroScalar, ProjectivePoint, PublicKey, Scalar, SecretKey,
    dsa::{
        self, SigningKey,
        signature::{RandomizedSigner, Signer},
    },
    ecdh,
    elliptic_curve::{Group, ops::Reduce, subtle::ConstantTimeEq},
    exchange::{Initiator, Party, Peer, Responder},
    generate_secret_key,
    internal::with_backend,
    pke::{self, C1Form, DecryptingKey, Format, Mode, hazmat::Decryptor, stream::Encryptor},
};
use shangmi_sm3::Sm3;

pub(crate) const OPERATIONS: &[Operation<Backend>] = &[
    ("sign", |on, secrets| with_backend(on, || sign(secrets))),
    ("ecdh", |on, secrets| with_backend(on, || ecdh(secrets))),
    ("encrypt", |on, secrets| {
        with_backend(on, || encrypt(secrets))
    }),
    ("initiate", |on, secrets| {
        with_backend(on, || initiate(secrets))
    }),
    ("sign-many", |on, secrets| {
        with_backend(on, || sign_many(secrets))
    }),
    ("ecdh-many", |on, secrets| {
        with_backend(on, || ecdh_many(secrets))
    }),
    ("encrypt-many", |on, secrets| {
        with_backend(on, || encrypt_many(secrets))
    }),
    ("exchange", |on, secrets| {
        with_backend(on, || exchange(secrets))
    }),
];

/// These reach the back ends by the same calls as those above, so one back end is enough.
pub(crate) const ON_DETECTED: &[Operation<()>] = &[
    ("sign-randomized", sign_randomized),
    ("encrypt-asn1", encrypt_asn1),
    ("encrypt-digest", encrypt_digest),
    ("encrypt-stream", encrypt_stream),
    ("public-key-many", public_key_many),
    ("operators", operators),
];

const ID: &[u8] = DEFAULT_ID.as_bytes();

fn secret_key(secrets: &mut Secrets) -> SecretKey {
    generate_secret_key(secrets).unwrap()
}

fn decrypting_key(secrets: &mut Secrets) -> DecryptingKey {
    DecryptingKey::from_bytes(&secrets.array().into()).unwrap()
}

fn sign(secrets: &mut Secrets) {
    let key = SigningKey::with_id_bytes(ID, &secret_key(secrets)).unwrap();
    black_box(key.try_sign(&secrets.array::<50>()).unwrap());
}

fn sign_randomized((): (), secrets: &mut Secrets) {
    let key = SigningKey::from_bytes(DEFAULT_ID, &secrets.array().into()).unwrap();
    let signature: shangmi_sm2::dsa::Signature = key.try_sign_with_rng(secrets, ID).unwrap();
    black_box((signature, key.to_bytes(), key.ct_eq(black_box(&key))));
}

fn ecdh(secrets: &mut Secrets) {
    let key = decrypting_key(secrets);
    let (d, point) = (key.as_nonzero_scalar(), key.encrypting_key().as_affine());
    black_box(ecdh::diffie_hellman(d, point));
}

/// Six items are the fewest that make a batch, and nine need a second vector.
fn sign_many(secrets: &mut Secrets) {
    let key = SigningKey::with_id_bytes(ID, &secret_key(secrets)).unwrap();
    let messages = [(); 9].map(|()| secrets.array::<50>());
    for count in secrets.lengths(&[6], &[9]) {
        let items = messages[..count].iter().map(|message| (&key, &message[..]));
        dsa::sign_many(items).for_each(|signature| _ = black_box(signature));
    }
}

fn public_key_many((): (), secrets: &mut Secrets) {
    let keys = [(); 9].map(|()| secret_key(secrets));
    shangmi_sm2::public_key_many(&keys).for_each(|key| _ = black_box(key));
}

fn ecdh_many(secrets: &mut Secrets) {
    let keys = [(); 3].map(|()| decrypting_key(secrets));
    let items = keys
        .iter()
        .map(|key| (key.as_nonzero_scalar(), key.encrypting_key().as_affine()));
    ecdh::diffie_hellman_many(items).for_each(|secret| _ = black_box(secret));
}

/// Messages within and beyond one block of the KDF, of which the first is then altered.
fn encrypt_many(secrets: &mut Secrets) {
    let (key, message, format) = (
        decrypting_key(secrets),
        secrets.array::<90>(),
        Format::default(),
    );
    let items = [1, 32, 90].map(|len| (key.encrypting_key(), &message[..len]));
    let mut sealed: Vec<_> = pke::encrypt_many(secrets, format, items)
        .flatten()
        .collect();
    sealed[0][97] ^= 1;
    // C2 and C3 are sent in the clear.
    let items = sealed.iter_mut().map(|bytes| (&key, &*declassify(bytes)));
    let opened = pke::decrypt_many(format, items).map(|message| black_box(message).is_ok());
    assert!(opened.eq([false, true, true]));
}

/// Encrypts, decrypts, and decrypts again with the last byte changed.
fn round_trip(secrets: &mut Secrets, format: Format) {
    let (key, mut message, mut buffer) = (decrypting_key(secrets), [0; 9000], [0; 9200]);
    for len in secrets.lengths(&[40], &[1, 9000]) {
        let message = secrets.fill(&mut message[..len]);
        let recipient = key.encrypting_key();
        let written = recipient.encrypt_into(secrets, format, message, &mut buffer);
        let len = written.unwrap().len();
        // C2 and C3 are sent in the clear.
        let ciphertext = declassify(&mut buffer[..len]);
        for is_genuine in [true, false] {
            let opened = key.decrypt_into(format, ciphertext, message);
            assert_eq!(black_box(opened).is_ok(), is_genuine);
            ciphertext[len - 1] ^= 1;
        }
    }
}

fn encrypt(secrets: &mut Secrets) {
    let format = Format::Plain(Mode::C1C3C2, C1Form::Uncompressed);
    round_trip(secrets, format);
}

fn encrypt_asn1((): (), secrets: &mut Secrets) {
    round_trip(secrets, Format::Asn1);
}

fn encrypt_digest((): (), secrets: &mut Secrets) {
    let (key, mut message, mut c2) = (decrypting_key(secrets), secrets.array::<70>(), [0; 70]);
    let recipient = key.encrypting_key();
    let cipher = recipient.encrypt_cipher_with_buf::<_, Sm3>(secrets, &message, &mut c2);
    let opened = key.decrypt_cipher_with_buf(&cipher.unwrap(), &mut message);
    assert_eq!(opened.ok(), Some(black_box(message).len()));
}

fn encrypt_stream((): (), secrets: &mut Secrets) {
    let (key, message) = (decrypting_key(secrets), secrets.array::<90>());
    let mut encryptor = Encryptor::new(key.encrypting_key(), secrets);
    let mut decryptor = Decryptor::new(&key);
    let (mut ciphertext, mut plaintext) = ([0; 200], [0; 200]);
    for piece in message.chunks(20) {
        let piece = encryptor.update(piece, &mut ciphertext).unwrap();
        black_box(decryptor.update(piece, &mut plaintext).unwrap());
    }
    let rest = encryptor.finish(&mut ciphertext).unwrap();
    black_box(decryptor.update(rest, &mut plaintext).unwrap());
    decryptor.finish().unwrap();
}

/// One side of an exchange. The other side's points are fixed, so this one can be traced.
fn initiate(secrets: &mut Secrets) {
    let theirs = PublicKey::from_affine(AffinePoint::GENERATOR).unwrap();
    let party = Party::new(ID, &secret_key(secrets)).unwrap();
    let peer = Peer::new(ID, &theirs).unwrap();
    let (initiator, _) = Initiator::start(secrets, &party, &peer).unwrap();
    let mut key = [0; 16];
    initiator.finish_unconfirmed(&theirs, &mut key).unwrap();
    black_box(key);
}

fn exchange(secrets: &mut Secrets) {
    let [(a, a_public), (b, b_public)] = [(); 2].map(|()| {
        let key = secret_key(secrets);
        let party = Party::new(ID, &key).unwrap();
        let point = *DecryptingKey::new(key).encrypting_key().as_affine();
        let public = Peer::new(ID, &PublicKey::from_affine(point).unwrap());
        (party, public.unwrap())
    });
    let mut key = [0; 48];
    for is_genuine in [true, false] {
        let (initiator, r_a) = Initiator::start(secrets, &a, &b_public).unwrap();
        let (responder, r_b, s_b) = Responder::respond(secrets, &b, &a_public, &r_a).unwrap();
        let mut s_a = initiator.finish(&r_b, &s_b, &mut key).unwrap();
        black_box(&key);
        s_a[0] ^= u8::from(!is_genuine);
        assert_eq!(responder.finish(&s_a, &mut key).is_ok(), is_genuine);
        black_box(&key);
    }
}

/// The arithmetic that users build other protocols from.
fn operators((): (), secrets: &mut Secrets) {
    let [a, b] = [(); 2].map(|()| Scalar::reduce(&shangmi_sm2::FieldBytes::from(secrets.array())));
    black_box((
        a * b - a + b.square(),
        -a,
        a.invert(),
        NonZeroScalar::new(b),
    ));
    let p = ProjectivePoint::mul_by_generator(&a);
    let q = p * b;
    black_box((p + q, p - q.to_affine(), p.double(), p.ct_eq(&q)));
}
