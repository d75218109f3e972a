//! `encrypt` and `decrypt`.

use crate::{
    credentials::{certificates::Use, keys, password::Password},
    failure::{About, Failure, Result},
    files::{
        encoding::{self, EncodedOut},
        input::{CONTENT, Input, MESSAGE},
        output::Out,
    },
};
use clap::{Args, ValueEnum};
use getrandom::SysRng;
use shangmi_sm2::pke::{self, C1Form, DecryptingKey, EncryptingKey, Mode};
use sm_formats::Buffer;

/// Encrypt a file to an SM2 public key
#[derive(Args)]
#[command(after_help = "\
Examples:
  shangmi encrypt pin.txt --key bank.cer --out pin.enc
  shangmi encrypt pin.txt --key public.hex --format c1c3c2-bare --encoding hex")]
pub(crate) struct Encrypt {
    /// The message, taken as it is
    file: Input,
    /// The public key, or a certificate, whose chain is not checked
    #[arg(long, value_name = "FILE")]
    key: Input,
    #[command(flatten)]
    password: Password,
    /// The layout of C1, C2 and C3
    #[arg(long, default_value = "c1c3c2")]
    format: Format,
    #[command(flatten)]
    out: EncodedOut,
}

/// Decrypt an SM2 ciphertext
#[derive(Args)]
#[command(after_help = "Example:\n  shangmi decrypt pin.enc --key shop.pem --out pin.txt")]
pub(crate) struct Decrypt {
    /// The ciphertext, in any layout, as binary, hex or base64
    file: Input,
    /// The private key, or a keystore
    #[arg(long, value_name = "FILE")]
    key: Input,
    #[command(flatten)]
    password: Password,
    #[command(flatten)]
    out: Out,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    /// The standard's, and gmsm's
    C1c3c2,
    /// The same without C1's 04: sm-crypto's
    C1c3c2Bare,
    /// BouncyCastle's
    C1c2c3,
    /// The same without C1's 04: Python gmssl's
    C1c2c3Bare,
    /// GM/T 0009's, and OpenSSL's
    Asn1,
    /// A hardware module's (GM/T 0016 and 0018)
    Device,
}

impl From<Format> for pke::Format {
    fn from(format: Format) -> Self {
        match format {
            Format::C1c3c2 => Self::Plain(Mode::C1C3C2, C1Form::Uncompressed),
            Format::C1c3c2Bare => Self::Plain(Mode::C1C3C2, C1Form::Bare),
            Format::C1c2c3 => Self::Plain(Mode::C1C2C3, C1Form::Uncompressed),
            Format::C1c2c3Bare => Self::Plain(Mode::C1C2C3, C1Form::Bare),
            Format::Asn1 => Self::Asn1,
            Format::Device => Self::Device,
        }
    }
}

impl Encrypt {
    pub(crate) fn run(self) -> Result<()> {
        let key = EncryptingKey::new(keys::public_key(
            &self.key,
            Use::Encryption,
            &self.password,
        )?);
        // Hex doubles the length, and `decrypt` must be able to read the result.
        let message = self.file.read(CONTENT / 2)?;
        let ciphertext = key.encrypt_as(&mut SysRng, self.format.into(), &message);
        let out = self.out.replacing(&self.file);
        out.write(&ciphertext.about(&self.file)?)
    }
}

impl Decrypt {
    pub(crate) fn run(self) -> Result<()> {
        let key = DecryptingKey::new(keys::secret_key(
            &self.key,
            Use::Encryption,
            &self.password,
        )?);
        let ciphertext = encoding::to_binary(self.file.read(MESSAGE)?).about(&self.file)?;
        let message = key.decrypt_any(&ciphertext).map_err(|_| {
            let cause = "the ciphertext does not decrypt; \
                         `shangmi diagnose ciphertext` looks for the cause";
            Failure::about(&self.file, cause)
        })?;
        self.out.replacing(&self.file).write(Buffer::new(message))
    }
}
