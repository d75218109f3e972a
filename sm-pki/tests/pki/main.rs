//! The tests of sm-pki, in one binary.

#[path = "../../examples/hardware/card.rs"]
mod card;
mod common;
mod tree;

mod chains;
mod files;
mod hardware;
mod issuing;
mod keystores;
mod limits;
mod messages;
mod revocation;
mod tls;
mod vectors;
