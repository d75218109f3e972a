//! SM3 and what is built on it.

use crate::suite::Suite;
use digest::{Digest, KeyInit, Mac};
use shangmi_sm3::{Backend, HmacSm3, Sm3, internal::with_backend};

const MESSAGES: usize = 64;

pub(crate) fn benchmarks(suite: &mut Suite<'_>, backend: Backend) {
    with_backend(backend, || {
        suite.sized("sm3", &[64, 1024, 16384], |data| Sm3::digest(data));
        suite.sized("sm3-many", &[MESSAGES * 64, MESSAGES * 4096], |data| {
            let mut digests = [[0; 32]; MESSAGES];
            shangmi_sm3::hash_many(&split(data), &mut digests).unwrap();
            digests
        });
        suite.sized("hmac-sm3-many", &[MESSAGES * 64, MESSAGES * 4096], |data| {
            let mut tags = [[0; 32]; MESSAGES];
            shangmi_sm3::hmac_many(&[1; 32], &split(data), &mut tags).unwrap();
            tags
        });
        suite.sized("kdf", &[32, 512, 8192], |out| {
            sm_kdf::derive(&[1; 64], out).unwrap()
        });

        let keyed = HmacSm3::new_from_slice(&[1; 32]).unwrap();
        suite.sized("hmac-sm3", &[64, 1024], |data| {
            keyed.clone().chain_update(data).finalize()
        });
    });
}

fn split(data: &[u8]) -> [&[u8]; MESSAGES] {
    let len = data.len() / MESSAGES;
    std::array::from_fn(|index| &data[index * len..][..len])
}
