//! The operations that are timed, their inputs, and the check of their results.

pub(crate) mod backends;
pub(crate) mod generic;
pub(crate) mod ours;
pub(crate) mod reference;

use crate::{Result, measure::job::Job};

pub(crate) const KEY: [u8; 16] = *b"sm-bench: a key.";
pub(crate) const TWEAK_KEY: [u8; 16] = *b"a second XTS key";
/// The IV, the first counter or the tweak. Its first 12 bytes are the nonce.
pub(crate) const IV: [u8; 16] = *b"initial value 01";
pub(crate) const NONCE: &[u8; 12] = IV.first_chunk().unwrap();
pub(crate) const TAG_SIZE: usize = 16;
/// The KDF's input, which is as long as in SM2 encryption.
pub(crate) const Z: [u8; 64] = [0x5a; 64];
/// The size of each message in [`Work::HashMany`].
pub(crate) const LANE_MESSAGE: usize = 4096;
pub(crate) const SECRET: [u8; 32] = *b"sm-bench: an SM2 secret scalar d";
/// The initiator's long-term key in [`Work::Exchange`].
pub(crate) const OTHER_SECRET: [u8; 32] = *b"The other party's secret scalar.";
pub(crate) const ID: &str = "1234567812345678";

/// What is done to a message. Unless a variant says otherwise, the output is the obvious one.
///
/// Keys are set up beforehand. The AEAD modes have no associated data, and append their tag.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Work {
    EcbEncrypt,
    EcbDecrypt,
    CbcEncrypt,
    CbcDecrypt,
    Ctr,
    Xts,
    GcmSeal,
    /// Opens [`Task::given`] into a second buffer.
    GcmOpen,
    CcmSeal,
    Hash,
    /// Hashes each [`LANE_MESSAGE`] bytes on their own, and joins the digests.
    HashMany,
    /// Derives from [`Z`] as many bytes as the message has.
    Kdf,
    /// Gives a new secret scalar, then its uncompressed public point.
    KeyGen,
    /// Gives a signature in DER.
    Sign,
    /// Verifies [`Task::given`], and gives nothing.
    Verify,
    /// The same, with whatever table for the key the library can build beforehand.
    VerifyPrepared,
    /// Gives a ciphertext as C1C3C2 or in ASN.1.
    Encrypt,
    /// Decrypts [`Task::given`].
    Decrypt,
    /// Answers the R_A in [`Task::given`] without confirmation. Gives a 16-byte key, then R_B.
    Exchange,
}

impl Work {
    pub(crate) fn is_sm4(self) -> bool {
        use Work::*;
        matches!(
            self,
            EcbEncrypt
                | EcbDecrypt
                | CbcEncrypt
                | CbcDecrypt
                | Ctr
                | Xts
                | GcmSeal
                | GcmOpen
                | CcmSeal
        )
    }
}

/// Some work on a particular message.
pub(crate) struct Task {
    pub(crate) work: Work,
    pub(crate) message: Vec<u8>,
}

impl Task {
    /// The work on `size` random bytes.
    pub(crate) fn random(work: Work, size: usize) -> Result<Self> {
        Ok(Self {
            work,
            message: random_bytes(size)?,
        })
    }

    /// What the other side would have sent, for work that answers it.
    pub(crate) fn given(&self) -> Result<Vec<u8>> {
        let task = |work| Self {
            work,
            message: self.message.clone(),
        };
        match self.work {
            // The reference would take too long over the study's input.
            Work::GcmOpen => ours::job(&task(Work::GcmSeal))?.output(),
            Work::Verify | Work::VerifyPrepared => reference::job(&task(Work::Sign))?.output(),
            Work::Decrypt => reference::job(&task(Work::Encrypt))?.output(),
            Work::Exchange => ours::exchange::initiator_point(),
            _ => Ok(Vec::new()),
        }
    }

    /// Runs a new `job` once, and hands it back if its result is right.
    pub(crate) fn checked(&self, mut job: Job) -> Result<Job> {
        let output = job.output()?;
        let right = match self.work {
            Work::KeyGen => reference::is_key_pair(&output),
            Work::Sign => reference::is_signature(&self.message, &output),
            Work::Verify | Work::VerifyPrepared => output.is_empty(),
            Work::Encrypt => reference::decrypt(&output).is_some_and(|plain| plain == self.message),
            Work::Decrypt | Work::GcmOpen => output == self.message,
            Work::Exchange => ours::exchange::initiator_agrees(&output),
            _ => output == reference::job(self)?.output()?,
        };
        right
            .then_some(job)
            .ok_or_else(|| format!("wrong result for {:?}", self.work).into())
    }
}

pub(crate) fn random_bytes(len: usize) -> Result<Vec<u8>> {
    let mut bytes = vec![0; len];
    getrandom::fill(&mut bytes)?;
    Ok(bytes)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{measure::job, peers::ROWS};

    #[test]
    fn our_result_passes_its_check_and_fails_with_one_bit_changed() {
        for row in ROWS {
            let task = Task::random(row.work, row.size.min(2 * LANE_MESSAGE)).unwrap();
            let ours = || ours::job(&task).unwrap();
            assert!(task.checked(ours()).is_ok(), "{}", row.key);

            let mut wrong = ours().output().unwrap();
            match wrong.get_mut(10) {
                Some(byte) => *byte ^= 1,
                None => wrong.push(0),
            }
            assert!(
                task.checked(job::writing(wrong, |_| Ok(()))).is_err(),
                "{}",
                row.key
            );
        }
    }
}
