//! Signatures and ciphertexts as binary, hex or base64.

use super::{
    input::{Input, PIECE},
    output::{Out, Writer},
};
use crate::{failure::Result, show};
use base64ct::{Base64, Encoding as _};
use clap::{Args, ValueEnum};
use sm_formats::{
    Buffer, Error,
    container::{self, Contents},
};
use std::io::{self, Write};

#[derive(Clone, Copy, Eq, PartialEq, ValueEnum)]
pub(crate) enum Encoding {
    Binary,
    Hex,
    Base64,
}

/// What a file of hex or base64 stands for.
pub(crate) struct Decoded {
    pub(crate) encoding: Encoding,
    pub(crate) bytes: Buffer,
    /// Whether hex had an odd count of digits, so that a 0 was put before them.
    pub(crate) is_odd: bool,
}

/// The bytes at the start of a file that tell binary from text.
pub(crate) const HEAD: usize = 16 << 10;

/// Whether a file that starts with these [`HEAD`] bytes is binary.
pub(crate) fn is_binary(head: &[u8]) -> bool {
    matches!(container::open(head), Ok(Contents::Binary(_)))
}

/// Decodes text in any layout. `None` means that `data` is binary.
pub(crate) fn decode(data: &[u8]) -> sm_formats::Result<Option<Decoded>> {
    if data.get(..HEAD).is_some_and(is_binary) {
        return Ok(None);
    }
    let (encoding, bytes, is_odd) = match container::open(data)? {
        Contents::Binary(_) => return Ok(None),
        Contents::Hex { bytes, digits } => (Encoding::Hex, bytes, digits % 2 == 1),
        Contents::Base64 {
            is_nearly_hex: true,
            bytes,
            ..
        } if bytes.len() >= 16 && !bytes.windows(32).any(|run| run == [0; 32]) => {
            // Of real base64, only the run of `A`s in a device's structure looks this much like hex.
            return Err(Error::BadHex);
        }
        Contents::Base64 { bytes, .. } => (Encoding::Base64, bytes, false),
        Contents::Pem(pem) => match &pem.blocks().take(2).collect::<Vec<_>>()[..] {
            [block] => (Encoding::Base64, (*block)?.decode()?, false),
            _ => return Err(Error::NotEncoded),
        },
    };
    Ok(Some(Decoded {
        encoding,
        bytes,
        is_odd,
    }))
}

/// `data`, out of any hex or base64.
pub(crate) fn to_binary(data: Buffer) -> sm_formats::Result<Buffer> {
    Ok(decode(&data)?.map_or(data, |decoded| decoded.bytes))
}

/// The flags of a command whose result is binary.
#[derive(Args, Clone)]
pub(crate) struct EncodedOut {
    /// How to write the result [default: binary, or base64 to a terminal]
    #[arg(long)]
    encoding: Option<Encoding>,
    #[command(flatten)]
    pub(crate) out: Out,
}

impl EncodedOut {
    pub(crate) fn replacing(&self, input: &Input) -> Self {
        Self {
            encoding: self.encoding,
            out: self.out.replacing(input),
        }
    }

    pub(crate) fn open(&self) -> Result<Encoder> {
        let default = match self.out.is_terminal() {
            true => Encoding::Base64,
            false => Encoding::Binary,
        };
        Ok(Encoder {
            encoding: self.encoding.unwrap_or(default),
            writer: self.out.open()?,
            waiting: Vec::new(),
        })
    }

    pub(crate) fn write(&self, result: &[u8]) -> Result<()> {
        let mut encoder = self.open()?;
        encoder.write_all(result)?;
        encoder.commit()
    }
}

/// Encodes a stream. Text is one line, with a line end.
pub(crate) struct Encoder {
    encoding: Encoding,
    writer: Writer,
    /// What is left over from base64's groups of three.
    waiting: Vec<u8>,
}

impl Encoder {
    pub(crate) fn commit(mut self) -> Result<()> {
        if self.encoding != Encoding::Binary {
            writeln!(self.writer, "{}", Base64::encode_string(&self.waiting))?;
        }
        self.writer.commit()
    }
}

impl Write for Encoder {
    fn write(&mut self, data: &[u8]) -> io::Result<usize> {
        let piece = &data[..data.len().min(PIECE)];
        let text = match self.encoding {
            Encoding::Binary => return self.writer.write(data),
            Encoding::Hex => show::hex(piece),
            Encoding::Base64 => {
                self.waiting.extend(piece);
                let whole = self.waiting.len() / 3 * 3;
                Base64::encode_string(self.waiting.drain(..whole).as_slice())
            }
        };
        self.writer.write_all(text.as_bytes()).map(|()| piece.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer.flush()
    }
}
