//! The sender's side.

#[cfg(feature = "alloc")]
use super::C1Form;
use super::{Cipher, Error, Format, Mode, kdf::PlainKdf, session::Session};
use crate::{AffinePoint, PublicKey, Sm2, secret, stack};
#[cfg(feature = "alloc")]
use alloc::{boxed::Box, vec, vec::Vec};
use elliptic_curve::rand_core::TryCryptoRng;
use shangmi_sm3::{Digest, digest::FixedOutputReset};
use sm_kdf::KeyStream;
#[cfg(feature = "alloc")]
use {crate::NonZeroScalar, elliptic_curve::zeroize::Zeroizing};

/// A recipient's public key, and the [`Mode`] for the calls that take no [`Format`].
#[derive(Clone, Debug)]
pub struct EncryptingKey {
    /// The identity if the private key is 0, which every operation refuses.
    pub(super) point: AffinePoint,
    pub(super) mode: Mode,
}

impl EncryptingKey {
    /// A key that writes the standard's order, C1C3C2.
    pub fn new(public_key: PublicKey) -> Self {
        Self::new_with_mode(public_key, Mode::default())
    }

    /// A key that writes the order `mode`.
    pub fn new_with_mode(public_key: PublicKey, mode: Mode) -> Self {
        let point = *public_key.as_affine();
        Self { point, mode }
    }

    /// Like [`new`](Self::new), from a compressed or uncompressed SEC1 point.
    ///
    /// # Errors
    ///
    /// Unless the bytes are a point of the curve other than the identity.
    pub fn from_sec1_bytes(bytes: &[u8]) -> elliptic_curve::Result<Self> {
        PublicKey::from_sec1_bytes(bytes).map(Self::new)
    }

    /// Like [`new`](Self::new), from a point.
    ///
    /// # Errors
    ///
    /// If the point is the identity.
    pub fn from_affine(affine: AffinePoint) -> elliptic_curve::Result<Self> {
        PublicKey::from_affine(affine).map(Self::new)
    }

    /// The public point.
    pub fn as_affine(&self) -> &AffinePoint {
        &self.point
    }

    /// Encrypts `msg` in `format` at the start of `out`, and returns the ciphertext.
    ///
    /// # Errors
    ///
    /// If `msg` is empty or too long, `out` is shorter than [`Format::max_ciphertext_len`], `rng`
    /// fails or is stuck, or the key is the identity. Nothing is then written to `out`.
    pub fn encrypt_into<'o, R: TryCryptoRng + ?Sized>(
        &self,
        rng: &mut R,
        format: Format,
        msg: &[u8],
        out: &'o mut [u8],
    ) -> Result<&'o [u8], Error> {
        if out.len() < format.max_ciphertext_len(msg.len())? {
            return Err(Error::BufferTooSmall);
        }
        let len = stack::wiped_after_kdf(msg.len(), || {
            let draw = || secret::draw_ephemeral(rng);
            let (c1, mut session) = Session::start(draw, &self.point, msg.len() as u64)?;
            format.assemble(&c1, msg.len(), out, |c2| seal(&mut session, msg, c2))
        })?;
        Ok(&out[..len])
    }

    /// Encrypts `msg` with the hash `D` in the KDF and in C3, keeping C2 at the start of `buf`.
    ///
    /// Like every call that is generic over the hash, this runs the KDF one block at a time, even
    /// for SM3.
    ///
    /// # Errors
    ///
    /// As for [`encrypt_into`](Self::encrypt_into), but `buf` need only be as long as `msg`.
    pub fn encrypt_cipher_with_buf<'a, R: TryCryptoRng, D: Digest + FixedOutputReset>(
        &self,
        rng: &mut R,
        msg: &[u8],
        buf: &'a mut [u8],
    ) -> elliptic_curve::Result<Cipher<'a, Sm2, D>> {
        let c2 = buf.get_mut(..msg.len()).ok_or(Error::BufferTooSmall)?;
        stack::wiped(|| {
            let draw = || secret::draw_ephemeral(rng);
            let (c1, mut session) =
                Session::<PlainKdf<D>>::start(draw, &self.point, msg.len() as u64)?;
            session.encrypt(msg, c2);
            Ok(Cipher::new(c1, &*c2, session.c3()))
        })
    }
}

#[cfg(feature = "alloc")]
impl EncryptingKey {
    /// The public point as 04 ‖ x ‖ y.
    pub fn to_sec1_bytes(&self) -> Box<[u8]> {
        elliptic_curve::sec1::ToSec1Point::to_sec1_point(&self.point, false).to_bytes()
    }

