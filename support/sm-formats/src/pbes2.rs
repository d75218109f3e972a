//! PBES2 (RFC 8018, 6.2), which protects PKCS #8 files and the bags of PKCS #12.
//!
//! The `pkcs5` crate's parameter types are closed lists with neither SM4 nor HMAC-SM3, so the
//! parameters are read here. PBKDF2, the hashes and the ciphers are other crates'.

use super::{
    asn1,
    buffer::Buffer,
    error::{Error, Result},
    oid::{self, ObjectIdentifier},
    pbkdf2::{Budget, Pbkdf2},
};
use aes::{Aes128, Aes192, Aes256};
use alloc::vec::Vec;
use der::{Tag, Tagged, asn1::AnyRef};
use shangmi_sm4::{
    Gcm, Sm4CbcDec, Sm4CbcEnc, Sm4EcbDec, Sm4Gcm,
    aead::AeadInOut,
    cipher::{
        Array, BlockModeDecrypt, BlockModeEncrypt, KeyInit, KeyIvInit,
        consts::{U12, U16},
    },
};
use subtle::{Choice, ConstantTimeEq, ConstantTimeGreater};

/// The length of every cipher's block.
pub const BLOCK_LEN: usize = 16;

/// The encryption scheme under PBES2.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum Cipher {
    /// SM4 in CBC mode.
    Sm4Cbc,
    /// AES-128 in CBC mode.
    Aes128Cbc,
    /// AES-192 in CBC mode.
    Aes192Cbc,
    /// AES-256 in CBC mode.
    Aes256Cbc,
    /// SM4 in ECB mode. It is read, and never written.
    Sm4Ecb,
    /// SM4 in GCM, with a nonce of 12 bytes. It is read, and never written.
    Sm4Gcm {
        /// The length of the tag that ends the ciphertext: 12 or 16 bytes.
        tag_len: u8,
    },
}

impl Cipher {
    /// Reads an AlgorithmIdentifier as a cipher and its IV.
    fn decode(algorithm: AnyRef<'_>) -> Result<(Self, &[u8])> {
        let (oid, parameters) = asn1::algorithm(algorithm)?;
        let cbc = |cipher| match asn1::octets(parameters)? {
            iv if iv.len() == BLOCK_LEN => Ok((cipher, iv)),
            _ => Err(Error::BadDer),
        };
        match oid {
            oid::SM4_CBC => cbc(Self::Sm4Cbc),
            oid::AES128_CBC => cbc(Self::Aes128Cbc),
            oid::AES192_CBC => cbc(Self::Aes192Cbc),
            oid::AES256_CBC => cbc(Self::Aes256Cbc),
            // With no mode named, an IV tells CBC from ECB.
            oid::SM4 if parameters.tag() == Tag::OctetString => cbc(Self::Sm4Cbc),
            oid::SM4 | oid::SM4_ECB => Ok((Self::Sm4Ecb, &[])),
            // GCMParameters (RFC 5084, 3.2).
            oid::SM4_GCM => {
                let (nonce, tag_len) = match asn1::fields(parameters)?[..] {
                    [nonce] => (asn1::octets(nonce)?, 12),
                    [nonce, tag_len] => (asn1::octets(nonce)?, asn1::decode(tag_len)?),
                    _ => return Err(Error::BadDer),
                };
                match (nonce.len(), tag_len) {
                    (12, 12 | 16) => Ok((Self::Sm4Gcm { tag_len }, nonce)),
                    _ => Err(Error::Unsupported(oid)),
                }
            }
            other => Err(Error::Unsupported(other)),
        }
    }

    fn oid(self) -> ObjectIdentifier {
        match self {
            Self::Sm4Cbc => oid::SM4_CBC,
            Self::Aes128Cbc => oid::AES128_CBC,
            Self::Aes192Cbc => oid::AES192_CBC,
            Self::Aes256Cbc => oid::AES256_CBC,
            Self::Sm4Ecb => oid::SM4_ECB,
            Self::Sm4Gcm { .. } => oid::SM4_GCM,
        }
    }

