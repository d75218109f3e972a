//! The AArch64 back ends.

mod vectors;

mod neon;
mod sm3;

use super::kernels::Kernels;

/// Best first.
pub(super) const BACK_ENDS: &[Kernels] = &[sm3::KERNELS, neon::KERNELS];
