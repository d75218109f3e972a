//! CCM (NIST SP 800-38C).

use super::{
    authenticated::{MacReads, crypt_and_mac, mask_tag, zero_padded},
    chains::{self, Chains},
    ctr::{Counter, xor_stream},
    message::{Message, gather},
    schedule::Schedule,
};
use crate::{
    backend::Scratch,
    formulas::types::{Block, Blocks, CHUNK, Direction, TILE},
};
use cipher::{InOut, InOutBuf, array::ArraySize};
use core::ops::Range;

/// The fewest messages for which [`process_many`] beats a loop.
pub(crate) const FEWEST: usize = chains::FEWEST;

/// Whether a message's length fits in the bytes that the nonce leaves in a block (A.2.1).
#[inline]
fn length_fits(nonce: &[u8], length: usize) -> bool {
    (length as u128) >> (8 * (15 - nonce.len())) == 0
}

/// Whether a message is short enough.
pub(crate) fn fits<N: ArraySize, T: ArraySize>(message: &Message<'_, N, T>) -> bool {
    length_fits(&message.nonce, message.buffer.len())
}

/// Ctr₀ (A.3).
#[inline]
fn counter_zero(nonce: &[u8]) -> Counter {
    let mut block = [0; 16];
    block[0] = 14 - nonce.len() as u8;
    block[1..=nonce.len()].copy_from_slice(nonce);
    Counter::Full(u128::from_be_bytes(block))
}

/// What the MAC reads before the message (A.2.1 and A.2.2).
struct Header<'a> {
    /// B₀ and, if there is associated data, the block that holds its length and its start.
    formatted: [Block; 2],
    count: usize,
    /// The rest of the associated data.
    rest: &'a [u8],
}

impl<'a> Header<'a> {
    #[inline]
    fn new(tag_size: u8, nonce: &[u8], associated_data: &'a [u8], length: usize) -> Self {
        let has_data = !associated_data.is_empty();
        let flags = (u8::from(has_data) << 6) | ((tag_size / 2 - 1) << 3);
        let first = counter_zero(nonce).value() | (u128::from(flags) << 120) | length as u128;
        let (mut second, used) = length_prefix(associated_data.len() as u64);
        let (head, rest) = associated_data.split_at(associated_data.len().min(16 - used));
        if has_data {
            second[used..][..head.len()].copy_from_slice(head);
        }
        Self {
            formatted: [first.to_be_bytes().into(), second.into()],
            count: 1 + usize::from(has_data),
            rest,
        }
    }

    #[inline]
    fn parts(&self) -> [&[u8]; 2] {
        [
            Block::slice_as_flattened(&self.formatted[..self.count]),
            self.rest,
        ]
    }
}

/// Encrypts or decrypts `data`, and returns the full tag (6.1 and 6.2).
pub(crate) fn process(
    cipher: &Schedule,
    tag_size: u8,
    direction: Direction,
    nonce: &[u8],
    associated_data: &[u8],
    data: InOutBuf<'_, '_, u8>,
) -> aead::Result<Block> {
    if !length_fits(nonce, data.len()) {
        return Err(aead::Error);
    }
    let mut mac = Block::default();
    let mut discarded = Scratch::<CHUNK>::new();
    let mut absorb = |data: &[u8]| {
        zero_padded(data, |blocks| {
            for chunk in blocks.chunks(CHUNK) {
                let chunk = Blocks::new(chunk, discarded.blocks(chunk.len()));
                cipher.chain(&mut mac, chunk.expect("the lengths are equal"));
            }
        });
    };

    let header = Header::new(tag_size, nonce, associated_data, data.len());
    header.parts().into_iter().for_each(&mut absorb);
    let plaintext = match direction {
        Direction::Encrypt => MacReads::Input,
        Direction::Decrypt => MacReads::Output,
    };
    let zero = counter_zero(nonce);
    let mut mask = zero.value().to_be_bytes().into();
    crypt_and_mac(
        cipher,
        zero.plus(1),
        data,
        Some(&mut mask),
        plaintext,
        absorb,
    );
    mask_tag(&mut mac, &mut mask);
    Ok(mac)
}