    fn key_len(self) -> u8 {
        match self {
            Self::Aes192Cbc => 24,
            Self::Aes256Cbc => 32,
            _ => 16,
        }
    }
}

/// PBES2-params (RFC 8018, A.4).
#[derive(Clone, Copy, Debug)]
pub struct Scheme<'a> {
    /// How the password becomes the key.
    pub kdf: Pbkdf2<'a>,
    /// What the key is for.
    pub cipher: Cipher,
    /// The cipher's IV or nonce, if it has one.
    pub iv: &'a [u8],
}

impl<'a> Scheme<'a> {
    /// Reads an AlgorithmIdentifier.
    ///
    /// # Errors
    ///
    /// If it is damaged, or names another scheme, cipher or derivation.
    pub fn decode(algorithm: AnyRef<'a>) -> Result<Self> {
        let [kdf, cipher] = match asn1::algorithm(algorithm)? {
            (oid::PBES2 | oid::GM_PBES, parameters) => asn1::exactly(parameters)?,
            (other, _) => return Err(Error::Unsupported(other)),
        };
        let (cipher, iv) = Cipher::decode(cipher)?;
        let kdf = Pbkdf2::decode(kdf)?;
        if kdf.key_len.is_some_and(|len| len != cipher.key_len()) {
            return Err(Error::BadDer);
        }
        Ok(Self { kdf, cipher, iv })
    }

    /// Writes the AlgorithmIdentifier that goes with [`encrypt`](Self::encrypt).
    ///
    /// # Errors
    ///
    /// If the salt is too long for DER.
    pub fn encode(&self) -> Result<Vec<u8>> {
        let iv = asn1::element(Tag::OctetString, &[self.iv])?;
        let cipher = asn1::encode_algorithm(self.cipher.oid(), &iv)?;
        asn1::encode_algorithm(
            oid::PBES2,
            &asn1::sequence(&[&self.kdf.encode()?, &cipher])?,
        )
    }

    /// Pads and encrypts `plaintext`.
    ///
    /// # Errors
    ///
    /// Those of [`Pbkdf2::derive`], or unless the mode is CBC and the IV one block.
    pub fn encrypt(
        &self,
        password: &[u8],
        budget: &mut Budget,
        plaintext: &[u8],
    ) -> Result<Vec<u8>> {
        let encrypt = match self.cipher {
            Cipher::Sm4Cbc => encrypt_cbc::<Sm4CbcEnc>,
            Cipher::Aes128Cbc => encrypt_cbc::<cbc::Encryptor<Aes128>>,
            Cipher::Aes192Cbc => encrypt_cbc::<cbc::Encryptor<Aes192>>,
            Cipher::Aes256Cbc => encrypt_cbc::<cbc::Encryptor<Aes256>>,
            other => return Err(Error::Unsupported(other.oid())),
        };
        let count = BLOCK_LEN - plaintext.len() % BLOCK_LEN;
        let mut data = Buffer::new([plaintext, &[count as u8; BLOCK_LEN][..count]].concat());
        encrypt(&self.key(password, budget)?, self.iv, &mut data).ok_or(Error::BadDer)?;
        Ok(core::mem::take(&mut data))
    }

    /// Decrypts `ciphertext`, and checks its padding or tag.
    ///
    /// Padding authenticates nothing, and a caller who shows whether it was right is an oracle that
    /// decrypts. Check a MAC first, or report every fault in the plaintext as this one.
    ///
    /// # Errors
    ///
    /// Those of [`decrypt_padded`](Self::decrypt_padded), and [`Error::Decryption`].
    pub fn decrypt(
        &self,
        password: &[u8],
        budget: &mut Budget,
        ciphertext: &[u8],
    ) -> Result<Buffer> {
        let mut data = self.decrypt_padded(password, budget, ciphertext)?;
        if self.is_padded() {
            let len = unpadded_len(&data).ok_or(Error::Decryption)?;
            data.truncate(len);
        }
        Ok(data)
    }

    /// Whether the cipher pads its plaintext, as RFC 8018, 6.1.1 describes.
    pub fn is_padded(&self) -> bool {
        !matches!(self.cipher, Cipher::Sm4Gcm { .. })
    }

