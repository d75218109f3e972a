//! Verifying many signatures from one key.

use super::{Signature, VerifyingKey, verifying::check_vartime};
use crate::{Backend, group::PreparedPoint};
use core::fmt;
use shangmi_sm3::Sm3;
use signature::{DigestVerifier, MultipartVerifier, Result, Verifier, hazmat::PrehashVerifier};

/// A [`VerifyingKey`] with a table of its multiples on the heap, which takes the doublings out of
/// verification. It accepts exactly the same signatures, and suits a long-lived key such as a
/// certificate authority's or a token issuer's.
///
/// ```
/// use shangmi_sm2::{
///     DEFAULT_ID, SecretKey,
///     dsa::{PreparedVerifyingKey, SigningKey, signature::{Signer, Verifier}},
///     elliptic_curve::Generate,
/// };
///
/// let issuer = SigningKey::new(DEFAULT_ID, &SecretKey::generate())?;
/// let verifier = PreparedVerifyingKey::new(issuer.verifying_key());
/// for token in [b"one", b"two"] {
///     verifier.verify(token, &issuer.sign(token))?;
/// }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct PreparedVerifyingKey {
    key: VerifyingKey,
    table: PreparedPoint,
}

impl PreparedVerifyingKey {
    /// Builds the table for `key`.
    pub fn new(key: &VerifyingKey) -> Self {
        Self {
            key: key.clone(),
            table: PreparedPoint::new(Backend::detect(), key.as_affine()),
        }
    }

    /// The key that the table was built for.
    pub fn verifying_key(&self) -> &VerifyingKey {
        &self.key
    }
}

impl Verifier<Signature> for PreparedVerifyingKey {
    fn verify(&self, msg: &[u8], signature: &Signature) -> Result<()> {
        self.multipart_verify(&[msg], signature)
    }
}

impl MultipartVerifier<Signature> for PreparedVerifyingKey {
    fn multipart_verify(&self, msg: &[&[u8]], signature: &Signature) -> Result<()> {
        self.verify_prehash(&self.key.hash_parts(msg), signature)
    }
}

/// The hasher already holds ZA: feed it the message alone.
impl DigestVerifier<Sm3, Signature> for PreparedVerifyingKey {
    fn verify_digest<F: Fn(&mut Sm3) -> Result<()>>(
        &self,
        f: F,
        signature: &Signature,
    ) -> Result<()> {
        self.verify_prehash(&self.key.hash_fed_by(f)?, signature)
    }
}

/// Takes exactly 32 bytes as the digest e, as [`VerifyingKey`] does.
impl PrehashVerifier<Signature> for PreparedVerifyingKey {
    fn verify_prehash(&self, prehash: &[u8], signature: &Signature) -> Result<()> {
        let backend = Backend::detect();
        check_vartime(prehash, signature, |[t, s], x| {
            let sum = backend.mul_prepared_add_base_vartime(&self.table, t, s);
            backend.has_x_mod_n_vartime(&sum, x)
        })
    }
}

impl fmt::Debug for PreparedVerifyingKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("PreparedVerifyingKey")
            .field("verifying_key", &self.key)
            .finish_non_exhaustive()
    }
}
