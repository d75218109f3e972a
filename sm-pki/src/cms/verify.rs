//! Verifying SignedData (RFC 5652, 5.6).

use super::{
    digests::{self, Content, Digests, Prefix, Za},
    party::{self, Party},
};
use crate::{
    error::{Context, Error, ErrorKind, Result},
    file::{self, Form},
    limits,
    schema::{
        Any, Attribute, Field0, Octets, Oid, Set,
        cms::{SignedData, SignerInfo},
        oid,
    },
    trust::{Purpose, Trust},
    x509::certificate::Certificate,
};
use der::Tagged;
use shangmi_sm2::dsa::{Signature, VerifyingKey, signature::hazmat::PrehashVerifier};
use std::{borrow::Cow, fmt, io::Read};

/// Verifies signed messages. A message passes if it has a signer, and every signer passes.
///
/// A root vouches for all its CA's customers. So look at [`Verified::signers`], or make your
/// partner's own certificate the only root.
#[derive(Clone, Debug)]
#[must_use]
pub struct Verifier<'a> {
    trust: Option<&'a Trust>,
    certificates: Vec<Certificate>,
    za: Za,
}

/// A message that has verified.
#[derive(Clone)]
pub struct Verified<'a> {
    content: Cow<'a, [u8]>,
    signers: Vec<Certificate>,
}

impl<'a> Verifier<'a> {
    /// Takes signatures under the standard ID, from certificates that `trust` accepts for signing.
    pub fn new(trust: &'a Trust) -> Self {
        let trust = Some(trust);
        Self {
            trust,
            ..Self::trusting_any_signer()
        }
    }

    /// Checks signatures, and nothing about the certificates. **Anyone can make a message that
    /// passes**, under any name, so compare [`Verified::signers`] with certificates that you know.
    pub fn trusting_any_signer() -> Self {
        Self {
            trust: None,
            certificates: Vec::new(),
            za: Za::default(),
        }
    }

    /// Adds certificates that messages may leave out: a signer's, or its issuers'. They gain no
    /// trust by it.
    pub fn with_certificates(
        mut self,
        certificates: impl IntoIterator<Item = Certificate>,
    ) -> Self {
        self.certificates.extend(certificates);
        self
    }

    /// Sets the signers' ID. No other is ever tried. [`Trust::with_id`] sets that of their CAs.
    pub fn with_id(mut self, id: impl AsRef<[u8]>) -> Self {
        self.za = Za(Some(id.as_ref().into()));
        self
    }

    /// Takes only signatures whose digest leaves ZA out, as OpenSSL's do without attributes.
    pub fn without_za(mut self) -> Self {
        self.za = Za(None);
        self
    }

