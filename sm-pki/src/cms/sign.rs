//! Writing SignedData (RFC 5652, 5).

use super::{
    digests::{self, Content, Digests, Prefix, Za},
    party,
    profile::Profile,
};
use crate::{
    error::{Context, ErrorKind, Result},
    identity::Identity,
    limits,
    schema::{
        self, Any, Attribute, Field0, Octets, Set,
        cms::{NewSignedData, SignerInfo, Typed},
        concat, oid,
    },
    trust::Purpose,
};
use der::{Decode, Encode};
use std::{io::Read, time::SystemTime};
use x509_cert::time::Time;

/// Signs messages. Each carries its signers' chains, less their roots.
#[derive(Clone, Debug)]
#[must_use]
pub struct Signer<'a> {
    profile: Profile,
    identities: Vec<&'a Identity>,
    has_attributes: bool,
    za: Za,
}

impl<'a> Signer<'a> {
    /// Signs as `identity`, under the standard ID.
    pub fn new(profile: Profile, identity: &'a Identity) -> Self {
        Self {
            profile,
            identities: vec![identity],
            has_attributes: !profile.is_cfca(),
            za: Za::default(),
        }
    }

    /// Adds another signer.
    pub fn and(mut self, identity: &'a Identity) -> Self {
        self.identities.push(identity);
        self
    }

    /// Overrides the profile's choice of whether to sign attributes (the content's type and digest,
    /// and the time) or the content itself. Without them, OpenSSL also needs
    /// [`without_za`](Self::without_za).
    pub fn with_attributes(mut self, has_attributes: bool) -> Self {
        self.has_attributes = has_attributes;
        self
    }

    /// Signs under another ID.
    pub fn with_id(mut self, id: impl AsRef<[u8]>) -> Self {
        self.za = Za(Some(id.as_ref().into()));
        self
    }

    /// Leaves ZA, and so any ID, out of the digest. That is not standard SM2.
    pub fn without_za(mut self) -> Self {
        self.za = Za(None);
        self
    }

    /// Writes a message that holds `content`.
    ///
    /// # Errors
    ///
    /// If a certificate does not allow signing or a key fails, or past 1 GiB or 256 signers.
    pub fn sign(&self, content: &[u8]) -> Result<Vec<u8>> {
        limits::check_size("the content", content.len(), limits::CONTENT)?;
        self.write(Content::Attached(content))
    }

    /// Writes a signature that leaves the content out. It reads any amount in constant memory.
    ///
    /// # Errors
    ///
    /// If a certificate does not allow signing, a key or `content` fails, or past 256 signers.
    pub fn sign_detached(&self, mut content: impl Read) -> Result<Vec<u8>> {
        self.write(Content::Detached(&mut content))
    }

    fn write(&self, content: Content<'_>) -> Result<Vec<u8>> {
        limits::check_parties("signers", self.identities.len())?;
        let (mut prefixes, mut certificates) = (Vec::new(), Vec::new());
        for identity in &self.identities {
            Purpose::Signing.check_leaf(identity.certificate())?;
            prefixes.push(self.za.bind(identity.certificate().public_key()?)?.1);
            // Not sorted, because some readers take the first for the signer's.
            for certificate in identity.chain_to_send() {
                if !certificates.contains(&certificate.as_der()) {
                    certificates.push(certificate.as_der());
                }
            }
        }
        let attached = match content {
            Content::Attached(bytes) => Some(Octets::new(bytes)),
            Content::Detached(_) => None,
        };
        let wanted = prefixes
            .iter()
            .map(|prefix| prefix.filter(|_| !self.has_attributes));
        let digests = Digests::new(wanted, content)?;
        // Such a signature would also be one on the content whose digest is among them.
        if !self.has_attributes && digests.is_of_attributes {
            return Err(
                ErrorKind::InvalidInput.because("the content is a set of signed attributes")
            );
        }
        let mut signers = Vec::new();
        for (identity, prefix) in self.identities.iter().zip(prefixes) {
            signers.extend(self.signer_info(identity, prefix, &digests)?);
        }

        let dialect = self.profile.dialect();
        let digest_algorithms = dialect.algorithm(&oid::SM3).to_der().writing()?;
        let certificates = certificates.concat();
        let signed = NewSignedData {
            version: 1,
            digest_algorithms: Set::new(&digest_algorithms),
            content: Typed::new(&dialect.data, attached),
            certificates: Field0::new(&certificates),
            signers: Set::new(&signers),
        };
        schema::encode(&Typed::new(&dialect.signed, Some(signed))).writing()
    }

    fn signer_info(
        &self,
        identity: &Identity,
        prefix: Prefix,
        digests: &Digests,
    ) -> Result<Vec<u8>> {
        let attributes = self
            .has_attributes
            .then(|| self.attributes(&digests.get(None)));
        let attributes = attributes.transpose().writing()?;
        let digest = match &attributes {
            Some(field) => digests::of_attributes(prefix, field),
            None => digests.get(prefix),
        };
        let signature = identity.key().sign_digest(&digest)?.to_der();
        let dialect = self.profile.dialect();
        let encode = || {
            let id = party::write_issuer_and_serial(identity.certificate())?;
            let info = SignerInfo {
                version: 1,
                id: Any::from_der(&id)?,
                digest_algorithm: dialect.algorithm(&oid::SM3),
                attributes: attributes.as_deref().map(Field0::from_der).transpose()?,
                algorithm: dialect.algorithm(&dialect.signature),
                signature: Octets::new(signature.as_bytes()),
                unsigned_attributes: None,
            };
            info.to_der()
        };
        encode().writing()
    }

    /// The whole `[0]` element. Its three attributes grow in length, which is DER's order.
    fn attributes(&self, digest: &[u8; 32]) -> der::Result<Vec<u8>> {
        let content_type = self.profile.dialect().data.to_der()?;
        let time = Time::try_from(SystemTime::now())?.to_der()?;
        let digest = Octets::new(digest).to_der()?;
        let attributes = concat([
            Attribute::new(&oid::CONTENT_TYPE, &content_type),
            Attribute::new(&oid::SIGNING_TIME, &time),
            Attribute::new(&oid::MESSAGE_DIGEST, &digest),
        ])?;
        Field0::new(&attributes).to_der()
    }
}
