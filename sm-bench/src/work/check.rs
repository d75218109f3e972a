//! The check that a job passes before it is timed.

use super::{
    exchange, reference,
    task::{Task, Work},
};
use crate::{error::Result, measure::job::Job};

impl Task {
    /// Runs a new `job` once, and hands it back if its result is right.
    pub(crate) fn checked(&self, mut job: Job) -> Result<Job> {
        let output = job.output()?;
        let right = match self.work {
            Work::KeyGen => reference::is_key_pair(&output),
            Work::Sign => reference::is_signature(&self.message, &output),
            Work::Verify | Work::VerifyPrepared => output.is_empty(),
            Work::Encrypt => reference::decrypt(&output).is_some_and(|plain| plain == self.message),
            Work::Decrypt | Work::GcmOpen => output == self.message,
            Work::Exchange => exchange::initiator_agrees(&output),
            _ => output == reference::job(self)?.output()?,
        };
        right
            .then_some(job)
            .ok_or_else(|| format!("wrong result for {:?}", self.work).into())
    }
}
