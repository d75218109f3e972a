//! A mode with its padding, run from a reader to a writer.

use crate::files::input::PIECE;
use clap::ValueEnum;
use shangmi_sm4::{
    Sm4, Sm4CbcDec, Sm4CbcEnc, Sm4Ctr, Sm4EcbDec, Sm4EcbEnc, aead,
    cipher::{
        Block, BlockModeDecrypt, BlockModeEncrypt, KeyInit, KeyIvInit, StreamCipher,
        block_padding::{AnsiX923, Iso7816, NoPadding, Pkcs7, ZeroPadding},
        consts::U16,
    },
    hazmat::{GcmDecryptor, GcmEncryptor},
};
use sm_formats::Buffer;
use std::io::{self, Read, Write};

pub(crate) const BLOCK_LEN: usize = 16;
const CACHE_LINE: usize = 64;

#[derive(Clone, Copy, Eq, PartialEq, ValueEnum)]
pub(crate) enum Mode {
    Gcm,
    Ecb,
    Cbc,
    Ctr,
    Cfb,
    Ofb,
}

impl Mode {
    pub(crate) fn is_padded(self) -> bool {
        matches!(self, Self::Ecb | Self::Cbc)
    }

    /// The length of the IV. GCM also takes a longer one.
    pub(crate) fn iv_len(self) -> usize {
        match self {
            Self::Ecb => 0,
            Self::Gcm => 12,
            _ => BLOCK_LEN,
        }
    }

    pub(crate) fn takes_iv(self, iv: &[u8]) -> bool {
        iv.len() == self.iv_len() || self == Self::Gcm && iv.len() > self.iv_len()
    }
}

#[derive(Clone, Copy, Eq, PartialEq, ValueEnum)]
pub(crate) enum Padding {
    Pkcs7,
    Zero,
    Iso7816,
    X923,
    None,
}

pub(crate) enum Error {
    Io(io::Error),
    /// What is wrong with the input.
    Data(&'static str),
    /// The tag or the padding is wrong.
    Refused,
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        Self::Io(error)
    }
}

impl From<aead::Error> for Error {
    fn from(_: aead::Error) -> Self {
        Self::Data("longer than GCM's limit of 64 GiB")
    }
}

type Result<T> = std::result::Result<T, Error>;

/// All but the message. The mode must [take the IV](Mode::takes_iv).
pub(crate) struct Scheme<'a> {
    pub(crate) mode: Mode,
    pub(crate) padding: Padding,
    pub(crate) key: &'a [u8; 16],
    pub(crate) iv: &'a [u8],
    pub(crate) aad: &'a [u8],
}

impl Scheme<'_> {
    pub(crate) fn encrypt(&self, reader: &mut dyn Read, writer: &mut dyn Write) -> Result<()> {
        let mut pipe = Pipe { reader, writer };
        let end = match self.mode {
            Mode::Gcm => {
                let mut gcm = GcmEncryptor::new(Sm4::new(self.key.into()), self.iv, self.aad)?;
                let mut end = pipe.run(|piece| Ok(gcm.update(piece)?))?;
                gcm.update(&mut end)?;
                end.extend(gcm.finish());
                end
            }
            Mode::Ecb => pipe.pad(Sm4EcbEnc::new(self.key.into()), self.padding)?,
            Mode::Cbc => pipe.pad(self.cipher::<Sm4CbcEnc>(), self.padding)?,
            Mode::Ctr => pipe.xor(self.cipher::<Sm4Ctr>())?,
            Mode::Ofb => pipe.xor(self.cipher::<ofb::Ofb<Sm4>>())?,
            Mode::Cfb => {
                let mut cfb = self.cipher::<cfb_mode::Encryptor<Sm4>>();
                let mut end = pipe.run_blocks(|blocks| cfb.encrypt_blocks(blocks))?;
                cfb.encrypt(&mut end);
                end
            }
        };
        Ok(writer.write_all(&end)?)
    }

    /// What `writer` is given is unverified until this succeeds.
    pub(crate) fn decrypt(&self, reader: &mut dyn Read, writer: &mut dyn Write) -> Result<()> {
        let mut pipe = Pipe { reader, writer };
        let end = match self.mode {
            Mode::Gcm => {
                let mut gcm = GcmDecryptor::new(Sm4::new(self.key.into()), self.iv, self.aad)?;
                let mut end = pipe.run(|piece| Ok(gcm.update(piece)?))?;
                let short = Error::Data("too short to hold GCM's tag");
                let (rest, tag) = end.split_last_chunk_mut().ok_or(short)?;
                gcm.update(rest)?;
                gcm.finish(tag).map_err(|_| Error::Refused)?;
                rest.to_vec().into()
            }
            Mode::Ecb => pipe.unpad(Sm4EcbDec::new(self.key.into()), self.padding)?,
            Mode::Cbc => pipe.unpad(self.cipher::<Sm4CbcDec>(), self.padding)?,
            Mode::Ctr | Mode::Ofb => return self.encrypt(reader, writer),
            Mode::Cfb => {
                let mut cfb = self.cipher::<cfb_mode::Decryptor<Sm4>>();
                let mut end = pipe.run_blocks(|blocks| cfb.decrypt_blocks(blocks))?;
                cfb.decrypt(&mut end);
                end
            }
        };
        Ok(writer.write_all(&end)?)
    }

    fn cipher<C: KeyIvInit>(&self) -> C {
        C::new_from_slices(self.key, self.iv).expect("the mode takes the IV")
    }
}

