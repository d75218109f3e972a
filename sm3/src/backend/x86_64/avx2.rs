//! AVX2 with BMI1 and BMI2: Haswell, Zen and their successors.

use super::{bmi2::Bmi2, stitch, ymm::Ymm};
use crate::backend::portable;

back_end! {
    name: "avx2",
    features: ["avx2", "bmi1", "bmi2"],
    extends: portable::KERNELS,
    serial: 2,
    compress: |state, blocks| Bmi2::<false>::new().compress(state, blocks),
    messages: [
        messages_x8: 8 from 1 => Ymm::zero(),
    ],
    words: [
        words_x8: 8 from 1 => Ymm::zero(),
    ],
    counters: [
        counters_x8: 8 from 1 => Ymm::zero(),
    ],
    stitched: stitched_x8 => stitch::xor_and_compress, (Bmi2::new(), Ymm::zero(), Ymm::zero()),
}
