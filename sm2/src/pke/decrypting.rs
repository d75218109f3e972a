//! The recipient's side.

#[cfg(feature = "alloc")]
use super::C1Form;
use super::{
    Cipher, EncryptingKey, Error, Format, Mode,
    format::Parts,
    kdf::PlainKdf,
    session::{Session, shared_point},
};
use crate::{AffinePoint, FieldBytes, NonZeroScalar, SecretKey, Sm2, secret, stack};
#[cfg(feature = "alloc")]
use alloc::{vec, vec::Vec};
use core::fmt;
use elliptic_curve::{
    subtle::{Choice, ConstantTimeEq},
    zeroize::{ZeroizeOnDrop, Zeroizing},
};
use shangmi_sm3::{Digest, digest::FixedOutputReset};
use sm_kdf::KeyStream;

/// A private key, and the [`Mode`] for the calls that take no [`Format`]. It is wiped on drop.
#[derive(Clone)]
pub struct DecryptingKey {
    d: Zeroizing<NonZeroScalar>,
    encrypting_key: EncryptingKey,
}

impl DecryptingKey {
    /// A key that reads the standard's order, C1C3C2.
    ///
    /// The invalid key 0, which a broken random source can put in a `SecretKey`, gives a key that
    /// refuses to encrypt or decrypt.
    pub fn new(secret_key: SecretKey) -> Self {
        match secret::scalar_of(&secret_key) {
            Some(d) => Self::new_with_mode(*d, Mode::default()),
            None => Self::from_parts(secret::one(), AffinePoint::IDENTITY, Mode::default()),
        }
    }

    /// A key that reads the order `mode`.
    pub fn new_with_mode(secret_scalar: NonZeroScalar, mode: Mode) -> Self {
        let point = stack::wiped(|| secret::public_point(&secret_scalar));
        Self::from_parts(secret_scalar, point, mode)
    }

    fn from_parts(d: NonZeroScalar, point: AffinePoint, mode: Mode) -> Self {
        Self {
            d: d.into(),
            encrypting_key: EncryptingKey { point, mode },
        }
    }

    /// Like [`new`](Self::new), from a big-endian private key.
    ///
    /// # Errors
    ///
    /// If the key is outside [1, n−1].
    pub fn from_bytes(bytes: &FieldBytes) -> elliptic_curve::Result<Self> {
        Self::from_nonzero_scalar(*secret::parse(bytes).ok_or(Error::InvalidKey)?)
    }

    /// Like [`from_bytes`](Self::from_bytes), from a slice.
    ///
    /// # Errors
    ///
    /// If the slice is not 32 bytes long, or the key is outside [1, n−1].
    pub fn from_slice(slice: &[u8]) -> elliptic_curve::Result<Self> {
        Self::from_bytes(slice.try_into()?)
    }

    /// Like [`new`](Self::new), from a scalar.
    ///
    /// # Errors
    ///
    /// None: the `Result` is there for compatibility with RustCrypto's `sm2`.
    pub fn from_nonzero_scalar(secret_scalar: NonZeroScalar) -> elliptic_curve::Result<Self> {
        Ok(Self::new_with_mode(secret_scalar, Mode::default()))
    }

    /// The private key, big-endian. Wiping this copy is up to the caller.
    pub fn to_bytes(&self) -> FieldBytes {
        self.checked_scalar().map(Into::into).unwrap_or_default()
    }

    /// The private key; for the invalid key 0, which this type cannot express, it is 1.
    pub fn as_nonzero_scalar(&self) -> &NonZeroScalar {
        &self.d
    }

    /// The key that encrypts to this key, in the same order.
    pub fn encrypting_key(&self) -> &EncryptingKey {
        &self.encrypting_key
    }

