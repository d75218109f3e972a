//! The signature scheme's code point and signer ID.

use rustls::SignatureScheme;

/// The signature scheme sm2sig_sm3 (0x0708).
pub const SM2SIG_SM3: SignatureScheme = SignatureScheme::Unknown(0x0708);

/// The signer's ID in a CertificateVerify message (RFC 8998, 3.2.1). A signer of your own, such as
/// one for a key in hardware, needs it for ZA. Certificates use SM2's default ID instead.
pub const HANDSHAKE_ID: &str = "TLSv1.3+GM+Cipher+Suite";
