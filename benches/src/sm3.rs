//! SM3 and what is built on it.

use crate::Suite;
use digest::{KeyInit, Mac};
use shangmi_sm3::{Backend, HmacSm3};

pub(crate) fn benchmarks(suite: &mut Suite<'_>, backend: Backend) {
    const MESSAGES: usize = 64;
    suite.sized("sm3", &[64, 1024, 16384], |data| {
        shangmi_sm3::hash_with(backend, data)
    });
    suite.sized("sm3-many", &[MESSAGES * 64, MESSAGES * 4096], |data| {
        let len = data.len() / MESSAGES;
        let messages: [&[u8]; MESSAGES] = std::array::from_fn(|index| &data[index * len..][..len]);
        let mut digests = [[0; 32]; MESSAGES];
        shangmi_sm3::hash_many_with(backend, &messages, &mut digests).unwrap();
        digests
    });
    suite.sized("kdf", &[32, 512, 8192], |out| {
        sm_kdf::derive_with(backend, &[1; 64], out).unwrap()
    });

    // HMAC always runs on the detected back end.
    if backend == Backend::detect() {
        let keyed = HmacSm3::new_from_slice(&[1; 32]).unwrap();
        suite.sized("hmac-sm3", &[64, 1024], |data| {
            keyed.clone().chain_update(data).finalize()
        });
    }
}
