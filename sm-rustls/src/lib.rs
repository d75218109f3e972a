#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]

mod group;
mod hash;
mod hybrid;
mod record;
mod scheme;
mod sign;
mod spelling;
mod verify;

pub use scheme::{HANDSHAKE_ID, SM2SIG_SM3};
pub use sign::{certified_key, load_key};
pub use spelling::AnySm2Key;

use record::Aead;
use rustls::{
    CipherSuite, CipherSuiteCommon, SupportedCipherSuite, Tls13CipherSuite,
    client::KeyShareSelector,
    crypto::{CryptoProvider, GetRandomFailed, SecureRandom, SupportedKxGroup},
};
use shangmi_sm4::{Sm4Ccm, Sm4Gcm};

/// The provider for RFC 8998: both suites, GCM first, with [`SM2SIG_SM3`].
///
/// Its groups are [`CURVE_SM2`] and then [`CURVE_SM2_MLKEM768`]. So a server takes the hybrid from
/// any client that prefers it, and a client uses it if the server insists. For a client that
/// prefers it, see [`post_quantum_provider`].
///
/// Do not add another provider's algorithms to it. rustls picks the suite, the group and the
/// signature scheme independently, so it would pair SM4 with X25519 or ECDSA, which the RFC
/// forbids. To serve other clients too, choose a whole configuration for each ClientHello, as the
/// `dual_server` example does.
pub fn provider() -> CryptoProvider {
    CryptoProvider {
        cipher_suites: vec![TLS_SM4_GCM_SM3, TLS_SM4_CCM_SM3],
        kx_groups: vec![CURVE_SM2, CURVE_SM2_MLKEM768],
        signature_verification_algorithms: verify::ALGORITHMS,
        secure_random: &SystemRandom,
        key_provider: &sign::KeyLoader,
    }
}

/// [`provider`] with [`CURVE_SM2_MLKEM768`] first, and [`CURVE_SM2`] for peers that lack it.
///
/// A server of that kind must ask for a second hello, unless the client sends [`BOTH_KEY_SHARES`].
pub fn post_quantum_provider() -> CryptoProvider {
    CryptoProvider {
        kx_groups: vec![CURVE_SM2_MLKEM768, CURVE_SM2],
        ..provider()
    }
}

/// The suite 0x00c6: SM4-GCM, with SM3 for the transcript and the key schedule.
///
/// rustls updates a key before it has sealed 2²⁴ records.
pub static TLS_SM4_GCM_SM3: SupportedCipherSuite = SupportedCipherSuite::Tls13(&Tls13CipherSuite {
    common: CipherSuiteCommon {
        suite: CipherSuite::Unknown(0x00c6),
        hash_provider: &hash::Sm3Hash,
        // The birthday bound of any 128-bit block cipher: 2²⁴ full records take 2³⁴ blocks, which
        // gives a distinguisher an advantage of about (2³⁴)² / 2¹²⁸ = 2⁻⁶⁰.
        confidentiality_limit: 1 << 24,
    },
    hkdf_provider: &hash::Sm3Hkdf,
    aead_alg: &Aead::<Sm4Gcm>::NEW,
    quic: None,
});

/// The suite 0x00c7: SM4-CCM, with SM3 for the transcript and the key schedule.
///
/// rustls updates a key before it has sealed 2²³ records. CCM's MAC takes one block at a time, so
/// this suite is much slower than [`TLS_SM4_GCM_SM3`].
pub static TLS_SM4_CCM_SM3: SupportedCipherSuite = SupportedCipherSuite::Tls13(&Tls13CipherSuite {
    common: CipherSuiteCommon {
        suite: CipherSuite::Unknown(0x00c7),
        hash_provider: &hash::Sm3Hash,
        // Half of GCM's, because CCM calls the cipher twice for each block.
        confidentiality_limit: 1 << 23,
    },
    hkdf_provider: &hash::Sm3Hkdf,
    aead_alg: &Aead::<Sm4Ccm>::NEW,
    quic: None,
});

/// The group curveSM2 (41): ephemeral Diffie-Hellman on the SM2 curve.
pub static CURVE_SM2: &dyn SupportedKxGroup = &group::CurveSm2;

/// The group curveSM2MLKEM768 (0x11ee): [`CURVE_SM2`] together with ML-KEM-768.
///
/// Recorded traffic stays secret while either holds, so also from a later quantum computer. Each
/// side's hello grows by about 1.2 kB.
pub static CURVE_SM2_MLKEM768: &dyn SupportedKxGroup = &hybrid::CurveSm2MlKem768;

/// For `ClientConfig::kx_selector`: sends a share for each group, so that no server needs a second
/// hello. Under [`post_quantum_provider`] the two have one point, and cost no more than the hybrid.
///
/// rustls does this by itself only for the post-quantum groups that it knows.
pub static BOTH_KEY_SHARES: &dyn KeyShareSelector = &hybrid::EveryShare;

#[derive(Debug)]
struct SystemRandom;

impl SecureRandom for SystemRandom {
    fn fill(&self, buffer: &mut [u8]) -> Result<(), GetRandomFailed> {
        getrandom::fill(buffer).map_err(|_| GetRandomFailed)
    }
}