    /// Decrypts a ciphertext in `format` at the start of `out`, and returns the message. A buffer
    /// as long as the ciphertext is always enough.
    ///
    /// # Errors
    ///
    /// If the ciphertext is malformed, altered or for another key, or `out` is shorter than the
    /// message. No plaintext is then left in `out`.
    pub fn decrypt_into<'o>(
        &self,
        format: Format,
        ciphertext: &[u8],
        out: &'o mut [u8],
    ) -> Result<&'o [u8], Error> {
        let Parts { c1, c2, c3 } = format.parse(ciphertext)?;
        stack::wiped_after_kdf(c2.len(), || {
            Session::<KeyStream>::open(&*self.shared_point(&c1)?, c2, c3, out)
        })
    }

    /// Decrypts `cipher`, which was made with the hash `D`, at the start of `buf`, and returns the
    /// message's length.
    ///
    /// Like every call that is generic over the hash, this runs the KDF one block at a time, even
    /// for SM3.
    ///
    /// # Errors
    ///
    /// As for [`decrypt_into`](Self::decrypt_into).
    pub fn decrypt_cipher_with_buf<D: Digest + FixedOutputReset>(
        &self,
        cipher: &Cipher<'_, Sm2, D>,
        buf: &mut [u8],
    ) -> elliptic_curve::Result<usize> {
        stack::wiped(|| {
            let z = self.shared_point(cipher.c1())?;
            Ok(Session::<PlainKdf<D>>::open(&z, cipher.c2(), cipher.c3(), buf)?.len())
        })
    }

    /// B3, for a C1 that has passed B1 and B2.
    pub(super) fn shared_point(&self, c1: &AffinePoint) -> Result<Zeroizing<[u8; 64]>, Error> {
        Ok(shared_point(c1, self.checked_scalar()?))
    }

    pub(super) fn checked_scalar(&self) -> Result<&NonZeroScalar, Error> {
        let is_zero = bool::from(self.encrypting_key.point.is_identity());
        (!is_zero).then_some(&*self.d).ok_or(Error::InvalidKey)
    }
}

#[cfg(feature = "alloc")]
impl DecryptingKey {
    /// Decrypts a ciphertext in `format`.
    ///
    /// # Errors
    ///
    /// If the ciphertext is malformed, altered or for another key.
    pub fn decrypt_as(&self, format: Format, ciphertext: &[u8]) -> Result<Vec<u8>, Error> {
        self.decrypt_parts(&format.parse(ciphertext)?)
    }

    /// Decrypts a ciphertext in whichever [`Format`] it is. In ASN.1 it also takes INTEGERs of up
    /// to 33 bytes that have needless leading zeros or lack their sign byte.
    ///
    /// The first byte cannot tell the formats apart, since a bare x can start with anything. So
    /// every reading whose C1 is on the curve is tried, and C3 decides. That can take two scalar
    /// multiplications and four passes, so prefer [`decrypt_as`](Self::decrypt_as) if you know the
    /// format.
    ///
    /// # Errors
    ///
    /// [`Error::StillText`] for hex or base64, and otherwise [`Error::Decryption`], whatever went
    /// wrong.
    pub fn decrypt_any(&self, ciphertext: &[u8]) -> Result<Vec<u8>, Error> {
        stack::wiped_after_kdf(ciphertext.len(), || {
            // Readings that differ only in order follow one another, and share their multiplication.
            let mut readings = Cipher::readings(ciphertext).peekable();
            while let Some(c1) = readings.peek().map(|reading| *reading.c1()) {
                let z = self.shared_point(&c1).map_err(|_| Error::Decryption)?;
                while let Some(reading) = readings.next_if(|reading| *reading.c1() == c1) {
                    if let Ok(msg) = open_to_vec(&z, reading.c2(), reading.c3()) {
                        return Ok(msg);
                    }
                }
            }
            Err(Error::Decryption.about(ciphertext))
        })
    }

