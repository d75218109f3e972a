//! RustCrypto's crates: the one peer that is always there, and the judge of every result.

use super::{
    generic,
    given::given,
    task::{ID, KEY, SECRET, TWEAK_KEY, Task, Work},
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
    elliptic_curve::ecdh::diffie_hellman,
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
            let tweak = task.iv();
            let xts = xts_mode::Xts128::new(cipher, Sm4::new(&TWEAK_KEY.into()));
            job::writing(Buffer::new(message), move |data| {
                xts.encrypt_sector(data, tweak.into());
                Ok(())
            })
        }
        Work::CcmSeal => {
            generic::seal(ccm::Ccm::<_, U16, U12>::from(cipher), task.nonce(), message)
        }
        Work::GcmOpen => mode(cipher, task, &given(task)?)?,
        work if work.is_sm4() => mode(cipher, task, message)?,
        Work::Hash => generic::hash(message, generic::digest::<Sm3>),
        Work::Hmac => generic::mac::<hmac::Hmac<Sm3>>(message)?,
        Work::Kdf => generic::shared_z_kdf(message.len(), Sm3::new),
        _ => generic::sm2_job!(rustcrypto_sm2, diffie_hellman, task),
    })
}

/// RustCrypto's ECB, CBC, CTR or GCM over any `cipher`. To open, `input` is the sealed message.
pub(crate) fn mode<C>(cipher: C, task: &Task, input: &[u8]) -> Result<Job>
where
    C: BlockCipherEncrypt<BlockSize = U16> + BlockCipherDecrypt + 'static,
{
    let iv = &task.iv().into();
    Ok(match task.work {
        Work::EcbEncrypt => generic::ecb_encrypt(cipher, input),
        Work::EcbDecrypt => generic::ecb_decrypt(cipher, input),
        Work::CbcEncrypt => generic::mode_encrypt(cbc::Encryptor::inner_iv_init(cipher, iv), input),
        Work::CbcDecrypt => generic::mode_decrypt(cbc::Decryptor::inner_iv_init(cipher, iv), input),
        Work::Ctr | Work::CtrInShortCalls => {
            let core = ctr::CtrCore::inner_iv_init(cipher, iv);
            generic::stream(ctr::Ctr128BE::from_core(core), input)
        }
        Work::GcmSeal => {
            generic::seal(aes_gcm::AesGcm::<_, U12>::from(cipher), task.nonce(), input)
        }
        Work::GcmOpen => generic::open(aes_gcm::AesGcm::<_, U12>::from(cipher), input),
        work => return Err(format!("{work:?} is not such a mode").into()),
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

/// Whether `bytes` sign the task's message, as DER or as r ‖ s.
pub(super) fn is_signature(task: &Task, bytes: &[u8]) -> bool {
    let verify = || {
        let signature = Signature::from_der(bytes).or_else(|_| Signature::from_slice(bytes))?;
        let key = SigningKey::from_slice(ID, &task.secret())?;
        key.verifying_key().verify(&task.message, &signature)
    };
    verify().is_ok()
}

pub(super) fn decrypt(task: &Task, ciphertext: &[u8]) -> Option<Vec<u8>> {
    let key = DecryptingKey::from_slice(&task.secret()).ok()?;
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
