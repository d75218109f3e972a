//! SM3 on whole blocks, for constructions such as HMAC that do their own buffering.

use crate::{
    backend::Backend,
    padding::Tail,
    rounds::{IV, to_bytes},
};
use core::fmt;
use digest::{
    HashMarker, Output,
    array::Array,
    block_api::{
        AlgorithmName, Block, BlockSizeUser, Buffer, BufferKindUser, Eager, FixedOutputCore,
        OutputSizeUser, Reset, UpdateCore,
    },
    common::hazmat::{DeserializeStateError, SerializableState, SerializedState},
    consts::{U32, U40, U64},
};
use sm_low::wipe;
use zeroize::{Zeroize, ZeroizeOnDrop};

/// The state of [`Sm3`](crate::Sm3) without its buffer. It is wiped on drop.
#[derive(Clone)]
pub struct Sm3Core {
    pub(crate) state: [u32; 8],
    pub(crate) blocks: u64,
    pub(crate) backend: Backend,
}

impl Sm3Core {
    #[inline]
    fn new(backend: Backend) -> Self {
        Self {
            state: IV,
            blocks: 0,
            backend,
        }
    }

    #[inline]
    pub(crate) fn compress(&mut self, blocks: &[[u8; 64]]) {
        self.backend.compress(&mut self.state, blocks);
        self.blocks = self.blocks.wrapping_add(blocks.len() as u64);
    }
}

impl Default for Sm3Core {
    #[inline]
    fn default() -> Self {
        Self::new(Backend::detect())
    }
}

impl Reset for Sm3Core {
    #[inline]
    fn reset(&mut self) {
        *self = Self::new(self.backend);
    }
}

impl HashMarker for Sm3Core {}

impl BlockSizeUser for Sm3Core {
    type BlockSize = U64;
}

impl OutputSizeUser for Sm3Core {
    type OutputSize = U32;
}

impl BufferKindUser for Sm3Core {
    type BufferKind = Eager;
}

impl UpdateCore for Sm3Core {
    #[inline]
    fn update_blocks(&mut self, blocks: &[Block<Self>]) {
        self.compress(Array::cast_slice_to_core(blocks));
    }
}

impl FixedOutputCore for Sm3Core {
    fn finalize_fixed_core(&mut self, buffer: &mut Buffer<Self>, out: &mut Output<Self>) {
        let mut tail = Tail::EMPTY;
        tail.set(self.blocks, buffer.get_data(), 0);
        buffer.reset();
        let mut state = self.state;
        self.backend.compress(&mut state, tail.blocks());
        out.0 = to_bytes(&state);
        wipe(&mut state);
    }
}

/// The eight state words and then the count of blocks, all little-endian.
impl SerializableState for Sm3Core {
    type SerializedStateSize = U40;

    fn serialize(&self) -> SerializedState<Self> {
        let words = self.state.map(u32::to_le_bytes);
        let words = Array::<u8, U32>::from_fn(|i| words[i / 4][i % 4]);
        words.concat(Array::<u8, digest::consts::U8>(self.blocks.to_le_bytes()))
    }

    fn deserialize(bytes: &SerializedState<Self>) -> Result<Self, DeserializeStateError> {
        let (words, blocks) = bytes.split_ref::<U32>();
        let (words, _) = words.as_chunks();
        Ok(Self {
            state: core::array::from_fn(|i| u32::from_le_bytes(words[i])),
            blocks: u64::from_le_bytes(blocks.0),
            backend: Backend::detect(),
        })
    }
}

impl AlgorithmName for Sm3Core {
    fn write_alg_name(f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Sm3")
    }
}

impl fmt::Debug for Sm3Core {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Sm3Core { ... }")
    }
}

impl Drop for Sm3Core {
    #[inline]
    fn drop(&mut self) {
        wipe(&mut self.state);
        self.blocks.zeroize();
    }
}

impl ZeroizeOnDrop for Sm3Core {}
