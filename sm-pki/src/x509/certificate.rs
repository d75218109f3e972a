//! Certificates.

use super::{
    extensions::{Extensions, KeyUsage},
    name::{Escaped, Hex, Name},
};
use crate::{
    error::{Context, Error, ErrorKind, Result},
    file::{self, Form},
    key, limits,
    schema::{
        self, Any, Field0, Seq,
        cms::SignedData,
        x509::{PublicKeyInfo, Signed, TbsCertificate},
    },
};
use der::{Decode, Tag, Tagged};
use rustls_pki_types::{CertificateDer, ServerName};
use sha1::{Digest, Sha1};
use shangmi_sm2::{PublicKey, keys, x509::verify_certificate_der};
use std::{
    borrow::Cow,
    fmt,
    sync::{Arc, OnceLock},
    time::SystemTime,
};

/// An X.509 certificate, as it was received. A clone shares it.
///
/// Reading one checks only its form: [`Trust`](crate::Trust) decides whether to believe it.
/// `Display` gives its subject and serial number, as errors do.
#[derive(Clone)]
pub struct Certificate(Arc<Parts>);

struct Parts {
    der: Box<[u8]>,
    is_v1: bool,
    serial: Box<[u8]>,
    issuer: Name,
    subject: Name,
    not_before: SystemTime,
    not_after: SystemTime,
    /// An RSA certificate in a bundle is no fault until its key is needed.
    key: std::result::Result<PublicKey, keys::Error>,
    extensions: Extensions,
    /// The key and ID under which the signature has verified.
    signer: OnceLock<(PublicKey, Box<[u8]>)>,
}

impl Certificate {
    /// Reads a file of one certificate, or takes the leaf from a file of one chain.
    ///
    /// # Errors
    ///
    /// Those of [`read_all`](Self::read_all), and [`ErrorKind::Ambiguous`] for several leaves.
    pub fn read(file: &[u8]) -> Result<Self> {
        let all = Self::read_all(file)?;
        let is_leaf = |one: &&Self| {
            let is_below = |other: &Self| other != *one && other.issuer() == one.subject();
            !(one.may_issue() && all.iter().any(is_below))
        };
        let mut leaves = all.iter().filter(is_leaf);
        match leaves.next() {
            Some(leaf) if leaves.all(|other| other == leaf) => Ok(leaf.clone()),
            _ => Err(ErrorKind::Ambiguous.because(format!(
                "the file holds {} certificates that are not one chain: keep only the one meant",
                all.len()
            ))),
        }
    }

    /// Reads every certificate of a file, in order. It may be DER, PEM, base64 or hex, and may be a
    /// PKCS #7 bundle (`.p7b`) or a signed message. Keys and CRLs in it are passed over.
    ///
    /// # Errors
    ///
    /// If the file holds no certificate, is damaged, or is larger than 1 MiB.
    pub fn read_all(file: &[u8]) -> Result<Vec<Self>> {
        limits::check_size("the certificate file", file.len(), limits::FILE)?;
        let objects = file::read(file)?;
        let mut all = Vec::new();
        for object in &objects {
            all.extend(Self::in_object(object)?);
        }
        match all.is_empty() {
            true => Err(file::lacks(&objects, "a certificate")),
            false => Ok(all),
        }
    }

    /// Reads exactly one certificate in DER, as a protocol carries it.
    ///
    /// # Errors
    ///
    /// If `der` is anything else, or is larger than 1 MiB.
    pub fn from_der(der: &[u8]) -> Result<Self> {
        limits::check_size("the certificate", der.len(), limits::FILE)?;
        let signed = schema::decode(der).reading("the certificate")?;
        Self::new(der, &signed).reading("the certificate")
    }

