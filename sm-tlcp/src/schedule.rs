//! From the premaster secret to the keys (6.5).

use crate::{side::Side, suite::Mode};
use shangmi_sm3::{
    HmacSm3,
    digest::{KeyInit, Mac},
};
use sm_low::{Mask, declassify};
use zeroize::Zeroizing;

/// The two hellos' Random fields.
#[derive(Clone, Copy)]
pub(crate) struct Randoms {
    pub(crate) client: [u8; 32],
    pub(crate) server: [u8; 32],
}

/// The master secret, as the PRF's key. It is boxed so that moving it leaves no copies.
#[derive(Clone)]
pub(crate) struct Master(Box<HmacSm3>);

impl Master {
    /// 6.5.1.
    pub(crate) fn new(premaster: &[u8], randoms: &Randoms) -> Self {
        let mut master = Zeroizing::new([0; 48]);
        let seed = [&b"master secret"[..], &randoms.client, &randoms.server];
        prf(&hmac(premaster), seed, &mut *master);
        Self(Box::new(hmac(&*master)))
    }

    /// 6.5.2.
    pub(crate) fn expand(&self, mode: Mode, randoms: &Randoms) -> KeyBlock {
        let len = match mode {
            Mode::Gcm => 2 * (16 + 4),
            Mode::Cbc => 2 * (32 + 16),
        };
        let mut block = KeyBlock(Zeroizing::new(vec![0; len]));
        let seed = [&b"key expansion"[..], &randoms.server, &randoms.client];
        prf(&self.0, seed, &mut block.0);
        block
    }

    /// The body of the Finished that `sender` sends after `transcript` (6.4.5.10).
    pub(crate) fn finished(&self, sender: Side, transcript: &[u8; 32]) -> [u8; 12] {
        let label = match sender {
            Side::Client => b"client finished",
            Side::Server => b"server finished",
        };
        let mut verify_data = [0; 12];
        prf(&self.0, [label, transcript], &mut verify_data);
        verify_data
    }

    /// Compares in constant time. The verdict is public, since it decides whether we go on.
    pub(crate) fn accepts(&self, sender: Side, transcript: &[u8; 32], received: &[u8; 12]) -> bool {
        let expected = self.finished(sender, transcript);
        let pairs = expected.iter().zip(received);
        let difference = pairs.fold(0, |bits, (a, b)| bits | (a ^ b));
        declassify(Mask::if_zero(difference.into()).get()) != 0
    }
}

/// Two pairs of secrets, with the client's first in each.
pub(crate) struct KeyBlock(Zeroizing<Vec<u8>>);

impl KeyBlock {
    /// What `writer` takes of each pair, if their lengths are `A` and `B`.
    pub(crate) fn of<const A: usize, const B: usize>(&self, writer: Side) -> (&[u8; A], &[u8; B]) {
        let (first, second) = self.0.split_at(2 * A);
        let i = usize::from(writer == Side::Server);
        (&first.as_chunks().0[i], &second.as_chunks().0[i])
    }
}

pub(crate) fn hmac(key: &[u8]) -> HmacSm3 {
    HmacSm3::new_from_slice(key).expect("HMAC takes a key of any length")
}

/// P_SM3, over the label and seed that `parts` make up.
fn prf<const N: usize>(keyed: &HmacSm3, parts: [&[u8]; N], out: &mut [u8]) {
    let over = |before: &[u8], after: &[&[u8]]| {
        let start = keyed.clone().chain_update(before);
        let mac = after.iter().fold(start, Mac::chain_update);
        Zeroizing::new(mac.finalize().into_bytes().0)
    };
    let mut a = over(&[], &parts);
    for (i, chunk) in out.chunks_mut(32).enumerate() {
        if i > 0 {
            a = over(&*a, &[]);
        }
        chunk.copy_from_slice(&over(&*a, &parts)[..chunk.len()]);
    }
}
