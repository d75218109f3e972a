//! Private keys, in memory or in hardware.

use crate::error::{Error, ErrorKind, Result};
use getrandom::SysRng;
use shangmi_sm2::{
    PublicKey, SecretKey,
    dsa::{Signature, SigningKey, VerifyingKey, signature::hazmat::RandomizedPrehashSigner},
    exchange::{Initiator, Party, Peer, Responder},
    generate_secret_key, keys,
    pke::{Cipher, DecryptingKey},
};
use shangmi_sm3::{Digest, Sm3};
use std::{fmt, sync::Arc};
use zeroize::{Zeroize, Zeroizing};

/// An SM2 private key, wherever it lives. This crate uses one through nothing else.
///
/// The methods are those of a GM/T 0016 USB key or a GM/T 0018 card, so the key need never leave
/// its device. Implement the ones that your key is for. The example `hardware` shows how.
pub trait PrivateKey: Send + Sync {
    /// The public half. It is asked for often, so keep it at hand.
    fn public_key(&self) -> PublicKey;

    /// Signs the digest e as it is, like `SDF_InternalSign_ECC`. ZA has already gone into it.
    ///
    /// # Errors
    ///
    /// [`Error::device`] if the device fails. By default, the key does not sign.
    fn sign_digest(&self, digest: &[u8; 32]) -> Result<Signature> {
        let _ = digest;
        Err(ErrorKind::Unsupported.because("this private key does not sign"))
    }

    /// Decrypts, like `SDF_InternalDecrypt_ECC`. C1 is known to be on the curve.
    ///
    /// Return `Ok(None)` if C3 is wrong. That is no failure of the device, and it must not be told
    /// apart from other faults in an envelope. It also happens in ordinary use, because the order
    /// of C2 and C3 is found by trial.
    ///
    /// # Errors
    ///
    /// [`Error::device`] if the device fails. By default, the key does not decrypt.
    fn decrypt(&self, ciphertext: &Cipher<'_>) -> Result<Option<Zeroizing<Vec<u8>>>> {
        let _ = ciphertext;
        Err(ErrorKind::Unsupported.because("this private key does not decrypt"))
    }

    /// Starts the key exchange of GB/T 32918.3 as user A, under our own `id`, like
    /// `SDF_GenerateAgreementDataWithECC`. It gives R_A, and what waits for the answer. The shared
    /// key will have `key_len` bytes. A TLCP server needs this for the ECDHE suites.
    ///
    /// # Errors
    ///
    /// [`Error::device`] if the device fails. By default, the key does not exchange keys.
    fn start_exchange(
        &self,
        id: &[u8],
        key_len: usize,
    ) -> Result<(PublicKey, Box<dyn PendingExchange>)> {
        let _ = (id, key_len);
        Err(no_exchange())
    }

    /// Answers that exchange as user B, like `SDF_GenerateAgreementDataAndKeyWithECC`. It gives R_B
    /// and the shared key, without confirmation. A TLCP client needs this for the ECDHE suites.
    ///
    /// # Errors
    ///
    /// As for [`PendingExchange::finish`]. By default, the key does not exchange keys.
    fn answer_exchange(
        &self,
        id: &[u8],
        peer: &ExchangePeer<'_>,
        key_len: usize,
    ) -> Result<(PublicKey, Zeroizing<Vec<u8>>)> {
        let _ = (id, peer, key_len);
        Err(no_exchange())
    }

    /// The key itself, if it may be exported. By default it may not.
    fn secret_key(&self) -> Option<&SecretKey> {
        None
    }
}

/// A key exchange between [`PrivateKey::start_exchange`] and the peer's answer.
pub trait PendingExchange: Send + Sync {
    /// Gives the shared key, without confirmation, like `SDF_GenerateKeyWithECC`.
    ///
    /// # Errors
    ///
    /// If the peer's points give no shared key, or [`Error::device`] if the device fails.
    fn finish(self: Box<Self>, peer: &ExchangePeer<'_>) -> Result<Zeroizing<Vec<u8>>>;
}

/// The other side of a key exchange.
#[derive(Clone, Copy, Debug)]
pub struct ExchangePeer<'a> {
    /// Its ID, which goes into its Z.
    pub id: &'a [u8],
    /// Its long-term key.
    pub key: PublicKey,
    /// Its R_A or R_B.
    pub ephemeral: PublicKey,
}

fn no_exchange() -> Error {
    ErrorKind::Unsupported.because("this private key does not exchange keys")
}

/// A private key in memory. Clones share it, and the last one wipes it.
#[derive(Clone)]
pub struct SoftwareKey(Arc<Forms>);

struct Forms {
    secret: SecretKey,
    /// Its ID plays no part, since it signs only digests.
    signing: SigningKey,
    decrypting: DecryptingKey,
}

impl SoftwareKey {
    /// Takes a copy of `key`.
    ///
    /// # Errors
    ///
    /// If the key is outside [1, n−2].
    pub fn new(key: &SecretKey) -> Result<Self> {
        let signing = SigningKey::new("", key)
            .map_err(|_| ErrorKind::InvalidInput.because("the private key is outside [1, n-2]"))?;
        Ok(Self(Arc::new(Forms {
            secret: key.clone(),
            signing,
            decrypting: DecryptingKey::new(key.clone()),
        })))
    }

