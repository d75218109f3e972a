//! The crate's one error type.

use shangmi_sm2::{exchange, keys, x509};
use std::{borrow::Cow, fmt, io, sync::Arc};

pub(crate) type Result<T> = std::result::Result<T, Error>;

type Source = dyn std::error::Error + Send + Sync;

/// Why a call failed. The message names the cause and the certificate concerned, on one line, and
/// text from a file is escaped in it.
#[derive(Clone, Debug)]
pub struct Error {
    kind: ErrorKind,
    message: Cow<'static, str>,
    source: Option<Arc<Source>>,
}

/// The sorts of [`Error`].
#[derive(Clone, Copy, Debug, Eq, Hash, PartialEq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The data is cut short, or is not laid out as its format says.
    Malformed,
    /// The data is sound but is not what the call takes, such as a CRL for a certificate.
    WrongKind,
    /// An algorithm or a feature of the format is not supported.
    Unsupported,
    /// A size, a depth or a count is past its limit.
    Limit,
    /// An argument cannot be used.
    InvalidInput,

    /// The file is protected, and no password was given.
    PasswordNeeded,
    /// The password does not open the file. The message says if damage could be the cause too.
    WrongPassword,
    /// The password is right, and the file was altered.
    Damaged,
    /// A private key has no certificate, or is not the key of the one given.
    KeyMismatch,
    /// Several certificates or identities would do, and the caller must choose.
    Ambiguous,

    /// The envelope is addressed to none of the identities.
    NotRecipient,
    /// The envelope does not open. No more is told, on purpose.
    Decryption,
    /// A signature does not verify, or a message has none.
    BadSignature,
    /// A signer's certificate is neither in the message nor among those given.
    UnknownSigner,

    /// No path leads from the certificate to a trusted root.
    UnknownIssuer,
    /// A certificate has expired.
    Expired,
    /// A certificate is not valid yet.
    NotYetValid,
    /// A certificate is revoked.
    Revoked,
    /// No current and authentic CRL covers a certificate.
    RevocationUnknown,
    /// An issuer is not a CA.
    NotCa,
    /// A CA has more CAs below it than it allows.
    PathLength,
    /// A certificate has a name that a CA above it may not certify.
    NameConstraint,
    /// A certificate's key usage, or its extended key usage, does not allow this use.
    KeyUsage,
    /// A certificate has a critical extension that is not understood.
    CriticalExtension,
    /// The certificate is not for this host.
    WrongHost,

    /// Detached content could not be read. `source()` is the [`io::Error`].
    Io,
    /// A [`PrivateKey`](crate::PrivateKey) failed. `source()` is its own error.
    Device,
    /// The system's random number generator failed.
    Rng,
}

impl Error {
    /// The error for a [`PrivateKey`](crate::PrivateKey) to return when its device fails.
    pub fn device(cause: impl Into<Box<dyn std::error::Error + Send + Sync>>) -> Self {
        Self::caused(ErrorKind::Device, "the key's device failed", cause.into())
    }

    /// The sort of error that this is.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    pub(crate) fn io(cause: io::Error) -> Self {
        Self::caused(ErrorKind::Io, "the content cannot be read", cause.into())
    }

    pub(crate) fn rng() -> Self {
        ErrorKind::Rng.because("the random number generator failed")
    }

    pub(crate) fn long_id() -> Self {
        ErrorKind::InvalidInput.because("the ID is longer than 8191 bytes")
    }

    pub(crate) fn key(cause: keys::Error) -> Self {
        let kind = match cause.kind() {
            keys::ErrorKind::NotSm2 | keys::ErrorKind::Unsupported => ErrorKind::Unsupported,
            keys::ErrorKind::WrongKind => ErrorKind::WrongKind,
            keys::ErrorKind::PasswordNeeded => ErrorKind::PasswordNeeded,
            keys::ErrorKind::Decryption => ErrorKind::WrongPassword,
            keys::ErrorKind::Mismatch => ErrorKind::KeyMismatch,
            keys::ErrorKind::SeveralKeys => ErrorKind::Ambiguous,
            keys::ErrorKind::Limit => ErrorKind::Limit,
            keys::ErrorKind::Rng => ErrorKind::Rng,
            _ => ErrorKind::Malformed,
        };
        kind.because(cause.to_string())
    }

    pub(crate) fn exchange(cause: exchange::Error) -> Self {
        let kind = match cause {
            exchange::Error::Rng => ErrorKind::Rng,
            _ => ErrorKind::InvalidInput,
        };
        kind.because(cause.to_string())
    }

    pub(crate) fn format(cause: sm_formats::Error) -> Self {
        let kind = match cause {
            sm_formats::Error::Unsupported(_) => ErrorKind::Unsupported,
            sm_formats::Error::Iterations => ErrorKind::Limit,
            sm_formats::Error::Decryption => ErrorKind::WrongPassword,
            _ => ErrorKind::Malformed,
        };
        kind.because(cause.to_string())
    }

    /// Says what the error is about.
    pub(crate) fn about(self, subject: impl fmt::Display) -> Self {
        let message = format!("{subject}: {}", self.message).into();
        Self { message, ..self }
    }

    fn caused(kind: ErrorKind, what: &str, cause: Box<Source>) -> Self {
        Self {
            kind,
            message: format!("{what}: {cause}").into(),
            source: Some(cause.into()),
        }
    }
}

impl ErrorKind {
    pub(crate) fn of_signature(cause: x509::Error) -> Self {
        match cause {
            x509::Error::OtherAlgorithm => Self::Unsupported,
            x509::Error::IdTooLong => Self::InvalidInput,
            _ => Self::BadSignature,
        }
    }

    pub(crate) fn because(self, message: impl Into<Cow<'static, str>>) -> Error {
        Error {
            kind: self,
            message: message.into(),
            source: None,
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        Some(self.source.as_deref()?)
    }
}

/// Our decoders' fault for what may come only once. `der` itself raises it in none of our types.
pub(crate) const REPEATED: der::ErrorKind = der::ErrorKind::SetOrdering;

/// Turns the errors of `der` into ours.
pub(crate) trait Context<T> {
    /// For a failure to decode `what`.
    fn reading(self, what: &str) -> Result<T>;

    /// For a failure to encode, which only a length of 4 GiB causes.
    fn writing(self) -> Result<T>;
}

impl<T> Context<T> for der::Result<T> {
    fn reading(self, what: &str) -> Result<T> {
        self.map_err(|cause| match cause.kind() {
            der::ErrorKind::NestingDepth => ErrorKind::Limit.because(format!(
                "{what} is nested deeper than the limit of 32 levels"
            )),
            der::ErrorKind::Incomplete { .. } => {
                ErrorKind::Malformed.because(format!("{what} is cut short, or is damaged"))
            }
            REPEATED => {
                ErrorKind::Malformed.because(format!("{what} repeats an extension or attribute"))
            }
            cause => ErrorKind::Malformed.because(format!("{what} is damaged: {cause}")),
        })
    }

    fn writing(self) -> Result<T> {
        self.map_err(|_| ErrorKind::Limit.because("the data is too large to encode"))
    }
}
