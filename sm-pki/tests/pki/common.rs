use crate::tree::Node;
use serde_json::Value;
use sm_pki::{
    Certificate, Error, ErrorKind, Identity, PrivateKey, SoftwareKey, Trust,
    issue::{CertificateBuilder, Role},
    sm2::{
        DEFAULT_ID,
        dsa::{SigningKey, signature::Signer},
    },
};
use std::{fmt::Debug, ops::Deref, time::Duration};

pub(crate) const DAY: Duration = Duration::from_secs(86_400);

/// A case that may also have lists.
pub(crate) struct Case(testkit::Case, pub(crate) Value);

impl Deref for Case {
    type Target = testkit::Case;

    fn deref(&self) -> &testkit::Case {
        &self.0
    }
}

impl Case {
    pub(crate) fn texts(&self, field: &str) -> Vec<&str> {
        let list = self.1[field].as_array().into_iter().flatten();
        list.map(|item| item.as_str().unwrap()).collect()
    }

    pub(crate) fn list(&self, field: &str) -> Vec<Vec<u8>> {
        self.texts(field).into_iter().map(testkit::unhex).collect()
    }

    pub(crate) fn certificates(&self, field: &str) -> Vec<Certificate> {
        self.list(field)
            .iter()
            .map(|der| Certificate::from_der(der).unwrap())
            .collect()
    }
}

pub(crate) fn cases(prefix: &str) -> Vec<Case> {
    let json = match &prefix[..3] {
        "cms" => include_str!("../vectors/cms.json"),
        "pfx" => include_str!("../vectors/pfx.json"),
        "cha" => include_str!("../vectors/chains.json"),
        _ => include_str!("../../../sm2/tests/vectors/reports.json"),
    };
    let file: Value = serde_json::from_str(json).unwrap();
    let pairs = testkit::cases(json)
        .into_iter()
        .zip(file["cases"].as_array().unwrap());
    let pairs = pairs.filter(|(case, _)| case.id().starts_with(prefix));
    pairs
        .map(|(case, value)| Case(case, value.clone()))
        .collect()
}

pub(crate) fn case(id: &str) -> Case {
    cases(id).remove(0)
}

pub(crate) fn key(d: &[u8]) -> SoftwareKey {
    SoftwareKey::new(&sm_pki::sm2::SecretKey::from_slice(d).unwrap()).unwrap()
}

pub(crate) fn named(name: &str, role: Role) -> CertificateBuilder {
    CertificateBuilder::new(format!("CN={name}").parse().unwrap(), role)
}

/// A new identity, under `ca` or self-signed.
pub(crate) fn make(builder: CertificateBuilder, ca: Option<&Identity>) -> Identity {
    let key = SoftwareKey::generate().unwrap();
    let leaf = match ca {
        Some(ca) => builder.issue(&key.public_key(), ca),
        None => builder.self_sign(&key),
    };
    let chain = [&[leaf.unwrap()][..], ca.map_or(&[][..], Identity::chain)].concat();
    Identity::new(key, &chain).unwrap()
}

pub(crate) fn root() -> Identity {
    make(named("Root", Role::Ca), None)
}

/// A self-signed identity for signing and encryption.
pub(crate) fn party(name: &str) -> Identity {
    make(named(name, Role::SigningAndEncryption), None)
}

pub(crate) fn trust(root: &Identity) -> Trust {
    Trust::new([root.certificate().clone()])
}

pub(crate) fn sign(identity: &Identity, message: &[u8]) -> Vec<u8> {
    let key = SigningKey::new(DEFAULT_ID, identity.key().secret_key().unwrap()).unwrap();
    key.sign(message).to_der().to_vec()
}

/// Edits the signed part of a certificate or CRL, and has `ca` sign it again.
pub(crate) fn reissue(der: &[u8], ca: &Identity, edit: impl FnOnce(&mut Node)) -> Vec<u8> {
    let mut tree = Node::parse(der);
    edit(&mut tree[0]);
    tree[2] = Node::leaf(3, &[&[0], &sign(ca, &tree[0].der())[..]].concat());
    tree.der()
}

/// Asserts that `result` is an error of `kind` whose message has `words`.
#[track_caller]
pub(crate) fn refused<T: Debug>(result: Result<T, Error>, kind: ErrorKind, words: &str) {
    let error = result.unwrap_err();
    assert_eq!(error.kind(), kind, "{error}");
    assert!(error.to_string().contains(words), "{error}");
}
