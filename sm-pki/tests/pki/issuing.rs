//! Requests, certificates, and the keys that CAs deliver.

use crate::{
    common::{DAY, case, key, make, named, party, refused, root, sign},
    tree::{Node, edited},
};
use sm_pki::{
    ErrorKind::*,
    Identity, PrivateKey, Request, SoftwareKey,
    cms::{Encrypter, Profile, Signer},
    issue::{CertificateBuilder, RequestBuilder, Role},
    open_delivered_key,
    sm2::{DEFAULT_ID, PublicKey, keys},
};
use std::time::{SystemTime, UNIX_EPOCH};
use x509_cert::{
    der::{Decode, Encode},
    ext::pkix::{BasicConstraints, KeyUsage as Usage, KeyUsages},
};

#[test]
fn another_reader_finds_canonical_der_and_the_roles_usage() {
    use KeyUsages::*;
    let root = root();
    let roles = [
        (Role::Ca, KeyCertSign | CRLSign),
        (Role::Signing, DigitalSignature | NonRepudiation),
        (
            Role::Encryption,
            KeyEncipherment | DataEncipherment | KeyAgreement,
        ),
    ];
    for (role, usage) in roles {
        let identity = make(
            named("名", role).with_validity(UNIX_EPOCH, UNIX_EPOCH + 40_000 * DAY),
            Some(&root),
        );
        let certificate =
            x509_cert::Certificate::from_der(identity.certificate().as_der()).unwrap();
        assert_eq!(
            certificate.to_der().unwrap(),
            identity.certificate().as_der()
        );
        let body = certificate.tbs_certificate();
        assert_eq!(body.get_extension().unwrap(), Some((true, Usage(usage))));
        assert_eq!(
            body.get_extension::<BasicConstraints>()
                .unwrap()
                .unwrap()
                .1
                .ca,
            role == Role::Ca
        );
        assert_eq!(
            body.validity().not_after.to_string(),
            "2079-07-08T00:00:00Z"
        );
        assert_eq!(
            identity.certificate().not_after(),
            UNIX_EPOCH + 40_000 * DAY
        );
    }
}

#[test]
fn bad_settings_and_unfit_issuers_are_refused() {
    let (key, now) = (SoftwareKey::generate().unwrap(), SystemTime::now());
    let leaf = || named("Leaf", Role::Signing);
    let rows: [(CertificateBuilder, &str); 9] = [
        (leaf().with_host("https://example.com"), "no DNS name"),
        (leaf().with_host("银行.cn"), "no DNS name"),
        (leaf().with_serial(&[]), "serial"),
        (leaf().with_serial(&[0x80; 20]), "serial"),
        (leaf().with_validity(now, now - DAY), "ends before"),
        (leaf().with_validity(UNIX_EPOCH - DAY, now), "1970"),
        (leaf().with_path_len(0), "only a CA"),
        (leaf().with_extension("x", false, &[5, 0]), "bad OID"),
        (leaf().with_extension("1.2.3.4", false, &[5]), "not DER"),
    ];
    for (builder, words) in rows {
        refused(builder.self_sign(&key), InvalidInput, words);
    }
    refused(
        leaf().issue(&key.public_key(), &party("Shop")),
        NotCa,
        "CN=Shop",
    );
    let last = make(named("Last", Role::Ca).with_path_len(0), None);
    refused(
        named("CA", Role::Ca).issue(&key.public_key(), &last),
        PathLength,
        "CN=Last",
    );
}

#[test]
fn a_request_gives_its_key_only_under_its_id() {
    let key = SoftwareKey::generate().unwrap();
    let builder = RequestBuilder::new("CN=Shop".parse().unwrap())
        .with_host("shop.example")
        .with_host("10.0.0.1");
    let request =
        Request::read(builder.with_id("").sign(&key).unwrap().to_pem().as_bytes()).unwrap();
    assert_eq!(request.hosts(), ["shop.example", "10.0.0.1"]);
    assert_eq!(request.verify("").unwrap(), key.public_key());
    refused(request.verify(DEFAULT_ID), BadSignature, "CN=Shop");
    for id in ["report-010", "report-011", "report-012"] {
        Request::read(&case(id).bytes("data"))
            .unwrap()
            .verify(DEFAULT_ID)
            .unwrap();
    }
}

