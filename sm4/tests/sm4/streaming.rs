//! Modes that keep state between calls: splitting and seeking.

use crate::{ciphers, noise, reference::Reference};
use aead_stream::{DecryptorBE32, EncryptorBE32};
use proptest::{collection::vec, prelude::*};
use shangmi_sm4::cipher::{
    Array, BlockModeDecrypt, BlockModeEncrypt, InnerIvInit, IvState, KeyIvInit, SetIvState,
    StreamCipher, StreamCipherSeek,
};
use shangmi_sm4::hazmat::{GcmDecryptor, GcmEncryptor};
use shangmi_sm4::{Sm4CbcDec, Sm4CbcEnc, Sm4Ctr, Sm4Gcm};

/// Cuts `data` into pieces of the given lengths.
fn cut<'a, T>(mut data: &'a mut [T], lengths: &[usize]) -> Vec<&'a mut [T]> {
    lengths
        .iter()
        .map(|&length| data.split_off_mut(..length).unwrap())
        .collect()
}

proptest! {
    #![proptest_config(testkit::proptest_config(12))]

    #[test]
    fn gcm_gives_the_same_message_however_it_is_split(
        key: [u8; 16],
        nonce in prop_oneof![vec(any::<u8>(), 12), vec(any::<u8>(), 1..40)],
        header in vec(any::<u8>(), 0..40),
        lengths in vec(prop_oneof![3 => 0..40usize, 1 => 0..6600usize], 0..8),
    ) {
        let plaintext = noise(0, lengths.iter().sum());
        let mut expected = Reference::new(&key).gcm(&nonce, &header, &plaintext);
        let tag: [u8; 16] = expected.split_off(plaintext.len()).try_into().unwrap();
        for (backend, cipher) in ciphers(&key) {
            let mut data = plaintext.clone();
            let mut gcm = GcmEncryptor::new(cipher.clone(), &nonce, &header).unwrap();
            cut(&mut data, &lengths).into_iter().for_each(|piece| gcm.update(piece).unwrap());
            prop_assert_eq!((&data, gcm.finish()), (&expected, tag), "{:?}", backend);

            for spoiled in [None, Some(0), Some(15)] {
                let (mut data, mut tag) = (expected.clone(), tag);
                spoiled.inspect(|&index| tag[index] ^= 1);
                let mut gcm = GcmDecryptor::new(cipher.clone(), &nonce, &header).unwrap();
                cut(&mut data, &lengths).into_iter().for_each(|piece| gcm.update(piece).unwrap());
                prop_assert_eq!(&data, &plaintext, "{:?}", backend);
                prop_assert_eq!(gcm.finish(&tag).is_ok(), spoiled.is_none());
            }
            prop_assert!(GcmEncryptor::new(cipher, &[], &header).is_err());
        }
    }

    #[test]
    fn ctr_gives_the_same_stream_however_it_is_split(
        key: [u8; 16],
        iv: u128,
        lengths in vec(prop_oneof![3 => 0..40usize, 1 => 0..2200usize], 1..8),
    ) {
        let plaintext = noise(0, lengths.iter().sum());
        let expected = Reference::new(&key).ctr(iv, &plaintext);
        for (backend, cipher) in ciphers(&key) {
            let mut ctr = Sm4Ctr::inner_iv_init(cipher, &iv.to_be_bytes().into());
            let mut data = plaintext.clone();
            cut(&mut data, &lengths).into_iter().for_each(|piece| ctr.apply_keystream(piece));
            prop_assert_eq!(&data, &expected, "{:?}", backend);
            prop_assert_eq!(ctr.current_pos::<usize>(), data.len());
        }
    }

    #[test]
    fn ctr_seeks_to_any_byte(
        key: [u8; 16],
        iv: u128,
        positions in vec(prop_oneof![0..50u128, 0..u128::MAX - 64], 4),
    ) {
        for (backend, cipher) in ciphers(&key) {
            let mut ctr = Sm4Ctr::inner_iv_init(cipher, &iv.to_be_bytes().into());
            for &position in &positions {
                let expected = Reference::new(&key).ctr(iv.wrapping_add(position / 16), &[0; 48]);
                let mut stream = [0xff; 33];
                ctr.seek(position);
                prop_assert_eq!(ctr.current_pos::<u128>(), position);
                ctr.write_keystream(&mut stream);
                prop_assert_eq!(stream, &expected[(position % 16) as usize..][..33], "{:?}", backend);
            }
        }
    }

    #[test]
    fn cbc_gives_the_same_blocks_however_it_is_split(
        key: [u8; 16],
        iv: [u8; 16],
        lengths in vec(prop_oneof![3 => 0..3usize, 1 => 0..140usize], 1..6),
    ) {
        let plaintext = noise(0, 16 * lengths.iter().sum::<usize>());
        let expected = Reference::new(&key).cbc(&iv, &plaintext);
        for (backend, cipher) in ciphers(&key) {
            let mut encryptor = Sm4CbcEnc::inner_iv_init(cipher.clone(), &iv.into());
            let mut decryptor = Sm4CbcDec::inner_iv_init(cipher, &iv.into());
            let mut data = plaintext.clone();
            for piece in cut(Array::slice_as_chunks_mut(&mut data).0, &lengths) {
                encryptor.encrypt_blocks(piece);
            }
            prop_assert_eq!(&data, &expected, "{:?}", backend);
            for piece in cut(Array::slice_as_chunks_mut(&mut data).0, &lengths) {
                match piece {
                    [block] => decryptor.decrypt_block(block),
                    blocks => decryptor.decrypt_blocks(blocks),
                }
            }
            prop_assert_eq!(&data, &plaintext, "{:?}", backend);
        }
    }
}

