//! A key in a GM/T 0018 card, and a card that is only played.

use sm_pki::sm2::{
    PublicKey,
    dsa::{Signature, SigningKey, signature::hazmat::PrehashSigner},
    generate_secret_key, keys,
    pke::{self, Cipher, DecryptingKey, Format, Mode},
};
use sm_pki::{Error, PrivateKey, Zeroizing};

/// `SDR_SKOPERR`: the operation with the private key failed.
const SDR_SKOPERR: u32 = 0x0100_000c;

/// Plays the vendor's library. Like it, it takes and gives C structures, and never the key.
pub(crate) struct Card(SigningKey, DecryptingKey);

impl Card {
    pub(crate) fn new() -> Self {
        let key =
            generate_secret_key(&mut getrandom::SysRng).expect("the system gives random numbers");
        Self(
            SigningKey::new("", &key).expect("a new key is valid"),
            DecryptingKey::new(key),
        )
    }

    /// `SDF_ExportSignPublicKey_ECC`
    fn export_public_key(&self) -> [u8; 132] {
        keys::write_device_public_key(&self.0.verifying_key().into())
    }

    /// `SDF_InternalSign_ECC`
    fn internal_sign(&self, digest: &[u8; 32]) -> Result<[u8; 128], u32> {
        let signature = self.0.sign_prehash(digest).map_err(|_| SDR_SKOPERR)?;
        Ok(signature.to_device_bytes())
    }

    /// `SDF_InternalDecrypt_ECC`
    fn internal_decrypt(&self, ecc_cipher: &[u8]) -> Result<Vec<u8>, u32> {
        self.1
            .decrypt_as(Format::Device, ecc_cipher)
            .map_err(|_| SDR_SKOPERR)
    }
}

/// What you write for your own card.
pub(crate) struct CardKey {
    card: Card,
    public_key: PublicKey,
}

impl CardKey {
    pub(crate) fn new(card: Card) -> Result<Self, Error> {
        let public_key = keys::read_public_key(&card.export_public_key()).map_err(Error::device)?;
        Ok(Self { card, public_key })
    }
}

impl PrivateKey for CardKey {
    fn public_key(&self) -> PublicKey {
        self.public_key
    }

    fn sign_digest(&self, digest: &[u8; 32]) -> Result<Signature, Error> {
        let blob = self.card.internal_sign(digest).map_err(fault)?;
        Signature::from_device_bytes(&blob).map_err(Error::device)
    }

    fn decrypt(&self, ciphertext: &Cipher<'_>) -> Result<Option<Zeroizing<Vec<u8>>>, Error> {
        let plain = ciphertext
            .to_vec(Mode::C1C3C2, false)
            .map_err(Error::device)?;
        let blob =
            pke::convert(&plain, Format::default(), Format::Device).map_err(Error::device)?;
        match self.card.internal_decrypt(&blob) {
            Ok(plaintext) => Ok(Some(plaintext.into())),
            // This card's code for a wrong C3.
            Err(SDR_SKOPERR) => Ok(None),
            Err(code) => Err(fault(code)),
        }
    }
}

fn fault(code: u32) -> Error {
    Error::device(format!("the card returned {code:#010x}"))
}
