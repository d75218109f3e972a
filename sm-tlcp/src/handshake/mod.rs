//! The handshake (6.4), without I/O.

mod choice;
mod client;
mod driver;
mod finish;
mod hello;
mod server;
mod sm2;
mod state;

pub use driver::Handshake;
