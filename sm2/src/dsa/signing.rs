//! Signing (GB/T 32918.2 §6.1).

use super::{
    Signature, VerifyingKey, digest_to_scalar, malformed,
    nonce::{NonceKey, Nonces},
};
use crate::{
    Backend, FieldBytes, NonZeroScalar, Scalar, SecretKey,
    secret::{self, MAX_DRAWS, reveal},
    stack,
};
use core::fmt;
use elliptic_curve::{
    Field, PrimeField,
    ops::Reduce,
    point::AffineCoordinates,
    subtle::{Choice, ConstantTimeEq},
    zeroize::{ZeroizeOnDrop, Zeroizing},
};
use shangmi_sm3::Sm3;
use signature::{
    DigestSigner, Error, KeypairRef, MultipartSigner, RandomizedDigestSigner,
    RandomizedMultipartSigner, RandomizedSigner, Result, Signer,
    hazmat::{PrehashSigner, RandomizedPrehashSigner},
    rand_core::TryCryptoRng,
};
use sm_low::declassify;

/// A private key together with its owner's ID, ready to sign. It is wiped on drop.
///
/// Making one costs more than a signature, so keep it for as long as you sign with it.
#[derive(Clone)]
pub struct SigningKey {
    d: Zeroizing<NonZeroScalar>,
    /// (1 + d)⁻¹.
    inverse: Zeroizing<Scalar>,
    pub(super) nonce_key: NonceKey,
    verifying_key: VerifyingKey,
}

impl SigningKey {
    /// Binds `secret_key` to the ID `distid`, which is usually [`DEFAULT_ID`](crate::DEFAULT_ID).
    ///
    /// # Errors
    ///
    /// If the ID is longer than 8,191 bytes, or the key is outside [1, n−2].
    pub fn new(distid: &str, secret_key: &SecretKey) -> Result<Self> {
        Self::with_id_bytes(distid.as_bytes(), secret_key)
    }

    /// Like [`new`](Self::new), for an ID that need not be UTF-8.
    ///
    /// # Errors
    ///
    /// As for [`new`](Self::new).
    pub fn with_id_bytes(id: &[u8], secret_key: &SecretKey) -> Result<Self> {
        Self::build(id, || secret::scalar_of(secret_key))
    }

    /// Like [`new`](Self::new), from a big-endian private key.
    ///
    /// # Errors
    ///
    /// As for [`new`](Self::new).
    pub fn from_bytes(distid: &str, bytes: &FieldBytes) -> Result<Self> {
        Self::build(distid.as_bytes(), || secret::parse(bytes))
    }

    /// Like [`from_bytes`](Self::from_bytes), from a slice.
    ///
    /// # Errors
    ///
    /// As for [`new`](Self::new), and if the slice is not 32 bytes long.
    pub fn from_slice(distid: &str, slice: &[u8]) -> Result<Self> {
        let bytes = slice.try_into();
        let bytes = bytes.map_err(|_| malformed("the private key is not 32 bytes long"))?;
        Self::from_bytes(distid, bytes)
    }

    /// Like [`new`](Self::new), from a scalar.
    ///
    /// # Errors
    ///
    /// As for [`new`](Self::new).
    pub fn from_nonzero_scalar(distid: &str, secret_scalar: NonZeroScalar) -> Result<Self> {
        Self::build(distid.as_bytes(), || Some(secret_scalar.into()))
    }

    fn build(id: &[u8], read: impl FnOnce() -> Option<Zeroizing<NonZeroScalar>>) -> Result<Self> {
        stack::wiped(|| {
            let d = read().ok_or_else(key_out_of_range)?;
            let inverse = Field::invert(&(Scalar::ONE + **d));
            // Public: d = n−1 is refused.
            if reveal(inverse.is_none()) {
                return Err(key_out_of_range());
            }
            Ok(Self {
                inverse: inverse.unwrap_or(Scalar::ZERO).into(),
                verifying_key: VerifyingKey::from_point(id, secret::public_point(&d))?,
                nonce_key: NonceKey::new(&Zeroizing::new(d.to_repr()).0),
                d,
            })
        })
    }

