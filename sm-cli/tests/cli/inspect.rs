use crate::folder::Folder;

#[test]
fn each_kind_of_file_is_named() {
    let folder = Folder::with_parties(&["shop"]);
    folder.write("message", "pay");
    for (line, words) in [
        ("key convert shop-sign.key --to public", "Public key"),
        ("key generate --sm4", "SM4 key"),
        (
            "cert request --key shop-sign.key --subject CN=商店 --id=",
            "valid under the empty ID",
        ),
        (
            "sign message --key shop-sign.key --encoding base64",
            "SM2 signature, in DER",
        ),
        ("sign message --key shop-sign.key --format raw", "r and s"),
        (
            "sign message --key shop-sign.key --format device",
            "hardware",
        ),
        (
            "encrypt message --key shop-enc.cer --format asn1",
            "SM2 ciphertext",
        ),
        (
            "encrypt message --key shop-enc.cer --encoding hex",
            "3 bytes",
        ),
        (
            "cms sign message --identity shop-sign.pem --detached",
            "detached",
        ),
        (
            "cms encrypt message --cert shop-enc.cer --pem",
            "PKCS #7 envelope",
        ),
        (
            "pfx create --identity shop-sign.pem --cfca --password-file message",
            "CN=shop",
        ),
    ] {
        let shown = folder.write("it", folder.ok(line)).text("inspect it");
        assert!(shown.contains(words), "{line}: {shown}");
    }
    let shown = folder.text("inspect shop-sign.pem");
    for words in [
        "Private key",
        "CN=Root",
        "localhost",
        "digitalSignature, nonRepudiation\n",
    ] {
        assert!(shown.contains(words), "{shown}");
    }
    folder
        .write("it", "Dear customer, ...")
        .fails("inspect it", "it: ");
}

#[test]
fn control_characters_in_names_arrive_as_text() {
    let folder = Folder::new();
    folder.write("message", "pay").ok("key generate --out key");
    let subject = r"CN=a\1B[2J\0Ab\E2\80\AEc";
    folder.ok(&format!(
        "cert issue --self-signed --key key --role both --subject {subject} -o it"
    ));
    folder.ok("cms sign message --key key --cert it --out signed");
    for line in [
        "inspect it",
        "inspect signed",
        "cert verify it --roots it",
        "cms verify signed --no-chain",
    ] {
        let output = folder.pipe(line, b"");
        let shown = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert!(
            shown.contains(subject) && !shown.contains(['\x1b', '\u{202e}']),
            "{shown}"
        );
    }
    let key = sm_pki::SoftwareKey::read(&folder.read("key"), None).unwrap();
    let certificates = sm_pki::Certificate::read_all(&folder.read("it")).unwrap();
    let identity = sm_pki::Identity::new(key, &certificates).unwrap();
    let store = sm_pki::Keystore::from_iter([identity.with_friendly_name("a\x1b[2J\nb")]);
    folder.write("pfx", store.to_pkcs12(b"pw").unwrap());
    let line = "inspect pfx --password-file password";
    let shown = folder.write("password", "pw").text(line);
    assert!(shown.contains(r"a\1B[2J\0Ab"), "{shown}");
    folder
        .write("password", "pw\n\n")
        .fails(line, "white space");
    folder.fails("inspect no\x1b[2J\nfile", r"no\u{1b}[2J\nfile: ");
}
