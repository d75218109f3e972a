//! XTS with ciphertext stealing (IEEE 1619, clause 5; GB/T 17964, clause 10).

use super::schedule::Schedule;
use crate::{
    backend::Scratch,
    formulas::{
        tweak::BitOrder,
        types::{Block, CHUNK, Direction},
    },
};
use core::{fmt, hint::black_box, mem, slice};
use sm_low::wipe;

/// The most bytes in a data unit: 2²⁰ blocks (NIST SP 800-38E, section 4).
const MAX_LENGTH: usize = 16 << 20;

/// A data unit whose length XTS does not allow.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum XtsError {
    /// It has fewer than 16 bytes.
    TooShort,
    /// It has more than 16 MiB.
    TooLong,
    /// It is the last of a run of sectors, and shorter than the others.
    PartialSector,
}

impl fmt::Display for XtsError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::TooShort => "an XTS data unit must have at least 16 bytes",
            Self::TooLong => "an XTS data unit must have at most 16 MiB",
            Self::PartialSector => "the data is not a whole number of sectors",
        })
    }
}

impl core::error::Error for XtsError {}

#[derive(Clone)]
pub(crate) struct Xts {
    pub(crate) data: Schedule,
    pub(crate) tweak: Schedule,
}

fn check_length(length: usize) -> Result<(), XtsError> {
    match length {
        ..16 => Err(XtsError::TooShort),
        16..=MAX_LENGTH => Ok(()),
        _ => Err(XtsError::TooLong),
    }
}

/// The most blocks of small sectors that go through the cipher together.
const WINDOW: usize = 2 * CHUNK;

impl Xts {
    /// Encrypts or decrypts one data unit.
    pub(crate) fn process(
        &self,
        direction: Direction,
        order: BitOrder,
        tweak: &[u8; 16],
        data: &mut [u8],
    ) -> Result<(), XtsError> {
        check_length(data.len())?;
        let mut first = Block::from(*tweak);
        self.tweak.encrypt_one(&mut first);
        self.unit(direction, order, &first, data);
        wipe(&mut first);
        Ok(())
    }

    /// Encrypts or decrypts sectors of `size` bytes, whose tweaks count up from `number`.
    pub(crate) fn sectors(
        &self,
        direction: Direction,
        order: BitOrder,
        mut number: u128,
        size: usize,
        data: &mut [u8],
    ) -> Result<(), XtsError> {
        check_length(size)?;
        if data.chunks(size).any(|sector| sector.len() != size) {
            return Err(XtsError::PartialSector);
        }
        if data.len() == size {
            return self.process(direction, order, &number.to_le_bytes(), data);
        }
        let (mut numbers, mut tweaks) = (Scratch::<CHUNK>::new(), Scratch::<WINDOW>::new());
        let whole = size / 16;
        // A sector that fills a chunk gains nothing from company. The shift is in place of a
        // division, which the constant-time checks allow nowhere.
        let together = match whole {
            CHUNK.. => 1,
            _ => WINDOW >> whole.next_power_of_two().ilog2(),
        };
        for mut span in data.chunks_mut(size * CHUNK) {
            let mut count = 0;
            while count * size < span.len() {
                numbers.blocks(count + 1)[count].0 = number.to_le_bytes();
                (count, number) = (count + 1, number.wrapping_add(1));
            }
            let mut firsts = numbers.blocks(count);
            self.tweak.crypt(Direction::Encrypt, firsts.into());

            while !firsts.is_empty() {
                let count = together.min(firsts.len());
                let (these, sectors);
                (these, firsts) = firsts.split_at_mut(count);
                (sectors, span) = span.split_at_mut(count * size);
                if let [first] = these {
                    self.unit(direction, order, first, sectors);
                } else if size.is_multiple_of(16) {
                    let tweaks = tweaks.blocks(count * whole);
                    self.data.backend.tweaks(order, these, whole, tweaks);
                    self.xex(direction, tweaks, Block::slice_as_chunks_mut(sectors).0);
                } else {
                    let tweaks = tweaks.blocks(count * whole);
                    self.ragged(direction, order, these, size, tweaks, sectors);
                }
            }
        }
        Ok(())
    }

