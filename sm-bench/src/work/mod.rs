//! The operations that are timed, their inputs, and the check of their results.

pub(crate) mod backends;
mod check;
mod exchange;
pub(crate) mod generic;
mod given;
pub(crate) mod ours;
pub(crate) mod reference;
mod task;

pub(crate) use given::given;
pub(crate) use task::{
    ID, IV, KEY, NONCE, OTHER_SECRET, SECRET, TAG_SIZE, TWEAK_KEY, Task, Work, Z, random_bytes,
};
