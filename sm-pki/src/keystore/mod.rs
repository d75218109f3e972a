//! Files of private keys with their certificates.

pub(crate) mod cfca;
mod contents;
mod password;
mod pkcs12;

use crate::{
    error::{ErrorKind, Result},
    file::{self, Form},
    identity::{self, Identity},
    key::{PrivateKey, SoftwareKey},
    limits,
    x509::certificate::Certificate,
};
use base64ct::{Base64, Encoding};
use contents::Contents;
use password::Password;
use shangmi_sm2::pkcs8::{EncodePrivateKey, LineEnding};
use sm_formats::pbkdf2::Budget;
use std::sync::Arc;
use zeroize::Zeroizing;

/// The identities of a PKCS #12 file (`.pfx`, `.p12`), CFCA's `.sm2` file or a PEM bundle.
///
/// Chinese CAs issue certificates in pairs, one for signing and one for encryption, so a file may
/// hold two. To join several files, or to write one, collect identities into a keystore.
///
/// ```no_run
/// let keystore = sm_pki::Keystore::read(&std::fs::read("shop.pfx")?, Some(b"password"))?;
/// println!("signs as {}", keystore.signing()?.certificate().subject());
/// std::fs::write("copy.pfx", keystore.to_pkcs12(b"another password")?)?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Keystore {
    identities: Vec<Identity>,
    certificates: Vec<Certificate>,
}

impl Keystore {
    /// Reads a file of any of the three forms, as binary, PEM, base64 or hex.
    ///
    /// Give `password` as UTF-8, with no line end. `None` opens what has no password, or the empty
    /// one. Keys are paired with certificates by their public keys.
    ///
    /// # Errors
    ///
    /// [`ErrorKind::WrongPassword`], or [`ErrorKind::Damaged`] if the file shows that the password
    /// is right. Also unless there is a key and each has a certificate, or past 1 MiB or 10,000,000
    /// rounds of key derivation.
    pub fn read(file: &[u8], password: Option<&[u8]>) -> Result<Self> {
        limits::check_size("the keystore", file.len(), limits::FILE)?;
        Self::open(file, password.unwrap_or_default()).map_err(|error| match error.kind() {
            ErrorKind::WrongPassword if password.is_none() => {
                ErrorKind::PasswordNeeded.because("the keystore is protected: a password is needed")
            }
            _ => error,
        })
    }

    fn open(file: &[u8], password: &[u8]) -> Result<Self> {
        let objects = file::read(file)?;
        let mut contents = Contents::default();
        match &objects[..] {
            [only] if only.form == Form::CfcaFile => {
                return Ok(Self::from_iter([cfca::read(only, password)?]));
            }
            [only] if only.form == Form::Pkcs12 => contents = pkcs12::read(only, password)?,
            _ => {
                for object in &objects {
                    match object.form {
                        Form::PrivateKey => contents.keys.push((object.to_vec().into(), None)),
                        Form::EncryptedKey => contents.add_sealed_key(object, None)?,
                        Form::OldEncryptedKey => {
                            let message = "the key has PEM's old encryption (DEK-Info): convert it to PKCS #8";
                            return Err(ErrorKind::Unsupported.because(message));
                        }
                        Form::Pkcs12 | Form::CfcaFile => {
                            let message =
                                format!("{} must be alone in its file", object.form.name());
                            return Err(ErrorKind::Ambiguous.because(message));
                        }
                        _ => contents
                            .certificates
                            .extend(Certificate::in_object(object)?),
                    }
                }
                contents.check_rounds(None)?;
                let passwords = Password::spellings(password);
                contents.unseal(&passwords, &mut Budget::default(), pkcs12::WRONG_OR_DAMAGED)?;
            }
        }
        match (&contents.keys[..], objects[0].form) {
            ([], Form::Pkcs12) => {
                Err(ErrorKind::WrongKind.because("the keystore holds no private key"))
            }
            ([], _) => Err(file::lacks(&objects, "a private key with its certificate")),
            _ => Self::pair(&contents),
        }
    }

    fn pair(contents: &Contents) -> Result<Self> {
        let (mut keystore, mut count) = (Self::from_iter([]), 0);
        for (der, label) in &contents.keys {
            let key = Arc::new(SoftwareKey::read(der, None)?);
            let public_key = key.public_key();
            let mut leaves = contents
                .certificates
                .iter()
                .filter(|one| one.has_key(&public_key))
                .peekable();
            leaves
                .peek()
                .ok_or_else(|| identity::mismatch(&contents.certificates))?;
            for leaf in leaves {
                let identity = Identity::with_leaf(key.clone(), leaf, &contents.certificates);
                keystore.add(match label {
                    Some(label) => identity.with_friendly_name(label),
                    None => identity,
                });
                count += 1;
                if count > limits::PARTIES {
                    let message = format!(
                        "the keystore has more than the limit of {} identities",
                        limits::PARTIES
                    );
                    return Err(ErrorKind::Limit.because(message));
                }
            }
        }
        keystore.add_certificates(&contents.certificates);
        Ok(keystore)
    }

    fn add(&mut self, identity: Identity) {
        if self
            .identities
            .iter()
            .all(|known| known.certificate() != identity.certificate())
        {
            self.add_certificates(identity.chain());
            self.identities.push(identity);
        }
    }

