//! Signatures: the parsers, verifying and signing, against RustCrypto's.

#![no_main]

use rustcrypto_sm2 as oracle;
use shangmi_fuzz::Input;
use shangmi_sm2::{
    Backend, DEFAULT_ID,
    dsa::{
        DerSignature, PreparedVerifyingKey, Signature, SigningKey, VerifyingKey,
        signature::{Signer, Verifier, hazmat::PrehashVerifier},
    },
    elliptic_curve::{Group, PrimeField, ops::Reduce, point::AffineCoordinates},
    internal::with_backend,
    pkcs8::der::Decode,
};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let input = &mut Input(data);
    input.pick::<fn(&mut Input)>(&[|input| _ = parse(input.0), verify, sign])(input);
});

/// Checks each parser on `bytes`, and gives the signature that any of them found.
fn parse(bytes: &[u8]) -> Option<Signature> {
    let raw = Signature::from_slice(bytes).ok();
    let expected = oracle::dsa::Signature::from_slice(bytes).ok();
    assert_eq!(raw.map(|s| s.to_bytes()), expected.map(|s| s.to_bytes()));
    assert!(raw.is_none_or(|raw| raw.to_bytes()[..] == *bytes));

    let lenient = Signature::from_der_lenient(bytes).ok();
    assert_eq!(lenient, read_loosely(bytes));
    // Strict DER is exactly the one encoding that we write.
    let strict = Signature::from_der(bytes).ok();
    assert_eq!(strict, lenient.filter(|s| s.to_der().as_bytes() == bytes));

    for held in [
        DerSignature::from_bytes(bytes).ok(),
        DerSignature::from_der(bytes).ok(),
    ] {
        assert!(held.as_ref().is_none_or(|held| held.as_bytes() == bytes));
        assert_eq!(held.and_then(|held| held.try_into().ok()), strict);
    }

    let device = Signature::from_device_bytes(bytes).ok();
    assert!(device.is_none_or(|device| device.to_device_bytes() == bytes));
    let any = Signature::from_any(bytes).ok();
    // DER whose r or s is out of range is refused, though its 64 bytes might do as r and s.
    assert!(any == lenient.or(raw).or(device) || (any.is_none() && bytes[0] == 0x30));
    any
}

/// What `from_der_lenient` promises, with no ASN.1 library.
fn read_loosely(bytes: &[u8]) -> Option<Signature> {
    let mut rest = match bytes {
        [0x30, len, rest @ ..] if usize::from(*len) == rest.len() => rest,
        _ => return None,
    };
    let mut integer = || {
        let [2, len @ 1..=33, tail @ ..] = rest else {
            return None;
        };
        let digits;
        (digits, rest) = tail.split_at_checked(usize::from(*len))?;
        let mut wide = [0; 33];
        wide[33 - digits.len()..].copy_from_slice(digits);
        let [sign, value @ ..] = wide;
        (sign == 0).then_some(value)
    };
    let signature = Signature::from_scalars(integer()?, integer()?).ok();
    signature.filter(|_| rest.is_empty())
}

/// Any key and signature, with any digest and with the one digest that fits them.
fn verify(input: &mut Input) {
    let (point, digest) = (input.field(), input.array::<32>());
    let prepare = input.byte() == 1;
    let key = VerifyingKey::from_sec1_bytes(DEFAULT_ID, point).ok();
    let theirs = oracle::PublicKey::from_sec1_bytes(point).ok();
    assert_eq!(key.is_some(), theirs.is_some());
    let (Some(key), Some(theirs), Some(signature)) = (key, theirs, parse(input.0)) else {
        return;
    };

    // GB/T 32918.2 §7.1, B5 to B7, solved for e.
    let [r, s] = [signature.r_bytes(), signature.s_bytes()].map(|x| oracle::Scalar::reduce(&x));
    let sum = oracle::ProjectivePoint::mul_by_generator(&s) + theirs.to_projective() * (r + s);
    let fitting = r - oracle::Scalar::reduce(&sum.to_affine().x());
    let can_fit = r + s != oracle::Scalar::ZERO && !bool::from(sum.is_identity());

    for backend in Backend::available() {
        let prepared = prepare.then(|| with_backend(backend, || PreparedVerifyingKey::new(&key)));
        for digest in [digest.into(), fitting.to_repr()] {
            let expected = can_fit && oracle::Scalar::reduce(&digest) == fitting;
            let verdict = with_backend(backend, || key.verify_prehash(&digest, &signature));
            assert_eq!(verdict.is_ok(), expected, "{backend:?}");
            if let Some(prepared) = &prepared {
                let verdict =
                    with_backend(backend, || prepared.verify_prehash(&digest, &signature));
                assert_eq!(verdict.is_ok(), expected, "prepared on {backend:?}");
            }
        }
    }
}

/// Deterministic signatures are RustCrypto's byte for byte, and do not survive a change.
fn sign(input: &mut Input) {
    let Some(secret) = input.secret_key() else {
        return;
    };
    let (id, message) = (String::from_utf8_lossy(input.field()), input.field());
    let theirs = oracle::dsa::SigningKey::from_bytes(&id, &secret.to_bytes()).unwrap();
    let expected: oracle::dsa::Signature = theirs.sign(message);
    let key = SigningKey::new(&id, &secret).unwrap();
    for backend in Backend::available() {
        let signature = with_backend(backend, || key.try_sign(message)).unwrap();
        assert_eq!(signature.to_bytes(), expected.to_bytes(), "{backend:?}");
    }

    let signed = [&expected.to_bytes(), message].concat();
    let forged = input.damage(&signed);
    let verdict = Signature::from_slice(&forged[..64])
        .and_then(|signature| key.verifying_key().verify(&forged[64..], &signature));
    assert_eq!(verdict.is_ok(), forged == signed);
}
