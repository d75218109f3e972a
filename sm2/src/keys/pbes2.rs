//! Encrypted PKCS #8 (RFC 5958) under PBES2 (RFC 8018).
//!
//! The `pkcs5` crate's parameter types are closed lists with neither SM4 nor HMAC-SM3, so the
//! parameters are read here. PBKDF2, the hashes, AES and its CBC are other crates'.

use super::{
    Buffer, Error, Result,
    asn1::{self, oid},
    error::{self, Detail},
    private::Pair,
};
use crate::{SecretKey, pkcs8::EncodePrivateKey, secret};
use aes::{Aes128, Aes192, Aes256};
use alloc::{string::String, vec::Vec};
use der::{
    Tag, Tagged,
    asn1::{AnyRef, Null, ObjectIdentifier, UintRef},
    pem::LineEnding,
};
use elliptic_curve::{rand_core::TryCryptoRng, subtle::ConstantTimeEq, zeroize::Zeroizing};
use pbkdf2::pbkdf2_hmac;
use shangmi_sm3::Sm3;
use shangmi_sm4::{
    Sm4CbcDec, Sm4CbcEnc,
    cipher::{Array, BlockModeDecrypt, BlockModeEncrypt, KeyIvInit, consts::U16},
};

const MAX_ITERATIONS: u32 = 10_000_000;
const BLOCK_LEN: usize = 16;

const PBES2: ObjectIdentifier = oid("1.2.840.113549.1.5.13");
const PBKDF2: ObjectIdentifier = oid("1.2.840.113549.1.5.12");
const HMAC_SHA1: ObjectIdentifier = oid("1.2.840.113549.2.7");
const HMAC_SHA256: ObjectIdentifier = oid("1.2.840.113549.2.9");
const HMAC_SHA384: ObjectIdentifier = oid("1.2.840.113549.2.10");
const HMAC_SHA512: ObjectIdentifier = oid("1.2.840.113549.2.11");
const HMAC_SM3: ObjectIdentifier = oid("1.2.156.10197.1.401.2");
const HMAC_SM3_OPENSSL: ObjectIdentifier = oid("1.2.156.10197.1.401.3.1");

// GM/T 0091's names for the same two schemes. Its default hash is SM3.
const GM_PBES: ObjectIdentifier = oid("1.2.156.10197.6.4.1.5.2");
const GM_PBKDF: ObjectIdentifier = oid("1.2.156.10197.6.4.1.5.1");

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
    der::pem::encode_string("ENCRYPTED PRIVATE KEY", LineEnding::LF, &der)
        .map_err(|_| error::BAD_DER)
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
        prf: protection.prf.oid(),
        salt,
        iterations: protection.iterations,
        cipher: protection.cipher,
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
    let pkcs8 = pkcs8.as_bytes();
    let padding = BLOCK_LEN - pkcs8.len() % BLOCK_LEN;
    let mut data = Buffer::new([pkcs8, &[padding as u8; BLOCK_LEN][..padding]].concat());
    scheme.apply(Direction::Encrypt, password, &mut data)?;
    asn1::sequence(&[
        &scheme.encode()?,
        &asn1::element(Tag::OctetString, &[&data])?,
    ])
}

/// The plaintext of an EncryptedPrivateKeyInfo, with its padding.
pub(super) fn decrypt(der: &[u8], password: Option<&[u8]>) -> Result<Buffer> {
    let [algorithm, data] = asn1::exactly(asn1::parse(der)?)?;
    let scheme = Scheme::decode(algorithm)?;
    let mut data = Buffer::new(asn1::octets(data)?.to_vec());
    if data.is_empty() || !data.len().is_multiple_of(BLOCK_LEN) {
        return Err(error::BAD_DER);
    }
    scheme.apply(
        Direction::Decrypt,
        password.ok_or(error::NO_PASSWORD)?,
        &mut data,
    )?;
    Ok(data)
}

/// The PKCS #8 structure in `plaintext`.
pub(super) fn unpad(plaintext: &[u8]) -> Result<&[u8]> {
    // The structure's header gives its length, so no branch depends on the last block's bytes.
    let (pkcs8, padding) = asn1::split_first(plaintext)?;
    let count = BLOCK_LEN - pkcs8.len() % BLOCK_LEN;
    // Public: the caller is told whether the password is right.
    let is_padded = secret::reveal(padding.ct_eq(&[count as u8; BLOCK_LEN][..count]));
    is_padded.then_some(pkcs8).ok_or(error::WRONG_PASSWORD)
}

/// PBES2-params, with PBKDF2-params inside.
struct Scheme<'a> {
    prf: ObjectIdentifier,
    salt: &'a [u8],
    iterations: u32,
    cipher: Cipher,
    iv: &'a [u8; BLOCK_LEN],
}

