//! The examples `sign_file` and `encrypt_stream`, run as a new user would run them.
//!
//! Plain `cargo test` builds them. Before `cargo test --test examples`, run `cargo build --examples`.

#![cfg(not(miri))]

use getrandom::SysRng;
use shangmi_sm2::keys::{self, Protection};
use std::{
    collections::BTreeMap,
    env,
    ffi::OsString,
    fs::{self, File},
    process::{Command, Output},
};
use tempfile::TempDir;

const TEXT: &[u8] = b"pay 100\r\n\x1a\0 to Li\n";

/// A folder with the keys `key` and `pub`, the file `text`, and its `text.sig` and `text.sm2`.
struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        let folder = Self(TempDir::new().unwrap());
        folder.write("text", TEXT);
        folder.write("empty", b"");
        folder.pass("sign_file keygen key pub");
        folder.pass("sign_file sign key text text.sig");
        folder.pass("encrypt_stream encrypt pub text.sm2 < text");
        folder
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.0.path().join(name)).unwrap()
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.0.path().join(name), contents).unwrap();
    }

    fn files(&self) -> BTreeMap<OsString, Vec<u8>> {
        let entries = fs::read_dir(&self.0).unwrap().map(Result::unwrap);
        entries
            .map(|entry| (entry.file_name(), fs::read(entry.path()).unwrap()))
            .collect()
    }

    fn command(&self, line: &str) -> Command {
        let (line, input) = line.split_once(" < ").unwrap_or((line, "empty"));
        let mut words = line.split(' ');
        // This program is in `deps`, which is beside `examples`.
        let this = env::current_exe().unwrap();
        let examples = this.ancestors().nth(2).unwrap().join("examples");
        let mut command = Command::new(examples.join(words.next().unwrap()));
        command.args(words).current_dir(&self.0);
        command.stdin(File::open(self.0.path().join(input)).unwrap());
        command.env_remove("KEY_PASSWORD");
        command
    }

    fn run(&self, line: &str) -> Output {
        self.command(line).output().expect("the examples are built")
    }

    fn pass(&self, line: &str) {
        let output = self.run(line);
        assert!(output.status.success(), "{line}: {output:?}");
    }

    /// Each command must fail with these words, and leave the folder as it was.
    fn refuse(&self, cases: &[(&str, &str)]) {
        let before = self.files();
        for (line, words) in cases {
            let output = self.run(line);
            let message = String::from_utf8(output.stderr).unwrap();
            assert_eq!(output.status.code(), Some(1), "{line}: {message}");
            assert!(message.contains(words), "{line}: {message}");
            assert!(output.stdout.is_empty() && self.files() == before, "{line}");
        }
    }
}

#[test]
fn files_come_back_and_an_empty_one_can_be_signed() {
    let folder = Folder::new();
    let output = folder.run("sign_file verify pub text text.sig");
    assert_eq!(output.stdout, b"text: OK\n");
    folder.pass("encrypt_stream decrypt key copy < text.sm2");
    assert_eq!(folder.read("copy"), TEXT);
    folder.pass("sign_file sign key empty empty.sig");
    folder.pass("sign_file verify pub empty empty.sig");

    #[cfg(unix)]
    for secret in ["key", "copy"] {
        use std::os::unix::fs::MetadataExt;
        let mode = folder.0.path().join(secret).metadata().unwrap().mode();
        assert_eq!(mode & 0o077, 0);
    }
}

#[test]
fn keys_saved_on_windows_serve() {
    let folder = Folder::new();
    for name in ["key", "pub"] {
        let pem = String::from_utf8(folder.read(name)).unwrap();
        let saved = format!("\u{feff}{}\r\n", pem.replace('\n', "\r\n"));
        let utf16: Vec<u8> = saved.encode_utf16().flat_map(u16::to_le_bytes).collect();
        folder.write(&format!("{name}8"), saved);
        folder.write(&format!("{name}16"), utf16);
    }
    for bits in [8, 16] {
        folder.pass(&format!("sign_file verify pub{bits} text text.sig"));
        folder.pass(&format!(
            "encrypt_stream decrypt key{bits} {bits} < text.sm2"
        ));
    }
}

