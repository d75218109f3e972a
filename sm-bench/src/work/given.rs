//! The signatures, ciphertexts and points that some work takes as its input.

use super::{
    exchange,
    task::{ID, KEY, NONCE, SECRET, Task, Work},
};
use crate::error::Result;
use aead::{AeadInOut, KeyInit};
use getrandom::SysRng;
use rustcrypto_sm2::{
    dsa::{Signature, SigningKey},
    pke::DecryptingKey,
};
use signature::Signer;

/// What the other side would have sent, for work that answers it.
pub(crate) fn given(task: &Task) -> Result<Vec<u8>> {
    Ok(match task.work {
        // RustCrypto would take too long over the study's input.
        Work::GcmOpen => {
            let (gcm, mut sealed) = (shangmi_sm4::Sm4Gcm::new(&KEY.into()), task.message.clone());
            let tag =
                gcm.encrypt_inout_detached(NONCE.into(), &[], sealed.as_mut_slice().into())?;
            sealed.extend(tag);
            sealed
        }
        Work::Verify | Work::VerifyPrepared => {
            let signature: Signature = SigningKey::from_slice(ID, &SECRET)?.sign(&task.message);
            signature.to_der().as_bytes().to_vec()
        }
        Work::Decrypt => {
            let key = DecryptingKey::from_slice(&SECRET)?;
            key.encrypting_key().encrypt(&mut SysRng, &task.message)?
        }
        Work::Exchange => exchange::initiator_point()?,
        _ => Vec::new(),
    })
}