    /// Encrypts `msg` in `format`.
    ///
    /// # Errors
    ///
    /// If `msg` is empty or too long, `rng` fails or is stuck, or the key is the identity.
    pub fn encrypt_as<R: TryCryptoRng + ?Sized>(
        &self,
        rng: &mut R,
        format: Format,
        msg: &[u8],
    ) -> Result<Vec<u8>, Error> {
        stack::wiped_after_kdf(msg.len(), || {
            self.encrypt_drawing(|| secret::draw_ephemeral(rng), format, msg)
        })
    }

    /// [`encrypt_as`](Self::encrypt_as), with each k from `draw`.
    pub(super) fn encrypt_drawing(
        &self,
        draw: impl FnMut() -> Option<Zeroizing<NonZeroScalar>>,
        format: Format,
        msg: &[u8],
    ) -> Result<Vec<u8>, Error> {
        format.max_ciphertext_len(msg.len())?;
        let (c1, mut session) = Session::start(draw, &self.point, msg.len() as u64)?;
        format.assemble_vec(&c1, msg.len(), |c2| seal(&mut session, msg, c2))
    }

    /// Encrypts `msg` in this key's order, with an uncompressed C1.
    ///
    /// # Errors
    ///
    /// As for [`encrypt_as`](Self::encrypt_as).
    pub fn encrypt<R: TryCryptoRng>(
        &self,
        rng: &mut R,
        msg: &[u8],
    ) -> elliptic_curve::Result<Vec<u8>> {
        Ok(self.encrypt_as(rng, Format::Plain(self.mode, C1Form::Uncompressed), msg)?)
    }

    /// Encrypts `msg` in [`Format::Asn1`].
    ///
    /// # Errors
    ///
    /// As for [`encrypt_as`](Self::encrypt_as).
    pub fn encrypt_der<R: TryCryptoRng>(
        &self,
        rng: &mut R,
        msg: &[u8],
    ) -> elliptic_curve::Result<Vec<u8>> {
        Ok(self.encrypt_as(rng, Format::Asn1, msg)?)
    }

    /// [`encrypt`](Self::encrypt) with the hash `D` in place of SM3.
    ///
    /// # Errors
    ///
    /// As for [`encrypt_as`](Self::encrypt_as).
    pub fn encrypt_digest<R: TryCryptoRng, D: Digest + FixedOutputReset>(
        &self,
        rng: &mut R,
        msg: &[u8],
    ) -> elliptic_curve::Result<Vec<u8>> {
        self.encrypt_cipher::<R, D>(rng, msg)?
            .to_vec(self.mode, false)
    }

    /// [`encrypt_der`](Self::encrypt_der) with the hash `D` in place of SM3.
    ///
    /// # Errors
    ///
    /// As for [`encrypt_as`](Self::encrypt_as).
    pub fn encrypt_der_digest<R: TryCryptoRng, D: Digest + FixedOutputReset>(
        &self,
        rng: &mut R,
        msg: &[u8],
    ) -> elliptic_curve::Result<Vec<u8>> {
        let cipher = self.encrypt_cipher::<R, D>(rng, msg)?;
        der::Encode::to_der(&cipher).map_err(|_| elliptic_curve::Error)
    }

    /// Encrypts `msg` with the hash `D`, and gives the three parts.
    ///
    /// # Errors
    ///
    /// As for [`encrypt_as`](Self::encrypt_as).
    pub fn encrypt_cipher<R: TryCryptoRng, D: Digest + FixedOutputReset>(
        &self,
        rng: &mut R,
        msg: &[u8],
    ) -> elliptic_curve::Result<Cipher<'static, Sm2, D>> {
        Session::<PlainKdf<D>>::check_len(msg.len() as u64)?;
        let mut c2 = vec![0; msg.len()];
        let cipher = self.encrypt_cipher_with_buf::<R, D>(rng, msg, &mut c2)?;
        let (c1, c3) = (*cipher.c1(), cipher.c3().clone());
        Ok(Cipher::new(c1, c2, c3))
    }
}

/// A6 and A7 for a whole message: writes C2, and gives C3.
fn seal(session: &mut Session<KeyStream>, msg: &[u8], c2: &mut [u8]) -> [u8; 32] {
    session.encrypt(msg, c2);
    session.c3().into()
}

impl From<PublicKey> for EncryptingKey {
    fn from(public_key: PublicKey) -> Self {
        Self::new(public_key)
    }
}