    /// The private key, big-endian. Wiping this copy is up to the caller.
    pub fn to_bytes(&self) -> FieldBytes {
        self.d.to_repr()
    }

    /// The private key.
    pub fn as_nonzero_scalar(&self) -> &NonZeroScalar {
        &self.d
    }

    /// The key that verifies this key's signatures.
    pub fn verifying_key(&self) -> &VerifyingKey {
        &self.verifying_key
    }

    /// The ID as text: see [`VerifyingKey::distid`].
    #[cfg(feature = "alloc")]
    pub fn distid(&self) -> &str {
        self.verifying_key.distid()
    }

    /// The ID, exactly as it was given.
    #[cfg(feature = "alloc")]
    pub fn id_bytes(&self) -> &[u8] {
        self.verifying_key.id_bytes()
    }

    /// ZA, which is hashed before every message: see [`VerifyingKey::za`].
    pub fn za(&self) -> [u8; 32] {
        self.verifying_key.za()
    }

    /// A3 to A7 for the digest e, with `extra` mixed into the nonce.
    fn sign_with_extra(&self, digest: &[u8], extra: &[u8]) -> Result<Signature> {
        let e = digest_to_scalar(digest)?;
        stack::wiped(|| {
            let x = Zeroizing::new(self.to_bytes());
            let mut nonces = Nonces::new(&self.nonce_key, &x.0, &e.to_repr().0, extra);
            (0..MAX_DRAWS)
                .find_map(|_| {
                    let k = secret::parse(nonces.next_candidate().into())?;
                    self.try_nonce(&e, &k)
                })
                .ok_or_else(Error::new)
        })
    }

    /// A4 to A7, or `None` where the standard goes back for another k.
    fn try_nonce(&self, e: &Scalar, k: &Scalar) -> Option<Signature> {
        self.finish(e, k, &Backend::detect().mul_base_affine(k).x())
    }

    /// A5 to A7, given the x of `[k]G`.
    pub(super) fn finish(&self, e: &Scalar, k: &Scalar, x1: &FieldBytes) -> Option<Signature> {
        let r = *e + Scalar::reduce(x1);
        // s = (1 + d)⁻¹(k − rd) = (1 + d)⁻¹(k + r) − r.
        let k_plus_r = Zeroizing::new(*k + r);
        let s = *self.inverse * *k_plus_r - r;
        // Public: a rejected nonce is never used.
        if reveal(k.is_zero() | r.is_zero() | k_plus_r.is_zero() | s.is_zero()) {
            return None;
        }
        // Public: r and s are the signature.
        let [r, s] = declassify([r, s]).map(|x| NonZeroScalar::new(x).into_option());
        Some(Signature { r: r?, s: s? })
    }
}

fn key_out_of_range() -> Error {
    malformed("the private key is outside [1, n-2]")
}

impl Signer<Signature> for SigningKey {
    fn try_sign(&self, msg: &[u8]) -> Result<Signature> {
        self.try_multipart_sign(&[msg])
    }
}

impl MultipartSigner<Signature> for SigningKey {
    fn try_multipart_sign(&self, msg: &[&[u8]]) -> Result<Signature> {
        self.sign_prehash(&self.verifying_key.hash_parts(msg))
    }
}

/// The hasher already holds ZA: feed it the message alone.
impl DigestSigner<Sm3, Signature> for SigningKey {
    fn try_sign_digest<F: Fn(&mut Sm3) -> Result<()>>(&self, f: F) -> Result<Signature> {
        self.sign_prehash(&self.verifying_key.hash_fed_by(f)?)
    }
}

/// Signs exactly 32 bytes as the digest e. Nothing is hashed, so the ID plays no part.
impl PrehashSigner<Signature> for SigningKey {
    fn sign_prehash(&self, prehash: &[u8]) -> Result<Signature> {
        self.sign_with_extra(prehash, &[])
    }
}