#[test]
fn ctr_in_short_calls_survives_a_carry_a_clone_and_a_seek_into_kept_stream() {
    let iv = u128::MAX - 100;
    let expected = Reference::new(&[1; 16]).ctr(iv, &[0; 4096]);
    for (backend, cipher) in ciphers(&[1; 16]) {
        let mut ctr = Sm4Ctr::inner_iv_init(cipher, &iv.to_be_bytes().into());
        let mut piece = [0; 64];
        for start in (0..3200).step_by(64).chain([3210, 3274, 3100, 3164]) {
            if ctr.current_pos::<usize>() != start {
                ctr.seek(start);
            }
            for ctr in [&mut ctr.clone(), &mut ctr] {
                ctr.write_keystream(&mut piece);
                assert_eq!(piece, expected[start..][..64], "{backend:?} at {start}");
                assert_eq!(ctr.current_pos::<usize>(), start + 64);
            }
        }
    }
}

#[test]
fn a_ctr_position_that_does_not_fit_is_an_error() {
    let mut ctr = Sm4Ctr::new(&[1; 16].into(), &[2; 16].into());
    ctr.seek(1u64 << 32);
    assert!(ctr.try_current_pos::<u32>().is_err());
    for negative in [-1, -15, -16, -17, i32::MIN] {
        assert!(ctr.try_seek(negative).is_err());
        assert_eq!(ctr.current_pos::<u64>(), 1 << 32);
    }
    ctr.seek(u128::MAX);
    ctr.apply_keystream(&mut [0]);
    assert!(ctr.try_current_pos::<u128>().is_err());
}

#[test]
fn ctr_reports_the_last_positions_that_fit_a_type() {
    let mut ctr = Sm4Ctr::new(&[1; 16].into(), &[2; 16].into());
    for back in 0..=16 {
        ctr.seek(u32::MAX - back);
        assert_eq!(ctr.current_pos::<u32>(), u32::MAX - back);
        ctr.seek(u128::MAX - u128::from(back));
        assert_eq!(ctr.current_pos::<u128>(), u128::MAX - u128::from(back));
    }
}

#[test]
fn cbc_resumes_from_its_iv_state() {
    let expected = Reference::new(&[1; 16]).cbc(&[2; 16], &[3; 32]);
    let mut blocks = [Array([3; 16]); 2];
    let mut first = Sm4CbcEnc::new(&[1; 16].into(), &[2; 16].into());
    first.encrypt_block(&mut blocks[0]);
    let mut second = Sm4CbcEnc::new(&[1; 16].into(), &[0; 16].into());
    second.set_iv(&first.iv_state());
    second.encrypt_block(&mut blocks[1]);
    assert_eq!(Array::slice_as_flattened(&blocks), expected);
}

#[test]
fn the_generic_stream_seals_each_segment_under_its_own_nonce() {
    let (key, prefix) = ([1; 16], [2; 7]);
    let segment = |suffix: [u8; 5], text| {
        Reference::new(&key).gcm(&[&prefix[..], &suffix].concat(), b"", text)
    };
    let (first, last) = (segment([0; 5], b"first"), segment([0, 0, 0, 1, 1], b"last"));
    for (_, cipher) in ciphers(&key) {
        let gcm = Sm4Gcm::from(cipher);
        let mut encryptor = EncryptorBE32::from_aead(gcm.clone(), &prefix.into());
        assert_eq!(encryptor.encrypt_next(&b"first"[..]).unwrap(), first);
        assert_eq!(encryptor.encrypt_last(&b"last"[..]).unwrap(), last);

        let decryptor = || DecryptorBE32::from_aead(gcm.clone(), &prefix.into());
        assert!(
            decryptor().decrypt_last(&first[..]).is_err(),
            "a cut stream was accepted"
        );
        let mut decryptor = decryptor();
        assert_eq!(decryptor.decrypt_next(&first[..]).unwrap(), b"first");
        assert_eq!(decryptor.decrypt_last(&last[..]).unwrap(), b"last");
    }
}
