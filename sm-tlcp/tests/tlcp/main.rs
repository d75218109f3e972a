//! TLCP between our own client and server, honest and hostile.

mod common;
mod connections;
mod streams;
