//! Loading a private key, and signing handshakes with it.

use crate::scheme::{HANDSHAKE_ID, SM2SIG_SM3};
use rustls::{
    Error, InconsistentKeys, OtherError, SignatureAlgorithm, SignatureScheme,
    crypto::KeyProvider,
    pki_types::{CertificateDer, PrivateKeyDer, SubjectPublicKeyInfoDer},
    server::ParsedCertificate,
    sign::{CertifiedKey, Signer, SigningKey},
};
use shangmi_sm2::{
    SecretKey,
    dsa::{self, signature::RandomizedSigner},
    keys,
    pkcs8::EncodePublicKey,
};
use std::sync::Arc;
use zeroize::Zeroizing;

/// Reads an SM2 private key in any form that [`shangmi_sm2::keys`] knows, for use in a
/// [`CertifiedKey`]. [`certified_key`] also checks it against its certificate.
///
/// rustls's `with_single_cert` and `with_client_auth_cert` already take plain PKCS #8 and SEC1.
/// This also takes what rustls cannot parse: an encrypted key, OpenSSL's `SM2 PRIVATE KEY` label,
/// hex or bare base64. `password` is used only if the key is encrypted.
///
/// The key is wiped when its last user is dropped. The caller wipes `data` and `password`.
///
/// # Errors
///
/// Unless `data` holds exactly one SM2 private key that can be read. The error is an
/// [`Error::Other`] around the [`keys::Error`], whose message says what was found.
pub fn load_key(data: &[u8], password: Option<&[u8]>) -> Result<Arc<dyn SigningKey>, Error> {
    let secret = keys::read_secret_key(data, password).map_err(other)?;
    let spki = secret.public_key().to_public_key_der().map_err(other)?;
    HandshakeKey::share(&secret, spki.into_vec().into())
}

/// Pairs a chain, whose first certificate is the leaf, with the private key in `key_file`.
///
/// The key is read as [`load_key`] reads it. The two are compared as points, where rustls's
/// `with_single_cert` and `with_client_auth_cert` compare bytes, and so refuse a leaf whose key is
/// compressed or has SM2's OID as its algorithm.
///
/// # Errors
///
/// Those of [`load_key`]; if `chain` does not start with a certificate for an SM2 key; and
/// [`InconsistentKeys::KeyMismatch`] if that is another key.
pub fn certified_key(
    chain: Vec<CertificateDer<'static>>,
    key_file: &[u8],
    password: Option<&[u8]>,
) -> Result<CertifiedKey, Error> {
    let leaf = chain.first().ok_or(Error::NoCertificatesPresented)?;
    let spki = ParsedCertificate::try_from(leaf)?.subject_public_key_info();
    let public = keys::read_public_key(&spki).map_err(other)?;
    let secret = keys::read_secret_key(key_file, password).map_err(other)?;
    if secret.public_key() != public {
        return Err(InconsistentKeys::KeyMismatch.into());
    }
    Ok(CertifiedKey::new(
        chain,
        HandshakeKey::share(&secret, spki)?,
    ))
}

fn other(cause: impl std::error::Error + Send + Sync + 'static) -> Error {
    OtherError(Arc::new(cause)).into()
}

#[derive(Debug)]
pub(crate) struct KeyLoader;

impl KeyProvider for KeyLoader {
    fn load_private_key(&self, der: PrivateKeyDer<'static>) -> Result<Arc<dyn SigningKey>, Error> {
        load_key(Zeroizing::new(der).secret_der(), None)
    }
}

/// Each handshake gets a clone, which shares the one copy of the key.
#[derive(Clone, Debug)]
struct HandshakeKey {
    key: Arc<dsa::SigningKey>,
    /// The public key, as its certificate spells it if that is known.
    spki: Arc<SubjectPublicKeyInfoDer<'static>>,
}

impl HandshakeKey {
    fn share(
        secret: &SecretKey,
        spki: SubjectPublicKeyInfoDer<'static>,
    ) -> Result<Arc<dyn SigningKey>, Error> {
        let key = dsa::SigningKey::new(HANDSHAKE_ID, secret).map_err(other)?;
        Ok(Arc::new(Self {
            key: key.into(),
            spki: spki.into(),
        }))
    }
}

impl SigningKey for HandshakeKey {
    fn choose_scheme(&self, offered: &[SignatureScheme]) -> Option<Box<dyn Signer>> {
        let is_offered = offered.contains(&SM2SIG_SM3);
        is_offered.then(|| Box::new(self.clone()) as _)
    }

    fn public_key(&self) -> Option<SubjectPublicKeyInfoDer<'_>> {
        Some(self.spki[..].into())
    }

    fn algorithm(&self) -> SignatureAlgorithm {
        // Only TLS 1.2 suites ask. This value, from the range for private use, matches none.
        SignatureAlgorithm::Unknown(0xff)
    }
}

impl Signer for HandshakeKey {
    fn sign(&self, message: &[u8]) -> Result<Vec<u8>, Error> {
        let signature = self.key.try_sign_with_rng(&mut getrandom::SysRng, message);
        let signature = signature.map_err(|_| Error::FailedToGetRandomBytes)?;
        Ok(signature.to_der().to_vec())
    }

    fn scheme(&self) -> SignatureScheme {
        SM2SIG_SM3
    }
}
