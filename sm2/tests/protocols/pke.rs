//! One-shot encryption and decryption.

use crate::common::{
    FORMATS, N, decrypting_key, encryption_cases, format_of, identity_key,
    k_with_a_zero_first_byte, key_of, plaintext_of, stuck_rngs, zero_key,
};
use der::Decode;
use shangmi_sm2::{
    AffinePoint, Backend, Sm2,
    internal::with_backend,
    pke::{C1Form, Cipher, DecryptingKey, EncryptingKey, Error, Format, Mode, convert},
};
use shangmi_sm3::Sm3;
use testkit::{FailingRng, FixedRng, SeededRng};

#[test]
fn every_vector_gets_its_verdict_on_every_back_end() {
    for case in encryption_cases() {
        let (key, ciphertext) = (key_of(&case), case.bytes("ciphertext"));
        for backend in Backend::available() {
            let mut out = vec![0; ciphertext.len()];
            let result = with_backend(backend, || {
                key.decrypt_into(format_of(&case), &ciphertext, &mut out)
            });
            let result = result.map(<[u8]>::to_vec).ok();
            assert_eq!(result, plaintext_of(&case), "{} {backend:?}", case.id());
            assert!(case.is_valid() || out.iter().all(|&byte| byte == 0));
        }
    }
}

#[test]
fn the_generic_path_gives_every_vector_the_same_verdict() {
    for case in encryption_cases() {
        let mut ciphertext = case.bytes("ciphertext");
        let cipher = match format_of(&case) {
            Format::Plain(mode, form) => {
                if form == C1Form::Bare {
                    ciphertext.insert(0, 4);
                }
                Cipher::<Sm2, Sm3>::from_slice(&ciphertext, mode).ok()
            }
            _ => Cipher::from_der(&ciphertext).ok(),
        };
        let result = cipher.and_then(|cipher| key_of(&case).decrypt_cipher(&cipher).ok());
        assert_eq!(result, plaintext_of(&case), "{}", case.id());
    }
}

#[test]
fn decrypt_any_reads_every_valid_vector_and_gives_one_error_for_the_rest() {
    for case in encryption_cases() {
        let result = key_of(&case).decrypt_any(&case.bytes("ciphertext"));
        // An x with no sign byte, a y with a needless zero, and C2 before C3.
        if ["enc-198", "enc-199", "enc-200"].contains(&case.id()) {
            assert!(result.is_ok(), "{}", case.id());
        } else {
            assert_eq!(
                result,
                plaintext_of(&case).ok_or(Error::Decryption),
                "{}",
                case.id()
            );
        }
    }
}

#[test]
fn a_fixed_k_gives_the_published_ciphertext_on_every_back_end() {
    let mut cases = encryption_cases();
    cases.retain(|case| case.has("k") && case.is_valid());
    assert!(cases.iter().any(|case| case.id().starts_with("std-")));
    for case in cases {
        let (key, format, msg) = (key_of(&case), format_of(&case), case.bytes("plaintext"));
        for backend in Backend::available() {
            let mut rng = FixedRng::new(&case.array::<32>("k"));
            let mut out = vec![0; format.max_ciphertext_len(msg.len()).unwrap()];
            let sender = key.encrypting_key();
            let result = with_backend(backend, || {
                sender.encrypt_into(&mut rng, format, &msg, &mut out)
            });
            assert_eq!(result.unwrap(), case.bytes("ciphertext"), "{}", case.id());
        }
    }
}

#[test]
fn lengths_around_every_boundary_match_rustcrypto_both_ways() {
    let key = decrypting_key(1);
    let oracle = rustcrypto_sm2::pke::DecryptingKey::from_bytes(&key.to_bytes()).unwrap();
    // The head of t, DER's longer lengths, the lane widths, and the chunks of a long message.
    for boundary in [2, 20, 32, 64, 128, 256, 288, 544, 8192, 65536] {
        for len in boundary - 1..=boundary + 1 {
            let rng = || SeededRng(len as u64);
            let msg = SeededRng(0).bytes(len);
            let expected = oracle
                .encrypting_key()
                .encrypt_der(&mut rng(), &msg)
                .unwrap();
            assert_eq!(
                key.encrypting_key().encrypt_der(&mut rng(), &msg).unwrap(),
                expected
            );
            assert_eq!(key.decrypt_der(&expected).unwrap(), msg);
            assert!(expected.len() <= Format::Asn1.max_ciphertext_len(len).unwrap());
        }
    }
}

