//! rustls against rustls, in memory.

use crate::{
    common::{make, named, party, refused, reissue, root, trust},
    hardware::in_card,
    tree::Node,
};
use rustls::{
    CertificateError, ClientConfig, ClientConnection, Connection, ServerConfig, ServerConnection,
    client::{WebPkiServerVerifier, danger::ServerCertVerifier},
    server::danger::ClientCertVerifier,
    sign::{CertifiedKey, SingleCertAndKey},
};
use sm_pki::{
    Certificate, ErrorKind, Identity, Keystore, SoftwareKey,
    issue::{CrlBuilder, Role},
    tls,
};
use std::{sync::Arc, time::SystemTime};

type Resolver = Arc<SingleCertAndKey>;

fn handshake(
    (server, clients): (Resolver, Arc<dyn ClientCertVerifier>),
    (client, servers): (Option<Resolver>, Arc<dyn ServerCertVerifier>),
) -> Result<(), rustls::Error> {
    let provider = Arc::new(sm_rustls::provider());
    let server = ServerConfig::builder_with_provider(provider.clone())
        .with_safe_default_protocol_versions()?
        .with_client_cert_verifier(clients)
        .with_cert_resolver(server);
    let builder =
        ClientConfig::builder_with_provider(provider).with_safe_default_protocol_versions()?;
    let builder = builder
        .dangerous()
        .with_custom_certificate_verifier(servers);
    let client = match client {
        Some(client) => builder.with_client_cert_resolver(client),
        None => builder.with_no_client_auth(),
    };
    let mut ends: [Connection; 2] = [
        ClientConnection::new(client.into(), "localhost".try_into().unwrap())?.into(),
        ServerConnection::new(server.into())?.into(),
    ];
    for _ in 0..4 {
        let mut flight = Vec::new();
        while ends[0].wants_write() {
            ends[0].write_tls(&mut flight).unwrap();
        }
        let mut flight = &flight[..];
        while !flight.is_empty() {
            ends[1].read_tls(&mut flight).unwrap();
            ends[1].process_new_packets()?;
        }
        ends.swap(0, 1);
    }
    assert!(ends.iter().all(|end| !end.is_handshaking()));
    Ok(())
}

/// Shows one identity's certificate and signs with another's key, whatever their usage.
fn forced(shown: &Identity, signer: &Identity) -> Resolver {
    let bare = Keystore::from_iter([signer.clone()])
        .to_unencrypted_pem()
        .unwrap();
    let key = sm_rustls::load_key(bare.as_bytes(), None).unwrap();
    Arc::new(CertifiedKey::new(vec![shown.certificate().as_der().to_vec().into()], key).into())
}

fn ours(result: Result<(), rustls::Error>) -> Result<(), sm_pki::Error> {
    result.map_err(|error| match error {
        rustls::Error::InvalidCertificate(CertificateError::Other(other)) => {
            other.0.downcast_ref::<sm_pki::Error>().unwrap().clone()
        }
        other => panic!("{other}"),
    })
}

#[test]
fn keys_in_cards_authenticate_both_sides() {
    let (server, client) = (in_card(Role::Signing), in_card(Role::Signing));
    let resolver = |identity| tls::resolver(identity).unwrap();
    let result = handshake(
        (resolver(&server), tls::client_verifier(trust(&client))),
        (
            Some(resolver(&client)),
            tls::server_verifier(trust(&server)),
        ),
    );
    assert_eq!(result, Ok(()));
}

