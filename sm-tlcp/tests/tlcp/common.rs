//! Certificates, and a wire between two ends that do no I/O.

use sm_pki::{
    Identity, PrivateKey, SoftwareKey, Trust,
    issue::{CertificateBuilder, Role},
};
use sm_tlcp::{Alert, ClientAuth, ClientConfig, Connection, Error, Handshake, ServerConfig, Suite};
use std::{fmt::Debug, sync::LazyLock};

pub(crate) const HOST: &str = "localhost";

pub(crate) static ROOT: LazyLock<Identity> = LazyLock::new(|| make(named("Root", Role::Ca), None));
pub(crate) static SERVER: LazyLock<[Identity; 2]> = LazyLock::new(|| pair(HOST, &ROOT));
pub(crate) static CLIENT: LazyLock<[Identity; 2]> = LazyLock::new(|| pair("client", &ROOT));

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

/// A signing and an encryption identity for `host`.
pub(crate) fn pair(host: &str, ca: &Identity) -> [Identity; 2] {
    [Role::Signing, Role::Encryption].map(|role| make(named(host, role).with_host(host), Some(ca)))
}

pub(crate) fn trust() -> Trust {
    Trust::new([ROOT.certificate().clone()])
}

pub(crate) fn anonymous_client() -> ClientConfig {
    ClientConfig::new(trust())
}

pub(crate) fn client(suite: Suite) -> ClientConfig {
    let config = anonymous_client().with_identities(&*CLIENT).unwrap();
    config.with_suites(&[suite])
}

pub(crate) fn open_server() -> ServerConfig {
    ServerConfig::new(&*SERVER, ClientAuth::none()).unwrap()
}

pub(crate) fn server() -> ServerConfig {
    ServerConfig::new(&*SERVER, ClientAuth::required(trust())).unwrap()
}

#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub(crate) enum Side {
    Client,
    Server,
}

impl Side {
    pub(crate) fn other(self) -> Self {
        [Self::Server, Self::Client][self as usize]
    }
}

/// How a handshake went for each end. One that is left waiting has an error without an alert.
#[derive(Debug)]
pub(crate) struct Outcome {
    pub(crate) client: Result<Connection, Error>,
    pub(crate) server: Result<Connection, Error>,
}

impl Outcome {
    #[track_caller]
    pub(crate) fn unwrap(self) -> (Connection, Connection) {
        match (self.client, self.server) {
            (Ok(client), Ok(server)) => (client, server),
            failed => panic!("{failed:?}"),
        }
    }

    /// The end that hears what `sender` says.
    pub(crate) fn hearing(self, sender: Side) -> Result<Connection, Error> {
        match sender {
            Side::Client => self.server,
            Side::Server => self.client,
        }
    }

    /// Asserts that what `sender` said was refused with `alert`, and that it was told so.
    #[track_caller]
    pub(crate) fn refused(self, sender: Side, alert: Alert, words: &str) {
        let (refuser, told) = match sender {
            Side::Client => (self.server, self.client),
            Side::Server => (self.client, self.server),
        };
        refused(refuser, alert, words);
        let told = told.unwrap_err();
        assert_eq!(
            (told.kind(), told.alert()),
            (sm_tlcp::ErrorKind::PeerAlert, Some(alert)),
            "{told}"
        );
    }
}

/// Asserts that `result` is our own refusal, with `alert` and a message that has `words`.
#[track_caller]
pub(crate) fn refused<T: Debug>(result: Result<T, Error>, alert: Alert, words: &str) {
    let error = result.unwrap_err();
    assert_eq!(error.alert(), Some(alert), "{error}");
    assert_ne!(error.kind(), sm_tlcp::ErrorKind::PeerAlert, "{error}");
    assert!(error.to_string().contains(words), "{error}");
}

pub(crate) fn handshake(client: &ClientConfig, server: &ServerConfig) -> Outcome {
    handshake_for(HOST, client, server, |_, flight| flight)
}

/// Makes a handshake in which each flight passes through `edit`.
pub(crate) fn handshake_for(
    host: &str,
    client: &ClientConfig,
    server: &ServerConfig,
    mut edit: impl FnMut(Side, Vec<u8>) -> Vec<u8>,
) -> Outcome {
    let mut ends = [
        Handshake::client(client, host).unwrap(),
        Handshake::server(server),
    ];
    let mut left = [Vec::new(), Vec::new()];
    while let Some(i) = ends.iter().position(|end| !end.outgoing().is_empty()) {
        let flight = ends[i].outgoing().to_vec();
        ends[i].sent(flight.len());
        let flight = edit([Side::Client, Side::Server][i], flight);
        if let Ok(taken) = ends[1 - i].receive(&flight) {
            left[1 - i].extend(&flight[taken..]);
        }
    }
    let mut left = left.iter();
    let [client, server] = ends.map(|end| {
        let left = left.next().unwrap();
        let mut connection = end.finish()?;
        assert_eq!(connection.receive(left), left.len());
        Ok(connection)
    });
    Outcome { client, server }
}

/// Takes all that `from` has to send.
pub(crate) fn sent(from: &mut Connection) -> Vec<u8> {
    let bytes = from.outgoing().to_vec();
    from.sent(bytes.len());
    bytes
}

/// Gives `bytes` to `to`, and reads all that it can.
pub(crate) fn deliver(bytes: &[u8], to: &mut Connection) -> Result<Vec<u8>, Error> {
    let mut data = Vec::new();
    deliver_into(bytes, to, &mut data).map(|()| data)
}

pub(crate) fn deliver_into(
    mut bytes: &[u8],
    to: &mut Connection,
    data: &mut Vec<u8>,
) -> Result<(), Error> {
    let mut buffer = [0; 5000];
    loop {
        bytes = &bytes[to.receive(bytes)..];
        match to.read(&mut buffer)? {
            Some(0) => return Ok(()),
            None if bytes.is_empty() => return Ok(()),
            count => data.extend(&buffer[..count.unwrap_or(0)]),
        }
    }
}

/// Asserts that `data` arrives whole.
#[track_caller]
pub(crate) fn carry(data: &[u8], from: &mut Connection, to: &mut Connection) {
    let (mut rest, mut wire) = (data, Vec::new());
    while !rest.is_empty() {
        rest = &rest[from.write(rest).unwrap()..];
        wire.extend(sent(from));
    }
    assert!(deliver(&wire, to).unwrap() == data);
}

pub(crate) fn pattern(len: usize) -> Vec<u8> {
    (0..len).map(|i| (i % 251) as u8).collect()
}