    /// Decrypts a plain ciphertext in this key's order, whose C1 is compressed, uncompressed or
    /// hybrid.
    ///
    /// # Errors
    ///
    /// As for [`decrypt_as`](Self::decrypt_as).
    pub fn decrypt(&self, ciphertext: &[u8]) -> elliptic_curve::Result<Vec<u8>> {
        let format = Format::Plain(self.encrypting_key.mode, C1Form::from_prefix(ciphertext));
        Ok(self.decrypt_as(format, ciphertext)?)
    }

    /// Decrypts a ciphertext in [`Format::Asn1`].
    ///
    /// # Errors
    ///
    /// As for [`decrypt_as`](Self::decrypt_as).
    pub fn decrypt_der(&self, ciphertext: &[u8]) -> elliptic_curve::Result<Vec<u8>> {
        Ok(self.decrypt_as(Format::Asn1, ciphertext)?)
    }

    /// [`decrypt`](Self::decrypt) with the hash `D` in place of SM3.
    ///
    /// # Errors
    ///
    /// As for [`decrypt_as`](Self::decrypt_as).
    pub fn decrypt_digest<D: Digest + FixedOutputReset>(
        &self,
        ciphertext: &[u8],
    ) -> elliptic_curve::Result<Vec<u8>> {
        self.decrypt_cipher::<D>(&Cipher::from_slice(ciphertext, self.encrypting_key.mode)?)
    }

    /// [`decrypt_der`](Self::decrypt_der) with the hash `D` in place of SM3.
    ///
    /// # Errors
    ///
    /// As for [`decrypt_as`](Self::decrypt_as).
    pub fn decrypt_der_digest<D: Digest + FixedOutputReset>(
        &self,
        ciphertext: &[u8],
    ) -> elliptic_curve::Result<Vec<u8>> {
        let cipher = der::Decode::from_der(ciphertext).map_err(|_| Error::Malformed)?;
        self.decrypt_cipher::<D>(&cipher)
    }

    /// Decrypts `cipher`, which was made with the hash `D`.
    ///
    /// # Errors
    ///
    /// If the ciphertext was altered or is for another key.
    pub fn decrypt_cipher<D: Digest + FixedOutputReset>(
        &self,
        cipher: &Cipher<'_, Sm2, D>,
    ) -> elliptic_curve::Result<Vec<u8>> {
        let mut msg = vec![0; cipher.c2().len()];
        self.decrypt_cipher_with_buf(cipher, &mut msg)?;
        Ok(msg)
    }

    fn decrypt_parts(&self, parts: &Parts<'_>) -> Result<Vec<u8>, Error> {
        stack::wiped_after_kdf(parts.c2.len(), || {
            open_to_vec(&*self.shared_point(&parts.c1)?, parts.c2, parts.c3)
        })
    }
}

#[cfg(feature = "alloc")]
fn open_to_vec(z: &[u8; 64], c2: &[u8], c3: &[u8]) -> Result<Vec<u8>, Error> {
    Session::<KeyStream>::check_len(c2.len() as u64)?;
    let mut msg = vec![0; c2.len()];
    Session::<KeyStream>::open(z, c2, c3, &mut msg)?;
    Ok(msg)
}

impl AsRef<EncryptingKey> for DecryptingKey {
    fn as_ref(&self) -> &EncryptingKey {
        &self.encrypting_key
    }
}

/// Compares the private keys, and not the modes.
impl ConstantTimeEq for DecryptingKey {
    fn ct_eq(&self, other: &Self) -> Choice {
        // The public points are equal exactly when the private keys are.
        self.encrypting_key.point.ct_eq(&other.encrypting_key.point)
    }
}

/// Compares the private keys in constant time, and not the modes.
impl PartialEq for DecryptingKey {
    fn eq(&self, other: &Self) -> bool {
        self.ct_eq(other).into()
    }
}

impl Eq for DecryptingKey {}

impl ZeroizeOnDrop for DecryptingKey {}

impl fmt::Debug for DecryptingKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("DecryptingKey")
            .field("encrypting_key", &self.encrypting_key)
            .finish_non_exhaustive()
    }
}
