//! Back ends for x86-64.

mod ifma;
mod mulx;

pub(crate) use self::{ifma::Ifma, mulx::Mulx};
