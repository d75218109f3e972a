//! `sign` and `verify`.

use super::hash;
use crate::{
    credentials::{certificates::Use, id::Id, keys, password::Password},
    failure::{About, Failure, Result},
    files::{
        encoding::{self, EncodedOut},
        input::{Input, SMALL},
        output::Out,
    },
};
use clap::{Args, ValueEnum};
use getrandom::SysRng;
use shangmi_sm2::dsa::{
    Signature, SigningKey, VerifyingKey,
    signature::hazmat::{PrehashVerifier, RandomizedPrehashSigner},
};

/// Sign a file with SM2
#[derive(Args)]
#[command(after_help = "\
Examples:
  shangmi sign order.json --key shop.pem --out order.sig
  shangmi sign order.json --key shop.pfx --format raw --encoding hex")]
pub(crate) struct Sign {
    #[command(flatten)]
    message: Message,
    /// The private key, or a keystore
    #[arg(long, value_name = "FILE")]
    key: Input,
    #[command(flatten)]
    password: Password,
    /// The layout of r and s
    #[arg(long, default_value = "der")]
    format: Format,
    #[command(flatten)]
    out: EncodedOut,
}

/// Verify an SM2 signature
#[derive(Args)]
#[command(after_help = "\
Examples:
  shangmi verify order.json --key bank.cer --signature order.sig
  shangmi verify order.json --key public.pem --signature order.sig --id ''")]
pub(crate) struct Verify {
    #[command(flatten)]
    message: Message,
    /// The public key, or a certificate, whose chain is not checked
    #[arg(long, value_name = "FILE")]
    key: Input,
    /// The signature, in any layout, as binary, hex or base64
    #[arg(long, value_name = "FILE")]
    signature: Input,
    #[command(flatten)]
    password: Password,
    #[command(flatten)]
    out: Out,
}

#[derive(Args)]
struct Message {
    /// The message, taken as it is
    file: Input,
    #[command(flatten)]
    id: Id,
    /// Leave ZA, and so the ID, out of the digest. That is not standard SM2
    #[arg(long, conflicts_with_all = ["id", "id_hex"])]
    no_za: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    /// An ASN.1 SEQUENCE, as OpenSSL and BouncyCastle have it
    Der,
    /// r and s in 64 bytes, as sm-crypto has it
    Raw,
    /// A hardware module's 128 bytes (GM/T 0016 and 0018)
    Device,
}

impl Message {
    fn digest(&self, key: &VerifyingKey) -> Result<[u8; 32]> {
        match self.no_za {
            true => hash::digest(&[], &self.file),
            false => hash::digest(&key.za(), &self.file),
        }
    }
}

impl Sign {
    pub(crate) fn run(self) -> Result<()> {
        let key = keys::secret_key(&self.key, Use::Signing, &self.password)?;
        let key = SigningKey::with_id_bytes(self.message.id.bytes(), &key).about(&self.key)?;
        let digest = self.message.digest(key.verifying_key())?;
        let signature = key.sign_prehash_with_rng(&mut SysRng, &digest);
        let signature: Signature = signature.about("the random number generator")?;
        match self.format {
            Format::Der => self.out.write(signature.to_der().as_bytes()),
            Format::Raw => self.out.write(&signature.to_bytes()),
            Format::Device => self.out.write(&signature.to_device_bytes()),
        }
    }
}

impl Verify {
    pub(crate) fn run(self) -> Result<()> {
        let key = keys::public_key(&self.key, Use::Signing, &self.password)?;
        let key = VerifyingKey::with_id_bytes(self.message.id.bytes(), key).about(&self.key)?;
        let refuse = |cause: &dyn std::fmt::Display| {
            let advice = "`shangmi diagnose signature` looks for the cause";
            Failure::about(&self.signature, format_args!("{cause}; {advice}"))
        };
        let bytes = encoding::to_binary(self.signature.read(SMALL)?).about(&self.signature)?;
        let signature = Signature::from_any(&bytes).map_err(|cause| refuse(&cause))?;
        key.verify_prehash(&self.message.digest(&key)?, &signature)
            .map_err(|_| refuse(&"the signature does not verify"))?;
        self.out.write("The signature is valid.\n")
    }
}