#[test]
fn conversion_gives_what_encrypting_in_the_other_format_gives() {
    let (key, msg) = (decrypting_key(2), b"one message in many formats");
    let encrypt = |format| {
        key.encrypting_key()
            .encrypt_as(&mut SeededRng(3), format, msg)
    };
    let ciphertexts = FORMATS.map(|format| (format, encrypt(format).unwrap()));
    for (from, ciphertext) in &ciphertexts {
        assert_eq!(key.decrypt_as(*from, ciphertext).unwrap(), msg);
        assert_eq!(key.decrypt_any(ciphertext).unwrap(), msg);
        for (to, expected) in &ciphertexts {
            assert_eq!(&convert(ciphertext, *from, *to).unwrap(), expected);
            assert_eq!(key.decrypt_as(*to, ciphertext).is_ok(), from == to);
        }
    }
}

#[test]
fn every_valid_vector_survives_conversion_to_every_format() {
    for case in encryption_cases()
        .iter()
        .filter(|c| c.is_valid() && !c.is_debatable())
    {
        let (format, ciphertext) = (format_of(case), case.bytes("ciphertext"));
        for other in FORMATS {
            let converted = convert(&ciphertext, format, other).unwrap();
            assert_eq!(convert(&converted, other, format).unwrap(), ciphertext);
        }
    }
}

#[test]
fn long_a_ciphertext_cut_or_altered_at_any_byte_is_refused_and_leaves_no_plaintext() {
    let key = decrypting_key(4);
    for format in FORMATS {
        let good = key
            .encrypting_key()
            .encrypt_as(&mut SeededRng(5), format, &[0x5a; 8]);
        let good = good.unwrap();
        for at in 0..good.len() {
            let mut altered = good.clone();
            altered[at] ^= 0x10;
            for bad in [&good[..at], &altered] {
                let mut out = [0; 128];
                assert!(key.decrypt_into(format, bad, &mut out).is_err());
                assert_eq!(out, [0; 128]);
                assert_eq!(key.decrypt_any(bad), Err(Error::Decryption));
            }
        }
    }
}

#[test]
fn errors_about_form_name_the_cause() {
    let (key, format) = (decrypting_key(6), Format::default());
    let good = key
        .encrypting_key()
        .encrypt_as(&mut SeededRng(7), format, b"abc")
        .unwrap();
    let altered = |at: usize| {
        let mut bad = good.clone();
        bad[at] ^= 1;
        bad
    };
    assert_eq!(key.decrypt_as(format, &good[..97]), Err(Error::Malformed));
    assert_eq!(key.decrypt_as(Format::Asn1, &good), Err(Error::Malformed));
    assert_eq!(
        key.decrypt_as(format, &altered(64)),
        Err(Error::InvalidPoint)
    );
    assert_eq!(
        convert(&altered(64), format, Format::Asn1),
        Err(Error::InvalidPoint)
    );
    assert_eq!(key.decrypt_as(format, &altered(65)), Err(Error::Decryption));
    assert_eq!(
        key.decrypt_into(format, &good, &mut [0; 2]),
        Err(Error::BufferTooSmall)
    );
    assert_eq!(
        key.decrypt_into(format, &good, &mut [0; 3]),
        Ok(&b"abc"[..])
    );
}

#[test]
fn a_hybrid_c1_needs_the_right_parity() {
    let key = decrypting_key(8);
    let mut ciphertext = key
        .encrypting_key()
        .encrypt(&mut SeededRng(9), b"abc")
        .unwrap();
    for prefix in [6, 7] {
        ciphertext[0] = prefix;
        let valid = prefix & 1 == ciphertext[64] & 1;
        assert_eq!(key.decrypt(&ciphertext).is_ok(), valid);
        assert_eq!(key.decrypt_digest::<Sm3>(&ciphertext).is_ok(), valid);
    }
}

