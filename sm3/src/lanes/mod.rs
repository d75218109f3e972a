//! Independent messages side by side, one in each lane of a vector.

#![allow(dead_code, reason = "some targets have no back end with lanes")]

pub(crate) mod counters;
pub(crate) mod messages;
pub(crate) mod pair;
pub(crate) mod vector;
pub(crate) mod words;
