//! The western algorithms, and the library that supplies each.

use crate::machine;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Western {
    Rsa,
    Ecdsa,
    Sha256,
    Sha3,
    /// Only in a process started with [`Western::WITHOUT_AES_INSTRUCTIONS`].
    AesSoftware,
    AesAwsLc,
    AesRustCrypto,
}

impl Western {
    /// The environment in which AWS-LC overlooks AES-NI and VAES, or Arm's AES instructions.
    pub(crate) const WITHOUT_AES_INSTRUCTIONS: [(&str, &str); 2] = [
        ("OPENSSL_ia32cap", "~0x200000000000000:~0x20000000000"),
        ("OPENSSL_armcap", "~0x4"),
    ];

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Rsa => "RSA-2048",
            Self::Ecdsa => "ECDSA P-256",
            Self::Sha256 => "SHA-256",
            Self::Sha3 => "SHA3-256",
            Self::AesSoftware => "AES-128",
            Self::AesAwsLc | Self::AesRustCrypto => "AES-128-NI",
        }
    }

    pub(crate) fn library(self) -> &'static str {
        if self == Self::AesRustCrypto {
            "RustCrypto"
        } else {
            "AWS-LC"
        }
    }

    pub(crate) fn runs_here(self) -> bool {
        !matches!(self, Self::AesAwsLc | Self::AesRustCrypto) || machine::has_aes()
    }
}
