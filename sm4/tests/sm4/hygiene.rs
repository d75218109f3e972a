//! Keys are wiped and never printed, and no mode allocates.

// Watching the allocator needs `unsafe`.
#![allow(unsafe_code)]

use crate::ciphers;
use shangmi_sm4::aead::AeadInOut;
use shangmi_sm4::cipher::{
    BlockModeDecrypt, BlockModeEncrypt, InnerIvInit, StreamCipher, block_padding::Pkcs7,
};
use shangmi_sm4::*;
use std::alloc::{GlobalAlloc, Layout, System};
use std::{cell::Cell, fmt::Debug};
use testkit::remains;
use zeroize::ZeroizeOnDrop;

/// Builds a value under two keys. Whatever depends on the key must be gone after the drop.
/// None of the crate's types has padding, which would differ.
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
    keeps_its_secrets("Sm4Ctr { ... }", |cipher| {
        let mut ctr = Sm4Ctr::inner_iv_init(cipher, &[1; 16].into());
        ctr.apply_keystream(&mut [0; 5]);
        ctr
    });
}

thread_local! {
    static ALLOCATIONS: Cell<usize> = const { Cell::new(0) };
}

struct Counting;

// SAFETY: every call goes to the system's allocator unchanged.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        // SAFETY: the caller's promises are those that `System` needs.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        // SAFETY: as above.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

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

    let start = ALLOCATIONS.get();
    let data = &mut std::hint::black_box(vec![0; 2208])[..];
    assert_eq!(ALLOCATIONS.get(), start + 1, "the counter works");
    for (_, cipher) in ciphers(&[1; 16]) {
        let (cipher, iv) = (|| cipher.clone(), [2; 16].into());
        round_trip(Sm4Gcm::from(cipher()), data);
        round_trip(Sm4Ccm::from(cipher()), data);
        Sm4Ctr::inner_iv_init(cipher(), &iv).apply_keystream(data);
        Sm4Xts::from_ciphers(cipher(), cipher())
            .encrypt(&iv.0, &mut data[1..])
            .unwrap();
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
    }
    assert_eq!(ALLOCATIONS.get(), start + 1);
}
