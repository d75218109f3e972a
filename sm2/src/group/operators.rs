//! Operators and conversions of the two public point types, in terms of their methods.

use super::{AffinePoint, ProjectivePoint};
use crate::{
    PublicKey, Scalar,
    curve::{Affine, Fe, Jacobian},
};
use core::{
    borrow::Borrow,
    iter::Sum,
    ops::{Add, AddAssign, Mul, MulAssign, Neg, Sub, SubAssign},
};
use elliptic_curve::{
    Error, ctutils,
    ops::MulVartime,
    point::NonIdentity,
    subtle::{ConditionallySelectable, ConstantTimeEq},
    zeroize::DefaultIsZeroes,
};

impl From<&AffinePoint> for ProjectivePoint {
    fn from(point: &AffinePoint) -> Self {
        let Affine { x, y } = point.coordinates;
        let z = Fe::select(y.is_zero(), &Fe::ZERO, &Fe::ONE);
        Self(Jacobian { x, y, z })
    }
}

impl From<AffinePoint> for ProjectivePoint {
    fn from(point: AffinePoint) -> Self {
        Self::from(&point)
    }
}

impl From<&ProjectivePoint> for AffinePoint {
    fn from(point: &ProjectivePoint) -> Self {
        point.to_affine()
    }
}

impl From<ProjectivePoint> for AffinePoint {
    fn from(point: ProjectivePoint) -> Self {
        point.to_affine()
    }
}

impl Neg for &AffinePoint {
    type Output = AffinePoint;

    fn neg(self) -> AffinePoint {
        let Affine { x, y } = self.coordinates;
        let coordinates = Affine { x, y: y.neg() };
        AffinePoint { coordinates }
    }
}

impl Neg for &ProjectivePoint {
    type Output = ProjectivePoint;

    fn neg(self) -> ProjectivePoint {
        ProjectivePoint::neg(self)
    }
}

impl<S: Borrow<Scalar>> MulAssign<S> for ProjectivePoint {
    fn mul_assign(&mut self, k: S) {
        *self = *self * k;
    }
}

impl Sum for ProjectivePoint {
    fn sum<I: Iterator<Item = Self>>(points: I) -> Self {
        points.reduce(Add::add).unwrap_or_default()
    }
}

impl<'a> Sum<&'a Self> for ProjectivePoint {
    fn sum<I: Iterator<Item = &'a Self>>(points: I) -> Self {
        points.copied().sum()
    }
}

/// Multiplication of a point, or of a reference to one, by a scalar.
macro_rules! impl_mul {
    ($($point:ty),+) => {$(
        impl<S: Borrow<Scalar>> Mul<S> for $point {
            type Output = ProjectivePoint;

            fn mul(self, k: S) -> ProjectivePoint {
                ProjectivePoint::mul(&self.to_projective(), k.borrow())
            }
        }

        impl<S: Borrow<Scalar>> MulVartime<S> for $point {
            fn mul_vartime(self, k: S) -> ProjectivePoint {
                ProjectivePoint::mul_vartime(&self.to_projective(), k.borrow())
            }
        }
    )+};
}

impl_mul!(AffinePoint, &AffinePoint, ProjectivePoint, &ProjectivePoint);

/// `+` or `-` with either kind of point on the right.
macro_rules! impl_additive {
    ($op:ident::$method:ident, $assign:ident::$assign_method:ident) => {
        impl_additive!($op::$method, $assign::$assign_method, AffinePoint);
        impl_additive!($op::$method, $assign::$assign_method, ProjectivePoint);
    };
    ($op:ident::$method:ident, $assign:ident::$assign_method:ident, $rhs:ty) => {
        impl_additive!($op::$method: (ProjectivePoint, $rhs), (ProjectivePoint, &$rhs));
        impl_additive!($op::$method: (&ProjectivePoint, &$rhs));

        impl $assign<$rhs> for ProjectivePoint {
            fn $assign_method(&mut self, rhs: $rhs) {
                *self = $op::$method(*self, rhs);
            }
        }

        impl $assign<&$rhs> for ProjectivePoint {
            fn $assign_method(&mut self, rhs: &$rhs) {
                *self = $op::$method(*self, rhs);
            }
        }
    };
    ($op:ident::$method:ident: $(($lhs:ty, $rhs:ty)),+) => {$(
        impl $op<$rhs> for $lhs {
            type Output = ProjectivePoint;

            fn $method(self, rhs: $rhs) -> ProjectivePoint {
                ProjectivePoint::$method(&self.to_projective(), &rhs.to_projective())
            }
        }
    )+};
}

impl_additive!(Add::add, AddAssign::add_assign);
impl_additive!(Sub::sub, SubAssign::sub_assign);

/// What both point types implement alike.
macro_rules! impl_common {
    ($($point:ident),+) => {$(
        impl $point {
            #[inline]
            pub(super) fn to_projective(self) -> ProjectivePoint {
                self.into()
            }
        }

        impl Default for $point {
            fn default() -> Self {
                Self::IDENTITY
            }
        }

        impl DefaultIsZeroes for $point {}

        impl Eq for $point {}

        impl PartialEq for $point {
            fn eq(&self, other: &Self) -> bool {
                ConstantTimeEq::ct_eq(self, other).into()
            }
        }

        impl ctutils::CtEq for $point {
            fn ct_eq(&self, other: &Self) -> ctutils::Choice {
                ConstantTimeEq::ct_eq(self, other).into()
            }
        }

        impl ctutils::CtSelect for $point {
            fn ct_select(&self, other: &Self, choice: ctutils::Choice) -> Self {
                Self::conditional_select(self, other, choice.into())
            }
        }

        impl Neg for $point {
            type Output = Self;

            fn neg(self) -> Self {
                -&self
            }
        }

        impl From<NonIdentity<Self>> for $point {
            fn from(point: NonIdentity<Self>) -> Self {
                point.to_point()
            }
        }

        impl TryFrom<$point> for NonIdentity<$point> {
            type Error = Error;

            fn try_from(point: $point) -> Result<Self, Error> {
                Self::new(point).into_option().ok_or(Error)
            }
        }

        impl From<&PublicKey> for $point {
            fn from(key: &PublicKey) -> Self {
                (*key.as_affine()).into()
            }
        }

        impl From<PublicKey> for $point {
            fn from(key: PublicKey) -> Self {
                Self::from(&key)
            }
        }

        impl TryFrom<&$point> for PublicKey {
            type Error = Error;

            fn try_from(point: &$point) -> Result<Self, Error> {
                Self::try_from(*point)
            }
        }

        impl TryFrom<$point> for PublicKey {
            type Error = Error;

            fn try_from(point: $point) -> Result<Self, Error> {
                Self::from_affine(point.into())
            }
        }
    )+};
}

impl_common!(AffinePoint, ProjectivePoint);
