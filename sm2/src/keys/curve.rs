//! The ways in which a key says that it is for SM2.

use super::error::{self, Detail, Error, Result};
use crate::{
    AffinePoint, Sm2, U256,
    curve::params::{A_BYTES, B_BYTES},
    pkcs8::AssociatedOid,
};
use der::{
    Tag, Tagged,
    asn1::{AnyRef, ObjectIdentifier},
};
use elliptic_curve::Curve;
use sm_formats::{asn1, oid::oid};

const PRIME_FIELD: ObjectIdentifier = oid("1.2.840.10045.1.1");

/// p = a + 3, since a = −3.
const P_BYTES: [u8; 32] = {
    let mut p = A_BYTES;
    p[31] += 3;
    p
};

const P256_ORDER: U256 =
    U256::from_be_hex("ffffffff00000000ffffffffffffffffbce6faada7179e84f3b9cac2fc632551");

/// The curves and algorithms that are likeliest to be sent by mistake.
const OTHERS: [(ObjectIdentifier, &str); 10] = [
    (oid("1.2.840.10045.3.1.7"), "P-256"),
    (oid("1.3.132.0.34"), "P-384"),
    (oid("1.3.132.0.35"), "P-521"),
    (oid("1.3.132.0.10"), "secp256k1"),
    (oid("1.2.840.113549.1.1.1"), "RSA"),
    (oid("1.2.840.113549.1.1.10"), "RSA-PSS"),
    (oid("1.2.840.10040.4.1"), "DSA"),
    (oid("1.3.101.110"), "X25519"),
    (oid("1.3.101.112"), "Ed25519"),
    (oid("1.2.156.10197.1.302"), "SM9"),
];

/// Checks the AlgorithmIdentifier of a private or public key.
pub(super) fn check_algorithm(field: AnyRef<'_>) -> Result<()> {
    let (algorithm, parameters) = asn1::algorithm(field)?;
    // GM/T 0006 puts signing, key exchange and encryption just below the curve's OID.
    let is_sm2 = algorithm == Sm2::OID || algorithm.parent() == Some(Sm2::OID);
    if is_sm2 && parameters.is_null() {
        Ok(())
    } else if is_sm2 || algorithm == elliptic_curve::ALGORITHM_OID {
        check_parameters(parameters)
    } else {
        Err(other_key(algorithm))
    }
}

/// Checks ECParameters (SEC1, C.2).
pub(super) fn check_parameters(parameters: AnyRef<'_>) -> Result<()> {
    match parameters.tag() {
        Tag::Sequence => check_explicit(parameters),
        Tag::Null => Err(error::OTHER_KEY.with(Detail::Name("a curve that it does not name"))),
        _ => match asn1::decode(parameters)? {
            curve if curve == Sm2::OID => Ok(()),
            curve => Err(other_key(curve)),
        },
    }
}

/// Every parameter counts: with a generator of its choice, anyone can own a given public key.
fn check_explicit(domain: AnyRef<'_>) -> Result<()> {
    let domain = asn1::fields(domain)?;
    let [_version, field, curve, base, order, ref cofactor @ ..] = domain[..] else {
        return Err(error::BAD_DER);
    };
    let (field_type, prime) = asn1::algorithm(field)?;
    let [a, b, ..] = asn1::fields(curve)?[..] else {
        return Err(error::BAD_DER);
    };
    let is_sm2 = field_type == PRIME_FIELD
        && equals(prime, &P_BYTES)
        && equals(a, &A_BYTES)
        && equals(b, &B_BYTES)
        && AffinePoint::from_sec1_vartime(asn1::octets(base)?) == Some(AffinePoint::GENERATOR)
        && equals(order, &Sm2::ORDER.to_be_bytes())
        && cofactor.first().is_none_or(|&h| equals(h, &[1]));
    let name = match is_sm2 {
        true => return Ok(()),
        false if equals(order, &P256_ORDER.to_be_bytes()) => "P-256",
        false => "another curve, given by explicit parameters",
    };
    Err(error::OTHER_KEY.with(Detail::Name(name)))
}

/// Whether `field` holds the number `expected`, with or without a sign byte.
fn equals(field: AnyRef<'_>, expected: &[u8]) -> bool {
    matches!(field.value().strip_suffix(expected), Some([] | [0]))
}

fn other_key(oid: ObjectIdentifier) -> Error {
    let known = OTHERS.iter().find(|(other, _)| *other == oid);
    error::OTHER_KEY.with(known.map_or(Detail::Oid(oid), |&(_, name)| Detail::Name(name)))
}