impl<'a> Scheme<'a> {
    fn decode(algorithm: AnyRef<'a>) -> Result<Self> {
        let [kdf, cipher] = match asn1::algorithm(algorithm)? {
            (PBES2 | GM_PBES, parameters) => asn1::exactly(parameters)?,
            (other, _) => return Err(unsupported(other)),
        };
        let (cipher, iv) = asn1::algorithm(cipher)?;
        let cipher = Cipher::from_oid(cipher)?;
        let iv = asn1::octets(iv)?.try_into().map_err(|_| error::BAD_DER)?;

        let (default_prf, parameters) = match asn1::algorithm(kdf)? {
            (PBKDF2, parameters) => (HMAC_SHA1, parameters),
            (GM_PBKDF, parameters) => (HMAC_SM3, parameters),
            (other, _) => return Err(unsupported(other)),
        };
        let parameters = asn1::fields(parameters)?;
        let [salt, iterations, ref optional @ ..] = parameters[..] else {
            return Err(error::BAD_DER);
        };
        let optional = match optional {
            [key_len, rest @ ..] if key_len.tag() == Tag::Integer => {
                let fits = usize::from(asn1::decode::<u8>(*key_len)?) == cipher.key_len();
                fits.then_some(rest).ok_or(error::BAD_DER)?
            }
            all => all,
        };
        let prf = match *optional {
            [] => default_prf,
            [prf] => asn1::algorithm(prf)?.0,
            _ => return Err(error::BAD_DER),
        };
        // A count that is too large for the type is past the limit, not damaged.
        asn1::decode::<UintRef<'_>>(iterations)?;
        let iterations = asn1::decode(iterations).unwrap_or(u32::MAX);
        let salt = asn1::octets(salt)?;
        Ok(Self {
            prf,
            salt,
            iterations,
            cipher,
            iv,
        })
    }

    fn encode(&self) -> Result<Vec<u8>> {
        let algorithm = |oid: ObjectIdentifier, parameters: &[u8]| {
            asn1::sequence(&[&asn1::encode(oid)?, parameters])
        };
        let kdf = asn1::sequence(&[
            &asn1::element(Tag::OctetString, &[self.salt])?,
            &asn1::encode(self.iterations)?,
            &algorithm(self.prf, &asn1::encode(Null)?)?,
        ])?;
        let iv = asn1::element(Tag::OctetString, &[self.iv])?;
        let [kdf, cipher] = [algorithm(PBKDF2, &kdf)?, algorithm(self.cipher.oid(), &iv)?];
        algorithm(PBES2, &asn1::sequence(&[&kdf, &cipher])?)
    }

    /// Derives the key, and runs CBC over `data`, which is whole blocks.
    fn apply(&self, direction: Direction, password: &[u8], data: &mut [u8]) -> Result<()> {
        if !(1..=MAX_ITERATIONS).contains(&self.iterations) {
            return Err(error::ITERATIONS);
        }
        let derive = match self.prf {
            HMAC_SHA1 => pbkdf2_hmac::<sha1::Sha1>,
            HMAC_SHA256 => pbkdf2_hmac::<sha2::Sha256>,
            HMAC_SHA384 => pbkdf2_hmac::<sha2::Sha384>,
            HMAC_SHA512 => pbkdf2_hmac::<sha2::Sha512>,
            HMAC_SM3 | HMAC_SM3_OPENSSL => pbkdf2_hmac::<Sm3>,
            other => return Err(unsupported(other)),
        };
        let run = match self.cipher {
            Cipher::Sm4Cbc => run_cbc::<Sm4CbcEnc, Sm4CbcDec>,
            Cipher::Aes128Cbc => run_cbc::<cbc::Encryptor<Aes128>, cbc::Decryptor<Aes128>>,
            Cipher::Aes192Cbc => run_cbc::<cbc::Encryptor<Aes192>, cbc::Decryptor<Aes192>>,
            Cipher::Aes256Cbc => run_cbc::<cbc::Encryptor<Aes256>, cbc::Decryptor<Aes256>>,
        };
        let mut key = Zeroizing::new([0; 32]);
        let key = &mut key[..self.cipher.key_len()];
        derive(password, self.salt, self.iterations, key);
        run(direction, key, self.iv, data).ok_or(error::BAD_DER)
    }
}

#[derive(Clone, Copy)]
enum Direction {
    Encrypt,
    Decrypt,
}

fn run_cbc<E, D>(direction: Direction, key: &[u8], iv: &[u8], data: &mut [u8]) -> Option<()>
where
    E: KeyIvInit + BlockModeEncrypt<BlockSize = U16>,
    D: KeyIvInit + BlockModeDecrypt<BlockSize = U16>,
{
    let (blocks, _) = Array::slice_as_chunks_mut(data);
    match direction {
        Direction::Encrypt => E::new_from_slices(key, iv).ok()?.encrypt_blocks(blocks),
        Direction::Decrypt => D::new_from_slices(key, iv).ok()?.decrypt_blocks(blocks),
    }
    Some(())
}

impl Cipher {
    fn oid(self) -> ObjectIdentifier {
        match self {
            Self::Sm4Cbc => const { oid("1.2.156.10197.1.104.2") },
            Self::Aes128Cbc => const { oid("2.16.840.1.101.3.4.1.2") },
            Self::Aes192Cbc => const { oid("2.16.840.1.101.3.4.1.22") },
            Self::Aes256Cbc => const { oid("2.16.840.1.101.3.4.1.42") },
        }
    }

    fn from_oid(oid: ObjectIdentifier) -> Result<Self> {
        let all = [
            Self::Sm4Cbc,
            Self::Aes128Cbc,
            Self::Aes192Cbc,
            Self::Aes256Cbc,
        ];
        all.into_iter()
            .find(|cipher| cipher.oid() == oid)
            .ok_or(unsupported(oid))
    }

    fn key_len(self) -> usize {
        match self {
            Self::Sm4Cbc | Self::Aes128Cbc => 16,
            Self::Aes192Cbc => 24,
            Self::Aes256Cbc => 32,
        }
    }
}

impl Prf {
    fn oid(self) -> ObjectIdentifier {
        match self {
            Self::HmacSha256 => HMAC_SHA256,
            Self::HmacSm3 => HMAC_SM3,
            Self::HmacSm3OpenSsl => HMAC_SM3_OPENSSL,
        }
    }
}

fn unsupported(oid: ObjectIdentifier) -> Error {
    error::OTHER_ENCRYPTION.with(Detail::Oid(oid))
}
