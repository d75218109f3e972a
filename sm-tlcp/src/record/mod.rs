//! The record layer (6.3). Its two directions share nothing, so two threads can each have one.

pub(crate) mod cbc;
pub(crate) mod header;
pub(crate) mod protection;
pub(crate) mod receiver;
pub(crate) mod sender;

mod gcm;
mod inbox;
mod secret_length;
