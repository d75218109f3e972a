//! CTR mode (GB/T 17964, clause 9).

use crate::{block::Sm4, modes::ctr::Stream};
use cipher::{
    InOutBuf, InnerIvInit, Iv, IvSizeUser, OverflowError, SeekNum, StreamCipher, StreamCipherError,
    StreamCipherSeek, common::InnerUser, consts::U16,
};

/// SM4 in CTR mode, with the whole IV as a 128-bit big-endian counter.
///
/// **CTR detects no change to a message, and no counter value may ever be used twice with one
/// key.** Use [`Sm4Gcm`](crate::Sm4Gcm) unless something else authenticates the data.
///
/// Fed in short pieces, it makes up to 1 KiB of key stream ahead, which it wipes on a seek or a drop.
///
/// ```
/// use shangmi_sm4::Sm4Ctr;
/// use shangmi_sm4::cipher::{KeyIvInit, StreamCipher, StreamCipherSeek};
///
/// let mut ctr = Sm4Ctr::new(&[0x42; 16].into(), &[0x24; 16].into());
/// let mut data = *b"hello, world";
/// ctr.apply_keystream(&mut data);
///
/// ctr.seek(7);
/// ctr.apply_keystream(&mut data[7..]);
/// assert_eq!(&data[7..], b"world");
/// ```
#[derive(Clone)]
pub struct Sm4Ctr(Stream);

keyed_type!(Sm4Ctr, "SM4-CTR");

impl InnerUser for Sm4Ctr {
    type Inner = Sm4;
}

impl IvSizeUser for Sm4Ctr {
    type IvSize = U16;
}

impl InnerIvInit for Sm4Ctr {
    #[inline]
    fn inner_iv_init(cipher: Sm4, iv: &Iv<Self>) -> Self {
        Self(Stream::new(cipher.0, iv))
    }
}

impl StreamCipher for Sm4Ctr {
    /// Always succeeds: the key stream has 2¹²⁸ blocks, and no seek goes past the first 2¹²⁴.
    fn check_remaining(&self, _: usize) -> Result<(), StreamCipherError> {
        Ok(())
    }

    fn unchecked_apply_keystream_inout(&mut self, data: InOutBuf<'_, '_, u8>) {
        self.0.apply(data);
    }

    fn unchecked_write_keystream(&mut self, buffer: &mut [u8]) {
        buffer.fill(0);
        self.unchecked_apply_keystream(buffer);
    }
}

// `SeekNum` gets a block size of one byte. With any other, it panics on some negative positions
// and refuses the last few that fit a type.
impl StreamCipherSeek for Sm4Ctr {
    fn try_current_pos<T: SeekNum>(&self) -> Result<T, OverflowError> {
        T::from_block_byte(self.0.position().ok_or(OverflowError)?, 1, 1)
    }

    fn try_seek<T: SeekNum>(&mut self, position: T) -> Result<(), StreamCipherError> {
        let (position, _) = position.into_block_byte::<u128>(1)?;
        self.0.seek(position);
        Ok(())
    }
}
