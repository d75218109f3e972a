//! Certificates whose key is not ecPublicKey with an uncompressed point.

use crate::{
    common::{Flaw, HOST, Identity, Pki, client, server},
    connections::handshake,
};
use rustls::{
    CertificateError, ClientConfig, Error, InconsistentKeys, RootCertStore, ServerConfig,
    client::{WebPkiServerVerifier, danger::ServerCertVerifier},
    pki_types::{CertificateDer, UnixTime},
    server::WebPkiClientVerifier,
    sign::{CertifiedKey, SingleCertAndKey},
};
use shangmi_sm2::{
    DEFAULT_ID,
    dsa::{Signature, SigningKey, signature::Signer},
    elliptic_curve::sec1::ToSec1Point,
    generate_secret_key,
    x509::x509_cert::{
        Certificate,
        der::{
            Any, Decode, Encode,
            asn1::{BitString, ObjectIdentifier},
        },
        spki::{AlgorithmIdentifierOwned, SubjectPublicKeyInfoOwned},
    },
};
use sm_rustls::{AnySm2Key, HANDSHAKE_ID, certified_key, load_key, provider};
use std::{sync::Arc, time::Duration};
use testkit::{Case, SeededRng};

const EC_KEY: &str = "1.2.840.10045.2.1";
const SM2: &str = "1.2.156.10197.1.301";

fn algorithm(dotted: &str, parameters: Option<Any>) -> AlgorithmIdentifierOwned {
    let oid = ObjectIdentifier::new_unwrap(dotted);
    AlgorithmIdentifierOwned { oid, parameters }
}

fn curve() -> Option<Any> {
    Any::encode_from(&ObjectIdentifier::new_unwrap(SM2)).ok()
}

/// Rewrites the key in the certificate of `subject`, and has `issuer` sign it again.
fn respell(
    subject: &mut Identity,
    issuer: &SigningKey,
    algorithm: &AlgorithmIdentifierOwned,
    compress: bool,
) {
    let point = subject.key.public_key().to_sec1_point(compress);
    let spki = SubjectPublicKeyInfoOwned {
        algorithm: algorithm.clone(),
        subject_public_key: BitString::from_bytes(point.as_bytes()).unwrap(),
    };
    let mut parts = Vec::<Any>::from_der(&subject.certificate.to_der().unwrap()).unwrap();
    let mut fields: Vec<Any> = parts[0].decode_as().unwrap();
    fields[6] = Any::encode_from(&spki).unwrap();
    parts[0] = Any::encode_from(&fields).unwrap();
    let signature: Signature = issuer.sign(&parts[0].to_der().unwrap());
    parts[2] =
        Any::encode_from(&BitString::from_bytes(signature.to_der().as_bytes()).unwrap()).unwrap();
    subject.certificate = Certificate::from_der(&parts.to_der().unwrap()).unwrap();
}

fn pki(algorithm: &AlgorithmIdentifierOwned, compress: bool) -> Pki {
    let mut pki = Pki::new();
    let issuer = SigningKey::new(DEFAULT_ID, &pki.root.key).unwrap();
    for subject in [&mut pki.root, &mut pki.server, &mut pki.client] {
        respell(subject, &issuer, algorithm, compress);
    }
    pki
}

fn certified(identity: &Identity) -> CertifiedKey {
    certified_key(
        identity.chain().unwrap(),
        identity.key_der().unwrap().secret_der(),
        None,
    )
    .unwrap()
}

/// A handshake in which both sides show a certificate, and wrap their verifiers or not.
fn connect(pki: &Pki, server_key: CertifiedKey, wrap: bool) -> Result<(), Error> {
    let provider = Arc::new(provider());
    let mut servers: Arc<dyn ServerCertVerifier> =
        WebPkiServerVerifier::builder_with_provider(pki.roots(), provider.clone())
            .build()
            .unwrap();
    let mut clients = WebPkiClientVerifier::builder_with_provider(pki.roots(), provider.clone())
        .build()
        .unwrap();
    if wrap {
        servers = Arc::new(AnySm2Key::new(servers));
        clients = Arc::new(AnySm2Key::new(clients));
    }
    let client_config = ClientConfig::builder_with_provider(provider.clone())
        .with_safe_default_protocol_versions()?
        .dangerous()
        .with_custom_certificate_verifier(servers)
        .with_client_cert_resolver(Arc::new(SingleCertAndKey::from(certified(&pki.client))));
    let server_config = ServerConfig::builder_with_provider(provider)
        .with_safe_default_protocol_versions()?
        .with_client_cert_verifier(clients)
        .with_cert_resolver(Arc::new(SingleCertAndKey::from(server_key)));
    let [_, server] = handshake(client(client_config), server(server_config))?;
    assert_eq!(
        server.peer_certificates(),
        Some(&pki.client.chain().unwrap()[..])
    );
    Ok(())
}

fn report(id: &str) -> Case {
    let cases = testkit::cases(include_str!("../../../sm2/tests/vectors/reports.json"));
    cases.into_iter().find(|case| case.id() == id).unwrap()
}

