use crate::{folder::Folder, text};

#[test]
fn the_vectors_keys_convert_and_inspect_shows_no_secret() {
    let folder = Folder::new();
    for case in testkit::cases(include_str!("../../../sm2/tests/vectors/keys.json")) {
        // Stretching a password is slow, and the libraries' tests do it for these.
        if !case.is_valid() || case.is_debatable() || case.has("password") || !case.has("x") {
            continue;
        }
        folder.write("it", case.bytes("data"));
        let point = format!("04{}{}", case.text("x"), case.text("y"));
        let (shown, mut flags) = (folder.text("inspect it"), "");
        if case.text("kind") == "enveloped" {
            folder.write("opener", case.text("recipient_d"));
            folder.fails("sign it --key it", "key convert --opener");
            assert!(shown.starts_with("Enveloped private key"), "{}", case.id());
            flags = "--opener opener";
        } else {
            assert!(shown.contains(&point), "{}: {shown}", case.id());
        }
        let converted = |to| folder.text(&format!("key convert it --to {to} {flags}"));
        assert_eq!(converted("public-hex").trim(), point, "{}", case.id());
        if case.has("d") {
            assert_eq!(converted("hex").trim(), case.text("d"), "{}", case.id());
            assert!(
                !shown.to_lowercase().contains(case.text("d")),
                "{}",
                case.id()
            );
        }
    }
}

#[test]
fn every_form_that_is_written_reads_back() {
    let folder = Folder::new();
    folder.ok("key generate --out key");
    let (private, public) = (folder.read("key"), folder.ok("key convert key --to public"));
    for form in ["pkcs8 --der", "sec1", "sec1 --der", "hex", "device"] {
        folder.ok(&format!("key convert key --to {form} --out it"));
        assert_eq!(folder.ok("key convert it"), private, "{form}");
    }
    for form in [
        "public --der",
        "public-hex",
        "public-compressed",
        "public-device",
    ] {
        folder.ok(&format!("key convert key --to {form} --out it"));
        assert_eq!(folder.ok("key convert it"), public, "{form}");
    }
}

#[test]
fn a_bare_number_never_serves_as_a_public_key() {
    let folder = Folder::new();
    folder
        .write("x", text::hex(&[7; 32]))
        .write("message", "pay");
    folder.fails("encrypt message --key x", "one coordinate");
}

#[test]
fn a_password_file_loses_its_mark_and_one_line_end_and_no_more() {
    use shangmi_sm2::{SecretKey, keys};
    let (folder, key) = (Folder::new(), SecretKey::from_slice(&[7; 32]).unwrap());
    let protection = keys::Protection::default().with_iterations(1);
    let rng = &mut testkit::SeededRng(1);
    let pem = keys::write_encrypted_pem(rng, &key, "口令 ".as_bytes(), protection).unwrap();
    folder.write("key", pem);
    let line = "key convert key --to hex --password-file password";
    let texts = ["口令 ", "口令 \n", "口令 \r\n", "\u{feff}口令 \r\n"].map(Vec::from);
    for password in texts.into_iter().chain([text::utf16("口令 ")]) {
        assert_eq!(
            folder.write("password", password).text(line).trim(),
            text::hex(&[7; 32])
        );
    }
    for password in ["口令", "口令 \n\n", "口令 \r"] {
        folder
            .write("password", password)
            .fails(line, "key: the password is wrong");
    }
    folder.fails(line, "ends in white space");
    folder.fails(
        "inspect key --password-file password",
        "ends in white space",
    );
    let new = folder.pipe("key generate --password-file password", b"");
    assert!(new.status.success() && new.stderr.starts_with(b"shangmi: warning: password: "));
    folder.fails("key convert key", "give --password-file");
}

#[test]
fn a_key_is_protected_and_its_password_changed_in_place() {
    let folder = Folder::new();
    folder.write("old", "old\n").write("new", "new\n");
    folder.ok("key generate --password-file old --out key");
    assert!(
        folder
            .text("inspect key")
            .starts_with("Encrypted private key")
    );
    folder.ok("key convert key --password-file old --new-password-file new --out key");
    assert!(
        folder
            .text("inspect key --password-file new")
            .contains("SM2 point")
    );
}
