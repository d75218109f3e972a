//! Bad input gets an error and leaves no plaintext behind.

use crate::{ciphers, noise, reference::Reference};
use shangmi_sm4::aead::{Aead, AeadInOut, Nonce, consts::*};
use shangmi_sm4::cipher::{
    BlockModeDecrypt, BlockModeEncrypt, InOutBuf, KeyInit, KeyIvInit,
    block_padding::{AnsiX923, NoPadding, Padding, Pkcs7},
};
use shangmi_sm4::{
    Ccm, Gcm, Sm4, Sm4CbcDec, Sm4CbcEnc, Sm4Ccm, Sm4Ctr, Sm4EcbDec, Sm4EcbEnc, Sm4Gcm, Sm4Xts,
    Sm4XtsGb, XtsError,
};

const KEY: [u8; 16] = *b"sixteen byte key";

fn is_zero(bytes: &[u8]) -> bool {
    bytes.iter().all(|&byte| byte == 0)
}

#[test]
fn keys_and_ivs_of_the_wrong_length_are_refused() {
    for length in [0, 15, 17, 32] {
        let bytes = &[0; 32][..length];
        assert!(Sm4::new_from_slice(bytes).is_err());
        assert!(Sm4Gcm::new_from_slice(bytes).is_err());
        assert!(Sm4Ctr::new_from_slices(&KEY, bytes).is_err());
        assert!(Sm4CbcDec::new_from_slices(bytes, &KEY).is_err());
    }
    assert!(Sm4Xts::new_from_slice(&KEY).is_err());
}

fn refuses_changes<A: AeadInOut + From<Sm4>>() {
    for (_, cipher) in ciphers(&KEY) {
        let (aead, nonce) = (A::from(cipher), Nonce::<A>::default());
        let mut ciphertext = noise(0, 37);
        let tag = aead
            .encrypt_inout_detached(&nonce, b"aad", ciphertext[..].as_mut().into())
            .unwrap();
        for i in 0..tag.len() {
            let (mut wrong, mut data) = (tag.clone(), ciphertext.clone());
            wrong[i] ^= 1 << (i % 8);
            let result =
                aead.decrypt_inout_detached(&nonce, b"aad", data[..].as_mut().into(), &wrong);
            assert!(result.is_err() && is_zero(&data));
            assert!(
                aead.decrypt(&nonce, &tag[..i]).is_err(),
                "shorter than a tag"
            );
        }
        for (aad, length) in [(b"AAD", 37), (b"aad", 36)] {
            let mut output = vec![0xff; length];
            let buffer = InOutBuf::new(&ciphertext[..length], &mut output).unwrap();
            assert!(
                aead.decrypt_inout_detached(&nonce, aad, buffer, &tag)
                    .is_err()
            );
            assert!(is_zero(&output));
        }
    }
}

#[test]
fn a_changed_or_cut_message_is_refused_and_zeroed() {
    refuses_changes::<Sm4Gcm>();
    refuses_changes::<Gcm<U12, U12>>();
    refuses_changes::<Sm4Ccm>();
    refuses_changes::<Ccm<U4, U13>>();
}

/// Decrypts `padded` after encrypting it, in both block modes, and checks the verdict against
/// `block-padding`'s own.
fn unpads_like_block_padding<P: Padding>(padded: &[u8; 32]) {
    let expected = P::raw_unpad(&padded[16..])
        .ok()
        .map(|rest| &padded[..16 + rest.len()]);
    let reference = Reference::new(&KEY);
    let (mut ecb, mut cbc) = (reference.ecb(padded), reference.cbc(&[9; 16], padded));
    assert_eq!(
        Sm4EcbDec::new(&KEY.into())
            .decrypt_padded::<P>(&mut ecb)
            .ok(),
        expected
    );
    let decryptor = Sm4CbcDec::new(&KEY.into(), &[9; 16].into());
    assert_eq!(decryptor.decrypt_padded::<P>(&mut cbc).ok(), expected);
    assert_eq!(is_zero(&ecb) && is_zero(&cbc), expected.is_none());
}