    /// One data unit, whose first block has the tweak `first`.
    fn unit(&self, direction: Direction, order: BitOrder, first: &Block, data: &mut [u8]) {
        let (blocks, partial) = Block::slice_as_chunks_mut(data);
        let ordinary = blocks.len() - usize::from(!partial.is_empty());
        let (blocks, last) = blocks.split_at_mut(ordinary);

        // The scratch space starts with the tweak of the next block, in a cache line of its own.
        let mut scratch = Scratch::<{ CHUNK + 4 }>::new();
        scratch.blocks(1)[0] = *first;
        for chunk in blocks.chunks_mut(CHUNK) {
            let (next, tweaks) = scratch.blocks(4 + chunk.len()).split_at_mut(4);
            self.data
                .backend
                .tweaks(order, &next[..1], chunk.len(), tweaks);
            next[0] = order.double(&tweaks[chunk.len() - 1]);
            self.xex(direction, tweaks, chunk);
        }

        if let [last] = last {
            // Ciphertext stealing. Decryption undoes the two steps, so it swaps their tweaks.
            let tweaks = scratch.blocks(2);
            tweaks[1] = order.double(&tweaks[0]);
            if direction == Direction::Decrypt {
                tweaks.swap(0, 1);
            }
            self.xex(direction, &tweaks[..1], slice::from_mut(last));
            last[..partial.len()].swap_with_slice(partial);
            self.xex(direction, &tweaks[1..], slice::from_mut(last));
        }
    }

    /// Sectors that end in a partial block. Their whole blocks are copied side by side for the first
    /// step of ciphertext stealing, and then the last of each for the second.
    fn ragged(
        &self,
        direction: Direction,
        order: BitOrder,
        firsts: &mut [Block],
        size: usize,
        tweaks: &mut [Block],
        sectors: &mut [u8],
    ) {
        let (whole, mut scratch) = (size / 16, Scratch::<WINDOW>::new());
        let blocks = scratch.blocks(firsts.len() * whole);
        self.data.backend.tweaks(order, firsts, whole, tweaks);
        // From here on, `firsts` holds the tweaks of the second step.
        for (i, sector) in sectors.chunks(size).enumerate() {
            // Hidden, or the compiler finds the last index in bounds by a division.
            let i = black_box(i);
            let (second, (sector, _)) = (&mut firsts[i], Block::slice_as_chunks(sector));
            blocks[i * whole..][..whole].copy_from_slice(sector);
            let last = &mut tweaks[(i + 1) * whole - 1];
            *second = order.double(last);
            if direction == Direction::Decrypt {
                mem::swap(last, second);
            }
        }
        self.xex(direction, tweaks, blocks);

        for (i, sector) in sectors.chunks_mut(size).enumerate() {
            let (sector, partial) = Block::slice_as_chunks_mut(sector);
            sector.copy_from_slice(&blocks[i * whole..][..whole]);
            blocks[i] = sector[whole - 1];
            blocks[i][..partial.len()].swap_with_slice(partial);
        }
        self.xex(direction, firsts, &mut blocks[..firsts.len()]);
        for (i, sector) in sectors.chunks_mut(size).enumerate() {
            Block::slice_as_chunks_mut(sector).0[whole - 1] = blocks[i];
        }
    }

    /// XORs each block with its tweak before and after the cipher.
    fn xex(&self, direction: Direction, tweaks: &[Block], blocks: &mut [Block]) {
        let backend = self.data.backend;
        let fusable = backend.fusable(blocks.len());
        let (head, rest) = blocks.split_at_mut(fusable);
        if fusable != 0 {
            backend.fused_xex(self.data.keys(direction), tweaks, head);
        }
        if !rest.is_empty() {
            backend.xor(&tweaks[fusable..], rest.into());
            self.data.crypt(direction, rest.into());
            backend.xor(&tweaks[fusable..], rest.into());
        }
    }
}
