//! `sm4 encrypt` and `sm4 decrypt`.

use crate::{
    failure::{About, Failure, Result},
    files::{
        encoding::{self, EncodedOut, Encoding, HEAD},
        input::{Input, MESSAGE, Reader, SMALL},
        output::Out,
    },
    show,
    symmetric::{
        key::{self, Key},
        scheme::{BLOCK_LEN, Error, Mode, Padding, Scheme},
    },
};
use clap::{Args, Subcommand};
use sm_formats::{digits, text};
use std::io::{self, BufRead, BufReader, Cursor, Read, Seek, Write};

/// Encrypt or decrypt with a shared SM4 key
#[derive(Subcommand)]
pub(crate) enum Sm4 {
    /// Encrypt a file of any size
    #[command(after_help = "\
Examples:
  shangmi key generate --sm4 --out sm4.key
  shangmi sm4 encrypt backup.tar --key sm4.key --out backup.enc
  shangmi sm4 encrypt order.json --key sm4.key --mode ecb --encoding base64")]
    Encrypt {
        /// The message, taken as it is
        file: Input,
        #[command(flatten)]
        settings: Settings,
        #[command(flatten)]
        out: EncodedOut,
    },
    /// Decrypt a file of any size
    #[command(after_help = "\
Examples:
  shangmi sm4 decrypt backup.enc --key sm4.key --out backup.tar
  shangmi sm4 decrypt reply.txt --key sm4.key --mode cbc --iv 000102030405060708090a0b0c0d0e0f")]
    Decrypt {
        /// The ciphertext, as binary, hex or base64
        file: Input,
        #[command(flatten)]
        settings: Settings,
        /// How the ciphertext is written [default: found from the file]
        #[arg(long)]
        encoding: Option<Encoding>,
        #[command(flatten)]
        out: Out,
    },
}

#[derive(Args)]
pub(crate) struct Settings {
    /// The key: 16 bytes, 16 characters, hex or base64
    #[arg(long, value_name = "FILE")]
    key: Input,
    /// Only GCM detects a wrong key or a changed file. Its tag follows the ciphertext
    #[arg(long, default_value = "gcm")]
    mode: Mode,
    /// For ECB and CBC [default: pkcs7, which Java calls PKCS5Padding]
    #[arg(long)]
    padding: Option<Padding>,
    /// Never encrypt twice with one key and IV [default: random, and before the ciphertext]
    #[arg(long, value_name = "HEX", value_parser = parse_iv)]
    iv: Option<Box<[u8]>>,
    /// GCM's associated data, taken as it is
    #[arg(long, value_name = "FILE")]
    aad: Option<Input>,
}

fn parse_iv(hex: &str) -> std::result::Result<Box<[u8]>, &'static str> {
    let iv = base16ct::mixed::decode_vec(hex);
    iv.map(Into::into)
        .map_err(|_| "expected pairs of hex digits")
}

impl Sm4 {
    pub(crate) fn run(self) -> Result<()> {
        match self {
            Self::Encrypt {
                file,
                settings,
                out,
            } => settings.load(file)?.encrypt(&out),
            Self::Decrypt {
                file,
                settings,
                encoding,
                out,
            } => settings.load(file)?.decrypt(encoding, &out),
        }
    }
}

impl Settings {
    fn load(self, file: Input) -> Result<Job> {
        let (mode, name) = (self.mode, show::value(self.mode));
        let fault = match &self.iv {
            _ if self.padding.is_some() && !mode.is_padded() => "takes no --padding",
            _ if self.aad.is_some() && mode != Mode::Gcm => "takes no --aad",
            Some(iv) if !mode.takes_iv(iv) => match mode {
                Mode::Ecb => "takes no --iv",
                Mode::Gcm => "needs an --iv of 24 hex digits or more",
                _ => "needs an --iv of 32 hex digits",
            },
            _ => "",
        };
        if !fault.is_empty() {
            return Err(Failure::Usage(format!("--mode {name} {fault}")));
        }
        let aad = self.aad.as_ref().map(|file| file.read(SMALL)).transpose()?;
        Ok(Job {
            file,
            key: key::read(&self.key)?,
            aad: aad.unwrap_or_default().to_vec(),
            settings: self,
        })
    }
}

struct Job {
    file: Input,
    settings: Settings,
    key: Key,
    aad: Vec<u8>,
}

impl Job {
    fn scheme<'a>(&'a self, iv: &'a [u8]) -> Scheme<'a> {
        Scheme {
            mode: self.settings.mode,
            padding: self.settings.padding.unwrap_or(Padding::Pkcs7),
            key: &self.key,
            iv: self.settings.iv.as_deref().unwrap_or(iv),
            aad: &self.aad,
        }
    }

