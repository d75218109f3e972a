//! The curve's arithmetic, from limbs up to the public point and scalar types.
//!
//! Everything here runs in constant time unless its name ends in `_vartime`. The formulas and the
//! multiplications are written once, over a back end's [`FieldOps`](crate::backend::FieldOps).

mod affine;
mod dispatch;
mod encoding;
mod field;
pub(crate) mod formulas;
mod hazmat;
mod inversion;
pub(crate) mod limbs;
pub(crate) mod mul;
mod operators;
mod projective;
mod scalar;
mod table;
#[cfg(test)]
pub(crate) mod tests;
pub(crate) mod wnaf;

pub use self::{affine::AffinePoint, projective::ProjectivePoint, scalar::Scalar};

#[cfg(feature = "alloc")]
pub(crate) use self::table::PreparedPoint;
pub(crate) use self::{field::Fe, formulas::Affine, limbs::Mask};

use crate::Sm2;
use elliptic_curve::{CurveArithmetic, PrimeCurveArithmetic};

// The parameters of GB/T 32918.5, clause 2, as ZA hashes them.
pub(crate) const A_BYTES: [u8; 32] =
    hex("fffffffeffffffffffffffffffffffffffffffff00000000fffffffffffffffc");
pub(crate) const B_BYTES: [u8; 32] =
    hex("28e9fa9e9d9f5e344d5a9e4bcf6509a7f39789f515ab8f92ddbcbd414d940e93");
pub(crate) const GX_BYTES: [u8; 32] =
    hex("32c4ae2c1f1981195f9904466a39c9948fe30bbff2660be1715a4589334c74c7");
pub(crate) const GY_BYTES: [u8; 32] =
    hex("bc3736a2f4f6779c59bdcee36b692153d0a9877cc62a474002df32e52139f0a0");

const fn hex(digits: &str) -> [u8; 32] {
    limbs::to_be_bytes(&limbs::from_hex(digits))
}

impl CurveArithmetic for Sm2 {
    type AffinePoint = AffinePoint;
    type ProjectivePoint = ProjectivePoint;
    type Scalar = Scalar;
}

impl PrimeCurveArithmetic for Sm2 {
    type CurveGroup = ProjectivePoint;
}
