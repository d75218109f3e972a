use crate::{folder::Folder, text};

#[test]
fn verify_agrees_with_the_vectors() {
    let folder = Folder::new();
    for case in testkit::cases(include_str!("../../../sm2/tests/vectors/sm2_sign.json")) {
        let flag = match case.text("mode") {
            "za" => format!("--id-hex={}", case.text("user_id")),
            "sm3_no_za" => "--no-za".into(),
            _ => continue,
        };
        folder.write("key", case.text("public_key"));
        folder.write("message", case.bytes("message"));
        folder.write("signature", case.bytes("signature"));
        let line = format!("verify message --key key --signature signature {flag}");
        let is_valid = folder.pipe(&line, b"").status.success();
        assert!(
            is_valid == case.is_valid() || case.is_debatable(),
            "{}",
            case.id()
        );
    }
}

#[test]
fn verify_never_guesses_at_the_id_or_za() {
    let folder = Folder::new();
    folder.write("message", "pay").ok("key generate --out key");
    let flags = ["", "--id=", "--id -M1001", "--no-za"];
    for signed in flags {
        folder.ok(&format!("sign message --key key --out signature {signed}"));
        for checked in flags {
            let line = format!("verify message --key key --signature signature {checked}");
            match signed == checked {
                true => drop(folder.ok(&line)),
                false => folder.fails(&line, "shangmi diagnose signature"),
            }
        }
    }
}

#[test]
fn each_format_is_the_one_that_diagnose_finds() {
    let folder = Folder::new();
    folder.write("message", "pay").ok("key generate --out key");
    for (format, name) in [("der", "DER"), ("raw", "64 bytes"), ("device", "hardware")] {
        folder.ok(&format!(
            "sign message --key key --format {format} --encoding hex -o it"
        ));
        let json = folder.diagnose("signature message --key key --signature it");
        assert!(json["signature"].as_str().unwrap().contains(name) && json["encoding"] == "hex");
    }
    for (format, name) in [
        ("c1c3c2", "C1C3C2, with 04"),
        ("c1c3c2-bare", "C1C3C2, without"),
        ("c1c2c3", "C1C2C3, with 04"),
        ("c1c2c3-bare", "C1C2C3, without"),
        ("asn1", "GM/T 0009"),
        ("device", "hardware"),
    ] {
        folder.ok(&format!(
            "encrypt message --key key --format {format} --encoding base64 -o it"
        ));
        let json = folder.diagnose("ciphertext it --key key");
        assert!(json["layout"].as_str().unwrap().contains(name) && json["encoding"] == "base64");
    }
}

#[test]
fn signatures_and_ciphertexts_are_read_however_they_were_saved() {
    let folder = Folder::new();
    folder.write("message", "pay").ok("key generate --out key");
    for format in ["der", "raw", "device"] {
        for it in text::spellings(&folder.ok(&format!("sign message --key key --format {format}")))
        {
            folder
                .write("it", it)
                .ok("verify message --key key --signature it");
        }
    }
    let ciphertext = folder.ok("encrypt message --key key");
    for it in text::spellings(&ciphertext) {
        assert_eq!(folder.write("it", it).ok("decrypt it --key key"), b"pay");
        assert_eq!(folder.diagnose("ciphertext it --key key")["found"], true);
    }
    folder.write("it", format!("O{}", &text::hex(&ciphertext)[1..]));
    folder.fails("decrypt it --key key", "not a hex digit");
}

#[test]
fn hash_gives_the_standard_s_digest() {
    let abc = "66c7f0f462eeedd9d1f2d46bdc10e4e24167c4875cf2f7a2297da02b8f4ba8e0";
    let folder = Folder::new();
    let output = folder.write("a", "abc").pipe("hash a -", b"abc");
    assert_eq!(output.stdout, format!("{abc}  a\n{abc}  -\n").as_bytes());

    let long = testkit::SeededRng(1).bytes(600_000);
    let digest = text::hex(&<shangmi_sm3::Sm3 as shangmi_sm3::Digest>::digest(&long));
    assert_eq!(
        folder.pipe("hash", &long).stdout,
        format!("{digest}  -\n").as_bytes()
    );
}
