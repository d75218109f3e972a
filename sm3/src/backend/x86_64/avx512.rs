//! AVX-512: sixteen lanes, and the AVX2 code again with `vprold` and `vpternlogd`.
//!
//! Intel CPUs run three 256-bit operations in a cycle but only two of 512 bits, so a batch that
//! fits in eight lanes is faster there. They also stall to wake the 512-bit units, which a short
//! run of counters would not repay.

use super::{bmi2::Bmi2, stitch, ymm::Ymm, zmm::Zmm};
use crate::{backend::portable, lanes::pair::Pair};

back_end! {
    name: "avx512",
    features: ["avx2", "bmi1", "bmi2", "avx512f", "avx512vl", "avx512bw"],
    extends: portable::KERNELS,
    serial: 1,
    compress: |state, blocks| Bmi2::<true>::new().compress(state, blocks),
    messages: [
        messages_x32: 32 from 25 => Pair::of(Zmm::<true>::zero()),
        messages_x16: 16 from 9 => Zmm::<true>::zero(),
        messages_x8: 8 from 1 => Ymm::zero_vl(),
    ],
    words: [
        words_x16: 16 from 9 => Zmm::<true>::zero(),
        words_x8: 8 from 1 => Ymm::zero_vl(),
    ],
    counters: [
        counters_x16: 16 from 65 => Zmm::<false>::zero(),
        counters_x8: 8 from 1 => Ymm::zero_vl(),
    ],
    stitched: stitched_x16 => stitch::xor_and_compress,
        (Bmi2::new(), Ymm::zero_vl(), Zmm::<true>::zero()),
}