    pub(crate) fn in_object(object: &file::Object<'_>) -> Result<Vec<Self>> {
        match object.form {
            Form::Certificate => Ok(vec![Self::from_der(object)?]),
            Form::Signed => {
                Self::in_message(file::message::<SignedData<'_>>(object)?.certificates, &[])
            }
            _ => Ok(Vec::new()),
        }
    }

    /// The certificates of a message whose nesting has been checked, less those that are `known`.
    pub(crate) fn in_message(field: Option<Field0<'_>>, known: &[Self]) -> Result<Vec<Self>> {
        let list = field.map_or(&[][..], |field| field.value);
        limits::check_size(
            "the message's list of certificates",
            list.len(),
            limits::FILE,
        )?;
        let mut all = Vec::new();
        for item in schema::items::<Any<'_>>(list) {
            let item = item.reading("the message")?;
            let is_known = known.iter().any(|known| known.as_der() == item.received);
            // The other choices are attribute certificates.
            if item.tag() == Tag::Sequence && !is_known {
                let certificate = item
                    .parse()
                    .and_then(|signed| Self::new(item.received, &signed));
                all.push(certificate.reading("a certificate in the message")?);
            }
        }
        Ok(all)
    }

    fn new(der: &[u8], signed: &Signed<'_>) -> der::Result<Self> {
        let body: TbsCertificate<'_> = signed.body.parse()?;
        let extensions = body
            .extensions
            .map(|list| Extensions::new(list.inner::<Seq<'_>>()?));
        Ok(Self(Arc::new(Parts {
            der: der.into(),
            is_v1: body.version.is_none() && extensions.is_none(),
            serial: body.serial.digits().into(),
            issuer: Name::new(body.issuer),
            subject: Name::new(body.subject),
            not_before: body.validity.not_before.into(),
            not_after: body.validity.not_after.into(),
            key: subject_key(body.key)?,
            extensions: extensions.transpose()?.unwrap_or_default(),
            signer: OnceLock::new(),
        })))
    }

    /// The bytes that were received.
    pub fn as_der(&self) -> &[u8] {
        &self.0.der
    }

    /// The same as a PEM block.
    pub fn to_pem(&self) -> String {
        file::pem("CERTIFICATE", self.as_der())
    }

    /// Whose it is.
    pub fn subject(&self) -> &Name {
        &self.0.subject
    }

    /// Who says so.
    pub fn issuer(&self) -> &Name {
        &self.0.issuer
    }

    /// The serial number, big-endian and without leading zeros.
    pub fn serial(&self) -> &[u8] {
        &self.0.serial
    }

    /// The first second in which it is valid.
    pub fn not_before(&self) -> SystemTime {
        self.0.not_before
    }

    /// The last second in which it is valid.
    pub fn not_after(&self) -> SystemTime {
        self.0.not_after
    }

    /// The subject's key.
    ///
    /// # Errors
    ///
    /// If it is not a valid SM2 key.
    pub fn public_key(&self) -> Result<PublicKey> {
        self.0
            .key
            .map_err(|cause| Error::key(cause).about(self.label()))
    }

    /// Whether its basic constraints say that it is a CA.
    pub fn is_ca(&self) -> bool {
        self.extensions().is_ca
    }

    /// Whether its key usage allows `usage`. A certificate with no such extension allows all.
    pub fn allows(&self, usage: KeyUsage) -> bool {
        self.extensions()
            .usage
            .is_none_or(|bits| bits & usage.bit() != 0)
    }

    /// Whether it allows digitalSignature or nonRepudiation.
    pub fn can_sign(&self) -> bool {
        self.allows(KeyUsage::DigitalSignature) || self.allows(KeyUsage::NonRepudiation)
    }

    /// Whether it allows keyEncipherment, dataEncipherment or keyAgreement.
    pub fn can_encrypt(&self) -> bool {
        use KeyUsage::{DataEncipherment, KeyAgreement, KeyEncipherment};
        [KeyEncipherment, DataEncipherment, KeyAgreement]
            .into_iter()
            .any(|usage| self.allows(usage))
    }

    /// The DNS names and IP addresses that it is for, escaped for display.
    pub fn hosts(&self) -> Vec<String> {
        self.extensions().hosts()
    }

    /// Checks that it is for `host`, a DNS name or an IP address, and checks nothing else. Only the
    /// subject alternative names count, never the common name.
    ///
    /// # Errors
    ///
    /// [`ErrorKind::WrongHost`] if it is not, and [`ErrorKind::InvalidInput`] if `host` is no host.
    pub fn check_host(&self, host: &str) -> Result<()> {
        let shown = Escaped(host);
        let name = ServerName::try_from(host).map_err(|_| {
            ErrorKind::InvalidInput.because(format!("\"{shown}\" is no DNS name or IP address"))
        })?;
        let der = CertificateDer::from(self.as_der());
        let verdict = webpki::EndEntityCert::try_from(&der)
            .and_then(|leaf| leaf.verify_is_valid_for_subject_name(&name));
        verdict.map_err(|cause| {
            let why = match (cause, self.hosts().join(", ")) {
                (_, hosts) if hosts.is_empty() => "it has no subject alternative name".into(),
                (webpki::Error::CertNotValidForName(_), hosts) => format!("it is for {hosts}"),
                (cause, _) => format!("it is not fit for TLS ({cause})"),
            };
            self.fault(
                ErrorKind::WrongHost,
                format_args!("is not for {shown}: {why}"),
            )
        })
    }

    pub(crate) fn extensions(&self) -> &Extensions {
        &self.0.extensions
    }

    pub(crate) fn body(&self) -> der::Result<TbsCertificate<'_>> {
        Signed::from_ber(self.as_der())?.body.parse()
    }

    /// Its subject key identifier or, as gmsm and CFCA fall back to, SHA-1 of its key.
    pub(crate) fn key_id(&self) -> der::Result<Cow<'_, [u8]>> {
        match &self.extensions().key_id {
            Some(id) => Ok(id.into()),
            None => Ok(key_id(self.body()?.key)?.to_vec().into()),
        }
    }

