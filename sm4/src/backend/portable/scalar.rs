//! One block at a time.

use super::sbox;
use crate::formulas::{
    algebra::{CK, FK},
    parts::{Glue, Serial},
    rounds::{self, Layout},
    tweak::BitOrder,
    types::{Block, Blocks, RoundKey, RoundKeys},
};

/// One block in four integers, and the modes' helpers in plain Rust.
#[derive(Clone, Copy)]
pub(in crate::backend) struct Portable;

impl Layout for Portable {
    type Word = u32;
    const BLOCKS: usize = 1;

    #[inline(always)]
    fn load(self, blocks: &[Block]) -> [u32; 4] {
        let block = blocks.first().copied().unwrap_or_default();
        core::array::from_fn(|i| u32::from_be_bytes(block.as_chunks().0[i]))
    }

    #[inline(always)]
    fn store(self, words: [u32; 4], blocks: &mut [Block]) {
        if let Some(block) = blocks.first_mut() {
            block.copy_from_slice(words.map(u32::to_be_bytes).as_flattened());
        }
    }

    #[inline(always)]
    fn key(self, key: &RoundKey) -> u32 {
        u32::from_le_bytes(*key)
    }

    #[inline(always)]
    fn xor(self, a: u32, b: u32) -> u32 {
        a ^ b
    }

    #[inline(always)]
    fn round(self, input: u32, sum: u32) -> u32 {
        let y = sbox::word(input);
        sum ^ y ^ y.rotate_left(2) ^ y.rotate_left(10) ^ y.rotate_left(18) ^ y.rotate_left(24)
    }
}

impl Serial for Portable {
    #[inline(always)]
    fn expand_key(self, key: &Block, keys: &mut RoundKeys) {
        let words = self.load(core::slice::from_ref(key));
        let mut k: [u32; 4] = core::array::from_fn(|i| words[i] ^ FK[i]);
        for (round_key, ck) in keys.iter_mut().zip(&CK) {
            let y = sbox::word(k[1] ^ k[2] ^ k[3] ^ self.key(ck));
            k = [
                k[1],
                k[2],
                k[3],
                k[0] ^ y ^ y.rotate_left(13) ^ y.rotate_left(23),
            ];
            *round_key = k[3].to_le_bytes();
        }
    }

    #[inline(always)]
    fn chain(self, keys: &RoundKeys, state: &mut Block, blocks: Blocks<'_, '_>) {
        rounds::chain(self, keys, state, blocks);
    }
}

impl Glue for Portable {
    fn xor_blocks(self, pad: &[Block], blocks: Blocks<'_, '_>) {
        for (mut block, pad) in blocks.into_iter().zip(pad) {
            block.xor_in2out(pad);
        }
    }

    fn counters(self, first: u128, blocks: &mut [Block]) {
        for (block, i) in blocks.iter_mut().zip(0..) {
            *block = first.to_be_bytes().into();
            block[12..].copy_from_slice(&(first as u32).wrapping_add(i).to_be_bytes());
        }
    }

    fn tweaks(self, order: BitOrder, firsts: &[Block], length: usize, runs: &mut [Block]) {
        for (i, first) in firsts.iter().enumerate() {
            let mut next = *first;
            for tweak in &mut runs[i * length..][..length] {
                (*tweak, next) = (next, order.double(&next));
            }
        }
    }
}
