//! SM2 verification, in the shape that rustls's stock certificate verifiers take.

use crate::{HANDSHAKE_ID, SM2SIG_SM3};
use rustls::{
    crypto::WebPkiSupportedAlgorithms,
    pki_types::{AlgorithmIdentifier, InvalidSignature, SignatureVerificationAlgorithm},
};
use shangmi_sm2::{
    DEFAULT_ID,
    dsa::{Signature, VerifyingKey, signature::Verifier},
};

/// rustls checks certificates and revocation lists with `all`, and CertificateVerify with
/// `mapping`. That is how each gets its own ID, and neither accepts the other's.
pub(crate) static ALGORITHMS: WebPkiSupportedAlgorithms = WebPkiSupportedAlgorithms {
    all: &[
        &Sm2WithSm3::new(DEFAULT_ID, SM2_WITH_SM3),
        &Sm2WithSm3::new(DEFAULT_ID, SM2_WITH_SM3_AND_NULL),
    ],
    mapping: &[(SM2SIG_SM3, &[&Sm2WithSm3::new(HANDSHAKE_ID, SM2_WITH_SM3)])],
};

// The contents of AlgorithmIdentifiers, in DER. They are compared byte for byte.

/// id-ecPublicKey (1.2.840.10045.2.1) on the SM2 curve (1.2.156.10197.1.301).
const SM2_KEY: &[u8] =
    b"\x06\x07\x2a\x86\x48\xce\x3d\x02\x01\x06\x08\x2a\x81\x1c\xcf\x55\x01\x82\x2d";
/// SM2-with-SM3 (1.2.156.10197.1.501).
const SM2_WITH_SM3: &[u8] = b"\x06\x08\x2a\x81\x1c\xcf\x55\x01\x83\x75";
/// The same with NULL parameters, as some issuers write it.
const SM2_WITH_SM3_AND_NULL: &[u8] = b"\x06\x08\x2a\x81\x1c\xcf\x55\x01\x83\x75\x05\x00";

#[derive(Debug)]
struct Sm2WithSm3 {
    signer_id: &'static str,
    algorithm: AlgorithmIdentifier,
}

impl Sm2WithSm3 {
    const fn new(signer_id: &'static str, algorithm: &'static [u8]) -> Self {
        Self {
            signer_id,
            algorithm: AlgorithmIdentifier::from_slice(algorithm),
        }
    }
}

impl SignatureVerificationAlgorithm for Sm2WithSm3 {
    fn verify_signature(
        &self,
        public_key: &[u8],
        message: &[u8],
        signature: &[u8],
    ) -> Result<(), InvalidSignature> {
        VerifyingKey::from_sec1_bytes(self.signer_id, public_key)
            .and_then(|key| key.verify(message, &Signature::from_der(signature)?))
            .map_err(|_| InvalidSignature)
    }

    fn public_key_alg_id(&self) -> AlgorithmIdentifier {
        AlgorithmIdentifier::from_slice(SM2_KEY)
    }

    fn signature_alg_id(&self) -> AlgorithmIdentifier {
        self.algorithm
    }
}
