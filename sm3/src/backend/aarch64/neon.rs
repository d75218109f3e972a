//! NEON. A64 rotates an operand for free, so one stream needs no vector schedule. One register of
//! lanes leaves a wide core waiting on latency, so eight lanes interleave two.

use super::vectors::Neon;
use crate::backend::portable;

back_end! {
    name: "neon",
    features: ["neon"],
    extends: portable::KERNELS,
    serial: 2,
    messages: [
        messages_x8: 8 from 5 => Neon::<8, 2>::zero(),
        messages_x4: 4 from 1 => Neon::<4, 1>::zero(),
    ],
    counters: [
        counters_x8: 8 from 5 => Neon::<8, 2>::zero(),
        counters_x4: 4 from 1 => Neon::<4, 1>::zero(),
    ],
}
