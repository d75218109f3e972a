//! A child process that answers each line with `ok VALUE` or `error TEXT`.

use crate::{error::Result, report::printable};
use std::{
    io::{self, BufRead, BufReader, Write},
    process::{self, ChildStdout, Command, Stdio},
};

/// A running child, which ends when this is dropped.
pub(crate) struct Child {
    process: process::Child,
    replies: BufReader<ChildStdout>,
}

impl Child {
    pub(crate) fn spawn(command: &mut Command) -> Result<Self> {
        let spawned = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn();
        let program = command.get_program().display();
        let mut process = spawned.map_err(|error| format!("cannot run {program}: {error}"))?;
        let replies = BufReader::new(process.stdout.take().ok_or("the child has no output")?);
        Ok(Self { process, replies })
    }

    pub(crate) fn id(&self) -> u32 {
        self.process.id()
    }

    pub(crate) fn ask(&mut self, request: &str) -> Result<String> {
        let requests = self
            .process
            .stdin
            .as_mut()
            .ok_or("the child has no input")?;
        let mut reply = String::new();
        if requests
            .write_all(format!("{request}\n").as_bytes())
            .is_ok()
        {
            self.replies.read_line(&mut reply)?;
        }
        match reply.trim_end_matches('\n').split_once(' ') {
            Some(("ok", value)) => Ok(value.to_owned()),
            Some(("error", text)) => Err(text.into()),
            _ => Err("a child process ended without an answer".into()),
        }
    }
}

/// The child's side: answers each line of standard input, until that ends.
pub(crate) fn serve(mut answer: impl FnMut(&str) -> Result<String>) -> Result<()> {
    for request in io::stdin().lines() {
        match answer(&request?) {
            Ok(value) => writeln!(io::stdout(), "ok {value}"),
            Err(error) => writeln!(io::stdout(), "error {}", printable(&error.to_string())),
        }?;
    }
    Ok(())
}

impl Drop for Child {
    fn drop(&mut self) {
        // `wait` closes the child's input first, which is its signal to end.
        let _ = self.process.wait();
    }
}