#[test]
fn an_encryption_certificate_authenticates_neither_side_though_the_stock_verifier_takes_it() {
    let root = root();
    let [good, bad] = [Role::Signing, Role::Encryption]
        .map(|role| make(named("Peer", role).with_host("localhost"), Some(&root)));
    refused(tls::resolver(&bad), ErrorKind::KeyUsage, "CN=Peer");
    let (good, bad) = (tls::resolver(&good).unwrap(), forced(&bad, &bad));
    let (clients, servers) = (
        tls::client_verifier(trust(&root)),
        tls::server_verifier(trust(&root)),
    );
    for (server, client) in [(&bad, &good), (&good, &bad)] {
        let result = handshake(
            (server.clone(), clients.clone()),
            (Some(client.clone()), servers.clone()),
        );
        refused(ours(result), ErrorKind::KeyUsage, "does not allow signing");
    }

    let mut roots = rustls::RootCertStore::empty();
    roots.add(root.certificate().as_der().into()).unwrap();
    let stock =
        WebPkiServerVerifier::builder_with_provider(roots.into(), sm_rustls::provider().into());
    assert_eq!(
        handshake((bad, clients), (Some(good), stock.build().unwrap())),
        Ok(())
    );
}

#[test]
fn the_host_the_crl_the_signature_and_the_clients_presence_are_checked() {
    let root = root();
    let ca = make(named("CA", Role::Ca), Some(&root));
    let [server, other] = ["localhost", "other"]
        .map(|host| make(named(host, Role::Signing).with_host(host), Some(&ca)));
    let resolver = |identity| tls::resolver(identity).unwrap();
    let optional = tls::optional_client_verifier(trust(&root));
    let connect = |server, trust| {
        handshake(
            (server, optional.clone()),
            (None, tls::server_verifier(trust)),
        )
    };

    assert_eq!(connect(resolver(&server), trust(&root)), Ok(()));
    refused(
        ours(connect(resolver(&other), trust(&root))),
        ErrorKind::WrongHost,
        "it is for other",
    );
    let crl = CrlBuilder::new(1)
        .revoke(server.certificate().serial(), SystemTime::now())
        .issue(&ca)
        .unwrap();
    refused(
        ours(connect(resolver(&server), trust(&ca).with_crls([crl]))),
        ErrorKind::Revoked,
        "CN=localhost",
    );
    assert_eq!(
        connect(forced(&server, &other), trust(&ca)),
        Err(CertificateError::BadSignature.into())
    );

    let demand = |client, clients| {
        handshake(
            (resolver(&server), clients),
            (client, tls::server_verifier(trust(&root))),
        )
    };
    let mandatory = tls::client_verifier(trust(&ca));
    assert_eq!(
        demand(None, mandatory.clone()),
        Err(rustls::Error::NoCertificatesPresented)
    );
    assert_eq!(
        demand(Some(forced(&server, &other)), mandatory),
        Err(CertificateError::BadSignature.into())
    );
    refused(
        ours(demand(Some(resolver(&party("Stranger"))), optional.clone())),
        ErrorKind::UnknownIssuer,
        "CN=Stranger",
    );
}

#[test]
fn a_key_may_be_compressed_or_have_sm2s_oid_but_may_not_be_x_alone() {
    let root = root();
    let peer = make(
        named("Peer", Role::Signing).with_host("localhost"),
        Some(&root),
    );
    let respelled = |edit: fn(&mut Node)| {
        let der = reissue(peer.certificate().as_der(), &root, |body| {
            edit(&mut body[6])
        });
        let key = SoftwareKey::new(peer.key().secret_key().unwrap()).unwrap();
        Identity::new(key, &[Certificate::from_der(&der).unwrap()])
    };
    let edits: [fn(&mut Node); 2] = [
        |key| {
            key[1].value[1] = 2 + key[1].value[65] % 2;
            key[1].value.truncate(34);
        },
        |key| key[0][0] = Node::oid("1.2.156.10197.1.301"),
    ];
    for edit in edits {
        let peer = tls::resolver(&respelled(edit).unwrap()).unwrap();
        let server = (peer.clone(), tls::client_verifier(trust(&root)));
        assert_eq!(
            handshake(server, (Some(peer), tls::server_verifier(trust(&root)))),
            Ok(())
        );
    }
    let x_alone = reissue(peer.certificate().as_der(), &root, |body| {
        body[6][1].value[1] = 5;
        body[6][1].value.truncate(34);
    });
    assert!(
        Certificate::from_der(&x_alone)
            .unwrap()
            .public_key()
            .is_err()
    );
}
