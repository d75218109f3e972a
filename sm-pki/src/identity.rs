//! A private key with its certificates.

use crate::{
    error::{Error, ErrorKind, Result},
    key::{self, PrivateKey},
    limits,
    x509::{certificate::Certificate, name::Escaped},
};
use shangmi_sm2::{SecretKey, dsa::Signature};
use std::{fmt, slice, sync::Arc};

/// A private key with its certificate, and that one's issuers. A clone shares the key.
///
/// [`Keystore::read`](crate::Keystore::read) gives those of a file. Use [`new`](Self::new) for a
/// key in hardware, or in a file of its own.
#[derive(Clone)]
pub struct Identity {
    key: Arc<dyn PrivateKey>,
    chain: Vec<Certificate>,
    friendly_name: Option<String>,
}

impl Identity {
    /// Joins `key` with its certificate and that one's issuers, which `certificates` holds in any
    /// order. Others are dropped. If the key has several, the one that expires last is taken.
    ///
    /// The issuers are found by name. Nothing is verified but that the leaf is the key's.
    ///
    /// # Errors
    ///
    /// [`ErrorKind::KeyMismatch`] if none of the certificates is for this key.
    pub fn new(key: impl PrivateKey + 'static, certificates: &[Certificate]) -> Result<Self> {
        let public_key = key.public_key();
        let leaves = certificates.iter().filter(|one| one.has_key(&public_key));
        let leaf = leaves.max_by_key(|leaf| leaf.not_after());
        let leaf = leaf.ok_or_else(|| mismatch(certificates))?;
        Ok(Self::with_leaf(Arc::new(key), leaf, certificates))
    }

    pub(crate) fn with_leaf(
        key: Arc<dyn PrivateKey>,
        leaf: &Certificate,
        others: &[Certificate],
    ) -> Self {
        let (mut chain, mut top) = (vec![leaf.clone()], leaf);
        while chain.len() < limits::PATH && !top.is_self_issued() {
            let named = others.iter().filter(|one| one.subject() == top.issuer());
            let Some(issuer) = named
                .filter(|issuer| !chain.contains(issuer))
                .max_by_key(|issuer| (!issuer.is_unlikely_issuer_of(top), issuer.not_after()))
            else {
                break;
            };
            chain.push(issuer.clone());
            top = issuer;
        }
        Self {
            key,
            chain,
            friendly_name: None,
        }
    }

    /// Sets the name that PKCS #12 stores with it, which Java calls the alias.
    #[must_use]
    pub fn with_friendly_name(mut self, name: &str) -> Self {
        self.friendly_name = Some(Escaped(name).to_string());
        self
    }

    /// The private key.
    pub fn key(&self) -> &dyn PrivateKey {
        &*self.key
    }

    /// Signs `message` itself, with ZA under `id`, for a protocol of your own.
    /// [`cms::Signer`](crate::cms::Signer) writes PKCS #7.
    ///
    /// # Errors
    ///
    /// If the key fails, or the ID is longer than 8,191 bytes.
    pub fn sign(&self, id: impl AsRef<[u8]>, message: &[u8]) -> Result<Signature> {
        key::sign(self.key(), id.as_ref(), message)
    }

    /// The key's own certificate.
    pub fn certificate(&self) -> &Certificate {
        &self.chain[0]
    }

    /// The key's certificate, then each issuer that is known.
    pub fn chain(&self) -> &[Certificate] {
        &self.chain
    }

    /// The name that PKCS #12 stores with it, escaped for display.
    pub fn friendly_name(&self) -> Option<&str> {
        self.friendly_name.as_deref()
    }

    /// The chain less its root, which a peer must have already.
    pub fn chain_to_send(&self) -> &[Certificate] {
        match &self.chain[..] {
            [rest @ .., root] if !rest.is_empty() && root.is_self_issued() => rest,
            all => all,
        }
    }

    pub(crate) fn export(&self) -> Result<&SecretKey> {
        let fault = "has a private key that cannot be exported";
        let key = self.key.secret_key();
        key.ok_or_else(|| self.certificate().fault(ErrorKind::Unsupported, fault))
    }
}

/// The error for a key that none of `certificates` is for.
pub(crate) fn mismatch(certificates: &[Certificate]) -> Error {
    match certificates {
        [] => ErrorKind::KeyMismatch.because("the private key has no certificate beside it"),
        [only] => only.fault(ErrorKind::KeyMismatch, "does not match the private key"),
        _ => ErrorKind::KeyMismatch.because("none of the certificates matches the private key"),
    }
}

impl AsRef<[Identity]> for Identity {
    fn as_ref(&self) -> &[Identity] {
        slice::from_ref(self)
    }
}

impl fmt::Debug for Identity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Identity")
            .field("chain", &self.chain)
            .field("friendly_name", &self.friendly_name)
            .finish_non_exhaustive()
    }
}
