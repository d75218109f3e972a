//! Keys are wiped and never printed, and no mode allocates.

use crate::ciphers;
use allocation_counter::measure;
use shangmi_sm4::aead::AeadInOut;
use shangmi_sm4::cipher::{
    Array, BlockModeDecrypt, BlockModeEncrypt, InnerIvInit, StreamCipher, block_padding::Pkcs7,
};
use shangmi_sm4::*;
use std::{fmt::Debug, mem::ManuallyDrop};
use testkit::{assert_wiped, remains};
use zeroize::ZeroizeOnDrop;

/// Builds a value under two keys. Whatever depends on the key must be gone after the drop.
/// `T` must have no padding, which would differ.
fn keeps_its_secrets<T: Debug + ZeroizeOnDrop + Send + Sync>(debug: &str, build: fn(Sm4) -> T) {
    for ((backend, one), (_, other)) in ciphers(&[0x11; 16]).zip(ciphers(&[0xee; 16])) {
        let (one, other) = (build(one), build(other));
        assert_eq!(format!("{one:?}"), debug);
        assert_eq!(format!("{one:#?}"), debug);
        assert_eq!(remains(one), remains(other), "{debug} on {backend:?}");
    }
}

#[test]
fn no_type_shows_a_secret_or_leaves_one_behind() {
    keeps_its_secrets("Sm4 { ... }", |cipher| cipher);
    keeps_its_secrets("Sm4EcbEnc { ... }", Sm4EcbEnc::from);
    keeps_its_secrets("Sm4EcbDec { ... }", Sm4EcbDec::from);
    keeps_its_secrets("Gcm { ... }", Sm4Gcm::from);
    keeps_its_secrets("Ccm { ... }", Sm4Ccm::from);
    keeps_its_secrets("Sm4Xts { ... }", |cipher| {
        Sm4Xts::from_ciphers(cipher.clone(), cipher)
    });
    keeps_its_secrets("Sm4XtsGb { ... }", |cipher| {
        Sm4XtsGb::from_ciphers(cipher.clone(), cipher)
    });
    keeps_its_secrets("Sm4CbcDec { ... }", |cipher| {
        Sm4CbcDec::inner_iv_init(cipher, &[1; 16].into())
    });
    keeps_its_secrets("Sm4CbcEnc { ... }", |cipher| {
        let mut cbc = Sm4CbcEnc::inner_iv_init(cipher, &[1; 16].into());
        cbc.encrypt_block(&mut [0; 16].into());
        cbc
    });
}

#[test]
fn a_gcm_stream_wipes_its_counter_and_its_key_stream() {
    for (_, cipher) in ciphers(&[0x11; 16]) {
        let mut stream = [0; 16];
        let new = || hazmat::GcmEncryptor::new(cipher.clone(), &[1; 12], b"").unwrap();
        new().update(&mut stream).unwrap();
        let mut gcm = new();
        gcm.update(&mut [0; 5]).unwrap();
        assert_eq!(format!("{gcm:?}"), "GcmEncryptor { ... }");
        assert_wiped(gcm, &[&stream, &[1; 12]]);
    }
}

#[test]
fn ctr_wipes_its_keys_and_the_key_stream_that_it_kept() {
    fn debug<T: Debug + ZeroizeOnDrop + Send + Sync>(value: &T) -> String {
        format!("{value:?} {value:#?}")
    }

    for (_, cipher) in ciphers(&[0x11; 16]) {
        let [whole, wiped] = [
            remains(ManuallyDrop::new(cipher.clone())),
            remains(cipher.clone()),
        ];
        let words = whole.chunks(4).zip(wiped.chunks(4));
        let keys = words.filter(|(a, b)| a != b).flat_map(|(a, _)| a);
        let keys: Vec<u8> = keys.copied().collect();
        let mut secrets: Vec<_> = keys.chunks(32 * 4).collect();
        assert_eq!(keys.len(), 2 * 32 * 4, "the round keys were found");

        let mut ctr = Sm4Ctr::inner_iv_init(cipher, &[1; 16].into());
        let mut stream = [0; 192];
        ctr.clone().apply_keystream(&mut stream);
        // The second call makes 128 bytes, and spends 5.
        ctr.apply_keystream(&mut [0; 64]);
        ctr.apply_keystream(&mut [0; 5]);
        assert_eq!(debug(&ctr), "Sm4Ctr { ... } Sm4Ctr { ... }");
        secrets.extend([&stream[64..], &[1; 16]]);
        assert_wiped(ctr, &secrets);
    }
}

#[test]
fn no_mode_allocates() {
    fn round_trip<A: AeadInOut>(aead: A, data: &mut [u8]) {
        let nonce = Default::default();
        let tag = aead
            .encrypt_inout_detached(&nonce, b"aad", data.into())
            .unwrap();
        aead.decrypt_inout_detached(&nonce, b"aad", data.into(), &tag)
            .unwrap();
    }

    let mut data = Vec::new();
    assert_eq!(
        measure(|| data = vec![0; 2208]).count_total,
        1,
        "the counter works"
    );
    let data = &mut data[..];
    let every_mode = |(_, cipher): (Backend, Sm4)| {
        let (cipher, iv) = (|| cipher.clone(), [2; 16].into());
        round_trip(Sm4Gcm::from(cipher()), data);
        round_trip(Sm4Ccm::from(cipher()), data);
        Sm4Ctr::inner_iv_init(cipher(), &iv).apply_keystream(data);
        Sm4Xts::from_ciphers(cipher(), cipher())
            .encrypt(&iv.0, &mut data[1..])
            .unwrap();
        Sm4Xts::from_ciphers(cipher(), cipher())
            .encrypt_sectors(0, 552, data)
            .unwrap();
        let mut pieces = data.chunks_mut(552);
        let mut messages = [(); 4].map(|()| Message {
            nonce: Default::default(),
            associated_data: b"aad",
            buffer: pieces.next().unwrap(),
            tag: Default::default(),
        });
        Sm4Gcm::from(cipher()).encrypt_many(&mut messages).unwrap();
        Sm4Ccm::from(cipher()).encrypt_many(&mut messages).unwrap();
        let mut streams =
            messages.map(|message| (iv, Array::slice_as_chunks_mut(message.buffer).0));
        Sm4CbcEnc::encrypt_many(&cipher(), &mut streams);
        Sm4EcbEnc::from(cipher())
            .encrypt_padded::<Pkcs7>(data, 2200)
            .unwrap();
        Sm4EcbDec::from(cipher())
            .decrypt_padded::<Pkcs7>(data)
            .unwrap();
        Sm4CbcEnc::inner_iv_init(cipher(), &iv)
            .encrypt_padded::<Pkcs7>(data, 2200)
            .unwrap();
        Sm4CbcDec::inner_iv_init(cipher(), &iv)
            .decrypt_padded::<Pkcs7>(data)
            .unwrap();
    };
    assert_eq!(
        measure(|| ciphers(&[1; 16]).for_each(every_mode)).count_total,
        0
    );
}
