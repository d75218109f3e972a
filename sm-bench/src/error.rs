//! What can go wrong.

/// Errors are only ever shown to the user, so they are just messages.
pub(crate) type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;
