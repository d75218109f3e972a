//! What `serve` and `connect` share: addresses, the handshake's patience, and the report on it.

use crate::show;
use rustls::{CommonState, HandshakeKind};
use sm_pki::Certificate;
use std::{fmt::Display, io, net::TcpStream, time::Duration};

/// How long a peer may stay silent before the handshake is over.
pub(super) const PATIENCE: Duration = Duration::from_secs(30);

/// `HOST:PORT`, with an IPv6 address in brackets.
#[derive(Clone)]
pub(super) struct Address {
    pub(super) text: String,
    pub(super) host: String,
}

impl std::str::FromStr for Address {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text.rsplit_once(':') {
            Some((host, port)) if !host.is_empty() && port.parse::<u16>().is_ok() => Ok(Self {
                text: text.into(),
                host: host.trim_matches(['[', ']']).into(),
            }),
            _ => Err("expected HOST:PORT"),
        }
    }
}

/// Runs `handshake` on `socket` under a timeout, which ends with it.
pub(super) fn shake<T>(
    socket: &TcpStream,
    handshake: impl FnOnce() -> io::Result<T>,
) -> io::Result<T> {
    socket.set_nodelay(true)?;
    socket.set_read_timeout(Some(PATIENCE))?;
    let result = handshake().map_err(|error| match error.kind() {
        io::ErrorKind::WouldBlock | io::ErrorKind::TimedOut => {
            io::Error::other("the handshake timed out")
        }
        _ => error,
    })?;
    socket.set_read_timeout(None)?;
    Ok(result)
}

pub(super) fn complete_tls<Data>(
    connection: &mut rustls::ConnectionCommon<Data>,
    mut socket: &TcpStream,
) -> io::Result<()> {
    while connection.is_handshaking() {
        connection.complete_io(&mut socket)?;
    }
    Ok(())
}

/// An error of a connection in words. rustls shows a verifier's refusal only as `Debug` does.
pub(super) fn cause(error: &io::Error) -> String {
    use rustls::{CertificateError::Other, Error::InvalidCertificate};
    match error.get_ref().and_then(|inner| inner.downcast_ref()) {
        Some(InvalidCertificate(Other(refusal))) => refusal.to_string(),
        _ if error.kind() == io::ErrorKind::UnexpectedEof => {
            "the peer hung up without close_notify, so data may be missing".into()
        }
        _ => error.to_string(),
    }
}

pub(super) fn report_tlcp(peer: impl Display, info: &sm_tlcp::Info) {
    let chain = info.peer().map(sm_tlcp::PeerCertificates::as_sent);
    let suite = format!("TLCP, {}", info.suite());
    report(peer, &suite, info.is_resumed(), chain.unwrap_or_default());
}

pub(super) fn report_tls(peer: impl Display, state: &CommonState) {
    let suite = match state.negotiated_cipher_suite() == Some(sm_rustls::TLS_SM4_CCM_SM3) {
        true => "TLS 1.3, TLS_SM4_CCM_SM3",
        false => "TLS 1.3, TLS_SM4_GCM_SM3",
    };
    let chain = state.peer_certificates().unwrap_or_default().iter();
    let chain: Vec<_> = chain.flat_map(|der| Certificate::from_der(der)).collect();
    let is_resumed = state.handshake_kind() == Some(HandshakeKind::Resumed);
    report(peer, suite, is_resumed, &chain);
}

fn report(peer: impl Display, suite: &str, is_resumed: bool, chain: &[Certificate]) {
    // Keeps one connection's lines together.
    let _lock = io::stderr().lock();
    let resumed = if is_resumed { ", resumed" } else { "" };
    show::note(format_args!("{peer}: {suite}{resumed}"));
    for certificate in chain {
        let issuer = certificate.issuer();
        show::note(format_args!("  {certificate}, issued by {issuer}"));
    }
}
