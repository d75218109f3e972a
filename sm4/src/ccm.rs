//! CCM (NIST SP 800-38C).

use crate::{
    authenticated::aead_traits,
    block::Sm4,
    formulas::types::{Block, Direction},
    modes::{authenticated::verify, ccm, message::Message, schedule::Schedule},
};
use cipher::{
    InOutBuf,
    array::ArraySize,
    consts::{U12, U16},
};
use core::marker::PhantomData;

/// SM4-CCM with a 16-byte tag and a 12-byte nonce, as in RFC 8998, for messages under 16 MiB.
///
/// **Never use a nonce twice with one key.** CCM's MAC takes one block at a time, so
/// [`Sm4Gcm`](crate::Sm4Gcm) is many times faster.
///
/// ```
/// use shangmi_sm4::Sm4Ccm;
/// use shangmi_sm4::aead::{Aead, KeyInit};
///
/// let ccm = Sm4Ccm::new(&[0x42; 16].into());
/// let nonce = [0x24; 12].into();
/// let sealed = ccm.encrypt(&nonce, b"hello".as_slice())?;
/// assert_eq!(ccm.decrypt(&nonce, sealed.as_slice())?, b"hello");
/// # Ok::<(), shangmi_sm4::aead::Error>(())
/// ```
pub type Sm4Ccm = Ccm<U16, U12>;

/// SM4-CCM with a tag of 4, 6, … or 16 bytes, and a nonce of 7 to 13 bytes. See [`Sm4Ccm`].
///
/// With a nonce of n bytes, a message of 256¹⁵⁻ⁿ bytes or more is an error. If the tag is wrong,
/// decryption zeroes its output.
///
/// Other sizes do not compile:
///
/// ```compile_fail,E0080
/// # use shangmi_sm4::{Ccm, aead::{KeyInit, consts::{U5, U12}}};
/// Ccm::<U5, U12>::new(&[0x42; 16].into());
/// ```
///
/// ```compile_fail,E0080
/// # use shangmi_sm4::{Ccm, aead::{KeyInit, consts::{U14, U16}}};
/// Ccm::<U16, U14>::new(&[0x42; 16].into());
/// ```
#[derive(Clone)]
pub struct Ccm<TagSize, NonceSize> {
    cipher: Schedule,
    sizes: PhantomData<(TagSize, NonceSize)>,
}

keyed_type!(Ccm<TagSize, NonceSize>, "SM4-CCM");
aead_traits!(Ccm<TagSize, NonceSize>, ccm);

impl<TagSize: ArraySize, NonceSize: ArraySize> From<Sm4> for Ccm<TagSize, NonceSize> {
    fn from(cipher: Sm4) -> Self {
        const {
            let even = TagSize::USIZE % 2 == 0;
            assert!(
                even && matches!(TagSize::USIZE, 4..=16),
                "a CCM tag has 4, 6, … or 16 bytes"
            );
            assert!(
                matches!(NonceSize::USIZE, 7..=13),
                "a CCM nonce has 7 to 13 bytes"
            );
        }
        Self {
            cipher: cipher.0,
            sizes: PhantomData,
        }
    }
}

impl<TagSize: ArraySize, NonceSize: ArraySize> Ccm<TagSize, NonceSize> {
    fn process(
        &self,
        direction: Direction,
        nonce: &[u8],
        associated_data: &[u8],
        data: InOutBuf<'_, '_, u8>,
    ) -> aead::Result<Block> {
        ccm::process(
            &self.cipher,
            TagSize::U8,
            direction,
            nonce,
            associated_data,
            data,
        )
    }

    fn process_many(
        &self,
        direction: Direction,
        messages: &mut [Message<'_, NonceSize, TagSize>],
        deliver: impl FnMut(usize, &mut Message<'_, NonceSize, TagSize>, &mut Block),
    ) {
        ccm::process_many(&self.cipher, direction, messages, deliver);
    }
}
