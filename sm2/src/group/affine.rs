//! The public affine point.

use crate::{
    FieldBytes, Sm2,
    backend::{Backend, dispatch},
    curve::{Affine, Fe, FieldOps},
};
use elliptic_curve::{
    Generate,
    point::{AffineCoordinates, DecompactPoint, DecompressPoint},
    rand_core::{TryCryptoRng, TryRng},
    subtle::{Choice, ConditionallySelectable, ConstantTimeEq, CtOption},
};
use sm_low::{Mask, int::limbs};

/// A point on the curve as its coordinates x and y, or the identity.
#[derive(Clone, Copy, Debug)]
pub struct AffinePoint {
    /// (0, 0) for the identity. The group's order is odd, so no other point has y = 0.
    pub(super) coordinates: Affine,
}

impl AffinePoint {
    /// The point at infinity.
    pub const IDENTITY: Self = Self {
        coordinates: Affine::ZERO,
    };

    /// The base point G.
    pub const GENERATOR: Self = Self {
        coordinates: Affine::GENERATOR,
    };

    /// Whether this is the point at infinity.
    pub fn is_identity(&self) -> Choice {
        self.coordinates.y.is_zero().into()
    }

    /// Of this point and its opposite, the one with the smaller y.
    pub(super) fn compact(&self) -> Self {
        let opposite = -self;
        let [own, other] = [self, &opposite].map(|p| limbs::from_be_bytes(&p.y().into()));
        let (_, is_larger) = limbs::sub(&other, &own);
        Self::conditional_select(self, &opposite, Mask::from_bit(is_larger).into())
    }

    /// A uniformly random point, whose discrete logarithm nobody knows.
    pub(super) fn random<R: TryRng + ?Sized>(rng: &mut R) -> Result<Self, R::Error> {
        let mut attempt = 0_u64;
        loop {
            let mut draw = [0; 33];
            rng.try_fill_bytes(&mut draw)?;
            let [sign, mut x @ ..] = draw;
            // This leaves a sound source uniform, and moves a stuck one on.
            for (byte, count) in x.iter_mut().zip(attempt.to_le_bytes()) {
                *byte ^= count;
            }
            if let Some(point) = Self::decompress(&x.into(), (sign & 1).into()).into() {
                return Ok(point);
            }
            attempt += 1;
        }
    }
}

impl AffineCoordinates for AffinePoint {
    type FieldRepr = FieldBytes;

    fn from_coordinates(x: &FieldBytes, y: &FieldBytes) -> CtOption<Self> {
        let (x, x_in_range) = Fe::from_bytes(x.as_ref());
        let (y, y_in_range) = Fe::from_bytes(y.as_ref());
        let on_curve = dispatch!(Backend::detect(), |f| {
            x.curve_polynomial(f).equals(&f.square(&y))
        });
        let coordinates = Affine { x, y };
        let valid = on_curve & x_in_range & y_in_range;
        CtOption::new(Self { coordinates }, valid.into())
    }

    fn x(&self) -> FieldBytes {
        self.coordinates.x.to_bytes().into()
    }

    fn y(&self) -> FieldBytes {
        self.coordinates.y.to_bytes().into()
    }

    fn x_is_odd(&self) -> Choice {
        self.coordinates.x.is_odd().into()
    }

    fn y_is_odd(&self) -> Choice {
        self.coordinates.y.is_odd().into()
    }
}

impl DecompressPoint<Sm2> for AffinePoint {
    fn decompress(x: &FieldBytes, y_is_odd: Choice) -> CtOption<Self> {
        let (x, in_range) = Fe::from_bytes(x.as_ref());
        let (y, on_curve) = dispatch!(Backend::detect(), |f| { x.curve_polynomial(f).sqrt(f) });
        let point = Self {
            coordinates: Affine { x, y },
        };
        let point = Self::conditional_select(&point, &-point, point.y_is_odd() ^ y_is_odd);
        CtOption::new(point, (on_curve & in_range).into())
    }
}

impl DecompactPoint<Sm2> for AffinePoint {
    fn decompact(x: &FieldBytes) -> CtOption<Self> {
        Self::decompress(x, 0.into()).map(|point| point.compact())
    }
}

impl Generate for AffinePoint {
    fn try_generate_from_rng<R: TryCryptoRng + ?Sized>(rng: &mut R) -> Result<Self, R::Error> {
        Self::random(rng)
    }
}

impl ConditionallySelectable for AffinePoint {
    fn conditional_select(a: &Self, b: &Self, choice: Choice) -> Self {
        let (a, b, mask) = (&a.coordinates, &b.coordinates, choice.into());
        let (x, y) = (Fe::select(mask, &b.x, &a.x), Fe::select(mask, &b.y, &a.y));
        Self {
            coordinates: Affine { x, y },
        }
    }
}

impl ConstantTimeEq for AffinePoint {
    fn ct_eq(&self, other: &Self) -> Choice {
        let (a, b) = (&self.coordinates, &other.coordinates);
        (a.x.equals(&b.x) & a.y.equals(&b.y)).into()
    }
}
