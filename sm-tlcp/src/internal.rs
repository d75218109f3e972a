//! Hooks for this project's constant-time checks. Outside the public API.

use crate::{
    premaster,
    record::{
        cbc::OpeningKey,
        header::{Content, Label},
    },
    schedule::{Master, Randoms},
    side::Side,
    suite::Mode,
};
use sm_pki::PrivateKey;
use std::hint::black_box;

/// Opens `body` as the first CBC record of data under these keys, and gives the plaintext's length.
#[inline(never)]
pub fn open_cbc(mac_key: &[u8; 32], key: &[u8; 16], body: &mut [u8]) -> Option<usize> {
    let label = Label {
        sequence: 0,
        content: Content::Data,
    };
    let plaintext = OpeningKey::new((mac_key, key)).open(label, body)?;
    Some(plaintext.len())
}

/// Goes as a server does from an encrypted premaster to the keys, and to its verdict on `finished`.
#[inline(never)]
pub fn finish_ecc(key: &dyn PrivateKey, ciphertext: &[u8], finished: &[u8; 12]) -> Option<bool> {
    let randoms = Randoms {
        client: [1; 32],
        server: [2; 32],
    };
    let master = Master::new(&premaster::recover(key, ciphertext).ok()?, &randoms);
    black_box(master.expand(Mode::Cbc, &randoms));
    Some(master.accepts(Side::Client, &[3; 32], finished))
}
