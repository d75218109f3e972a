//! The key stream t = KDF(x2 ‖ y2): in SM3's lanes, or block by block for any other hash.

use elliptic_curve::zeroize::{Zeroize, Zeroizing};
use shangmi_sm3::{
    Digest, Sm3,
    digest::{FixedOutputReset, Output, OutputSizeUser},
};
use sm_kdf::{KeyStream, cipher::StreamCipher};

/// The KDF of GB/T 32918.4 §5.4.3 over some hash, which also serves for C3.
pub(super) trait Kdf {
    type Hash: Digest + FixedOutputReset;

    fn new(z: &[u8; 64]) -> Self;

    /// XORs the next bytes of t into `data`. The caller keeps the total within `max_len()`.
    fn apply(&mut self, data: &mut [u8]);

    /// `apply(data)`, and `hash.update(message)`.
    fn apply_and_hash(&mut self, data: &mut [u8], hash: &mut Self::Hash, message: &[u8]) {
        Digest::update(hash, message);
        self.apply(data);
    }

    /// One block for each non-zero value of the 32-bit counter.
    fn max_len() -> u64 {
        <Self::Hash as OutputSizeUser>::output_size() as u64 * u64::from(u32::MAX)
    }
}

impl Kdf for KeyStream {
    type Hash = Sm3;

    fn new(z: &[u8; 64]) -> Self {
        Self::new(z)
    }

    fn apply(&mut self, data: &mut [u8]) {
        self.apply_keystream(data);
    }

    fn apply_and_hash(&mut self, data: &mut [u8], hash: &mut Sm3, message: &[u8]) {
        Self::apply_and_hash(self, data, hash, message);
    }
}

/// The KDF as the standard writes it, one hash at a time.
pub(super) struct PlainKdf<D: Digest> {
    z: Zeroizing<[u8; 64]>,
    counter: u32,
    block: Output<D>,
    /// How many bytes at the end of `block` are still to be used.
    unused: usize,
}

impl<D: Digest + FixedOutputReset> Kdf for PlainKdf<D> {
    type Hash = D;

    fn new(z: &[u8; 64]) -> Self {
        Self {
            z: Zeroizing::new(*z),
            counter: 0,
            block: Output::<D>::default(),
            unused: 0,
        }
    }

    fn apply(&mut self, mut data: &mut [u8]) {
        while !data.is_empty() {
            if self.unused == 0 {
                self.counter += 1;
                let hash = D::new_with_prefix(&self.z[..]).chain_update(self.counter.to_be_bytes());
                Digest::finalize_into(hash, &mut self.block);
                self.unused = self.block.len();
            }
            let used = xor(data, &self.block[self.block.len() - self.unused..]);
            self.unused -= used;
            data = &mut data[used..];
        }
    }
}

impl<D: Digest> Drop for PlainKdf<D> {
    fn drop(&mut self) {
        self.block.as_mut_slice().zeroize();
    }
}

/// XORs `mask` into `data` as far as both reach, and returns how far that is.
pub(super) fn xor(data: &mut [u8], mask: &[u8]) -> usize {
    data.iter_mut().zip(mask).for_each(|(byte, t)| *byte ^= t);
    data.len().min(mask.len())
}
