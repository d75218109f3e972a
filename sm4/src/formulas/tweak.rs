//! The tweaks of XTS.

use super::types::Block;
use sm_low::Mask;

/// Where each byte of an XTS tweak keeps its lowest power of x.
#[derive(Clone, Copy)]
pub(crate) enum BitOrder {
    /// In its least significant bit, as in IEEE 1619.
    Ieee,
    /// In its most significant bit, as in GB/T 17964.
    Gb,
}

impl BitOrder {
    /// Multiplies by x modulo x¹²⁸ + x⁷ + x² + x + 1.
    #[inline]
    pub(crate) fn double(self, tweak: &Block) -> Block {
        match self {
            Self::Ieee => {
                let t = u128::from_le_bytes(tweak.0);
                ((t << 1) ^ (Mask::from_bit((t >> 127) as u64).get() as u128 & 0x87)).to_le_bytes()
            }
            Self::Gb => {
                let t = u128::from_be_bytes(tweak.0);
                ((t >> 1) ^ (Mask::from_bit(t as u64 & 1).get() as u128 & (0xe1 << 120)))
                    .to_be_bytes()
            }
        }
        .into()
    }
}
