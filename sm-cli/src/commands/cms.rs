//! `cms`: PKCS #7 signatures, envelopes and bundles.

use crate::{
    credentials::{
        certificates::{self, Roots, Use},
        id::{Id, IdBytes},
        identities::Identities,
        keys,
    },
    failure::{About, Failure, Result},
    files::{
        encoding::EncodedOut,
        input::{CONTENT, Input, MESSAGE, SMALL},
        output::Out,
    },
    show,
};
use clap::{Args, Subcommand, ValueEnum};
use shangmi_sm2::DEFAULT_ID;
use sm_formats::{Buffer, pem};
use sm_pki::{
    Certificate, ErrorKind, Item,
    cms::{self, Encrypter, Signer, Verifier},
};

/// Sign, verify, encrypt or decrypt with PKCS #7 (CMS)
#[derive(Subcommand)]
pub(crate) enum Cms {
    Sign(Sign),
    Verify(Verify),
    Encrypt(Encrypt),
    Decrypt(Decrypt),
    Certs(Certs),
}

/// Sign a file
#[derive(Args)]
#[command(after_help = "\
Examples:
  shangmi cms sign order.json --identity shop.pfx --encoding base64
  shangmi cms sign backup.tar --key shop.key --cert shop.pem --detached --out backup.p7s")]
pub(crate) struct Sign {
    /// The content, taken as it is
    file: Input,
    #[command(flatten)]
    identities: Identities,
    /// Leave the content out, which may then have any size
    #[arg(long)]
    detached: bool,
    /// Whether to sign attributes, or the content itself [default: as the profile does]
    #[arg(long, value_name = "BOOL")]
    attributes: Option<bool>,
    #[command(flatten)]
    za: Za,
    #[command(flatten)]
    message: Message,
}

/// Verify a signed message, and then print its content. The signers go to standard error
#[derive(Args)]
#[command(
    mut_arg("roots", |arg| arg.required(false).required_unless_present("no_chain")),
    after_help = "\
Examples:
  shangmi cms verify reply.p7 --roots root.pem --out reply.json
  shangmi cms verify backup.p7s --roots root.pem --content backup.tar"
)]
pub(crate) struct Verify {
    /// The message, as binary, PEM, base64 or hex
    file: Input,
    #[command(flatten)]
    roots: Roots,
    /// Check no certificate. Anyone can make a message that passes, under any name
    #[arg(long, conflicts_with_all = ["roots", "untrusted", "crl", "time", "ca_id"])]
    no_chain: bool,
    /// The content of a detached signature
    #[arg(long, value_name = "FILE")]
    content: Option<Input>,
    /// Certificates that the message leaves out. It may be repeated
    #[arg(long, value_name = "FILE")]
    certs: Vec<Input>,
    #[command(flatten)]
    za: Za,
    /// The ID under which the certificates and CRLs are signed
    #[arg(long, value_name = "ID", value_parser = IdBytes::parser(), default_value = DEFAULT_ID)]
    ca_id: IdBytes,
    #[command(flatten)]
    out: Out,
}

/// Put a file in an envelope. An envelope is not authenticated, so sign what goes into it
#[derive(Args)]
#[command(after_help = "Example:\n  shangmi cms encrypt order.p7 --cert bank.cer --out order.enc")]
pub(crate) struct Encrypt {
    /// The content, taken as it is
    file: Input,
    /// A recipient's certificate, whose chain is not checked. It may be repeated
    #[arg(long, value_name = "FILE", required = true)]
    cert: Vec<Input>,
    /// Also encrypt to a certificate that is only for signing
    #[arg(long)]
    ignore_key_usage: bool,
    #[command(flatten)]
    message: Message,
}

/// Open an envelope
#[derive(Args)]
#[command(after_help = "\
Examples:
  shangmi cms decrypt reply.enc --key shop.key --cert shop.pem
  shangmi cms decrypt reply.enc --identity shop.pfx | shangmi cms verify - --roots root.pem")]
pub(crate) struct Decrypt {
    /// The envelope, as binary, PEM, base64 or hex
    file: Input,
    #[command(flatten)]
    identities: Identities,
    #[command(flatten)]
    out: Out,
}

/// Print the certificates of a bundle or a signed message as PEM, without checking them
#[derive(Args)]
#[command(after_help = "Example:\n  shangmi cms certs chain.p7b --out chain.pem")]
pub(crate) struct Certs {
    /// The bundle or message, as binary, PEM, base64 or hex
    file: Input,
    #[command(flatten)]
    out: Out,
}

#[derive(Args)]
struct Za {
    #[command(flatten)]
    id: Id,
    /// Leave ZA, and so the ID, out of the digest, as OpenSSL does without attributes
    #[arg(long, conflicts_with_all = ["id", "id_hex"])]
    no_za: bool,
}

/// How a new message is written.
#[derive(Args)]
struct Message {
    /// Whose software is to read the message
    #[arg(long, default_value = "cfca")]
    profile: Profile,
    /// Write PEM
    #[arg(long, conflicts_with = "encoding")]
    pem: bool,
    #[command(flatten)]
    out: EncodedOut,
}

