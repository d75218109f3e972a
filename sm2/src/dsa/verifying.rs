//! Verifying (GB/T 32918.2 §7.1). Every input is public, so this runs in variable time.

use super::{NOT_A_KEY, Signature, digest_to_scalar, malformed};
use crate::{
    AffinePoint, Backend, PublicKey, Scalar, Sec1Point, Sm2,
    za::{ID_TOO_LONG, za},
};
#[cfg(feature = "alloc")]
use alloc::{borrow::Cow, boxed::Box, string::String};
use elliptic_curve::{Field, sec1::ToSec1Point};
use shangmi_sm3::{Digest, Sm3};
use signature::{
    DigestVerifier, Error, MultipartVerifier, Result, Verifier, hazmat::PrehashVerifier,
};

/// A public key together with its owner's ID, ready to verify.
///
/// To check many signatures from one key, `PreparedVerifyingKey` is several times faster.
#[derive(Clone, Debug, Eq, PartialEq)]
pub struct VerifyingKey {
    public_key: PublicKey,
    za: [u8; 32],
    #[cfg(feature = "alloc")]
    id: Id,
}

/// An ID that can be lent both as text and as its exact bytes.
#[cfg(feature = "alloc")]
#[derive(Clone, Debug, Eq, PartialEq)]
struct Id {
    text: Box<str>,
    /// Present only if they are not UTF-8, and so differ from `text`.
    bytes: Option<Box<[u8]>>,
}

#[cfg(feature = "alloc")]
impl Id {
    fn new(id: &[u8]) -> Self {
        let text = String::from_utf8_lossy(id);
        Self {
            bytes: matches!(text, Cow::Owned(_)).then(|| id.into()),
            text: text.into(),
        }
    }
}

impl VerifyingKey {
    /// Binds `public_key` to the ID `distid`, which is usually [`DEFAULT_ID`](crate::DEFAULT_ID).
    ///
    /// # Errors
    ///
    /// If the ID is longer than 8,191 bytes, or the key is the identity.
    pub fn new(distid: &str, public_key: PublicKey) -> Result<Self> {
        Self::with_id_bytes(distid.as_bytes(), public_key)
    }

    /// Like [`new`](Self::new), for an ID that need not be UTF-8.
    ///
    /// # Errors
    ///
    /// As for [`new`](Self::new).
    pub fn with_id_bytes(id: &[u8], public_key: PublicKey) -> Result<Self> {
        // Checked again, since the `PublicKey` of the private key 0 holds the identity.
        Self::from_point(id, *public_key.as_affine())
    }

    /// Like [`new`](Self::new), from a compressed or uncompressed SEC1 point.
    ///
    /// # Errors
    ///
    /// As for [`new`](Self::new), and if the bytes are not a point of the curve.
    pub fn from_sec1_bytes(distid: &str, bytes: &[u8]) -> Result<Self> {
        let public_key = PublicKey::from_sec1_bytes(bytes).map_err(|_| malformed(NOT_A_KEY))?;
        Self::new(distid, public_key)
    }

    /// Like [`new`](Self::new), from a point.
    ///
    /// # Errors
    ///
    /// As for [`new`](Self::new).
    pub fn from_affine(distid: &str, affine: AffinePoint) -> Result<Self> {
        Self::from_point(distid.as_bytes(), affine)
    }

    pub(super) fn from_point(id: &[u8], point: AffinePoint) -> Result<Self> {
        Ok(Self {
            public_key: PublicKey::from_affine(point).map_err(|_| malformed(NOT_A_KEY))?,
            za: za(id, &point).ok_or_else(|| malformed(ID_TOO_LONG))?,
            #[cfg(feature = "alloc")]
            id: Id::new(id),
        })
    }

    /// The public point.
    pub fn as_affine(&self) -> &AffinePoint {
        self.public_key.as_affine()
    }

    /// The public point as 04 ‖ x ‖ y.
    #[cfg(feature = "alloc")]
    pub fn to_sec1_bytes(&self) -> Box<[u8]> {
        self.public_key.to_sec1_bytes()
    }

