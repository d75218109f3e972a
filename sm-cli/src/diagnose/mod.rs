//! `diagnose`: finding the convention that a partner follows, by trying those in use.

#[macro_use]
mod step;

mod accidents;
mod ciphertext;
mod digests;
mod evidence;
mod layers;
mod numbers;
mod report;
mod signature;
mod sm4;
mod sm4_readings;

use crate::failure::Result;
use clap::Subcommand;

/// Find out why a partner's signature or ciphertext fails
#[derive(Subcommand)]
pub(crate) enum Diagnose {
    Signature(signature::Command),
    Ciphertext(ciphertext::Command),
    Sm4(sm4::Command),
}

impl Diagnose {
    pub(crate) fn run(self) -> Result<()> {
        match self {
            Self::Signature(command) => command.run(),
            Self::Ciphertext(command) => command.run(),
            Self::Sm4(command) => command.run(),
        }
    }
}
