//! PBKDF2 (RFC 8018, 5.2) with its parameters, and the limit on what one file may ask of it.

use super::{
    asn1,
    error::{Error, Result},
    oid::{self, ObjectIdentifier},
};
use alloc::vec::Vec;
use der::{
    Tag, Tagged,
    asn1::{AnyRef, Null, UintRef},
};
use pbkdf2::pbkdf2_hmac;
use shangmi_sm3::Sm3;

/// The rounds of key derivation that are left to one file, of 10,000,000 in all.
#[derive(Debug)]
pub struct Budget(u32);

impl Default for Budget {
    fn default() -> Self {
        Self(10_000_000)
    }
}

impl Budget {
    /// Takes `rounds` out of the budget, before they are run.
    ///
    /// # Errors
    ///
    /// If `rounds` is zero or more than is left.
    pub fn spend(&mut self, rounds: u32) -> Result<()> {
        let left = self.0.checked_sub(rounds).filter(|_| rounds > 0);
        self.0 = left.ok_or(Error::Iterations)?;
        Ok(())
    }
}

/// PBKDF2-params (RFC 8018, A.2).
#[derive(Clone, Copy, Debug)]
pub struct Pbkdf2<'a> {
    /// One of the `HMAC_` constants of [`oid`].
    pub prf: ObjectIdentifier,
    /// The salt.
    pub salt: &'a [u8],
    /// The count of iterations.
    pub iterations: u32,
    /// The key's length in bytes, if it is stated.
    pub key_len: Option<u8>,
}

impl<'a> Pbkdf2<'a> {
    /// Reads an AlgorithmIdentifier.
    ///
    /// # Errors
    ///
    /// If it is damaged, or names another function than PBKDF2.
    pub fn decode(algorithm: AnyRef<'a>) -> Result<Self> {
        let (default_prf, parameters) = match asn1::algorithm(algorithm)? {
            (oid::PBKDF2, parameters) => (oid::HMAC_SHA1, parameters),
            (oid::GM_PBKDF, parameters) => (oid::HMAC_SM3, parameters),
            (other, _) => return Err(Error::Unsupported(other)),
        };
        let parameters = asn1::fields(parameters)?;
        let [salt, iterations, ref optional @ ..] = parameters[..] else {
            return Err(Error::BadDer);
        };
        let (key_len, optional) = match optional {
            [len, rest @ ..] if len.tag() == Tag::Integer => (Some(asn1::decode(*len)?), rest),
            all => (None, all),
        };
        let prf = match *optional {
            [] => default_prf,
            [prf] => asn1::algorithm(prf)?.0,
            _ => return Err(Error::BadDer),
        };
        // A count that is too large for the type is past the limit, not damaged.
        asn1::decode::<UintRef<'_>>(iterations)?;
        let iterations = asn1::decode(iterations).unwrap_or(u32::MAX);
        let salt = asn1::octets(salt)?;
        Ok(Self {
            prf,
            salt,
            iterations,
            key_len,
        })
    }

    /// Writes an AlgorithmIdentifier.
    ///
    /// # Errors
    ///
    /// If the salt is too long for DER.
    pub fn encode(&self) -> Result<Vec<u8>> {
        let parameters = asn1::sequence(&[
            &asn1::element(Tag::OctetString, &[self.salt])?,
            &asn1::encode(self.iterations)?,
            &asn1::encode(self.key_len)?,
            &asn1::encode_algorithm(self.prf, &asn1::encode(Null)?)?,
        ])?;
        asn1::encode_algorithm(oid::PBKDF2, &parameters)
    }

    /// Fills `key` from `password`, at the cost of the iterations.
    ///
    /// # Errors
    ///
    /// If `budget` does not cover them, or the function is unknown.
    pub fn derive(&self, password: &[u8], budget: &mut Budget, key: &mut [u8]) -> Result<()> {
        budget.spend(self.iterations)?;
        let derive = match self.prf {
            oid::HMAC_SHA1 => pbkdf2_hmac::<sha1::Sha1>,
            oid::HMAC_SHA256 => pbkdf2_hmac::<sha2::Sha256>,
            oid::HMAC_SHA384 => pbkdf2_hmac::<sha2::Sha384>,
            oid::HMAC_SHA512 => pbkdf2_hmac::<sha2::Sha512>,
            oid::HMAC_SM3 | oid::HMAC_SM3_OPENSSL => pbkdf2_hmac::<Sm3>,
            other => return Err(Error::Unsupported(other)),
        };
        derive(password, self.salt, self.iterations, key);
        Ok(())
    }
}
