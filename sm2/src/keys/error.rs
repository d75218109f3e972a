//! What can be wrong with a key file, and what to tell the user.

use core::fmt;
use der::asn1::ObjectIdentifier;

pub(super) type Result<T> = core::result::Result<T, Error>;

/// Why a key could not be read or written.
///
/// The message says what was found and what to do about it. It never quotes the key or password.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub struct Error {
    kind: ErrorKind,
    /// A `{}` in it stands for `detail`.
    message: &'static str,
    detail: Detail,
}

/// The sort of an [`Error`], for a program to act on.
#[derive(Clone, Copy, Debug, Eq, Hash, PartialEq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The data is in no known form, or is damaged.
    Malformed,
    /// The data is cut short.
    Truncated,
    /// The key is for another curve or algorithm.
    NotSm2,
    /// The data is sound but not what was asked for, such as a public key for a private one.
    WrongKind,
    /// The container or its encryption is not supported, and must be converted first.
    Unsupported,
    /// The key is encrypted, or is to be, and there is no password.
    PasswordNeeded,
    /// The password or the recipient's key is wrong, or the encrypted data was altered.
    Decryption,
    /// The private key is out of range, or the public key is not a point of the curve.
    InvalidKey,
    /// The private key does not belong to the public key or certificate.
    Mismatch,
    /// The file holds more than one key.
    SeveralKeys,
    /// The file's size or its count of iterations is out of bounds.
    Limit,
    /// The random source failed.
    Rng,
}

#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub(super) enum Detail {
    Name(&'static str),
    Oid(ObjectIdentifier),
    Count(usize),
    /// One of GM/T 0006's numbers for algorithms.
    Code(u32),
}

impl Error {
    /// The sort of error that this is.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    pub(super) fn with(self, detail: Detail) -> Self {
        Self { detail, ..self }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some((before, after)) = self.message.split_once("{}") else {
            return f.write_str(self.message);
        };
        match self.detail {
            Detail::Name(name) => write!(f, "{before}{name}{after}"),
            Detail::Oid(oid) => write!(f, "{before}OID {oid}{after}"),
            Detail::Count(count) => write!(f, "{before}{count}{after}"),
            Detail::Code(code) => write!(f, "{before}{code:#x}{after}"),
        }
    }
}

impl core::error::Error for Error {}

// For `?` in this crate. The support crate is no API, so nobody else has its errors.
impl From<sm_formats::Error> for Error {
    fn from(cause: sm_formats::Error) -> Self {
        match cause {
            sm_formats::Error::Empty => EMPTY,
            sm_formats::Error::NotEncoded => UNRECOGNIZED,
            sm_formats::Error::BadHex => BAD_HEX,
            sm_formats::Error::BadBase64 => BAD_BASE64,
            sm_formats::Error::NoBeginLine => NO_BEGIN_LINE,
            sm_formats::Error::NoEndLine => NO_END_LINE,
            sm_formats::Error::Cut => CUT,
            sm_formats::Error::BadDer => BAD_DER,
            sm_formats::Error::Unsupported(oid) => OTHER_ENCRYPTION.with(Detail::Oid(oid)),
            sm_formats::Error::Iterations => ITERATIONS,
            sm_formats::Error::Decryption => WRONG_PASSWORD,
        }
    }
}

macro_rules! errors {
    ($($name:ident: $kind:ident = $message:expr;)*) => {$(
        pub(super) const $name: Error =
            Error { kind: ErrorKind::$kind, message: $message, detail: Detail::Name("") };
    )*};
}

/// DES, RC2 and RC4 need the legacy provider.
macro_rules! convert_with_openssl {
    () => {
        "convert it with `openssl pkcs8 -topk8 -v2 sm4-cbc -provider default -provider legacy \
         -in old.pem -out new.pem`, from plain PEM or DER"
    };
}

