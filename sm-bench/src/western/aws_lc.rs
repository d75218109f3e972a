//! The western algorithms in AWS-LC's assembly.

use super::Western;
use crate::{
    Result,
    measure::job::{self, Buffer, Job},
    work::{IV, KEY, NONCE, TAG_SIZE, Task, Work, generic},
};
use aws_lc_rs::{
    aead::{AES_128_GCM, Aad, LessSafeKey, Nonce, UnboundKey},
    cipher::{
        AES_128, DecryptingKey, DecryptionContext, EncryptingKey, EncryptionContext,
        UnboundCipherKey,
    },
    digest,
    rand::SystemRandom,
    rsa::KeySize,
    signature::{self, EcdsaKeyPair, KeyPair, ParsedPublicKey, RsaKeyPair},
};

pub(super) fn job(algorithm: Western, task: &Task) -> Result<Job> {
    let hash = |algorithm| {
        Ok(generic::hash(&task.message, move |message, out| {
            out.copy_from_slice(digest::digest(algorithm, message).as_ref());
            Ok(())
        }))
    };
    match (algorithm, task.work) {
        (Western::Rsa, _) => signing::<RsaKeyPair>(task),
        (Western::Ecdsa, _) => signing::<EcdsaKeyPair>(task),
        (Western::Sha256, _) => hash(&digest::SHA256),
        (Western::Sha3, _) => hash(&digest::SHA3_256),
        (_, Work::GcmSeal | Work::GcmOpen) => gcm(task),
        _ => block_mode(task),
    }
}

/// What RSA-PSS and ECDSA have in common. Both hash with SHA-256.
trait Scheme: KeyPair + 'static {
    type Signature: AsRef<[u8]> + 'static;
    const VERIFICATION: &'static dyn signature::VerificationAlgorithm;

    fn new_key() -> Result<Self>;

    fn signature(&self, message: &[u8]) -> Result<Self::Signature>;

    fn verifier(&self) -> Result<ParsedPublicKey> {
        Ok(ParsedPublicKey::new(Self::VERIFICATION, self.public_key())?)
    }
}

impl Scheme for RsaKeyPair {
    type Signature = [u8; 256];
    const VERIFICATION: &'static dyn signature::VerificationAlgorithm =
        &signature::RSA_PSS_2048_8192_SHA256;

    fn new_key() -> Result<Self> {
        Ok(Self::generate(KeySize::Rsa2048)?)
    }

    fn signature(&self, message: &[u8]) -> Result<Self::Signature> {
        let mut out = [0; 256];
        self.sign(
            &signature::RSA_PSS_SHA256,
            &SystemRandom::new(),
            message,
            &mut out,
        )?;
        Ok(out)
    }
}

impl Scheme for EcdsaKeyPair {
    type Signature = signature::Signature;
    const VERIFICATION: &'static dyn signature::VerificationAlgorithm =
        &signature::ECDSA_P256_SHA256_ASN1;

    fn new_key() -> Result<Self> {
        Ok(Self::generate(&signature::ECDSA_P256_SHA256_ASN1_SIGNING)?)
    }

    fn signature(&self, message: &[u8]) -> Result<Self::Signature> {
        Ok(self.sign(&SystemRandom::new(), message)?)
    }
}

fn signing<S: Scheme>(task: &Task) -> Result<Job> {
    let message = task.message.clone();
    if task.work == Work::KeyGen {
        return Ok(job::returning(S::new_key, move |key| {
            key.verifier()?
                .verify_sig(&message, key.signature(&message)?.as_ref())?;
            Ok(key.public_key().as_ref().to_vec())
        }));
    }
    let key = S::new_key()?;
    let verifier = key.verifier()?;
    if task.work == Work::Verify {
        let signature = key.signature(&message)?;
        return Ok(job::succeeding(move || {
            Ok(verifier.verify_sig(&message, signature.as_ref())?)
        }));
    }
    let signed = message.clone();
    Ok(job::returning(
        move || key.signature(&message),
        move |signature| {
            verifier.verify_sig(&signed, signature.as_ref())?;
            Ok(signature.as_ref().to_vec())
        },
    ))
}

fn gcm(task: &Task) -> Result<Job> {
    let (key, len) = (
        LessSafeKey::new(UnboundKey::new(&AES_128_GCM, &KEY)?),
        task.message.len(),
    );
    let nonce = || Nonce::assume_unique_for_key(*NONCE);
    if task.work == Work::GcmOpen {
        let sealed = Buffer::new(&super::sealed(task)?);
        return Ok(job::writing(Buffer::zeros(len), move |out| {
            let (data, tag) = sealed.split_at(len);
            Ok(key.open_separate_gather(nonce(), Aad::empty(), data, tag, out)?)
        }));
    }
    Ok(job::writing(
        Buffer::with_room(&task.message, TAG_SIZE),
        move |buffer| {
            let (data, tag) = buffer.split_at_mut(len);
            tag.copy_from_slice(
                key.seal_in_place_separate_tag(nonce(), Aad::empty(), data)?
                    .as_ref(),
            );
            Ok(())
        },
    ))
}

fn block_mode(task: &Task) -> Result<Job> {
    let (key, data) = (
        UnboundCipherKey::new(&AES_128, &KEY)?,
        Buffer::new(&task.message),
    );
    let has_iv = !matches!(task.work, Work::EcbEncrypt | Work::EcbDecrypt);
    let encrypt = |key: EncryptingKey, data: Buffer| {
        job::writing(data, move |data| {
            let context = if has_iv {
                EncryptionContext::Iv128(IV.into())
            } else {
                EncryptionContext::None
            };
            Ok(key.less_safe_encrypt(data, context).map(drop)?)
        })
    };
    let decrypt = |key: DecryptingKey, data: Buffer| {
        job::writing(data, move |data| {
            let context = if has_iv {
                DecryptionContext::Iv128(IV.into())
            } else {
                DecryptionContext::None
            };
            Ok(key.decrypt(data, context).map(drop)?)
        })
    };
    Ok(match task.work {
        Work::EcbEncrypt => encrypt(EncryptingKey::ecb(key)?, data),
        Work::CbcEncrypt => encrypt(EncryptingKey::cbc(key)?, data),
        Work::Ctr => encrypt(EncryptingKey::ctr(key)?, data),
        Work::EcbDecrypt => decrypt(DecryptingKey::ecb(key)?, data),
        Work::CbcDecrypt => decrypt(DecryptingKey::cbc(key)?, data),
        work => return Err(format!("AES has no {work:?} here").into()),
    })
}
