//! TLCP between our own client and server, and against a hostile peer.

mod acceptors;
mod certificates;
mod common;
mod connections;
mod hardware;
mod hellos;
mod key_exchange;
mod memory;
mod messages;
mod puppet;
mod records;
mod sessions;
mod streams;
