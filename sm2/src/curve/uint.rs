//! Between limbs and crypto-bigint's `U256`.

use elliptic_curve::bigint::{U256, Word};
use sm_low::int::Limbs;

pub(crate) const fn from_hex(digits: &str) -> Limbs {
    from_uint(&U256::from_be_hex(digits))
}

#[inline]
#[allow(
    clippy::unnecessary_cast,
    reason = "a word has 32 bits on some targets"
)]
pub(crate) const fn from_uint(uint: &U256) -> Limbs {
    let (mut limbs, mut i) = ([0; 4], 0);
    while i < U256::LIMBS {
        let bit = i * Word::BITS as usize;
        limbs[bit / 64] |= (uint.as_words()[i] as u64) << (bit % 64);
        i += 1;
    }
    limbs
}

#[inline]
pub(crate) const fn to_uint(limbs: &Limbs) -> U256 {
    let (mut words, mut i) = ([0; U256::LIMBS], 0);
    while i < U256::LIMBS {
        let bit = i * Word::BITS as usize;
        words[i] = (limbs[bit / 64] >> (bit % 64)) as Word;
        i += 1;
    }
    U256::from_words(words)
}
