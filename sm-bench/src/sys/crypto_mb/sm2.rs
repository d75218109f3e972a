//! crypto_mb's SM2. Points are affine, which a null Z says, and no call needs its scratch buffer.

use super::api::{CryptoMb, check, parts};
use crate::error::Result;
use std::{
    array,
    ptr::{null, null_mut},
};

pub(crate) const SM2_LANES: usize = 8;
type Lanes<T> = [T; SM2_LANES];

/// A scalar or a coordinate, with its least significant limb first.
type Limbs = [u64; 4];
/// x and y.
pub(crate) type Point = [Limbs; 2];
/// r ‖ s.
type Signature = [u8; 64];

/// The limbs of a big-endian number.
pub(crate) fn limbs(bytes: &[u8; 32]) -> Limbs {
    array::from_fn(|index| u64::from_be_bytes(bytes.as_chunks().0[3 - index]))
}

fn pointers(scalars: &Lanes<Limbs>) -> Lanes<*const u64> {
    scalars.each_ref().map(|limbs| limbs.as_ptr())
}

fn coordinates(points: &Lanes<Point>) -> [Lanes<*const u64>; 2] {
    [0, 1].map(|axis| points.each_ref().map(|point| point[axis].as_ptr()))
}

/// The addresses of each r, and of each s.
fn halves(signatures: *const Lanes<Signature>) -> [Lanes<*mut u8>; 2] {
    let start = signatures.cast::<u8>().cast_mut();
    [0, 32].map(|offset| array::from_fn(|lane| start.wrapping_add(64 * lane + offset)))
}

impl CryptoMb {
    pub(crate) fn public_keys(&self, secrets: &Lanes<Limbs>) -> Result<Lanes<Point>> {
        let (mut x, mut y): (Lanes<Limbs>, Lanes<Limbs>) = Default::default();
        let [to_x, to_y] =
            [&mut x, &mut y].map(|lanes| lanes.each_mut().map(|limbs| limbs.as_mut_ptr()));
        let (function, secrets) = (self.mbx_sm2_ecpublic_key_mb8, pointers(secrets));
        // SAFETY: every lane has its four limbs.
        check(unsafe {
            function(
                to_x.as_ptr(),
                to_y.as_ptr(),
                null(),
                secrets.as_ptr(),
                null_mut(),
            )
        })?;
        Ok(array::from_fn(|lane| [x[lane], y[lane]]))
    }

    pub(crate) fn diffie_hellman(
        &self,
        secrets: &Lanes<Limbs>,
        others: &Lanes<Point>,
        shared: &mut Lanes<[u8; 32]>,
    ) -> Result<()> {
        let shared = shared.each_mut().map(|bytes| bytes.as_mut_ptr());
        let (function, secrets, [x, y]) = (
            self.mbx_sm2_ecdh_mb8,
            pointers(secrets),
            coordinates(others),
        );
        // SAFETY: every lane has its four limbs, and room for 32 bytes.
        check(unsafe {
            function(
                shared.as_ptr(),
                secrets.as_ptr(),
                x.as_ptr(),
                y.as_ptr(),
                null(),
                null_mut(),
            )
        })
    }

    /// Signs each eighth of `messages`.
    pub(crate) fn sign(
        &self,
        id: &[u8],
        messages: &[u8],
        nonces: &Lanes<Limbs>,
        secrets: &Lanes<Limbs>,
        keys: &Lanes<Point>,
        signatures: &mut Lanes<Signature>,
    ) -> Result<()> {
        let (ids, id_lens) = ([id.as_ptr(); SM2_LANES], [id.len().try_into()?; SM2_LANES]);
        let (messages, lens) = parts::<SM2_LANES>(messages)?;
        let ([r, s], [x, y]) = (halves(&raw mut *signatures), coordinates(keys));
        // SAFETY: each ID and message goes with its length, and every number has its 32 bytes.
        check(unsafe {
            (self.mbx_sm2_ecdsa_sign_mb8)(
                r.as_ptr(),
                s.as_ptr(),
                ids.as_ptr(),
                id_lens.as_ptr(),
                messages.as_ptr().cast(),
                lens.as_ptr(),
                pointers(nonces).as_ptr(),
                pointers(secrets).as_ptr(),
                x.as_ptr(),
                y.as_ptr(),
                null(),
                null_mut(),
            )
        })
    }

    /// Succeeds if each eighth of `messages` has the right signature.
    pub(crate) fn verify(
        &self,
        id: &[u8],
        messages: &[u8],
        keys: &Lanes<Point>,
        signatures: &Lanes<Signature>,
    ) -> Result<()> {
        let (ids, id_lens) = ([id.as_ptr(); SM2_LANES], [id.len().try_into()?; SM2_LANES]);
        let (messages, lens) = parts::<SM2_LANES>(messages)?;
        let ([r, s], [x, y]) = (halves(signatures), coordinates(keys));
        // SAFETY: each ID and message goes with its length, and every number has its 32 bytes.
        check(unsafe {
            (self.mbx_sm2_ecdsa_verify_mb8)(
                r.as_ptr().cast(),
                s.as_ptr().cast(),
                ids.as_ptr(),
                id_lens.as_ptr(),
                messages.as_ptr().cast(),
                lens.as_ptr(),
                x.as_ptr(),
                y.as_ptr(),
                null(),
                null_mut(),
            )
        })
    }
}
