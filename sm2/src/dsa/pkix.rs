//! What certificate and request builders ask of a signer and its signatures.

use super::{Signature, SigningKey, VerifyingKey};
use crate::pkcs8::{
    AlgorithmIdentifierRef, ObjectIdentifier,
    der::AnyRef,
    spki::{AssociatedAlgorithmIdentifier, SignatureAlgorithmIdentifier},
};
#[cfg(feature = "alloc")]
use crate::{
    PublicKey,
    pkcs8::{
        Document, EncodePublicKey,
        der::{self, asn1::BitString},
        spki::{self, SignatureBitStringEncoding},
    },
};

/// SM2-with-SM3 (GM/T 0006), with no parameters.
const SM2_WITH_SM3: AlgorithmIdentifierRef<'static> = AlgorithmIdentifierRef {
    oid: ObjectIdentifier::new_unwrap("1.2.156.10197.1.501"),
    parameters: None,
};

impl AssociatedAlgorithmIdentifier for Signature {
    type Params = AnyRef<'static>;
    const ALGORITHM_IDENTIFIER: AlgorithmIdentifierRef<'static> = SM2_WITH_SM3;
}

impl SignatureAlgorithmIdentifier for SigningKey {
    type Params = AnyRef<'static>;
    const SIGNATURE_ALGORITHM_IDENTIFIER: AlgorithmIdentifierRef<'static> = SM2_WITH_SM3;
}

impl SignatureAlgorithmIdentifier for VerifyingKey {
    type Params = AnyRef<'static>;
    const SIGNATURE_ALGORITHM_IDENTIFIER: AlgorithmIdentifierRef<'static> = SM2_WITH_SM3;
}

/// The bit string holds DER, which is what a certificate's reader expects.
#[cfg(feature = "alloc")]
impl SignatureBitStringEncoding for Signature {
    fn to_bitstring(&self) -> der::Result<BitString> {
        self.to_der().to_bitstring()
    }
}

#[cfg(feature = "alloc")]
impl SignatureBitStringEncoding for super::DerSignature {
    fn to_bitstring(&self) -> der::Result<BitString> {
        BitString::from_bytes(self.as_bytes())
    }
}

/// A SubjectPublicKeyInfo, which has no place for the ID.
#[cfg(feature = "alloc")]
impl EncodePublicKey for VerifyingKey {
    fn to_public_key_der(&self) -> spki::Result<Document> {
        PublicKey::from(self).to_public_key_der()
    }
}
