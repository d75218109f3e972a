//! The readers of private and public keys, and encrypted PKCS #8.

#![no_main]

use rustcrypto_sm2 as oracle;
use shangmi_fuzz::{Input, is_in_range};
use shangmi_sm2::{
    PublicKey, SecretKey,
    keys::{self, Cipher, ErrorKind, Prf, Protection},
    pkcs8::{
        DecodePrivateKey, DecodePublicKey,
        der::{
            Decode, Tag, Tagged,
            asn1::{AnyRef, OctetStringRef},
        },
    },
};

/// The library allows ten million, which would stall the fuzzer.
const MAX_ITERATIONS: u32 = 4;

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let input = &mut Input(data);
    input.pick(&[received, written])(input);
});

/// Any bytes as a key file.
fn received(input: &mut Input) {
    let (password, file) = (input.field(), input.0);
    let keys @ (secret, public) = &read(file, password);
    if let Some(secret) = secret {
        assert!(is_in_range(secret));
        assert!(public.is_none_or(|public| public == secret.public_key()));
    }
    if let Some(public) = public {
        oracle::PublicKey::from_sec1_bytes(&public.to_sec1_bytes()).unwrap();
    }

    // What RustCrypto reads, we read as the same key or refuse.
    let theirs = oracle::SecretKey::from_pkcs8_der(file).ok();
    let theirs = theirs.or_else(|| oracle::SecretKey::from_sec1_der(file).ok());
    if let (Some(theirs), Some(secret)) = (theirs, secret) {
        assert_eq!(secret.to_bytes(), theirs.to_bytes());
    }
    if let (Ok(theirs), Some(public)) = (oracle::PublicKey::from_public_key_der(file), public) {
        assert_eq!(public.to_sec1_bytes(), theirs.to_sec1_bytes());
    }

    // Another container does not change the key.
    if *keys == (None, None) || is_cheap(file) {
        return;
    }
    if file
        .iter()
        .all(|&b| b.is_ascii_graphic() || b" \r\n".contains(&b))
    {
        let utf16: Vec<u8> = file.iter().flat_map(|&byte| [byte, 0]).collect();
        assert_eq!(read(&utf16, password), *keys);
    } else if file.len() > 65 && fields(AnyRef::from_der(file).ok()).len() > 1 && is_binary(file) {
        let hex = base16ct::upper::encode_string(file);
        assert_eq!(read(hex.as_bytes(), password), *keys);
    }
}

/// A key that is encrypted in any way on offer, and then perhaps altered.
fn written(input: &mut Input) {
    use Cipher::{Aes128Cbc, Aes192Cbc, Aes256Cbc, Sm4Cbc};
    let Some(key) = input.secret_key() else {
        return;
    };
    let protection = Protection::default()
        .with_cipher(input.pick(&[Sm4Cbc, Aes128Cbc, Aes192Cbc, Aes256Cbc]))
        .with_prf(input.pick(&[Prf::HmacSha256, Prf::HmacSm3, Prf::HmacSm3OpenSsl]))
        .with_iterations(input.pick(&[1, MAX_ITERATIONS]));
    let password = input.field();
    let file = match keys::write_encrypted_der(&mut input.rng(), &key, password, protection) {
        Ok(file) => file,
        Err(_) => return assert!(password.is_empty()),
    };
    let error = keys::read_secret_key(&file, Some(&[password, b"!"].concat())).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Decryption);

    let forged = input.damage(&file);
    match read(&forged, password) {
        (Some(found), None) => assert_eq!(found, key),
        _ => assert_ne!(forged, file),
    }
}

/// What the two readers find. The password is withheld unless it is known to be cheap to try.
fn read(file: &[u8], password: &[u8]) -> (Option<SecretKey>, Option<PublicKey>) {
    let secret = keys::read_secret_key(file, is_cheap(file).then_some(password));
    let public = keys::read_public_key(file);
    for error in [secret.as_ref().err(), public.as_ref().err()]
        .iter()
        .flatten()
    {
        assert!((1..400).contains(&error.to_string().len()));
    }
    (secret.ok(), public.ok())
}

/// Whether `file` is an EncryptedPrivateKeyInfo in DER that asks for few iterations.
fn is_cheap(file: &[u8]) -> bool {
    let [algorithm, data] = fields(AnyRef::from_der(file).ok())[..] else {
        return false;
    };
    // The scheme's parameters, their KDF, its parameters, their count.
    let child = |parent, index: usize| fields(parent).get(index).copied();
    let count = [1, 0, 1, 1].into_iter().fold(Some(algorithm), child);
    let count = count.and_then(|count| count.decode_as::<u32>().ok());
    data.decode_as::<&OctetStringRef>().is_ok() && count.is_some_and(|n| n <= MAX_ITERATIONS)
}

/// Whether `file`, which is one SEQUENCE, has no text in it that the readers could prefer.
fn is_binary(file: &[u8]) -> bool {
    !file.contains(&b'-') && file.iter().any(|byte| (1..=6).contains(byte))
}

/// The fields of a SEQUENCE, or none.
fn fields(sequence: Option<AnyRef>) -> Vec<AnyRef> {
    let sequence = sequence.filter(|any| any.tag() == Tag::Sequence);
    sequence
        .and_then(|any| any.decode_as().ok())
        .unwrap_or_default()
}
