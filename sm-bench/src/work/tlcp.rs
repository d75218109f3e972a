//! Our TLCP client and server, joined in memory.

use super::task::Tlcp;
use crate::{
    error::Result,
    measure::job::{Buffer, Job, Operation},
};
use sm_pki::{
    Certificate, Identity, PrivateKey, SoftwareKey, Trust,
    issue::{CertificateBuilder, Role},
};
use sm_tlcp::{ClientAuth, ClientConfig, Connection, Handshake, ServerConfig};
use std::time::{Duration, Instant};

const HOST: &str = "localhost";

/// A root, and right under it each side's signing and encryption identity.
pub(crate) struct Parties {
    pub(crate) root: Certificate,
    pub(crate) client: [Identity; 2],
    pub(crate) server: [Identity; 2],
}

impl Parties {
    pub(crate) fn new() -> Result<Self> {
        let key = SoftwareKey::generate()?;
        let root = CertificateBuilder::new("CN=Root".parse()?, Role::Ca).self_sign(&key)?;
        let ca = Identity::new(key, std::slice::from_ref(&root))?;
        let issue = |name, role| -> Result<_> {
            let (key, subject) = (SoftwareKey::generate()?, format!("CN={name}").parse()?);
            let builder = CertificateBuilder::new(subject, role).with_host(name);
            let certificate = builder.issue(&key.public_key(), &ca)?;
            Ok(Identity::new(key, &[certificate])?)
        };
        let pair = |name| -> Result<_> {
            Ok([issue(name, Role::Signing)?, issue(name, Role::Encryption)?])
        };
        Ok(Self {
            root,
            client: pair("client")?,
            server: pair(HOST)?,
        })
    }
}

/// The output of a job that does `work` with `message`.
pub(super) fn expected(work: Tlcp, message: &[u8]) -> Vec<u8> {
    output(work.suite().code(), work.is_mutual(), false, message)
}

fn output(suite: u16, is_mutual: bool, is_resumed: bool, message: &[u8]) -> Vec<u8> {
    let flags = [is_mutual, is_resumed].map(u8::from);
    [&suite.to_be_bytes(), &flags, message].concat()
}

pub(super) fn job(work: Tlcp, message: &[u8]) -> Result<Job> {
    let parties = Parties::new()?;
    let trust = Trust::new([parties.root]);
    let clients = match work.is_mutual() {
        true => ClientAuth::required(trust.clone()),
        false => ClientAuth::none(),
    };
    let client = ClientConfig::new(trust)
        .with_identities(parties.client)?
        .with_suites(&[work.suite()])
        .with_sessions(0, Duration::ZERO);
    let server = ServerConfig::new(parties.server, clients)?.with_sessions(0, Duration::ZERO);
    Ok(Box::new(Ends {
        work,
        connections: handshake(&client, &server)?,
        configs: (client, server),
        message: Buffer::new(message),
        received: Buffer::zeros(message.len()),
    }))
}

/// Each pair has the client's first.
struct Ends {
    work: Tlcp,
    configs: (ClientConfig, ServerConfig),
    connections: (Connection, Connection),
    message: Buffer,
    received: Buffer,
}

fn handshake(client: &ClientConfig, server: &ServerConfig) -> Result<(Connection, Connection)> {
    fn flight(from: &mut Handshake, to: &mut Handshake) -> Result<()> {
        from.sent(to.receive(from.outgoing())?);
        Ok(())
    }
    let (mut client, mut server) = (Handshake::client(client, HOST)?, Handshake::server(server));
    while !client.outgoing().is_empty() {
        flight(&mut client, &mut server)?;
        flight(&mut server, &mut client)?;
    }
    Ok((client.finish()?, server.finish()?))
}

impl Ends {
    fn handshake(&mut self) -> Result<()> {
        self.connections = handshake(&self.configs.0, &self.configs.1)?;
        Ok(())
    }

    fn record(&mut self) -> Result<()> {
        let (client, server) = &mut self.connections;
        client.write(&self.message)?;
        client.sent(server.receive(client.outgoing()));
        match server.read(&mut self.received)? == Some(self.message.len()) {
            true => Ok(()),
            false => Err("the record did not arrive whole".into()),
        }
    }
}

impl Operation for Ends {
    fn output(&mut self) -> Result<Vec<u8>> {
        self.handshake()?;
        self.record()?;
        let info = self.connections.1.info();
        let (suite, is_mutual) = (info.suite().code(), info.peer().is_some());
        Ok(output(suite, is_mutual, info.is_resumed(), &self.received))
    }

    fn time(&mut self, count: u64) -> Result<Duration> {
        let run = match self.work {
            Tlcp::Handshake(_) => Self::handshake,
            Tlcp::Record(_) => Self::record,
        };
        let start = Instant::now();
        (0..count).try_for_each(|_| run(self))?;
        Ok(start.elapsed())
    }
}
