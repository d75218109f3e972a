//! Signing nonces: RFC 6979 §3.2 with HMAC-SM3, written on the compression function.
//!
//! A nonce costs 15 compressions, or 17 with the extra bytes of §3.6. Each HMAC key is expanded
//! once, the first block of step d is hashed when the signing key is made, and the update that
//! follows a candidate runs only if another candidate is asked for.

use elliptic_curve::zeroize::Zeroize;
use shangmi_sm3::{
    Backend,
    internal::{IV, compress},
};

type State = [u32; 8];
type Block = [u8; 64];

/// The part of step d that depends on the private key x alone.
#[derive(Clone)]
pub(super) struct NonceKey {
    /// The inner hash for K = 0, after the first block of V ‖ 00 ‖ x ‖ h.
    pub(super) inner: State,
    /// The outer hash for K = 0.
    pub(super) outer: State,
}

impl NonceKey {
    pub(super) fn new(x: &[u8; 32]) -> Self {
        let mut drbg = Nonces::blank();
        drbg.set_key();
        drbg.load(0, &[x]);
        let mut inner = drbg.inner;
        compress(drbg.backend, &mut inner, &drbg.message[..1]);
        let outer = drbg.outer;
        Self { inner, outer }
    }
}

impl Drop for NonceKey {
    fn drop(&mut self) {
        self.inner.zeroize();
    }
}

/// The HMAC_DRBG for one signature. All its secrets stay in these fields, to be wiped once.
pub(super) struct Nonces {
    backend: Backend,
    /// SM3 after K ⊕ ipad.
    inner: State,
    /// SM3 after K ⊕ opad.
    outer: State,
    v: [u8; 32],
    /// The latest HMAC, before it becomes K or V.
    tag: [u8; 32],
    /// The hash in progress.
    state: State,
    /// Its input, with room for V ‖ 00 ‖ x ‖ h ‖ extra and the padding.
    message: [Block; 3],
    has_output: bool,
}

impl Nonces {
    /// Steps b and c, with K = 0 waiting in `tag`.
    fn blank() -> Self {
        Self {
            backend: Backend::detect(),
            inner: IV,
            outer: IV,
            v: [1; 32],
            tag: [0; 32],
            state: IV,
            message: [[0; 64]; 3],
            has_output: false,
        }
    }

    /// Steps d to g. `key` was made from `x`, `h` is reduced modulo n, and `extra` is at most 32
    /// bytes long.
    pub(super) fn new(key: &NonceKey, x: &[u8; 32], h: &[u8; 32], extra: &[u8]) -> Self {
        let mut drbg = Self::blank();
        (drbg.inner, drbg.outer) = (key.inner, key.outer);
        let len = drbg.load(0, &[x, h, extra]);
        drbg.rekey(len, 1);
        let len = drbg.load(1, &[x, h, extra]);
        drbg.rekey(len, 0);
        drbg
    }

    /// Step h: the next candidate for k, whose range the caller checks.
    pub(super) fn next_candidate(&mut self) -> &[u8; 32] {
        if core::mem::replace(&mut self.has_output, true) {
            let len = self.load(0, &[]);
            self.rekey(len, 0);
        }
        self.advance_v();
        &self.v
    }

    /// Makes V ‖ `separator` ‖ `seed` the message, and returns its length.
    #[inline(always)]
    fn load(&mut self, separator: u8, seed: &[&[u8]]) -> usize {
        let message = self.message.as_flattened_mut();
        message[..32].copy_from_slice(&self.v);
        message[32] = separator;
        seed.iter().fold(33, |len, part| {
            message[len..][..part.len()].copy_from_slice(part);
            len + part.len()
        })
    }

    /// K = HMAC_K(message), then V = HMAC_K(V).
    fn rekey(&mut self, len: usize, blocks_done: usize) {
        self.hmac(len, blocks_done);
        self.set_key();
        self.advance_v();
    }

    /// V = HMAC_K(V).
    fn advance_v(&mut self) {
        self.message[0][..32].copy_from_slice(&self.v);
        self.hmac(32, 0);
        self.v = self.tag;
    }

    /// K = `tag`.
    fn set_key(&mut self) {
        for (state, pad) in [(&mut self.inner, 0x36), (&mut self.outer, 0x5c)] {
            let block = &mut self.message[0];
            block.fill(pad);
            block.iter_mut().zip(&self.tag).for_each(|(b, k)| *b ^= k);
            *state = IV;
            compress(self.backend, state, &self.message[..1]);
        }
    }

    /// `tag` = HMAC_K of `len` bytes of the message, whose first `blocks_done` are in `inner`.
    #[inline(always)]
    fn hmac(&mut self, len: usize, blocks_done: usize) {
        self.state = self.inner;
        self.finish_hash(len, blocks_done);
        self.message[0][..32].copy_from_slice(&self.tag);
        self.state = self.outer;
        self.finish_hash(32, 0);
    }

    /// Pads the message, which follows one block of key, and hashes the rest of it into `tag`.
    #[inline(always)] // With constant lengths, the padding is a few stores.
    fn finish_hash(&mut self, len: usize, blocks_done: usize) {
        let blocks = &mut self.message[..(len + 9).div_ceil(64)];
        let padding = &mut blocks.as_flattened_mut()[len..];
        let (zeros, bit_len) = padding.split_at_mut(padding.len() - 8);
        zeros.fill(0);
        zeros[0] = 0x80;
        bit_len.copy_from_slice(&(8 * (64 + len as u64)).to_be_bytes());
        compress(self.backend, &mut self.state, &blocks[blocks_done..]);
        for (bytes, word) in self.tag.as_chunks_mut().0.iter_mut().zip(&self.state) {
            *bytes = word.to_be_bytes();
        }
    }
}

impl Drop for Nonces {
    fn drop(&mut self) {
        // As slices, which are wiped in bulk and not element by element.
        for state in [&mut self.inner[..], &mut self.outer, &mut self.state] {
            state.zeroize();
        }
        for bytes in [&mut self.v, &mut self.tag, self.message.as_flattened_mut()] {
            bytes.zeroize();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Sm2, U256};
    use elliptic_curve::Curve;
    use testkit::SeededRng;

    #[test]
    fn first_and_later_candidates_match_the_rfc6979_crate() {
        let mut rng = SeededRng(6979);
        for extra_len in 0..=32 {
            let (x, h, extra) = (rng.array(), rng.array(), rng.bytes(extra_len));
            let mut ours = Nonces::new(&NonceKey::new(&x), &x, &h, &extra);
            let order = Sm2::ORDER.get();
            let mut oracle =
                rfc6979::KGenerator::<rustcrypto_sm3::Sm3, U256>::new(&x, &h, &extra, &order);
            for _ in 0..3 {
                let mut expected = [0; 32];
                oracle.fill_next_k(&mut expected);
                assert_eq!(ours.next_candidate(), &expected);
            }
        }
    }
}
