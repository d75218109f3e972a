//! Child processes that can be waited on for a bounded time, and that end with their test.

use crate::common::find;
use std::{
    fs,
    io::Write,
    process::{Child, ChildStdin, Command, Stdio},
    thread,
    time::{Duration, Instant},
};
use tempfile::NamedTempFile;

pub(crate) const TIMEOUT: Duration = Duration::from_secs(30);

/// Polls until `ready` gives a value, or gives `None` after the timeout.
pub(crate) fn poll<T>(mut ready: impl FnMut() -> Option<T>) -> Option<T> {
    let start = Instant::now();
    while start.elapsed() < TIMEOUT {
        if let Some(value) = ready() {
            return Some(value);
        }
        thread::sleep(Duration::from_millis(5));
    }
    None
}

/// OpenSSL 4 with `arguments`, which are split at spaces.
pub(crate) fn openssl(arguments: &str) -> Command {
    let program = std::env::var_os("SM_OPENSSL4").expect("SM_OPENSSL4 names OpenSSL 4's program");
    let mut command = Command::new(program);
    command.args(arguments.split_whitespace());
    command
}

pub(crate) struct Process {
    child: Child,
    stdout: NamedTempFile,
    stderr: NamedTempFile,
}

impl Process {
    pub(crate) fn start(command: &mut Command) -> Self {
        let [stdout, stderr] = [(); 2].map(|()| NamedTempFile::new().unwrap());
        let child = command
            .stdin(Stdio::piped())
            .stdout(stdout.reopen().unwrap())
            .stderr(stderr.reopen().unwrap())
            .spawn()
            .unwrap_or_else(|error| panic!("{command:?}: {error}"));
        Self {
            child,
            stdout,
            stderr,
        }
    }

    pub(crate) fn type_in(&mut self, text: &str) {
        self.child
            .stdin
            .as_mut()
            .unwrap()
            .write_all(text.as_bytes())
            .unwrap();
    }

    pub(crate) fn take_stdin(&mut self) -> ChildStdin {
        self.child.stdin.take().unwrap()
    }

    pub(crate) fn stdout(&self) -> Vec<u8> {
        fs::read(&self.stdout).unwrap()
    }

    /// Waits for a whole line with `text` in either output, and returns the rest of that line.
    #[track_caller]
    pub(crate) fn expect(&self, text: &str) -> String {
        let rest = poll(|| {
            let output = self.output();
            let rest = &output[find(&output, text.as_bytes())? + text.len()..];
            Some(String::from_utf8_lossy(&rest[..find(rest, b"\n")?]).into_owned())
        });
        rest.unwrap_or_else(|| panic!("no {text:?} in:\n{}", self.log()))
    }

    /// Waits for the end, and asserts whether it was a success.
    #[track_caller]
    pub(crate) fn expect_exit(&mut self, success: bool) {
        let status = poll(|| self.child.try_wait().unwrap());
        assert_eq!(
            status.map(|status| status.success()),
            Some(success),
            "{}",
            self.log()
        );
    }

    fn output(&self) -> Vec<u8> {
        [self.stdout(), fs::read(&self.stderr).unwrap()].concat()
    }

    fn log(&self) -> String {
        let output = self.output();
        String::from_utf8_lossy(&output[output.len().saturating_sub(6000)..]).into_owned()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        // These fail only if it has ended already.
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