    /// Verifies a message that holds its content.
    ///
    /// # Errors
    ///
    /// Unless it is well formed, within the limits, and has only valid signers.
    pub fn verify<'m>(&self, message: &'m [u8]) -> Result<Verified<'m>> {
        let object = file::read_message(message, Form::Signed)?;
        match object.in_file() {
            Some(ber) => self.verify_attached(ber),
            None => self.verify_attached(&object).map(Verified::into_owned),
        }
    }

    /// Verifies a `signature` that leaves its content out, and returns the signers' certificates. It
    /// reads any amount of content in constant memory.
    ///
    /// # Errors
    ///
    /// As for [`verify`](Self::verify), and if `content` fails.
    pub fn verify_detached(
        &self,
        signature: &[u8],
        mut content: impl Read,
    ) -> Result<Vec<Certificate>> {
        let object = file::read_message(signature, Form::Signed)?;
        let data: SignedData<'_> = file::message(&object)?;
        if data.content.content.is_some() {
            let message = "the message holds its own content, so it is no detached signature";
            return Err(ErrorKind::WrongKind.because(message));
        }
        let content = Content::Detached(&mut content);
        self.check(data.signers, data.certificates, data.content.oid, content)
    }

    fn verify_attached<'m>(&self, ber: &'m [u8]) -> Result<Verified<'m>> {
        let data: SignedData<'_> = file::message(ber)?;
        let Some(field) = data.content.content else {
            return Err(match data.signers.value {
                [] => unsigned(),
                _ => {
                    ErrorKind::WrongKind.because("the signature is detached: its content is needed")
                }
            });
        };
        let content = field
            .inner()
            .and_then(Octets::octets)
            .reading("the content")?;
        limits::check_size("the content", content.len(), limits::CONTENT)?;
        let signers =
            self.check_bytes(data.signers, data.certificates, data.content.oid, &content)?;
        Ok(Verified { content, signers })
    }

    pub(crate) fn check_bytes(
        &self,
        signers: Set<'_>,
        certificates: Option<Field0<'_>>,
        content_type: Oid<'_>,
        content: &[u8],
    ) -> Result<Vec<Certificate>> {
        self.check(
            signers,
            certificates,
            content_type,
            Content::Attached(content),
        )
    }

    fn check(
        &self,
        signers: Set<'_>,
        certificates: Option<Field0<'_>>,
        content_type: Oid<'_>,
        content: Content<'_>,
    ) -> Result<Vec<Certificate>> {
        let infos = party::list("signers", signers)?;
        if infos.is_empty() {
            return Err(unsigned());
        }
        // A time stamp or a receipt must not pass for a message.
        if !content_type.is(oid::DATA) && !content_type.is(oid::GM_DATA) {
            let message = format!("the content's type is OID {content_type}, and not plain data");
            return Err(ErrorKind::Unsupported.because(message));
        }
        let mut at_hand = self.certificates.clone();
        at_hand.extend(Certificate::in_message(certificates, &self.certificates)?);
        // Chains come first, so that no content is read for a signer who is not trusted.
        let claims = infos.into_iter().map(|info| self.claim(info, &at_hand));
        let claims = claims.collect::<Result<Vec<_>>>()?;
        let digests = Digests::new(claims.iter().map(Claim::content_prefix), content)?;
        for claim in &claims {
            claim.check(content_type, &digests)?;
        }
        Ok(claims.into_iter().map(|claim| claim.certificate).collect())
    }

    /// Finds a signer's certificate, and checks its chain.
    fn claim<'m>(&self, info: SignerInfo<'m>, at_hand: &[Certificate]) -> Result<Claim<'m>> {
        info.digest_algorithm
            .expect("digest algorithm", &[oid::SM3])?;
        let known = [oid::SM2_SIGNATURE, oid::SM2_WITH_SM3, oid::SM2];
        info.algorithm.expect("signature algorithm", &known)?;
        let attributes = info.attributes.map_or(0, |field| field.received.len());
        limits::check_size(
            "a signer's list of attributes",
            attributes,
            limits::ATTRIBUTES,
        )?;
        let party = Party::new(info.id)?;
        let mut all = self
            .trust
            .into_iter()
            .flat_map(Trust::certificates)
            .chain(at_hand);
        let certificate = all
            .find(|certificate| party.is(certificate))
            .ok_or_else(|| {
                let message = format!("the signer's certificate ({party}) is not in the message");
                ErrorKind::UnknownSigner.because(message + ", and was not given")
            })?;
        if let Some(trust) = self.trust {
            trust.verify(certificate, at_hand, Purpose::Signing)?;
        }
        let (key, prefix) = self.za.bind(certificate.public_key()?)?;
        Ok(Claim {
            info,
            certificate: certificate.clone(),
            prefix,
            key,
        })
    }
}

/// A signer whose signature is yet to be checked.
struct Claim<'m> {
    info: SignerInfo<'m>,
    certificate: Certificate,
    key: VerifyingKey,
    prefix: Prefix,
}

impl Claim<'_> {
    /// The messageDigest attribute has no ZA.
    fn content_prefix(&self) -> Prefix {
        self.prefix.filter(|_| self.info.attributes.is_none())
    }

    fn check(&self, content_type: Oid<'_>, digests: &Digests) -> Result<()> {
        let of_content = digests.get(self.content_prefix());
        let (digest, is_bound) = match self.info.attributes {
            None => (of_content, !digests.is_of_attributes),
            Some(field) => {
                let says = |oid, wanted: Any<'_>| {
                    let found = Attribute::find(field.value, oid).reading("a signed attribute")?;
                    let found = found.map(|found| (found.tag(), found.value));
                    Ok::<_, Error>(found == Some((wanted.tag(), wanted.value)))
                };
                let is_bound = says(oid::CONTENT_TYPE, content_type.any())?
                    && says(oid::MESSAGE_DIGEST, Octets::new(&of_content).any())?;
                (
                    digests::of_attributes(self.prefix, field.received),
                    is_bound,
                )
            }
        };
        let signature = self.info.signature.octets().reading("the signature")?;
        let signature =
            Signature::from_der_lenient(&signature).or_else(|_| Signature::from_slice(&signature));
        if is_bound
            && signature
                .and_then(|signature| self.key.verify_prehash(&digest, &signature))
                .is_ok()
        {
            return Ok(());
        }
        let message = format!("the signature of {} does not verify", self.certificate);
        Err(ErrorKind::BadSignature.because(message))
    }
}

fn unsigned() -> Error {
    ErrorKind::BadSignature.because("the message has no signer")
}

impl Verified<'_> {
    /// What was signed.
    pub fn content(&self) -> &[u8] {
        &self.content
    }

    /// The same, owned.
    pub fn into_content(self) -> Vec<u8> {
        self.content.into_owned()
    }

    /// The signers' certificates, in the message's order. There is at least one.
    pub fn signers(&self) -> &[Certificate] {
        &self.signers
    }

    /// Ends the borrow of the message.
    pub fn into_owned(self) -> Verified<'static> {
        Verified {
            content: self.content.into_owned().into(),
            signers: self.signers,
        }
    }
}

impl fmt::Debug for Verified<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Verified")
            .field("signers", &self.signers)
            .finish_non_exhaustive()
    }
}
