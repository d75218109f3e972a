use crate::{
    folder::{Folder, succeeded},
    text,
};
use sm_pki::Certificate;
use testkit::{Case, unhex};

fn joined(case: &Case, field: &str) -> Vec<u8> {
    case.texts(field).into_iter().flat_map(unhex).collect()
}

/// ` --FLAG FLAG`, with that file written, unless the case's list is empty.
fn optional(folder: &Folder, case: &Case, field: &str, flag: &str) -> String {
    if !case.has(field) || case.texts(field).is_empty() {
        return String::new();
    }
    folder.write(flag, joined(case, field));
    format!(" --{flag} {flag}")
}

#[test]
fn cert_verify_agrees_with_the_vectors() {
    let folder = Folder::new();
    for case in testkit::cases(include_str!("../../../sm-pki/tests/vectors/chains.json")) {
        folder
            .write("leaf", case.bytes("leaf"))
            .write("roots", joined(&case, "roots"));
        let (time, id) = (case.number("time"), case.text("user_id"));
        let line = format!("cert verify leaf --roots roots --time {time} --id-hex={id}")
            + &optional(&folder, &case, "intermediates", "untrusted")
            + &optional(&folder, &case, "crls", "crl");
        match case.is_valid() {
            _ if case.is_debatable() => {}
            true => assert_eq!(
                folder.text(&line).lines().count(),
                1 + case.texts("path").len()
            ),
            false => folder.fails(&line, ""),
        }
    }
}

#[test]
fn cms_agrees_with_the_vectors() {
    let folder = Folder::new();
    let file = include_str!("../../../sm-pki/tests/vectors/cms.json");
    let json: serde_json::Value = serde_json::from_str(file).unwrap();
    for (i, case) in testkit::cases(file).into_iter().enumerate() {
        folder.write("it", case.bytes("data"));
        let mut is_printed = true;
        let line = match case.text("type") {
            _ if case.is_debatable() => continue,
            "signed" => {
                let mut line = "cms verify it --no-chain".to_owned()
                    + &optional(&folder, &case, "extra_certificates", "certs");
                if case.is_valid() && case.text("mode") != "za" {
                    line += " --no-za";
                } else if case.is_valid() {
                    line += &format!(" --id-hex={}", case.text("user_id"));
                }
                if json["cases"][i]["detached"] == true && case.has("content") {
                    folder.write("content", case.bytes("content"));
                    (line, is_printed) = (line + " --content content", false);
                }
                line
            }
            "enveloped" => {
                folder.write("key", case.text("private_key"));
                folder.write("cert", case.bytes("certificate"));
                "cms decrypt it --key key --cert cert".into()
            }
            _ if case.is_valid() && !case.texts("certificates").is_empty() => {
                let all = Certificate::read_all(&folder.ok("cms certs it")).unwrap();
                let der: Vec<_> = all.iter().map(Certificate::as_der).collect();
                assert_eq!(der.concat(), joined(&case, "certificates"), "{}", case.id());
                continue;
            }
            _ => continue,
        };
        if case.is_valid() {
            let expected = if is_printed {
                case.bytes("content")
            } else {
                Vec::new()
            };
            assert_eq!(folder.ok(&line), expected, "{}", case.id());
            folder.ok("inspect it");
        } else {
            folder.fails(&line, "");
        }
    }
}

#[test]
fn a_request_becomes_a_certificate_under_an_intermediate() {
    let folder = Folder::with_parties(&[]);
    folder.ok("key generate --out sub.key");
    folder.ok(
        "cert issue --key sub.key --subject CN=Sub --role ca --ca ca.key --ca-cert ca.pem -o sub",
    );
    folder.ok("key generate --out key");
    folder.ok(
        "cert request --key key --subject CN=商店,C=CN --host shop.example --id= --out request",
    );
    let issue =
        "cert issue --request request --role signing --days 2 --ca sub.key --ca-cert sub -o leaf";
    folder.fails(issue, "request: ");
    folder.ok(&format!("{issue} --request-id="));

    folder.fails("cert verify leaf --roots ca.pem", "CN=Sub");
    folder.join("chain", "sub leaf");
    let path = folder.text("cert verify chain --roots ca.pem --host shop.example");
    assert!(
        path.contains("CN=商店,C=CN") && path.contains("CN=Root"),
        "{path}"
    );
    folder.fails(
        "cert verify chain --roots ca.pem --host bank.example",
        "bank.example",
    );
    folder.fails(
        "cert verify chain --roots ca.pem --purpose encryption",
        "chain: ",
    );
    let later = std::time::UNIX_EPOCH.elapsed().unwrap().as_secs() + 2 * 86_400;
    folder.fails(
        &format!("cert verify chain --roots ca.pem --time {later}"),
        "expired",
    );
}

