//! SM4's modes. They are deterministic, so the peer must write the same bytes.

use crate::{
    peer::Peer,
    verdict::{Result, ensure},
};
use shangmi_sm4::{
    Sm4CbcEnc, Sm4Ctr, Sm4EcbEnc, Sm4Gcm, Sm4Xts, Sm4XtsGb,
    aead::Aead,
    cipher::{BlockModeEncrypt, KeyInit, KeyIvInit, StreamCipher, block_padding::Pkcs7},
};
use testkit::SeededRng;

#[derive(Clone, Copy)]
pub(crate) enum Mode {
    EcbPkcs7,
    CbcPkcs7,
    Ctr,
    /// The ciphertext, then a 16-byte tag.
    Gcm,
    XtsIeee,
    XtsGb,
}

pub(crate) fn check(peer: &mut Peer, call: &str, mode: Mode) -> Result {
    let mut rng = SeededRng(6);
    let (key_len, iv_len) = match mode {
        Mode::EcbPkcs7 => (16, 0),
        Mode::CbcPkcs7 | Mode::Ctr => (16, 16),
        Mode::Gcm => (16, 12),
        Mode::XtsIeee | Mode::XtsGb => (32, 16),
    };
    for len in [16, 17, 47, 512, 1029] {
        let [key, iv, message] = [key_len, iv_len, len].map(|len| rng.bytes(len));
        let [theirs] = peer.ask("sm4", call, &[&key, &iv, &message])?;
        ensure(
            theirs == encrypt(mode, &key, &iv, message)?,
            &format!("{len} bytes differ"),
        )?;
    }
    Ok(())
}

fn encrypt(mode: Mode, key: &[u8], iv: &[u8], mut data: Vec<u8>) -> Result<Vec<u8>> {
    match mode {
        Mode::EcbPkcs7 => data = Sm4EcbEnc::new_from_slice(key)?.encrypt_padded_vec::<Pkcs7>(&data),
        Mode::CbcPkcs7 => {
            data = Sm4CbcEnc::new_from_slices(key, iv)?.encrypt_padded_vec::<Pkcs7>(&data)
        }
        Mode::Ctr => Sm4Ctr::new_from_slices(key, iv)?.apply_keystream(&mut data),
        Mode::Gcm => data = Sm4Gcm::new_from_slice(key)?.encrypt(iv.try_into()?, &data[..])?,
        Mode::XtsIeee => Sm4Xts::new_from_slice(key)?.encrypt(iv.try_into()?, &mut data)?,
        Mode::XtsGb => Sm4XtsGb::new_from_slice(key)?.encrypt(iv.try_into()?, &mut data)?,
    }
    Ok(data)
}