#[test]
fn a_request_to_cfca_has_the_attributes_that_gmsm_writes() {
    let theirs = &Node::parse(&case("report-010").bytes("data"))[0][3];
    let blob = &Node::parse(&theirs[1][1].value)[1].value;
    let temporary =
        PublicKey::from_sec1_bytes(&[&[4], &blob[8..40], &blob[72..104]].concat()).unwrap();
    let request = |password| {
        let builder =
            RequestBuilder::new("CN=Shop".parse().unwrap()).for_cfca(password, &temporary);
        builder.sign(&SoftwareKey::generate().unwrap())
    };
    let ours = request(str::from_utf8(&theirs[0][1].value).unwrap()).unwrap();
    assert_eq!(&Node::parse(ours.as_der())[0][3], theirs);
    refused(request("口令"), InvalidInput, "challenge password");
}

#[test]
fn cfcas_delivery_opens_with_the_temporary_key() {
    for case in ["report-016", "report-017"].map(case) {
        let (delivered, temporary) = (key(&case.bytes("d")), key(&case.bytes("recipient_d")));
        let certificate = [named("Shop", Role::Encryption)
            .self_sign(&delivered)
            .unwrap()];
        let data = case.bytes("data");
        let identity = open_delivered_key(&temporary, &data, &certificate).unwrap();
        assert_eq!(identity.key().secret_key(), delivered.secret_key());
        refused(
            open_delivered_key(&delivered, &data, &certificate),
            Decryption,
            "failed",
        );
        refused(
            open_delivered_key(&temporary, &data, party("Other").chain()),
            KeyMismatch,
            "CN=Other",
        );
    }
}

/// SignedAndEnvelopedData as gmcert.org writes it, but in CBC mode.
pub(crate) fn delivery(ca: &Identity, opener: &Identity, delivered: &Identity) -> Vec<u8> {
    let content = [
        &[0; 32],
        &delivered.key().secret_key().unwrap().to_bytes()[..],
    ]
    .concat();
    let encrypter = Encrypter::new(Profile::Gmsm, opener.certificate()).ignoring_key_usage();
    let mut signed = Node::parse(&Signer::new(Profile::Cfca, ca).sign(b"").unwrap());
    signed.body()[4][0][4].value = sign(ca, &content);
    edited(&encrypter.encrypt(&content).unwrap(), |message| {
        message[0] = Node::oid("1.2.156.10197.6.1.4.2.4");
        let (body, signed) = (message.body(), signed.body());
        // Two zero bytes stand in place of the whole name.
        body[1][0][1][0] = Node::leaf(0, &[]);
        body[2][2].value.truncate(64);
        body.children.insert(2, signed[1].clone());
        body.children.extend([signed[3].clone(), signed[4].clone()]);
    })
}

#[test]
fn a_signed_and_enveloped_or_enveloped_key_opens_with_the_signing_key() {
    let [ca, opener, delivered] = ["CA", "Opener", "Delivered"].map(party);
    let secret = delivered.key().secret_key();
    let message = delivery(&ca, &opener, &delivered);
    let items = sm_pki::inspect(&message).unwrap();
    assert!(matches!(items[..], [sm_pki::Item::SignedAndEnveloped(_)]));
    let envelope = keys::seal_envelope(
        &mut getrandom::SysRng,
        secret.unwrap(),
        &opener.key().public_key(),
    )
    .unwrap();
    for data in [&message, &envelope] {
        assert_eq!(
            open_delivered_key(opener.key(), data, delivered.chain())
                .unwrap()
                .key()
                .secret_key(),
            secret
        );
        refused(
            open_delivered_key(ca.key(), data, delivered.chain()),
            Decryption,
            "failed",
        );
    }
    let mut forged = message;
    *forged.last_mut().unwrap() ^= 1;
    refused(
        open_delivered_key(opener.key(), &forged, delivered.chain()),
        Decryption,
        "failed",
    );
    refused(
        open_delivered_key(opener.key(), ca.certificate().as_der(), &[]),
        WrongKind,
        "only a certificate",
    );
}