    /// Makes a new key.
    ///
    /// # Errors
    ///
    /// If the system's random number generator fails.
    pub fn generate() -> Result<Self> {
        Self::new(&generate_secret_key(&mut SysRng).map_err(|_| Error::rng())?)
    }

    /// Reads a lone key in any form that [`shangmi_sm2::keys`] knows.
    ///
    /// # Errors
    ///
    /// Unless `file` holds exactly one SM2 private key, which `password` opens if it is encrypted.
    pub fn read(file: &[u8], password: Option<&[u8]>) -> Result<Self> {
        Self::new(&keys::read_secret_key(file, password).map_err(Error::key)?)
    }

    /// The key whose number is `d`, big-endian, with any count of leading zeros.
    pub(crate) fn from_number(d: &[u8]) -> Option<Self> {
        let mut bytes = Zeroizing::new([0; 32]);
        let (zeros, digits) = d.split_at(d.len().saturating_sub(32));
        bytes[32 - digits.len()..].copy_from_slice(digits);
        let key = Self::new(&SecretKey::from_slice(&*bytes).ok()?).ok()?;
        zeros.iter().all(|&byte| byte == 0).then_some(key)
    }
}

impl PrivateKey for SoftwareKey {
    fn public_key(&self) -> PublicKey {
        self.0.signing.verifying_key().into()
    }

    fn sign_digest(&self, digest: &[u8; 32]) -> Result<Signature> {
        let signature = self.0.signing.sign_prehash_with_rng(&mut SysRng, digest);
        signature.map_err(|_| Error::rng())
    }

    fn decrypt(&self, ciphertext: &Cipher<'_>) -> Result<Option<Zeroizing<Vec<u8>>>> {
        Ok(self
            .0
            .decrypting
            .decrypt_cipher(ciphertext)
            .ok()
            .map(Zeroizing::new))
    }

    fn start_exchange(
        &self,
        id: &[u8],
        key_len: usize,
    ) -> Result<(PublicKey, Box<dyn PendingExchange>)> {
        let party = Party::new(id, &self.0.secret).map_err(Error::exchange)?;
        let stand_in = Peer::new("", &self.public_key()).map_err(Error::exchange)?;
        let (initiator, r_a) =
            Initiator::start(&mut SysRng, &party, &stand_in).map_err(Error::exchange)?;
        Ok((
            r_a,
            Box::new(Started {
                initiator: vec![initiator],
                key_len,
            }),
        ))
    }

    fn answer_exchange(
        &self,
        id: &[u8],
        peer: &ExchangePeer<'_>,
        key_len: usize,
    ) -> Result<(PublicKey, Zeroizing<Vec<u8>>)> {
        let answer = || {
            let (party, other) = (
                Party::new(id, &self.0.secret)?,
                Peer::new(peer.id, &peer.key)?,
            );
            let (responder, r_b, _) =
                Responder::respond(&mut SysRng, &party, &other, &peer.ephemeral)?;
            let mut key = Zeroizing::new(vec![0; key_len]);
            responder.finish_unconfirmed(&mut key).map(|()| (r_b, key))
        };
        answer().map_err(Error::exchange)
    }

    fn secret_key(&self) -> Option<&SecretKey> {
        Some(&self.0.secret)
    }
}

struct Started {
    /// Holds exactly one. Moving it out leaves a copy, which a `Vec` lets us wipe.
    initiator: Vec<Initiator>,
    key_len: usize,
}

impl PendingExchange for Started {
    fn finish(mut self: Box<Self>, peer: &ExchangePeer<'_>) -> Result<Zeroizing<Vec<u8>>> {
        let mut initiator = self.initiator.pop().expect("this is called once");
        self.initiator.spare_capacity_mut().zeroize();
        initiator.set_peer(&Peer::new(peer.id, &peer.key).map_err(Error::exchange)?);
        let mut key = Zeroizing::new(vec![0; self.key_len]);
        let result = initiator.finish_unconfirmed(&peer.ephemeral, &mut key);
        result.map(|()| key).map_err(Error::exchange)
    }
}

impl fmt::Debug for SoftwareKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SoftwareKey").finish_non_exhaustive()
    }
}

pub(crate) fn verifying_key(key: PublicKey, id: &[u8]) -> Result<VerifyingKey> {
    VerifyingKey::with_id_bytes(id, key).map_err(|_| Error::long_id())
}

/// Signs e = SM3(ZA ‖ `message`).
pub(crate) fn sign(key: &dyn PrivateKey, id: &[u8], message: &[u8]) -> Result<Signature> {
    let za = verifying_key(key.public_key(), id)?.za();
    key.sign_digest(
        &Sm3::new_with_prefix(za)
            .chain_update(message)
            .finalize()
            .into(),
    )
}

pub(crate) fn random<const N: usize>() -> Result<[u8; N]> {
    let mut bytes = [0; N];
    getrandom::fill(&mut bytes).map_err(|_| Error::rng())?;
    Ok(bytes)
}
