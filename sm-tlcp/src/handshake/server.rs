//! The server's states, in the order in which it goes through them (6.4.4).

use super::{
    choice,
    finish::{Agreed, Keep},
    hello::{self, Host},
    sm2,
    state::{Context, Next, State, awaiting},
};
use crate::{
    alert::Alert,
    config::{
        credentials::Credentials,
        server::{Demand, Settings},
    },
    error::{Error, ErrorKind, Result},
    info::Info,
    peer::PeerCertificates,
    premaster, random,
    record::receiver::Event,
    schedule::{Master, Randoms},
    session::Link,
    side::Side,
    suite::Exchange,
    wire::{
        VERSION,
        codec::Writer,
        hello::{ClientHello, Extensions, NO_COMPRESSION, RENEGOTIATION_SIGNAL, ServerHello},
        message::{Kind, Message, Params, read_certificates, read_opaque},
    },
};
use sm_pki::PendingExchange;
use std::sync::Arc;

/// 6.4.5.2.1, and then all of our answer.
pub(super) struct AwaitClientHello(pub(super) Arc<Settings>);

impl State for AwaitClientHello {
    fn handle(self: Box<Self>, event: &Event, cx: &mut Context) -> Result<Next> {
        let config = self.0;
        let hello = cx.expect(Kind::ClientHello, event, ClientHello::read)?;
        cx.receiver.check_between_messages()?;
        let is_uncompressed = hello.compressions.contains(&NO_COMPRESSION);
        hello::check(hello.version, is_uncompressed, &hello.extensions)?;
        let server_name = hello.extensions.server_name.map(host).transpose()?;
        let alpn = choice::protocol(&config, &hello)?;
        let randoms = Randoms {
            client: hello.random,
            server: random::for_hello()?,
        };

        if let Some(session) = choice::session(&config, &hello, server_name.as_deref()) {
            cx.session = Link::to(&session);
            let info = Info {
                is_resumed: true,
                alpn,
                ..session.info.clone()
            };
            cx.send(&server_hello(&hello, &randoms, &session.id, &info, false))?;
            let agreed = Agreed {
                side: Side::Server,
                master: session.master.clone(),
                info,
                keep: None,
            };
            return agreed.finish(&randoms, cx);
        }

        let info = Info {
            suite: choice::suite(&config, &hello)?,
            is_resumed: false,
            server_name,
            alpn,
            peer: None,
        };
        let session_id = match config.common.sessions.is_enabled() {
            true => random::bytes::<32>()?.into(),
            false => Box::default(),
        };
        let named = choice::credentials(&config, info.server_name());
        let credentials = named.unwrap_or(&config.credentials[0]);
        cx.send(&server_hello(
            &hello,
            &randoms,
            &session_id,
            &info,
            named.is_some(),
        ))?;
        cx.send(&credentials.message)?;
        let key = send_key_exchange(credentials, info.suite.exchange(), &randoms, cx)?;
        let demand = config.demand.clone();
        if let Some(demand) = &demand {
            cx.send(&demand.message)?;
        }
        cx.send(&Message::new(Kind::ServerHelloDone, |_| ()))?;

        let full = Full {
            config,
            session_id,
            randoms,
            info,
        };
        match demand {
            Some(demand) => awaiting(AwaitCertificate { full, key, demand }),
            None => awaiting(AwaitKeyExchange {
                full,
                key,
                client: None,
            }),
        }
    }
}

/// RFC 6066 allows no address here, but clients send them.
fn host(server_name: &[u8]) -> Result<Box<str>> {
    let host = Host::parse(server_name).map(|host| host.name);
    host.ok_or_else(|| Error::illegal("the client asks for a name that is no host's"))
}

/// 6.4.5.2.2.
fn server_hello(
    client: &ClientHello<'_>,
    randoms: &Randoms,
    session_id: &[u8],
    info: &Info,
    used_name: bool,
) -> Message {
    // We never renegotiate, but a client that knows RFC 5746 may refuse a server that does not.
    let knows_rfc_5746 =
        client.rank(RENEGOTIATION_SIGNAL).is_some() || client.extensions.renegotiated.is_some();
    let hello = ServerHello {
        version: VERSION,
        random: randoms.server,
        session_id,
        suite: info.suite.code(),
        compression: NO_COMPRESSION,
        extensions: Extensions {
            server_name: used_name.then_some(&[]),
            protocols: info.alpn().map(|name| vec![name]),
            renegotiated: knows_rfc_5746.then_some(&[]),
        },
    };
    Message::new(Kind::ServerHello, |out| hello.write(out))
}