    fn add_certificates(&mut self, certificates: &[Certificate]) {
        for certificate in certificates {
            if !self.certificates.contains(certificate) {
                self.certificates.push(certificate.clone());
            }
        }
    }

    /// Every identity, in the order of the keys.
    pub fn identities(&self) -> &[Identity] {
        &self.identities
    }

    /// Every certificate once: each identity's chain, and then any others of the file.
    pub fn certificates(&self) -> &[Certificate] {
        &self.certificates
    }

    /// The identity for signing. One that is only for signing goes before one that is for both.
    ///
    /// # Errors
    ///
    /// If no key usage allows signing, or two keys suit equally.
    pub fn signing(&self) -> Result<&Identity> {
        self.choose("signing", Certificate::can_sign, Certificate::can_encrypt)
    }

    /// The identity for encryption. One that is only for encryption goes before one that is for both.
    ///
    /// # Errors
    ///
    /// If no key usage allows encryption, or two keys suit equally.
    pub fn encryption(&self) -> Result<&Identity> {
        self.choose(
            "encryption",
            Certificate::can_encrypt,
            Certificate::can_sign,
        )
    }

    fn choose(
        &self,
        use_: &str,
        wanted: fn(&Certificate) -> bool,
        other: fn(&Certificate) -> bool,
    ) -> Result<&Identity> {
        let able = self
            .identities
            .iter()
            .filter(|identity| wanted(identity.certificate()));
        let rank = |identity: &Identity| !other(identity.certificate());
        // Of one key's certificates, the one that expires last.
        let best = able
            .clone()
            .max_by_key(|one| (rank(one), one.certificate().not_after()));
        let best = best.ok_or_else(|| {
            ErrorKind::KeyUsage.because(format!("no certificate of the keystore allows {use_}"))
        })?;
        let key = best.key().public_key();
        match able
            .into_iter()
            .find(|one| rank(one) == rank(best) && !one.certificate().has_key(&key))
        {
            Some(rival) => Err(ErrorKind::Ambiguous.because(format!(
                "both {} and {} allow {use_}: choose one",
                best.certificate(),
                rival.certificate()
            ))),
            None => Ok(best),
        }
    }

    /// Writes a PKCS #12 file that OpenSSL, BouncyCastle and Kona all read: PBES2 with AES-256, and a
    /// MAC, each with 600,000 rounds of SHA-256. Kona takes only ASCII passwords.
    ///
    /// # Errors
    ///
    /// If `password` is empty or a key cannot be exported, or unless there are 1 to 14 identities,
    /// which is as many as the limit on rounds lets [`read`](Self::read) open.
    pub fn to_pkcs12(&self, password: &[u8]) -> Result<Vec<u8>> {
        if !(1..=14).contains(&self.identities.len()) {
            return Err(ErrorKind::InvalidInput.because("a PKCS #12 file takes 1 to 14 identities"));
        }
        pkcs12::write(&self.identities, &self.certificates, nonempty(password)?)
    }

    /// Writes CFCA's `.sm2` file, in the base64 that its tools use. It has no room for issuers.
    ///
    /// **The format has no salt and no stretching**, so only a long random password protects it.
    ///
    /// # Errors
    ///
    /// If `password` is empty, or unless there is exactly one identity, whose key can be exported.
    pub fn to_cfca_sm2(&self, password: &[u8]) -> Result<String> {
        let [identity] = &self.identities[..] else {
            return Err(ErrorKind::InvalidInput.because("a .sm2 file takes exactly one identity"));
        };
        Ok(Base64::encode_string(&cfca::write(
            identity,
            nonempty(password)?,
        )?))
    }

    /// Writes the keys as **unencrypted** PKCS #8, and then the certificates, all in PEM.
    ///
    /// # Errors
    ///
    /// If a key cannot be exported.
    pub fn to_unencrypted_pem(&self) -> Result<Zeroizing<String>> {
        let mut blocks: Vec<Zeroizing<String>> = Vec::new();
        for identity in &self.identities {
            let key = identity.export()?.to_pkcs8_pem(LineEnding::LF);
            blocks.push(
                key.map_err(|_| ErrorKind::InvalidInput.because("the private key is not valid"))?,
            );
        }
        blocks.extend(
            self.certificates
                .iter()
                .map(|certificate| certificate.to_pem().into()),
        );
        // `concat` allocates once, so it leaves no copy behind.
        Ok(blocks
            .iter()
            .map(|block| block.as_str())
            .collect::<Vec<_>>()
            .concat()
            .into())
    }
}

fn nonempty(password: &[u8]) -> Result<&[u8]> {
    match password {
        [] => {
            Err(ErrorKind::PasswordNeeded.because("an empty password would not protect the keys"))
        }
        _ => Ok(password),
    }
}

/// A certificate that comes again is kept once.
impl FromIterator<Identity> for Keystore {
    fn from_iter<I: IntoIterator<Item = Identity>>(identities: I) -> Self {
        let mut keystore = Self {
            identities: Vec::new(),
            certificates: Vec::new(),
        };
        identities
            .into_iter()
            .for_each(|identity| keystore.add(identity));
        keystore
    }
}

impl AsRef<[Identity]> for Keystore {
    fn as_ref(&self) -> &[Identity] {
        &self.identities
    }
}
