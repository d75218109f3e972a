//! Signing and verifying many messages at once.

use super::{Signature, SigningKey, VerifyingKey, nonce_lanes};
use crate::{
    AffinePoint, Backend, FieldBytes, Scalar,
    batch::{self, BATCH, MIN_BATCH_OVER_LANES, gather},
    secret,
};
use elliptic_curve::{
    Field, PrimeField, ops::Reduce, point::AffineCoordinates, zeroize::Zeroizing,
};
use shangmi_sm3::internal::{LANES, hash_many_parts};
use signature::{Error, Result, Signer, Verifier, hazmat::PrehashSigner};

/// Signs each message with its key, in order. The signatures are those of [`Signer::sign`], bit for
/// bit, and take less time.
///
/// The iterator is lazy, and reads up to 32 items ahead. It needs no allocator.
///
/// ```
/// use shangmi_sm2::{
///     DEFAULT_ID, SecretKey,
///     dsa::{SigningKey, sign_many, signature::Signer},
///     elliptic_curve::Generate,
/// };
///
/// let key = SigningKey::new(DEFAULT_ID, &SecretKey::generate())?;
/// let receipts = ["one", "two", "three"];
/// let signatures: Vec<_> = sign_many(receipts.map(|text| (&key, text.as_bytes()))).collect();
/// assert_eq!(signatures[2], key.sign(b"three"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn sign_many<'k, 'm>(
    items: impl IntoIterator<Item = (&'k SigningKey, &'m [u8])>,
) -> impl Iterator<Item = Signature> {
    let one = |(key, msg): (&SigningKey, &[u8])| key.try_sign(msg).ok();
    batch::map(items, MIN_BATCH_OVER_LANES, one, sign_batch)
        .map(|signature| signature.expect("16 nonces in a row are never rejected"))
}

/// Verifies each signature of its message under its key, in order.
///
/// Each verdict is that of [`Verifier::verify`]. Nothing is combined, so a bad signature fails alone.
/// The iterator is lazy, and reads up to 32 items ahead. It needs no allocator.
///
/// ```
/// use shangmi_sm2::{
///     DEFAULT_ID, SecretKey,
///     dsa::{SigningKey, signature::Signer, verify_many},
///     elliptic_curve::Generate,
/// };
///
/// let signer = SigningKey::new(DEFAULT_ID, &SecretKey::generate())?;
/// let (key, signature) = (signer.verifying_key(), signer.sign(b"pay 100"));
/// let items = ["pay 100", "pay 900"].map(|text| (key, text.as_bytes(), &signature));
/// let valid: Vec<_> = verify_many(items).map(|verdict| verdict.is_ok()).collect();
/// assert_eq!(valid, [true, false]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn verify_many<'k, 'm, 's>(
    items: impl IntoIterator<Item = (&'k VerifyingKey, &'m [u8], &'s Signature)>,
) -> impl Iterator<Item = Result<()>> {
    batch::map(
        items,
        MIN_BATCH_OVER_LANES,
        |(key, msg, signature)| key.verify(msg, signature).is_ok(),
        verify_batch_vartime,
    )
    .map(|valid| valid.then_some(()).ok_or_else(Error::new))
}

/// e = SM3(ZA ‖ M) modulo n, for each item.
fn digests<'m, T>(items: &[T], parts: impl Fn(&T) -> ([u8; 32], &'m [u8])) -> [Scalar; BATCH] {
    let (len, parts) = (items.len(), gather(items, parts));
    let messages = parts.each_ref().map(|(za, msg)| [za, *msg]);
    let digests = &mut [[0; 32]; BATCH][..len];
    hash_many_parts(&messages[..len], digests);
    gather(digests, |digest| Scalar::reduce(&FieldBytes::from(*digest)))
}

/// A1 to A3.
fn sign_batch(items: &[(&SigningKey, &[u8])], signatures: &mut [Option<Signature>]) {
    let e = digests(items, |&(key, msg)| (key.za(), msg));
    let mut candidates = Zeroizing::new([[0; 32]; BATCH]);
    for (i, items) in items.chunks(LANES).enumerate() {
        let inputs = items.iter().zip(&e[LANES * i..]);
        nonce_lanes::first_candidates(
            inputs.map(|((key, _), e)| (&key.nonce_key, [key.to_bytes().0, e.to_repr().0])),
            &mut candidates[LANES * i..][..items.len()],
        );
    }
    sign_with_candidates(items, &e, &candidates[..items.len()], signatures);
}

/// A4 to A7. About one candidate in 2³² is rejected, and its item then takes the single call.
fn sign_with_candidates(
    items: &[(&SigningKey, &[u8])],
    e: &[Scalar],
    candidates: &[[u8; 32]],
    signatures: &mut [Option<Signature>],
) {
    // A candidate that is out of range stands as 0, which `finish` rejects.
    let k = Zeroizing::new(gather(candidates, |candidate| {
        secret::parse(candidate.into()).map_or(Scalar::ZERO, |k| **k)
    }));
    let points = &mut [AffinePoint::IDENTITY; BATCH][..items.len()];
    Backend::detect().mul_base_many(&k[..items.len()], points);
    for (i, (key, _)) in items.iter().enumerate() {
        signatures[i] = key
            .finish(&e[i], &k[i], &points[i].x())
            .or_else(|| key.sign_prehash(&e[i].to_repr()).ok());
    }
}

/// B3 to B7, as `check_vartime` does them for one signature.
fn verify_batch_vartime(items: &[(&VerifyingKey, &[u8], &Signature)], verdicts: &mut [bool]) {
    let (backend, len) = (Backend::detect(), items.len());
    let e = digests(items, |&(key, msg, _)| (key.za(), msg));
    let s = gather(items, |(_, _, signature)| *signature.s);
    let t = gather(items, |(_, _, signature)| *signature.r + *signature.s);
    let mut points = gather(items, |(key, _, _)| *key.as_affine());
    let sums = backend.mul_add_base_many_vartime(&mut points[..len], [&t[..len], &s[..len]]);
    for (i, (_, _, signature)) in items.iter().enumerate() {
        verdicts[i] = !t[i].is_zero_vartime()
            && backend.has_x_mod_n_vartime(&sums[i], &(*signature.r - e[i]));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// No message is known whose first candidate is rejected, so these are planted.
    #[test]
    fn a_rejected_candidate_falls_back_alone_to_the_single_call() {
        let key = SigningKey::from_bytes("", &[7; 32].into()).unwrap();
        let e = [1_u64, 2, 3].map(Scalar::from);
        let mut signatures = [None; 3];
        let candidates = [[0xff; 32], [5; 32], [0; 32]];
        sign_with_candidates(&[(&key, &[][..]); 3], &e, &candidates, &mut signatures);
        for (i, e) in e.iter().map(Scalar::to_repr).enumerate() {
            use signature::hazmat::PrehashVerifier;
            let signature = signatures[i].unwrap();
            key.verifying_key().verify_prehash(&e, &signature).unwrap();
            assert_eq!(signature == key.sign_prehash(&e).unwrap(), i != 1);
        }
    }
}
