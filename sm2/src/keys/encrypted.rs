//! Encrypted PKCS #8 (RFC 5958) under PBES2 (RFC 8018).

use super::{
    advice,
    error::{self, Result},
    pair::Pair,
};
use crate::{SecretKey, pkcs8::EncodePrivateKey, secret};
use alloc::{string::String, vec::Vec};
use der::{Tag, asn1::ObjectIdentifier};
use elliptic_curve::{rand_core::TryCryptoRng, subtle::ConstantTimeEq};
use sm_formats::{
    Buffer, asn1, oid,
    pbes2::{self, BLOCK_LEN, Scheme},
    pbkdf2::{Budget, Pbkdf2},
    pem,
};

/// The cipher that protects a key file.
#[derive(Clone, Copy, Debug, Default, Eq, PartialEq)]
#[non_exhaustive]
pub enum Cipher {
    /// SM4 in CBC mode.
    #[default]
    Sm4Cbc,
    /// AES-128 in CBC mode.
    Aes128Cbc,
    /// AES-192 in CBC mode.
    Aes192Cbc,
    /// AES-256 in CBC mode.
    Aes256Cbc,
}

/// The function with which PBKDF2 turns the password into the cipher's key.
#[derive(Clone, Copy, Debug, Default, Eq, PartialEq)]
#[non_exhaustive]
pub enum Prf {
    /// HMAC-SHA256, which OpenSSL, BouncyCastle and gmsm all read.
    #[default]
    HmacSha256,
    /// HMAC-SM3 under OID 1.2.156.10197.1.401.2, which BouncyCastle and gmsm read.
    HmacSm3,
    /// HMAC-SM3 under OID 1.2.156.10197.1.401.3.1, which OpenSSL 4 reads.
    HmacSm3OpenSsl,
}

/// How to encrypt a key file. The default is SM4-CBC, HMAC-SHA256 and 600,000 iterations.
///
/// ```
/// use shangmi_sm2::keys::{Cipher, Prf, Protection};
///
/// let all_shangmi = Protection::default().with_prf(Prf::HmacSm3);
/// let no_shangmi = Protection::default().with_cipher(Cipher::Aes256Cbc);
/// ```
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
#[must_use]
pub struct Protection {
    cipher: Cipher,
    prf: Prf,
    iterations: u32,
}

impl Default for Protection {
    fn default() -> Self {
        Self {
            cipher: Cipher::default(),
            prf: Prf::default(),
            iterations: 600_000,
        }
    }
}

impl Protection {
    /// Sets the cipher.
    pub fn with_cipher(self, cipher: Cipher) -> Self {
        Self { cipher, ..self }
    }

    /// Sets PBKDF2's function.
    pub fn with_prf(self, prf: Prf) -> Self {
        Self { prf, ..self }
    }

    /// Sets PBKDF2's iterations, from 1 to 10,000,000. Fewer make the password cheaper to guess.
    pub fn with_iterations(self, iterations: u32) -> Self {
        Self { iterations, ..self }
    }
}

/// Writes `key` as encrypted PKCS #8, in a PEM block labelled `ENCRYPTED PRIVATE KEY`.
///
/// # Errors
///
/// Those of [`write_encrypted_der`].
///
/// # Examples
///
/// ```
/// use shangmi_sm2::{generate_secret_key, keys::{self, Protection}};
///
/// let mut rng = getrandom::SysRng;
/// let key = generate_secret_key(&mut rng)?;
/// let protection = Protection::default();
/// # let protection = protection.with_iterations(10);
/// let pem = keys::write_encrypted_pem(&mut rng, &key, b"a long passphrase", protection)?;
/// assert_eq!(keys::read_secret_key(pem.as_bytes(), Some(b"a long passphrase"))?, key);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn write_encrypted_pem<R: TryCryptoRng + ?Sized>(
    rng: &mut R,
    key: &SecretKey,
    password: &[u8],
    protection: Protection,
) -> Result<String> {
    let der = write_encrypted_der(rng, key, password, protection)?;
    Ok(pem::encode("ENCRYPTED PRIVATE KEY", &der)?)
}

