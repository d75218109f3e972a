//! A private key that has been checked.

use super::{
    error::{self, Error, Result},
    form::Item,
    public,
};
use crate::{FieldBytes, PublicKey, Scalar, SecretKey, secret};
use elliptic_curve::{subtle::ConstantTimeEq, zeroize::Zeroizing};

/// A private key in [1, n−2], and the public key computed from it.
pub(super) struct Pair {
    pub(super) secret: SecretKey,
    pub(super) public: PublicKey,
}

impl Pair {
    /// From a big-endian number, which may have lost leading zeros or gained a sign byte.
    pub(super) fn new(number: &[u8]) -> Result<Self> {
        let (sign, digits) = number.split_at(number.len().saturating_sub(32));
        // Public: these bytes are zero in every key.
        if !secret::reveal(sign.iter().fold(0, |all, byte| all | byte).ct_eq(&0)) {
            return Err(error::OUT_OF_RANGE);
        }
        let mut bytes = Zeroizing::new(FieldBytes::default());
        bytes[32 - digits.len()..].copy_from_slice(digits);
        // Public: a key that is out of range is refused, never used.
        let d = secret::parse(&bytes).filter(|d| !secret::reveal((***d + Scalar::ONE).is_zero()));
        let d = d.ok_or(error::OUT_OF_RANGE)?;
        let public = PublicKey::from_affine(secret::public_point(&d));
        Ok(Self {
            secret: SecretKey::from(&*d),
            public: public.map_err(|_| error::OUT_OF_RANGE)?,
        })
    }

    /// Checks a key that is about to be written, so that it can be read again.
    pub(super) fn of(key: &SecretKey) -> Result<Self> {
        Self::new(&Zeroizing::new(key.to_bytes()))
    }

    /// Checks the key against any public key or certificate in its file.
    pub(super) fn matching(self, items: &[Item]) -> Result<Self> {
        if let Some(key) = public::only_key(items)? {
            self.check(&key, error::FOREIGN_CERTIFICATE)?;
        }
        Ok(self)
    }

    pub(super) fn check(&self, public: &PublicKey, otherwise: Error) -> Result<()> {
        (self.public == *public).then_some(()).ok_or(otherwise)
    }
}
