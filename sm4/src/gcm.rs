//! GCM (NIST SP 800-38D).

use crate::{
    authenticated::aead_traits,
    block::Sm4,
    formulas::types::{Block, Direction},
    modes::{
        authenticated::verify,
        gcm::{self, Keys},
        message::Message,
    },
};
use cipher::{
    InOutBuf,
    array::ArraySize,
    consts::{U12, U16},
};
use core::marker::PhantomData;

/// SM4-GCM with a 12-byte nonce and a 16-byte tag, as in RFC 8998. This is the mode to choose.
///
/// **Never use a nonce twice with one key**: that reveals the XOR of the messages and lets anyone
/// forge new ones. Count the nonces, or draw them at random for at most 2³² messages.
///
/// ```
/// use shangmi_sm4::Sm4Gcm;
/// use shangmi_sm4::aead::{AeadInOut, KeyInit};
///
/// let gcm = Sm4Gcm::new(&[0x42; 16].into());
/// let nonce = [0x24; 12].into();
///
/// let mut data = *b"hello";
/// let tag = gcm.encrypt_inout_detached(&nonce, b"header", data.as_mut_slice().into())?;
/// gcm.decrypt_inout_detached(&nonce, b"header", data.as_mut_slice().into(), &tag)?;
/// assert_eq!(&data, b"hello");
/// # Ok::<(), shangmi_sm4::aead::Error>(())
/// ```
///
/// Many short messages go faster together:
///
/// ```
/// use shangmi_sm4::{Message, Sm4Gcm, aead::KeyInit};
///
/// let gcm = Sm4Gcm::new(&[0x42; 16].into());
/// let mut packets = [*b"one", *b"two"];
/// let numbered = packets.iter_mut().zip(0..);
/// let mut messages: Vec<Message> = numbered
///     .map(|(buffer, number)| Message {
///         nonce: [number; 12].into(),
///         associated_data: b"header",
///         buffer,
///         tag: Default::default(),
///     })
///     .collect();
/// gcm.encrypt_many(&mut messages)?;
///
/// messages[0].tag[0] ^= 1;
/// let mut verified = [false; 2];
/// assert!(gcm.decrypt_many(&mut messages, &mut verified).is_err());
/// assert_eq!(verified, [false, true]);
/// assert_eq!(packets, [[0; 3], *b"two"]);
/// # Ok::<(), shangmi_sm4::aead::Error>(())
/// ```
pub type Sm4Gcm = Gcm<U12, U16>;

/// SM4-GCM with a nonce of any size but zero, and a tag of 12 to 16 bytes. See [`Sm4Gcm`].
///
/// A message of more than 2³⁶ − 32 bytes is an error, and so is associated data of 2⁶¹ bytes or
/// more. If the tag is wrong, decryption zeroes its output.
///
/// Other sizes do not compile:
///
/// ```compile_fail,E0080
/// # use shangmi_sm4::{Gcm, aead::{KeyInit, consts::{U8, U12}}};
/// Gcm::<U12, U8>::new(&[0x42; 16].into());
/// ```
///
/// ```compile_fail,E0080
/// # use shangmi_sm4::{Gcm, aead::{KeyInit, consts::{U0, U16}}};
/// Gcm::<U0, U16>::new(&[0x42; 16].into());
/// ```
#[derive(Clone)]
pub struct Gcm<NonceSize, TagSize = U16> {
    keys: Keys,
    sizes: PhantomData<(NonceSize, TagSize)>,
}

keyed_type!(Gcm<NonceSize, TagSize>, "SM4-GCM");
aead_traits!(Gcm<NonceSize, TagSize>, gcm);

impl<NonceSize: ArraySize, TagSize: ArraySize> From<Sm4> for Gcm<NonceSize, TagSize> {
    fn from(cipher: Sm4) -> Self {
        const {
            assert!(NonceSize::USIZE > 0, "a GCM nonce has at least one byte");
            assert!(
                matches!(TagSize::USIZE, 12..=16),
                "a GCM tag has 12 to 16 bytes"
            );
        }
        Self {
            keys: Keys::new(cipher.0),
            sizes: PhantomData,
        }
    }
}

impl<NonceSize: ArraySize, TagSize: ArraySize> Gcm<NonceSize, TagSize> {
    fn process(
        &self,
        direction: Direction,
        nonce: &[u8],
        associated_data: &[u8],
        data: InOutBuf<'_, '_, u8>,
    ) -> aead::Result<Block> {
        self.keys.process(direction, nonce, associated_data, data)
    }

    fn process_many(
        &self,
        direction: Direction,
        messages: &mut [Message<'_, NonceSize, TagSize>],
        deliver: impl FnMut(usize, &mut Message<'_, NonceSize, TagSize>, &mut Block),
    ) {
        self.keys.process_many(direction, messages, deliver);
    }
}
