//! Files as people save them, and names as they are shown.

use crate::{
    common::{case, make, named, party, refused, root},
    tree::{Node, edited},
};
use base64ct::{Base64, Encoding};
use sm_pki::{
    Certificate, Crl,
    ErrorKind::*,
    Item, Keystore, Name, Request,
    cms::{self, Profile, Signer, Verifier},
    inspect,
    issue::{CrlBuilder, RequestBuilder, Role},
};

fn spellings(der: &[u8]) -> Vec<Vec<u8>> {
    let base64 = Base64::encode_string(der);
    let lines: Vec<_> = base64
        .as_bytes()
        .chunks(76)
        .map(|line| str::from_utf8(line).unwrap())
        .collect();
    let pem = format!(
        "证书:\r\n-----BEGIN PKCS7-----\r\n{}\r\n-----END PKCS7-----",
        lines.join("\r\n")
    );
    vec![
        [der, b"\r\n"].concat(),
        der.iter()
            .flat_map(|byte| format!("{byte:02X}").into_bytes())
            .collect(),
        format!("\u{feff}{}\n", lines.join("\n")).into(),
        format!("\u{feff}{pem}")
            .encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect(),
        format!("\"{}\"", base64.replace('+', "\\u002B").replace('/', "\\/")).into(),
        pem.into(),
    ]
}

#[test]
fn every_reader_takes_every_spelling() {
    let (root, shop) = (root(), party("Shop"));
    for file in spellings(shop.certificate().as_der()) {
        assert_eq!(&Certificate::read(&file).unwrap(), shop.certificate());
    }
    let crl = CrlBuilder::new(1).issue(&root).unwrap();
    for file in spellings(crl.as_der()) {
        assert_eq!(Crl::read_all(&file).unwrap()[0].as_der(), crl.as_der());
    }
    let request = RequestBuilder::new("CN=Shop".parse().unwrap())
        .sign(shop.key())
        .unwrap();
    for file in spellings(request.as_der()) {
        assert_eq!(Request::read(&file).unwrap().as_der(), request.as_der());
    }
    for file in spellings(&Signer::new(Profile::Cfca, &shop).sign(b"x").unwrap()) {
        assert_eq!(
            Verifier::trusting_any_signer()
                .verify(&file)
                .unwrap()
                .content(),
            b"x"
        );
    }
    for case in ["pfx-012", "pfx-018"].map(case) {
        for file in spellings(&case.bytes("data")) {
            let keystore = Keystore::read(&file, Some(case.text("password").as_bytes())).unwrap();
            assert_eq!(
                keystore.certificates()[0],
                case.certificates("key_certificates")[0]
            );
        }
    }
}

#[test]
fn one_certificate_is_the_leaf_of_a_chain_and_never_one_of_two() {
    let root = root();
    let [one, two] = ["One", "Two"].map(|name| make(named(name, Role::Signing), Some(&root)));
    let chain = root.certificate().to_pem() + &one.certificate().to_pem();
    assert_eq!(
        &Certificate::read(chain.as_bytes()).unwrap(),
        one.certificate()
    );
    refused(
        Certificate::read((chain + &two.certificate().to_pem()).as_bytes()),
        Ambiguous,
        "3 certificates",
    );
}

#[test]
fn the_wrong_file_is_named() {
    let shop = party("Shop");
    let der = shop.certificate().as_der();
    refused(
        Certificate::read(&case("pfx-001").bytes("data")),
        WrongKind,
        "PKCS #12",
    );
    refused(Certificate::read(b""), Malformed, "empty");
    refused(Certificate::read(&der[..200]), Malformed, "cut short");
    refused(
        Certificate::read(&[der, b"junk"].concat()),
        Malformed,
        "other data follows a certificate",
    );
    refused(
        Crl::read_all(der),
        WrongKind,
        "expected a CRL, but found only a certificate",
    );
    refused(
        cms::decrypt(&shop, &case("cms-001").bytes("data")),
        WrongKind,
        "signed data",
    );
    refused(
        Verifier::trusting_any_signer().verify(&case("cms-033").bytes("data")),
        WrongKind,
        "envelope",
    );
    let pem = shop.certificate().to_pem();
    refused(
        Certificate::read_all(format!("{pem}{}", &pem[..200]).as_bytes()),
        Malformed,
        "END line",
    );
}

