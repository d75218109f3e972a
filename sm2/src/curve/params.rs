//! The parameters of GB/T 32918.5, clause 2.

use super::{types::ORDER_HEX, uint::from_hex};
use sm_low::int::{Modulus, limbs};

pub(crate) const P_HEX: &str = "fffffffeffffffffffffffffffffffffffffffff00000000ffffffffffffffff";

/// The field's modulus.
pub(crate) const P: Modulus = Modulus::new(from_hex(P_HEX));

/// The group's order.
pub(crate) const N: Modulus = Modulus::new(from_hex(ORDER_HEX));

// a, b and G, as ZA hashes them.
pub(crate) const A_BYTES: [u8; 32] =
    hex("fffffffeffffffffffffffffffffffffffffffff00000000fffffffffffffffc");
pub(crate) const B_BYTES: [u8; 32] =
    hex("28e9fa9e9d9f5e344d5a9e4bcf6509a7f39789f515ab8f92ddbcbd414d940e93");
pub(crate) const GX_BYTES: [u8; 32] =
    hex("32c4ae2c1f1981195f9904466a39c9948fe30bbff2660be1715a4589334c74c7");
pub(crate) const GY_BYTES: [u8; 32] =
    hex("bc3736a2f4f6779c59bdcee36b692153d0a9877cc62a474002df32e52139f0a0");

const fn hex(digits: &str) -> [u8; 32] {
    limbs::to_be_bytes(&from_hex(digits))
}
