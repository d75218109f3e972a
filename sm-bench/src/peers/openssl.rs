//! OpenSSL 3 and 4, through EVP with every algorithm fetched beforehand.

use super::{peer::Peer, places::library_paths};
use crate::{
    error::Result,
    measure::job::{self, Buffer, Job},
    sys::openssl::{self, Purpose, Sm4Mode},
    work::{IV, KEY, TAG_SIZE, TWEAK_KEY, Task, Work, Z, generic, given, ours, reference},
};
use std::path::Path;

pub(super) struct OpenSsl {
    api: &'static openssl::OpenSsl,
    version: String,
}

impl OpenSsl {
    /// Looks under `prefix`, or else where the system keeps its libraries.
    pub(super) fn find(major: u32, prefix: Option<&Path>) -> Result<Self> {
        let (api, version) = openssl::OpenSsl::load(&library_paths("crypto", major, prefix))?;
        Ok(Self { api, version })
    }

    fn cipher(&self, task: &Task) -> Result<Option<Job>> {
        let (mode, encrypt) = match task.work {
            Work::EcbEncrypt => (Sm4Mode::Ecb, true),
            Work::EcbDecrypt => (Sm4Mode::Ecb, false),
            Work::CbcEncrypt => (Sm4Mode::Cbc, true),
            Work::CbcDecrypt => (Sm4Mode::Cbc, false),
            Work::Ctr => (Sm4Mode::Ctr, true),
            Work::Xts => (Sm4Mode::Xts, true),
            Work::CcmSeal => (Sm4Mode::Ccm, true),
            work => (Sm4Mode::Gcm, work == Work::GcmSeal),
        };
        let Some(mut cipher) = self.api.sm4(mode, encrypt, &[KEY, TWEAK_KEY], &IV)? else {
            return Ok(None);
        };
        let (data, len) = (Buffer::new(&task.message), task.message.len());
        Ok(Some(match task.work {
            Work::Xts => job::writing(data, move |data| {
                cipher.set_iv(&IV)?;
                cipher.update(None, data)
            }),
            Work::GcmSeal | Work::CcmSeal => {
                job::writing(Buffer::with_room(&data, TAG_SIZE), move |buffer| {
                    let (data, tag) = buffer.split_at_mut(len);
                    cipher.set_iv(&IV)?;
                    cipher.update(None, data)?;
                    cipher.tag(tag)
                })
            }
            Work::GcmOpen => {
                let sealed = Buffer::new(&given(task)?);
                job::writing(Buffer::zeros(len), move |out| {
                    cipher.set_iv(&IV)?;
                    cipher.update(Some(&sealed[..len]), out)?;
                    cipher.check_tag(&sealed[len..])
                })
            }
            _ => job::writing(data, move |data| cipher.update(None, data)),
        }))
    }

    fn sm2(&self, purpose: Purpose, task: &Task) -> Result<Job> {
        let mut context = self.api.sm2(purpose, &reference::pkcs8()?)?;
        let (message, given) = (task.message.clone(), given(task)?);
        // ZA is kept, as in our keys; EVP_DigestSign would compute it each time.
        let za = ours::za()?;
        let (mut sm3, mut digest) = (self.api.sm3()?, [0; 32]);
        Ok(match purpose {
            Purpose::Sign => job::writing(Vec::new(), move |out| {
                sm3.hash(&[&za, &message], &mut digest)?;
                context.apply(&digest, out)
            }),
            Purpose::Verify => job::succeeding(move || {
                sm3.hash(&[&za, &message], &mut digest)?;
                context.verify(&digest, &given)
            }),
            Purpose::Encrypt => job::writing(Vec::new(), move |out| context.apply(&message, out)),
            Purpose::Decrypt => {
                let ciphertext = reference::to_asn1(&given)?;
                job::writing(Vec::new(), move |out| context.apply(&ciphertext, out))
            }
        })
    }
}

impl Peer for OpenSsl {
    fn name(&self) -> String {
        format!("OpenSSL {}", self.version)
    }

    fn job(&self, task: &Task) -> Result<Option<Job>> {
        let mut hasher = self.api.sm3()?;
        let sm3 = move |message: &[u8], digest: &mut [u8; 32]| hasher.hash(&[message], digest);
        Ok(Some(match task.work {
            Work::Hash => generic::hash(&task.message, sm3),
            Work::Kdf => {
                let mut kdf = self.api.kdf(&Z)?;
                job::writing(Buffer::zeros(task.message.len()), move |out| {
                    kdf.derive(out)
                })
            }
            Work::KeyGen => {
                let mut generator = self.api.sm2_generator()?;
                job::returning(move || generator.generate(), |key| key.to_bytes())
            }
            Work::Sign => self.sm2(Purpose::Sign, task)?,
            Work::Verify | Work::VerifyPrepared => self.sm2(Purpose::Verify, task)?,
            Work::Encrypt => self.sm2(Purpose::Encrypt, task)?,
            Work::Decrypt => self.sm2(Purpose::Decrypt, task)?,
            work if work.is_sm4() => return self.cipher(task),
            _ => return Ok(None),
        }))
    }

    fn uses_tables(&self, work: Work) -> bool {
        work.is_sm4()
    }
}