impl RandomizedSigner<Signature> for SigningKey {
    fn try_sign_with_rng<R: TryCryptoRng + ?Sized>(
        &self,
        rng: &mut R,
        msg: &[u8],
    ) -> Result<Signature> {
        self.try_multipart_sign_with_rng(rng, &[msg])
    }
}

impl RandomizedMultipartSigner<Signature> for SigningKey {
    fn try_multipart_sign_with_rng<R: TryCryptoRng + ?Sized>(
        &self,
        rng: &mut R,
        msg: &[&[u8]],
    ) -> Result<Signature> {
        self.sign_prehash_with_rng(rng, &self.verifying_key.hash_parts(msg))
    }
}

impl RandomizedDigestSigner<Sm3, Signature> for SigningKey {
    fn try_sign_digest_with_rng<R: TryCryptoRng + ?Sized, F: Fn(&mut Sm3) -> Result<()>>(
        &self,
        rng: &mut R,
        f: F,
    ) -> Result<Signature> {
        self.sign_prehash_with_rng(rng, &self.verifying_key.hash_fed_by(f)?)
    }
}

impl RandomizedPrehashSigner<Signature> for SigningKey {
    fn sign_prehash_with_rng<R: TryCryptoRng + ?Sized>(
        &self,
        rng: &mut R,
        prehash: &[u8],
    ) -> Result<Signature> {
        let mut extra = Zeroizing::new([0; 32]);
        rng.try_fill_bytes(&mut *extra)
            .map_err(|_| malformed("the random number generator failed"))?;
        self.sign_with_extra(prehash, &*extra)
    }
}

impl AsRef<VerifyingKey> for SigningKey {
    fn as_ref(&self) -> &VerifyingKey {
        &self.verifying_key
    }
}

impl KeypairRef for SigningKey {
    type VerifyingKey = VerifyingKey;
}

/// Compares the private keys, and not the IDs.
impl ConstantTimeEq for SigningKey {
    fn ct_eq(&self, other: &Self) -> Choice {
        self.d.ct_eq(&other.d)
    }
}

/// Compares the private keys in constant time, and not the IDs.
impl PartialEq for SigningKey {
    fn eq(&self, other: &Self) -> bool {
        self.ct_eq(other).into()
    }
}

impl Eq for SigningKey {}

impl ZeroizeOnDrop for SigningKey {}

impl fmt::Debug for SigningKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SigningKey")
            .field("verifying_key", &self.verifying_key)
            .finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::internal::with_backend;

    #[test]
    fn fixed_nonces_give_the_published_signatures() {
        let mut cases = testkit::cases(include_str!("../../tests/vectors/sm2_sign.json"));
        cases.retain(|case| case.has("k"));
        assert!(cases.iter().any(|case| case.id().starts_with("std-")));
        for case in cases {
            let key = SigningKey::from_slice("", &case.bytes("private_key")).unwrap();
            let [e, k] = ["digest", "k"].map(|f| digest_to_scalar(&case.bytes(f)).unwrap());
            let expected = match case.text("encoding") {
                "der" => Signature::from_der(&case.bytes("signature")),
                _ => Signature::from_slice(&case.bytes("signature")),
            };
            let expected = Some(expected.unwrap());
            for backend in Backend::available() {
                let signature = with_backend(backend, || key.try_nonce(&e, &k));
                assert_eq!(signature, expected, "{}", case.id());
            }
        }
    }

    #[test]
    fn a_nonce_that_zeroes_r_or_s_or_their_sum_is_rejected() {
        let (backend, d, k) = (Backend::detect(), Scalar::from(2u64), Scalar::from(6u64));
        let key = SigningKey::from_bytes("", &d.to_repr()).unwrap();
        let x1 = Scalar::reduce(&backend.mul_base_affine(&k).x());
        let sign_with_r = |r: Scalar| key.try_nonce(&(r - x1), &k);
        assert!(sign_with_r(Scalar::ONE).is_some());
        // r = 0, r + k = n, and k = rd.
        for r in [Scalar::ZERO, -k, Scalar::from(3u64)] {
            assert_eq!(sign_with_r(r), None);
        }
    }
}
