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
use der::{Tag, asn1::AnyRef};
use shangmi_sm4::{
    Sm4CbcDec, Sm4CbcEnc,
    cipher::{Array, BlockModeDecrypt, BlockModeEncrypt, KeyIvInit, consts::U16},
};
use zeroize::Zeroizing;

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
}

impl Cipher {
    const ALL: [Self; 4] = [
        Self::Sm4Cbc,
        Self::Aes128Cbc,
        Self::Aes192Cbc,
        Self::Aes256Cbc,
    ];

    fn oid(self) -> ObjectIdentifier {
        match self {
            Self::Sm4Cbc => oid::SM4_CBC,
            Self::Aes128Cbc => oid::AES128_CBC,
            Self::Aes192Cbc => oid::AES192_CBC,
            Self::Aes256Cbc => oid::AES256_CBC,
        }
    }

    fn key_len(self) -> u8 {
        match self {
            Self::Sm4Cbc | Self::Aes128Cbc => 16,
            Self::Aes192Cbc => 24,
            Self::Aes256Cbc => 32,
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
    /// The cipher's IV.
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
        let (oid, parameters) = asn1::algorithm(cipher)?;
        let cipher = Cipher::ALL.into_iter().find(|cipher| cipher.oid() == oid);
        let cipher = cipher.ok_or(Error::Unsupported(oid))?;
        let iv = asn1::octets(parameters)?;
        let kdf = Pbkdf2::decode(kdf)?;
        if iv.len() != BLOCK_LEN || kdf.key_len.is_some_and(|len| len != cipher.key_len()) {
            return Err(Error::BadDer);
        }
        Ok(Self { kdf, cipher, iv })
    }

    /// Writes an AlgorithmIdentifier.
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
    /// Those of [`Pbkdf2::derive`], or if the IV does not fit the cipher.
    pub fn encrypt(
        &self,
        password: &[u8],
        budget: &mut Budget,
        plaintext: &[u8],
    ) -> Result<Vec<u8>> {
        let count = BLOCK_LEN - plaintext.len() % BLOCK_LEN;
        let mut data = Buffer::new([plaintext, &[count as u8; BLOCK_LEN][..count]].concat());
        self.apply(Direction::Encrypt, password, budget, &mut data)?;
        Ok(core::mem::take(&mut data))
    }

    /// Decrypts `ciphertext`, and leaves the padding on it, unchecked.
    ///
    /// # Errors
    ///
    /// Those of [`Pbkdf2::derive`], or unless `ciphertext` is whole blocks.
    pub fn decrypt_padded(
        &self,
        password: &[u8],
        budget: &mut Budget,
        ciphertext: &[u8],
    ) -> Result<Buffer> {
        if ciphertext.is_empty() || !ciphertext.len().is_multiple_of(BLOCK_LEN) {
            return Err(Error::BadDer);
        }
        let mut data = Buffer::new(ciphertext.to_vec());
        self.apply(Direction::Decrypt, password, budget, &mut data)?;
        Ok(data)
    }

    /// Derives the key, and runs CBC over `data`, which is whole blocks.
    fn apply(
        &self,
        direction: Direction,
        password: &[u8],
        budget: &mut Budget,
        data: &mut [u8],
    ) -> Result<()> {
        let run = match self.cipher {
            Cipher::Sm4Cbc => run_cbc::<Sm4CbcEnc, Sm4CbcDec>,
            Cipher::Aes128Cbc => run_cbc::<cbc::Encryptor<Aes128>, cbc::Decryptor<Aes128>>,
            Cipher::Aes192Cbc => run_cbc::<cbc::Encryptor<Aes192>, cbc::Decryptor<Aes192>>,
            Cipher::Aes256Cbc => run_cbc::<cbc::Encryptor<Aes256>, cbc::Decryptor<Aes256>>,
        };
        let mut key = Zeroizing::new([0; 32]);
        let key = &mut key[..self.cipher.key_len().into()];
        self.kdf.derive(password, budget, key)?;
        run(direction, key, self.iv, data).ok_or(Error::BadDer)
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
