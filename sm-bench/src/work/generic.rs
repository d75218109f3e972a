//! Jobs for anything behind the RustCrypto traits, so that every such library is called alike.

use super::task::{KEY, NONCE, TAG_SIZE, Z};
use crate::{
    error::Result,
    measure::job::{self, Buffer, Job},
};
use aead::{
    AeadInOut,
    consts::{U12, U16, U32},
    inout::InOutBuf,
};
use cipher::{
    Array, BlockCipherDecrypt, BlockCipherEncrypt, BlockModeDecrypt, BlockModeEncrypt, StreamCipher,
};
use digest::{Digest, KeyInit, Mac};
use std::hint::black_box;

type Block = Array<u8, U16>;

fn on_blocks(message: &[u8], mut run: impl FnMut(&mut [Block]) + 'static) -> Job {
    job::writing(Buffer::new(message), move |data| {
        run(Array::slice_as_chunks_mut(data).0);
        Ok(())
    })
}

pub(crate) fn ecb_encrypt(
    cipher: impl BlockCipherEncrypt<BlockSize = U16> + 'static,
    message: &[u8],
) -> Job {
    on_blocks(message, move |blocks| cipher.encrypt_blocks(blocks))
}

pub(crate) fn ecb_decrypt(
    cipher: impl BlockCipherDecrypt<BlockSize = U16> + 'static,
    message: &[u8],
) -> Job {
    on_blocks(message, move |blocks| cipher.decrypt_blocks(blocks))
}

pub(crate) fn mode_encrypt(
    mut mode: impl BlockModeEncrypt<BlockSize = U16> + 'static,
    message: &[u8],
) -> Job {
    on_blocks(message, move |blocks| mode.encrypt_blocks(blocks))
}

pub(crate) fn mode_decrypt(
    mut mode: impl BlockModeDecrypt<BlockSize = U16> + 'static,
    message: &[u8],
) -> Job {
    on_blocks(message, move |blocks| mode.decrypt_blocks(blocks))
}

pub(crate) fn stream(mut cipher: impl StreamCipher + 'static, message: &[u8]) -> Job {
    job::writing(Buffer::new(message), move |data| {
        Ok(cipher.try_apply_keystream(data)?)
    })
}

pub(crate) fn seal(
    aead: impl AeadInOut<NonceSize = U12, TagSize = U16> + 'static,
    nonce: [u8; 12],
    message: &[u8],
) -> Job {
    let len = message.len();
    job::writing(Buffer::with_room(message, TAG_SIZE), move |buffer| {
        let (data, tag) = buffer.split_at_mut(len);
        tag.copy_from_slice(&aead.encrypt_inout_detached((&nonce).into(), &[], data.into())?);
        Ok(())
    })
}

/// Opens `sealed`, which must end with its tag.
pub(crate) fn open(
    aead: impl AeadInOut<NonceSize = U12, TagSize = U16> + 'static,
    sealed: &[u8],
) -> Job {
    let (len, sealed) = (sealed.len() - TAG_SIZE, Buffer::new(sealed));
    job::writing(Buffer::zeros(len), move |out| {
        let (data, tag) = sealed.split_at(len);
        Ok(aead.decrypt_inout_detached(
            NONCE.into(),
            &[],
            InOutBuf::new(data, out)?,
            tag.try_into()?,
        )?)
    })
}

/// Hashes the whole message with `hash`.
pub(crate) fn hash(
    message: &[u8],
    mut hash: impl FnMut(&[u8], &mut [u8; 32]) -> Result<()> + 'static,
) -> Job {
    let message = Buffer::new(message);
    job::writing([0; 32], move |digest| hash(&message, digest))
}

/// Authenticates the message with a copy of one keyed `M`, so that the key's blocks are not timed.
pub(super) fn mac<M: Mac<OutputSize = U32> + KeyInit + Clone + 'static>(
    message: &[u8],
) -> Result<Job> {
    let keyed = M::new_from_slice(&KEY)?;
    Ok(hash(message, move |message, tag| {
        *tag = keyed
            .clone()
            .chain_update(message)
            .finalize()
            .into_bytes()
            .into();
        Ok(())
    }))
}

