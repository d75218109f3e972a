//! `key generate` and `key convert`.

use crate::{
    credentials::{
        certificates::{self, Use},
        keys::{self, Private},
        password::Password,
    },
    failure::{About, Failure, Result},
    files::{
        input::{Input, SMALL},
        output::Out,
    },
    show,
};
use clap::{Args, Subcommand, ValueEnum};
use getrandom::SysRng;
use shangmi_sm2::{
    PublicKey, SecretKey,
    elliptic_curve::sec1::ToSec1Point,
    keys::{self as files, Protection},
    pkcs8::{EncodePrivateKey, EncodePublicKey},
};
use sm_formats::{Buffer, pem};
use zeroize::Zeroizing;

const RNG: &str = "the random number generator";

/// Make a key, or write one in another form
#[derive(Subcommand)]
pub(crate) enum Key {
    Generate(Generate),
    Convert(Convert),
}

/// Make an SM2 private key, as PKCS #8 in PEM, or an SM4 key
#[derive(Args)]
#[command(after_help = "\
Examples:
  shangmi key generate --out shop.key
  shangmi key generate --encrypt --out shop.key
  shangmi key generate --sm4 --out sm4.key")]
pub(crate) struct Generate {
    /// Make an SM4 key, in hex
    #[arg(long, conflicts_with_all = ["encrypt", "password_file"])]
    sm4: bool,
    /// Protect the key with a password. --password-file implies this
    #[arg(long)]
    encrypt: bool,
    #[command(flatten)]
    password: Password,
    /// Replace the file of --out, if there is one
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    out: Out,
}

/// Write a key in another form, or take it out of a certificate, a keystore or an envelope
#[derive(Args)]
#[command(after_help = "\
Examples:
  shangmi key convert private.hex --out shop.key
  shangmi key convert bank.cer --to public-hex
  shangmi key convert from-the-ca --opener signing.key --out encryption.key")]
pub(crate) struct Convert {
    /// The key, in any form
    file: Input,
    /// The form to write [default: pkcs8 for a private key, and otherwise public]
    #[arg(long, value_name = "FORM")]
    to: Option<Form>,
    /// Write DER in place of PEM
    #[arg(long)]
    der: bool,
    /// Of a pair, take the encryption key and not the signing key
    #[arg(long)]
    encryption_key: bool,
    /// The private key that opens an enveloped key, as a CA sends it
    #[arg(long, value_name = "FILE")]
    opener: Option<Input>,
    /// The enveloped key's certificate, to check it against. SignedAndEnvelopedData needs it
    #[arg(long, value_name = "FILE", requires = "opener")]
    cert: Vec<Input>,
    #[command(flatten)]
    password: Password,
    /// Protect PKCS #8 with a password: that of the next flag, of --password-file, or a typed one
    #[arg(long)]
    encrypt: bool,
    /// Read the result's password from this file. It implies --encrypt
    #[arg(long, value_name = "FILE")]
    new_password_file: Option<Input>,
    #[command(flatten)]
    out: Out,
}

#[derive(Clone, Copy, Eq, PartialEq, ValueEnum)]
enum Form {
    /// PRIVATE KEY
    Pkcs8,
    /// EC PRIVATE KEY
    Sec1,
    /// The private key in 64 hex digits
    Hex,
    /// A hardware module's private key (GM/T 0016 and 0018)
    Device,
    /// PUBLIC KEY
    Public,
    /// 04, x and y in hex
    PublicHex,
    /// 02 or 03, and x, in hex
    PublicCompressed,
    /// A hardware module's public key
    PublicDevice,
}

impl Key {
    pub(crate) fn run(self) -> Result<()> {
        match self {
            Self::Generate(command) => command.run(),
            Self::Convert(command) => command.run(),
        }
    }
}

impl Generate {
    fn run(self) -> Result<()> {
        if let Some(path) = self.out.path().filter(|path| path.is_file() && !self.force) {
            let cause = "this file exists, and may be a key in use: give --force to replace it";
            return Err(Failure::about(path.display(), cause));
        }
        let file = if self.sm4 {
            let mut key = Zeroizing::new([0; 16]);
            getrandom::fill(&mut *key).about(RNG)?;
            hex_line(&*key)
        } else {
            let key = shangmi_sm2::generate_secret_key(&mut SysRng).about(RNG)?;
            let is_encrypted = self.encrypt || self.password.is_given();
            let password = is_encrypted.then(|| self.password.choose(None));
            pkcs8(&key, password.transpose()?)?.into_file(false)?
        };
        self.out.private().write(file)
    }
}

