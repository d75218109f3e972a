//! A key in a card, with the four operations that TLCP can ask of it.
//!
//! The card is only played. sm-pki's example `hardware` shows how to make and read the C structures
//! of a real one.

use sm_pki::sm2::{PublicKey, dsa::Signature, pke::Cipher};
use sm_pki::{Error, ExchangePeer, PendingExchange, PrivateKey, SoftwareKey, Zeroizing};
use std::sync::mpsc::Sender;

type Secret = Zeroizing<Vec<u8>>;

/// It leaves `secret_key` out, so nothing can export it.
#[derive(Clone)]
pub(crate) struct CardKey {
    inside: SoftwareKey,
    calls: Sender<&'static str>,
}

impl CardKey {
    /// A new key, which tells `calls` of each function of GM/T 0018 that a real one would call.
    pub(crate) fn generate(calls: Sender<&'static str>) -> Result<Self, Error> {
        let inside = SoftwareKey::generate()?;
        Ok(Self { inside, calls })
    }

    fn call(&self, function: &'static str) -> Result<&SoftwareKey, Error> {
        self.calls.send(function).map_err(Error::device)?;
        Ok(&self.inside)
    }
}

impl PrivateKey for CardKey {
    fn public_key(&self) -> PublicKey {
        self.inside.public_key()
    }

    /// For the signing key of either side.
    fn sign_digest(&self, digest: &[u8; 32]) -> Result<Signature, Error> {
        self.call("SDF_InternalSign_ECC")?.sign_digest(digest)
    }

    /// For a server's encryption key under ECC. A wrong C3 must give `Ok(None)`, not an error,
    /// which the client would see.
    fn decrypt(&self, ciphertext: &Cipher<'_>) -> Result<Option<Secret>, Error> {
        self.call("SDF_InternalDecrypt_ECC")?.decrypt(ciphertext)
    }

    /// For a server's encryption key under ECDHE.
    fn start_exchange(
        &self,
        id: &[u8],
        key_len: usize,
    ) -> Result<(PublicKey, Box<dyn PendingExchange>), Error> {
        let card = self.call("SDF_GenerateAgreementDataWithECC")?;
        let (point, handle) = card.start_exchange(id, key_len)?;
        Ok((point, Box::new(Agreement(self.clone(), handle))))
    }

    /// For a client's encryption key under ECDHE.
    fn answer_exchange(
        &self,
        id: &[u8],
        peer: &ExchangePeer<'_>,
        key_len: usize,
    ) -> Result<(PublicKey, Secret), Error> {
        let card = self.call("SDF_GenerateAgreementDataAndKeyWithECC")?;
        card.answer_exchange(id, peer, key_len)
    }
}

/// The card's agreement handle. A real one frees it in `Drop`, since a client may never answer.
struct Agreement(CardKey, Box<dyn PendingExchange>);

impl PendingExchange for Agreement {
    fn finish(self: Box<Self>, peer: &ExchangePeer<'_>) -> Result<Secret, Error> {
        self.0.call("SDF_GenerateKeyWithECC")?;
        self.1.finish(peer)
    }
}
