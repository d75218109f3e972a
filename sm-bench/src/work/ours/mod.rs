//! Our side of each task, through the public API unless a back end is forced.

pub(crate) mod exchange;

use super::{ID, IV, KEY, LANE_MESSAGE, SECRET, TWEAK_KEY, Task, Work, Z, generic};
use crate::{
    Result,
    measure::job::{self, Buffer, Job},
};
use cipher::{InnerIvInit, KeyInit};
use shangmi_sm2::dsa::{PreparedVerifyingKey, Signature, SigningKey};
use shangmi_sm3::Sm3;
use shangmi_sm4::{Sm4, Sm4CbcDec, Sm4CbcEnc, Sm4Ccm, Sm4Ctr, Sm4Gcm, Sm4Xts};
use signature::Verifier;

/// The back ends to use in place of the detected ones.
#[derive(Clone, Copy, Default)]
pub(crate) struct Backends {
    pub(crate) sm3: Option<shangmi_sm3::Backend>,
    pub(crate) sm4: Option<shangmi_sm4::Backend>,
}

impl Backends {
    /// Gives each name to whichever of SM3 and SM4 has a back end so called on this CPU.
    pub(crate) fn named(names: &[String]) -> Result<Self> {
        let mut chosen = Self::default();
        for name in names {
            let sm3 = shangmi_sm3::Backend::available().find(|backend| backend.name() == name);
            let sm4 = shangmi_sm4::Backend::available().find(|backend| backend.name() == name);
            if sm3.is_none() && sm4.is_none() {
                let sm3: Vec<_> = shangmi_sm3::Backend::available()
                    .map(|backend| backend.name())
                    .collect();
                let sm4: Vec<_> = shangmi_sm4::Backend::available()
                    .map(|backend| backend.name())
                    .collect();
                let (sm3, sm4) = (sm3.join(", "), sm4.join(", "));
                return Err(format!(
                    "this CPU has no back end {name:?}; SM3 has {sm3}; SM4 has {sm4}"
                )
                .into());
            }
            chosen = Self {
                sm3: sm3.or(chosen.sm3),
                sm4: sm4.or(chosen.sm4),
            };
        }
        Ok(chosen)
    }

    /// The names of the back ends in use for SM2, SM3 and SM4.
    pub(crate) fn names(self) -> [&'static str; 3] {
        [
            shangmi_sm2::Backend::detect().name(),
            self.sm3.unwrap_or_else(shangmi_sm3::Backend::detect).name(),
            self.sm4.unwrap_or_else(shangmi_sm4::Backend::detect).name(),
        ]
    }

    pub(crate) fn cipher(self, key: &[u8; 16]) -> Sm4 {
        match self.sm4 {
            Some(backend) => Sm4::with_backend(key.into(), backend),
            None => Sm4::new(key.into()),
        }
    }

    pub(crate) fn job(self, task: &Task) -> Result<Job> {
        let (message, cipher, iv) = (&task.message, self.cipher(&KEY), &IV.into());
        Ok(match task.work {
            Work::EcbEncrypt => generic::ecb_encrypt(cipher, message),
            Work::EcbDecrypt => generic::ecb_decrypt(cipher, message),
            Work::CbcEncrypt => {
                generic::mode_encrypt(Sm4CbcEnc::inner_iv_init(cipher, iv), message)
            }
            Work::CbcDecrypt => {
                generic::mode_decrypt(Sm4CbcDec::inner_iv_init(cipher, iv), message)
            }
            Work::Ctr => generic::stream(Sm4Ctr::inner_iv_init(cipher, iv), message),
            Work::Xts => {
                let xts = Sm4Xts::from_ciphers(cipher, self.cipher(&TWEAK_KEY));
                job::writing(
                    Buffer::new(message),
                    move |data| Ok(xts.encrypt(&IV, data)?),
                )
            }
            Work::GcmSeal => generic::seal(Sm4Gcm::from(cipher), message),
            Work::GcmOpen => generic::open(Sm4Gcm::from(cipher), &task.given()?),
            Work::CcmSeal => generic::seal(Sm4Ccm::from(cipher), message),
            Work::Hash => self.hash(message),
            Work::HashMany => self.hash_many(message),
            Work::Kdf => job::writing(Buffer::zeros(message.len()), move |out| match self.sm3 {
                Some(backend) => Ok(sm_kdf::derive_with(backend, &Z, out)?),
                None => Ok(sm_kdf::derive(&Z, out)?),
            }),
            Work::VerifyPrepared => {
                let key =
                    PreparedVerifyingKey::new(SigningKey::from_slice(ID, &SECRET)?.verifying_key());
                let (message, signature) = (message.clone(), Signature::from_der(&task.given()?)?);
                job::succeeding(move || Ok(key.verify(&message, &signature)?))
            }
            Work::Exchange => exchange::responder(&task.given()?)?,
            _ => generic::sm2_job!(shangmi_sm2, task),
        })
    }

    fn hash(self, message: &[u8]) -> Job {
        let Some(backend) = self.sm3 else {
            return generic::hash(message, generic::digest::<Sm3>);
        };
        generic::hash(message, move |message, digest| {
            *digest = shangmi_sm3::hash_with(backend, message);
            Ok(())
        })
    }

    fn hash_many(self, message: &[u8]) -> Job {
        const MOST: usize = 64;
        let (count, message) = (message.len() / LANE_MESSAGE, Buffer::new(message));
        job::writing(Buffer::zeros(32 * count), move |digests| {
            let mut parts = message.chunks(LANE_MESSAGE);
            let parts: [&[u8]; MOST] = std::array::from_fn(|_| parts.next().unwrap_or_default());
            let parts = parts.get(..count).ok_or("too many messages")?;
            match self.sm3 {
                Some(backend) => Ok(shangmi_sm3::hash_many_with(
                    backend,
                    parts,
                    digests.as_chunks_mut().0,
                )?),
                None => Ok(shangmi_sm3::hash_many(parts, digests.as_chunks_mut().0)?),
            }
        })
    }
}

/// ZA of [`ID`] and [`SECRET`].
pub(crate) fn za() -> Result<[u8; 32]> {
    Ok(SigningKey::from_slice(ID, &SECRET)?.verifying_key().za())
}