#[derive(Clone, Copy, ValueEnum)]
enum Profile {
    /// CFCA's SADK 3.2 or later, which most banks use
    Cfca,
    /// Older versions of SADK
    CfcaLegacy,
    /// Go's gmsm, which follows GB/T 35275
    Gmsm,
    /// BouncyCastle
    Bouncycastle,
    /// OpenSSL
    Openssl,
}

impl Message {
    fn profile(&self) -> cms::Profile {
        match self.profile {
            Profile::Cfca => cms::Profile::Cfca,
            Profile::CfcaLegacy => cms::Profile::CfcaLegacy,
            Profile::Gmsm => cms::Profile::Gmsm,
            Profile::Bouncycastle => cms::Profile::BouncyCastle,
            Profile::Openssl => cms::Profile::OpenSsl,
        }
    }

    /// If the message holds all of `content`, it may take that file's place.
    fn write(&self, der: &[u8], content: Option<&Input>) -> Result<()> {
        let out = content.map_or_else(|| self.out.clone(), |file| self.out.replacing(file));
        match self.pem {
            true => out.out.write(pem::encode("PKCS7", der).about("PEM")?),
            false => out.write(der),
        }
    }
}

impl Cms {
    pub(crate) fn run(self) -> Result<()> {
        match self {
            Self::Sign(command) => command.run(),
            Self::Verify(command) => command.run(),
            Self::Encrypt(command) => command.run(),
            Self::Decrypt(command) => command.run(),
            Self::Certs(command) => command.run(),
        }
    }
}

impl Sign {
    fn run(self) -> Result<()> {
        let (store, names) = (self.identities.read()?, self.identities.names());
        let identity = keys::choose(&store, Use::Signing).about(&names)?;
        let mut signer = Signer::new(self.message.profile(), identity).with_id(self.za.id.bytes());
        if let Some(has_attributes) = self.attributes {
            signer = signer.with_attributes(has_attributes);
        }
        if self.za.no_za {
            signer = signer.without_za();
        }
        let der = match self.detached {
            true => signer.sign_detached(self.file.stream()?),
            false => signer.sign(&self.file.read(CONTENT)?),
        };
        let der = der.map_err(|error| failure(&names, &error))?;
        let content = (!self.detached).then_some(&self.file);
        self.message.write(&der, content)
    }
}

impl Verify {
    fn run(self) -> Result<()> {
        let trust = self.roots.trust()?.with_id(&self.ca_id);
        let mut verifier = match self.no_chain {
            true => Verifier::trusting_any_signer(),
            false => Verifier::new(&trust),
        };
        verifier = verifier.with_certificates(certificates::read_all(&self.certs)?);
        verifier = match self.za.no_za {
            true => verifier.without_za(),
            false => verifier.with_id(self.za.id.bytes()),
        };
        let message = self.file.read(MESSAGE)?;
        if let Some(content) = &self.content {
            let signers = verifier.verify_detached(&message, content.stream()?);
            self.report(&signers.map_err(|error| failure(&self.file, &error))?);
            return Ok(());
        }
        let verified = verifier.verify(&message).about(&self.file)?;
        self.report(verified.signers());
        self.out.replacing(&self.file).write(verified.content())
    }

    fn report(&self, signers: &[Certificate]) {
        for signer in signers {
            match self.no_chain {
                true => show::note(format_args!("Signed by someone who claims to be {signer}")),
                false => show::note(format_args!("Signed by {signer}")),
            }
        }
    }
}

/// An error in reading detached content already names its own file.
fn failure(subject: impl std::fmt::Display, error: &sm_pki::Error) -> Failure {
    match (error.kind(), std::error::Error::source(error)) {
        (ErrorKind::Io, Some(cause)) => Failure::Input(cause.to_string()),
        _ => Failure::about(subject, error),
    }
}

impl Encrypt {
    fn run(self) -> Result<()> {
        let read =
            |file: &Input| certificates::leaf(&file.read(SMALL)?, Use::Encryption).about(file);
        let recipients = self.cert.iter().map(read).collect::<Result<Vec<_>>>()?;
        let first = Encrypter::new(self.message.profile(), &recipients[0]);
        let mut encrypter = recipients[1..].iter().fold(first, Encrypter::and);
        if self.ignore_key_usage {
            encrypter = encrypter.ignoring_key_usage();
        }
        let der = encrypter.encrypt(&self.file.read(CONTENT)?);
        self.message
            .write(&der.about(&self.file)?, Some(&self.file))
    }
}

impl Decrypt {
    fn run(self) -> Result<()> {
        let content = cms::decrypt(self.identities.read()?, &self.file.read(MESSAGE)?);
        let content = Buffer::new(content.about(&self.file)?);
        self.out.replacing(&self.file).write(content)
    }
}

impl Certs {
    fn run(self) -> Result<()> {
        let mut all = Vec::new();
        for item in sm_pki::inspect(&self.file.read(MESSAGE)?).about(&self.file)? {
            match item {
                Item::Signed(summary) => all.extend(summary.certificates),
                Item::Certificate(certificate) => all.push(certificate),
                _ => {}
            }
        }
        if all.is_empty() {
            let cause =
                "there is no certificate to be seen in it; `shangmi inspect` says what it is";
            return Err(Failure::about(&self.file, cause));
        }
        let pem: String = all.iter().map(Certificate::to_pem).collect();
        self.out.write(pem)
    }
}