/// Writes `key` as encrypted PKCS #8, in DER.
///
/// # Errors
///
/// If `rng` fails, `key` is not in [1, n−2], `password` is empty, or the iterations are out of bounds.
pub fn write_encrypted_der<R: TryCryptoRng + ?Sized>(
    rng: &mut R,
    key: &SecretKey,
    password: &[u8],
    protection: Protection,
) -> Result<Vec<u8>> {
    let mut random = [[0; BLOCK_LEN]; 2];
    rng.try_fill_bytes(random.as_flattened_mut())
        .map_err(|_| error::RNG)?;
    let [salt, iv] = &random;
    let scheme = Scheme {
        kdf: Pbkdf2 {
            prf: protection.prf.oid(),
            salt,
            iterations: protection.iterations,
            key_len: None,
        },
        cipher: protection.cipher.into_pbes2(),
        iv,
    };
    encrypt(&scheme, key, password)
}

fn encrypt(scheme: &Scheme<'_>, key: &SecretKey, password: &[u8]) -> Result<Vec<u8>> {
    if password.is_empty() {
        return Err(error::EMPTY_PASSWORD);
    }
    let pkcs8 = Pair::of(key)?
        .secret
        .to_pkcs8_der()
        .map_err(|_| error::BAD_DER)?;
    let data = scheme.encrypt(password, &mut Budget::default(), pkcs8.as_bytes())?;
    let data = asn1::element(Tag::OctetString, &[&data])?;
    Ok(asn1::sequence(&[&scheme.encode()?, &data])?)
}

/// The plaintext of an EncryptedPrivateKeyInfo, not yet checked.
pub(super) struct Plaintext {
    pub(super) bytes: Buffer,
    is_padded: bool,
}

impl Plaintext {
    pub(super) fn decrypt(der: &[u8], password: Option<&[u8]>) -> Result<Self> {
        let [algorithm, data] = asn1::exactly(asn1::parse(der)?)?;
        let explain = |cause| match cause {
            sm_formats::Error::Unsupported(oid) => advice::about_encryption(algorithm, oid),
            cause => cause.into(),
        };
        let (scheme, data) = (
            Scheme::decode(algorithm).map_err(explain)?,
            asn1::octets(data)?,
        );
        let password = password.ok_or(error::NO_PASSWORD)?;
        let bytes = scheme.decrypt_padded(password, &mut Budget::default(), data);
        Ok(Self {
            bytes: bytes.map_err(explain)?,
            is_padded: scheme.is_padded(),
        })
    }

    /// The PKCS #8 structure, without any padding.
    pub(super) fn pkcs8(&self) -> Result<&[u8]> {
        // The structure's header gives its length, so no branch depends on the last block's bytes.
        let (pkcs8, padding) = asn1::split_first(&self.bytes)?;
        let count = usize::from(self.is_padded) * (BLOCK_LEN - pkcs8.len() % BLOCK_LEN);
        // Public: the caller is told whether the password is right.
        let is_sound = secret::reveal(padding.ct_eq(&[count as u8; BLOCK_LEN][..count]));
        is_sound.then_some(pkcs8).ok_or(error::WRONG_PASSWORD)
    }
}

impl Cipher {
    fn into_pbes2(self) -> pbes2::Cipher {
        match self {
            Self::Sm4Cbc => pbes2::Cipher::Sm4Cbc,
            Self::Aes128Cbc => pbes2::Cipher::Aes128Cbc,
            Self::Aes192Cbc => pbes2::Cipher::Aes192Cbc,
            Self::Aes256Cbc => pbes2::Cipher::Aes256Cbc,
        }
    }
}

impl Prf {
    fn oid(self) -> ObjectIdentifier {
        match self {
            Self::HmacSha256 => oid::HMAC_SHA256,
            Self::HmacSm3 => oid::HMAC_SM3,
            Self::HmacSm3OpenSsl => oid::HMAC_SM3_OPENSSL,
        }
    }
}
