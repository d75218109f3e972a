//! Limits are refused at once, and memory stays in proportion to the input.

use crate::common::{FORMATS, decrypting_key, secret_key};
use shangmi_sm2::{
    DEFAULT_ID,
    dsa::{
        Signature, SigningKey, VerifyingKey,
        signature::{Signer, Verifier},
    },
    exchange::{self, Initiator, Party, Peer, Responder},
    pke::{Error, Format, convert, hazmat, stream},
};
use std::{
    error::Error as _,
    io::{self, Read},
};
use testkit::SeededRng;

/// How many bytes this thread allocates during `work`.
fn allocated_by(work: impl FnOnce()) -> usize {
    allocation_counter::measure(work).bytes_total as usize
}

#[test]
fn an_id_of_8191_bytes_is_the_longest() {
    let (secret, id) = (secret_key(1), vec![b'a'; 1 << 20]);
    let public = secret.public_key();
    assert!(SigningKey::with_id_bytes(&id[..8191], &secret).is_ok());
    assert!(Party::new(&id[..8191], &secret).is_ok());
    assert!(Peer::new(&id[..8191], &public).is_ok());
    // The last two have lengths that wrap to 0 in sixteen bits.
    for id in [&id[..8192], &id[..65536], &id] {
        let allocated = allocated_by(|| {
            let signing = SigningKey::with_id_bytes(id, &secret).unwrap_err();
            for error in [
                signing,
                VerifyingKey::with_id_bytes(id, public).unwrap_err(),
            ] {
                assert!(error.source().unwrap().to_string().contains("8191"));
            }
            assert_eq!(
                Party::new(id, &secret).unwrap_err(),
                exchange::Error::IdTooLong
            );
            assert_eq!(
                Peer::new(id, &public).unwrap_err(),
                exchange::Error::IdTooLong
            );
        });
        assert!(allocated < 1024, "{allocated}");
    }
}

#[test]
fn a_message_is_limited_by_the_kdf_and_in_asn1_by_32_bit_lengths() {
    for format in FORMATS {
        assert_eq!(format.max_ciphertext_len(0), Err(Error::EmptyMessage));
        assert_eq!(
            format.max_ciphertext_len(usize::MAX),
            Err(Error::MessageTooLong)
        );
    }
    // The SEQUENCE's header, two INTEGERs, C3, and C2's header.
    let (asn1, longest) = (Format::Asn1, u32::MAX as usize - (6 + 2 * 35 + 34 + 6));
    assert_eq!(asn1.max_ciphertext_len(longest), Ok(u32::MAX as usize));
    assert_eq!(
        asn1.max_ciphertext_len(longest + 1),
        Err(Error::MessageTooLong)
    );

    if let Ok(longest) = usize::try_from(32 * u64::from(u32::MAX)) {
        let plain = Format::default();
        assert_eq!(plain.max_ciphertext_len(longest), Ok(longest + 97));
        assert_eq!(
            plain.max_ciphertext_len(longest + 1),
            Err(Error::MessageTooLong)
        );
    }
}

#[test]
fn a_huge_claimed_length_allocates_nothing() {
    let key = decrypting_key(2);
    let good = key
        .encrypting_key()
        .encrypt_der(&mut SeededRng(3), b"a")
        .unwrap();
    let huge = [0x84, 0x7f, 0xff, 0xff, 0xff];
    let outer = [&[0x30][..], &huge, &good[2..]].concat();
    let inner = [&[0x30, good[1] + 4], &good[2..good.len() - 2], &huge, b"a"].concat();
    for bad in [outer, inner] {
        let allocated = allocated_by(|| {
            assert_eq!(key.decrypt_as(Format::Asn1, &bad), Err(Error::Malformed));
            assert_eq!(
                convert(&bad, Format::Asn1, Format::default()),
                Err(Error::Malformed)
            );
            assert_eq!(key.decrypt_any(&bad), Err(Error::Decryption));
        });
        assert_eq!(allocated, 0);
    }
}

#[test]
fn only_the_calls_that_return_a_vector_allocate() {
    let (secret, key, rng) = (secret_key(4), decrypting_key(4), &mut SeededRng(5));
    let signer = SigningKey::new(DEFAULT_ID, &secret).unwrap();
    let allocated = allocated_by(|| {
        let signature = Signature::from_der(signer.sign(b"abc").to_der().as_bytes()).unwrap();
        signer.verifying_key().verify(b"abc", &signature).unwrap();

        for format in FORMATS {
            let mut out = [0; 256];
            let ciphertext = key
                .encrypting_key()
                .encrypt_into(rng, format, b"abc", &mut out);
            key.decrypt_into(format, ciphertext.unwrap(), &mut [0; 3])
                .unwrap();
        }

        let party = Party::new("", &secret).unwrap();
        let peer = Peer::new("", &secret.public_key()).unwrap();
        let (initiator, r_a) = Initiator::start(rng, &party, &peer).unwrap();
        let (responder, r_b, s_b) = Responder::respond(rng, &party, &peer, &r_a).unwrap();
        let s_a = initiator.finish(&r_b, &s_b, &mut [0; 16]).unwrap();
        responder.finish(&s_a, &mut [0; 16]).unwrap();
    });
    assert_eq!(allocated, 0);
    let one_vector = allocated_by(|| drop(key.encrypting_key().encrypt(rng, &[1; 1000])));
    assert_eq!(one_vector, 1097);
}

#[test]
fn streams_allocate_nothing() {
    let (key, len) = (decrypting_key(6), 100_000);
    let mut ciphertext = vec![0; len + 97];
    let allocated = allocated_by(|| {
        let (rng, reader) = (&mut SeededRng(7), io::repeat(1).take(len as u64));
        stream::encrypt(key.encrypting_key(), rng, reader, &mut ciphertext[..]).unwrap();
        hazmat::decrypt_unverified(&key, &ciphertext[..], io::sink()).unwrap();
    });
    assert_eq!(allocated, 0);
}
