//! HMAC-SM3 of a message whose length is secret, between public bounds.
//!
//! Every block that the longest message would need is compressed. Masks put SM3's padding after the
//! true end, and pick out the state that follows the true last block. Arithmetic on the length
//! wraps, because a check for overflow would be a branch.

use shangmi_sm3::{
    Backend, Digest, Sm3,
    internal::{IV, compress},
};
use sm_low::{Mask, wipe};
use zeroize::Zeroizing;

const BLOCK_LEN: usize = 64;
const HEAD_LEN: usize = 13;

pub(super) fn equal(a: usize, b: usize) -> Mask {
    Mask::if_zero((a ^ b) as u64)
}

/// For numbers below 2⁶³.
pub(super) fn less(a: usize, b: usize) -> Mask {
    Mask::if_negative((a as i64).wrapping_sub(b as i64))
}

/// The two hashes of HMAC, each after its block of the key.
pub(super) struct Hmac {
    inner: Zeroizing<[u32; 8]>,
    outer: Sm3,
}

impl Hmac {
    pub(super) fn new(key: &[u8; 32]) -> Self {
        let block = |pad: u8| {
            let byte = |i| key.get(i).unwrap_or(&0) ^ pad;
            Zeroizing::new(std::array::from_fn::<_, BLOCK_LEN, _>(byte))
        };
        let mut inner = Zeroizing::new(IV);
        compress(
            Backend::detect(),
            &mut inner,
            std::slice::from_ref(&block(0x36)),
        );
        Self {
            inner,
            outer: Sm3::new_with_prefix(&block(0x5c)[..]),
        }
    }

    /// The MAC of `head` ‖ `text[..len]`, for a secret `len` from `shortest` to `text.len()`.
    pub(super) fn of(
        &self,
        head: &[u8; HEAD_LEN],
        text: &[u8],
        shortest: usize,
        len: usize,
    ) -> [u8; 32] {
        let (backend, mut state) = (Backend::detect(), self.inner.clone());
        let mut block = [[0; BLOCK_LEN]];

        // The blocks that even the shortest message fills need no masks.
        let certain = (HEAD_LEN + shortest) / BLOCK_LEN;
        if certain > 0 {
            let (first, rest) =
                text[..certain * BLOCK_LEN - HEAD_LEN].split_at(BLOCK_LEN - HEAD_LEN);
            block[0][..HEAD_LEN].copy_from_slice(head);
            block[0][HEAD_LEN..].copy_from_slice(first);
            compress(backend, &mut state, &block);
            compress(backend, &mut state, rest.as_chunks().0);
        }

        // The padding is 0x80, zeros, and eight bytes that count the bits, the key's block included.
        let last_block = |end: usize| end.wrapping_add(8) / BLOCK_LEN;
        let end = len.wrapping_add(HEAD_LEN);
        let bits = ((end.wrapping_add(BLOCK_LEN) as u64) << 3).to_be_bytes();
        let mut bytes = head.iter().chain(text).skip(certain * BLOCK_LEN);
        let mut digest = Zeroizing::new([0; 8]);
        for index in certain..=last_block(HEAD_LEN + text.len()) {
            for (place, byte) in (index * BLOCK_LEN..).zip(&mut block[0]) {
                let kept = bytes.next().unwrap_or(&0) & less(place, end).get() as u8;
                *byte = kept | 0x80 & equal(place, end).get() as u8;
            }
            let is_last = equal(index, last_block(end)).get();
            for (byte, count) in block[0][BLOCK_LEN - 8..].iter_mut().zip(bits) {
                *byte |= count & is_last as u8;
            }
            compress(backend, &mut state, &block);
            for (kept, word) in digest.iter_mut().zip(*state) {
                *kept |= word & is_last as u32;
            }
        }
        wipe(&mut block[0]);

        let digest = Zeroizing::new(digest.map(u32::to_be_bytes));
        let outer = self.outer.clone().chain_update(digest.as_flattened());
        outer.finalize().into()
    }
}
