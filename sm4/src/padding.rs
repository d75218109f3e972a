//! Removing padding without showing what was wrong with it.

use crate::formulas::types::Block;
use cipher::block_padding::{Error, Padding, Pkcs7};
use core::any::TypeId;
use sm_low::{declassify, wipe};
use subtle::{ConstantTimeEq, ConstantTimeGreater};

/// The message in `blocks`, which are zeroed if their padding is wrong.
pub(crate) fn unpad<P: Padding>(blocks: &mut [Block]) -> Result<&[u8], Error> {
    let length = if TypeId::of::<P>() == TypeId::of::<Pkcs7>() {
        let padding = blocks.last().and_then(pkcs7_length);
        padding.map(|padding| size_of_val(blocks) - padding)
    } else {
        P::unpad_blocks(blocks).ok().map(<[u8]>::len)
    };
    let bytes = Block::slice_as_flattened_mut(blocks);
    if length.is_none() {
        wipe(bytes);
    }
    length.and_then(|length| bytes.get(..length)).ok_or(Error)
}

/// The length of the PKCS #7 padding that ends `block`, if it is well formed.
fn pkcs7_length(block: &Block) -> Option<usize> {
    let length = block[15];
    let mut valid = length.ct_gt(&0) & !length.ct_gt(&16);
    for (byte, distance) in block.iter().rev().zip(0..) {
        valid &= byte.ct_eq(&length) | !length.ct_gt(&distance);
    }
    // The caller is told the verdict and, only if the padding is valid, the message's length.
    let length = declassify(length & valid.unwrap_u8().wrapping_neg());
    (length != 0).then_some(length.into())
}
