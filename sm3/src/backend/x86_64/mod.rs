//! The x86-64 back ends.

mod avx2;
mod avx512;
mod bmi2;
mod vsm3;
mod word;

use super::Kernels;

cpufeatures::new!(has_avx2, "avx2", "bmi1", "bmi2");
cpufeatures::new!(has_avx512, "avx512f", "avx512vl", "avx512bw");
cpufeatures::new!(has_vsm3, "sm3");

pub(super) const AVX2: Kernels = Kernels {
    name: "avx2",
    supported: has_avx2::get,
    compress: avx2::compress,
    serial: 2,
    lanes: &[avx2::X8],
};

pub(super) const AVX512: Kernels = Kernels {
    name: "avx512",
    supported: || has_avx2::get() && has_avx512::get(),
    compress: avx512::compress,
    serial: 1,
    lanes: &[avx512::X8, avx512::X16],
};

pub(super) const VSM3: Kernels = Kernels {
    name: "vsm3",
    supported: || has_vsm3::get() && (AVX2.supported)(),
    compress: vsm3::compress,
    serial: 3,
    ..AVX2
};

pub(super) const VSM3_AVX512: Kernels = Kernels {
    name: "vsm3-avx512",
    supported: || has_vsm3::get() && (AVX512.supported)(),
    compress: vsm3::compress,
    serial: 2,
    ..AVX512
};
