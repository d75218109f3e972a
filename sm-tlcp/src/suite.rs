//! The cipher suites (6.4.5.2.1).

use std::fmt;

/// A cipher suite. `Display` gives the standard's name for it, such as `ECC_SM4_GCM_SM3`.
///
/// Under ECC the client encrypts a secret to the server's encryption key, so there is **no forward
/// secrecy**. ECDHE has it, and needs a client with both certificates and a server that asks for
/// them.
#[derive(Clone, Copy, Debug, Eq, Hash, PartialEq)]
#[non_exhaustive]
pub enum Suite {
    /// `ECDHE_SM4_GCM_SM3`.
    EcdheGcm,
    /// `ECDHE_SM4_CBC_SM3`.
    EcdheCbc,
    /// `ECC_SM4_GCM_SM3`.
    EccGcm,
    /// `ECC_SM4_CBC_SM3`, the one that every gateway has.
    EccCbc,
}

impl Suite {
    /// Every suite, in a client's default order of preference.
    pub const ALL: &[Self] = &[Self::EcdheGcm, Self::EcdheCbc, Self::EccGcm, Self::EccCbc];

    /// Its number on the wire.
    pub fn code(self) -> u16 {
        match self {
            Self::EcdheGcm => 0xe051,
            Self::EcdheCbc => 0xe011,
            Self::EccGcm => 0xe053,
            Self::EccCbc => 0xe013,
        }
    }

    /// Whether recorded traffic stays secret if the long-term keys are lost: so under ECDHE.
    pub fn has_forward_secrecy(self) -> bool {
        self.exchange() == Exchange::Ecdhe
    }

    pub(crate) fn exchange(self) -> Exchange {
        match self {
            Self::EcdheGcm | Self::EcdheCbc => Exchange::Ecdhe,
            Self::EccGcm | Self::EccCbc => Exchange::Ecc,
        }
    }

    pub(crate) fn mode(self) -> Mode {
        match self {
            Self::EcdheGcm | Self::EccGcm => Mode::Gcm,
            Self::EcdheCbc | Self::EccCbc => Mode::Cbc,
        }
    }
}

/// How the premaster secret comes about.
#[derive(Clone, Copy, Eq, PartialEq)]
pub(crate) enum Exchange {
    Ecc,
    Ecdhe,
}

/// How records are protected.
#[derive(Clone, Copy)]
pub(crate) enum Mode {
    Gcm,
    Cbc,
}

impl fmt::Display for Suite {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::EcdheGcm => "ECDHE_SM4_GCM_SM3",
            Self::EcdheCbc => "ECDHE_SM4_CBC_SM3",
            Self::EccGcm => "ECC_SM4_GCM_SM3",
            Self::EccCbc => "ECC_SM4_CBC_SM3",
        })
    }
}
