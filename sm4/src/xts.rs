//! XTS with ciphertext stealing (IEEE 1619, clause 5; GB/T 17964, clause 10).

use crate::{
    block::Sm4,
    formulas::{tweak::BitOrder, types::Direction},
    modes::xts::{Xts, XtsError},
};
use cipher::{Key, KeyInit, KeySizeUser, consts::U32};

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
///
/// let mut disk = [7; 8 * 512]; // Sectors 1230 to 1237.
/// xts.encrypt_sectors(1230, 512, &mut disk)?;
/// xts.encrypt(&tweak, &mut sector)?;
/// assert_eq!(disk[4 * 512..][..512], sector);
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
                Self(Xts {
                    data: data.0,
                    tweak: tweak.0,
                })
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

            /// Encrypts consecutive sectors in place. A sector's tweak is its number, little-endian,
            /// counted from `first` modulo 2¹²⁸. Small sectors go much faster this way than one by one.
            ///
            /// # Errors
            ///
            /// If `sector_size` is under 16 bytes or over 16 MiB, or `data` is not a whole number of
            /// sectors. It is then left as it was.
            pub fn encrypt_sectors(
                &self,
                first: u128,
                sector_size: usize,
                data: &mut [u8],
            ) -> Result<(), XtsError> {
                self.0.sectors(
                    Direction::Encrypt,
                    BitOrder::$order,
                    first,
                    sector_size,
                    data,
                )
            }

            /// Decrypts consecutive sectors in place. A sector's tweak is its number, little-endian,
            /// counted from `first` modulo 2¹²⁸. Small sectors go much faster this way than one by one.
            ///
            /// # Errors
            ///
            /// If `sector_size` is under 16 bytes or over 16 MiB, or `data` is not a whole number of
            /// sectors. It is then left as it was.
            pub fn decrypt_sectors(
                &self,
                first: u128,
                sector_size: usize,
                data: &mut [u8],
            ) -> Result<(), XtsError> {
                self.0.sectors(
                    Direction::Decrypt,
                    BitOrder::$order,
                    first,
                    sector_size,
                    data,
                )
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
