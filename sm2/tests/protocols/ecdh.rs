//! Plain Diffie-Hellman.

use crate::common::secret_key;
use rustcrypto_sm2::elliptic_curve::point::AffineCoordinates;
use shangmi_sm2::{
    Backend,
    ecdh::{EphemeralSecret, diffie_hellman},
    elliptic_curve::Generate,
    internal::with_backend,
};
use testkit::SeededRng;

#[test]
fn the_secret_is_the_x_that_rustcrypto_computes_on_every_back_end() {
    for seed in 0..4 {
        let (ours, ephemeral) = (
            secret_key(seed),
            EphemeralSecret::generate_from_rng(&mut SeededRng(!seed)),
        );
        let (d, theirs) = (ours.to_nonzero_scalar(), ephemeral.public_key());

        let point = rustcrypto_sm2::PublicKey::from_sec1_bytes(&theirs.to_sec1_bytes()).unwrap();
        let scalar = rustcrypto_sm2::NonZeroScalar::from_repr(ours.to_bytes()).unwrap();
        let expected = (point.to_projective() * *scalar).to_affine().x();

        let mut secrets = vec![
            ephemeral.diffie_hellman(&ours.public_key()),
            diffie_hellman(d, theirs.as_affine()),
        ];
        secrets.extend(
            Backend::available().map(|b| with_backend(b, || diffie_hellman(d, theirs.as_affine()))),
        );
        for secret in secrets {
            assert_eq!(secret.raw_secret_bytes(), &expected);
        }
    }
}
