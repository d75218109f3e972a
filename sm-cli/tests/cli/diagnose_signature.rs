use crate::{
    folder::Folder,
    printed,
    text::{base64, hex, utf16, wrap},
};
use shangmi_sm2::{
    DEFAULT_ID, SecretKey,
    dsa::{
        Signature, SigningKey,
        signature::{Signer, hazmat::PrehashSigner},
    },
    elliptic_curve::sec1::ToSec1Point,
};
use shangmi_sm3::{Digest, Sm3};

const LINE: &str = "signature message --key key --signature signature";

fn key() -> SecretKey {
    SecretKey::from_slice(&[7; 32]).unwrap()
}

fn point() -> Vec<u8> {
    key().public_key().to_sec1_point(false).as_bytes().into()
}

fn sign(id: impl AsRef<[u8]>, message: impl AsRef<[u8]>) -> Signature {
    let signer = SigningKey::with_id_bytes(id.as_ref(), &key()).unwrap();
    signer.sign(message.as_ref())
}

fn folder(message: impl AsRef<[u8]>, signature: impl AsRef<[u8]>) -> Folder {
    let folder = Folder::new();
    folder.write("key", hex(&point()));
    folder
        .write("message", message)
        .write("signature", signature);
    folder
}

#[test]
fn every_valid_vector_with_a_message_is_diagnosed() {
    let (folder, mut count) = (Folder::new(), 0);
    for case in testkit::cases(include_str!("../../../sm2/tests/vectors/sm2_sign.json")) {
        if !case.is_valid() || !case.has("message") {
            continue;
        }
        folder.write("key", case.text("public_key"));
        folder.write("message", case.bytes("message"));
        folder.write("signature", case.bytes("signature"));
        let has_za = case.text("mode") == "za";
        let id = if has_za {
            case.bytes("user_id")
        } else {
            Vec::new()
        };
        let flag = match String::from_utf8(id.clone()) {
            Ok(id) if id.is_empty() || id == DEFAULT_ID => String::new(),
            Ok(id) => format!("--id {id}"),
            Err(_) => format!("--id-hex {}", hex(&id)),
        };
        let json = folder.diagnose(&format!("{LINE} {flag}"));
        assert_eq!(json["found"], true, "{}", case.id());
        assert_eq!(json["za"], has_za, "{}", case.id());
        assert_eq!(json["id"], *String::from_utf8_lossy(&id), "{}", case.id());
        assert_eq!(json["id_hex"], hex(&id), "{}", case.id());
        assert_eq!(json["message"], "as it is", "{}", case.id());
        let is_der = case.text("encoding") == "der";
        assert_eq!(json["signature"] == "DER", is_der, "{}", case.id());
        count += 1;
    }
    assert!(count > 90);
}

