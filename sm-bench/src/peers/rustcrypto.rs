//! RustCrypto's crates, which are built in.

use super::peer::Peer;
use crate::{
    error::Result,
    measure::job::Job,
    work::{Task, Work, reference},
};

pub(super) struct RustCrypto;

impl Peer for RustCrypto {
    fn name(&self) -> String {
        "RustCrypto".into()
    }

    fn job(&self, task: &Task) -> Result<Option<Job>> {
        (task.work != Work::Exchange)
            .then(|| reference::job(task))
            .transpose()
    }

    fn uses_tables(&self, work: Work) -> bool {
        work.is_sm4()
    }
}
