//! `inspect`.

use crate::{
    credentials::{keys, password::Password},
    failure::{Failure, Result},
    files::{
        encoding,
        input::{Input, MESSAGE},
        output::Out,
    },
    show::{self, row},
};
use clap::Args;
use shangmi_sm2::{
    DEFAULT_ID, PublicKey,
    dsa::Signature,
    keys::{ErrorKind, read_public_key, read_secret_key},
    pke::Cipher,
};
use shangmi_sm3::{Digest, Sm3};
use sm_pki::{
    Certificate, Crl, Item, KeyUsage, Keystore, Request,
    cms::{EnvelopeSummary, SignedSummary},
};

const ENVELOPED_KEY: &str = "Enveloped private key, which `shangmi key convert --opener` opens\n";

/// Say what a file is, and show its public parts
#[derive(Args)]
#[command(after_help = "\
Examples:
  shangmi inspect from-the-bank
  shangmi inspect shop.pfx --password-file password.txt")]
pub(crate) struct Inspect {
    /// A key, certificate, request, CRL, keystore, PKCS #7 message, signature or ciphertext
    file: Input,
    #[command(flatten)]
    password: Password,
    #[command(flatten)]
    out: Out,
}

impl Inspect {
    pub(crate) fn run(self) -> Result<()> {
        let data = self.file.read(MESSAGE)?;
        let parts = match sm_pki::inspect(&data) {
            Ok(items) => items.iter().map(|item| self.item(item, &data)).collect(),
            Err(error) => match bare(&data) {
                Some(text) => Ok(vec![text]),
                // Where it has no more to say, the reader of keys may know the form.
                None => Err(match read_secret_key(&data, None) {
                    Err(known) if KNOWN.contains(&known.kind()) => {
                        Failure::about(&self.file, known)
                    }
                    _ => Failure::about(&self.file, error),
                }),
            },
        };
        self.out.write(parts?.join("\n"))
    }

    fn item(&self, item: &Item, data: &[u8]) -> Result<String> {
        Ok(match item {
            Item::Certificate(it) => certificate(it),
            Item::Request(it) => request(it),
            Item::Crl(it) => crl(it),
            Item::Signed(it) => signed(it),
            Item::Enveloped(it) => envelope("PKCS #7 envelope", it),
            Item::SignedAndEnveloped(it) => envelope("PKCS #7 signed and enveloped data", it),
            Item::Pkcs12 => self.pkcs12(data)?,
            Item::CfcaKeystore(it) => {
                "CFCA .sm2 keystore: an encrypted private key, and\n\n".to_owned()
                    + &certificate(it)
            }
            Item::DeliveredKey => ENVELOPED_KEY.into(),
            Item::PrivateKey => {
                let key = read_secret_key(data, None);
                self.key("Private key", key.map(|key| key.public_key()))?
            }
            Item::EncryptedPrivateKey if self.password.is_given() => {
                let key = read_secret_key(data, self.password.given()?);
                self.key("Encrypted private key", key.map(|key| key.public_key()))?
            }
            Item::EncryptedPrivateKey => {
                "Encrypted private key. Give --password-file to see its public key\n".into()
            }
            Item::PublicKey => self.key("Public key", read_public_key(data))?,
            _ => "Something that this version cannot show\n".into(),
        })
    }

    fn key(
        &self,
        title: &str,
        key: std::result::Result<PublicKey, shangmi_sm2::keys::Error>,
    ) -> Result<String> {
        match key {
            Ok(key) => Ok(format!("{title}\n{}", public_key(&key))),
            Err(error) if error.kind() == ErrorKind::SeveralKeys => Ok(format!("{title}\n")),
            Err(error) if matches!(error.kind(), ErrorKind::NotSm2 | ErrorKind::Mismatch) => {
                Ok(format!("{title}\n{}", row("Note", error)))
            }
            Err(error) if error.kind() == ErrorKind::Decryption => {
                Err(self.password.refused(&self.file, error))
            }
            Err(error) => Err(Failure::about(&self.file, error)),
        }
    }

    fn pkcs12(&self, data: &[u8]) -> Result<String> {
        let Some(password) = self.password.given()? else {
            return Ok("PKCS #12 (PFX) keystore. Give --password-file to see inside it\n".into());
        };
        let store = Keystore::read(data, Some(password));
        let store = store.map_err(|error| self.password.explain(&self.file, &error))?;
        let mut text = "PKCS #12 (PFX) keystore\n".to_owned();
        for identity in store.identities() {
            text += &row("Key for", identity.certificate());
            text.extend(identity.friendly_name().map(|name| row("Alias", name)));
        }
        Ok(text + &each(store.certificates(), certificate))
    }
}

/// The errors that name a form, or say how it is cut.
const KNOWN: [ErrorKind; 3] = [
    ErrorKind::NotSm2,
    ErrorKind::InvalidKey,
    ErrorKind::Truncated,
];

