//! A running peer, and the line protocol of README.md.

use crate::verdict::{Result, ensure};
use std::{
    io::{BufRead, BufReader, Write},
    process::{Child, ChildStdin, ChildStdout, Command, Stdio},
};

pub(crate) struct Peer {
    child: Child,
    requests: ChildStdin,
    replies: BufReader<ChildStdout>,
}

impl Peer {
    pub(crate) fn start(program: &str, arguments: &[String]) -> Result<Self> {
        let mut child = Command::new(program)
            .args(arguments)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .map_err(|error| format!("cannot start {program}: {error}"))?;
        let requests = child.stdin.take().expect("stdin is piped");
        let replies = BufReader::new(child.stdout.take().expect("stdout is piped"));
        Ok(Self {
            child,
            requests,
            replies,
        })
    }

    /// The `N` results of an operation that must succeed.
    pub(crate) fn ask<const N: usize>(
        &mut self,
        operation: &str,
        call: &str,
        arguments: &[&[u8]],
    ) -> Result<[Vec<u8>; N]> {
        let (request, reply) = self.exchange(operation, call, arguments)?;
        let mut words = reply.split_whitespace();
        ensure(
            words.next() == Some("ok"),
            &format!("`{request}` gave `{reply}`"),
        )?;
        let results: Vec<_> = words.map(testkit::unhex).collect();
        Ok(results
            .try_into()
            .map_err(|_| format!("`{reply}` is not {N} results"))?)
    }

    /// Runs an operation that must fail.
    pub(crate) fn refuses(&mut self, operation: &str, call: &str, arguments: &[&[u8]]) -> Result {
        let (request, reply) = self.exchange(operation, call, arguments)?;
        ensure(
            reply.starts_with("error"),
            &format!("`{request}` was not refused"),
        )
    }

    pub(crate) fn finish(mut self) -> Result {
        drop(self.requests);
        ensure(self.child.wait()?.success(), "the peer failed as it ended")
    }

    /// The request's line and the reply's.
    fn exchange(
        &mut self,
        operation: &str,
        call: &str,
        arguments: &[&[u8]],
    ) -> Result<(String, String)> {
        let words = arguments.iter().map(|bytes| match bytes {
            [] => "-".into(),
            _ => base16ct::lower::encode_string(bytes),
        });
        let request = format!("{operation} {call} {}", words.collect::<Vec<_>>().join(" "));
        writeln!(self.requests, "{request}")?;
        let mut reply = String::new();
        ensure(
            self.replies.read_line(&mut reply)? > 0,
            "the peer has stopped",
        )?;
        Ok((request, reply.trim_end().into()))
    }
}