#[test]
fn every_spelling_of_a_key_serves_in_paths_and_handshakes() {
    for oid in [SM2, "1.2.156.10197.1.301.1"] {
        for parameters in [None, Some(Any::null()), curve()] {
            let algorithm = algorithm(oid, parameters);
            for pki in [false, true].map(|compress| pki(&algorithm, compress)) {
                assert_eq!(
                    connect(&pki, certified(&pki.server), true),
                    Ok(()),
                    "{algorithm:?}"
                );
            }
        }
    }
}

#[test]
fn a_compressed_key_needs_no_wrapper() {
    let pki = pki(&algorithm(EC_KEY, curve()), true);
    for wrap in [false, true] {
        assert_eq!(connect(&pki, certified(&pki.server), wrap), Ok(()));
    }
}

#[test]
fn without_the_wrapper_only_the_peers_own_key_must_be_ec_public_key() {
    let mut pki = Pki::new();
    let (issuer, algorithm) = (
        SigningKey::new(DEFAULT_ID, &pki.root.key).unwrap(),
        algorithm(SM2, curve()),
    );
    respell(&mut pki.root, &issuer, &algorithm, false);
    assert_eq!(connect(&pki, certified(&pki.server), false), Ok(()));

    respell(&mut pki.server, &issuer, &algorithm, false);
    let error = connect(&pki, certified(&pki.server), false).unwrap_err();
    assert!(format!("{error:?}").contains("UnsupportedSignatureAlgorithmForPublicKeyContext"));
}

#[test]
fn the_wrapper_refuses_a_bad_certificate_and_another_keys_signature() {
    let pki = pki(&algorithm(SM2, curve()), false);
    for flaw in Flaw::OF_ANY.into_iter().chain([Flaw::WrongName]) {
        let error = connect(&pki, certified(&flaw.certificate(&pki.root)), true);
        flaw.assert_caused(&error.unwrap_err());
    }
    let stranger = load_key(pki.client.key_der().unwrap().secret_der(), None).unwrap();
    let stolen = CertifiedKey::new(pki.server.chain().unwrap(), stranger);
    assert_eq!(
        connect(&pki, stolen, true),
        Err(CertificateError::BadSignature.into())
    );
}

#[test]
fn a_reported_root_with_sm2s_oid_anchors_a_path() {
    let case = report("report-008");
    let mut roots = RootCertStore::empty();
    roots.add(case.bytes("issuer_data").into()).unwrap();
    let verifier = WebPkiServerVerifier::builder_with_provider(roots.into(), provider().into());
    let in_2030 = UnixTime::since_unix_epoch(Duration::from_secs(1_900_000_000));
    let (leaf, name) = (case.bytes("data").into(), HOST.try_into().unwrap());
    verifier
        .build()
        .unwrap()
        .verify_server_cert(&leaf, &[], &name, &[], in_2030)
        .unwrap();
}

#[test]
fn a_certified_key_is_the_leafs_own() {
    let case = report("report-009");
    let chain = || {
        ["data", "issuer_data"]
            .map(|field| CertificateDer::from(case.bytes(field)))
            .to_vec()
    };
    let d = case.text("d").as_bytes();
    let identity = certified_key(chain(), d, None).unwrap();
    assert_eq!((identity.keys_match(), identity.cert), (Ok(()), chain()));

    let mismatch = Some(InconsistentKeys::KeyMismatch.into());
    assert_eq!(certified_key(chain(), &[b'1'; 64], None).err(), mismatch);
    assert_eq!(certified_key(chain().split_off(1), d, None).err(), mismatch);
    assert_eq!(
        certified_key(Vec::new(), d, None).err(),
        Some(Error::NoCertificatesPresented)
    );
    let error = certified_key(chain(), b"", None).unwrap_err();
    assert!(
        error.to_string().contains("the key file is empty"),
        "{error}"
    );
}

/// Tag 05 stands for one of the two points with its x, so several keys are tried.
#[test]
fn a_point_is_compressed_or_uncompressed_and_nothing_else() {
    let algorithms = provider().signature_verification_algorithms;
    for key in (0..8).map(|seed| generate_secret_key(&mut SeededRng(seed)).unwrap()) {
        let [full, short] = [false, true].map(|compress| key.public_key().to_sec1_point(compress));
        let (full, short) = (full.as_bytes(), short.as_bytes());
        let compact = [&[5], &short[1..]].concat();
        let hybrid = [&[4 | short[0]], &full[1..]].concat();
        for (id, algorithm) in [
            (DEFAULT_ID, algorithms.all[0]),
            (HANDSHAKE_ID, algorithms.mapping[0].1[0]),
        ] {
            let signature = SigningKey::new(id, &key).unwrap().sign(b"").to_der();
            let verdicts = [full, short, &compact, &hybrid, &[0]].map(|point| {
                algorithm
                    .verify_signature(point, b"", signature.as_bytes())
                    .is_ok()
            });
            assert_eq!(verdicts, [true, true, false, false, false]);
        }
    }
}
