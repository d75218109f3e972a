//! How a check says that it failed.

pub(crate) type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

pub(crate) fn ensure(holds: bool, otherwise: &str) -> Result {
    holds.then_some(()).ok_or(otherwise.into())
}