impl Convert {
    fn run(self) -> Result<()> {
        let data = self.file.read(SMALL)?;
        let is_encrypted = self.encrypt || self.new_password_file.is_some();
        let items = sm_pki::inspect(&data).unwrap_or_default();
        let is_public = files::read_public_key(&data).is_ok() && !keys::has_private_key(&items);
        let form = self.to.unwrap_or(match is_public && !is_encrypted {
            true => Form::Public,
            false => Form::Pkcs8,
        });
        if is_encrypted && form != Form::Pkcs8 {
            return Err(Failure::Usage("only --to pkcs8 can have a password".into()));
        }
        if self.der && !matches!(form, Form::Pkcs8 | Form::Sec1 | Form::Public) {
            return Err(Failure::Usage("--der is for pkcs8, sec1 and public".into()));
        }

        let (secret, public) = (|| self.secret_key(&data), || self.public_key(&data));
        let point = |is_compressed| {
            public().map(|key| hex_line(key.to_sec1_point(is_compressed).as_bytes()))
        };
        let file = match form {
            Form::Pkcs8 => {
                let key = secret()?;
                let file = self.new_password_file.as_ref();
                let password = is_encrypted.then(|| self.password.choose(file));
                pkcs8(&key, password.transpose()?)?.into_file(self.der)?
            }
            Form::Sec1 => Der("EC PRIVATE KEY", secret()?.to_sec1_der().about(&self.file)?)
                .into_file(self.der)?,
            Form::Hex => hex_line(&Zeroizing::new(secret()?.to_bytes())),
            Form::Device => files::write_device_secret_key(&secret()?).to_vec().into(),
            Form::Public => {
                let der = public()?.to_public_key_der().about(&self.file)?;
                Der("PUBLIC KEY", der.into_vec().into()).into_file(self.der)?
            }
            Form::PublicHex => point(false)?,
            Form::PublicCompressed => point(true)?,
            Form::PublicDevice => files::write_device_public_key(&public()?).to_vec().into(),
        };
        match form {
            Form::Pkcs8 | Form::Sec1 | Form::Hex | Form::Device => {
                // In place, a keystore or a bundle would lose its certificates.
                let is_lone = items.len() <= 1 && !keys::is_keystore(&items);
                match is_lone && self.opener.is_none() {
                    true => self.out.replacing(&self.file).private().write(file),
                    false => self.out.private().write(file),
                }
            }
            _ => self.out.write(file),
        }
    }

    fn wanted(&self) -> Use {
        match self.encryption_key {
            true => Use::Encryption,
            false => Use::Signing,
        }
    }

    fn secret_key(&self, data: &[u8]) -> Result<SecretKey> {
        let Some(opener) = &self.opener else {
            let private = Private::parse(data, &self.file, &self.password)?;
            return private.into_key(self.wanted(), &self.file);
        };
        if self.cert.is_empty() {
            if !keys::is_enveloped_key(data) {
                let cause =
                    "this is no enveloped key, or is SignedAndEnvelopedData and needs --cert";
                return Err(Failure::about(&self.file, cause));
            }
            let opener = keys::secret_key(opener, Use::Signing, &self.password)?;
            return files::open_envelope(data, &opener).about(&self.file);
        }
        let opener = keys::software_key(opener, &self.password)?;
        let certificates = certificates::read_all(&self.cert)?;
        let identity = sm_pki::open_delivered_key(&opener, data, &certificates);
        Ok(keys::key_of(&identity.about(&self.file)?).clone())
    }

    /// Here alone a bare number is taken for a private key, since the result shows what was meant.
    fn public_key(&self, data: &[u8]) -> Result<PublicKey> {
        match self.opener.is_some() || files::read_secret_key(data, None).is_ok() {
            true => Ok(self.secret_key(data)?.public_key()),
            false => keys::parse_public_key(data, &self.file, self.wanted(), &self.password),
        }
    }
}

/// A structure, and its label in PEM.
struct Der(&'static str, Buffer);

impl Der {
    fn into_file(self, is_binary: bool) -> Result<Buffer> {
        match is_binary {
            true => Ok(self.1),
            false => Ok(pem::encode(self.0, &self.1)
                .about(self.0)?
                .into_bytes()
                .into()),
        }
    }
}

fn pkcs8(key: &SecretKey, password: Option<Buffer>) -> Result<Der> {
    let Some(password) = password else {
        let der = key.to_pkcs8_der().about("PKCS #8")?;
        return Ok(Der("PRIVATE KEY", der.to_bytes()));
    };
    let der = files::write_encrypted_der(&mut SysRng, key, &password, Protection::default());
    Ok(Der(
        "ENCRYPTED PRIVATE KEY",
        der.about("the new key")?.into(),
    ))
}

fn hex_line(bytes: &[u8]) -> Buffer {
    let hex = Zeroizing::new(show::hex(bytes));
    [hex.as_bytes(), b"\n"].concat().into()
}
