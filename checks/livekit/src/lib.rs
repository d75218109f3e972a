//! What the live tests share: child processes that can be waited on for a bounded time, and that
//! end with their test.

use std::{
    env, fs,
    io::Write,
    process::{Child, ChildStdin, Command, Stdio},
    thread,
    time::{Duration, Instant},
};
use tempfile::NamedTempFile;

/// How long anything may take before its test fails.
pub const TIMEOUT: Duration = Duration::from_secs(30);

/// Polls until `ready` gives a value, or gives `None` after the timeout.
pub fn poll<T>(mut ready: impl FnMut() -> Option<T>) -> Option<T> {
    let start = Instant::now();
    while start.elapsed() < TIMEOUT {
        if let Some(value) = ready() {
            return Some(value);
        }
        thread::sleep(Duration::from_millis(5));
    }
    None
}

/// The program that the environment `variable` names, with `arguments`, which are split at spaces.
pub fn program(variable: &str, arguments: &str) -> Command {
    let program = env::var_os(variable).unwrap_or_else(|| panic!("`.ci/tls` sets {variable}"));
    let mut command = Command::new(program);
    command.args(arguments.split_whitespace());
    command
}

/// An example of the workspace, which must have been built.
pub fn example(name: &str) -> Command {
    // The test is in `deps`, which is beside `examples`.
    let test = env::current_exe().unwrap();
    Command::new(test.ancestors().nth(2).unwrap().join("examples").join(name))
}

/// A child whose output is kept. Dropping this kills it.
#[derive(Debug)]
pub struct Process {
    child: Child,
    stdout: NamedTempFile,
    stderr: NamedTempFile,
}

impl Process {
    /// Starts `command`.
    pub fn start(command: &mut Command) -> Self {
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

    /// Writes to its standard input.
    pub fn type_in(&mut self, text: &str) {
        self.child
            .stdin
            .as_mut()
            .unwrap()
            .write_all(text.as_bytes())
            .unwrap();
    }

    /// Its standard input, for another thread to write to.
    pub fn take_stdin(&mut self) -> ChildStdin {
        self.child.stdin.take().unwrap()
    }

    /// Its standard output so far.
    pub fn stdout(&self) -> Vec<u8> {
        fs::read(&self.stdout).unwrap()
    }

    /// Waits for a whole line with `text` in either output, and returns the rest of that line.
    #[track_caller]
    pub fn expect(&self, text: &str) -> String {
        let rest = poll(|| {
            self.outputs().iter().find_map(|output| {
                let output = String::from_utf8_lossy(output);
                Some(output.split_once(text)?.1.split_once('\n')?.0.to_owned())
            })
        });
        rest.unwrap_or_else(|| panic!("no {text:?} in:\n{}", self.log()))
    }

    /// Waits for the end, and asserts whether it was a success.
    #[track_caller]
    pub fn expect_exit(&mut self, success: bool) {
        let status = poll(|| self.child.try_wait().unwrap());
        assert_eq!(
            status.map(|status| status.success()),
            Some(success),
            "{}",
            self.log()
        );
    }

    fn outputs(&self) -> [Vec<u8>; 2] {
        [self.stdout(), fs::read(&self.stderr).unwrap()]
    }

    /// The end of both outputs, for a failing test to show.
    pub fn log(&self) -> String {
        let output = self.outputs().concat();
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
