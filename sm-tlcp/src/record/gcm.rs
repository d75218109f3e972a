//! Records under SM4-GCM (6.3.3.4): the nonce's last 8 bytes, the ciphertext, and the tag.

use super::header::Label;
use shangmi_sm4::{
    Sm4Gcm,
    aead::{AeadInOut, KeyInit, Nonce},
};
use std::ops::Range;
use zeroize::Zeroizing;

const EXPLICIT_LEN: usize = 8;

pub(super) struct Key {
    cipher: Sm4Gcm,
    salt: Zeroizing<[u8; 4]>,
}

impl Key {
    pub(super) fn new((key, salt): (&[u8; 16], &[u8; 4])) -> Self {
        Self {
            cipher: Sm4Gcm::new(key.into()),
            salt: Zeroizing::new(*salt),
        }
    }

    /// Appends a record's body to `out`. The sequence number makes the nonce unique.
    pub(super) fn seal(&self, label: Label, plaintext: &[u8], out: &mut Vec<u8>) {
        let explicit = label.sequence.to_be_bytes();
        out.extend(explicit);
        let start = out.len();
        out.extend_from_slice(plaintext);
        let (nonce, head) = (self.nonce(&explicit), label.head(plaintext.len()));
        let text = (&mut out[start..]).into();
        let tag = self.cipher.encrypt_inout_detached(&nonce, &head, text);
        out.extend(tag.expect("a record is far below GCM's limit"));
    }

    /// Decrypts `body` in place, and says where in it the plaintext lies.
    pub(super) fn open(&self, label: Label, body: &mut [u8]) -> Option<Range<usize>> {
        let (explicit, rest) = body.split_first_chunk_mut()?;
        let (text, tag) = rest.split_last_chunk_mut::<16>()?;
        let (nonce, len) = (self.nonce(explicit), text.len());
        self.cipher
            .decrypt_inout_detached(&nonce, &label.head(len), text.into(), (&*tag).into())
            .ok()?;
        Some(EXPLICIT_LEN..EXPLICIT_LEN + len)
    }

    fn nonce(&self, explicit: &[u8; EXPLICIT_LEN]) -> Nonce<Sm4Gcm> {
        let mut nonce = Nonce::<Sm4Gcm>::default();
        nonce[..4].copy_from_slice(&*self.salt);
        nonce[4..].copy_from_slice(explicit);
        nonce
    }
}
