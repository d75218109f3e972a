//! Records under SM4-CBC (6.3.3.4): an IV, and then, encrypted, the plaintext, its HMAC, and n + 1
//! bytes of the value n.
//!
//! The MAC is inside the padding, so n is secret until the MAC has been checked, and whatever time
//! reveals of it lets an attacker decrypt (AlFardan and Paterson, "Lucky Thirteen"). Opening
//! therefore runs the same instructions on the same addresses for all records of one length.

use super::{
    header::Label,
    secret_length::{Hmac, equal, less},
};
use crate::schedule::hmac;
use shangmi_sm3::{HmacSm3, digest::Mac};
use shangmi_sm4::{
    Sm4CbcDec, Sm4CbcEnc,
    cipher::{Array, BlockModeDecrypt, BlockModeEncrypt, KeyIvInit, SetIvState},
};
use sm_low::{Mask, declassify, wipe};
use std::ops::Range;

const BLOCK_LEN: usize = 16;
const MAC_LEN: usize = 32;

/// The greatest n.
const MAX_PADDING: usize = 255;

pub(crate) struct SealingKey {
    mac: HmacSm3,
    cipher: Sm4CbcEnc,
}

impl SealingKey {
    pub(crate) fn new((mac_key, key): (&[u8; 32], &[u8; 16])) -> Self {
        Self {
            mac: hmac(mac_key),
            cipher: Sm4CbcEnc::new(key.into(), &Array::default()),
        }
    }

    /// Appends a record's body to `out`. `iv` must be unpredictable.
    pub(crate) fn seal(&mut self, label: Label, iv: [u8; 16], plaintext: &[u8], out: &mut Vec<u8>) {
        out.extend(iv);
        let start = out.len();
        out.extend_from_slice(plaintext);
        let mac = self.mac.clone().chain_update(label.head(plaintext.len()));
        out.extend(mac.chain_update(plaintext).finalize().into_bytes());
        let n = BLOCK_LEN - 1 - plaintext.len() % BLOCK_LEN;
        out.resize(out.len() + n + 1, n as u8);
        self.cipher.set_iv(&iv.into());
        let (blocks, _) = Array::slice_as_chunks_mut(&mut out[start..]);
        self.cipher.encrypt_blocks(blocks);
    }
}

pub(crate) struct OpeningKey {
    mac: Hmac,
    cipher: Sm4CbcDec,
}

impl OpeningKey {
    pub(crate) fn new((mac_key, key): (&[u8; 32], &[u8; 16])) -> Self {
        Self {
            mac: Hmac::new(mac_key),
            cipher: Sm4CbcDec::new(key.into(), &Array::default()),
        }
    }

    /// Decrypts `body` in place, and says where in it the plaintext lies.
    pub(crate) fn open(&mut self, label: Label, body: &mut [u8]) -> Option<Range<usize>> {
        let (iv, text) = body.split_first_chunk_mut::<BLOCK_LEN>()?;
        if text.len() <= MAC_LEN || !text.len().is_multiple_of(BLOCK_LEN) {
            return None;
        }
        self.cipher.set_iv((&*iv).into());
        let (blocks, _) = Array::slice_as_chunks_mut(text);
        self.cipher.decrypt_blocks(blocks);

        let (is_authentic, len) = self.check(label, text);
        // The verdict decides whether the connection lasts, and the length of an authentic
        // plaintext is the caller's to use.
        if declassify(is_authentic.get()) == 0 {
            wipe(text);
            return None;
        }
        Some(BLOCK_LEN..BLOCK_LEN + declassify(len))
    }

    /// Whether both padding and MAC are right, and the plaintext's length.
    fn check(&self, label: Label, text: &[u8]) -> (Mask, usize) {
        let longest = text.len() - MAC_LEN - 1;
        let shortest = longest.saturating_sub(MAX_PADDING);
        let (is_padded, n) = padding(&text[shortest + MAC_LEN..]);
        let len = longest.wrapping_sub(n);

        let expected = self
            .mac
            .of(&label.head(len), &text[..longest], shortest, len);
        let mut received = [0; 4];
        for (place, bytes) in (shortest..).zip(text[shortest..text.len() - 1].windows(MAC_LEN)) {
            received = equal(place, len).select(&words(bytes), &received);
        }
        let pairs = words(&expected).into_iter().zip(received);
        let difference = pairs.fold(0, |bits, (a, b)| bits | (a ^ b));
        (is_padded & Mask::if_zero(difference), len)
    }
}

/// Whether `tail`, which is all that could be padding, ends in some; and n, or else 0.
fn padding(tail: &[u8]) -> (Mask, usize) {
    let last = tail[tail.len() - 1];
    let n = usize::from(last);
    let mut difference = 0;
    for (distance, &byte) in tail.iter().rev().enumerate() {
        difference |= (byte ^ last) & (!less(n, distance)).get() as u8;
    }
    let is_padded = less(n, tail.len()) & Mask::if_zero(difference.into());
    (is_padded, n & is_padded.get() as usize)
}

fn words(mac: &[u8]) -> [u64; 4] {
    std::array::from_fn(|i| u64::from_ne_bytes(mac.as_chunks().0[i]))
}
