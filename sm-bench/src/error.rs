//! What can go wrong.

use std::{error::Error, fmt};

/// Errors are only ever shown to the user, so they are just messages.
pub(crate) type Result<T> = std::result::Result<T, Box<dyn Error>>;
/// A wrong command line that only its command can recognize.
#[derive(Debug)]
pub(crate) struct Usage(pub(crate) String);

impl fmt::Display for Usage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl Error for Usage {}
