//! The x86-64 back ends.

mod bmi2;
mod round;
mod stitch;
mod word;
mod ymm;
mod zmm;

mod avx2;
mod avx512;
mod vsm3;

use super::kernels::Kernels;

/// Best first.
pub(super) const BACK_ENDS: &[Kernels] = &[
    vsm3::WITH_AVX512,
    vsm3::KERNELS,
    avx512::KERNELS,
    avx2::KERNELS,
];
