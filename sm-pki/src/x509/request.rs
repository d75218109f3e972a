//! Requests for a certificate (PKCS #10).

use super::{certificate::subject_key, extensions::Extensions, name::Name};
use crate::{
    error::{Context, Error, ErrorKind, Result},
    file::{self, Form},
    limits,
    schema::{
        self, Attribute, oid,
        x509::{RequestInfo, Signed},
    },
};
use der::Decode;
use shangmi_sm2::{PublicKey, x509::verify_request_der};
use std::fmt;

/// A request for a certificate, as it was received. [`issue`](crate::issue) makes and answers them.
#[derive(Clone)]
pub struct Request {
    der: Vec<u8>,
    subject: Name,
    hosts: Vec<String>,
}

impl Request {
    /// Reads a request from DER, PEM, base64 or hex. CFCA's own form is read too.
    ///
    /// # Errors
    ///
    /// Unless the file holds exactly one, within 1 MiB.
    pub fn read(file: &[u8]) -> Result<Self> {
        limits::check_size("the request file", file.len(), limits::FILE)?;
        Self::new(&file::read_one(file, &[Form::Request])?)
    }

    pub(crate) fn new(der: &[u8]) -> Result<Self> {
        let decode = || {
            let info: RequestInfo<'_> = schema::decode::<Signed<'_>>(der)?.body.parse()?;
            let attributes = info.attributes.map_or(&[][..], |list| list.value);
            let extensions = Attribute::find(attributes, oid::EXTENSION_REQUEST)?;
            let extensions = extensions.map(|list| Extensions::new(list.parse()?));
            Ok(Self {
                der: der.to_vec(),
                subject: Name::new(info.subject),
                hosts: extensions.transpose()?.unwrap_or_default().hosts(),
            })
        };
        decode().reading("the request")
    }

    /// Checks that the applicant's key signed the request under `id`, and gives that key. The ID is
    /// usually [`DEFAULT_ID`](shangmi_sm2::DEFAULT_ID); OpenSSL 3 uses the empty one.
    ///
    /// # Errors
    ///
    /// Unless the key is an SM2 key and the signature is valid.
    pub fn verify(&self, id: impl AsRef<[u8]>) -> Result<PublicKey> {
        let info = Signed::from_ber(&self.der).and_then(|signed| signed.body.parse());
        let info: RequestInfo<'_> = info.reading("the request")?;
        let key = subject_key(info.key).reading("the request")?;
        let key = key.map_err(Error::key)?;
        verify_request_der(&self.der, id).map_err(|cause| {
            let kind = ErrorKind::of_signature(cause);
            kind.because(format!("the request of \"{}\": {cause}", self.subject))
        })?;
        Ok(key)
    }

    /// The name that the applicant asks for.
    pub fn subject(&self) -> &Name {
        &self.subject
    }

    /// The DNS names and IP addresses that the applicant asks for, escaped for display.
    pub fn hosts(&self) -> Vec<String> {
        self.hosts.clone()
    }

    /// The bytes that were received.
    pub fn as_der(&self) -> &[u8] {
        &self.der
    }

    /// The same as a PEM block.
    pub fn to_pem(&self) -> String {
        file::pem("CERTIFICATE REQUEST", &self.der)
    }
}

impl fmt::Debug for Request {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Request(\"{}\")", self.subject)
    }
}
