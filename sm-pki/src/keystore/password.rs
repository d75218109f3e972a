//! Encryption and MACs under a password: PBES2 and PBMAC1, and the older schemes of RFC 7292.

use crate::{
    error::{Context, Error, ErrorKind, Result},
    key,
    schema::{
        Algorithm, Integer, Octets, Seq, oid,
        pkcs12::{DigestInfo, MacData, PbeParameters, Pbmac1Parameters},
    },
};
use der::{Decode, Encode, asn1::AnyRef};
use hmac::{
    KeyInit, Mac, SimpleHmac,
    digest::{Digest, FixedOutputReset, block_api::BlockSizeUser},
};
use pkcs12::kdf::{Pkcs12KeyType, derive_key};
use sha1::Sha1;
use sha2::{Sha256, Sha384, Sha512};
use shangmi_sm3::Sm3;
use shangmi_sm4::cipher::{BlockModeDecrypt, KeyIvInit, block_padding::Pkcs7};
use sm_formats::{
    Buffer,
    pbes2::{Cipher, Scheme},
    pbkdf2::{Budget, Pbkdf2},
};
use subtle::ConstantTimeEq;

/// The rounds of each derivation that we write. A guess at the password can take the cheapest.
const ROUNDS: u32 = 600_000;

pub(super) struct Password<'a> {
    /// For PBKDF2.
    plain: &'a [u8],
    /// For RFC 7292's derivation: UTF-16BE and two zero bytes.
    wide: Buffer,
}

impl<'a> Password<'a> {
    pub(super) fn new(plain: &'a [u8]) -> Self {
        let mut wide = Buffer::new(Vec::with_capacity(2 * plain.len() + 2));
        match str::from_utf8(plain) {
            Ok(text) => wide.extend(text.encode_utf16().flat_map(u16::to_be_bytes)),
            // As OpenSSL does.
            Err(_) => wide.extend(plain.iter().flat_map(|&byte| [0, byte])),
        }
        wide.extend([0, 0]);
        Self { plain, wide }
    }

    /// The ways in which writers spell `plain`. BouncyCastle's empty password has no zero bytes.
    pub(super) fn spellings(plain: &'a [u8]) -> Vec<Self> {
        let wide = Buffer::default();
        let bare = plain.is_empty().then_some(Self { plain, wide });
        [Self::new(plain)].into_iter().chain(bare).collect()
    }

    /// RFC 7292, B.2. The caller has spent the rounds, so they are positive and fit.
    fn derive<D: Hash>(
        &self,
        salt: &[u8],
        rounds: u32,
        id: Pkcs12KeyType,
        len: usize,
    ) -> Result<Buffer> {
        let key = derive_key::<D>(&self.wide, salt, id, rounds as i32, len);
        key.map(Buffer::new).reading("the keystore")
    }
}

trait Hash: Digest + FixedOutputReset + BlockSizeUser {}
impl<D: Digest + FixedOutputReset + BlockSizeUser> Hash for D {}

/// A SEQUENCE that is encrypted under a password.
pub(super) struct Sealed {
    /// An AlgorithmIdentifier.
    pub(super) algorithm: Vec<u8>,
    pub(super) ciphertext: Vec<u8>,
}

enum Encryption<'a> {
    Pbes2(Scheme<'a>),
    /// SHA-1, with 3DES or with RC2 and a key of this length.
    Old {
        rc2_key_len: Option<usize>,
        salt: &'a [u8],
        rounds: u32,
    },
}

impl Sealed {
    /// PBES2 with AES-256 and SHA-256, the one form that every peer reads.
    pub(super) fn new(password: &Password<'_>, plaintext: &[u8]) -> Result<Self> {
        let (salt, iv) = (key::random::<16>()?, key::random::<16>()?);
        let scheme = Scheme {
            kdf: Pbkdf2 {
                prf: oid::HMAC_SHA256,
                salt: &salt,
                iterations: ROUNDS,
                key_len: None,
            },
            cipher: Cipher::Aes256Cbc,
            iv: &iv,
        };
        let ciphertext = scheme.encrypt(password.plain, &mut Budget::default(), plaintext);
        Ok(Self {
            algorithm: scheme.encode().map_err(Error::format)?,
            ciphertext: ciphertext.map_err(Error::format)?,
        })
    }

