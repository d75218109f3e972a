//! The algorithms that SM2, SM3 and SM4 would replace, each in a fast implementation.

mod algorithm;
#[cfg(feature = "aws-lc")]
mod aws_lc;
mod rustcrypto;

pub(crate) use algorithm::Western;

use crate::{
    error::Result,
    measure::job::Job,
    work::{Task, generic},
};

impl Western {
    /// Does `task` with this algorithm in the place of ours.
    pub(crate) fn job(self, task: &Task) -> Result<Job> {
        match self {
            Self::AesRustCrypto => rustcrypto::job(task),
            _ => aws_lc::job(self, task),
        }
    }

    /// The job, after a check of its result against a second library.
    pub(crate) fn checked(self, task: &Task) -> Result<Job> {
        let mut job = self.job(task)?;
        let output = job.output()?;
        let mut second = match self {
            // These jobs verify their own keys and signatures on the way to an output.
            Self::Rsa | Self::Ecdsa => return Ok(job),
            Self::Sha256 => generic::hash(&task.message, generic::digest::<sha2::Sha256>),
            Self::Sha3 => generic::hash(&task.message, generic::digest::<sha3::Sha3_256>),
            Self::AesSoftware | Self::AesAwsLc => Self::AesRustCrypto.job(task)?,
            Self::AesRustCrypto => Self::AesAwsLc.job(task)?,
        };
        match output == second.output()? {
            true => Ok(job),
            false => Err(format!("two libraries disagree on {}", self.name()).into()),
        }
    }
}

/// Fails if this build left AWS-LC out.
pub(crate) fn require() -> Result<()> {
    match cfg!(feature = "aws-lc") {
        true => Ok(()),
        false => Err("the western algorithms need the default cargo feature `aws-lc`".into()),
    }
}

#[cfg(not(feature = "aws-lc"))]
mod aws_lc {
    pub(super) fn job(_: super::Western, _: &super::Task) -> super::Result<super::Job> {
        Err("this build has no AWS-LC".into())
    }
}
