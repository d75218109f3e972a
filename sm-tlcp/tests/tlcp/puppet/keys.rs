//! The key schedule and the protection of records, as plainly as the standard states them.

use crate::common::Side;
use shangmi_sm3::{HmacSm3, digest::Mac};
use shangmi_sm4::{
    Sm4CbcDec, Sm4CbcEnc, Sm4Gcm,
    aead::{Aead, KeyInit, Payload},
    cipher::{Array, BlockModeDecrypt, BlockModeEncrypt, KeyIvInit},
};

/// `bytes`, behind their length in `width` bytes.
pub(crate) fn vector(width: usize, bytes: &[u8]) -> Vec<u8> {
    [&(bytes.len() as u64).to_be_bytes()[8 - width..], bytes].concat()
}

fn hmac(key: &[u8], parts: &[&[u8]]) -> Vec<u8> {
    let mac = HmacSm3::new_from_slice(key).unwrap();
    let mac = mac.chain_update(parts.concat());
    mac.finalize().into_bytes().to_vec()
}

pub(super) fn prf(secret: &[u8], label: &str, seed: &[u8], len: usize) -> Vec<u8> {
    let seed = [label.as_bytes(), seed].concat();
    let (mut a, mut out) = (seed.clone(), Vec::new());
    while out.len() < len {
        a = hmac(secret, &[&a]);
        out.extend(hmac(secret, &[&a, &seed]));
    }
    out[..len].to_vec()
}

/// One direction of a connection.
pub(crate) struct Keys {
    is_gcm: bool,
    key: [u8; 16],
    /// GCM's salt, or CBC's MAC key.
    other: Vec<u8>,
    sequence: u64,
}

impl Keys {
    pub(super) fn new(block: &[u8], is_gcm: bool, writer: Side) -> Self {
        let part = |start, len| &block[start + len * writer as usize..][..len];
        let (key, other) = match is_gcm {
            true => (part(0, 16), part(32, 4)),
            false => (part(64, 16), part(0, 32)),
        };
        Self {
            is_gcm,
            key: key.try_into().unwrap(),
            other: other.to_vec(),
            sequence: 0,
        }
    }

    pub(super) fn seal(&mut self, kind: u8, text: &[u8]) -> Vec<u8> {
        if !self.is_gcm {
            let padded = self.pad(kind, text, 15 - text.len() as u8 % 16);
            return self.encrypt_cbc(padded);
        }
        // Not the sequence number, which is only a custom.
        let explicit = (!self.sequence).to_le_bytes();
        let (nonce, aad) = (self.nonce(&explicit), &self.head(kind, text.len()));
        let cipher = Sm4Gcm::new(&self.key.into());
        let sealed = cipher.encrypt(&nonce.into(), Payload { msg: text, aad });
        [&explicit[..], &sealed.unwrap()].concat()
    }

    /// `text`, its MAC, and n + 1 bytes of n.
    pub(crate) fn pad(&mut self, kind: u8, text: &[u8], n: u8) -> Vec<u8> {
        let head = self.head(kind, text.len());
        let mac = hmac(&self.other, &[&head, text]);
        [text, &mac, &vec![n; usize::from(n) + 1]].concat()
    }

    /// Bytes past the last whole block stay as they are.
    pub(crate) fn encrypt_cbc(&self, mut padded: Vec<u8>) -> Vec<u8> {
        let iv = [self.sequence as u8; 16];
        Sm4CbcEnc::new(&self.key.into(), &iv.into())
            .encrypt_blocks(Array::slice_as_chunks_mut(&mut padded).0);
        [&iv[..], &padded].concat()
    }

    pub(super) fn open(&mut self, kind: u8, body: &[u8]) -> Option<Vec<u8>> {
        if self.is_gcm {
            let (explicit, msg) = body.split_first_chunk()?;
            let aad = &self.head(kind, msg.len().checked_sub(16)?);
            let (cipher, nonce) = (Sm4Gcm::new(&self.key.into()), self.nonce(explicit));
            return cipher.decrypt(&nonce.into(), Payload { msg, aad }).ok();
        }
        let (iv, encrypted) = body.split_first_chunk::<16>()?;
        let mut padded = encrypted.to_vec();
        Sm4CbcDec::new(&self.key.into(), iv.into())
            .decrypt_blocks(Array::slice_as_chunks_mut(&mut padded).0);
        let n = *padded.last()?;
        let text = &padded[..padded.len().checked_sub(33 + usize::from(n))?];
        (self.pad(kind, text, n) == padded).then(|| text.to_vec())
    }

    /// What is authenticated with the next record.
    fn head(&mut self, kind: u8, len: usize) -> Vec<u8> {
        let sequence = self.sequence.to_be_bytes();
        self.sequence += 1;
        [&sequence[..], &[kind, 1, 1], &(len as u16).to_be_bytes()].concat()
    }

    fn nonce(&self, explicit: &[u8; 8]) -> [u8; 12] {
        [&self.other[..], explicit].concat().try_into().unwrap()
    }
}

/// A record around `body`.
pub(crate) fn frame(kind: u8, body: &[u8]) -> Vec<u8> {
    [&[kind, 1, 1][..], &vector(2, body)].concat()
}
