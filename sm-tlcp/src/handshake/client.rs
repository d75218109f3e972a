//! The client's states, in the order in which it goes through them (6.4.4).

use super::{
    finish::{Agreed, Keep},
    hello::{self, Host},
    sm2,
    state::{Context, Next, State, awaiting},
};
use crate::{
    alert::Alert,
    config::client::Settings,
    error::{Error, Result},
    info::Info,
    peer::{PeerCertificates, key_of},
    premaster::{self, Premaster},
    random,
    record::receiver::Event,
    schedule::{Master, Randoms},
    session::{Link, Session},
    side::Side,
    suite::{Exchange, Suite},
    wire::{
        VERSION,
        codec::Writer,
        hello::{ClientHello, Extensions, NO_COMPRESSION, RENEGOTIATION_SIGNAL, ServerHello},
        message::{Kind, Message, Params, read_certificates, read_opaque, read_request},
    },
};
use shangmi_sm2::PublicKey;
use sm_pki::{ExchangePeer, Identity};
use std::sync::Arc;

/// Sends ClientHello (6.4.5.2.1).
pub(super) fn start(config: Arc<Settings>, host: &str, cx: &mut Context) -> Result<Next> {
    let host = Host::parse(host.as_bytes())
        .ok_or_else(|| Error::input(format!("{host:?} is no DNS name or IP address")))?;
    let mut suites: Vec<_> = offered(&config)
        .map(|suite| suite.code().to_be_bytes())
        .collect();
    if suites.is_empty() {
        let message = "the client has no suite to offer: ECDHE needs an encryption identity";
        return Err(Error::input(message));
    }
    suites.push(RENEGOTIATION_SIGNAL.to_be_bytes());

    // Certificates may have expired, or been revoked, since the session was made.
    let is_trusted = |peer| config.verifier.verify_server(&host.name, peer).is_ok();
    let cached = config.common.sessions.get(host.name.as_bytes());
    let session = cached
        .as_ref()
        .filter(|session| session.info.peer().is_some_and(is_trusted))
        .cloned();

    let protocols: Vec<_> = config.common.protocols.iter().map(|name| &**name).collect();
    let random = random::for_hello()?;
    let hello = ClientHello {
        version: VERSION,
        random,
        session_id: session.as_ref().map_or(&[], |session| &session.id),
        suites: &suites,
        compressions: &[NO_COMPRESSION],
        extensions: Extensions {
            server_name: (!host.is_address).then_some(host.name.as_bytes()),
            protocols: (!protocols.is_empty()).then_some(protocols),
            renegotiated: None,
        },
    };
    cx.send(&Message::new(Kind::ClientHello, |out| hello.write(out)))?;
    awaiting(AwaitServerHello {
        config,
        host,
        random,
        offer: Offer(session),
    })
}

/// The session in our hello. Unless the server takes it up, it is not offered again: a server
/// that hangs up on it would otherwise be out of reach until it expires.
struct Offer(Option<Arc<Session>>);

impl Drop for Offer {
    fn drop(&mut self) {
        if let Some(session) = &self.0 {
            Link::to(session).spoil();
        }
    }
}

fn offered(config: &Settings) -> impl Iterator<Item = Suite> {
    let suites = config.common.suites.iter().copied();
    suites.filter(|suite| suite.exchange() == Exchange::Ecc || encryption(config).is_some())
}

fn encryption(config: &Settings) -> Option<&Identity> {
    config.credentials.as_ref()?.encryption.as_ref()
}

/// 6.4.5.2.2.
struct AwaitServerHello {
    config: Arc<Settings>,
    host: Host,
    random: [u8; 32],
    offer: Offer,
}

