//! The standards' examples and other implementations' output.

use crate::ciphers;
use cmac::{Cmac, Mac};
use shangmi_sm4::aead::{Aead, AeadInOut, Payload, consts::*};
use shangmi_sm4::cipher::{
    BlockCipherEncrypt, BlockModeDecrypt, BlockModeEncrypt, InnerIvInit, KeyInit, StreamCipher,
    block_padding::{NoPadding, Padding, Pkcs7},
    common::InnerInit,
};
use shangmi_sm4::{
    Ccm, Gcm, Sm4, Sm4CbcDec, Sm4CbcEnc, Sm4Ctr, Sm4EcbDec, Sm4EcbEnc, Sm4Xts, Sm4XtsGb, XtsError,
};
use std::sync::LazyLock;
use testkit::Case;

static CASES: LazyLock<Vec<Case>> =
    LazyLock::new(|| testkit::cases(include_str!("../vectors/sm4.json")));

/// Runs `check` with the first 16 bytes of the key, on each back end and each case of `mode`.
fn each_case(mode: &str, check: impl Fn(&Case, Sm4)) {
    let cases = CASES
        .iter()
        .filter(|case| case.text("mode") == mode && !case.has("iterations"));
    assert_ne!(cases.clone().count(), 0);
    for case in cases {
        for (backend, cipher) in ciphers(&case.bytes("key")[..16]) {
            println!("{} on {backend:?}", case.id());
            check(case, cipher);
        }
    }
}

/// What decryption must give.
fn plaintext(case: &Case) -> Option<Vec<u8>> {
    case.is_valid().then(|| case.bytes("plaintext"))
}

#[test]
fn every_mode_in_the_file_has_a_test() {
    let tested = [
        "ecb", "cbc", "ctr", "cfb", "ofb", "cmac", "gcm", "ccm", "xts_ieee", "xts_gb",
    ];
    assert!(CASES.iter().all(|case| tested.contains(&case.text("mode"))));
}

#[test]
fn long_a_million_encryptions_give_the_standards_block() {
    let case = CASES.iter().find(|case| case.has("iterations")).unwrap();
    for (backend, cipher) in ciphers(&case.bytes("key")) {
        let mut block = case.array("plaintext").into();
        (0..case.number("iterations")).for_each(|_| cipher.encrypt_block(&mut block));
        assert_eq!(block, case.array("ciphertext"), "{backend:?}");
    }
}

fn block_mode(case: &Case, encryptor: impl BlockModeEncrypt, decryptor: impl BlockModeDecrypt) {
    fn padded<P: Padding>(case: &Case, e: impl BlockModeEncrypt, d: impl BlockModeDecrypt) {
        let ciphertext = case.bytes("ciphertext");
        assert_eq!(d.decrypt_padded_vec::<P>(&ciphertext).ok(), plaintext(case));
        if let Some(plaintext) = plaintext(case) {
            assert_eq!(e.encrypt_padded_vec::<P>(&plaintext), ciphertext);
        }
    }
    match case.text("padding") {
        "pkcs7" => padded::<Pkcs7>(case, encryptor, decryptor),
        _ => padded::<NoPadding>(case, encryptor, decryptor),
    }
}

#[test]
fn ecb_matches() {
    each_case("ecb", |case, cipher| {
        block_mode(
            case,
            Sm4EcbEnc::inner_init(cipher.clone()),
            Sm4EcbDec::inner_init(cipher),
        );
    });
}

fn with_iv<M: InnerIvInit<Inner = Sm4>>(case: &Case, cipher: &Sm4) -> M {
    M::inner_iv_slice_init(cipher.clone(), &case.bytes("iv")).unwrap()
}

#[test]
fn cbc_matches_and_so_does_the_generic_crate() {
    each_case("cbc", |case, cipher| {
        block_mode(
            case,
            with_iv::<Sm4CbcEnc>(case, &cipher),
            with_iv::<Sm4CbcDec>(case, &cipher),
        );
        let encryptor: cbc::Encryptor<Sm4> = with_iv(case, &cipher);
        block_mode(
            case,
            encryptor,
            with_iv::<cbc::Decryptor<Sm4>>(case, &cipher),
        );
    });
}

/// Checks that `operation` turns one field of the case into another.
fn turns(case: &Case, from: &str, to: &str, operation: impl FnOnce(&mut [u8])) {
    let mut data = case.bytes(from);
    operation(&mut data);
    assert_eq!(data, case.bytes(to));
}

fn stream(case: &Case, mut cipher: impl StreamCipher) {
    turns(case, "plaintext", "ciphertext", |data| {
        cipher.apply_keystream(data)
    });
}

#[test]
fn ctr_matches_and_so_does_the_generic_crate() {
    each_case("ctr", |case, cipher| {
        stream(case, with_iv::<Sm4Ctr>(case, &cipher));
        stream(
            case,
            ctr::Ctr128BE::<Sm4>::from_core(with_iv(case, &cipher)),
        );
    });
}

