//! The one source of keys, nonces and plaintext.

use crate::backend::classify;
use core::{convert::Infallible, hint::black_box};
use rand_core::{TryCryptoRng, TryRng, utils};

const POOL_LEN: usize = 1 << 14;

/// A named operation on one back end.
pub(crate) type Operation<B> = (&'static str, fn(B, &mut Secrets));

/// What the secrets look like. Every 32 bytes of each pattern are a valid SM2 private key.
#[derive(Clone, Copy)]
pub(crate) enum Pattern {
    Random,
    /// Small numbers, of either parity: nearly all bits are clear.
    Low,
    /// Nearly all bits are set.
    High,
}

pub(crate) struct Secrets {
    pool: [u8; POOL_LEN],
    position: usize,
    /// Whether to go on to long messages, which take too long to trace.
    thorough: bool,
}

impl Secrets {
    pub(crate) fn new(pattern: Pattern, thorough: bool) -> Self {
        let mut pool = [0; POOL_LEN];
        for (number, i) in pool.as_chunks_mut::<32>().0.iter_mut().zip(0u16..) {
            match pattern {
                Pattern::Random => sm_kdf::derive(&i.to_be_bytes(), number).unwrap(),
                Pattern::Low => number[30..].copy_from_slice(&(i + 1).to_be_bytes()),
                Pattern::High => {
                    number.fill(0xff);
                    (number[3], number[31]) = (0xfd, !i as u8);
                }
            }
        }
        classify(&mut pool);
        Self {
            pool,
            position: 0,
            thorough,
        }
    }

    pub(crate) fn array<const N: usize>(&mut self) -> [u8; N] {
        let mut bytes = [0; N];
        self.fill(&mut bytes);
        bytes
    }

    /// Overwrites `bytes` with secrets, and returns them.
    pub(crate) fn fill<'a>(&mut self, bytes: &'a mut [u8]) -> &'a mut [u8] {
        if self.position + bytes.len() > POOL_LEN {
            self.position = 0;
        }
        bytes.copy_from_slice(&self.pool[self.position..][..bytes.len()]);
        self.position += bytes.len().next_multiple_of(32);
        black_box(bytes)
    }

    /// The lengths to try: `always`, and under valgrind also `long`.
    pub(crate) fn lengths(
        &self,
        always: &'static [usize],
        long: &'static [usize],
    ) -> impl Iterator<Item = usize> + use<> {
        let long = if self.thorough { long } else { &[] };
        always.iter().chain(long).copied().map(black_box)
    }
}

impl TryRng for Secrets {
    type Error = Infallible;

    fn try_next_u32(&mut self) -> Result<u32, Infallible> {
        utils::next_word_via_fill(self)
    }

    fn try_next_u64(&mut self) -> Result<u64, Infallible> {
        utils::next_word_via_fill(self)
    }

    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), Infallible> {
        self.fill(bytes);
        Ok(())
    }
}

impl TryCryptoRng for Secrets {}
