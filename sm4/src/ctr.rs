//! CTR mode (GB/T 17964, clause 9).

use crate::{
    backend::Scratch,
    block::Sm4,
    formulas::types::{Block, CHUNK, Direction, pieces},
    modes::{
        ctr::{Counter, xor_stream},
        schedule::Schedule,
    },
};
use cipher::{
    InOutBuf, InnerIvInit, Iv, IvSizeUser, OverflowError, SeekNum, StreamCipher, StreamCipherError,
    StreamCipherSeek, common::InnerUser, consts::U16,
};
use sm_low::wipe;

/// SM4 in CTR mode, with the whole IV as a 128-bit big-endian counter.
///
/// **CTR detects no change to a message, and no counter value may ever be used twice with one
/// key.** Use [`Sm4Gcm`](crate::Sm4Gcm) unless something else authenticates the data.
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
pub struct Sm4Ctr {
    cipher: Schedule,
    iv: Block,
    /// The counter of the next block of key stream to be made.
    next: Block,
    /// The latest block of key stream, of which `used` bytes are spent: from 1 to 16.
    latest: Block,
    used: usize,
}

keyed_type!(Sm4Ctr, "SM4-CTR");

impl Sm4Ctr {
    /// Fills `stream` with the next blocks of key stream.
    fn generate(&mut self, stream: &mut [Block]) {
        let counter = Counter::Full(u128::from_be_bytes(self.next.0));
        counter.fill(self.cipher.backend, stream);
        self.next.0 = counter.plus(stream.len()).value().to_be_bytes();
        self.cipher.crypt(Direction::Encrypt, stream.into());
    }
}

impl InnerUser for Sm4Ctr {
    type Inner = Sm4;
}

impl IvSizeUser for Sm4Ctr {
    type IvSize = U16;
}

impl InnerIvInit for Sm4Ctr {
    fn inner_iv_init(cipher: Sm4, iv: &Iv<Self>) -> Self {
        Self {
            cipher: cipher.0,
            iv: *iv,
            next: *iv,
            latest: Block::default(),
            used: 16,
        }
    }
}

impl StreamCipher for Sm4Ctr {
    /// Always succeeds: the key stream has 2¹²⁸ blocks, and no seek goes past the first 2¹²⁴.
    fn check_remaining(&self, _: usize) -> Result<(), StreamCipherError> {
        Ok(())
    }

    fn unchecked_apply_keystream_inout(&mut self, data: InOutBuf<'_, '_, u8>) {
        let buffered = data.len().min(16 - self.used);
        let (mut head, rest) = data.split_at(buffered);
        head.xor_in2out(&self.latest[self.used..][..buffered]);
        self.used += buffered;

        let mut scratch = Scratch::new();
        for chunk in pieces(rest, 16 * CHUNK) {
            let last = (chunk.len() - 1) / 16;
            let stream = scratch.blocks(last + 1);
            self.generate(stream);
            (self.latest, self.used) = (stream[last], chunk.len() - 16 * last);
            xor_stream(self.cipher.backend, stream, chunk);
        }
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
        let blocks = u128::from_be_bytes(self.next.0).wrapping_sub(u128::from_be_bytes(self.iv.0));
        let spent = blocks - u128::from(self.used < 16);
        let start = spent.checked_mul(16).ok_or(OverflowError)?;
        T::from_block_byte(start + self.used as u128 % 16, 1, 1)
    }

    fn try_seek<T: SeekNum>(&mut self, position: T) -> Result<(), StreamCipherError> {
        let (position, _) = position.into_block_byte::<u128>(1)?;
        self.next.0 = u128::from_be_bytes(self.iv.0)
            .wrapping_add(position / 16)
            .to_be_bytes();
        self.used = 16;
        let mut skipped = [0; 16];
        self.unchecked_apply_keystream(&mut skipped[..(position % 16) as usize]);
        wipe(&mut skipped);
        Ok(())
    }
}

impl Drop for Sm4Ctr {
    fn drop(&mut self) {
        wipe(&mut self.latest);
        wipe(&mut self.iv);
        wipe(&mut self.next);
    }
}
