//! CCM (NIST SP 800-38C).

use super::{
    authenticated::{MacReads, crypt_and_mac, mask_tag, zero_padded},
    ctr::Counter,
    schedule::Schedule,
};
use crate::{
    backend::Scratch,
    formulas::types::{Block, Blocks, CHUNK, Direction},
};
use cipher::InOutBuf;

/// Encrypts or decrypts `data`, and returns the full tag (6.1 and 6.2).
pub(crate) fn process(
    cipher: &Schedule,
    tag_size: u8,
    direction: Direction,
    nonce: &[u8],
    associated_data: &[u8],
    data: InOutBuf<'_, '_, u8>,
) -> aead::Result<Block> {
    // The last q bytes of a block hold the message's length or the counter (A.2.1 and A.3).
    let q = 15 - nonce.len();
    let length = data.len() as u128;
    if length >> (8 * q) != 0 {
        return Err(aead::Error);
    }
    let mut counter_zero = [0; 16];
    counter_zero[0] = q as u8 - 1;
    counter_zero[1..=nonce.len()].copy_from_slice(nonce);
    let counter_zero = u128::from_be_bytes(counter_zero);
    let flags = (u8::from(!associated_data.is_empty()) << 6) | ((tag_size / 2 - 1) << 3);

    let mut mac = Block::default();
    let mut discarded = Scratch::new();
    let mut absorb = |data: &[u8]| {
        zero_padded(data, |blocks| {
            for chunk in blocks.chunks(CHUNK) {
                let chunk = Blocks::new(chunk, discarded.blocks(chunk.len()));
                cipher.chain(&mut mac, chunk.expect("the lengths are equal"));
            }
        });
    };

    absorb(&(counter_zero | (u128::from(flags) << 120) | length).to_be_bytes());
    if !associated_data.is_empty() {
        let (mut block, used) = length_prefix(associated_data.len() as u64);
        let (head, rest) = associated_data.split_at(associated_data.len().min(16 - used));
        block[used..][..head.len()].copy_from_slice(head);
        absorb(&block);
        absorb(rest);
    }
    let plaintext = match direction {
        Direction::Encrypt => MacReads::Input,
        Direction::Decrypt => MacReads::Output,
    };
    let mask = crypt_and_mac(cipher, Counter::Full(counter_zero), data, plaintext, absorb);
    mask_tag(&mut mac, mask);
    Ok(mac)
}

/// A block that starts with the length of the associated data, and the bytes that takes (A.2.2).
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
