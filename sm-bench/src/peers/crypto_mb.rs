//! Intel's crypto_mb, which takes 8 items at a time for SM2, and 16 for SM3 and SM4.

use super::{peer::Peer, places};
use crate::{
    error::Result,
    measure::job::{self, Buffer, Job},
    sys::{
        crypto_mb::{self, LANES, Point, SM2_LANES, limbs},
        preload,
    },
    work::{Batch, ID, ITEMS, KEY, TWEAK_KEY, Task, Work, given, public_key, random_bytes},
};
use rustcrypto_sm2::dsa::Signature;

/// The runtime of Intel's compiler, each library after those that it needs.
const RUNTIME: [&str; 4] = ["libintlc.so.5", "libimf.so", "libsvml.so", "libirng.so"];

pub(super) struct CryptoMb {
    api: &'static crypto_mb::CryptoMb,
    version: [i32; 3],
}

impl CryptoMb {
    pub(super) fn find() -> Result<Self> {
        let prefix = places::installed("intel")?;
        for name in RUNTIME {
            preload(&[prefix.join("lib").join(name)])?;
        }
        let (api, version) =
            crypto_mb::CryptoMb::load(&places::library_paths("crypto_mb", 13, Some(&prefix)))?;
        Ok(Self { api, version })
    }

    fn sm3(&self, batch: &Batch) -> Job {
        let (api, messages, size) = (self.api, batch.buffer(), batch.size);
        job::writing(Buffer::zeros(32 * ITEMS), move |digests| {
            let mut calls = messages.chunks(LANES * size).zip(groups_mut(digests));
            calls.try_for_each(|(messages, digests)| api.sm3(messages, digests))
        })
    }

    fn sm4(&self, batch: &Batch) -> Result<Job> {
        let (mut sm4, work, size) = (self.api.sm4(&KEY, &TWEAK_KEY)?, batch.work, batch.size);
        let ivs: Vec<_> = batch.tasks.iter().map(Task::iv).collect();
        Ok(job::writing(batch.buffer(), move |buffer| {
            let (data, tags) = buffer.split_at_mut(ITEMS * size);
            let (calls, tags) = (
                data.chunks_mut(LANES * size).zip(groups(&ivs)),
                groups_mut(tags),
            );
            calls
                .enumerate()
                .try_for_each(|(call, (data, ivs))| match work {
                    Work::CbcEncrypt => sm4.encrypt_cbc(ivs, data),
                    Work::Xts => sm4.encrypt_xts(ivs, data),
                    Work::GcmSeal => sm4.seal_gcm(ivs, data, &mut tags[call]),
                    _ => sm4.seal_ccm(ivs, data, &mut tags[call]),
                })
        }))
    }

    fn sm2(&self, batch: &Batch) -> Result<Job> {
        const CALLS: usize = ITEMS / SM2_LANES;
        let (api, messages, size) = (self.api, batch.buffer(), SM2_LANES * batch.size);
        let secrets = batch.map(|task| Ok(limbs(&task.secret())))?;
        let keys = batch.map(|task| point(&public_key(&task.secret())?))?;
        Ok(match batch.work {
            Work::PublicKey => job::returning(
                move || {
                    groups(&secrets)
                        .iter()
                        .map(|secrets| api.public_keys(secrets))
                        .collect()
                },
                |keys: Vec<_>| Ok(keys.as_flattened().iter().flat_map(sec1).collect()),
            ),
            Work::DiffieHellman => {
                let others = batch.map(|task| point(&given(task)?))?;
                job::writing(Buffer::zeros(32 * ITEMS), move |out| {
                    let (secrets, others, out) =
                        (groups(&secrets), groups(&others), groups_mut(out));
                    (0..CALLS).try_for_each(|call| {
                        api.diffie_hellman(&secrets[call], &others[call], &mut out[call])
                    })
                })
            }
            Work::Sign => {
                let nonces = batch.map(|_| nonce())?;
                job::writing(Buffer::zeros(64 * ITEMS), move |out| {
                    let (nonces, secrets, keys) =
                        (groups(&nonces), groups(&secrets), groups(&keys));
                    let mut calls = messages.chunks(size).zip(groups_mut(out)).enumerate();
                    calls.try_for_each(|(call, (messages, out))| {
                        api.sign(
                            ID.as_bytes(),
                            messages,
                            &nonces[call],
                            &secrets[call],
                            &keys[call],
                            out,
                        )
                    })
                })
            }
            _ => {
                let signatures = batch.map(|task| {
                    Ok(Signature::from_der(&given(task)?)?.to_bytes()[..].try_into()?)
                })?;
                job::succeeding(move || {
                    let mut calls = messages
                        .chunks(size)
                        .zip(groups(&keys))
                        .zip(groups(&signatures));
                    calls.try_for_each(|((messages, keys), signatures)| {
                        api.verify(ID.as_bytes(), messages, keys, signatures)
                    })
                })
            }
        })
    }
}

impl Peer for CryptoMb {
    fn name(&self) -> String {
        let [major, minor, patch] = self.version;
        format!("crypto_mb {major}.{minor}.{patch}")
    }

    /// One lane costs it as much as all of them.
    fn job(&self, _: &Task) -> Result<Option<Job>> {
        Ok(None)
    }

    fn batch_job(&self, batch: &Batch) -> Result<Option<Job>> {
        Ok(Some(match batch.work {
            Work::Hash => self.sm3(batch),
            Work::CbcEncrypt | Work::Xts | Work::GcmSeal | Work::CcmSeal => self.sm4(batch)?,
            Work::PublicKey | Work::DiffieHellman | Work::Sign | Work::Verify => self.sm2(batch)?,
            _ => return Ok(None),
        }))
    }
}

/// The items of each call.
fn groups<T, const N: usize>(items: &[T]) -> &[[T; N]] {
    items.as_chunks().0
}

/// The room for the results of each call.
fn groups_mut<const SIZE: usize, const N: usize>(bytes: &mut [u8]) -> &mut [[[u8; SIZE]; N]] {
    bytes.as_chunks_mut().0.as_chunks_mut().0
}

fn point(sec1: &[u8]) -> Result<Point> {
    match sec1.as_rchunks() {
        ([4], [x, y]) => Ok([x, y].map(limbs)),
        _ => Err("not an uncompressed point".into()),
    }
}

fn sec1(point: &Point) -> impl Iterator<Item = u8> {
    let limbs = point.iter().flat_map(|limbs| limbs.iter().rev());
    [4].into_iter()
        .chain(limbs.flat_map(|limb| limb.to_be_bytes()))
}

/// A random number below 2²⁵⁵, and so below the group's order.
fn nonce() -> Result<[u64; 4]> {
    let mut nonce = limbs(random_bytes(32)?[..].try_into()?);
    nonce[3] >>= 1;
    Ok(nonce)
}