#[test]
fn the_generic_path_leaves_no_plaintext_after_a_wrong_c3() {
    let key = decrypting_key(10);
    let mut ciphertext = key
        .encrypting_key()
        .encrypt(&mut SeededRng(11), &[7; 40])
        .unwrap();
    ciphertext[65] ^= 1;
    let cipher = Cipher::<Sm2, Sm3>::from_slice(&ciphertext, Mode::C1C3C2).unwrap();
    let mut out = [1; 40];
    assert!(key.decrypt_cipher_with_buf(&cipher, &mut out).is_err());
    assert_eq!(out, [0; 40]);
}

#[test]
fn an_all_zero_key_stream_makes_encryption_draw_again() {
    let (key, format) = (decrypting_key(1), Format::default());
    let encrypt = |draws: &[u8], msg: &[u8]| {
        key.encrypting_key()
            .encrypt_as(&mut FixedRng::new(draws), format, msg)
    };
    let (bad_k, good_k) = (k_with_a_zero_first_byte(), [1; 32]);
    let both = [bad_k, good_k].concat();
    assert_eq!(
        encrypt(&both, b"a").unwrap(),
        encrypt(&good_k, b"a").unwrap()
    );
    assert_eq!(
        encrypt(&both, b"ab").unwrap(),
        encrypt(&bad_k, b"ab").unwrap()
    );
    assert_eq!(encrypt(&bad_k, b"a"), Err(Error::Rng));
}

#[test]
fn a_refused_encryption_leaves_the_buffer_untouched() {
    let key = decrypting_key(12);
    let key = key.encrypting_key();
    for format in FORMATS {
        let mut out = vec![9; format.max_ciphertext_len(3).unwrap()];
        // A failing source shows that the first two are refused before anything is drawn.
        let result = key.encrypt_into(&mut FailingRng, format, b"", &mut out);
        assert_eq!(result, Err(Error::EmptyMessage));
        let result = key.encrypt_into(&mut FailingRng, format, b"abc", &mut out[1..]);
        assert_eq!(result, Err(Error::BufferTooSmall));
        let result = key.encrypt_into(&mut FailingRng, format, b"abc", &mut out);
        assert_eq!(result, Err(Error::Rng));
        for mut rng in stuck_rngs() {
            assert_eq!(
                key.encrypt_into(&mut rng, format, b"abc", &mut out),
                Err(Error::Rng)
            );
        }
        assert!(out.iter().all(|&byte| byte == 9));
    }
    assert!(
        key.encrypt_digest::<_, Sm3>(&mut SeededRng(0), b"")
            .is_err()
    );
    for mut rng in stuck_rngs() {
        assert!(key.encrypt_digest::<_, Sm3>(&mut rng, b"abc").is_err());
    }
}

#[test]
fn the_private_key_0_and_the_identity_are_refused() {
    let (format, rng) = (Format::default(), &mut SeededRng(13));
    let zero = DecryptingKey::new(zero_key());
    assert_eq!(zero.to_bytes(), [0; 32]);
    let one = DecryptingKey::new_with_mode(*zero.as_nonzero_scalar(), Mode::default());
    assert_ne!(zero, one);
    let ciphertext = one
        .encrypting_key()
        .encrypt_as(rng, format, b"abc")
        .unwrap();
    assert_eq!(zero.decrypt_as(format, &ciphertext), Err(Error::InvalidKey));
    for key in [&EncryptingKey::new(identity_key()), zero.encrypting_key()] {
        assert_eq!(key.encrypt_as(rng, format, b"abc"), Err(Error::InvalidKey));
    }
    assert!(EncryptingKey::from_affine(AffinePoint::IDENTITY).is_err());
    for d in [&[0; 32][..], &N, &[1; 31], &[1; 33]] {
        assert!(DecryptingKey::from_slice(d).is_err());
    }
}
