//! Plain Diffie-Hellman on the SM2 curve, as TLS uses it (RFC 8998).
//!
//! The shared secret is the x coordinate of the product, and must go through a KDF before it is
//! used as a key. Nothing here tells you who the peer is: for that, sign the public keys, or use
//! the `exchange` module.
//!
//! ```
//! use shangmi_sm2::{ecdh::EphemeralSecret, elliptic_curve::Generate};
//!
//! let (alice, bob) = (EphemeralSecret::generate(), EphemeralSecret::generate());
//! let at_alice = alice.diffie_hellman(&bob.public_key());
//! let at_bob = bob.diffie_hellman(&alice.public_key());
//! assert_eq!(at_alice.raw_secret_bytes(), at_bob.raw_secret_bytes());
//!
//! let mut key = [0; 16];
//! let hkdf = at_alice.extract::<shangmi_sm3::Sm3>(None);
//! hkdf.expand(b"session key", &mut key).expect("16 bytes are not too many");
//! ```
//!
//! These are `elliptic-curve`'s types, whose generator needs a sound source: it never returns if
//! the source is stuck out of range. [`generate_secret_key`](crate::generate_secret_key) gives an
//! error instead, and its key works with [`diffie_hellman`]. Those two also clear all of the stack
//! that they used, where `EphemeralSecret`'s methods leave copies in their own frames.

use crate::{AffinePoint, Backend, FieldBytes, NonZeroScalar, Sm2, batch, stack};
use core::borrow::Borrow;
use elliptic_curve::{point::AffineCoordinates, zeroize::Zeroizing};

/// A secret for one exchange. It cannot be serialized, and is wiped on drop.
pub type EphemeralSecret = elliptic_curve::ecdh::EphemeralSecret<Sm2>;

/// The x coordinate that both sides arrive at. It is wiped on drop.
pub type SharedSecret = elliptic_curve::ecdh::SharedSecret<Sm2>;

/// The secret shared by the owners of `secret_key` and `public_key`.
///
/// Take the point from a [`PublicKey`](crate::PublicKey), whose parsers refuse the identity.
pub fn diffie_hellman(
    secret_key: impl Borrow<NonZeroScalar>,
    public_key: impl Borrow<AffinePoint>,
) -> SharedSecret {
    stack::wiped(|| {
        let product = Backend::detect().mul_affine(public_key.borrow(), secret_key.borrow());
        Zeroizing::new(product).x().into()
    })
}

/// What [`diffie_hellman`] gives for each pair of a secret key and a public key, in order, but
/// faster.
///
/// The iterator is lazy, and works up to 32 items ahead; if it is dropped early, it wipes the secrets
/// that it still holds. It needs no allocator.
///
/// ```
/// use shangmi_sm2::{SecretKey, ecdh::diffie_hellman_many, elliptic_curve::Generate};
///
/// let server = SecretKey::generate().to_nonzero_scalar();
/// let clients: Vec<_> = (0..10).map(|_| SecretKey::generate().public_key()).collect();
/// let secrets = diffie_hellman_many(clients.iter().map(|client| (&server, client.as_affine())));
/// assert_eq!(secrets.count(), 10);
/// ```
pub fn diffie_hellman_many<'s, 'p>(
    items: impl IntoIterator<Item = (&'s NonZeroScalar, &'p AffinePoint)>,
) -> impl Iterator<Item = SharedSecret> {
    let one = |(d, point): (&NonZeroScalar, &AffinePoint)| {
        Zeroizing::new(*diffie_hellman(d, point).raw_secret_bytes())
    };
    batch::map(items, batch::MIN_BATCH, one, shared_secrets).map(|x| SharedSecret::from(*x))
}

fn shared_secrets(items: &[(&NonZeroScalar, &AffinePoint)], x: &mut [Zeroizing<FieldBytes>]) {
    let d = Zeroizing::new(batch::gather(items, |(d, _)| ***d));
    let mut points = Zeroizing::new(batch::gather(items, |(_, point)| **point));
    Backend::detect().mul_many(&mut points[..items.len()], &d[..items.len()]);
    for (x, product) in x.iter_mut().zip(&*points) {
        **x = product.x();
    }
}
