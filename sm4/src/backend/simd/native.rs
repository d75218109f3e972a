//! The cipher on CPUs that have instructions for SM4. Each lane holds one block.

use super::vector::{Extension, FK, REVERSE, SWAP_WORD_BYTES, Simd, Vector};
use crate::formulas::{
    algebra::CK,
    parts::{Parallel, Serial},
    types::{Block, Blocks, RoundKey, RoundKeys, skip, skip_mut},
};
use core::slice::{from_mut, from_ref};

pub(in crate::backend) trait Sm4Instructions: Extension {
    /// From four words and four round keys, the next four words.
    fn four_rounds(self, words: Vector<Self>, keys: Vector<Self>) -> Vector<Self>;
    /// From four words of the key schedule and four of CK, the next four round keys.
    fn four_keys(self, words: Vector<Self>, constants: Vector<Self>) -> Vector<Self>;
}

#[derive(Clone, Copy)]
pub(in crate::backend) struct Native<I>(pub(in crate::backend) I);

const REVERSE_WORDS: [u8; 16] = [12, 13, 14, 15, 8, 9, 10, 11, 4, 5, 6, 7, 0, 1, 2, 3];

#[inline(always)]
fn fours(words: &[RoundKey; 32]) -> &[[u8; 16]] {
    words.as_flattened().as_chunks().0
}

impl<I: Sm4Instructions> Native<I> {
    #[inline(always)]
    fn load(self, blocks: &[Block]) -> Vector<I> {
        let s = self.0.simd();
        s.shuffle(s.load(blocks), &SWAP_WORD_BYTES)
    }

    #[inline(always)]
    fn rounds<const N: usize>(self, keys: &RoundKeys, mut x: [Vector<I>; N]) -> [Vector<I>; N] {
        for keys in fours(keys) {
            let keys = self.0.simd().splat128(keys);
            for words in &mut x {
                *words = self.0.four_rounds(*words, keys);
            }
        }
        x
    }
}

impl<I: Sm4Instructions> Serial for Native<I> {
    #[inline(always)]
    fn expand_key(self, key: &Block, keys: &mut RoundKeys) {
        let s = self.0.simd();
        let mut words = s.xor(self.load(from_ref(key)), s.splat128(&FK));
        let (outputs, _) = Block::slice_as_chunks_mut(keys.as_flattened_mut());
        for (output, constants) in outputs.iter_mut().zip(fours(&CK)) {
            words = self.0.four_keys(words, s.splat128(constants));
            s.store(words, from_mut(output));
        }
    }

    #[inline(always)]
    fn chain(self, keys: &RoundKeys, state: &mut Block, blocks: Blocks<'_, '_>) {
        let s = self.0.simd();
        let mut words = self.load(from_ref(state));
        for mut block in blocks {
            let [output] = self.rounds(keys, [s.xor(words, self.load(from_ref(block.get_in())))]);
            s.store(s.shuffle(output, &REVERSE), from_mut(block.get_out()));
            words = s.shuffle(output, &REVERSE_WORDS);
        }
        s.store(s.shuffle(words, &SWAP_WORD_BYTES), from_mut(state));
    }
}

impl<I: Sm4Instructions> Parallel for Native<I> {
    const GROUP: usize = I::Simd::LANES;

    #[inline(always)]
    fn crypt<const N: usize>(self, keys: &RoundKeys, mut blocks: Blocks<'_, '_>) {
        let s = self.0.simd();
        let mut x = [s.splat8(0); N];
        for (i, words) in x.iter_mut().enumerate() {
            *words = self.load(skip(blocks.get_in(), i * Self::GROUP));
        }
        for (i, &words) in self.rounds(keys, x).iter().enumerate() {
            s.store(
                s.shuffle(words, &REVERSE),
                skip_mut(blocks.get_out(), i * Self::GROUP),
            );
        }
    }
}