/// Does [`process`] on each message that is not too long, and passes it to `deliver` with its index
/// and its full tag.
pub(crate) fn process_many<N: ArraySize, T: ArraySize>(
    cipher: &Schedule,
    direction: Direction,
    messages: &mut [Message<'_, N, T>],
    mut deliver: impl FnMut(usize, &mut Message<'_, N, T>, &mut Block),
) {
    let mut scratch = Scratch::<TILE>::new();
    for (window, messages) in messages.chunks_mut(TILE).enumerate() {
        // The MAC and the mask are both added into these, in either order.
        let tags = scratch.blocks(messages.len());
        tags.fill(Block::default());
        if direction == Direction::Encrypt {
            chains::run(cipher, &mut Macs { messages, tags });
        }
        gather(
            cipher,
            messages,
            counter_zero,
            |index, message, gathered| {
                if !fits(message) {
                    return;
                }
                let (head, tail) = gathered.split(message.buffer);
                if !head.is_empty() {
                    let counter = counter_zero(&message.nonce).plus(1);
                    crypt_and_mac(cipher, counter, head, None, MacReads::Input, |_| {});
                }
                xor_stream(cipher.backend, gathered.stream, tail);
                InOut::from(&mut tags[index]).xor_in2out(gathered.mask);
            },
        );
        if direction == Direction::Decrypt {
            chains::run(cipher, &mut Macs { messages, tags });
        }
        for (index, message) in messages.iter_mut().enumerate() {
            if fits(message) {
                deliver(window * TILE + index, message, &mut tags[index]);
            }
        }
    }
}

/// The CBC-MACs of messages whose buffers hold plaintext. Each is added into its tag.
struct Macs<'a, 'b, N: ArraySize, T: ArraySize> {
    messages: &'a [Message<'b, N, T>],
    tags: &'a mut [Block],
}

impl<N: ArraySize, T: ArraySize> Chains for Macs<'_, '_, N, T> {
    fn count(&self) -> usize {
        self.messages.len()
    }

    fn begin(&self, chain: usize) -> (usize, Block) {
        let message = &self.messages[chain];
        let length = header_blocks(message.associated_data) + message.buffer.len().div_ceil(16);
        (if fits(message) { length } else { 0 }, Block::default())
    }

    #[inline]
    fn read(&self, chain: usize, blocks: Range<usize>, mut take: impl FnMut(&Block)) {
        let Message {
            nonce,
            associated_data,
            buffer,
            ..
        } = &self.messages[chain];
        let before = header_blocks(associated_data);
        if blocks.start < before {
            let header = Header::new(T::U8, nonce, associated_data, buffer.len());
            let [formatted, rest] = header.parts();
            read_padded(formatted, 0, &blocks, &mut take);
            read_padded(rest, header.count, &blocks, &mut take);
        }
        read_padded(buffer, before, &blocks, &mut take);
    }

    fn write(&mut self, _: usize, _: Range<usize>, _: impl FnMut() -> Block) {}

    fn end(&mut self, chain: usize, mac: &Block) {
        InOut::from(&mut self.tags[chain]).xor_in2out(mac);
    }
}

/// The blocks in a [`Header`].
#[inline]
fn header_blocks(associated_data: &[u8]) -> usize {
    match associated_data.len() {
        0 => 1,
        length => 1 + (length_prefix(length as u64).1 + length).div_ceil(16),
    }
}

/// Passes to `take` the `wanted` blocks of a chain that lie in `part`, which starts at block `first`.
#[inline(always)]
fn read_padded(part: &[u8], first: usize, wanted: &Range<usize>, take: &mut impl FnMut(&Block)) {
    let offset = |block: usize| part.len().min(16 * block.saturating_sub(first));
    let bytes = &part[offset(wanted.start)..offset(wanted.end)];
    zero_padded(bytes, |blocks| blocks.iter().for_each(&mut *take));
}

/// A block that starts with the length of the associated data, and the bytes that takes (A.2.2).
#[inline]
fn length_prefix(length: u64) -> ([u8; 16], usize) {
    let (marker, size): (u128, usize) = match length {
        ..0xff00 => (0, 2),
        0xff00..=0xffff_ffff => (0xfffe, 6),
        _ => (0xffff, 10),
    };
    (
        ((marker << 112) | (u128::from(length) << (128 - 8 * size))).to_be_bytes(),
        size,
    )
}

#[cfg(test)]
mod tests {
    use super::length_prefix;
    use hex_literal::hex;

    #[test]
    fn the_length_of_associated_data_takes_the_shortest_of_three_forms() {
        for (length, expected) in [
            (0xfeff, &hex!("feff")[..]),
            (0xff00, &hex!("fffe 0000ff00")),
            (0xffff_ffff, &hex!("fffe ffffffff")),
            (0x1_0000_0000, &hex!("ffff 0000000100000000")),
        ] {
            let (block, size) = length_prefix(length);
            assert_eq!(&block[..size], expected);
        }
    }
}
