//! RustCrypto's crates: the one peer that is always there, and the judge of every result.

use super::{
    generic,
    given::given,
    task::{ID, IV, KEY, SECRET, TWEAK_KEY, Task, Work},
};
use crate::{
    error::Result,
    measure::job::{self, Buffer, Job},
};
use cipher::{
    BlockCipherDecrypt, BlockCipherEncrypt, InnerIvInit, KeyInit,
    consts::{U12, U16},
};
use digest::Digest;
use rustcrypto_sm2::{
    PublicKey, SecretKey,
    dsa::{Signature, SigningKey},
    pkcs8::{EncodePrivateKey, der::Encode},
    pke::{Cipher, DecryptingKey, Mode},
};
use rustcrypto_sm3::Sm3;
use rustcrypto_sm4::Sm4;
use signature::Verifier;

pub(crate) fn job(task: &Task) -> Result<Job> {
    let (message, cipher) = (&task.message, Sm4::new(&KEY.into()));
    Ok(match task.work {
        Work::Xts => {
            let xts = xts_mode::Xts128::new(cipher, Sm4::new(&TWEAK_KEY.into()));
            job::writing(Buffer::new(message), move |data| {
                xts.encrypt_sector(data, IV.into());
                Ok(())
            })
        }
        Work::CcmSeal => generic::seal(ccm::Ccm::<_, U16, U12>::from(cipher), message),
        Work::GcmOpen => mode(cipher, task.work, &given(task)?)?,
        work if work.is_sm4() => mode(cipher, work, message)?,
        Work::Hash => generic::hash(message, generic::digest::<Sm3>),
        Work::HashMany => generic::hash_each(message, generic::digest::<Sm3>),
        Work::Kdf => generic::shared_z_kdf(message.len(), Sm3::new),
        _ => generic::sm2_job!(rustcrypto_sm2, task),
    })
}

/// RustCrypto's ECB, CBC, CTR or GCM over any `cipher`. To open, `input` is the sealed message.
pub(crate) fn mode<C>(cipher: C, work: Work, input: &[u8]) -> Result<Job>
where
    C: BlockCipherEncrypt<BlockSize = U16> + BlockCipherDecrypt + 'static,
{
    let iv = &IV.into();
    Ok(match work {
        Work::EcbEncrypt => generic::ecb_encrypt(cipher, input),
        Work::EcbDecrypt => generic::ecb_decrypt(cipher, input),
        Work::CbcEncrypt => generic::mode_encrypt(cbc::Encryptor::inner_iv_init(cipher, iv), input),
        Work::CbcDecrypt => generic::mode_decrypt(cbc::Decryptor::inner_iv_init(cipher, iv), input),
        Work::Ctr => {
            let core = ctr::CtrCore::inner_iv_init(cipher, iv);
            generic::stream(ctr::Ctr128BE::from_core(core), input)
        }
        Work::GcmSeal => generic::seal(aes_gcm::AesGcm::<_, U12>::from(cipher), input),
        Work::GcmOpen => generic::open(aes_gcm::AesGcm::<_, U12>::from(cipher), input),
        _ => return Err(format!("{work:?} is not such a mode").into()),
    })
}

pub(super) fn is_key_pair(bytes: &[u8]) -> bool {
    let check = || {
        let (secret, public) = bytes.split_at_checked(32)?;
        Some(
            SecretKey::from_slice(secret).ok()?.public_key()
                == PublicKey::from_sec1_bytes(public).ok()?,
        )
    };
    check() == Some(true)
}

pub(super) fn is_signature(message: &[u8], der: &[u8]) -> bool {
    let verify = || {
        let key = SigningKey::from_slice(ID, &SECRET)?;
        key.verifying_key()
            .verify(message, &Signature::from_der(der)?)
    };
    verify().is_ok()
}

pub(super) fn decrypt(ciphertext: &[u8]) -> Option<Vec<u8>> {
    let key = DecryptingKey::from_slice(&SECRET).ok()?;
    key.decrypt(ciphertext)
        .or_else(|_| key.decrypt_der(ciphertext))
        .ok()
}

/// [`SECRET`] as a PKCS#8 document.
pub(crate) fn pkcs8() -> Result<Vec<u8>> {
    Ok(SecretKey::from_slice(&SECRET)?
        .to_pkcs8_der()?
        .as_bytes()
        .to_vec())
}

/// A C1C3C2 ciphertext in the ASN.1 form of GM/T 0009.
pub(crate) fn to_asn1(ciphertext: &[u8]) -> Result<Vec<u8>> {
    let cipher: Cipher<'_> = Cipher::from_slice(ciphertext, Mode::C1C3C2)?;
    Ok(cipher.to_der()?)
}
