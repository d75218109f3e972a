//! The public point types, and the operations on them that protocols call.

mod affine;
mod dispatch;
mod encoding;
mod hazmat;
mod many;
mod operators;
mod projective;
#[cfg(test)]
mod tests;

#[cfg(feature = "alloc")]
#[allow(unused_imports, reason = "only signatures and tests prepare a point")]
pub(crate) use self::dispatch::PreparedPoint;
pub use self::{affine::AffinePoint, projective::ProjectivePoint};

use crate::{Scalar, Sm2};
use elliptic_curve::{CurveAffine, CurveArithmetic, PrimeCurveArithmetic, subtle::Choice};

impl CurveArithmetic for Sm2 {
    type AffinePoint = AffinePoint;
    type ProjectivePoint = ProjectivePoint;
    type Scalar = Scalar;
}

impl PrimeCurveArithmetic for Sm2 {
    type CurveGroup = ProjectivePoint;
}

impl CurveAffine for AffinePoint {
    type Curve = ProjectivePoint;
    type Scalar = Scalar;

    fn identity() -> Self {
        Self::IDENTITY
    }

    fn generator() -> Self {
        Self::GENERATOR
    }

    fn is_identity(&self) -> Choice {
        self.is_identity()
    }

    fn to_curve(&self) -> ProjectivePoint {
        self.into()
    }
}
