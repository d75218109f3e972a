//! Scalars and their multiplications, written once over the traits of `curve`.
//!
//! Everything here runs in constant time unless its name ends in `_vartime`.

mod digits;
pub(crate) mod half_size;
pub(crate) mod many;
pub(crate) mod mul;
mod scalar;
pub(crate) mod table;
pub(crate) mod wnaf;

pub use self::scalar::Scalar;
