//! The western algorithms in AWS-LC's assembly.

use super::{algorithm::Western, rustcrypto};
use crate::{
    error::Result,
    measure::job::{self, Buffer, Job},
    work::{IV, KEY, NONCE, TAG_SIZE, Task, Work, generic},
};
use aws_lc_rs::{
    aead::{AES_128_GCM, Aad, LessSafeKey, Nonce, UnboundKey},
    cipher::{
        AES_128, DecryptingKey, DecryptionContext, EncryptingKey, EncryptionContext,
        StreamingDecryptingKey, StreamingEncryptingKey, UnboundCipherKey,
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
        (_, Work::EcbEncrypt | Work::EcbDecrypt) => ecb(task),
        (_, Work::CbcEncrypt | Work::CbcDecrypt | Work::Ctr) => cbc_or_ctr(task),
        (_, work) => Err(format!("AES has no {work:?} here").into()),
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
        let sealed = Buffer::new(&rustcrypto::sealed(task)?);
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

/// ECB through the streaming interface, since the plain one makes a call for each block.
fn ecb(task: &Task) -> Result<Job> {
    /// The result's length, and a buffer with the spare room that the interface asks for.
    struct Output(usize, Buffer);

    impl AsRef<[u8]> for Output {
        fn as_ref(&self) -> &[u8] {
            &self.1[..self.0]
        }
    }

    let (key, len) = (UnboundCipherKey::new(&AES_128, &KEY)?, task.message.len());
    let out = Output(len, Buffer::zeros(len + 64));
    if task.work == Work::EcbEncrypt {
        let mut key = StreamingEncryptingKey::ecb_pkcs7(key)?;
        let input = Buffer::new(&task.message);
        return Ok(job::writing(out, move |out| {
            Ok(key.update(&input, &mut out.1).map(drop)?)
        }));
    }
    let mut key = StreamingDecryptingKey::ecb_pkcs7(key, DecryptionContext::None)?;
    // It holds the last block back as padding, so one more follows the message.
    let input = Buffer::with_room(&task.message, 16);
    Ok(job::writing(out, move |out| {
        Ok(key.update(&input, &mut out.1).map(drop)?)
    }))
}

fn cbc_or_ctr(task: &Task) -> Result<Job> {
    let key = UnboundCipherKey::new(&AES_128, &KEY)?;
    let data = Buffer::new(&task.message);
    let key = match task.work {
        Work::Ctr => EncryptingKey::ctr(key)?,
        Work::CbcEncrypt => EncryptingKey::cbc(key)?,
        _ => {
            let key = DecryptingKey::cbc(key)?;
            return Ok(job::writing(data, move |data| {
                key.decrypt(data, DecryptionContext::Iv128(IV.into()))?;
                Ok(())
            }));
        }
    };
    Ok(job::writing(data, move |data| {
        key.less_safe_encrypt(data, EncryptionContext::Iv128(IV.into()))?;
        Ok(())
    }))
}