struct Pipe<'a> {
    reader: &'a mut dyn Read,
    writer: &'a mut dyn Write,
}

impl Pipe<'_> {
    /// Passes whole blocks through `change`. It returns the end unchanged and unwritten: the last
    /// 16 to 31 bytes, which hold any tag or padding, or all of a shorter input.
    fn run(&mut self, mut change: impl FnMut(&mut [u8]) -> Result<()>) -> Result<Buffer> {
        // Whole batches that start on a cache line are what the library is fastest on.
        let mut space = Buffer::new(vec![0; CACHE_LINE + PIECE + BLOCK_LEN]);
        let start = space.as_ptr().addr().wrapping_neg() % CACHE_LINE;
        let (buffer, mut filled) = (&mut space[start..][..PIECE + BLOCK_LEN], 0);
        loop {
            let count = match self.reader.read(&mut buffer[filled..]) {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                result => result?,
            };
            filled += count;
            if count > 0 && filled < buffer.len() {
                continue;
            }
            let len = (filled / BLOCK_LEN).saturating_sub(1) * BLOCK_LEN;
            change(&mut buffer[..len])?;
            self.writer.write_all(&buffer[..len])?;
            if count == 0 {
                return Ok(buffer[len..filled].to_vec().into());
            }
            buffer.copy_within(len.., 0);
            filled -= len;
        }
    }

    fn run_blocks(&mut self, mut change: impl FnMut(&mut [Block<Sm4>])) -> Result<Buffer> {
        self.run(|piece| {
            change(Block::<Sm4>::slice_as_chunks_mut(piece).0);
            Ok(())
        })
    }

    fn xor(&mut self, mut cipher: impl StreamCipher) -> Result<Buffer> {
        let mut end = self.run(|piece| {
            cipher.apply_keystream(piece);
            Ok(())
        })?;
        cipher.apply_keystream(&mut end);
        Ok(end)
    }

    fn pad(
        &mut self,
        mut mode: impl BlockModeEncrypt<BlockSize = U16>,
        padding: Padding,
    ) -> Result<Buffer> {
        let end = self.run_blocks(|blocks| mode.encrypt_blocks(blocks))?;
        Ok(Buffer::new(match padding {
            Padding::Pkcs7 => mode.encrypt_padded_vec::<Pkcs7>(&end),
            Padding::Zero => mode.encrypt_padded_vec::<ZeroPadding>(&end),
            Padding::Iso7816 => mode.encrypt_padded_vec::<Iso7816>(&end),
            Padding::X923 => mode.encrypt_padded_vec::<AnsiX923>(&end),
            Padding::None => mode.encrypt_padded_vec::<NoPadding>(whole_blocks(&end)?),
        }))
    }

    fn unpad(
        &mut self,
        mut mode: impl BlockModeDecrypt<BlockSize = U16>,
        padding: Padding,
    ) -> Result<Buffer> {
        let end = self.run_blocks(|blocks| mode.decrypt_blocks(blocks))?;
        let end = whole_blocks(&end)?;
        let end = match padding {
            Padding::Pkcs7 => mode.decrypt_padded_vec::<Pkcs7>(end),
            Padding::Zero => mode.decrypt_padded_vec::<ZeroPadding>(end),
            Padding::Iso7816 => mode.decrypt_padded_vec::<Iso7816>(end),
            Padding::X923 => mode.decrypt_padded_vec::<AnsiX923>(end),
            Padding::None => mode.decrypt_padded_vec::<NoPadding>(end),
        };
        end.map(Buffer::new).map_err(|_| Error::Refused)
    }
}

fn whole_blocks(data: &[u8]) -> Result<&[u8]> {
    match data.len() % BLOCK_LEN {
        0 => Ok(data),
        _ => Err(Error::Data("the length is not a multiple of 16 bytes")),
    }
}
