//! XTS with ciphertext stealing (IEEE 1619, clause 5; GB/T 17964, clause 10).

use crate::{
    backend::Scratch,
    block::Sm4,
    formulas::{
        tweak::BitOrder,
        types::{Block, CHUNK, Direction, SEED_TWEAKS},
    },
};
use cipher::{BlockCipherEncrypt, Key, KeyInit, KeySizeUser, consts::U32};
use core::{fmt, slice};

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
}

impl fmt::Display for XtsError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::TooShort => "an XTS data unit must have at least 16 bytes",
            Self::TooLong => "an XTS data unit must have at most 16 MiB",
        })
    }
}

impl core::error::Error for XtsError {}

/// SM4 in the XTS mode of IEEE 1619, for sectors of storage.
///
/// The 32-byte key is the data key and then the tweak key, which must be independent. **XTS
/// detects no change to the data**, and shows when a block is rewritten with the same contents.
///
/// ```
/// use shangmi_sm4::{Sm4Xts, cipher::KeyInit};
///
/// let xts = Sm4Xts::new(b"the data key....the tweak key...".into());
/// let tweak = 1234_u128.to_le_bytes(); // The sector's number.
/// let mut sector = [7; 512];
/// xts.encrypt(&tweak, &mut sector)?;
/// xts.decrypt(&tweak, &mut sector)?;
/// assert_eq!(sector, [7; 512]);
/// # Ok::<(), shangmi_sm4::XtsError>(())
/// ```
#[derive(Clone)]
pub struct Sm4Xts(Xts);

/// SM4 in the XTS mode of GB/T 17964-2021, which is OpenSSL's default for SM4.
///
/// It is used like [`Sm4Xts`]. The two number the bits of the tweak in opposite orders, so they
/// agree only on the first block of a data unit.
#[derive(Clone)]
pub struct Sm4XtsGb(Xts);

macro_rules! xts {
    ($type:ident, $algorithm:literal, $order:ident) => {
        keyed_type!($type, $algorithm);

        impl $type {
            /// Builds the mode from the cipher for the data and the cipher for the tweak.
            pub fn from_ciphers(data: Sm4, tweak: Sm4) -> Self {
                Self(Xts { data, tweak })
            }

            /// Encrypts one data unit in place.
            ///
            /// # Errors
            ///
            /// If `data` has fewer than 16 bytes or more than 16 MiB. It is then left as it was.
            pub fn encrypt(&self, tweak: &[u8; 16], data: &mut [u8]) -> Result<(), XtsError> {
                self.0
                    .process(Direction::Encrypt, BitOrder::$order, tweak, data)
            }

            /// Decrypts one data unit in place.
            ///
            /// # Errors
            ///
            /// If `data` has fewer than 16 bytes or more than 16 MiB. It is then left as it was.
            pub fn decrypt(&self, tweak: &[u8; 16], data: &mut [u8]) -> Result<(), XtsError> {
                self.0
                    .process(Direction::Decrypt, BitOrder::$order, tweak, data)
            }
        }

        impl KeySizeUser for $type {
            type KeySize = U32;
        }

        impl KeyInit for $type {
            fn new(key: &Key<Self>) -> Self {
                let (data, tweak) = key.split_ref();
                Self::from_ciphers(Sm4::new(data), Sm4::new(tweak))
            }
        }
    };
}

xts!(Sm4Xts, "SM4-XTS", Ieee);
xts!(Sm4XtsGb, "SM4-XTS-GB", Gb);

#[derive(Clone)]
struct Xts {
    data: Sm4,
    tweak: Sm4,
}

impl Xts {
    fn process(
        &self,
        direction: Direction,
        order: BitOrder,
        tweak: &[u8; 16],
        data: &mut [u8],
    ) -> Result<(), XtsError> {
        match data.len() {
            ..16 => return Err(XtsError::TooShort),
            16..=MAX_LENGTH => {}
            _ => return Err(XtsError::TooLong),
        }
        let (blocks, partial) = Block::slice_as_chunks_mut(data);

        // Between chunks, the scratch space starts with the tweaks of the next blocks.
        let mut scratch = Scratch::new();
        let seeds = scratch.blocks(SEED_TWEAKS);
        self.tweak.encrypt_block_b2b(tweak.into(), &mut seeds[0]);
        for i in 1..SEED_TWEAKS {
            seeds[i] = order.double(&seeds[i - 1]);
        }

        let ordinary = blocks.len() - usize::from(!partial.is_empty());
        let (blocks, last) = blocks.split_at_mut(ordinary);
        for chunk in blocks.chunks_mut(CHUNK) {
            let tweaks = scratch.blocks(chunk.len() + SEED_TWEAKS);
            self.data.backend.extend_tweaks(order, tweaks);
            self.xex(direction, tweaks, chunk);
            tweaks.copy_within(chunk.len().., 0);
        }

        if let [last] = last {
            // Ciphertext stealing. Decryption undoes the two steps, so it swaps their tweaks.
            let tweaks = scratch.blocks(2);
            if direction == Direction::Decrypt {
                tweaks.swap(0, 1);
            }
            self.xex(direction, &tweaks[..1], slice::from_mut(last));
            last[..partial.len()].swap_with_slice(partial);
            self.xex(direction, &tweaks[1..], slice::from_mut(last));
        }
        Ok(())
    }

    /// XORs each block with its tweak before and after the cipher.
    fn xex(&self, direction: Direction, tweaks: &[Block], blocks: &mut [Block]) {
        self.data.backend.xor(tweaks, blocks.into());
        self.data.crypt(direction, blocks.into());
        self.data.backend.xor(tweaks, blocks.into());
    }
}