    /// Room for the IV that stands before the ciphertext, if one does.
    fn leading_iv(&self) -> Vec<u8> {
        match self.settings.iv {
            Some(_) => Vec::new(),
            None => vec![0; self.settings.mode.iv_len()],
        }
    }

    fn failure(&self, error: Error) -> Failure {
        let cause = match error {
            Error::Io(error) => return error.into(),
            Error::Data(cause) => cause,
            Error::Refused => {
                "the ciphertext does not decrypt; `shangmi diagnose sm4` looks for the cause"
            }
        };
        Failure::about(&self.file, cause)
    }

    fn encrypt(&self, out: &EncodedOut) -> Result<()> {
        let mut iv = self.leading_iv();
        getrandom::fill(&mut iv).about("the random number generator")?;
        let mut reader = BufReader::new(self.file.open()?);
        // A folder opens, and fails only now. It should not leave an IV on standard output.
        reader.fill_buf()?;
        let mut writer = out.replacing(&self.file).open()?;
        writer.write_all(&iv)?;
        let result = self.scheme(&iv).encrypt(&mut reader, &mut writer);
        result.map_err(|error| self.failure(error))?;
        writer.commit()
    }

    fn decrypt(&self, encoding: Option<Encoding>, out: &Out) -> Result<()> {
        let reader = self.file.open()?;
        let is_file = reader.is_file();
        let mut ciphertext = self.decoded(reader, encoding)?;
        let mut writer = out.replacing(&self.file).open()?;
        let mode = self.settings.mode;
        if !writer.is_revocable() && (mode == Mode::Gcm || mode.is_padded()) {
            // A stream cannot take plaintext back, so a first pass only checks.
            if is_file {
                self.pass(&mut ciphertext, &mut io::sink())?;
                ciphertext = self.decoded(self.file.open()?, encoding)?;
            } else {
                ciphertext = spool(ciphertext, |copy| self.pass(copy, &mut io::sink()))?;
            }
        }
        self.pass(&mut ciphertext, &mut writer)?;
        writer.commit()
    }

    fn pass(&self, reader: &mut dyn Read, writer: &mut dyn Write) -> Result<()> {
        let mut iv = self.leading_iv();
        let result = match reader.read_exact(&mut iv) {
            Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => Err(Error::Data(
                "empty, or too short to start with an IV: see --iv",
            )),
            Err(error) => Err(error.into()),
            Ok(()) => self.scheme(&iv).decrypt(reader, writer),
        };
        result.map_err(|error| self.failure(error))
    }

    /// The ciphertext's bytes. Binary streams, and text is decoded in memory.
    fn decoded(&self, mut reader: Reader, encoding: Option<Encoding>) -> Result<Box<dyn Read>> {
        let mut data = Vec::new();
        (&mut reader).take(HEAD as u64).read_to_end(&mut data)?;
        let is_binary = encoding.map_or_else(
            || data.is_empty() || encoding::is_binary(&data),
            |encoding| encoding == Encoding::Binary,
        );
        if is_binary {
            return Ok(Box::new(Cursor::new(data).chain(reader)));
        }
        let refuse = |cause| Err(Failure::about(&self.file, cause));
        if encoding.is_none() && data.len() < BLOCK_LEN {
            return refuse("too short to tell text from binary: give --encoding");
        }
        if reader.take(MESSAGE as u64).read_to_end(&mut data)? == MESSAGE {
            return refuse("text is limited to 1536 MiB: decode it first");
        }
        let bytes = match encoding {
            // It may have nothing but hex digits, if it is short.
            Some(Encoding::Base64) => digits::decode_base64(&text::squeeze(&text::to_ascii(&data))),
            _ => encoding::decode(&data)
                .about(&self.file)?
                .filter(|it| !it.is_odd && encoding.is_none_or(|given| given == it.encoding))
                .map(|it| it.bytes),
        };
        match bytes {
            Some(bytes) => Ok(Box::new(Cursor::new(bytes))),
            None => refuse("a digit of its hex or base64 is wrong or missing"),
        }
    }
}

/// Copies `reader` to a file with no name, and gives the copy once it has passed `check`.
fn spool(
    mut reader: impl Read,
    check: impl FnOnce(&mut dyn Read) -> Result<()>,
) -> Result<Box<dyn Read>> {
    let mut copy = tempfile::spooled_tempfile(4 << 20);
    io::copy(&mut reader, &mut copy).about("copying the input to a temporary file")?;
    copy.rewind()?;
    check(&mut copy)?;
    copy.rewind()?;
    Ok(Box::new(copy))
}
