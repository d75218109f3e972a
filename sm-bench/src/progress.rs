//! A progress bar on standard error, drawn only on a terminal.

use std::{
    env,
    io::{self, IsTerminal, Write},
};

const WIDTH: usize = 20;
const CLEAR_LINE: &str = "\r\x1b[K";

/// Whether `stream` is a terminal that understands escape sequences.
pub(crate) fn is_capable(stream: &impl IsTerminal) -> bool {
    stream.is_terminal() && env::var_os("TERM").is_none_or(|name| name != "dumb")
}

/// A bar over a known number of steps, erased on drop.
pub(crate) struct Progress {
    done: usize,
    total: usize,
    visible: bool,
}

impl Progress {
    pub(crate) fn new(total: usize) -> Self {
        let visible = is_capable(&io::stdout()) && is_capable(&io::stderr());
        Self {
            done: 0,
            total: total.max(1),
            visible,
        }
    }

    /// Announces the next step.
    pub(crate) fn step(&mut self, label: &str) {
        let bar = "#".repeat(WIDTH * self.done.min(self.total) / self.total);
        self.draw(&format!("[{bar:WIDTH$}] {label:.56}"));
        self.done += 1;
    }

    fn draw(&self, line: &str) {
        if self.visible {
            let _ = write!(io::stderr(), "{CLEAR_LINE}{line}");
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.draw("");
    }
}
