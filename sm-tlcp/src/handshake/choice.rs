//! What a server chooses, given a ClientHello.

use crate::{
    alert::Alert,
    config::{credentials::Credentials, server::Settings},
    error::{Error, ErrorKind, Result},
    session::Session,
    suite::{Exchange, Suite},
    wire::hello::ClientHello,
};
use std::sync::Arc;

/// The session to resume. Its suite must be on offer, its host the same (RFC 6066, 3), and its
/// client still trusted.
pub(super) fn session(
    config: &Settings,
    hello: &ClientHello<'_>,
    host: Option<&str>,
) -> Option<Arc<Session>> {
    let session = config.common.sessions.get(hello.session_id)?;
    let info = &session.info;
    let is_trusted = || match (&config.demand, info.peer()) {
        (Some(demand), Some(client)) => demand.verifier.verify_client(client).is_ok(),
        // These very settings let it in without certificates.
        _ => true,
    };
    (hello.rank(info.suite.code()).is_some() && info.server_name() == host && is_trusted())
        .then_some(session)
}

pub(super) fn suite(config: &Settings, hello: &ClientHello<'_>) -> Result<Suite> {
    let mut shared = config.common.suites.clone();
    shared.retain(|suite| hello.rank(suite.code()).is_some());
    if !config.imposes_order {
        shared.sort_by_key(|suite| hello.rank(suite.code()));
    }
    let first = shared.first().copied();
    let first_ecc = shared
        .into_iter()
        .find(|suite| suite.exchange() == Exchange::Ecc);
    let chosen = match &config.demand {
        None => first_ecc,
        Some(demand) if demand.is_required => first,
        Some(_) => first_ecc.or(first),
    };
    chosen.ok_or_else(|| {
        let message = match first {
            Some(_) => {
                "only ECDHE is in common, and it needs a server that asks for client certificates"
            }
            None => "the client offers none of the server's suites",
        };
        Error::fatal(ErrorKind::Incompatible, Alert::HANDSHAKE_FAILURE, message)
    })
}

/// RFC 7301, 3.2.
pub(super) fn protocol(config: &Settings, hello: &ClientHello<'_>) -> Result<Option<Box<[u8]>>> {
    let (own @ [_, ..], Some(offered)) =
        (&config.common.protocols[..], &hello.extensions.protocols)
    else {
        return Ok(None);
    };
    let chosen = own.iter().find(|name| offered.contains(&&name[..]));
    chosen.cloned().map(Some).ok_or_else(|| {
        let message = "the client offers none of the server's application protocols";
        Error::fatal(
            ErrorKind::Incompatible,
            Alert::NO_APPLICATION_PROTOCOL,
            message,
        )
    })
}

/// The credentials for `host`, if there are several and one of them is for it.
pub(super) fn credentials<'a>(
    config: &'a Settings,
    host: Option<&str>,
) -> Option<&'a Arc<Credentials>> {
    let host = host.filter(|_| config.credentials.len() > 1)?;
    let mut all = config.credentials.iter();
    all.find(|one| one.signing.certificate().check_host(host).is_ok())
}
