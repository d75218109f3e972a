//! The AArch64 back ends.

mod neon;
mod sm3;

use super::{Kernels, portable};

// Rust's `sm4` feature covers the SM3 instructions too.
cpufeatures::new!(has_sm3, "sm4");

/// A64 rotates an operand for free, so one stream needs no vector schedule.
pub(super) const NEON: Kernels = Kernels {
    name: "neon",
    supported: || true,
    compress: portable::compress,
    serial: 2,
    lanes: &[neon::X4, neon::X8],
};

/// Four NEON lanes would be no faster than four messages through the SM3 instructions.
pub(super) const ARM_SM3: Kernels = Kernels {
    name: "arm-sm3",
    supported: has_sm3::get,
    compress: sm3::compress,
    serial: 5,
    lanes: &[neon::X8],
};
