//! Back ends for 64-bit Arm.

mod umulh;

pub(crate) use umulh::Umulh;
