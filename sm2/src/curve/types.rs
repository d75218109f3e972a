//! The curve as a type, and the names of `elliptic-curve`'s types for it.

#[cfg(feature = "pkcs8")]
use elliptic_curve::pkcs8;
use elliptic_curve::{
    array::Array,
    bigint::{Odd, U256},
    consts::{U32, U33, U65},
    point::PointCompression,
};

/// The signer ID that GM/T 0009 prescribes where the parties have agreed on no other.
///
/// The empty ID is a different ID, and is never replaced by this one.
pub const DEFAULT_ID: &str = "1234567812345678";

/// The order n of the generator (GB/T 32918.5, clause 2).
pub(crate) const ORDER_HEX: &str =
    "fffffffeffffffffffffffffffffffff7203df6b21c6052b53bbf40939d54123";

/// The curve of GB/T 32918.5: y² = x³ − 3x + b modulo p = 2²⁵⁶ − 2²²⁴ − 2⁹⁶ + 2⁶⁴ − 1.
#[derive(Clone, Copy, Debug, Default, Eq, Ord, PartialEq, PartialOrd)]
pub struct Sm2;

impl elliptic_curve::Curve for Sm2 {
    type FieldBytesSize = U32;
    type Uint = U256;

    const ORDER: Odd<U256> = Odd::<U256>::from_be_hex(ORDER_HEX);
}

impl elliptic_curve::PrimeCurve for Sm2 {}

impl PointCompression for Sm2 {
    const COMPRESS_POINTS: bool = false;
}

#[cfg(feature = "pkcs8")]
impl pkcs8::AssociatedOid for Sm2 {
    const OID: pkcs8::ObjectIdentifier = pkcs8::ObjectIdentifier::new_unwrap("1.2.156.10197.1.301");
}

// With `arithmetic`, elliptic-curve supplies an implementation that checks the pair.
#[cfg(not(feature = "arithmetic"))]
impl elliptic_curve::sec1::ValidatePublicKey for Sm2 {}

/// A private key d, wiped on drop.
pub type SecretKey = elliptic_curve::SecretKey<Sm2>;

/// A public key: a point on the curve other than the identity.
#[cfg(feature = "arithmetic")]
pub type PublicKey = elliptic_curve::PublicKey<Sm2>;

/// A [`Scalar`](crate::Scalar) that is not zero.
#[cfg(feature = "arithmetic")]
pub type NonZeroScalar = elliptic_curve::NonZeroScalar<Sm2>;

/// A coordinate or a scalar as 32 big-endian bytes.
pub type FieldBytes = elliptic_curve::FieldBytes<Sm2>;

/// The length of [`FieldBytes`].
pub type FieldBytesSize = elliptic_curve::FieldBytesSize<Sm2>;

/// A point in any of SEC1's encodings, not yet checked against the curve.
pub type Sec1Point = elliptic_curve::sec1::Sec1Point<Sm2>;

/// The bytes of a compressed point: 02 or 03, then x.
pub type CompressedPoint = Array<u8, U33>;

/// The bytes of an uncompressed point: 04, x, then y.
pub type UncompressedPoint = Array<u8, U65>;
