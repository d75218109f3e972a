//! Other implementations' messages, keystores and chains.

use crate::common::{Case, cases, key};
use sm_pki::{
    Certificate, Crl, Error, ErrorKind, Identity, Item, Keystore, Purpose, Trust,
    cms::{self, Verifier},
};
use std::time::{Duration, UNIX_EPOCH};

fn of_type(name: &str) -> Vec<Case> {
    cases("cms")
        .into_iter()
        .filter(|case| case.text("type") == name)
        .collect()
}

/// The value of a valid case. An invalid one must fail for its own reason.
fn judge<T>(case: &Case, result: Result<T, Error>) -> Option<T> {
    if case.is_valid() {
        return Some(result.unwrap_or_else(|error| panic!("{}: {error}", case.id())));
    }
    let error = result
        .err()
        .unwrap_or_else(|| panic!("{} was accepted", case.id()));
    let expected = match case.text("reason") {
        "signature" | "message_digest" | "content_type" | "no_signer" | "bad_signature" => {
            ErrorKind::BadSignature
        }
        "malformed" => ErrorKind::Malformed,
        "key_decryption" | "padding" => ErrorKind::Decryption,
        "not_recipient" => ErrorKind::NotRecipient,
        // That file has nothing encrypted, so nothing tells damage from a wrong password.
        "wrong_password" | "mac" => ErrorKind::WrongPassword,
        "key_mismatch" => ErrorKind::KeyMismatch,
        "expired" => ErrorKind::Expired,
        "not_yet_valid" => ErrorKind::NotYetValid,
        "revoked" => ErrorKind::Revoked,
        "crl_signature" | "crl_expired" => ErrorKind::RevocationUnknown,
        "unknown_issuer" => ErrorKind::UnknownIssuer,
        "not_ca" => ErrorKind::NotCa,
        "key_usage" => ErrorKind::KeyUsage,
        "path_length" => ErrorKind::PathLength,
        "unknown_critical_extension" => ErrorKind::CriticalExtension,
        other => panic!("{other}"),
    };
    assert_eq!(error.kind(), expected, "{}: {error}", case.id());
    None
}

fn verify(case: &Case, verifier: Verifier<'_>) -> Result<Vec<Certificate>, Error> {
    let verifier = verifier.with_certificates(case.certificates("extra_certificates"));
    let data = case.bytes("data");
    if case.1["detached"] == true {
        return verifier.verify_detached(&data, &case.bytes("content")[..]);
    }
    let verified = verifier.verify(&data)?;
    assert_eq!(verified.content(), case.bytes("content"), "{}", case.id());
    Ok(verified.signers().to_vec())
}

#[test]
fn signed_messages_verify_under_their_own_convention_and_no_other() {
    let cases = of_type("signed");
    assert_eq!(cases.len(), 29);
    for case in cases {
        let standard = Verifier::trusting_any_signer();
        let conventions = [
            standard.clone(),
            standard.clone().with_id(""),
            standard.without_za(),
        ];
        let own = match case.1["mode"].as_str() {
            Some("sm3_no_za") => 2,
            Some(_) if case.text("user_id").is_empty() => 1,
            _ => 0,
        };
        for (index, verifier) in conventions.into_iter().enumerate() {
            let result = verify(&case, verifier);
            if index != own {
                assert!(result.is_err(), "{} under convention {index}", case.id());
            } else if let Some(signers) = judge(&case, result) {
                assert_eq!(signers, case.certificates("signers"), "{}", case.id());
                let data = case.bytes("data");
                let [Item::Signed(summary)] = &sm_pki::inspect(&data).unwrap()[..] else {
                    panic!()
                };
                assert_eq!(summary.certificates, case.certificates("certificates"));
                assert_eq!(case.1["signed_attributes"], summary.has_attributes);
                assert_eq!(case.1["detached"], summary.content_len.is_none());
            }
        }
    }
}

#[test]
fn bundles_give_their_certificates_and_crls() {
    let cases = of_type("certificates");
    assert_eq!(cases.len(), 3);
    for case in cases {
        let data = case.bytes("data");
        assert_eq!(
            Certificate::read_all(&data).unwrap(),
            case.certificates("certificates")
        );
        let crls = Crl::read_all(&data).unwrap_or_default();
        assert_eq!(
            crls.iter().map(Crl::as_der).collect::<Vec<_>>(),
            case.list("crls")
        );
        assert!(Verifier::trusting_any_signer().verify(&data).is_err());
    }
}

