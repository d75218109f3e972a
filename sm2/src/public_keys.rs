//! Computing many public keys at once.

use crate::{AffinePoint, Backend, PublicKey, Scalar, SecretKey, batch, stack};
use elliptic_curve::zeroize::Zeroizing;
use sm_low::declassify;

/// The public key of each secret key, in order: what [`SecretKey::public_key`] gives, but faster.
///
/// The iterator is lazy, and reads up to 32 keys ahead. It needs no allocator.
///
/// ```
/// use shangmi_sm2::{SecretKey, elliptic_curve::Generate, public_key_many};
///
/// let secret_keys: Vec<_> = (0..100).map(|_| SecretKey::generate()).collect();
/// let public_keys: Vec<_> = public_key_many(&secret_keys).collect();
/// assert_eq!(public_keys[99], secret_keys[99].public_key());
/// ```
pub fn public_key_many<'k>(
    secret_keys: impl IntoIterator<Item = &'k SecretKey>,
) -> impl Iterator<Item = PublicKey> {
    let one = |key: &SecretKey| Some(stack::wiped(|| key.public_key()));
    batch::map(secret_keys, batch::MIN_BATCH_OVER_LANES, one, public_keys)
        .map(|key| key.expect("each item has a result"))
}

fn public_keys(keys: &[&SecretKey], results: &mut [Option<PublicKey>]) {
    let d = Zeroizing::new(batch::gather(keys, |key| {
        Scalar::from(*key.as_scalar_value())
    }));
    let points = &mut [AffinePoint::IDENTITY; batch::BATCH][..keys.len()];
    Backend::detect().mul_base_many(&d[..keys.len()], points);
    for ((result, key), point) in results.iter_mut().zip(keys).zip(points) {
        // Public: this is the public key. Only the single call can hold the identity of the key 0.
        let public_key = PublicKey::from_affine(declassify(*point));
        *result = Some(public_key.unwrap_or_else(|_| key.public_key()));
    }
}
