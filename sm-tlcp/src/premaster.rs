//! The premaster secret of the ECC suites, which the client encrypts to the server (6.4.5.8).

use crate::{
    error::{Error, Result},
    wire::VERSION,
};
use getrandom::SysRng;
use shangmi_sm2::{
    PublicKey,
    pke::{Cipher, EncryptingKey, Format},
};
use sm_low::Mask;
use sm_pki::PrivateKey;
use zeroize::Zeroizing;

/// Its length under every suite.
pub(crate) const LEN: usize = 48;

pub(crate) type Premaster = Zeroizing<Vec<u8>>;

/// A new premaster, and its ciphertext for `server`.
pub(crate) fn make(server: PublicKey) -> Result<(Premaster, Vec<u8>)> {
    let premaster = draw()?;
    let ciphertext = EncryptingKey::new(server).encrypt_as(&mut SysRng, Format::Asn1, &premaster);
    Ok((premaster, ciphertext.map_err(|_| Error::rng())?))
}

/// The premaster in `ciphertext` or, if there is no good one, a random one. Nothing goes wrong
/// until the client's Finished, whose record then fails as under any wrong key.
///
/// Anyone can see whether the ciphertext has its form, its length and a point of the curve. C3
/// holds only for someone who knows the plaintext already. That leaves the version as the one fact
/// that is secret.
pub(crate) fn recover(key: &dyn PrivateKey, ciphertext: &[u8]) -> Result<Premaster> {
    let mut premaster = draw()?;
    let cipher = Cipher::readings(ciphertext).find(|cipher| cipher.c2().len() == LEN);
    if let Some(cipher) = cipher
        && let Some(decrypted) = key.decrypt(&cipher).map_err(Error::key)?
        && let Ok(decrypted) = decrypted[..].try_into()
    {
        adopt_if_good(&mut premaster, decrypted);
    }
    Ok(premaster)
}

/// Overwrites `premaster` with `decrypted` if that has the right version, in constant time.
pub(crate) fn adopt_if_good(premaster: &mut [u8], decrypted: &[u8; LEN]) {
    let difference = (decrypted[0] ^ VERSION[0]) | (decrypted[1] ^ VERSION[1]);
    let is_good = Mask::if_zero(difference.into()).get() as u8;
    for (byte, new) in premaster.iter_mut().zip(decrypted) {
        *byte ^= is_good & (*byte ^ new);
    }
}

/// The version, and then 46 random bytes.
fn draw() -> Result<Premaster> {
    let mut premaster = Zeroizing::new(vec![0; LEN]);
    premaster[..2].copy_from_slice(&VERSION);
    getrandom::fill(&mut premaster[2..]).map_err(|_| Error::rng())?;
    Ok(premaster)
}