#[test]
fn envelopes_open() {
    let cases = of_type("enveloped");
    assert_eq!(cases.len(), 15);
    for case in cases {
        let certificate = Certificate::from_der(&case.bytes("certificate")).unwrap();
        let key = Impostor(
            key(&case.bytes("private_key")),
            certificate.public_key().unwrap(),
        );
        let identity = Identity::new(key, &[certificate]).unwrap();
        let data = case.bytes("data");
        if let Some(content) = judge(&case, cms::decrypt(&identity, &data)) {
            assert_eq!(content, case.bytes("content"), "{}", case.id());
            let [Item::Enveloped(summary)] = &sm_pki::inspect(&data).unwrap()[..] else {
                panic!()
            };
            assert_eq!(summary.recipients.len(), case.number("recipients"));
            assert_eq!(summary.cipher, case.text("cipher_oid"));
        }
    }
}

/// A key that claims to be the certificate's, which in one case it is not.
struct Impostor(sm_pki::SoftwareKey, sm_pki::sm2::PublicKey);

impl sm_pki::PrivateKey for Impostor {
    fn public_key(&self) -> sm_pki::sm2::PublicKey {
        self.1
    }

    fn decrypt(
        &self,
        ciphertext: &sm_pki::sm2::pke::Cipher<'_>,
    ) -> Result<Option<sm_pki::Zeroizing<Vec<u8>>>, Error> {
        self.0.decrypt(ciphertext)
    }
}

#[test]
fn keystores_open() {
    let cases = cases("pfx");
    assert_eq!(cases.len(), 26);
    for case in cases {
        let result = Keystore::read(&case.bytes("data"), Some(case.text("password").as_bytes()));
        let Some(keystore) = judge(&case, result) else {
            continue;
        };
        let (keys, leaves) = (
            case.list("private_keys"),
            case.certificates("key_certificates"),
        );
        assert_eq!(keystore.identities().len(), keys.len(), "{}", case.id());
        for ((d, leaf), name) in keys.iter().zip(&leaves).zip(case.texts("friendly_names")) {
            let identity = keystore
                .identities()
                .iter()
                .find(|one| one.certificate() == leaf)
                .unwrap();
            assert_eq!(
                identity.key().secret_key().unwrap().to_bytes()[..],
                d[..],
                "{}",
                case.id()
            );
            assert_eq!(
                identity.friendly_name().unwrap_or(""),
                name,
                "{}",
                case.id()
            );
        }
        let mut others = case.certificates("other_certificates");
        // Kona repeats the CA for each key.
        others.dedup();
        assert_eq!(
            keystore.certificates().len(),
            leaves.len() + others.len(),
            "{}",
            case.id()
        );
        assert!(
            others
                .iter()
                .all(|other| keystore.certificates().contains(other))
        );
        if keys.len() == 2 {
            assert!(!keystore.signing().unwrap().certificate().can_encrypt());
            assert!(!keystore.encryption().unwrap().certificate().can_sign());
        }
    }
}

#[test]
fn chains_give_their_paths() {
    let cases = cases("chain");
    assert_eq!(cases.len(), 20);
    for case in cases {
        let mut trust = Trust::new(case.certificates("roots"))
            .with_id(case.bytes("user_id"))
            .with_time(UNIX_EPOCH + Duration::from_secs(case.number("time") as u64));
        for crl in case.list("crls") {
            trust = trust.with_crls([Crl::from_der(crl).unwrap()]);
        }
        let leaf = Certificate::from_der(&case.bytes("leaf")).unwrap();
        let result = trust.verify(&leaf, &case.certificates("intermediates"), Purpose::Any);
        if let Err(error) = &result {
            assert!(
                error.to_string().starts_with("the certificate \"CN="),
                "{error}"
            );
        }
        if let Some(path) = judge(&case, result) {
            assert_eq!(path, case.certificates("path"), "{}", case.id());
        }
    }
}
