//! SM2 ciphertexts: every format, `convert`, `decrypt_any`, and streams at any chunking.

#![no_main]

use rustcrypto_sm2 as oracle;
use shangmi_fuzz::{Chunking, Input};
use shangmi_sm2::{
    Backend,
    internal::with_backend,
    pkcs8::der::{Decode, Encode},
    pke::{
        C1Form::{Bare, Compressed, Uncompressed},
        Cipher, DecryptingKey, Error,
        Format::{self, Asn1, Asn1C1C2C3, Device, Plain},
        Mode::{C1C2C3, C1C3C2},
        convert,
        hazmat::Decryptor,
        stream::{Encryptor, MAX_OVERHEAD},
    },
};

const FORMATS: [Format; 9] = [
    Plain(C1C2C3, Uncompressed),
    Plain(C1C2C3, Compressed),
    Plain(C1C2C3, Bare),
    Plain(C1C3C2, Uncompressed),
    Plain(C1C3C2, Compressed),
    Plain(C1C3C2, Bare),
    Asn1,
    Asn1C1C2C3,
    Device,
];

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let input = &mut Input(data);
    input.pick::<fn(&mut Input)>(&[|input| parse(input.0), received, sent])(input);
});

/// What needs no key: a ciphertext that parses survives a trip through every other format.
fn parse(bytes: &[u8]) {
    for from in FORMATS {
        let Ok(der) = convert(bytes, from, Asn1) else {
            continue;
        };
        let mut canonical = bytes.to_vec();
        if let (Plain(_, Uncompressed), 6 | 7) = (from, bytes[0]) {
            canonical[0] = 4;
        } else if from == Device {
            // Without the unused part of the buffer.
            canonical.truncate(164 + <Cipher>::from_der(&der).unwrap().c2().len());
        }
        let other = FORMATS[bytes.len() % FORMATS.len()];
        let converted = convert(&der, Asn1, other).unwrap();
        assert_eq!(convert(&converted, other, from).unwrap(), canonical);
    }

    // `Cipher` has parsers of its own.
    let from_der = <Cipher>::from_der(bytes).ok().map(|c| c.to_der().unwrap());
    assert_eq!(from_der, convert(bytes, Asn1, Asn1).ok());
    for mode in [C1C2C3, C1C3C2] {
        let parsed = <Cipher>::from_slice(bytes, mode).ok();
        let forms = [Uncompressed, Compressed].into_iter();
        let mut expected = forms.flat_map(|form| convert(bytes, Plain(mode, form), Asn1));
        assert_eq!(parsed.map(|c| c.to_der().unwrap()), expected.next());
    }
}

/// Any bytes as a ciphertext for any key.
fn received(input: &mut Input) {
    if let Some(secret) = input.secret_key() {
        let chunking = input.chunking();
        decrypt(&DecryptingKey::new(secret), chunking, input.0);
    }
}

/// A message that is encrypted at once and as a stream, and then perhaps altered.
fn sent(input: &mut Input) {
    let Some(key) = input.secret_key().map(DecryptingKey::new) else {
        return;
    };
    let (chunking, format, seed) = (input.chunking(), input.pick(&FORMATS), input.take(1));
    let (sender, message) = (key.encrypting_key(), input.message(9000));
    let ciphertext = sender.encrypt_as(&mut Input(seed).rng(), format, &message);

    let (mut encryptor, mut streamed) = (Encryptor::new(sender, Input(seed).rng()), Vec::new());
    for piece in chunking.ranges(message.len()) {
        let mut out = vec![0; piece.len() + MAX_OVERHEAD];
        streamed.extend(encryptor.update(&message[piece], &mut out).unwrap());
    }
    let end = encryptor.finish(&mut [0; MAX_OVERHEAD]).map(<[u8]>::to_vec);
    if message.is_empty() {
        return assert_eq!(
            [ciphertext.err(), end.err()],
            [Some(Error::EmptyMessage); 2]
        );
    }
    let (ciphertext, streamed) = (ciphertext.unwrap(), [streamed, end.unwrap()].concat());
    assert_eq!(convert(&streamed, FORMATS[0], format).unwrap(), ciphertext);

    // A change may give another spelling of C1, but never another message.
    let forged = input.damage(&ciphertext);
    match decrypt(&key, chunking, &forged) {
        Some(decrypted) => assert_eq!(decrypted, message),
        None => assert_ne!(forged, ciphertext),
    }
}

/// Checks that all ways to decrypt agree, and gives the message.
fn decrypt(key: &DecryptingKey, chunking: Chunking, ciphertext: &[u8]) -> Option<Vec<u8>> {
    let any = key.decrypt_any(ciphertext);
    assert!(matches!(
        any,
        Ok(_) | Err(Error::Decryption | Error::StillText)
    ));
    let (mut strict, mut streamable) = (None, None);
    let backends: Vec<_> = Backend::available().collect();
    for (i, format) in FORMATS.into_iter().enumerate() {
        let backend = backends[(i + ciphertext.len()) % backends.len()];
        let mut out = vec![0; ciphertext.len()];
        let Ok(message) = with_backend(backend, || key.decrypt_into(format, ciphertext, &mut out))
        else {
            assert!(out.iter().all(|&byte| byte == 0), "plaintext is left");
            continue;
        };
        let standard = convert(ciphertext, format, Format::default()).unwrap();
        let theirs = oracle::pke::DecryptingKey::from_bytes(&key.to_bytes()).unwrap();
        assert_eq!(theirs.decrypt(&standard).unwrap(), message);
        strict = Some(message.to_vec());
        if matches!(format, Plain(C1C2C3, Uncompressed | Compressed)) {
            streamable = strict.clone();
        }
    }
    assert_eq!(decrypt_stream(key, chunking, ciphertext).ok(), streamable);

    // Only loose INTEGERs let `decrypt_any` read more than the strict calls.
    let any = any.ok();
    assert!(any == strict || (strict.is_none() && ciphertext[0] == 0x30));
    any
}

fn decrypt_stream(key: &DecryptingKey, chunking: Chunking, bytes: &[u8]) -> Result<Vec<u8>, Error> {
    let (mut decryptor, mut message) = (Decryptor::new(key), Vec::new());
    for piece in chunking.ranges(bytes.len()) {
        let mut out = vec![0; piece.len()];
        message.extend(decryptor.update(&bytes[piece], &mut out)?);
    }
    decryptor.finish().map(|()| message)
}