    /// Decrypts `ciphertext`, and checks any tag, but leaves any padding in place, unchecked.
    ///
    /// # Errors
    ///
    /// Those of [`Pbkdf2::derive`], or if the length does not fit the cipher, or the tag is wrong.
    pub fn decrypt_padded(
        &self,
        password: &[u8],
        budget: &mut Budget,
        ciphertext: &[u8],
    ) -> Result<Buffer> {
        if ciphertext.is_empty() || self.is_padded() && !ciphertext.len().is_multiple_of(BLOCK_LEN)
        {
            return Err(Error::BadDer);
        }
        let decrypt = match self.cipher {
            Cipher::Sm4Cbc => decrypt_cbc::<Sm4CbcDec>,
            Cipher::Aes128Cbc => decrypt_cbc::<cbc::Decryptor<Aes128>>,
            Cipher::Aes192Cbc => decrypt_cbc::<cbc::Decryptor<Aes192>>,
            Cipher::Aes256Cbc => decrypt_cbc::<cbc::Decryptor<Aes256>>,
            Cipher::Sm4Ecb => decrypt_ecb,
            Cipher::Sm4Gcm { tag_len: 12 } => decrypt_gcm::<Gcm<U12, U12>>,
            Cipher::Sm4Gcm { .. } => decrypt_gcm::<Sm4Gcm>,
        };
        let mut data = Buffer::new(ciphertext.to_vec());
        decrypt(&self.key(password, budget)?, self.iv, &mut data).ok_or(Error::Decryption)?;
        Ok(data)
    }

    fn key(&self, password: &[u8], budget: &mut Budget) -> Result<Buffer> {
        let mut key = Buffer::new(alloc::vec![0; self.cipher.key_len().into()]);
        self.kdf.derive(password, budget, &mut key)?;
        Ok(key)
    }
}

fn encrypt_cbc<E>(key: &[u8], iv: &[u8], data: &mut [u8]) -> Option<()>
where
    E: KeyIvInit + BlockModeEncrypt<BlockSize = U16>,
{
    let mut mode = E::new_from_slices(key, iv).ok()?;
    mode.encrypt_blocks(Array::slice_as_chunks_mut(data).0);
    Some(())
}

fn decrypt_cbc<D>(key: &[u8], iv: &[u8], data: &mut Buffer) -> Option<()>
where
    D: KeyIvInit + BlockModeDecrypt<BlockSize = U16>,
{
    let mut mode = D::new_from_slices(key, iv).ok()?;
    mode.decrypt_blocks(Array::slice_as_chunks_mut(data).0);
    Some(())
}

fn decrypt_ecb(key: &[u8], _iv: &[u8], data: &mut Buffer) -> Option<()> {
    let mut mode = Sm4EcbDec::new_from_slice(key).ok()?;
    mode.decrypt_blocks(Array::slice_as_chunks_mut(data).0);
    Some(())
}

fn decrypt_gcm<A: KeyInit + AeadInOut>(key: &[u8], nonce: &[u8], data: &mut Buffer) -> Option<()> {
    let gcm = A::new_from_slice(key).ok()?;
    gcm.decrypt_in_place(nonce.try_into().ok()?, &[], &mut **data)
        .ok()
}

/// The length of `data` without its padding, if that is sound. Every byte takes the same time.
fn unpadded_len(data: &[u8]) -> Option<usize> {
    let last: &[u8; BLOCK_LEN] = data.last_chunk()?;
    let count = last[BLOCK_LEN - 1];
    let mut is_sound: Choice = count.ct_gt(&0) & !count.ct_gt(&(BLOCK_LEN as u8));
    for (byte, place) in last.iter().rev().zip(1u8..) {
        is_sound &= place.ct_gt(&count) | byte.ct_eq(&count);
    }
    // Public: the caller is told whether the padding is sound, and then the plaintext's length.
    let count = sm_low::declassify(count * is_sound.unwrap_u8());
    (count > 0).then(|| data.len() - usize::from(count))
}