#[test]
fn exactly_the_wrong_paddings_are_refused_and_zeroed() {
    for last in 0..=255 {
        let mut padded = [last; 32];
        padded[0] = 0xff;
        unpads_like_block_padding::<Pkcs7>(&padded);
        for i in (15..31).filter(|_| last <= 17) {
            let mut changed = padded;
            changed[i] ^= 0x80;
            unpads_like_block_padding::<Pkcs7>(&changed);
        }
    }
    unpads_like_block_padding::<AnsiX923>(&[1; 32]);
    unpads_like_block_padding::<AnsiX923>(&[2; 32]);
}

fn refuses_partial_blocks(e: impl BlockModeEncrypt + Clone, d: impl BlockModeDecrypt + Clone) {
    for length in [1, 15, 17, 47] {
        let (input, mut buffer) = (&[1; 48][..length], [1; 48]);
        assert!((e.clone().encrypt_padded::<NoPadding>(&mut buffer, length)).is_err());
        assert!(
            (e.clone()
                .encrypt_padded_b2b::<NoPadding>(input, &mut buffer))
            .is_err()
        );
        assert!((d.clone().decrypt_padded::<NoPadding>(&mut buffer[..length])).is_err());
        assert!(
            (d.clone()
                .decrypt_padded_b2b::<NoPadding>(input, &mut buffer))
            .is_err()
        );
        assert!(d.clone().decrypt_padded_vec::<NoPadding>(input).is_err());
        assert_eq!(buffer, [1; 48]);
    }
}

#[test]
fn without_padding_a_partial_block_is_refused_and_left() {
    let (key, iv) = (&KEY.into(), &[9; 16].into());
    refuses_partial_blocks(Sm4EcbEnc::new(key), Sm4EcbDec::new(key));
    refuses_partial_blocks(Sm4CbcEnc::new(key, iv), Sm4CbcDec::new(key, iv));
}

#[test]
fn ccm_refuses_a_message_whose_length_does_not_fit_beside_the_nonce() {
    let (ccm, nonce) = (Ccm::<U16, U13>::new(&KEY.into()), [0; 13].into());
    let mut data = vec![1; 1 << 16];
    assert!(
        ccm.encrypt_inout_detached(&nonce, b"", data[..].as_mut().into())
            .is_err()
    );
    let tag = [0; 16].into();
    assert!(
        ccm.decrypt_inout_detached(&nonce, b"", data[..].as_mut().into(), &tag)
            .is_err()
    );
    assert!(
        data.iter().all(|&byte| byte == 1),
        "work was done before the refusal"
    );

    let expected = Reference::new(&KEY).ccm(&nonce, b"", &data[1..]);
    assert_eq!(ccm.encrypt(&nonce, &data[1..]), Ok(expected));
}

#[test]
fn xts_refuses_lengths_outside_its_range_and_leaves_the_data() {
    let (ieee, gb) = (Sm4Xts::new(&[1; 32].into()), Sm4XtsGb::new(&[1; 32].into()));
    let too_short = (0..16).map(|length| (length, XtsError::TooShort));
    for (length, error) in too_short.chain([((16 << 20) + 1, XtsError::TooLong)]) {
        let mut data = vec![0; length];
        assert_eq!(ieee.encrypt(&KEY, &mut data), Err(error));
        assert_eq!(ieee.decrypt(&KEY, &mut data), Err(error));
        assert_eq!(gb.encrypt(&KEY, &mut data), Err(error));
        assert_eq!(gb.decrypt(&KEY, &mut data), Err(error));
        assert!(is_zero(&data[..length.min(64)]));
    }
}

#[test]
fn long_xts_takes_two_to_the_twenty_blocks() {
    let mut data = vec![0; 16 << 20];
    let expected = Reference::new(&[1; 16]).xts(&Reference::new(&[1; 16]), false, &KEY, &data);
    assert_eq!(
        Sm4Xts::new(&[1; 32].into()).encrypt(&KEY, &mut data),
        Ok(())
    );
    assert!(data == expected);
}
