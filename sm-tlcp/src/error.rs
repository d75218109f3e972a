//! The crate's one error type.

use crate::alert::Alert;
use std::{borrow::Cow, fmt, io, sync::Arc};

pub(crate) type Result<T> = std::result::Result<T, Error>;

type Source = Box<dyn std::error::Error + Send + Sync>;
type Text = Cow<'static, str>;

/// Why a configuration or a connection failed.
///
/// The streams give it inside an [`io::Error`], from which [`downcast`](io::Error::downcast) takes
/// it out again.
#[derive(Clone, Debug)]
pub struct Error(Arc<Parts>);

#[derive(Debug)]
struct Parts {
    kind: ErrorKind,
    alert: Option<Alert>,
    message: Text,
    source: Option<Source>,
}

/// The sorts of [`Error`].
#[derive(Clone, Copy, Debug, Eq, Hash, PartialEq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A setting or an argument cannot be used, or a call came too early.
    InvalidInput,
    /// The two sides have no version, suite or application protocol in common.
    Incompatible,
    /// The peer's certificates are missing or refused. `source()` is the verifier's error, if any.
    Certificate,
    /// A record, a signature or a Finished message is not authentic.
    Authentication,
    /// The peer broke the protocol, or went past a limit.
    Protocol,
    /// The peer ended the connection with [`Error::alert`].
    PeerAlert,
    /// The transport ended without close_notify, so data may be missing.
    Truncated,
    /// Data was written after closing.
    Closed,
    /// Our own private key, or the system's random number generator, failed.
    Local,
}

impl Error {
    /// The sort of error that this is.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// The peer's alert for [`ErrorKind::PeerAlert`], and otherwise the one that we answer with.
    pub fn alert(&self) -> Option<Alert> {
        self.0.alert
    }

    fn new(kind: ErrorKind, alert: Option<Alert>, message: Text, source: Option<Source>) -> Self {
        Self(Arc::new(Parts {
            kind,
            alert,
            message,
            source,
        }))
    }

    fn caused(kind: ErrorKind, alert: Option<Alert>, what: &str, cause: Source) -> Self {
        Self::new(kind, alert, format!("{what}: {cause}").into(), Some(cause))
    }

    pub(crate) fn fatal(kind: ErrorKind, alert: Alert, message: impl Into<Text>) -> Self {
        Self::new(kind, Some(alert), message.into(), None)
    }

    pub(crate) fn input(message: impl Into<Text>) -> Self {
        Self::new(ErrorKind::InvalidInput, None, message.into(), None)
    }

    pub(crate) fn identities(cause: sm_pki::Error) -> Self {
        let what = "the identities cannot be used";
        Self::caused(ErrorKind::InvalidInput, None, what, cause.into())
    }

    pub(crate) fn protocol(alert: Alert, message: impl Into<Text>) -> Self {
        Self::fatal(ErrorKind::Protocol, alert, message)
    }

    pub(crate) fn unexpected(message: impl Into<Text>) -> Self {
        Self::protocol(Alert::UNEXPECTED_MESSAGE, message)
    }

    pub(crate) fn illegal(message: impl Into<Text>) -> Self {
        Self::protocol(Alert::ILLEGAL_PARAMETER, message)
    }

    pub(crate) fn malformed(what: impl fmt::Display) -> Self {
        let message = format!("the peer's {what} is malformed");
        Self::protocol(Alert::DECODE_ERROR, message)
    }

    pub(crate) fn version([major, minor]: [u8; 2]) -> Self {
        let protocol = if major == 3 { "TLS" } else { "something else" };
        let message = format!("the peer speaks {protocol} (version {major}.{minor}), not TLCP");
        Self::fatal(ErrorKind::Incompatible, Alert::PROTOCOL_VERSION, message)
    }

    /// Refuses the peer's certificates, with the alert that suits `cause`.
    pub(crate) fn certificate(cause: Source) -> Self {
        use sm_pki::ErrorKind::*;
        let alert = match cause.downcast_ref().map(sm_pki::Error::kind) {
            Some(UnknownIssuer) => Alert::UNKNOWN_CA,
            Some(Expired | NotYetValid) => Alert::CERTIFICATE_EXPIRED,
            Some(Revoked) => Alert::CERTIFICATE_REVOKED,
            Some(RevocationUnknown) => Alert::CERTIFICATE_UNKNOWN,
            Some(Unsupported | KeyUsage | CriticalExtension) => Alert::UNSUPPORTED_CERTIFICATE,
            _ => Alert::BAD_CERTIFICATE,
        };
        let what = "the peer is not trusted";
        Self::caused(ErrorKind::Certificate, Some(alert), what, cause)
    }

    pub(crate) fn key(cause: sm_pki::Error) -> Self {
        let (alert, what) = (Some(Alert::INTERNAL_ERROR), "our private key failed");
        Self::caused(ErrorKind::Local, alert, what, cause.into())
    }

    pub(crate) fn rng() -> Self {
        let message = "the random number generator failed";
        Self::fatal(ErrorKind::Local, Alert::INTERNAL_ERROR, message)
    }

    pub(crate) fn peer_alert(alert: Alert) -> Self {
        let message = format!("the peer ended the connection with the alert {alert}");
        Self::fatal(ErrorKind::PeerAlert, alert, message)
    }

    pub(crate) fn truncated() -> Self {
        let message = "the connection ended without close_notify, so data may be missing";
        Self::new(ErrorKind::Truncated, None, message.into(), None)
    }

    pub(crate) fn hung_up() -> Self {
        let message = "the peer hung up during the handshake";
        Self::new(ErrorKind::Truncated, None, message.into(), None)
    }

    pub(crate) fn closed() -> Self {
        let message = "the connection is closed for writing";
        Self::new(ErrorKind::Closed, None, message.into(), None)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.message)
    }
}

impl std::error::Error for Error {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        Some(self.0.source.as_deref()?)
    }
}

impl From<Error> for io::Error {
    fn from(error: Error) -> Self {
        let kind = match error.kind() {
            ErrorKind::InvalidInput => io::ErrorKind::InvalidInput,
            ErrorKind::Truncated => io::ErrorKind::UnexpectedEof,
            ErrorKind::Closed => io::ErrorKind::BrokenPipe,
            ErrorKind::Local => io::ErrorKind::Other,
            _ => io::ErrorKind::InvalidData,
        };
        Self::new(kind, error)
    }
}
