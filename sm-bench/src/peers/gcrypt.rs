//! libgcrypt's SM3 and SM4.

use super::{
    peer::Peer,
    places::{installed, library_paths},
};
use crate::{
    error::Result,
    machine,
    measure::job::{self, Buffer, Job},
    sys::{
        gcrypt::{Gcrypt, Mode},
        preload,
    },
    work::{IV, KEY, NONCE, TAG_SIZE, TWEAK_KEY, Task, Work, generic, given},
};
use std::path::Path;

pub(super) struct Libgcrypt {
    api: &'static Gcrypt,
    version: String,
}

impl Libgcrypt {
    /// The system's, and the one from `install-peers`.
    ///
    /// The loader takes a library that it already has for any later one of that name. So the
    /// newer libgpg-error, which serves both, goes first, and the newer libgcrypt goes last.
    pub(super) fn find() -> [Result<Self>; 2] {
        let load = |prefix: Option<&Path>| {
            let (api, version) = Gcrypt::load(&library_paths("gcrypt", 20, prefix))?;
            Ok(Self { api, version })
        };
        let prefix = installed("libgcrypt").and_then(|prefix| {
            preload(&library_paths("gpg-error", 0, Some(&prefix)))?;
            Ok(prefix)
        });
        [load(None), prefix.and_then(|prefix| load(Some(&prefix)))]
    }

    /// Version 1.11 brought GFNI, and parallel ECB and XTS.
    fn is_1_11_or_later(&self) -> bool {
        let numbers = self
            .version
            .split('.')
            .map_while(|part| part.parse::<u32>().ok());
        numbers.ge([1, 11])
    }

    fn cipher(&self, task: &Task) -> Result<Job> {
        let (work, len) = (task.work, task.message.len());
        let mut cipher = match work {
            Work::EcbEncrypt | Work::EcbDecrypt => self.api.sm4(Mode::Ecb, &KEY),
            Work::CbcEncrypt | Work::CbcDecrypt => self.api.sm4(Mode::Cbc, &KEY),
            Work::Ctr => self.api.sm4(Mode::Ctr, &KEY),
            Work::Xts => self.api.sm4(Mode::Xts, [KEY, TWEAK_KEY].as_flattened()),
            Work::CcmSeal => self.api.sm4(Mode::Ccm, &KEY),
            _ => self.api.sm4(Mode::Gcm, &KEY),
        }?;
        match work {
            Work::CbcEncrypt | Work::CbcDecrypt => cipher.set_iv(&IV)?,
            Work::Ctr => cipher.set_counter(&IV)?,
            _ => {}
        }
        let data = Buffer::new(&task.message);
        Ok(match work {
            Work::EcbDecrypt | Work::CbcDecrypt => {
                job::writing(data, move |data| cipher.decrypt(None, data))
            }
            Work::Xts => job::writing(data, move |data| {
                cipher.set_iv(&IV)?;
                cipher.encrypt(data)
            }),
            Work::GcmSeal | Work::CcmSeal => {
                job::writing(Buffer::with_room(&data, TAG_SIZE), move |buffer| {
                    let (data, tag) = buffer.split_at_mut(len);
                    cipher.set_iv(NONCE)?;
                    if work == Work::CcmSeal {
                        cipher.set_ccm_lengths(len, TAG_SIZE)?;
                    }
                    cipher.encrypt(data)?;
                    cipher.tag(tag)
                })
            }
            Work::GcmOpen => {
                let sealed = Buffer::new(&given(task)?);
                job::writing(Buffer::zeros(len), move |out| {
                    cipher.set_iv(NONCE)?;
                    cipher.decrypt(Some(&sealed[..len]), out)?;
                    cipher.check_tag(&sealed[len..])
                })
            }
            _ => job::writing(data, move |data| cipher.encrypt(data)),
        })
    }
}

impl Peer for Libgcrypt {
    fn name(&self) -> String {
        format!("libgcrypt {}", self.version.trim_end_matches("-unknown"))
    }

    fn job(&self, task: &Task) -> Result<Option<Job>> {
        let api = self.api;
        let sm3 = move |message: &[u8], digest: &mut [u8; 32]| {
            api.sm3(message, digest);
            Ok(())
        };
        Ok(match task.work {
            Work::Hash => Some(generic::hash(&task.message, sm3)),
            work if work.is_sm4() => Some(self.cipher(task)?),
            _ => None,
        })
    }

    fn uses_tables(&self, work: Work) -> bool {
        match work {
            Work::Ctr | Work::CbcDecrypt => false,
            Work::EcbEncrypt | Work::EcbDecrypt => !self.is_1_11_or_later(),
            _ => work.is_sm4() && !self.uses_gfni(),
        }
    }

    fn uses_gfni(&self) -> bool {
        machine::has_gfni() && self.is_1_11_or_later()
    }
}
