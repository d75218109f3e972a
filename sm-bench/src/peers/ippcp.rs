//! Intel's ippcp: SM3, and SM4 without GCM or XTS.

use super::{peer::Peer, places};
use crate::{
    error::Result,
    machine,
    measure::job::{self, Buffer, Job},
    sys::ippcp,
    work::{IV, KEY, NONCE, TAG_SIZE, Task, Work, generic},
};

pub(super) struct Ippcp {
    api: &'static ippcp::Ippcp,
    version: [i32; 3],
}

impl Ippcp {
    pub(super) fn find() -> Result<Self> {
        let prefix = places::installed("intel")?;
        let (api, version) =
            ippcp::Ippcp::load(&places::library_paths("ippcp", 13, Some(&prefix)))?;
        Ok(Self { api, version })
    }
}

impl Peer for Ippcp {
    fn name(&self) -> String {
        let [major, minor, patch] = self.version;
        format!("ippcp {major}.{minor}.{patch}")
    }

    fn job(&self, task: &Task) -> Result<Option<Job>> {
        let (mut sm4, data, mut counter) = (self.api.sm4(&KEY)?, Buffer::new(&task.message), IV);
        Ok(Some(match task.work {
            Work::Hash => generic::hash(&task.message, self.api.sm3()),
            Work::EcbEncrypt => job::writing(data, move |data| sm4.encrypt_ecb(data)),
            Work::CbcEncrypt => job::writing(data, move |data| sm4.cbc(true, &IV, data)),
            Work::CbcDecrypt => job::writing(data, move |data| sm4.cbc(false, &IV, data)),
            Work::Ctr => job::writing(data, move |data| sm4.ctr(&mut counter, data)),
            Work::CcmSeal => {
                let len = data.len();
                job::writing(Buffer::with_room(&data, TAG_SIZE), move |buffer| {
                    let (data, tag) = buffer.split_at_mut(len);
                    tag.copy_from_slice(&sm4.seal_ccm(NONCE, data)?);
                    Ok(())
                })
            }
            _ => return Ok(None),
        }))
    }

    fn uses_gfni(&self) -> bool {
        machine::has_gfni()
    }
}
