//! Keystores, beyond the vectors.

use crate::{
    common::{DAY, case, make, named, party, refused, root},
    tree::{Node, edited},
};
use base64ct::{Base64, Encoding};
use sm_pki::{
    ErrorKind::*,
    Identity, Keystore,
    issue::Role,
    sm2::keys::{self, Protection},
};
use std::time::SystemTime;

fn dual() -> Keystore {
    let root = root();
    let ca = make(named("CA", Role::Ca), Some(&root));
    let encryption = make(named("Shop", Role::Encryption), Some(&ca));
    let signing = make(named("Shop", Role::Signing), Some(&ca)).with_friendly_name("签名 🔑");
    [encryption, signing].into_iter().collect()
}

fn assert_same(one: &Identity, other: &Identity) {
    assert_eq!(one.chain(), other.chain());
    assert_eq!(one.key().secret_key(), other.key().secret_key());
}

#[test]
fn pkcs12_keeps_both_identities_with_their_chains_and_names() {
    let (keystore, password) = (dual(), "口令🔑".as_bytes());
    let read = Keystore::read(&keystore.to_pkcs12(password).unwrap(), Some(password)).unwrap();
    assert_same(read.signing().unwrap(), &keystore.identities()[1]);
    assert_same(read.encryption().unwrap(), &keystore.identities()[0]);
    assert_eq!(read.signing().unwrap().chain().len(), 3);
    assert_eq!(read.signing().unwrap().friendly_name(), Some("签名 🔑"));
    refused(keystore.to_pkcs12(b""), PasswordNeeded, "empty");
    refused(
        Keystore::from_iter([]).to_pkcs12(password),
        InvalidInput,
        "1 to 14",
    );
}

#[test]
fn our_sm2_file_is_gmsms_byte_for_byte() {
    let case = case("pfx-018");
    let password = case.text("password").as_bytes();
    let keystore = Keystore::read(&case.bytes("data"), Some(password)).unwrap();
    assert_eq!(
        keystore.to_cfca_sm2(password).unwrap(),
        Base64::encode_string(&case.bytes("data"))
    );
    refused(dual().to_cfca_sm2(password), InvalidInput, "exactly one");
}

#[test]
fn a_wrong_password_is_told_from_damage() {
    for id in ["pfx-001", "pfx-002"] {
        let case = case(id);
        let (data, password) = (case.bytes("data"), Some(case.text("password").as_bytes()));
        assert_eq!(
            Keystore::read(&data, Some(b"other"))
                .unwrap_err()
                .to_string(),
            "the password is wrong"
        );
        refused(
            Keystore::read(&data, None),
            PasswordNeeded,
            "password is needed",
        );
        // In the certificates, the key, the MAC and its salt.
        let edits: [fn(&mut Node); 4] = [
            |file| file[1][1][0].value[400] ^= 1,
            |file| *file[1][1][0].value.iter_mut().nth_back(100).unwrap() ^= 1,
            |file| file[2][0][1].value[0] ^= 1,
            |file| file[2][1].value[0] ^= 1,
        ];
        for edit in edits {
            refused(
                Keystore::read(&edited(&data, edit), password),
                Damaged,
                "password is right",
            );
        }
    }
}

#[test]
fn a_file_may_have_no_mac_or_no_password() {
    Keystore::read(&case("pfx-004").bytes("data"), None).unwrap();
    let case = case("pfx-002");
    let data = edited(&case.bytes("data"), |file| drop(file.children.pop()));
    Keystore::read(&data, Some(case.text("password").as_bytes())).unwrap();
    refused(
        Keystore::read(&data, Some(b"other")),
        WrongPassword,
        "or the file is damaged",
    );
}

#[test]
fn a_mac_that_is_cut_or_has_a_short_key_is_refused() {
    let case = case("pfx-008");
    let read = |edit: fn(&mut Node)| {
        Keystore::read(
            &edited(&case.bytes("data"), edit),
            Some(case.text("password").as_bytes()),
        )
    };
    refused(read(|file| file[2][0][1].value.clear()), Damaged, "damaged");
    refused(
        read(|file| file[2][0][0][1][0][1][2].value = vec![1]),
        Malformed,
        "20 to 64",
    );
}

#[test]
fn a_pem_bundle_pairs_its_blocks_in_any_order() {
    let keystore = dual();
    let [encryption, signing] = keystore.identities() else {
        panic!()
    };
    assert_same(
        Keystore::read(keystore.to_unencrypted_pem().unwrap().as_bytes(), None)
            .unwrap()
            .signing()
            .unwrap(),
        signing,
    );

    let protect = |identity: &Identity| {
        let (key, protection) = (
            identity.key().secret_key().unwrap(),
            Protection::default().with_iterations(2),
        );
        keys::write_encrypted_pem(&mut getrandom::SysRng, key, b"pw", protection).unwrap()
    };
    let certificates: String = keystore
        .certificates()
        .iter()
        .rev()
        .map(|one| one.to_pem())
        .collect();
    let bundle = format!(
        "Bag Attributes\n{}{certificates}{}",
        protect(signing),
        protect(encryption)
    );
    let read = Keystore::read(bundle.as_bytes(), Some(b"pw")).unwrap();
    assert_same(read.signing().unwrap(), signing);
    assert_same(read.encryption().unwrap(), encryption);

    refused(
        Keystore::read(bundle.as_bytes(), None),
        PasswordNeeded,
        "password",
    );
    refused(
        Keystore::read(bundle.as_bytes(), Some(b"other")),
        WrongPassword,
        "password",
    );
    refused(
        Keystore::read(certificates.as_bytes(), None),
        WrongKind,
        "only a certificate",
    );
    refused(
        Keystore::read(protect(signing).as_bytes(), Some(b"pw")),
        KeyMismatch,
        "no certificate",
    );
    let foreign = protect(signing) + &party("Other").certificate().to_pem();
    refused(
        Keystore::read(foreign.as_bytes(), Some(b"pw")),
        KeyMismatch,
        "CN=Other",
    );
}

#[test]
fn the_choice_of_an_identity_is_never_a_guess() {
    let [one, two] = ["One", "Two"].map(|name| make(named(name, Role::Signing), None));
    let keystore = Keystore::from_iter([one.clone(), two]);
    refused(keystore.signing(), Ambiguous, "CN=Two");
    refused(keystore.encryption(), KeyUsage, "encryption");

    let now = SystemTime::now();
    let renewal = named("One", Role::Signing)
        .with_validity(now, now + 999 * DAY)
        .self_sign(one.key())
        .unwrap();
    let pem = Keystore::from_iter([party("Both"), one])
        .to_unencrypted_pem()
        .unwrap()
        .to_string()
        + &renewal.to_pem();
    assert_eq!(
        Keystore::read(pem.as_bytes(), None)
            .unwrap()
            .signing()
            .unwrap()
            .certificate(),
        &renewal
    );
}

#[test]
fn debug_output_shows_no_key() {
    let keystore =
        Keystore::from_iter([make(named("Shop", Role::Signing).with_serial(&[1]), None)]);
    let certificate = "Certificate(\"CN=Shop\" (serial 01))";
    let identity = format!("Identity {{ chain: [{certificate}], friendly_name: None, .. }}");
    assert_eq!(
        format!("{keystore:?}"),
        format!("Keystore {{ identities: [{identity}], certificates: [{certificate}] }}")
    );
    assert_eq!(
        format!("{:?}", sm_pki::SoftwareKey::generate().unwrap()),
        "SoftwareKey { .. }"
    );
}
