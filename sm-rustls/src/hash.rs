//! SM3 for the transcript, and HKDF-SM3 for the key schedule.

use rustls::crypto::{
    hash::{Context, Hash, HashAlgorithm, Output},
    hmac::{self, Tag},
    tls13::{Hkdf, HkdfExpander, HkdfUsingHmac, OkmBlock},
};
use shangmi_sm3::{
    Digest, HmacSm3, Sm3,
    digest::{KeyInit, Mac},
};

const LEN: usize = 32;

pub(crate) struct Sm3Hash;

impl Hash for Sm3Hash {
    fn start(&self) -> Box<dyn Context> {
        Box::new(Transcript(Sm3::new()))
    }

    fn hash(&self, data: &[u8]) -> Output {
        Output::new(&Sm3::digest(data))
    }

    fn output_len(&self) -> usize {
        LEN
    }

    fn algorithm(&self) -> HashAlgorithm {
        // SM3 has no number in this registry, and none is sent: rustls only needs a value that
        // differs from every other hash's. This is the first byte of sm2sig_sm3.
        HashAlgorithm::Unknown(7)
    }
}

#[derive(Clone)]
struct Transcript(Sm3);

impl Context for Transcript {
    fn fork_finish(&self) -> Output {
        Output::new(&self.0.clone().finalize())
    }

    fn fork(&self) -> Box<dyn Context> {
        Box::new(self.clone())
    }

    fn finish(self: Box<Self>) -> Output {
        Output::new(&self.0.finalize())
    }

    fn update(&mut self, data: &[u8]) {
        self.0.update(data);
    }
}

/// [`HkdfUsingHmac`] but for HKDF-Extract, whose result it would leave unwiped on the heap.
pub(crate) struct Sm3Hkdf;

impl Hkdf for Sm3Hkdf {
    fn extract_from_zero_ikm(&self, salt: Option<&[u8]>) -> Box<dyn HkdfExpander> {
        self.extract_from_secret(salt, &[0; LEN])
    }

    fn extract_from_secret(&self, salt: Option<&[u8]>, secret: &[u8]) -> Box<dyn HkdfExpander> {
        let prk = hmac::Key::sign(&HmacKey::new(salt.unwrap_or(&[0; LEN])), &[secret]);
        self.expander_for_okm(&OkmBlock::new(prk.as_ref()))
    }

    fn expander_for_okm(&self, okm: &OkmBlock) -> Box<dyn HkdfExpander> {
        HkdfUsingHmac(&Sm3Hmac).expander_for_okm(okm)
    }

    fn hmac_sign(&self, key: &OkmBlock, message: &[u8]) -> Tag {
        HkdfUsingHmac(&Sm3Hmac).hmac_sign(key, message)
    }
}

struct Sm3Hmac;

impl hmac::Hmac for Sm3Hmac {
    fn with_key(&self, key: &[u8]) -> Box<dyn hmac::Key> {
        Box::new(HmacKey::new(key))
    }

    fn hash_output_len(&self) -> usize {
        LEN
    }
}

struct HmacKey(HmacSm3);

impl HmacKey {
    fn new(key: &[u8]) -> Self {
        Self(HmacSm3::new_from_slice(key).expect("HMAC takes a key of any length"))
    }
}

impl hmac::Key for HmacKey {
    fn sign_concat(&self, first: &[u8], middle: &[&[u8]], last: &[u8]) -> Tag {
        let mut mac = self.0.clone();
        for part in [first].iter().chain(middle).chain(&[last]) {
            mac.update(part);
        }
        Tag::new(mac.finalize().as_bytes())
    }

    fn tag_len(&self) -> usize {
        LEN
    }
}
