//! The algorithms that SM2, SM3 and SM4 would replace, each in a fast implementation.

#[cfg(feature = "aws-lc")]
mod aws_lc;

use crate::{
    Result, machine,
    measure::job::Job,
    work::{KEY, Task, Work, generic, reference},
};
use aes::Aes128;
use cipher::KeyInit;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Western {
    Rsa,
    Ecdsa,
    Sha256,
    Sha3,
    /// Only in a process started with [`Western::WITHOUT_AES_INSTRUCTIONS`].
    AesSoftware,
    AesAwsLc,
    AesRustCrypto,
}

impl Western {
    /// The environment in which AWS-LC overlooks AES-NI and VAES, or Arm's AES instructions.
    pub(crate) const WITHOUT_AES_INSTRUCTIONS: [(&str, &str); 2] = [
        ("OPENSSL_ia32cap", "~0x200000000000000:~0x20000000000"),
        ("OPENSSL_armcap", "~0x4"),
    ];

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Rsa => "RSA-2048",
            Self::Ecdsa => "ECDSA P-256",
            Self::Sha256 => "SHA-256",
            Self::Sha3 => "SHA3-256",
            Self::AesSoftware => "AES-128",
            Self::AesAwsLc | Self::AesRustCrypto => "AES-128-NI",
        }
    }

    pub(crate) fn library(self) -> &'static str {
        if self == Self::AesRustCrypto {
            "RustCrypto"
        } else {
            "AWS-LC"
        }
    }

    pub(crate) fn runs_here(self) -> bool {
        !matches!(self, Self::AesAwsLc | Self::AesRustCrypto) || machine::has_aes()
    }

    /// Does `task` with this algorithm in the place of ours.
    pub(crate) fn job(self, task: &Task) -> Result<Job> {
        match self {
            Self::AesRustCrypto => rustcrypto_aes(task),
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

fn rustcrypto_aes(task: &Task) -> Result<Job> {
    let input = if task.work == Work::GcmOpen {
        sealed(task)?
    } else {
        task.message.clone()
    };
    reference::mode(Aes128::new(&KEY.into()), task.work, &input)
}

/// The task's message under AES-GCM.
fn sealed(task: &Task) -> Result<Vec<u8>> {
    reference::mode(Aes128::new(&KEY.into()), Work::GcmSeal, &task.message)?.output()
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
    pub(super) fn job(_: super::Western, _: &super::Task) -> crate::Result<super::Job> {
        Err("this build has no AWS-LC".into())
    }
}
