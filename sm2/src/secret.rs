//! Drawing and checking secret scalars, and the points at which they yield public values.

use crate::{AffinePoint, Backend, FieldBytes, NonZeroScalar, Scalar, SecretKey, stack};
use elliptic_curve::{
    Error,
    rand_core::TryCryptoRng,
    subtle::{Choice, CtOption},
    zeroize::Zeroizing,
};
use sm_low::declassify;

/// The bound on every redraw loop. The likeliest cause of a redraw, a zero key stream for a
/// one-byte message, has odds of 2⁻⁸, so a sound source gets this far with odds of 2⁻¹²⁸.
pub(crate) const MAX_DRAWS: usize = 16;

/// Generates a private key in [1, n−2], as GB/T 32918.1 §6.1 prescribes.
///
/// The key is only as good as `rng`. [`Generate`](elliptic_curve::Generate) makes keys too, but
/// it returns the invalid key 0 if the source is stuck at zeros and never returns if it is stuck
/// at ones.
///
/// # Errors
///
/// If `rng` fails, or keeps giving numbers that are out of range.
pub fn generate_secret_key<R: TryCryptoRng + ?Sized>(rng: &mut R) -> Result<SecretKey, Error> {
    stack::wiped_after_draw(|| {
        let d = draw(rng, |d| !(*d + Scalar::ONE).is_zero()).ok_or(Error)?;
        Ok(SecretKey::from(&*d))
    })
}

/// Draws a scalar in [1, n−1], or gives `None` if `rng` is broken.
pub(crate) fn draw_ephemeral<R: TryCryptoRng + ?Sized>(
    rng: &mut R,
) -> Option<Zeroizing<NonZeroScalar>> {
    draw(rng, |_| Choice::from(1))
}

fn draw<R: TryCryptoRng + ?Sized>(
    rng: &mut R,
    is_allowed: fn(&Scalar) -> Choice,
) -> Option<Zeroizing<NonZeroScalar>> {
    let mut bytes = Zeroizing::new(FieldBytes::default());
    for _ in 0..MAX_DRAWS {
        rng.try_fill_bytes(&mut bytes).ok()?;
        // Public: a rejected candidate is never used.
        if let Some(k) = parse(&bytes).filter(|k| reveal(is_allowed(k))) {
            return Some(k);
        }
    }
    None
}

/// Makes a verdict on secret data public. Each caller says why it may.
pub(crate) fn reveal(verdict: Choice) -> bool {
    declassify(verdict.unwrap_u8()) == 1
}

/// Reads a big-endian scalar in [1, n−1].
pub(crate) fn parse(bytes: &FieldBytes) -> Option<Zeroizing<NonZeroScalar>> {
    in_range(NonZeroScalar::from_repr(*bytes))
}

/// The scalar of `key`, unless it is 0, which `SecretKey`'s own generator can return.
pub(crate) fn scalar_of(key: &SecretKey) -> Option<Zeroizing<NonZeroScalar>> {
    in_range(NonZeroScalar::new(Scalar::from(*key.as_scalar_value())))
}

fn in_range(scalar: CtOption<NonZeroScalar>) -> Option<Zeroizing<NonZeroScalar>> {
    // Public: a value that is out of range is refused or drawn again, never used.
    reveal(scalar.is_some()).then(|| Zeroizing::new(scalar.unwrap_or(one())))
}

/// The stand-in wherever a type demands a non-zero scalar and none is at hand.
pub(crate) fn one() -> NonZeroScalar {
    NonZeroScalar::new(Scalar::ONE).expect("1 is not 0")
}

/// `[k]G`, for a point that the protocol publishes.
pub(crate) fn public_point(k: &NonZeroScalar) -> AffinePoint {
    // Public: this is a public key, C1, R_A or R_B.
    declassify(Backend::detect().mul_base_affine(k))
}
