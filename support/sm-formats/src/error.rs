//! What can be wrong below the level of keys and certificates.

use core::fmt;
use der::asn1::ObjectIdentifier;

/// The result of every call here that can fail.
pub type Result<T> = core::result::Result<T, Error>;

/// Why bytes could not be read. It holds nothing secret.
///
/// The crates that use this one turn it into errors of their own, which say what was expected.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum Error {
    /// There is nothing but blanks.
    Empty,
    /// The text is neither PEM, hex nor base64.
    NotEncoded,
    /// The text would be hex but for a few characters.
    BadHex,
    /// The body of a PEM block is not base64.
    BadBase64,
    /// A PEM block's first line is missing or damaged.
    NoBeginLine,
    /// A PEM block's last line is missing or damaged.
    NoEndLine,
    /// An ASN.1 element is longer than the data.
    Cut,
    /// The ASN.1 is not DER, or not the structure expected.
    BadDer,
    /// The scheme, cipher or hash with this OID is not implemented.
    Unsupported(ObjectIdentifier),
    /// A count of iterations is zero, or more than is left of the budget.
    Iterations,
    /// The padding or tag is wrong, so the password is, or the data was altered.
    Decryption,
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Empty => "the file is empty",
            Self::NotEncoded => "expected PEM, DER, or nothing but base64 or hex",
            Self::BadHex => "this looks like hex, but has a character that is not a hex digit",
            Self::BadBase64 => "a PEM block is not valid base64: a character is wrong or missing",
            Self::NoBeginLine => "a PEM block's BEGIN line is cut off or damaged",
            Self::NoEndLine => "a PEM block's END line is cut off or damaged",
            Self::Cut => "the data is cut short: copy the whole file again",
            Self::BadDer => "the ASN.1 structure is damaged, or is not the one expected",
            Self::Unsupported(oid) => {
                return write!(f, "the encryption uses OID {oid}, which is not supported");
            }
            Self::Iterations => {
                "the rounds of key derivation must add up to between 1 and 10,000,000"
            }
            Self::Decryption => "the password is wrong, or the encrypted data is damaged",
        })
    }
}

impl core::error::Error for Error {}
