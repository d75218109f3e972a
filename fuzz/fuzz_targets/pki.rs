//! Every reader of sm-pki, on any bytes and on altered copies of what it writes.

#![no_main]

use shangmi_fuzz::Input;
use sm_pki::{
    Certificate, Crl, Error, ErrorKind, Identity, Item, Keystore, Name, PrivateKey, Purpose,
    Request, SoftwareKey, Trust,
    cms::{self, Encrypter, Profile, Signer, Verifier},
    issue::{CertificateBuilder, CrlBuilder, Role},
    sm2::{DEFAULT_ID, SecretKey},
};
use std::{
    sync::LazyLock,
    time::{Duration, UNIX_EPOCH},
};

const CONTENT: &[u8] = b"pay 100";

/// A CA, and an identity under it.
static OURS: LazyLock<[Identity; 2]> = LazyLock::new(|| {
    let key = |d| SoftwareKey::new(&SecretKey::from_slice(&[d; 32]).unwrap()).unwrap();
    let named = |name: &str, role| CertificateBuilder::new(name.parse().unwrap(), role);
    let root = named("CN=Root", Role::Ca).self_sign(&key(1)).unwrap();
    let ca = Identity::new(key(1), &[root]).unwrap();
    let leaf = named("CN=Leaf", Role::SigningAndEncryption).with_host("localhost");
    let leaf = leaf.issue(&key(2).public_key(), &ca).unwrap();
    [ca, Identity::new(key(2), &[leaf]).unwrap()]
});

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let input = &mut Input(data);
    input.pick(&[
        any_file,
        signed,
        for_a_key,
        keystore,
        path,
        name,
        altered_message,
        altered_path,
    ])(input);
});

/// What is shown of a file is one line, with nothing in it for a terminal to obey.
fn check_text(text: &str) {
    assert!(
        !text.is_empty() && !text.contains(char::is_control),
        "{text:?}"
    );
}

fn seen<T>(result: Result<T, Error>) -> Option<T> {
    result
        .inspect_err(|error| check_text(&error.to_string()))
        .ok()
}

/// `inspect` and the readers of each kind agree.
fn any_file(input: &mut Input) {
    let file = input.0;
    let certificates = seen(Certificate::read_all(file)).unwrap_or_default();
    let crls = seen(Crl::read_all(file)).unwrap_or_default();
    seen(Certificate::read(file));
    seen(Request::read(file).and_then(|request| request.verify(DEFAULT_ID)));
    for item in seen(sm_pki::inspect(file)).unwrap_or_default() {
        check_text(&format!("{item:?}"));
        match item {
            Item::Certificate(one) => assert!(certificates.contains(&one)),
            Item::Crl(one) => assert!(crls.iter().any(|crl| crl.as_der() == one.as_der())),
            _ => {}
        }
    }
    for one in certificates {
        assert_eq!(Certificate::read(one.to_pem().as_bytes()).unwrap(), one);
        seen(one.check_host("localhost"));
    }
}

/// Our root signed none of this, and has kept its key to itself.
fn signed(input: &mut Input) {
    let (content, message) = (input.field(), input.0);
    let anyone = Verifier::trusting_any_signer();
    seen(anyone.verify_detached(message, content));
    if let Some(verified) = seen(anyone.verify(message)) {
        assert!(!verified.signers().is_empty());
        let trust = Trust::new([OURS[0].certificate().clone()]);
        assert!(seen(Verifier::new(&trust).verify(message)).is_none());
    }
}

/// An envelope or a delivered key.
fn for_a_key(input: &mut Input) {
    let Some(key) = input.secret_key() else {
        return;
    };
    let key = SoftwareKey::new(&key).unwrap();
    let (certificates, file) = (certificates(input), input.0);
    seen(sm_pki::open_delivered_key(&key, file, &certificates));
    if let Some(identity) = seen(Identity::new(key, &certificates)) {
        seen(cms::decrypt(identity, file));
    }
}

fn keystore(input: &mut Input) {
    let (password, file) = (input.field(), input.0);
    let Some(keystore) = seen(Keystore::read(file, Some(password))) else {
        return;
    };
    for identity in keystore.identities() {
        assert_eq!(
            identity.certificate().public_key().unwrap(),
            identity.key().public_key()
        );
    }
    let again = Keystore::read(keystore.to_unencrypted_pem().unwrap().as_bytes(), None).unwrap();
    assert_eq!(again.identities().len(), keystore.identities().len());
}

/// A path runs from the leaf to a root, by name.
fn path(input: &mut Input) {
    let time = UNIX_EPOCH + Duration::from_secs(u32::from_be_bytes(input.array()).into());
    let (roots, sent) = (certificates(input), certificates(input));
    let mut trust = Trust::new(roots.clone()).with_time(time);
    if let Some(crls) = seen(Crl::read_all(input.0)) {
        trust = trust.with_crls(crls);
    }
    let Some(leaf) = sent.first() else { return };
    if let Some(path) = seen(trust.verify(leaf, &sent, Purpose::Any)) {
        assert!(path[0] == *leaf && roots.contains(&path[path.len() - 1]));
        assert!(
            path.windows(2)
                .all(|link| link[0].issuer() == link[1].subject())
        );
    }
}

fn name(input: &mut Input) {
    if let Some(name) = seen(String::from_utf8_lossy(input.0).parse::<Name>()) {
        check_text(&name.to_string());
    }
}

/// No change to a message, or to the envelope around it, changes what verifies.
fn altered_message(input: &mut Input) {
    use Profile::{BouncyCastle, Cfca, CfcaLegacy, Gmsm, OpenSsl};
    let [ca, leaf] = &*OURS;
    let profile = input.pick(&[Cfca, CfcaLegacy, Gmsm, BouncyCastle, OpenSsl]);
    let signed = input.damage(&Signer::new(profile, leaf).sign(CONTENT).unwrap());
    let sealed = Encrypter::new(profile, leaf.certificate()).encrypt(&signed);
    let Some(opened) = seen(cms::decrypt(leaf, &input.damage(&sealed.unwrap()))) else {
        return;
    };
    let trust = Trust::new([ca.certificate().clone()]);
    if let Some(verified) = seen(Verifier::new(&trust).verify(&opened)) {
        assert_eq!(verified.content(), CONTENT);
        assert_eq!(
            verified.signers()[0].subject(),
            leaf.certificate().subject()
        );
    }
}

/// No change to a certificate or to its CRL undoes a revocation.
fn altered_path(input: &mut Input) {
    let [ca, leaf] = &*OURS;
    let crl = CrlBuilder::new(1).revoke(leaf.certificate().serial(), UNIX_EPOCH);
    let (crl, leaf) = (crl.issue(ca).unwrap(), leaf.certificate());
    let crls = seen(Crl::from_der(input.damage(crl.as_der())));
    let trust = Trust::new([ca.certificate().clone()]).with_crls(crls);
    if let Some(leaf) = seen(Certificate::from_der(&input.damage(leaf.as_der()))) {
        let error = trust.verify(&leaf, &[], Purpose::Any).unwrap_err();
        assert_ne!(error.kind(), ErrorKind::Limit);
    }
}

/// A file of certificates, behind its length in two bytes.
fn certificates(input: &mut Input) -> Vec<Certificate> {
    let len = input.below(1 << 16);
    seen(Certificate::read_all(input.take(len))).unwrap_or_default()
}