    /// Checks the signature over the bytes received. A success is remembered, so a certificate that
    /// is kept is checked once.
    pub(crate) fn check_signature(&self, issuer: &Self, id: &[u8]) -> Result<()> {
        let key = issuer.public_key()?;
        let signer = self.0.signer.get();
        if signer.is_none_or(|signer| (signer.0, &*signer.1) != (key, id)) {
            // An ID that is too long is the caller's fault, and not the certificate's.
            key::verifying_key(key, id)?;
            verify_certificate_der(self.as_der(), &key, id).map_err(|cause| {
                let fault = format_args!("is not validly signed by {issuer}: {cause}");
                self.fault(ErrorKind::of_signature(cause), fault)
            })?;
            self.0.signer.get_or_init(|| (key, id.into()));
        }
        Ok(())
    }

    pub(crate) fn has_key(&self, key: &PublicKey) -> bool {
        self.0.key.as_ref() == Ok(key)
    }

    pub(crate) fn is_self_issued(&self) -> bool {
        self.subject() == self.issuer()
    }

    /// Whether it is a CA, or a root from before there were extensions to say so.
    pub(crate) fn may_issue(&self) -> bool {
        self.is_ca() || (self.0.is_v1 && self.is_self_issued())
    }

    /// Whether its key identifier is not the one that `child` gives for its issuer.
    pub(crate) fn is_unlikely_issuer_of(&self, child: &Self) -> bool {
        let ids = (&self.extensions().key_id, &child.extensions().issuer_key_id);
        matches!(ids, (Some(own), Some(wanted)) if own != wanted)
    }

    pub(crate) fn label(&self) -> String {
        format!("the certificate {self}")
    }

    /// An error that names this certificate. `predicate` finishes the sentence.
    pub(crate) fn fault(&self, kind: ErrorKind, predicate: impl fmt::Display) -> Error {
        kind.because(format!("{} {predicate}", self.label()))
    }
}

/// The key of a certificate or request. sm2's reader also finds one in a certificate, and a
/// certificate in this place is none that its CA, or any other reader, would see as the key.
pub(super) fn subject_key(
    spki: Seq<'_>,
) -> der::Result<std::result::Result<PublicKey, keys::Error>> {
    spki.parse::<PublicKeyInfo<'_>>()?;
    Ok(keys::read_public_key(spki.received))
}

/// The key identifier of RFC 5280, 4.2.1.2 (1).
pub(crate) fn key_id(spki: Seq<'_>) -> der::Result<[u8; 20]> {
    let info: PublicKeyInfo<'_> = spki.parse()?;
    Ok(Sha1::digest(info.key.raw_bytes()).into())
}

impl fmt::Display for Certificate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "\"{}\" (serial {})", self.subject(), Hex(self.serial()))
    }
}

impl fmt::Debug for Certificate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Certificate({self})")
    }
}

/// Compares the bytes.
impl PartialEq for Certificate {
    fn eq(&self, other: &Self) -> bool {
        self.as_der() == other.as_der()
    }
}

impl Eq for Certificate {}
