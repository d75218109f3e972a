//! Our side of each task, through the public API.

use super::{
    exchange, generic,
    given::given,
    task::{ID, IV, KEY, LANE_MESSAGE, SECRET, TWEAK_KEY, Task, Work, Z},
};
use crate::{
    error::Result,
    measure::job::{self, Buffer, Job},
};
use cipher::{InnerIvInit, KeyInit};
use shangmi_sm2::dsa::{PreparedVerifyingKey, Signature, SigningKey};
use shangmi_sm3::Sm3;
use shangmi_sm4::{Sm4, Sm4CbcDec, Sm4CbcEnc, Sm4Ccm, Sm4Ctr, Sm4Gcm, Sm4Xts};
use signature::Verifier;

pub(crate) fn job(task: &Task) -> Result<Job> {
    let (message, cipher, iv) = (&task.message, Sm4::new(&KEY.into()), &IV.into());
    Ok(match task.work {
        Work::EcbEncrypt => generic::ecb_encrypt(cipher, message),
        Work::EcbDecrypt => generic::ecb_decrypt(cipher, message),
        Work::CbcEncrypt => generic::mode_encrypt(Sm4CbcEnc::inner_iv_init(cipher, iv), message),
        Work::CbcDecrypt => generic::mode_decrypt(Sm4CbcDec::inner_iv_init(cipher, iv), message),
        Work::Ctr => generic::stream(Sm4Ctr::inner_iv_init(cipher, iv), message),
        Work::Xts => {
            let xts = Sm4Xts::from_ciphers(cipher, Sm4::new(&TWEAK_KEY.into()));
            job::writing(
                Buffer::new(message),
                move |data| Ok(xts.encrypt(&IV, data)?),
            )
        }
        Work::GcmSeal => generic::seal(Sm4Gcm::from(cipher), message),
        Work::GcmOpen => generic::open(Sm4Gcm::from(cipher), &given(task)?),
        Work::CcmSeal => generic::seal(Sm4Ccm::from(cipher), message),
        Work::Hash => generic::hash(message, generic::digest::<Sm3>),
        Work::HashMany => hash_many(message),
        Work::Kdf => job::writing(Buffer::zeros(message.len()), move |out| {
            Ok(sm_kdf::derive(&Z, out)?)
        }),
        Work::VerifyPrepared => {
            let key =
                PreparedVerifyingKey::new(SigningKey::from_slice(ID, &SECRET)?.verifying_key());
            let (message, signature) = (message.clone(), Signature::from_der(&given(task)?)?);
            job::succeeding(move || Ok(key.verify(&message, &signature)?))
        }
        Work::Exchange => exchange::responder(&given(task)?)?,
        _ => generic::sm2_job!(shangmi_sm2, task),
    })
}

fn hash_many(message: &[u8]) -> Job {
    const MOST: usize = 64;
    let (count, message) = (message.len() / LANE_MESSAGE, Buffer::new(message));
    job::writing(Buffer::zeros(32 * count), move |digests| {
        let mut parts = message.chunks(LANE_MESSAGE);
        let parts: [&[u8]; MOST] = std::array::from_fn(|_| parts.next().unwrap_or_default());
        let parts = parts.get(..count).ok_or("too many messages")?;
        Ok(shangmi_sm3::hash_many(parts, digests.as_chunks_mut().0)?)
    })
}

/// ZA of [`ID`] and [`SECRET`].
pub(crate) fn za() -> Result<[u8; 32]> {
    Ok(SigningKey::from_slice(ID, &SECRET)?.verifying_key().za())
}
