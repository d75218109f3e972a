use crate::{
    folder::Folder,
    printed,
    text::{base64, hex, utf16},
};
use testkit::SeededRng;

const MESSAGE: &str = r#"{"order":"2041","amount":"100.00","payee":"示例商店"}"#;
const KEY: &str = "0123456789abcdef";
const IV: &str = "Initial-Vector-1";

#[test]
fn each_convention_ranks_first_and_the_printed_rust_accepts_it() {
    let key_hex = hex(KEY.as_bytes());
    let with_iv = |mode: &str, iv: &[u8]| format!("--mode {mode} --iv {}", hex(iv));
    // How the partner encrypts, the key that it does so with, the key's file, and the diagnosis.
    let cases: [(String, &str, Vec<u8>, [&str; 3]); 15] = [
        (
            "--mode ecb --encoding hex".into(),
            KEY,
            KEY.into(),
            ["ecb", "pkcs7", "none"],
        ),
        (
            "--mode ecb --padding zero".into(),
            KEY,
            key_hex.clone().into(),
            ["ecb", "zero", "none"],
        ),
        (
            "--mode ecb --padding x923".into(),
            KEY,
            base64(KEY.as_bytes()).into(),
            ["ecb", "x923", "none"],
        ),
        (
            "--mode ecb --padding iso7816".into(),
            KEY,
            format!("{KEY}\r\n").into(),
            ["ecb", "iso7816", "none"],
        ),
        (
            "--mode ecb".into(),
            KEY,
            format!("{KEY}fedcba9876543210").into(),
            ["ecb", "pkcs7", "none"],
        ),
        (
            "--mode ecb".into(),
            "secret\0\0\0\0\0\0\0\0\0\0",
            "secret\n".into(),
            ["ecb", "pkcs7", "none"],
        ),
        (
            "--mode cbc --encoding base64".into(),
            KEY,
            utf16(KEY),
            ["cbc", "pkcs7", "the first 16 bytes"],
        ),
        (
            with_iv("cbc", IV.as_bytes()),
            KEY,
            KEY.into(),
            ["cbc", "pkcs7", "--iv as text"],
        ),
        (
            with_iv("cbc", &[0; 16]),
            KEY,
            KEY.into(),
            ["cbc", "pkcs7", "16 zero bytes"],
        ),
        (
            with_iv("cbc", KEY.as_bytes()),
            KEY,
            KEY.into(),
            ["cbc", "pkcs7", "the key"],
        ),
        (
            with_iv("ctr", IV.as_bytes()),
            KEY,
            KEY.into(),
            ["ctr", "none", "--iv as text"],
        ),
        (
            with_iv("cfb", IV.as_bytes()),
            KEY,
            KEY.into(),
            ["cfb", "none", "--iv as text"],
        ),
        (
            "--mode ofb".into(),
            KEY,
            KEY.into(),
            ["ofb", "none", "the first 16 bytes"],
        ),
        (
            "--mode gcm".into(),
            KEY,
            KEY.into(),
            ["gcm", "none", "the first 12 bytes"],
        ),
        (
            with_iv("gcm", IV.as_bytes()),
            KEY,
            KEY.into(),
            ["gcm", "none", "--iv as text"],
        ),
    ];
    let (folder, mut ciphertexts) = (Folder::new(), Vec::new());
    folder.write("message", MESSAGE);
    let diagnoses = cases.iter().map(|(flags, theirs, ours, expected)| {
        folder.write("theirs", theirs).write("key", ours);
        folder.ok(&format!(
            "sm4 encrypt message --key theirs {flags} --out ciphertext"
        ));
        ciphertexts.push(folder.read("ciphertext"));
        let json = folder.diagnose(&format!("sm4 ciphertext --key key --iv {IV}"));
        assert_eq!(
            ["mode", "padding", "iv"].map(|it| &json[it]),
            *expected,
            "{json:#}"
        );
        assert_eq!(json["certain"], expected[0] == "gcm");
        let is_hedged = json["summary"]
            .as_str()
            .unwrap()
            .contains("nothing is certain");
        assert_eq!(is_hedged, expected[0] != "gcm");
        assert!(!json.to_string().contains(KEY) && !json.to_string().contains(&key_hex));
        json
    });
    printed::assert_current("sm4.in", "decrypt", &Vec::from_iter(diagnoses));
    for ((case, ciphertext), decrypt) in cases.iter().zip(&ciphertexts).zip(printed::SM4) {
        assert_eq!(
            decrypt(&case.2, ciphertext).expect(&case.0),
            MESSAGE.as_bytes()
        );
    }
}

#[test]
fn a_long_binary_message_is_found_by_its_repetition() {
    let folder = Folder::new();
    let message: Vec<u8> = SeededRng(1)
        .bytes(50_001)
        .iter()
        .map(|byte| byte | 0xf0)
        .collect();
    folder.write("key", KEY).write("message", message);
    let zeros = hex(&[0; 16]);
    folder.ok(&format!(
        "sm4 encrypt message --key key --mode cbc --iv {zeros} --out ciphertext"
    ));
    let json = folder.diagnose("sm4 ciphertext --key key");
    assert_eq!([&json["mode"], &json["padding"]], ["cbc", "pkcs7"]);
}

#[test]
fn noise_is_not_taken_for_a_message() {
    let (folder, mut rng) = (Folder::new(), SeededRng(2));
    for len in [1, 15, 16, 17, 32, 48, 64, 4096, 4128, 4144, 10_000] {
        folder
            .write("key", hex(&rng.bytes(16)))
            .write("ciphertext", rng.bytes(len));
        assert_eq!(folder.diagnose("sm4 ciphertext --key key")["found"], false);
    }
}
