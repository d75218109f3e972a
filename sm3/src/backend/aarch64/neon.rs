//! NEON. A64 rotates an operand for free, so one stream needs no vector schedule. One register of
//! lanes leaves a wide core waiting on latency, so eight lanes interleave two.

use super::vectors::Neon;
use crate::{backend::portable, lanes::pair::Pair};

back_end! {
    name: "neon",
    features: ["neon"],
    extends: portable::KERNELS,
    serial: 2,
    messages: [
        messages_x8: 8 from 5 => Pair::of(Neon::zero()),
        messages_x4: 4 from 1 => Neon::zero(),
    ],
    words: [
        words_x8: 8 from 5 => Pair::of(Neon::zero()),
        words_x4: 4 from 1 => Neon::zero(),
    ],
    counters: [
        counters_x8: 8 from 5 => Pair::of(Neon::zero()),
        counters_x4: 4 from 1 => Neon::zero(),
    ],
}