/// Our message, the signature's file, and words that the diagnosis must have.
fn accidents() -> Vec<(Vec<u8>, Vec<u8>, &'static str)> {
    let der = |signature: Signature| signature.to_der().as_bytes().to_vec();
    let of =
        |ours: &[u8], theirs: &[u8], words| (ours.into(), der(sign(DEFAULT_ID, theirs)), words);
    let pay = |signature: &[u8], words| (b"pay".to_vec(), signature.to_vec(), words);
    let prehash = |e: &[u8]| {
        der(SigningKey::new("", &key())
            .unwrap()
            .sign_prehash(e)
            .unwrap())
    };
    let (digest, good) = (Sm3::digest("pay"), sign(DEFAULT_ID, "pay"));
    let (raw, good_der) = (good.to_bytes().to_vec(), der(good));
    let (r, s) = raw.split_at(32);
    let reversed = |number: &[u8]| Vec::from_iter(number.iter().rev().copied());
    let gbk = b"\xb8\xb6\xbf\xee";
    vec![
        pay(&good_der, "BouncyCastle"),
        pay(&der(sign("", "pay")), "OpenSSL 3"),
        pay(
            &der(sign(b"1234567812345678\0", "pay")),
            "3132333435363738313233343536373800",
        ),
        pay(&der(sign(gbk, "pay")), r#""id_hex":"b8b6bfee""#),
        pay(&prehash(&digest), "SM3(message), with no ZA"),
        pay(&prehash(&[&[0; 29][..], b"pay"].concat()), "can be forged"),
        (hex(&digest).into(), prehash(&digest), "decoded from hex"),
        (vec![1; 40], prehash(&[1; 32]), "first 32 bytes"),
        of(b"pay\n", b"pay", "without its final LF"),
        of(b"pay\r\n", b"pay", "without its final CRLF"),
        of(b"pay", b"pay\n", "with a final LF"),
        of(b"pay", b"pay\r\n", "with a final CRLF"),
        of(b" pay ", b"pay", "blanks"),
        of(b"pay", b"pay\0", "zero byte"),
        of(b"a\r\nb", b"a\nb", "LF in place of CRLF"),
        of(b"a\nb", b"a\r\nb", "CRLF in place of LF"),
        of("付款".as_bytes(), gbk, "GBK in place of UTF-8"),
        of(gbk, "付款".as_bytes(), "UTF-8 in place of GBK"),
        of(
            &utf16("付款"),
            gbk,
            "mark, then without its final CRLF, then in GBK",
        ),
        of(b"pay", &digest, "hashed first with SM3"),
        of(b"\xab", b"ab", "lower-case hex"),
        of(b"\xab", b"AB", "upper-case hex"),
        of(b"pay", b"cGF5", "as base64"),
        of(b"cGF5\n", b"pay", "decoded from base64"),
        of(b"pay", hex(&digest).as_bytes(), "SM3, as lower-case"),
        of(
            b"pay",
            hex(&digest).to_uppercase().as_bytes(),
            "SM3, as upper-case",
        ),
        of(b"pay", base64(&digest).as_bytes(), "SM3, as base64"),
        of(b"pay", &sha2::Sha256::digest("pay"), "SHA-256"),
        pay(hex(&raw).as_bytes(), "sm-crypto"),
        pay(wrap(&hex(&raw), 2, ":").as_bytes(), "hex with separators"),
        pay(
            wrap(&base64(&good_der), 64, "\r\n").as_bytes(),
            "base64 in lines",
        ),
        pay(
            base64(&raw).trim_end_matches('=').as_bytes(),
            "without padding",
        ),
        pay(
            base64(&raw).replace('+', "-").replace('/', "_").as_bytes(),
            "URL-safe",
        ),
        pay(base64(hex(&raw).as_bytes()).as_bytes(), "base64 of hex"),
        pay(base64(&good.to_device_bytes()).as_bytes(), "hardware"),
        pay(
            &[&[0x30, 70, 2, 33, 0], r, &[2, 33, 0], s].concat(),
            "badly padded",
        ),
        pay(&[s, r].concat(), "opposite order"),
        pay(&[reversed(r), reversed(s)].concat(), "little-endian"),
    ]
}

#[test]
fn each_accident_is_named_and_the_printed_rust_accepts_it() {
    let cases = accidents();
    let diagnoses = cases.iter().map(|(message, signature, words)| {
        let json = folder(message, signature).diagnose(&format!("{LINE} --id 付款"));
        assert!(
            json["found"] == true && json.to_string().contains(words),
            "{words}: {json}"
        );
        json
    });
    printed::assert_current("signature.in", "verify", &Vec::from_iter(diagnoses));
    let stranger = SecretKey::from_slice(&[8; 32]).unwrap().public_key();
    for ((message, signature, words), verify) in cases.iter().zip(printed::SIGNATURE) {
        verify(key().public_key(), message, signature).expect(words);
        verify(stranger, message, signature).expect_err(words);
    }
}

#[test]
fn a_lost_zero_or_a_sign_byte_is_mended() {
    let signed = (0..).map(|n: u32| (n.to_string(), sign(DEFAULT_ID, n.to_string()).to_bytes()));
    let (message, raw) = signed.into_iter().find(|(_, raw)| raw[32] == 0).unwrap();
    let (r, s) = raw.split_at(32);
    let lost_digit = hex(r) + &hex(s)[1..];
    for signature in [
        [r, &s[1..]].concat(),
        [&[0], r, s].concat(),
        lost_digit.into(),
    ] {
        let json = folder(&message, signature).diagnose(LINE);
        assert!(json["advice"][0].as_str().unwrap().contains(&hex(&raw)));
    }
}

#[test]
fn a_key_that_was_written_wrongly_is_mended() {
    let folder = folder("pay", sign(DEFAULT_ID, "pay").to_bytes());
    let point = point();
    let (x, y) = point[1..].split_at(32);
    let twice = base64(hex(&point).as_bytes());
    for key in [
        twice,
        hex(&[y, x].concat()),
        hex(&[&[4, 0], x, &[0], y].concat()),
    ] {
        let json = folder.write("key", key).diagnose(LINE);
        assert!(json["advice"][0].as_str().unwrap().contains(&hex(&point)));
    }
}

#[test]
fn an_unknown_id_gives_what_was_tried_and_what_to_ask() {
    let folder = folder("pay", sign("M1001", "pay").to_bytes());
    let output = folder.pipe(&format!("diagnose {LINE}"), b"");
    assert_eq!(output.status.code(), Some(1));
    let text = String::from_utf8(output.stdout).unwrap();
    for words in [
        "the empty ID",
        "GBK",
        "Ask the partner",
        "--id",
        &hex(&point()),
    ] {
        assert!(text.contains(words), "{text}");
    }
    let text = folder.text(&format!("diagnose {LINE} --id M1001"));
    assert!(
        text.contains("\"M1001\" (as given)") && text.contains("fn verify("),
        "{text}"
    );
}

#[test]
fn bad_input_is_json_too() {
    let json = folder("pay", [0xff; 10]).diagnose(LINE);
    assert!(json["error"].as_str().unwrap().contains("10 bytes"));
}