    pub(super) fn rounds(&self) -> Result<u32> {
        Ok(match self.encryption()? {
            Encryption::Pbes2(scheme) => scheme.kdf.iterations,
            Encryption::Old { rounds, .. } => rounds,
        })
    }

    /// The plaintext, or `None` if the password does not give a padded SEQUENCE.
    pub(super) fn open(
        &self,
        password: &Password<'_>,
        budget: &mut Budget,
    ) -> Result<Option<Buffer>> {
        let plaintext = match self.encryption()? {
            Encryption::Pbes2(scheme) => {
                match scheme.decrypt(password.plain, budget, &self.ciphertext) {
                    Err(sm_formats::Error::Decryption) => None,
                    other => Some(other.map_err(Error::format)?),
                }
            }
            Encryption::Old {
                rc2_key_len,
                salt,
                rounds,
            } => {
                budget.spend(rounds).map_err(Error::format)?;
                let derive = |id, len| password.derive::<Sha1>(salt, rounds, id, len);
                let key = derive(Pkcs12KeyType::EncryptionKey, rc2_key_len.unwrap_or(24))?;
                let iv = derive(Pkcs12KeyType::Iv, 8)?;
                match rc2_key_len {
                    Some(_) => self.decrypt::<cbc::Decryptor<rc2::Rc2>>(&key, &iv),
                    None => self.decrypt::<cbc::Decryptor<des::TdesEde3>>(&key, &iv),
                }
            }
        };
        Ok(plaintext.filter(|plaintext| Seq::from_ber(plaintext).is_ok()))
    }

    fn decrypt<M: KeyIvInit + BlockModeDecrypt>(&self, key: &[u8], iv: &[u8]) -> Option<Buffer> {
        let mut data = Buffer::new(self.ciphertext.clone());
        let len = M::new_from_slices(key, iv)
            .ok()?
            .decrypt_padded::<Pkcs7>(&mut data)
            .ok()?
            .len();
        data.truncate(len);
        Some(data)
    }

    fn encryption(&self) -> Result<Encryption<'_>> {
        let algorithm = Algorithm::from_ber(&self.algorithm).reading("the keystore")?;
        let rc2_key_len = match algorithm.oid.get() {
            Some(oid::PBE_3DES) => None,
            Some(oid::PBE_RC2_128) => Some(16),
            Some(oid::PBE_RC2_40) => Some(5),
            _ => {
                let algorithm = AnyRef::from_der(&self.algorithm).reading("the keystore")?;
                return Scheme::decode(algorithm)
                    .map(Encryption::Pbes2)
                    .map_err(Error::format);
            }
        };
        let PbeParameters { salt, rounds } =
            algorithm.parse_parameters().reading("the keystore")?;
        let (salt, rounds) = (salt.value, rounds.count().reading("the keystore")?);
        Ok(Encryption::Old {
            rc2_key_len,
            salt,
            rounds,
        })
    }
}

/// How a file's MAC is made.
pub(super) struct Integrity<'a> {
    /// Its `prf` counts only under PBMAC1.
    kdf: Pbkdf2<'a>,
    is_pbmac1: bool,
    compute: Compute<'a>,
    tag: &'a [u8],
}

/// [`Integrity::compute`], for one hash.
type Compute<'a> = fn(&Integrity<'a>, &Password<'_>, &mut Budget, &[u8]) -> Result<Vec<u8>>;

