//! The operations that are timed, their inputs, and the check of their results.

pub(crate) mod backends;
mod batch;
mod check;
mod exchange;
pub(crate) mod generic;
mod given;
pub(crate) mod many;
pub(crate) mod ours;
pub(crate) mod reference;
mod task;
pub(crate) mod tlcp;

pub(crate) use batch::{Batch, ITEMS};
pub(crate) use given::{given, public_key};
pub(crate) use task::{
    ID, IV, KEY, NONCE, OTHER_SECRET, SECRET, TAG_SIZE, TWEAK_KEY, Task, Tlcp, Work, Z,
    random_bytes,
};