/// What turns the client's ClientKeyExchange into the premaster.
enum OwnKey {
    Ecc(Arc<Credentials>),
    Ecdhe(Box<dyn PendingExchange>),
}

/// 6.4.5.4. In the key exchange the server is user A.
fn send_key_exchange(
    own: &Arc<Credentials>,
    exchange: Exchange,
    randoms: &Randoms,
    cx: &mut Context,
) -> Result<OwnKey> {
    let (key, params, signed) = match exchange {
        Exchange::Ecc => {
            let signed = sm2::signed_certificate(randoms, own.encryption.certificate());
            (OwnKey::Ecc(own.clone()), None, signed)
        }
        Exchange::Ecdhe => {
            let started = own.encryption.key().start_exchange(sm2::ID, premaster::LEN);
            let (ephemeral, pending) = started.map_err(Error::key)?;
            let params = sm2::params_of(&ephemeral);
            let signed = sm2::signed_params(randoms, &params);
            (OwnKey::Ecdhe(pending), Some(params), signed)
        }
    };
    let signature = sm2::sign(&own.signing, &signed)?;
    cx.send(&Message::new(Kind::ServerKeyExchange, |out| {
        out.extend(params.iter().flat_map(|params| params.0));
        out.vector::<2>(signature.as_bytes());
    }))?;
    Ok(key)
}

/// What the hellos of a full handshake have settled.
struct Full {
    config: Arc<Settings>,
    session_id: Box<[u8]>,
    randoms: Randoms,
    info: Info,
}

impl Full {
    fn finish(self, master: Master, cx: &mut Context) -> Result<Next> {
        let (config, id) = (self.config, self.session_id);
        let keep: Keep =
            Box::new(move |master, info| config.common.sessions.put(&id, &id, master, info));
        let agreed = Agreed {
            side: Side::Server,
            master,
            info: self.info,
            keep: Some(keep),
        };
        agreed.finish(&self.randoms, cx)
    }
}

/// 6.4.5.7. A client that was asked must answer, if only with an empty list.
struct AwaitCertificate {
    full: Full,
    key: OwnKey,
    demand: Arc<Demand>,
}

impl State for AwaitCertificate {
    fn handle(self: Box<Self>, event: &Event, cx: &mut Context) -> Result<Next> {
        let Self { full, key, demand } = *self;
        let list = cx.expect(Kind::Certificate, event, read_certificates)?;
        let client = PeerCertificates::parse(&list)?;
        match &client {
            Some(client) => demand
                .verifier
                .verify_client(client)
                .map_err(Error::certificate)?,
            None if demand.is_required => return Err(no_certificate()),
            None => {}
        }
        awaiting(AwaitKeyExchange { full, key, client })
    }
}

fn no_certificate() -> Error {
    let message = "the client sent no certificate, and it needs one";
    Error::fatal(ErrorKind::Certificate, Alert::HANDSHAKE_FAILURE, message)
}

/// 6.4.5.8.
struct AwaitKeyExchange {
    full: Full,
    key: OwnKey,
    client: Option<PeerCertificates>,
}

impl State for AwaitKeyExchange {
    fn handle(self: Box<Self>, event: &Event, cx: &mut Context) -> Result<Next> {
        let Self { full, key, client } = *self;
        let premaster = match key {
            OwnKey::Ecc(own) => {
                let ciphertext = cx.expect(Kind::ClientKeyExchange, event, read_opaque)?;
                premaster::recover(own.encryption.key(), ciphertext)?
            }
            OwnKey::Ecdhe(pending) => {
                let client = client.as_ref().ok_or_else(no_certificate)?;
                let params = cx.expect(Kind::ClientKeyExchange, event, Params::read)?;
                let peer = sm2::exchange_peer(client, &params)?;
                pending.finish(&peer).map_err(sm2::exchange_error)?
            }
        };
        let master = Master::new(&premaster, &full.randoms);
        match client {
            Some(client) => awaiting(AwaitVerify {
                full,
                master,
                client,
            }),
            None => full.finish(master, cx),
        }
    }
}

/// 6.4.5.9. Only here do the client's certificates become the connection's.
struct AwaitVerify {
    full: Full,
    master: Master,
    client: PeerCertificates,
}

impl State for AwaitVerify {
    fn handle(mut self: Box<Self>, event: &Event, cx: &mut Context) -> Result<Next> {
        let transcript = cx.transcript();
        let signature = cx.expect(Kind::CertificateVerify, event, read_opaque)?;
        sm2::verify(&self.client, &transcript, signature)?;
        self.full.info.peer = Some(self.client);
        self.full.finish(self.master, cx)
    }
}
