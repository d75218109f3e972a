//! Plain types, and the formulas that every back end shares. Nothing here knows a CPU.

pub(crate) mod algebra;
pub(crate) mod parts;
pub(crate) mod rounds;
pub(crate) mod tweak;
pub(crate) mod types;
