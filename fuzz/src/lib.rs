//! What the targets share: cutting the fuzzer's bytes into arguments.

#![forbid(unsafe_code)]

use shangmi_sm2::{
    Scalar, SecretKey,
    elliptic_curve::{
        PrimeField,
        rand_core::{TryCryptoRng, TryRng, utils},
    },
};
use std::{convert::Infallible, iter};

/// The bytes not yet used. Past their end come zeros, so that every input means something.
pub struct Input<'a>(pub &'a [u8]);

impl<'a> Input<'a> {
    /// The next `len` bytes, or as many as there are.
    pub fn take(&mut self, len: usize) -> &'a [u8] {
        let (front, rest) = self.0.split_at(len.min(self.0.len()));
        self.0 = rest;
        front
    }

    /// The next `N` bytes.
    pub fn array<const N: usize>(&mut self) -> [u8; N] {
        let (mut array, bytes) = ([0; N], self.take(N));
        array[..bytes.len()].copy_from_slice(bytes);
        array
    }

    /// The next byte.
    pub fn byte(&mut self) -> u8 {
        self.array::<1>()[0]
    }

    /// One of `options`, by the next byte.
    pub fn pick<T: Copy>(&mut self, options: &[T]) -> T {
        options[usize::from(self.byte()) % options.len()]
    }

    /// A number in `0..bound`, from the next two bytes.
    pub fn below(&mut self, bound: usize) -> usize {
        usize::from(u16::from_be_bytes(self.array())) % bound
    }

    /// A byte string that follows its one-byte length.
    pub fn field(&mut self) -> &'a [u8] {
        let len = self.byte();
        self.take(len.into())
    }

    /// A message of under `bound` bytes: a length, then a field that noise fills up to that length.
    pub fn message(&mut self, bound: usize) -> Vec<u8> {
        let (len, start) = (self.below(bound), self.field());
        let mut noise = Noise(len as u64);
        let filler = iter::repeat_with(|| noise.word().to_le_bytes()).flatten();
        start.iter().copied().chain(filler).take(len).collect()
    }

    /// A private key in [1, n−2], if the next 32 bytes are one.
    pub fn secret_key(&mut self) -> Option<SecretKey> {
        let key = SecretKey::from_bytes(&self.array().into()).ok();
        key.filter(is_in_range)
    }

    /// A field element, often near zero or with the runs of zeros and ones that make carries travel.
    pub fn operand<F: PrimeField>(&mut self) -> F {
        let ([flags, filled, ones], mut bytes) = (self.array(), self.array::<32>());
        for (i, word) in bytes.chunks_mut(4).enumerate() {
            if filled >> i & 1 == 1 {
                word.fill(0xff * (ones >> i & 1));
            }
        }
        if flags & 4 == 4 {
            bytes.fill(0);
            bytes[31] = flags >> 3;
        }
        let radix = F::from(u64::MAX) + F::ONE;
        let limbs = bytes.as_chunks().0.iter().copied().map(u64::from_be_bytes);
        let mut value = limbs.fold(F::ZERO, |value, limb| value * radix + F::from(limb));
        if flags & 1 == 1 {
            value = -value;
        }
        if flags & 2 == 2 {
            // Divided by 2²⁵⁶, so that it is the Montgomery form that has this shape.
            value *= (0..8).fold(F::TWO_INV, |power, _| power.square());
        }
        value
    }

    /// A way to cut up a stream, from the next four bytes.
    pub fn chunking(&mut self) -> Chunking {
        Chunking(self.array())
    }

    /// A random source that the next byte seeds.
    pub fn rng(&mut self) -> Noise {
        Noise(self.byte().into())
    }

    /// A copy of `bytes`, which is not empty, with up to four bytes changed.
    pub fn damage(&mut self, bytes: &[u8]) -> Vec<u8> {
        let mut copy = bytes.to_vec();
        for _ in 0..4 {
            copy[self.below(bytes.len())] ^= self.byte();
        }
        copy
    }
}

/// Whether `key` is in [1, n−2], as GB/T 32918.1 demands.
pub fn is_in_range(key: &SecretKey) -> bool {
    ![Scalar::ZERO, -Scalar::ONE].contains(&Scalar::from(*key.as_scalar_value()))
}

/// Four sizes of piece, taken in turn.
#[derive(Clone, Copy)]
pub struct Chunking([u8; 4]);

impl Chunking {
    /// Ranges that cover `0..len` in order. Some may be empty.
    pub fn ranges(self, len: usize) -> impl Iterator<Item = std::ops::Range<usize>> {
        // The third can span any batch, and the fourth is never empty.
        let [a, b, c, d] = self.0.map(usize::from);
        let sizes = [a, b, 67 * c, d + 1].into_iter().cycle();
        sizes.scan(0, move |done, size| {
            let start = *done;
            *done = len.min(start + size);
            (start < len).then_some(start..*done)
        })
    }
}

/// A generator that is cheap and reproducible, and not at all secure.
pub struct Noise(u64);

impl Noise {
    fn word(&mut self) -> u32 {
        self.0 = self.0.wrapping_mul(0xd134_2543_de82_ef95).wrapping_add(1);
        (self.0 >> 32) as u32
    }
}

impl TryRng for Noise {
    type Error = Infallible;

    fn try_next_u32(&mut self) -> Result<u32, Infallible> {
        Ok(self.word())
    }

    fn try_next_u64(&mut self) -> Result<u64, Infallible> {
        utils::next_u64_via_u32(self)
    }

    fn try_fill_bytes(&mut self, out: &mut [u8]) -> Result<(), Infallible> {
        utils::fill_bytes_via_next_word(out, || self.try_next_u32())
    }
}

impl TryCryptoRng for Noise {}
