//! Why a command stops, and the exit status that says so.

use crate::show;
use std::{fmt::Display, io};

pub(crate) type Result<T> = std::result::Result<T, Failure>;

#[derive(Debug)]
pub(crate) enum Failure {
    /// A failed check, or bad input.
    Input(String),
    /// A wrong command line that clap cannot see.
    Usage(String),
    /// Whoever reads the output has had enough.
    ClosedPipe,
}

impl Failure {
    /// `cause`, after the file or address that it concerns.
    pub(crate) fn about(subject: impl Display, cause: impl Display) -> Self {
        Self::Input(format!("{subject}: {cause}"))
    }

    /// Tells the user, and gives the exit status.
    pub(crate) fn report(self) -> u8 {
        let (message, status) = match self {
            Self::Input(message) => (message, 1),
            Self::Usage(message) => (message, 2),
            Self::ClosedPipe => return 0,
        };
        show::note(format_args!("shangmi: {message}"));
        status
    }
}

/// Only for the errors of our own readers and writers, which already name their file.
impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::BrokenPipe => Self::ClosedPipe,
            _ => Self::Input(error.to_string()),
        }
    }
}

/// Names what an error concerns.
pub(crate) trait About<T> {
    fn about(self, subject: impl Display) -> Result<T>;
}

impl<T, E: Display> About<T> for std::result::Result<T, E> {
    fn about(self, subject: impl Display) -> Result<T> {
        self.map_err(|cause| Failure::about(subject, cause))
    }
}

/// `error` with the name of its file, for a `Read` or a `Write` to return.
pub(crate) fn named(name: impl Display, error: &io::Error) -> io::Error {
    io::Error::new(error.kind(), format!("{name}: {error}"))
}