#[test]
fn inspection_needs_no_password() {
    let first = |id| inspect(&case(id).bytes("data")).unwrap().remove(0);
    assert!(matches!(first("pfx-010"), Item::Pkcs12));
    assert!(
        matches!(first("pfx-019"), Item::CfcaKeystore(leaf) if [leaf.clone()] == *case("pfx-019").certificates("key_certificates"))
    );
    assert!(matches!(first("report-010"), Item::Request(_)));
    assert!(matches!(first("report-016"), Item::DeliveredKey));
    let pem = Keystore::from_iter([party("Shop")])
        .to_unencrypted_pem()
        .unwrap();
    assert!(matches!(
        inspect(pem.as_bytes()).unwrap()[..],
        [Item::PrivateKey, Item::Certificate(_)]
    ));
}

#[test]
fn a_name_reaches_the_terminal_as_text() {
    let shop = party("Shop");
    let rows: [(u8, &[u8], &str); 5] = [
        (
            0x0c,
            "a\x1b[2J\n\u{9b}\u{202e}银行".as_bytes(),
            "CN=a\\1B[2J\\0A\\C2\\9B\\E2\\80\\AE银行",
        ),
        (0x0c, b" a,O=\"b\" ", "CN=\\ a\\,O=\\\"b\\\"\\ "),
        (0x1e, &[0x94, 0xf6, 0x88, 0x4c], "CN=银行"),
        (0x14, &[0xd2, 0xf8], "CN=#1402D2F8"),
        (0x13, b"a_b", "CN=a_b"),
    ];
    for (tag, value, shown) in rows {
        let der = edited(shop.certificate().as_der(), |tree| {
            tree[0][5][0][0][1] = Node::leaf(tag, value)
        });
        let certificate = Certificate::from_der(&der).unwrap();
        assert_eq!(certificate.subject().to_string(), shown);
        assert_eq!(&shown.parse::<Name>().unwrap(), certificate.subject());
        assert!(
            !certificate
                .subject()
                .common_name()
                .unwrap_or_default()
                .contains(char::is_control)
        );
    }
}

#[test]
fn a_name_is_read_as_typed() {
    for text in ["CN=A\\, B,O=银行,C=CN", " cn = A\\, B , o=银行, C=CN\r\n"] {
        assert_eq!(
            text.parse::<Name>().unwrap().to_string(),
            "CN=A\\, B,O=银行,C=CN"
        );
    }
    for text in [
        "",
        "Shop",
        "/C=CN/CN=Shop",
        "CN=",
        "CN=A,,C=CN",
        "XX=A",
        "CN=A, Inc.",
        "CN=A，O=B",
    ] {
        refused(text.parse::<Name>(), InvalidInput, "is not a name");
    }
}

#[test]
fn a_key_under_pems_old_encryption_hides_no_certificate() {
    let shop = party("Shop");
    let key = "-----BEGIN EC PRIVATE KEY-----\nProc-Type: 4,ENCRYPTED\nDEK-Info: SM4-CBC,00\n\n\
               AAAA\n-----END EC PRIVATE KEY-----\n";
    let file = [key, &shop.certificate().to_pem()].concat().into_bytes();
    assert_eq!(Certificate::read_all(&file).unwrap(), shop.chain());
    refused(Keystore::read(&file, Some(b"pw")), Unsupported, "DEK-Info");
}

#[test]
fn a_certificate_in_the_place_of_a_key_is_no_key() {
    let shop = party("Shop");
    let der = shop.certificate().as_der();
    let nested = edited(der, |outer| outer[0][6] = Node::parse(der));
    refused(Certificate::from_der(&nested), Malformed, "damaged");
}
