//! SM2 verification, in the shape that rustls's stock certificate verifiers take.

use crate::scheme::{HANDSHAKE_ID, SM2SIG_SM3};
use rustls::{
    CertificateError, Error, SignatureScheme,
    client::danger::HandshakeSignatureValid,
    crypto::WebPkiSupportedAlgorithms,
    pki_types::{AlgorithmIdentifier, InvalidSignature, SignatureVerificationAlgorithm},
};
use shangmi_sm2::{
    DEFAULT_ID,
    dsa::{Signature, VerifyingKey, signature::Verifier},
};

type Mapping = [(
    SignatureScheme,
    &'static [&'static dyn SignatureVerificationAlgorithm],
); 1];

/// Builds the tables from the places of [`KEYS`], since rustls wants a `&'static` for each pairing.
macro_rules! tables {
    ($($key:literal)*) => {
        /// rustls checks certificates and revocation lists with `all`, and CertificateVerify with
        /// `mapping`. That is how each gets its own ID, and neither accepts the other's.
        pub(crate) static ALGORITHMS: WebPkiSupportedAlgorithms = WebPkiSupportedAlgorithms {
            all: &[$(&Sm2WithSm3::new(DEFAULT_ID, $key, 0), &Sm2WithSm3::new(DEFAULT_ID, $key, 1)),*],
            mapping: &MAPPINGS[0],
        };

        static MAPPINGS: [Mapping; KEYS.len()] =
            [$([(SM2SIG_SM3, &[&Sm2WithSm3::new(HANDSHAKE_ID, $key, 0)])]),*];
    };
}

tables!(0 1 2 3 4 5 6);

type Verdict = Result<HandshakeSignatureValid, Error>;

/// `verdict` on a CertificateVerify message, unless it is that the leaf's key is unknown and `check`
/// knows it as one of [`KEYS`]. In TLS 1.3, rustls tries only the first algorithm of a mapping.
pub(crate) fn or_other_spelling(
    verdict: Verdict,
    check: impl Fn(&WebPkiSupportedAlgorithms) -> Verdict,
) -> Verdict {
    use CertificateError::UnsupportedSignatureAlgorithmForPublicKeyContext as OtherKey;

    let fits = |verdict: &_| !matches!(verdict, Err(Error::InvalidCertificate(OtherKey { .. })));
    if fits(&verdict) {
        return verdict;
    }
    MAPPINGS
        .iter()
        .map(|mapping| check(&WebPkiSupportedAlgorithms { all: &[], mapping }))
        .find(fits)
        .unwrap_or(verdict)
}

// The contents of AlgorithmIdentifiers, in DER. They are compared byte for byte.

/// The ways to name a key that signs with SM2, the standard one first.
const KEYS: [&[u8]; 7] = [
    // id-ecPublicKey (1.2.840.10045.2.1) on the SM2 curve (1.2.156.10197.1.301).
    b"\x06\x07\x2a\x86\x48\xce\x3d\x02\x01\x06\x08\x2a\x81\x1c\xcf\x55\x01\x82\x2d",
    // The curve's own OID, with the curve, NULL or nothing as its parameters.
    b"\x06\x08\x2a\x81\x1c\xcf\x55\x01\x82\x2d\x06\x08\x2a\x81\x1c\xcf\x55\x01\x82\x2d",
    b"\x06\x08\x2a\x81\x1c\xcf\x55\x01\x82\x2d\x05\x00",
    b"\x06\x08\x2a\x81\x1c\xcf\x55\x01\x82\x2d",
    // SM2 signatures (1.2.156.10197.1.301.1), likewise.
    b"\x06\x09\x2a\x81\x1c\xcf\x55\x01\x82\x2d\x01\x06\x08\x2a\x81\x1c\xcf\x55\x01\x82\x2d",
    b"\x06\x09\x2a\x81\x1c\xcf\x55\x01\x82\x2d\x01\x05\x00",
    b"\x06\x09\x2a\x81\x1c\xcf\x55\x01\x82\x2d\x01",
];

/// SM2-with-SM3 (1.2.156.10197.1.501), with no parameters and, as some issuers write it, with NULL.
const SIGNATURES: [&[u8]; 2] = [
    b"\x06\x08\x2a\x81\x1c\xcf\x55\x01\x83\x75",
    b"\x06\x08\x2a\x81\x1c\xcf\x55\x01\x83\x75\x05\x00",
];

#[derive(Debug)]
struct Sm2WithSm3 {
    signer_id: &'static str,
    key: &'static [u8],
    signature: &'static [u8],
}

impl Sm2WithSm3 {
    const fn new(signer_id: &'static str, key: usize, signature: usize) -> Self {
        Self {
            signer_id,
            key: KEYS[key],
            signature: SIGNATURES[signature],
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
        // RFC 5480, 2.2: a key is compressed or uncompressed. `from_sec1_bytes` also takes x alone.
        if !matches!(public_key, [2..=4, ..]) {
            return Err(InvalidSignature);
        }
        VerifyingKey::from_sec1_bytes(self.signer_id, public_key)
            .and_then(|key| key.verify(message, &Signature::from_der(signature)?))
            .map_err(|_| InvalidSignature)
    }

    fn public_key_alg_id(&self) -> AlgorithmIdentifier {
        AlgorithmIdentifier::from_slice(self.key)
    }

    fn signature_alg_id(&self) -> AlgorithmIdentifier {
        AlgorithmIdentifier::from_slice(self.signature)
    }
}
