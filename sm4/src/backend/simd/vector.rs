//! The operations on vectors that the SIMD back ends are written in.

use crate::formulas::{
    algebra,
    types::{Block, RoundKey},
};

/// A token for one width of vector. A vector is a row of 16-byte lanes, and no operation but
/// `fold` moves anything between lanes. Words are 32 bits, little-endian.
pub(in crate::backend) trait Simd: Copy {
    type Vector: Copy;
    const LANES: usize;
    /// Whether `xor3` is one instruction.
    const XOR3: bool = false;
    /// `Layout::PARKED` for two groups of sixteen vectors.
    const PARKED: bool = false;

    /// Loads the first blocks, one to a lane. Lanes past the end of `blocks` are zero.
    fn load(self, blocks: &[Block]) -> Self::Vector;
    /// Stores as many lanes as `blocks` has room for.
    fn store(self, v: Self::Vector, blocks: &mut [Block]);

    fn splat8(self, byte: u8) -> Self::Vector;
    fn splat32(self, word: &RoundKey) -> Self::Vector;
    fn splat128(self, lane: &[u8; 16]) -> Self::Vector;

    fn xor(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn add32(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn shl32(self, v: Self::Vector, bits: i32) -> Self::Vector;
    fn shr32(self, v: Self::Vector, bits: i32) -> Self::Vector;

    /// Picks a byte of `table` for each index below 16, and zero for [`ZERO`].
    fn lookup(self, table: Self::Vector, indices: Self::Vector) -> Self::Vector;
    /// The low and the high nibble of each byte.
    fn nibbles(self, v: Self::Vector) -> [Self::Vector; 2];
    /// Interleaves the bytes of the low halves, and those of the high halves.
    fn zip8(self, a: Self::Vector, b: Self::Vector) -> [Self::Vector; 2];
    /// Interleaves the words of the low halves, and those of the high halves.
    fn zip32(self, a: Self::Vector, b: Self::Vector) -> [Self::Vector; 2];
    /// The XOR of all lanes in the first, and zero in the others.
    fn fold(self, v: Self::Vector) -> Self::Vector;

    /// Returns `v`, but the optimizer cannot see that, so it leaves the XORs around it in order.
    fn pin(self, v: Self::Vector) -> Self::Vector;

    #[inline(always)]
    fn xor3(self, a: Self::Vector, b: Self::Vector, c: Self::Vector) -> Self::Vector {
        self.xor(self.xor(a, b), c)
    }

    /// `nibbles` for the bytes at odd positions. The others may hold anything.
    #[inline(always)]
    fn odd_nibbles(self, v: Self::Vector) -> [Self::Vector; 2] {
        self.nibbles(v)
    }

    /// Rearranges the bytes of each lane.
    #[inline(always)]
    fn shuffle(self, v: Self::Vector, indices: &[u8; 16]) -> Self::Vector {
        self.lookup(v, self.splat128(indices))
    }
}

/// A token that builds on a [`Simd`].
pub(in crate::backend) trait Extension: Copy {
    type Simd: Simd;

    fn simd(self) -> Self::Simd;
}

pub(in crate::backend) type Vector<E> = <<E as Extension>::Simd as Simd>::Vector;

/// A lane that holds a little-endian number.
pub(super) const fn number(n: u128) -> Block {
    cipher::Array(n.to_le_bytes())
}

pub(super) const LANE_NUMBERS: [Block; 4] = [number(0), number(1), number(2), number(3)];

/// The shuffle index that gives zero.
pub(super) const ZERO: u8 = 0x80;

pub(super) const REVERSE: [u8; 16] = [15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0];
pub(super) const SWAP_WORD_BYTES: [u8; 16] = each_word([3, 2, 1, 0]);
pub(super) const ROTATE_8: [u8; 16] = each_word([3, 0, 1, 2]);
pub(super) const ROTATE_16: [u8; 16] = each_word([2, 3, 0, 1]);
pub(super) const ROTATE_24: [u8; 16] = each_word([1, 2, 3, 0]);

/// The shuffle that rearranges the bytes of each word in the same way.
const fn each_word(order: [u8; 4]) -> [u8; 16] {
    let word = u32::from_le_bytes(order) as u128;
    let offsets = 0x0c0c0c0c_08080808_04040404_00000000;
    (word * 0x1_00000001_00000001_00000001 + offsets).to_le_bytes()
}

/// FK, as the words of a lane.
pub(super) const FK: [u8; 16] = {
    let [a, b, c, d] = algebra::FK;
    (a as u128 | (b as u128) << 32 | (c as u128) << 64 | (d as u128) << 96).to_le_bytes()
};
