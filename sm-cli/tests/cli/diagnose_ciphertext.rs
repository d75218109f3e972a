use crate::{
    folder::Folder,
    printed,
    text::{base64, hex},
};
use shangmi_sm2::{
    SecretKey,
    pke::{C1Form::*, EncryptingKey, Format::*, Mode::*},
};
use testkit::SeededRng;

const LINE: &str = "ciphertext ciphertext --key key";

#[test]
fn every_valid_vector_is_diagnosed_and_no_invalid_one() {
    let folder = Folder::new();
    for case in testkit::cases(include_str!("../../../sm2/tests/vectors/sm2_encrypt.json")) {
        folder.write("key", case.text("private_key"));
        let json = folder
            .write("ciphertext", case.bytes("ciphertext"))
            .diagnose(LINE);
        if !case.is_valid() {
            // Bytes before or after a sound ciphertext are a fault that is found and named.
            let is_excused = case.is_debatable() || json["fault"].is_string();
            assert!(json["found"] == false || is_excused, "{}", case.id());
            continue;
        }
        let layout = match case.text("format") {
            "asn1" => "ASN.1, as in GM/T 0009".into(),
            order => match case.text("c1_form") {
                "uncompressed" => format!("{}, with 04", order.to_uppercase()),
                "bare" => format!("{}, without 04", order.to_uppercase()),
                form => format!("{}, with C1 {form}", order.to_uppercase()),
            },
        };
        assert_eq!(json["layout"], layout, "{}", case.id());
        let plaintext = folder.ok("decrypt ciphertext --key key");
        assert_eq!(plaintext, case.bytes("plaintext"), "{}", case.id());
    }
}

#[test]
fn each_layout_is_named_and_the_printed_rust_accepts_it() {
    let key = SecretKey::from_slice(&[7; 32]).unwrap();
    let encrypt = |format| {
        let sender = EncryptingKey::new(key.public_key());
        sender
            .encrypt_as(&mut SeededRng(1), format, b"a secret")
            .unwrap()
    };
    let (standard, asn1) = (encrypt(Plain(C1C3C2, Uncompressed)), encrypt(Asn1));
    let (x, rest) = asn1[4..].split_at(asn1[3].into());
    let short_x = x.strip_prefix(&[0]).map_or([&[0], x].concat(), Vec::from);
    let fields = [&[2, short_x.len() as u8], &short_x[..], rest].concat();
    let cases = [
        (encrypt(Plain(C1C2C3, Uncompressed)), "BouncyCastle"),
        (hex(&encrypt(Plain(C1C3C2, Bare))).into(), "sm-crypto"),
        (encrypt(Plain(C1C2C3, Compressed)), "compressed"),
        (base64(&asn1).into(), "OpenSSL"),
        (encrypt(Asn1C1C2C3), "C2 before C3"),
        (encrypt(Device), "hardware"),
        (
            [&[0x30, fields.len() as u8], &fields[..]].concat(),
            "badly padded",
        ),
        (base64(hex(&standard).as_bytes()).into(), "base64 of hex"),
        (format!("04{}", hex(&standard)).into(), "needless 04"),
        ([&standard[..], b"\n"].concat(), "an LF"),
        ([&standard[..], b"\r\n"].concat(), "a CRLF"),
    ];
    let folder = Folder::new();
    folder.write("key", hex(&key.to_bytes()));
    let diagnoses = cases.iter().map(|(ciphertext, words)| {
        let json = folder.write("ciphertext", ciphertext).diagnose(LINE);
        let text = json.to_string();
        assert!(text.contains(words) && !text.contains("a secret"), "{json}");
        assert_eq!(json["plaintext"], "8 bytes of text in UTF-8");
        json
    });
    printed::assert_current("ciphertext.in", "decrypt", &Vec::from_iter(diagnoses));
    for ((ciphertext, words), decrypt) in cases.iter().zip(printed::CIPHERTEXT) {
        assert_eq!(decrypt(key.clone(), ciphertext).expect(words), b"a secret");
    }

    let json = folder.write("key", hex(&[8; 32])).diagnose(LINE);
    assert!(
        json["likely_cause"]
            .as_str()
            .unwrap()
            .contains("the key is wrong")
    );
}
