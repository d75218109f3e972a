//! The certificates that a peer sends (6.4.5.3 and 6.4.5.7).

use crate::{
    error::{Error, Result},
    limits,
};
use shangmi_sm2::PublicKey;
use sm_pki::Certificate;
use std::sync::Arc;

/// The certificates that a peer sent. A clone shares them.
#[derive(Clone, Debug)]
pub struct PeerCertificates {
    /// Never empty.
    all: Arc<[Certificate]>,
    encryption: Option<usize>,
}

impl PeerCertificates {
    /// `None` for an empty list.
    pub(crate) fn parse(list: &[&[u8]]) -> Result<Option<Self>> {
        if list.len() > limits::CERTIFICATES {
            let fault = format!("it sent more than {} certificates", limits::CERTIFICATES);
            return Err(Error::certificate(fault.into()));
        }
        let all = list.iter().map(|der| Certificate::from_der(der));
        let all: Arc<[_]> = all
            .collect::<std::result::Result<_, _>>()
            .map_err(|cause| Error::certificate(cause.into()))?;
        // It belongs second, but TASSL sends it after the CAs. One that cannot encrypt is taken for
        // want of another, so that the verifier names its fault.
        let encryption = (1..all.len())
            .filter(|&i| !all[i].is_ca())
            .min_by_key(|&i| (!all[i].can_encrypt(), all[i].can_sign()));
        Ok((!all.is_empty()).then_some(Self { all, encryption }))
    }

    /// The certificate whose key the peer proves that it holds. **This one says who the peer is.**
    pub fn signing(&self) -> &Certificate {
        &self.all[0]
    }

    /// The encryption certificate. A server always has one. Under the ECC suites a client may have
    /// none, and does not prove that it holds the key of the one that it sends.
    pub fn encryption(&self) -> Option<&Certificate> {
        self.encryption.map(|i| &self.all[i])
    }

    /// All of them, in the peer's order. Those beside the two above may be anything at all.
    pub fn as_sent(&self) -> &[Certificate] {
        &self.all
    }

    /// For the steps that cannot do without it.
    pub(crate) fn required_encryption(&self) -> Result<&Certificate> {
        let fault = "it sent no encryption certificate";
        self.encryption()
            .ok_or_else(|| Error::certificate(fault.into()))
    }
}

pub(crate) fn key_of(certificate: &Certificate) -> Result<PublicKey> {
    let key = certificate.public_key();
    key.map_err(|cause| Error::certificate(cause.into()))
}