    /// The ID as text. Bytes that are not UTF-8 show as U+FFFD, so to make another key with the
    /// same ID, use [`id_bytes`](Self::id_bytes).
    #[cfg(feature = "alloc")]
    pub fn distid(&self) -> &str {
        &self.id.text
    }

    /// The ID, exactly as it was given.
    #[cfg(feature = "alloc")]
    pub fn id_bytes(&self) -> &[u8] {
        self.id.bytes.as_deref().unwrap_or(self.id.text.as_bytes())
    }

    /// ZA, the hash of the ID, the curve and the public key. What is signed is
    /// e = SM3(ZA ‖ message), which is also the input of the prehash traits.
    pub fn za(&self) -> [u8; 32] {
        self.za
    }

    /// e = SM3(ZA ‖ M), for M in parts.
    pub(super) fn hash_parts(&self, parts: &[&[u8]]) -> [u8; 32] {
        let mut hash = Sm3::new_with_prefix(self.za);
        parts.iter().for_each(|part| hash.update(part));
        hash.finalize().into()
    }

    /// e = SM3(ZA ‖ M), for the M that `feed` supplies.
    pub(super) fn hash_fed_by(&self, feed: impl Fn(&mut Sm3) -> Result<()>) -> Result<[u8; 32]> {
        let mut hash = Sm3::new_with_prefix(self.za);
        feed(&mut hash)?;
        Ok(hash.finalize().into())
    }
}

/// B5 to B7, where `has_x([t, s], x)` tells whether `[t]P + [s]G` has that x modulo n. A `Signature`
/// has passed B1 and B2.
pub(super) fn check_vartime(
    digest: &[u8],
    signature: &Signature,
    has_x: impl FnOnce([&Scalar; 2], &Scalar) -> bool,
) -> Result<()> {
    let (e, r, s) = (digest_to_scalar(digest)?, *signature.r, *signature.s);
    let t = r + s;
    // r = e + x1 is tested as x1 = r − e, which needs no affine point.
    let valid = !t.is_zero_vartime() && has_x([&t, &s], &(r - e));
    valid.then_some(()).ok_or_else(Error::new)
}

impl Verifier<Signature> for VerifyingKey {
    fn verify(&self, msg: &[u8], signature: &Signature) -> Result<()> {
        self.multipart_verify(&[msg], signature)
    }
}

impl MultipartVerifier<Signature> for VerifyingKey {
    fn multipart_verify(&self, msg: &[&[u8]], signature: &Signature) -> Result<()> {
        self.verify_prehash(&self.hash_parts(msg), signature)
    }
}

/// The hasher already holds ZA: feed it the message alone.
impl DigestVerifier<Sm3, Signature> for VerifyingKey {
    fn verify_digest<F: Fn(&mut Sm3) -> Result<()>>(
        &self,
        f: F,
        signature: &Signature,
    ) -> Result<()> {
        self.verify_prehash(&self.hash_fed_by(f)?, signature)
    }
}

/// Takes exactly 32 bytes as the digest e. Compute it yourself: anyone can make a signature that
/// fits some digest of their own choosing.
impl PrehashVerifier<Signature> for VerifyingKey {
    fn verify_prehash(&self, prehash: &[u8], signature: &Signature) -> Result<()> {
        check_vartime(prehash, signature, |factors, x| {
            Backend::detect().sum_has_x_mod_n_vartime(self.as_affine(), factors, x)
        })
    }
}

impl AsRef<AffinePoint> for VerifyingKey {
    fn as_ref(&self) -> &AffinePoint {
        self.as_affine()
    }
}

impl From<VerifyingKey> for PublicKey {
    fn from(key: VerifyingKey) -> Self {
        key.public_key
    }
}

impl From<&VerifyingKey> for PublicKey {
    fn from(key: &VerifyingKey) -> Self {
        key.public_key
    }
}

impl ToSec1Point<Sm2> for VerifyingKey {
    fn to_sec1_point(&self, compress: bool) -> Sec1Point {
        self.public_key.to_sec1_point(compress)
    }
}
