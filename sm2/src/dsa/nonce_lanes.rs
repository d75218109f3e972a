//! The first candidate of `nonce.rs` for several signatures, one in each of SM3's lanes.
//!
//! Every signature hashes the same shape of input, so the state stays transposed throughout.

use super::nonce::NonceKey;
use shangmi_sm3::{
    Backend,
    internal::{IV, LANES, compress_words},
};
use sm_low::wipe;

/// One big-endian word of each lane.
type Word = [u32; LANES];

const ZERO: Word = [0; LANES];

/// RFC 6979 §3.2, steps d to h. Each input is a key's share of step d, x, and h reduced modulo n.
/// There is one for each of at most [`LANES`] candidates.
pub(super) fn first_candidates<'k>(
    inputs: impl Iterator<Item = (&'k NonceKey, [[u8; 32]; 2])>,
    candidates: &mut [[u8; 32]],
) {
    let mut drbg = Drbg {
        inner: [ZERO; 8],
        outer: [ZERO; 8],
        v: [[0x0101_0101; LANES]; 8],
        seed: [ZERO; 17],
        state: [ZERO; 8],
        block: [ZERO; 16],
        backend: Backend::detect(),
        count: candidates.len(),
    };
    for (lane, (key, seed)) in inputs.enumerate() {
        drbg.load(lane, key, seed.as_flattened());
    }

    // Steps d and e. The key has already hashed the block that ends within x.
    drbg.state = drbg.inner;
    drbg.rekey();

    // Steps f and g, whose separator is 01.
    drbg.state = drbg.inner;
    drbg.block[..8].copy_from_slice(&drbg.v);
    drbg.block[8..].copy_from_slice(&drbg.seed[..8]);
    drbg.block[8] = drbg.seed[0].map(|word| word | 1 << 24);
    drbg.compress();
    drbg.rekey();

    drbg.advance_v();
    for (lane, candidate) in candidates.iter_mut().enumerate() {
        for (bytes, word) in candidate.as_chunks_mut().0.iter_mut().zip(&drbg.v) {
            *bytes = word[lane].to_be_bytes();
        }
    }
}

#[repr(C, align(64))]
struct Drbg {
    /// SM3 after K ⊕ ipad.
    inner: [Word; 8],
    /// SM3 after K ⊕ opad.
    outer: [Word; 8],
    v: [Word; 8],
    /// 00 ‖ x ‖ h, and the byte that starts the padding.
    seed: [Word; 17],
    /// The hash in progress, and its next input.
    state: [Word; 8],
    block: [Word; 16],
    backend: Backend,
    count: usize,
}

impl Drbg {
    fn load(&mut self, lane: usize, key: &NonceKey, x_and_h: &[u8]) {
        for i in 0..8 {
            (self.inner[i][lane], self.outer[i][lane]) = (key.inner[i], key.outer[i]);
        }
        let mut last = 0;
        for (word, bytes) in self.seed.iter_mut().zip(x_and_h.as_chunks().0) {
            let next = u32::from_be_bytes(*bytes);
            (word[lane], last) = (last << 24 | next >> 8, next);
        }
        self.seed[16][lane] = last << 24 | 0x80 << 16;
    }

    /// Ends K = HMAC_K(V ‖ seed), whose first block is in `state`, and sets V = HMAC_K(V).
    fn rekey(&mut self) {
        self.block[..9].copy_from_slice(&self.seed[8..]);
        self.compress_last(32 + 65);
        self.hash_outer();
        // The old outer hash is spent, so K waits in its place.
        self.outer = self.state;
        self.hash_key(0x3636_3636);
        self.inner = self.state;
        self.hash_key(0x5c5c_5c5c);
        self.outer = self.state;
        self.advance_v();
    }

    /// `state` = SM3 after K ⊕ `pad`, while `outer` holds K.
    fn hash_key(&mut self, pad: u32) {
        for (i, key) in self.outer.iter().enumerate() {
            self.block[i] = key.map(|word| word ^ pad);
            self.block[8 + i] = [pad; LANES];
            self.state[i] = [IV[i]; LANES];
        }
        self.compress();
    }

    /// V = HMAC_K(V).
    fn advance_v(&mut self) {
        self.block[..8].copy_from_slice(&self.v);
        self.state = self.inner;
        self.compress_32_bytes();
        self.hash_outer();
        self.v = self.state;
    }

    /// Turns the inner hash in `state` into the HMAC.
    fn hash_outer(&mut self) {
        self.block[..8].copy_from_slice(&self.state);
        self.state = self.outer;
        self.compress_32_bytes();
    }

    fn compress_32_bytes(&mut self) {
        self.block[8] = [0x80 << 24; LANES];
        self.compress_last(32);
    }

    /// Pads the first nine words of the block, which end `len` bytes after one block of key.
    fn compress_last(&mut self, len: u32) {
        self.block[9..15].fill(ZERO);
        self.block[15] = [8 * (64 + len); LANES];
        self.compress();
    }

    fn compress(&mut self) {
        compress_words(self.backend, self.count, &mut self.state, &self.block);
    }
}

impl Drop for Drbg {
    fn drop(&mut self) {
        for words in [
            &mut self.inner,
            &mut self.outer,
            &mut self.v,
            &mut self.state,
        ] {
            wipe(words.as_flattened_mut());
        }
        wipe(self.seed.as_flattened_mut());
        wipe(self.block.as_flattened_mut());
    }
}