#[test]
fn a_message_is_signed_enveloped_and_opened_under_every_profile() {
    let folder = Folder::with_parties(&["shop", "bank"]);
    folder.join("pair", "bank-sign.cer bank-enc.cer ca.pem");
    folder.join("store", "bank-sign.pem bank-enc.pem");
    for profile in ["cfca", "cfca-legacy", "gmsm", "bouncycastle", "openssl"] {
        let lines = [
            format!("cms sign - --identity shop-sign.pem --profile {profile} --pem"),
            format!("cms encrypt - --cert pair --profile {profile} --encoding base64"),
            "cms decrypt - --identity store".into(),
            "cms verify - --roots ca.pem".into(),
        ];
        let run = |data: Vec<u8>, line: &String| succeeded(line, folder.pipe(line, &data));
        assert_eq!(lines.iter().fold(b"pay".into(), run), b"pay");
    }
    assert_eq!(
        folder
            .text("cert verify pair --roots ca.pem")
            .matches("is valid")
            .count(),
        2
    );
}

#[test]
fn a_signature_needs_its_content_its_id_and_a_trusted_signer() {
    let folder = Folder::with_parties(&["shop"]);
    folder.write("message", "pay").write("other", "pay more");
    folder.ok("cms sign message --identity shop-sign.pem --detached --id M1 --out it");
    folder.ok("cms verify it --roots ca.pem --content message --id M1");
    folder.fails("cms verify it --roots ca.pem --content message", "it: ");
    folder.fails(
        "cms verify it --roots ca.pem --content other --id M1",
        "it: ",
    );
    folder.fails(
        "cms verify it --roots shop-enc.cer --content message --id M1",
        "it: ",
    );
    folder.fails(
        "diagnose signature message --key ca.pem --signature it",
        "cms verify",
    );
    assert_eq!(folder.ok("cms certs it"), folder.read("shop-sign.cer"));
}

#[test]
fn a_pfx_gives_each_command_the_key_for_its_use() {
    let folder = Folder::with_parties(&["shop"]);
    folder
        .write("password", text::utf16("口令"))
        .write("message", "pay");
    folder.ok(
        "pfx create --key shop-enc.key --cert shop-enc.cer --cert ca.pem --identity shop-sign.pem \
               --password-file password --out pfx",
    );
    assert!(folder.text("inspect pfx").starts_with("PKCS #12"));
    folder.fails("pfx extract pfx", "give --password-file");
    folder.fails("pfx extract pfx --password-file message", "pfx: ");
    folder.ok("pfx extract pfx --password-file password --out pem");
    let pem = String::from_utf8(folder.read("pem")).unwrap();
    for part in [
        "shop-sign.key",
        "shop-sign.cer",
        "shop-enc.key",
        "shop-enc.cer",
        "ca.pem",
    ] {
        assert!(
            pem.contains(str::from_utf8(&folder.read(part)).unwrap()),
            "{part}"
        );
    }
    folder.ok("sign message --key pfx --password-file password --out signature");
    folder.ok("verify message --key shop-sign.cer --signature signature");
    folder.ok("encrypt message --key shop-enc.cer --out ciphertext");
    assert_eq!(folder.ok("decrypt ciphertext --key pem"), b"pay");

    folder.ok("pfx create --identity shop-sign.pem --cfca --password-file password --out sm2");
    folder.ok("verify message --key sm2 --signature signature");
    assert_eq!(
        folder.ok("pfx extract sm2 --password-file password"),
        folder.read("shop-sign.pem")
    );
}