impl State for AwaitServerHello {
    fn handle(mut self: Box<Self>, event: &Event, cx: &mut Context) -> Result<Next> {
        let hello = cx.expect(Kind::ServerHello, event, ServerHello::read)?;
        hello::check(
            hello.version,
            hello.compression == NO_COMPRESSION,
            &hello.extensions,
        )?;
        let suite = offered(&self.config).find(|suite| suite.code() == hello.suite);
        let suite =
            suite.ok_or_else(|| Error::illegal("the server chose a suite that was not offered"))?;
        let mut info = Info {
            suite,
            is_resumed: false,
            server_name: (!self.host.is_address).then(|| self.host.name.clone()),
            alpn: self.protocol(&hello.extensions)?,
            peer: None,
        };
        let randoms = Randoms {
            client: self.random,
            server: hello.random,
        };

        let Some(session) = self.offer.0.take_if(|it| *it.id == *hello.session_id) else {
            return awaiting(AwaitCertificate(Full {
                config: self.config,
                host: self.host.name,
                session_id: hello.session_id.into(),
                randoms,
                info,
            }));
        };
        cx.session = Link::to(&session);
        if suite != session.info.suite {
            return Err(Error::illegal("the server resumed under another suite"));
        }
        (info.is_resumed, info.peer) = (true, session.info.peer.clone());
        let agreed = Agreed {
            side: Side::Client,
            master: session.master.clone(),
            info,
            keep: None,
        };
        agreed.finish(&randoms, cx)
    }
}

impl AwaitServerHello {
    /// RFC 7301, 3.1.
    fn protocol(&self, extensions: &Extensions<'_>) -> Result<Option<Box<[u8]>>> {
        let offered = &self.config.common.protocols;
        let message = "the server chose an application protocol that was not offered";
        match extensions.protocols.as_deref() {
            None => Ok(None),
            Some(&[chosen]) if offered.iter().any(|name| **name == *chosen) => {
                Ok(Some(chosen.into()))
            }
            Some(_) if offered.is_empty() => {
                Err(Error::protocol(Alert::UNSUPPORTED_EXTENSION, message))
            }
            Some(_) => Err(Error::illegal(message)),
        }
    }
}

/// What the hellos of a full handshake have settled.
struct Full {
    config: Arc<Settings>,
    host: Box<str>,
    session_id: Box<[u8]>,
    randoms: Randoms,
    info: Info,
}

/// 6.4.5.3.
struct AwaitCertificate(Full);

impl State for AwaitCertificate {
    fn handle(self: Box<Self>, event: &Event, cx: &mut Context) -> Result<Next> {
        let full = self.0;
        let list = cx.expect(Kind::Certificate, event, read_certificates)?;
        let server = PeerCertificates::parse(&list)?;
        let server = server.ok_or_else(|| Error::certificate("it sent no certificate".into()))?;
        server.required_encryption()?;
        let verdict = full.config.verifier.verify_server(&full.host, &server);
        verdict.map_err(Error::certificate)?;
        awaiting(AwaitKeyExchange { full, server })
    }
}

/// 6.4.5.4.
struct AwaitKeyExchange {
    full: Full,
    server: PeerCertificates,
}

