//! RustCrypto's AES.

use crate::{
    error::Result,
    measure::job::Job,
    work::{KEY, Task, Work, reference},
};
use aes::Aes128;
use cipher::KeyInit;

pub(super) fn job(task: &Task) -> Result<Job> {
    let input = if task.work == Work::GcmOpen {
        sealed(task)?
    } else {
        task.message.clone()
    };
    reference::mode(Aes128::new(&KEY.into()), task, &input)
}

/// The task's message under AES-GCM.
pub(super) fn sealed(task: &Task) -> Result<Vec<u8>> {
    let sealing = Task::new(Work::GcmSeal, Vec::new());
    reference::mode(Aes128::new(&KEY.into()), &sealing, &task.message)?.output()
}
