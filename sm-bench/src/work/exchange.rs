//! The key exchange. The responder is timed, and the initiator checks it.

use super::task::{ID, OTHER_SECRET, SECRET};
use crate::{
    error::Result,
    measure::job::{self, Job},
};
use getrandom::SysRng;
use rand_core::{TryCryptoRng, TryRng};
use shangmi_sm2::{
    PublicKey, SecretKey,
    elliptic_curve::sec1::ToSec1Point,
    exchange::{Initiator, Party, Peer, Responder},
};
use std::convert::Infallible;

const KEY_SIZE: usize = 16;

/// One side's long-term key, and what it knows of the other's.
fn side(own: &[u8], other: &[u8]) -> Result<(Party, Peer)> {
    let other = SecretKey::from_slice(other)?.public_key();
    Ok((
        Party::new(ID, &SecretKey::from_slice(own)?)?,
        Peer::new(ID, &other)?,
    ))
}

pub(super) fn responder(r_a: &[u8]) -> Result<Job> {
    let ((party, peer), r_a) = (
        side(&SECRET, &OTHER_SECRET)?,
        PublicKey::from_sec1_bytes(r_a)?,
    );
    Ok(job::returning(
        move || {
            let (responder, r_b, _) = Responder::respond(&mut SysRng, &party, &peer, &r_a)?;
            let mut key = [0; KEY_SIZE];
            responder.finish_unconfirmed(&mut key)?;
            Ok((key, r_b))
        },
        |(key, r_b)| Ok([&key, r_b.to_sec1_point(false).as_bytes()].concat()),
    ))
}

/// The same initiator, with the same R_A, on every call.
fn initiator() -> Result<(Initiator, PublicKey)> {
    let (party, peer) = side(&OTHER_SECRET, &SECRET)?;
    Ok(Initiator::start(&mut Constant, &party, &peer)?)
}

pub(super) fn initiator_point() -> Result<Vec<u8>> {
    Ok(initiator()?.1.to_sec1_point(false).as_bytes().to_vec())
}

/// Whether the initiator gets the responder's key from the responder's R_B.
pub(super) fn initiator_agrees(output: &[u8]) -> bool {
    let agrees = || {
        let ((theirs, r_b), mut key) = (output.split_at_checked(KEY_SIZE)?, [0; KEY_SIZE]);
        let r_b = PublicKey::from_sec1_bytes(r_b).ok()?;
        initiator()
            .ok()?
            .0
            .finish_unconfirmed(&r_b, &mut key)
            .ok()?;
        Some(key == theirs)
    };
    agrees() == Some(true)
}

/// Not random at all.
struct Constant;

impl TryRng for Constant {
    type Error = Infallible;

    fn try_next_u32(&mut self) -> std::result::Result<u32, Infallible> {
        rand_core::utils::next_word_via_fill(self)
    }

    fn try_next_u64(&mut self) -> std::result::Result<u64, Infallible> {
        rand_core::utils::next_word_via_fill(self)
    }

    fn try_fill_bytes(&mut self, out: &mut [u8]) -> std::result::Result<(), Infallible> {
        out.fill(0x6b);
        Ok(())
    }
}

impl TryCryptoRng for Constant {}
