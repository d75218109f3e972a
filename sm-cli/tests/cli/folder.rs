//! A temporary folder to run the binary in.

use serde_json::Value;
use std::{
    fs,
    io::Write,
    path::PathBuf,
    process::{Command, Output, Stdio},
    thread,
};
use tempfile::TempDir;

pub(crate) struct Folder(TempDir);

impl Folder {
    pub(crate) fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    /// With the root `ca.pem`, and for each party `NAME-sign` and `NAME-enc` as `.key`, `.cer`
    /// and, both together, `.pem`.
    pub(crate) fn with_parties(names: &[&str]) -> Self {
        let folder = Self::new();
        folder.ok("key generate --out ca.key");
        folder.ok("cert issue --self-signed --key ca.key --subject CN=Root --role ca --out ca.pem");
        for name in names {
            for (end, role) in [("sign", "signing"), ("enc", "encryption")] {
                let it = format!("{name}-{end}");
                folder.ok(&format!("key generate --out {it}.key"));
                folder.ok(&format!(
                    "cert issue --key {it}.key --subject CN={name} --host localhost --role {role} \
                     --ca ca.key --ca-cert ca.pem --out {it}.cer"
                ));
                folder.join(&format!("{it}.pem"), &format!("{it}.key {it}.cer"));
            }
        }
        folder
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub(crate) fn write(&self, name: &str, data: impl AsRef<[u8]>) -> &Self {
        fs::write(self.path(name), data).unwrap();
        self
    }

    pub(crate) fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    pub(crate) fn join(&self, name: &str, parts: &str) {
        let parts: Vec<_> = parts.split(' ').map(|part| self.read(part)).collect();
        self.write(name, parts.concat());
    }

    pub(crate) fn names(&self) -> Vec<String> {
        let entries = fs::read_dir(self.0.path()).unwrap();
        let names = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap());
        let mut names: Vec<_> = names.collect();
        names.sort();
        names
    }

    /// `line` is split at spaces, and nowhere else.
    pub(crate) fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_shangmi"));
        command.args(line.split(' ').filter(|word| !word.is_empty()));
        command.current_dir(self.0.path());
        command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        command
    }

    pub(crate) fn pipe(&self, line: &str, input: &[u8]) -> Output {
        let mut child = self.command(line).spawn().unwrap();
        let mut stdin = child.stdin.take().unwrap();
        thread::scope(|scope| {
            // A command that fails early does not read it all.
            scope.spawn(move || drop(stdin.write_all(input)));
            child.wait_with_output().unwrap()
        })
    }

    /// The standard output of a command that must succeed.
    #[track_caller]
    pub(crate) fn ok(&self, line: &str) -> Vec<u8> {
        succeeded(line, self.pipe(line, b""))
    }

    #[track_caller]
    pub(crate) fn text(&self, line: &str) -> String {
        String::from_utf8(self.ok(line)).unwrap()
    }

    /// Asserts that it ends with status 1, no output, and one line that has `cause`.
    #[track_caller]
    pub(crate) fn fails(&self, line: &str, cause: &str) {
        failed(line, &self.pipe(line, b""), cause);
    }

    /// A diagnosis, whose exit status must agree with it.
    #[track_caller]
    pub(crate) fn diagnose(&self, line: &str) -> Value {
        let output = self.pipe(&format!("diagnose {line} --json"), b"");
        let json: Value = serde_json::from_slice(&output.stdout).expect(line);
        let status = if json["found"].as_bool().unwrap() {
            0
        } else {
            1
        };
        assert_eq!(output.status.code(), Some(status), "{line}");
        json
    }
}

#[track_caller]
pub(crate) fn succeeded(line: &str, output: Output) -> Vec<u8> {
    let error = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success(), "{line}: {error}");
    output.stdout
}

#[track_caller]
pub(crate) fn failed(line: &str, output: &Output, cause: &str) {
    let error = String::from_utf8_lossy(&output.stderr);
    assert_eq!(output.status.code(), Some(1), "{line}: {error}");
    assert!(output.stdout.is_empty(), "{line} wrote something");
    assert_eq!(error.lines().count(), 1, "{line}: {error}");
    assert!(error.contains(cause), "{line}: {error}");
}