#[test]
fn an_encrypted_key_takes_its_password_from_the_environment() {
    let folder = Folder::new();
    let key = keys::read_secret_key(&folder.read("key"), None).unwrap();
    let protection = Protection::default().with_iterations(1);
    let pem = keys::write_encrypted_pem(&mut SysRng, &key, "口令".as_bytes(), protection);
    folder.write("locked", pem.unwrap());
    let line = "sign_file sign locked text again.sig";
    folder.refuse(&[(line, "KEY_PASSWORD")]);
    let status = folder.command(line).env("KEY_PASSWORD", "口令").status();
    assert!(status.unwrap().success());
    assert_eq!(folder.read("again.sig"), folder.read("text.sig"));
}

#[test]
fn missing_empty_and_mistaken_files_are_named() {
    Folder::new().refuse(&[
        ("sign_file", "usage"),
        ("encrypt_stream encrypt pub", "usage"),
        ("sign_file keygen new gone/pub", "gone/pub: "),
        ("sign_file sign gone text new", "gone: "),
        ("sign_file sign key gone new", "gone: "),
        ("sign_file sign key \x1b[2J new", "?[2J: "),
        (
            "sign_file sign empty text new",
            "empty: the key file is empty",
        ),
        ("sign_file sign pub text new", "pub: this is a public key"),
        (
            "sign_file verify key text text.sig",
            "key: this is a private key",
        ),
        ("sign_file verify pub text gone", "gone: "),
        (
            "sign_file verify pub text empty",
            "empty: the signature is empty",
        ),
        (
            "sign_file verify pub text.sig text",
            "text: the signature is not",
        ),
        ("encrypt_stream encrypt pub new", "an empty message"),
        ("encrypt_stream encrypt pub gone/new < text", "gone/new"),
        ("encrypt_stream decrypt key new", "cut short"),
        ("encrypt_stream decrypt gone new < text.sm2", "gone: "),
    ]);
}

#[test]
fn damage_is_reported_and_leaves_no_plaintext() {
    let folder = Folder::new();
    folder.pass("sign_file keygen other other.pub");
    for name in ["key", "text", "text.sig", "text.sm2"] {
        let mut data = folder.read(name);
        folder.write(&format!("{name}.cut"), &data[..data.len() * 3 / 4]);
        let hex = base16ct::lower::encode_string(&data);
        folder.write(&format!("{name}.hex"), hex + "\r\n");
        *data.last_mut().unwrap() ^= 1;
        folder.write(&format!("{name}.bad"), data);
    }
    folder.refuse(&[
        ("sign_file sign key.cut text new", "END line"),
        ("sign_file verify pub text.bad text.sig", "does not match"),
        ("sign_file verify pub text text.sig.bad", "does not match"),
        ("sign_file verify other.pub text text.sig", "does not match"),
        (
            "sign_file verify pub text text.sig.cut",
            "the signature is not",
        ),
        ("sign_file verify pub text text.sig.hex", "still text"),
        ("encrypt_stream decrypt key new < text.sm2.bad", "damaged"),
        (
            "encrypt_stream decrypt key new < text.sm2.cut",
            "standard input: ",
        ),
        (
            "encrypt_stream decrypt key new < text.sm2.hex",
            "still text",
        ),
        ("encrypt_stream decrypt other new < text.sm2", "another key"),
    ]);
}

#[test]
fn no_file_is_overwritten() {
    let folder = Folder::new();
    folder.write("old.partial", b"left by a run that was killed");
    folder.refuse(&[
        ("sign_file keygen new new", "a file each"),
        ("sign_file keygen new ./new", "exists"),
        ("sign_file keygen key new", "key: the file exists"),
        ("sign_file keygen new pub", "pub: the file exists"),
        ("sign_file sign key text text", "text: the file exists"),
        ("sign_file sign key text key", "key: the file exists"),
        (
            "encrypt_stream encrypt pub text < text",
            "text: the file exists",
        ),
        ("encrypt_stream decrypt key text.sm2 < text.sm2", "exists"),
        (
            "encrypt_stream decrypt key old < text.sm2",
            "old.partial: the file exists",
        ),
    ]);
}

#[cfg(target_os = "linux")]
#[test]
fn a_name_may_be_in_gbk() {
    use std::{ffi::OsStr, os::unix::ffi::OsStrExt};
    let (folder, name) = (Folder::new(), OsStr::from_bytes(b"\xba\xcf\xcd\xac"));
    let mut command = folder.command("encrypt_stream decrypt key < text.sm2");
    assert!(command.arg(name).status().unwrap().success());
    assert_eq!(folder.files()[name], TEXT);
}