/// `D` in the form that [`hash`] takes.
pub(crate) fn digest<D: Digest<OutputSize = U32>>(
    message: &[u8],
    out: &mut [u8; 32],
) -> Result<()> {
    *out = D::digest(message).into();
    Ok(())
}

/// The KDF of GB/T 32918 as the standard writes it, with a `new` hash of Z for every block.
pub(crate) fn naive_kdf<D: Digest<OutputSize = U32>>(
    len: usize,
    new: impl Fn() -> D + 'static,
) -> Job {
    job::writing(Buffer::zeros(len), move |out| {
        derive(out, || new().chain_update(black_box(&Z)));
        Ok(())
    })
}

/// The same, but with Z hashed once per call.
pub(crate) fn shared_z_kdf<D: Digest<OutputSize = U32> + Clone>(
    len: usize,
    new: impl Fn() -> D + 'static,
) -> Job {
    job::writing(Buffer::zeros(len), move |out| {
        let after_z = new().chain_update(black_box(&Z));
        derive(out, || after_z.clone());
        Ok(())
    })
}

fn derive<D: Digest<OutputSize = U32>>(out: &mut [u8], after_z: impl Fn() -> D) {
    for (counter, part) in (1u32..).zip(out.chunks_mut(32)) {
        let block = after_z().chain_update(counter.to_be_bytes()).finalize();
        part.copy_from_slice(&block[..part.len()]);
    }
}

/// The job for an SM2 task in the crate `$sm2`. Ours and RustCrypto's share this API, but no trait
/// names their key types.
macro_rules! sm2_job {
    ($sm2:ident, $ecdh:path, $task:expr) => {{
        use getrandom::SysRng;
        use signature::{Signer, Verifier};
        use $crate::{
            measure::job,
            work::{
                given::given,
                task::{ID, Work},
            },
        };
        use $sm2::{
            PublicKey, SecretKey,
            dsa::{Signature, SigningKey},
            elliptic_curve::{Generate, sec1::ToSec1Point},
            pke::DecryptingKey,
        };

        let task = $task;
        let secret = SecretKey::from_slice(&task.secret())?;
        let (message, given) = (task.message.clone(), given(task)?);
        match task.work {
            Work::KeyGen => job::returning(
                || {
                    let secret = SecretKey::try_generate_from_rng(&mut SysRng)?;
                    Ok((secret.public_key(), secret))
                },
                |(public, secret)| {
                    Ok([
                        &secret.to_bytes()[..],
                        public.to_sec1_point(false).as_bytes(),
                    ]
                    .concat())
                },
            ),
            Work::PublicKey => job::returning(
                move || Ok(secret.public_key()),
                |public| Ok(public.to_sec1_point(false).as_bytes().to_vec()),
            ),
            Work::DiffieHellman => {
                let (scalar, other) = (
                    secret.to_nonzero_scalar(),
                    PublicKey::from_sec1_bytes(&given)?,
                );
                job::returning(
                    move || Ok($ecdh(&scalar, other.as_affine())),
                    |shared| Ok(shared.raw_secret_bytes().to_vec()),
                )
            }
            Work::Sign => {
                let key = SigningKey::new(ID, &secret)?;
                let encode = |signature: Signature| Ok(signature.to_der().as_bytes().to_vec());
                job::returning(move || Ok(key.sign(&message)), encode)
            }
            Work::Verify | Work::VerifyPrepared => {
                let key = SigningKey::new(ID, &secret)?.verifying_key().clone();
                let signature = Signature::from_der(&given)?;
                job::succeeding(move || Ok(key.verify(&message, &signature)?))
            }
            Work::Encrypt => {
                let key = DecryptingKey::new(secret).encrypting_key().clone();
                job::returning(move || Ok(key.encrypt(&mut SysRng, &message)?), Ok)
            }
            Work::Decrypt => {
                let key = DecryptingKey::new(secret);
                job::returning(move || Ok(key.decrypt(&given)?), Ok)
            }
            work => return Err(format!("{} has no {work:?}", stringify!($sm2)).into()),
        }
    }};
}
pub(super) use sm2_job;