impl<'a> Integrity<'a> {
    pub(super) fn new(mac: &MacData<'a>) -> Result<Self> {
        let mut algorithm = mac.digest.algorithm;
        let is_pbmac1 = algorithm.oid.is(oid::PBMAC1);
        let kdf = if is_pbmac1 {
            let parameters: Pbmac1Parameters<'_> =
                algorithm.parse_parameters().reading("the keystore")?;
            algorithm = parameters.mac;
            let kdf = AnyRef::from_der(parameters.kdf.received).reading("the keystore")?;
            Pbkdf2::decode(kdf).map_err(Error::format)?
        } else {
            let rounds = mac
                .rounds
                .map_or(Ok(1), Integer::count)
                .reading("the keystore")?;
            Pbkdf2 {
                prf: oid::HMAC_SHA256,
                salt: mac.salt.value,
                iterations: rounds,
                key_len: None,
            }
        };
        // A short key could be guessed (RFC 9579, 9), and a long one multiplies the rounds.
        if is_pbmac1 && !matches!(kdf.key_len, Some(20..=64)) {
            return Err(ErrorKind::Malformed
                .because("the key of the keystore's MAC is not 20 to 64 bytes long"));
        }
        let compute = match algorithm.oid.get() {
            Some(oid::SHA1 | oid::HMAC_SHA1) => Self::compute::<Sha1>,
            Some(oid::SHA256 | oid::HMAC_SHA256) => Self::compute::<Sha256>,
            Some(oid::SHA384 | oid::HMAC_SHA384) => Self::compute::<Sha384>,
            Some(oid::SHA512 | oid::HMAC_SHA512) => Self::compute::<Sha512>,
            Some(oid::SM3 | oid::HMAC_SM3 | oid::HMAC_SM3_OPENSSL) => Self::compute::<Sm3>,
            _ => return Err(algorithm.unsupported("keystore's MAC")),
        };
        Ok(Self {
            kdf,
            is_pbmac1,
            compute,
            tag: mac.digest.tag.value,
        })
    }

    /// The encoded MacData for `data`, with SHA-256.
    pub(super) fn write(password: &Password<'_>, data: &[u8]) -> Result<Vec<u8>> {
        let (salt, rounds) = (key::random::<16>()?, ROUNDS.to_der().writing()?);
        let mut mac = MacData {
            digest: DigestInfo {
                algorithm: Algorithm::with_null(&oid::SHA256),
                tag: Octets::new(&[]),
            },
            salt: Octets::new(&salt),
            rounds: Some(Integer::from_der(&rounds).writing()?),
        };
        let tag =
            Integrity::new(&mac)?.compute::<Sha256>(password, &mut Budget::default(), data)?;
        mac.digest.tag = Octets::new(&tag);
        mac.to_der().writing()
    }

    pub(super) fn rounds(&self) -> u32 {
        self.kdf.iterations
    }

    pub(super) fn holds(
        &self,
        password: &Password<'_>,
        budget: &mut Budget,
        data: &[u8],
    ) -> Result<bool> {
        Ok((self.compute)(self, password, budget, data)?
            .ct_eq(self.tag)
            .into())
    }

    fn compute<D: Hash>(
        &self,
        password: &Password<'_>,
        budget: &mut Budget,
        data: &[u8],
    ) -> Result<Vec<u8>> {
        let key = if self.is_pbmac1 {
            let mut key = Buffer::new(vec![0; self.kdf.key_len.unwrap_or_default().into()]);
            self.kdf
                .derive(password.plain, budget, &mut key)
                .map_err(Error::format)?;
            key
        } else {
            budget.spend(self.rounds()).map_err(Error::format)?;
            let len = <D as Digest>::output_size();
            password.derive::<D>(self.kdf.salt, self.rounds(), Pkcs12KeyType::Mac, len)?
        };
        let mac = SimpleHmac::<D>::new_from_slice(&key).expect("HMAC takes a key of any length");
        Ok(mac.chain_update(data).finalize().into_bytes().to_vec())
    }
}
