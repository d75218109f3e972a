//! Many CBC chains at once. A chain cannot start a block before the last is done, but one block
//! from each of many chains fills a batch.

use super::schedule::Schedule;
use crate::{
    backend::Scratch,
    formulas::types::{Block, Blocks, CHUNK, Direction, TILE},
};
use core::ops::Range;

/// The fewest chains that are faster side by side, on every back end, than one after another.
pub(crate) const FEWEST: usize = 3;

/// Independent chains, known by their numbers.
pub(crate) trait Chains {
    fn count(&self) -> usize;
    /// A chain's length in blocks, and its first chaining value.
    fn begin(&self, chain: usize) -> (usize, Block);
    /// Passes some of a chain's input blocks to `take`, in order.
    fn read(&self, chain: usize, blocks: Range<usize>, take: impl FnMut(&Block));
    /// Is offered the output for those blocks, in order.
    fn write(&mut self, chain: usize, blocks: Range<usize>, give: impl FnMut() -> Block);
    /// Takes the last chaining value of a chain that had any blocks.
    fn end(&mut self, chain: usize, state: &Block);
}

/// A chain under way.
#[derive(Clone, Copy, Default)]
struct Lane {
    chain: usize,
    done: usize,
    length: usize,
}

impl Lane {
    #[inline]
    fn next(&self, count: usize) -> Range<usize> {
        self.done..self.length.min(self.done + count)
    }
}

/// Runs every chain to its end, and gives its lane to the next that waits.
///
/// The work is done in a tile with a column for each lane. Its first row holds the chaining values,
/// and the others the next blocks. Taking several blocks at a time uses each cache line at once:
/// streams that lie whole pages apart would otherwise keep evicting one another.
pub(crate) fn run(cipher: &Schedule, chains: &mut impl Chains) {
    let mut scratch = Scratch::<{ CHUNK + TILE }>::new();
    let (mut lanes, mut width) = ([Lane::default(); CHUNK], 0);
    let mut waiting = 0..chains.count();
    loop {
        let states = scratch.blocks(CHUNK.min(width + waiting.len()));
        while width < CHUNK
            && let Some(chain) = waiting.next()
        {
            if let (length @ 1.., state) = chains.begin(chain) {
                let done = 0;
                (lanes[width], states[width]) = (
                    Lane {
                        chain,
                        done,
                        length,
                    },
                    state,
                );
                width += 1;
            }
        }
        if width < FEWEST {
            break;
        }

        let deepest = TILE >> width.next_power_of_two().ilog2();
        let left = lanes[..width].iter().map(|lane| lane.length - lane.done);
        let depth = left.fold(deepest, usize::min);
        let tile = scratch.blocks(width * (1 + depth));
        for (mut index, lane) in lanes[..width].iter().enumerate() {
            chains.read(lane.chain, lane.next(depth), |block| {
                index += width;
                tile[index] = *block;
            });
        }
        encrypt_rows(cipher, width, tile);
        for (mut index, lane) in lanes[..width].iter_mut().enumerate() {
            chains.write(lane.chain, lane.next(depth), || {
                index += width;
                tile[index]
            });
            lane.done += depth;
        }
        tile.copy_within(width * depth.., 0);

        for column in (0..width).rev() {
            if lanes[column].done == lanes[column].length {
                chains.end(lanes[column].chain, &tile[column]);
                width -= 1;
                (lanes[column], tile[column]) = (lanes[width], tile[width]);
            }
        }
    }

    for (column, lane) in lanes[..width].iter_mut().enumerate() {
        while let next = lane.next(CHUNK)
            && !next.is_empty()
        {
            let (states, blocks) = scratch.blocks(width + next.len()).split_at_mut(width);
            let mut index = 0;
            chains.read(lane.chain, next.clone(), |block| {
                blocks[index] = *block;
                index += 1;
            });
            cipher.chain(&mut states[column], blocks.into());
            (index, lane.done) = (0, next.end);
            chains.write(lane.chain, next, || {
                index += 1;
                blocks[index - 1]
            });
        }
        chains.end(lane.chain, &scratch.blocks(width)[column]);
    }
}

/// Adds to each row but the first the one before it, and encrypts it.
fn encrypt_rows(cipher: &Schedule, width: usize, tile: &mut [Block]) {
    let (mut previous, mut rest) = tile.split_at_mut(width);
    while let Some((row, later)) = rest.split_at_mut_checked(width) {
        cipher.backend.xor(previous, Blocks::from(&mut *row));
        cipher.crypt(Direction::Encrypt, Blocks::from(&mut *row));
        (previous, rest) = (row, later);
    }
}