#[test]
fn the_generic_ofb_matches() {
    each_case("ofb", |case, cipher| {
        stream(case, ofb::Ofb::from_core(with_iv(case, &cipher)))
    });
}

#[test]
fn the_generic_cfb_matches() {
    each_case("cfb", |case, cipher| {
        let encryptor: cfb_mode::Encryptor<Sm4> = with_iv(case, &cipher);
        let decryptor: cfb_mode::Decryptor<Sm4> = with_iv(case, &cipher);
        turns(case, "plaintext", "ciphertext", |data| {
            encryptor.encrypt(data)
        });
        turns(case, "ciphertext", "plaintext", |data| {
            decryptor.decrypt(data)
        });
    });
}

#[test]
fn the_generic_cmac_matches() {
    each_case("cmac", |case, cipher| {
        let mac = Cmac::<Sm4>::inner_init(cipher).chain_update(case.bytes("message"));
        assert_eq!(
            mac.verify_slice(&case.bytes("tag")).is_ok(),
            case.is_valid()
        );
    });
}

fn aead<A: AeadInOut + From<Sm4>>(case: &Case, cipher: Sm4) {
    let aead = A::from(cipher);
    let repeat = if case.has("aad_repeat") {
        case.number("aad_repeat")
    } else {
        1
    };
    let (nonce, aad) = (case.bytes("iv"), &case.bytes("aad").repeat(repeat));
    let nonce = nonce.as_slice().try_into().unwrap();
    let sealed = [case.bytes("ciphertext"), case.bytes("tag")].concat();
    assert_eq!(
        aead.decrypt(nonce, Payload { msg: &sealed, aad }).ok(),
        plaintext(case)
    );
    if let Some(msg) = &plaintext(case) {
        assert_eq!(aead.encrypt(nonce, Payload { msg, aad }), Ok(sealed));
    }
}

/// Runs a case with whichever of the types has its sizes. The rest must be sizes that no sound
/// library has to offer.
macro_rules! by_size {
    ($case:ident, $cipher:ident, $($type:ty),+) => {{
        use shangmi_sm4::aead::{Nonce, Tag};
        let sizes = ($case.bytes("iv").len(), $case.bytes("tag").len());
        $(if sizes == (size_of::<Nonce<$type>>(), size_of::<Tag<$type>>()) {
            return aead::<$type>($case, $cipher);
        })+
        assert!(!$case.is_valid() || $case.is_debatable());
        assert!(matches!(sizes, (0 | 6 | 14, 16) | (12, 1 | 4 | 8)));
    }};
}

#[test]
#[rustfmt::skip]
fn gcm_matches() {
    each_case("gcm", |case, cipher| by_size!(
        case, cipher, Gcm<U1>, Gcm<U7>, Gcm<U8>, Gcm<U11>, Gcm<U12>, Gcm<U13>, Gcm<U15>, Gcm<U16>,
        Gcm<U17>, Gcm<U32>, Gcm<U60>, Gcm<U128>,
        Gcm<U12, U12>, Gcm<U12, U13>, Gcm<U12, U14>, Gcm<U12, U15>
    ));
}

#[test]
#[rustfmt::skip]
fn ccm_matches() {
    each_case("ccm", |case, cipher| by_size!(
        case, cipher, Ccm<U16, U7>, Ccm<U16, U8>, Ccm<U16, U9>, Ccm<U16, U10>, Ccm<U16, U11>,
        Ccm<U16, U12>, Ccm<U16, U13>,
        Ccm<U4, U12>, Ccm<U6, U12>, Ccm<U8, U12>, Ccm<U10, U12>, Ccm<U12, U12>, Ccm<U14, U12>
    ));
}

macro_rules! xts_test {
    ($name:ident, $mode:literal, $type:ident) => {
        #[test]
        fn $name() {
            each_case($mode, |case, cipher| {
                let (key, tweak) = (case.bytes("key"), &case.array("iv"));
                let from_ciphers =
                    $type::from_ciphers(cipher, Sm4::new_from_slice(&key[16..]).unwrap());
                for xts in [from_ciphers, $type::new_from_slice(&key).unwrap()] {
                    if case.is_valid() {
                        turns(case, "plaintext", "ciphertext", |data| {
                            xts.encrypt(tweak, data).unwrap()
                        });
                        turns(case, "ciphertext", "plaintext", |data| {
                            xts.decrypt(tweak, data).unwrap()
                        });
                    } else {
                        let result = xts.decrypt(tweak, &mut case.bytes("ciphertext"));
                        assert_eq!(result, Err(XtsError::TooShort));
                    }
                }
            });
        }
    };
}

xts_test!(ieee_xts_matches, "xts_ieee", Sm4Xts);
xts_test!(gb_xts_matches, "xts_gb", Sm4XtsGb);
