use crate::{
    folder::{Folder, succeeded},
    text,
};
use shangmi_sm4::{
    Sm4CbcDec, Sm4Gcm,
    aead::{Aead, KeyInit},
    cipher::{BlockModeDecrypt, KeyIvInit, block_padding::Pkcs7},
};
use testkit::SeededRng;

/// The bytes that the binary takes at a time.
const PIECE: usize = 256 << 10;

#[test]
fn every_mode_agrees_with_the_vectors() {
    let (folder, mut count) = (Folder::new(), 0);
    for case in testkit::cases(include_str!("../../../sm4/tests/vectors/sm4.json")) {
        let (mode, mut ciphertext) = match case.text("mode") {
            _ if case.has("iterations") || case.has("aad_repeat") || case.is_debatable() => {
                continue;
            }
            "gcm" if case.bytes("tag").len() != 16 || case.bytes("iv").len() < 12 => continue,
            mode @ ("ecb" | "cbc" | "ctr" | "cfb" | "ofb" | "gcm") => {
                (mode, case.bytes("ciphertext"))
            }
            _ => continue,
        };
        let mut flags = format!("--key key --mode {mode} --encoding binary");
        if mode != "ecb" {
            flags += &format!(" --iv {}", case.text("iv"));
        }
        if case.has("padding") {
            flags += &format!(" --padding {}", case.text("padding"));
        }
        if mode == "gcm" {
            ciphertext.extend(case.bytes("tag"));
            folder.write("aad", case.bytes("aad"));
            flags += " --aad aad";
        }
        folder
            .write("key", case.text("key"))
            .write("ciphertext", &ciphertext);
        let decrypt = format!("sm4 decrypt ciphertext {flags}");
        if case.is_valid() {
            assert_eq!(
                folder.ok(&decrypt),
                case.bytes("plaintext"),
                "{}",
                case.id()
            );
            folder.write("message", case.bytes("plaintext"));
            let encrypted = folder.ok(&format!("sm4 encrypt message {flags}"));
            assert_eq!(encrypted, ciphertext, "{}", case.id());
        } else {
            folder.fails(&decrypt, "");
        }
        count += 1;
    }
    assert!(count > 150, "{count}");
}

#[test]
fn a_stream_is_one_message_across_its_pieces() {
    let (folder, key) = (Folder::new(), [0x42; 16]);
    folder.write("key", key);
    for len in [
        PIECE - 17,
        PIECE - 16,
        PIECE - 1,
        PIECE,
        PIECE + 1,
        2 * PIECE + 16,
    ] {
        let message = SeededRng(1).bytes(len);
        let run = |line: &str, input: &[u8]| succeeded(line, folder.pipe(line, input));

        let sealed = run("sm4 encrypt - --key key", &message);
        let (nonce, rest) = sealed.split_first_chunk().unwrap();
        assert!(
            Sm4Gcm::new(&key.into())
                .decrypt(nonce.into(), rest)
                .unwrap()
                == message
        );
        assert!(run("sm4 decrypt - --key key", &sealed) == message);

        let sealed = run("sm4 encrypt - --key key --mode cbc", &message);
        let (iv, rest) = sealed.split_first_chunk().unwrap();
        let cbc = Sm4CbcDec::new(&key.into(), iv.into());
        assert!(cbc.decrypt_padded_vec::<Pkcs7>(rest).unwrap() == message);
        assert!(run("sm4 decrypt - --key key --mode cbc", &sealed) == message);
    }
    let message = SeededRng(2).bytes(PIECE + 5);
    folder.write("message", &message);
    for (mode, encoding) in [("ctr", "base64"), ("cfb", "hex"), ("ofb", "binary")] {
        folder.ok(&format!(
            "sm4 encrypt message --key key --mode {mode} --encoding {encoding} -o it"
        ));
        assert!(folder.ok(&format!("sm4 decrypt it --key key --mode {mode}")) == message);
    }
}

#[test]
fn every_message_gets_a_new_nonce() {
    let folder = Folder::new();
    folder
        .write("message", "pay")
        .ok("key generate --sm4 --out key");
    let [first, second] = [(); 2].map(|()| folder.ok("sm4 encrypt message --key key"));
    assert_ne!(first[..12], second[..12]);
}

#[test]
fn keys_and_ciphertexts_are_read_however_they_were_saved() {
    let (folder, key) = (Folder::new(), "0123456789abcdef");
    folder.write("key", key).write("message", "pay");
    let ciphertext = folder.ok("sm4 encrypt message --key key --mode ecb");
    let line = "sm4 decrypt it --key key --mode ecb";
    for it in text::spellings(&ciphertext) {
        assert_eq!(folder.write("it", it).ok(line), b"pay");
    }
    let as_text = [
        format!("{key}\n").into(),
        format!("\u{feff}{key}\r\n").into(),
        text::utf16(key),
    ];
    for it in text::spellings(key.as_bytes()).into_iter().chain(as_text) {
        assert_eq!(folder.write("key", it).ok(line), b"pay");
    }
    for it in ["0123456789abcde\n", &text::hex(key.as_bytes())[1..], ""] {
        folder
            .write("key", it)
            .fails(line, "key: an SM4 key is 16 bytes");
    }
}

#[test]
fn a_ciphertext_that_could_be_text_or_binary_is_not_guessed_at() {
    let folder = Folder::new();
    folder.write("key", [1; 16]).write("it", "abcd");
    let line = format!(
        "sm4 decrypt it --key key --mode ctr --iv {}",
        text::hex(&[2; 16])
    );
    folder.fails(&line, "give --encoding");
    for (encoding, len) in [("hex", 2), ("base64", 3), ("binary", 4)] {
        assert_eq!(
            folder.ok(&format!("{line} --encoding {encoding}")).len(),
            len
        );
    }
    folder
        .write("it", "a".repeat(33))
        .fails(&line, "wrong or missing");
    folder.fails(
        "sm4 encrypt it --key key --mode ecb --padding none -o out",
        "multiple of 16",
    );
}