/// What has no structure of its own to be known by. No byte of a guess is shown: it may be secret.
fn bare(data: &[u8]) -> Option<String> {
    if let Ok(key) = read_public_key(data) {
        return Some(format!("Public key\n{}", public_key(&key)));
    }
    if let Ok(key) = read_secret_key(data, None) {
        let title = "Private key, or some other number of about 32 bytes";
        return Some(format!("{title}\n{}", public_key(&key.public_key())));
    }
    if keys::is_enveloped_key(data) {
        return Some(ENVELOPED_KEY.into());
    }
    let decoded = encoding::decode(data).ok()?;
    let bytes = decoded.as_ref().map_or(data, |decoded| &decoded.bytes);
    let text = if Signature::from_der_lenient(bytes).is_ok() {
        "SM2 signature, in DER\n".into()
    } else if Signature::from_device_bytes(bytes).is_ok() {
        "SM2 signature of a hardware module (GM/T 0016 and 0018)\n".into()
    } else if Signature::from_slice(bytes).is_ok() {
        "SM2 signature as r and s, or some other 64 bytes that are no public key\n".into()
    } else if let Some(reading) = Cipher::readings(bytes).next() {
        // Any 33 bytes that start with 02 or 03 are a point half of the time.
        let title = match bytes.len() - reading.c2().len() {
            65 => "Perhaps an SM2 ciphertext, with a compressed C1",
            _ => "SM2 ciphertext",
        };
        let len = format!("{} bytes", reading.c2().len());
        format!("{title}\n{}", row("Message", len))
    } else if bytes.len() == 16 {
        "Perhaps an SM4 key, an IV or one block: 16 bytes\n".to_owned()
    } else {
        return None;
    };
    let encoding = decoded.map(|decoded| row("Encoding", show::value(decoded.encoding)));
    Some(text + &encoding.unwrap_or_default())
}

fn public_key(key: &PublicKey) -> String {
    row("SM2 point", show::point(key))
}

fn each<T>(items: &[T], show: impl Fn(&T) -> String) -> String {
    items
        .iter()
        .flat_map(|it| ["\n".into(), show(it)])
        .collect()
}

fn hosts(hosts: &[String]) -> String {
    hosts.iter().map(|host| row("Host", host)).collect()
}

fn certificate(it: &Certificate) -> String {
    use KeyUsage::*;
    let usages = [
        DigitalSignature,
        NonRepudiation,
        KeyEncipherment,
        DataEncipherment,
        KeyAgreement,
        KeyCertSign,
        CrlSign,
    ];
    let usages = usages.into_iter().filter(|&usage| it.allows(usage));
    let usages: Vec<_> = usages.map(|usage| usage.to_string()).collect();
    [
        if it.is_ca() {
            "CA certificate\n"
        } else {
            "Certificate\n"
        }
        .into(),
        row("Subject", it.subject()),
        row("Issuer", it.issuer()),
        row("Serial", show::hex(it.serial()).to_uppercase()),
        row("Not before", show::time(it.not_before())),
        row("Not after", show::time(it.not_after())),
        row("Key usage", usages.join(", ")),
        hosts(&it.hosts()),
        it.public_key()
            .map_or_else(|error| row("Key", error), |key| public_key(&key)),
        row("SM3 of DER", show::hex(&Sm3::digest(it.as_der()))),
    ]
    .concat()
}

fn request(it: &Request) -> String {
    let signature = match (it.verify(DEFAULT_ID), it.verify("")) {
        (Ok(_), _) => "valid under the standard ID".into(),
        (_, Ok(_)) => "valid under the empty ID".into(),
        (Err(error), _) => error.to_string(),
    };
    [
        "Certificate request\n".into(),
        row("Subject", it.subject()),
        hosts(&it.hosts()),
        read_public_key(it.as_der()).map_or_else(|error| row("Key", error), |key| public_key(&key)),
        row("Signature", signature),
    ]
    .concat()
}

fn crl(it: &Crl) -> String {
    [
        "Certificate revocation list (CRL)\n".into(),
        row("Issuer", it.issuer()),
        row("This update", show::time(it.this_update())),
        row(
            "Next update",
            it.next_update().map_or("none".into(), show::time),
        ),
        row("Revoked", it.revoked_count()),
    ]
    .concat()
}

fn signed(it: &SignedSummary) -> String {
    let mut text = "PKCS #7 bundle of certificates\n".to_owned();
    if !it.signers.is_empty() {
        let content = it.content_len.map(|len| format!("{len} bytes"));
        text = "PKCS #7 signed message, not verified\n".into();
        text += &row("Type", &it.content_type);
        text += &row("Content", content.as_deref().unwrap_or("detached"));
        text += &row(
            "Attributes",
            if it.has_attributes { "signed" } else { "none" },
        );
        text.extend(it.signers.iter().map(|signer| row("Signer", signer)));
    }
    text + &each(&it.certificates, certificate) + &each(&it.crls, crl)
}

fn envelope(title: &str, it: &EnvelopeSummary) -> String {
    let mut text = format!("{title}\n");
    text += &row("Type", &it.content_type);
    text += &row("Cipher", &it.cipher);
    text += &row("Ciphertext", format!("{} bytes", it.ciphertext_len));
    text.extend(it.recipients.iter().map(|party| row("Recipient", party)));
    text
}