/// What the server has signed for us to make the premaster with.
enum ServerKeys {
    Ecc(PublicKey),
    Ecdhe(ExchangePeer<'static>),
}

impl State for AwaitKeyExchange {
    fn handle(self: Box<Self>, event: &Event, cx: &mut Context) -> Result<Next> {
        let Self { mut full, server } = *self;
        let keys = match full.info.suite.exchange() {
            Exchange::Ecc => {
                let signature = cx.expect(Kind::ServerKeyExchange, event, read_opaque)?;
                let encryption = server.required_encryption()?;
                let signed = sm2::signed_certificate(&full.randoms, encryption);
                sm2::verify(&server, &signed, signature)?;
                ServerKeys::Ecc(key_of(encryption)?)
            }
            Exchange::Ecdhe => {
                let (params, signature) =
                    cx.expect(Kind::ServerKeyExchange, event, Params::read_signed)?;
                let peer = sm2::exchange_peer(&server, &params)?;
                sm2::verify(
                    &server,
                    &sm2::signed_params(&full.randoms, &params),
                    signature,
                )?;
                ServerKeys::Ecdhe(peer)
            }
        };
        full.info.peer = Some(server);
        awaiting(AwaitRequest { full, keys })
    }
}

/// 6.4.5.5. Only under ECC may the server leave it out.
struct AwaitRequest {
    full: Full,
    keys: ServerKeys,
}

impl State for AwaitRequest {
    fn handle(self: Box<Self>, event: &Event, cx: &mut Context) -> Result<Next> {
        let Self { full, keys } = *self;
        let is_asked = matches!(keys, ServerKeys::Ecdhe(_))
            || matches!(event, Event::Message(message) if message.is(Kind::CertificateRequest));
        let next = Box::new(AwaitHelloDone {
            full,
            keys,
            is_asked,
        });
        if !is_asked {
            return next.handle(event, cx);
        }
        cx.expect(Kind::CertificateRequest, event, read_request)?;
        Ok(Next::Await(next))
    }
}

/// 6.4.5.6, and then all of our answer.
struct AwaitHelloDone {
    full: Full,
    keys: ServerKeys,
    is_asked: bool,
}

impl State for AwaitHelloDone {
    fn handle(self: Box<Self>, event: &Event, cx: &mut Context) -> Result<Next> {
        cx.expect(Kind::ServerHelloDone, event, |body| {
            body.is_empty().then_some(())
        })?;
        cx.receiver.check_between_messages()?;

        // 6.4.5.7.
        let credentials = self
            .full
            .config
            .credentials
            .as_ref()
            .filter(|_| self.is_asked);
        if let Some(credentials) = credentials {
            cx.send(&credentials.message)?;
        } else if self.is_asked {
            cx.send(&Message::new(Kind::Certificate, |out| out.vector::<3>(&[])))?;
        }
        let premaster = self.send_key_exchange(cx)?;
        // 6.4.5.9. The message that is signed is itself a hash.
        if let Some(credentials) = credentials {
            let signature = sm2::sign(&credentials.signing, &cx.transcript())?;
            let body = |out: &mut Vec<u8>| out.vector::<2>(signature.as_bytes());
            cx.send(&Message::new(Kind::CertificateVerify, body))?;
        }

        let Full {
            config,
            host,
            session_id,
            randoms,
            info,
        } = self.full;
        let keep: Keep = Box::new(move |master, info| {
            let sessions = &config.common.sessions;
            sessions.put(host.as_bytes(), &session_id, master, info)
        });
        let agreed = Agreed {
            side: Side::Client,
            master: Master::new(&premaster, &randoms),
            info,
            keep: Some(keep),
        };
        agreed.finish(&randoms, cx)
    }
}

impl AwaitHelloDone {
    /// 6.4.5.8. In the key exchange the client is user B.
    fn send_key_exchange(&self, cx: &mut Context) -> Result<Premaster> {
        let config = &self.full.config;
        let (premaster, content, is_prefixed) = match &self.keys {
            ServerKeys::Ecc(key) => {
                let (premaster, ciphertext) = premaster::make(*key)?;
                (premaster, ciphertext, true)
            }
            ServerKeys::Ecdhe(server) => {
                let own = encryption(config).expect("ECDHE is only offered with this identity");
                let answer = own.key().answer_exchange(sm2::ID, server, premaster::LEN);
                let (ephemeral, premaster) = answer.map_err(sm2::exchange_error)?;
                let params = sm2::params_of(&ephemeral).0.to_vec();
                (premaster, params, config.prefixes_key_exchange)
            }
        };
        cx.send(&Message::new(
            Kind::ClientKeyExchange,
            |out| match is_prefixed {
                true => out.vector::<2>(&content),
                false => out.extend(content),
            },
        ))?;
        Ok(premaster)
    }
}