errors! {
    EMPTY: Malformed = "the key file is empty";
    UNRECOGNIZED: Malformed = "no key found: expected PEM, DER, or nothing but base64 or hex";
    NO_KEY_BLOCK: WrongKind = "none of the PEM blocks is a key, a certificate or a request";
    BAD_BASE64: Malformed = "a PEM block is not valid base64: a character is wrong or missing";
    BAD_HEX: Malformed = "this looks like hex, but has a character that is not a hex digit";
    HEX_LENGTH: Malformed = "found {} hex digits, but a private key has 62 to 64 (or 00 and 64) \
        and a public key 66, 128 or 130: check for a cut or an addition";
    ENCODED_TWICE: Malformed = "this is text that was encoded again as base64 or hex: decode it once";
    BASE64_LENGTH: Malformed = "this base64 is about as long as a bare private key, \
        but has lost or gained a character";
    CUT_OR_UNPADDED: Malformed = "this base64 may be cut short: \
        if it is a whole private key of 32 bytes, end it with one `=`";
    DEVICE_OTHER: Malformed = "this looks like a device's structure (GM/T 0016 or 0018), \
        but is a ciphertext, is cut short, or lacks the 32 zero bytes before each number";
    BAD_DER: Malformed = "the ASN.1 structure is damaged, or is not that of a key";
    TRAILING_DATA: Malformed = "other data follows the DER structure: remove it";

    CUT: Truncated = "the data is cut short: copy the whole file again";
    NO_BEGIN_LINE: Truncated = "a PEM block's BEGIN line is cut off or damaged";
    NO_END_LINE: Truncated = "a PEM block's END line is cut off or damaged";

    OTHER_KEY: NotSm2 = "this key is for {}, not SM2";

    NOT_PRIVATE: WrongKind = "this is a public key, where a private key is needed";
    NOT_PUBLIC: WrongKind = "this is a private key, where a public key is needed: \
        keep it secret, and take the public key from `read_secret_key`'s result";
    NUMBER_NOT_POINT: WrongKind = "this is a private key or one coordinate, where a public key \
        is needed: that has 128 or 130 hex digits, or 66 that start with 02 or 03";
    ONLY_CERTIFICATE: WrongKind = "this is a certificate or request, which holds only a public \
        key, where a private key is needed";
    ONLY_PARAMETERS: WrongKind = "the file holds curve parameters but no key";
    ENVELOPE: WrongKind = "this is a private key in an envelope (GM/T 0009 or 0016): \
        call `open_envelope` with the recipient's private key";
    CFCA_ENVELOPE: WrongKind = "this is a private key as CFCA returns it, encrypted: \
        call `open_envelope` with the request's temporary private key";
    NOT_ENVELOPE: WrongKind = "this is not an enveloped key: call `{}`";
    TWO_INTEGERS: WrongKind = "this is a signature or an RSA public key, not an SM2 key";
    CIPHERTEXT: WrongKind = "this is an SM2 ciphertext, not a key";

    BARE_SCALAR: Unsupported = "found {} bytes with no structure: \
        if they are a private key, write them as hex";
    DECIMAL: Unsupported = "this looks like a number in decimal: \
        if it is a private key, write it as 64 hex digits";
    JWK: Unsupported = "this is a JWK: for an SM2 private key, pass only the value of `d`, \
        and for a public key the decoded bytes of `x` and then `y`";
    PKCS7: Unsupported = "this is a PKCS #7 (CMS) message or bundle: \
        `sm_pki::Certificate::read_all` gives any certificates in it";
    GM_PKCS7: Unsupported = "this is a PKCS #7 message or bundle under GM/T 0010's OIDs: \
        `sm_pki::Certificate::read_all` gives any certificates in it";
    PKCS12: Unsupported = "this is a PKCS #12 (PFX) file: open it with `sm_pki::Keystore::read`";
    CFCA_FILE: Unsupported = "this is CFCA's .sm2 file, a key and its certificate under a \
        password: open it with `sm_pki::Keystore::read`";
    LEGACY_ENCRYPTION: Unsupported =
        concat!("the key has legacy PEM encryption (DEK-Info): ", convert_with_openssl!());
    OPENSSL_ENCRYPTION: Unsupported = concat!(
        "the key's encryption uses {}, which is not supported: ", convert_with_openssl!());
    OTHER_ENCRYPTION: Unsupported = "the key's encryption uses {}, which is not supported: \
        have the program that wrote it use PBES2, with PBKDF2 and SM4-CBC or AES-CBC";
    ENVELOPE_CIPHER: Unsupported = "the envelope's cipher is {}: ask the sender for SM4-ECB";

    NO_PASSWORD: PasswordNeeded = "the key is encrypted: a password is needed";
    EMPTY_PASSWORD: PasswordNeeded = "an empty password would not protect the key";
    WRONG_PASSWORD: Decryption =
        "the password is wrong, or the encrypted key is damaged or is not an SM2 key";
    WRONG_RECIPIENT: Decryption = "the envelope is for another recipient, or is damaged";

    OUT_OF_RANGE: InvalidKey = "the private key is out of range: it must be from 1 to n - 2";
    BAD_POINT: InvalidKey = "the public key is not a point of the SM2 curve: \
        it is damaged, or is for another curve";

    DEVICE_PAIR: InvalidKey = "these two numbers of a device (GM/T 0016 or 0018) are not a point \
        of the SM2 curve: they are a signature, or a damaged public key";

    FOREIGN_HALF: Mismatch = "the public key stored with the private key does not match it";
    FOREIGN_CERTIFICATE: Mismatch =
        "the file's certificate or public key does not match its private key";
    UNEXPECTED_KEY: Mismatch = "the private key does not match the expected public key: \
        it is another key, or has lost digits";

    SEVERAL_PRIVATE: SeveralKeys = "the file holds more than one private key: keep only one";
    SEVERAL_PUBLIC: SeveralKeys = "the file holds certificates or public keys for more than one \
        key: keep only one, with its issuers";

    TOO_LARGE: Limit = "the key file is larger than the limit of 1 MiB";
    ITERATIONS: Limit = "the count of PBKDF2 iterations is outside the limits of 1 and 10,000,000";

    RNG: Rng = "the random number generator failed or is stuck";
}
