//! Writing requests (RFC 2986), and CFCA's form of them.

use super::parts::{self, Extensions};
use crate::{
    error::{Context, ErrorKind, Result},
    key::PrivateKey,
    schema::{
        Any, Attribute, Field0, Octets, Oid, Seq, concat, oid,
        x509::{CfcaBlob, RequestInfo},
    },
    x509::{name::Name, request::Request},
};
use der::{Decode, Encode, Tag, asn1::PrintableStringRef};
use shangmi_sm2::{DEFAULT_ID, PublicKey, elliptic_curve::point::AffineCoordinates};
use std::fmt;
use zeroize::Zeroizing;

/// Makes requests for a certificate, by default under the standard ID.
#[derive(Clone)]
#[must_use]
pub struct RequestBuilder {
    subject: Name,
    hosts: Vec<String>,
    cfca: Option<(Zeroizing<String>, PublicKey)>,
    id: Vec<u8>,
}

impl RequestBuilder {
    /// A request for `subject`.
    pub fn new(subject: Name) -> Self {
        Self {
            subject,
            hosts: Vec::new(),
            cfca: None,
            id: DEFAULT_ID.into(),
        }
    }

    /// Asks for a DNS name, which may start with `*.`, or an IP address.
    pub fn with_host(mut self, host: &str) -> Self {
        self.hosts.push(host.into());
        self
    }

    /// Asks CFCA for two certificates. It makes the encryption key itself and returns it encrypted
    /// to `temporary_key`, for [`open_delivered_key`](crate::open_delivered_key).
    pub fn for_cfca(mut self, challenge_password: &str, temporary_key: &PublicKey) -> Self {
        self.cfca = Some((Zeroizing::new(challenge_password.into()), *temporary_key));
        self
    }

    /// Signs under another ID.
    pub fn with_id(mut self, id: impl AsRef<[u8]>) -> Self {
        self.id = id.as_ref().into();
        self
    }

    /// Makes a request for `key`.
    ///
    /// # Errors
    ///
    /// If a setting is not valid, or the key fails.
    pub fn sign(&self, key: &dyn PrivateKey) -> Result<Request> {
        let mut attributes = match &self.cfca {
            Some((password, temporary_key)) => cfca_attributes(password, temporary_key)?,
            None => Vec::new(),
        };
        if !self.hosts.is_empty() {
            let mut extensions = Extensions::default();
            extensions.set_hosts(&self.hosts)?;
            let extensions = extensions.encode()?;
            attributes.extend(
                Attribute::new(&oid::EXTENSION_REQUEST, &extensions)
                    .to_der()
                    .writing()?,
            );
        }
        let spki = parts::spki(&key.public_key())?;
        let info = RequestInfo {
            version: 0,
            subject: self.subject.element().writing()?,
            key: Seq::from_der(&spki).writing()?,
            attributes: Some(Field0::new(&attributes)),
        };
        Request::new(&parts::sign(&info, key, &self.id)?)
    }
}

/// Their values stand bare, with no SET around them.
fn cfca_attributes(password: &str, temporary_key: &PublicKey) -> Result<Vec<u8>> {
    if password.is_empty() || PrintableStringRef::new(password).is_err() {
        return Err(ErrorKind::InvalidInput.because(
            "the challenge password must be ASCII letters, digits, spaces or any of '()+,-./:=?",
        ));
    }
    let point = temporary_key.as_affine();
    let (head, zeros) = ([0, 0xb4, 0, 0, 0, 1, 0, 0], [0; 32]);
    let blob = [&head[..], &point.x(), &zeros, &point.y(), &zeros].concat();
    let blob = CfcaBlob {
        version: 1,
        blob: Octets::new(&blob),
    }
    .to_der()
    .writing()?;
    let attributes = [
        (
            &oid::CHALLENGE_PASSWORD,
            Any::tagged(Tag::PrintableString, password.as_bytes()),
        ),
        (&oid::CFCA_TEMPORARY_KEY, Octets::new(&blob).any()),
    ];
    concat(attributes.map(|(oid, values)| Attribute {
        oid: Oid::of(oid),
        values,
    }))
    .writing()
}

impl fmt::Debug for RequestBuilder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("RequestBuilder")
            .field("subject", &self.subject)
            .field("hosts", &self.hosts)
            .finish_non_exhaustive()
    }
}
