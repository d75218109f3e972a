use crate::folder::{Folder, failed};
use std::{io, process::Stdio};
use testkit::SeededRng;

/// A command that protects `message`, and the one that gets it back.
const PAIRS: [(&str, &str); 5] = [
    ("sm4 encrypt FILE --key sm4", "sm4 decrypt FILE --key sm4"),
    (
        "sm4 encrypt FILE --key sm4 --mode cbc",
        "sm4 decrypt FILE --key sm4 --mode cbc",
    ),
    (
        "encrypt FILE --key a-enc.cer",
        "decrypt FILE --key a-enc.key",
    ),
    (
        "cms encrypt FILE --cert a-enc.cer",
        "cms decrypt FILE --identity a-enc.pem",
    ),
    (
        "cms sign FILE --identity a-sign.pem",
        "cms verify FILE --roots ca.pem",
    ),
];

/// With a message of several pieces.
fn folder() -> Folder {
    let folder = Folder::with_parties(&["a"]);
    folder.write("message", SeededRng(1).bytes(600_000));
    folder.ok("key generate --sm4 --out sm4");
    folder
}

#[test]
fn a_failed_check_writes_no_plaintext_and_harms_no_file() {
    let folder = folder();
    folder.write("old", "precious");
    for (protect, open) in PAIRS {
        let mut altered = folder.ok(&protect.replace("FILE", "message"));
        // In CBC this spoils the padding's last byte.
        let place = altered.len() - 17;
        altered[place] ^= 0x80;
        let names = folder.write("it", &altered).names();
        for out in ["", "--out old", "--out new", "--out it"] {
            folder.fails(&format!("{} {out}", open.replace("FILE", "it")), "it: ");
        }
        let line = open.replace("FILE", "-");
        failed(&line, &folder.pipe(&line, &altered), "standard input: ");
        assert_eq!(folder.names(), names);
        assert!(folder.read("old") == b"precious" && folder.read("it") == altered);
    }
}

#[test]
fn a_result_replaces_its_input_only_if_nothing_is_lost() {
    let folder = folder();
    let (message, key) = (folder.read("message"), folder.read("a-sign.key"));
    for (protect, open) in PAIRS {
        folder.ok(&format!(
            "{} --out ./message",
            protect.replace("FILE", "message")
        ));
        assert!(folder.read("message") != message);
        folder.ok(&format!(
            "{} --out message",
            open.replace("FILE", "message")
        ));
        assert!(folder.read("message") == message);
    }
    for line in [
        "hash message --out ./message",
        "sign message --key a-sign.key --out message",
        "sign message --key a-sign.key --out a-sign.key",
        "cms sign message --identity a-sign.pem --detached --out message",
        "key convert a-sign.key --to public --out a-sign.key",
        "key convert a-sign.pem --out a-sign.pem",
        "sm4 encrypt sm4 --key sm4 --out sm4",
    ] {
        folder.fails(line, "also an input");
    }
    folder.fails("key generate --out a-sign.key", "--force");
    assert!(folder.read("message") == message && folder.read("a-sign.key") == key);
    folder.ok("key generate --out a-sign.key --force");
    assert_ne!(folder.read("a-sign.key"), key);
}

#[test]
fn a_closed_pipe_changes_no_verdict_and_is_no_panic() {
    let folder = folder();
    folder.ok("sm4 encrypt message --key sm4 --out sealed");
    folder.ok("sign message --key a-sign.key --out signature");
    let closed = || Stdio::from(io::pipe().unwrap().1);
    for (line, status) in [
        ("--help", 0),
        ("completions bash", 0),
        ("hash message", 0),
        ("inspect ca.pem", 0),
        ("sm4 encrypt message --key sm4 --encoding hex", 0),
        ("sm4 decrypt sealed --key sm4", 0),
        (
            "diagnose signature message --key a-sign.cer --signature signature",
            0,
        ),
        ("diagnose ciphertext sealed --key a-enc.key", 1),
        ("verify sm4 --key a-sign.cer --signature signature", 1),
    ] {
        let ended = folder
            .command(line)
            .stdout(closed())
            .stderr(closed())
            .status();
        assert_eq!(ended.unwrap().code(), Some(status), "{line}");
    }
}

#[test]
fn a_wrong_command_line_is_status_2() {
    let folder = Folder::new();
    let key = crate::text::hex(&[7; 32]);
    for line in [
        "",
        "frobnicate",
        "verify message --key key",
        "sign - --key -",
        "sign message --key key --password secret",
        "sign message --key key --id a --no-za",
        &format!("sign message --key key --id {}", "a".repeat(8192)),
        "sm4 encrypt message --key key --mode cbc --iv 00",
        "sm4 encrypt message --key key --padding zero",
        "cms verify message",
        "cms verify message --roots roots --no-chain",
        "cert verify leaf --roots roots --time 18446744073709551615",
        "cert request --key key --subject nonsense",
        "connect localhost --roots roots",
    ] {
        let output = folder.pipe(line, key.as_bytes());
        assert!(
            output.status.code() == Some(2) && output.stdout.is_empty(),
            "{line}"
        );
    }
}

#[test]
fn an_error_names_the_file_and_the_cause() {
    let folder = Folder::new();
    folder
        .write("empty", "")
        .write("huge", vec![b'a'; (1 << 20) + 1]);
    folder.fails("hash missing", "missing: ");
    folder.fails("hash .", ".: ");
    folder.fails("hash empty --out no/folder", "no/folder: ");
    folder.fails("sign empty --key empty", "empty: the key file is empty");
    folder.fails(
        "sign empty --key huge",
        "huge: larger than the limit of 1 MiB",
    );
}

#[test]
fn completions_know_the_commands() {
    for shell in ["bash", "zsh", "fish", "powershell"] {
        assert!(
            Folder::new()
                .text(&format!("completions {shell}"))
                .contains("half-close")
        );
    }
}

#[cfg(unix)]
#[test]
fn private_keys_are_for_their_owner_and_links_stay_links() {
    use std::{fs, os::unix::fs::PermissionsExt};
    let folder = Folder::with_parties(&["a"]);
    for line in [
        "key generate --force",
        "key generate --sm4 --force",
        "key convert a-sign.key --to hex",
        "pfx create --identity a-sign.pem --cfca --password-file ca.key",
        "pfx extract a-sign.pem",
    ] {
        let path = folder.write("it", "").path("it");
        fs::set_permissions(&path, PermissionsExt::from_mode(0o644)).unwrap();
        folder.ok(&format!("{line} --out it"));
        assert_eq!(
            path.metadata().unwrap().permissions().mode() & 0o777,
            0o600,
            "{line}"
        );
    }
    std::os::unix::fs::symlink("it", folder.path("link")).unwrap();
    folder.ok("hash ca.pem --out link");
    assert_eq!(folder.read("it"), folder.ok("hash ca.pem"));
}
