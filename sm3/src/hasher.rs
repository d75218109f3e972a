//! SM3 and HMAC behind the `digest` traits.

use crate::{block_api::Sm3Core, rounds::Block};
use digest::Update;

digest::buffer_fixed!(
    /// The SM3 hash. Its state is wiped on drop.
    pub struct Sm3(Sm3Core);
    oid: "1.2.156.10197.1.401";
    impl: BaseFixedTraits AlgorithmName Default Clone HashMarker Reset FixedOutputReset
        SerializableState;
);

impl zeroize::ZeroizeOnDrop for Sm3 {}

impl Sm3 {
    /// The state after the whole blocks so far, and the bytes that follow them.
    #[inline]
    pub(crate) fn parts(&self) -> (&Sm3Core, &[u8]) {
        (&self.core, self.buffer.get_data())
    }

    /// Takes `data` as `update` does, but leaves `compress` to run the bulk of its blocks, of
    /// which there may be none.
    #[inline]
    pub(crate) fn update_by(
        &mut self,
        data: &[u8],
        compress: impl FnOnce(&mut [u32; 8], &[Block]),
    ) {
        let (head, rest) = data.split_at(data.len().min(self.buffer.remaining() % 64));
        self.update(head);
        let (blocks, tail) = rest.as_chunks();
        compress(&mut self.core.state, blocks);
        self.core.blocks = self.core.blocks.wrapping_add(blocks.len() as u64);
        self.update(tail);
    }
}

/// HMAC over SM3. Its state is wiped on drop.
///
/// ```
/// use shangmi_sm3::HmacSm3;
/// use shangmi_sm3::digest::{KeyInit, Mac};
///
/// let keyed = HmacSm3::new_from_slice(b"a key of any length")?;
/// let tag = keyed.clone().chain_update(b"message").finalize().into_bytes();
///
/// // `verify` compares in constant time.
/// keyed.chain_update(b"message").verify(&tag)?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub type HmacSm3 = hmac::Hmac<Sm3>;
