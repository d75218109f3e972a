//! Back ends for x86-64.

mod mulx;

pub(crate) use mulx::Mulx;
