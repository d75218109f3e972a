//! The AArch64 back ends.

mod pmull;
mod vectors;

mod aese;
mod neon;
mod sm4e;

/// Best first.
pub(super) const BACK_ENDS: &[&super::Kernels] = &[&sm4e::KERNELS, &aese::KERNELS, &neon::KERNELS];
