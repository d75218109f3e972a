//! Public keys: bare, in a SubjectPublicKeyInfo, or in a certificate or request.

use super::{
    curve, device,
    error::{self, Result},
    form::{Form, Item},
};
use crate::{AffinePoint, PublicKey};
use alloc::{collections::BTreeSet, vec::Vec};
use der::asn1::AnyRef;
use elliptic_curve::point::AffineCoordinates;
use sm_formats::asn1;

/// The one public key that a file is about, if it has any.
///
/// A certificate is passed over if its subject has issued another one in the file.
pub(super) fn only_key(items: &[Item]) -> Result<Option<PublicKey>> {
    let mut keys = Vec::new();
    let mut certificates = Vec::new();
    for Item { form, bytes } in items {
        match form {
            Form::Point => keys.push(read_point(bytes)?),
            Form::Spki => keys.push(read_spki(asn1::parse(bytes)?)?),
            Form::Request => match signed_fields(bytes)?[..] {
                [_version, _subject, spki, ..] => keys.push(read_spki(spki)?),
                _ => return Err(error::BAD_DER),
            },
            Form::Certificate => certificates.push(Certificate::read(bytes)?),
            _ => {}
        }
    }
    let issued = certificates.iter().filter(|c| c.issuer != c.subject);
    let issuers: BTreeSet<_> = issued.map(|c| c.issuer).collect();
    for leaf in certificates.iter().filter(|c| !issuers.contains(c.subject)) {
        keys.push(read_spki(leaf.spki)?);
    }
    keys.dedup();
    match keys[..] {
        [] if certificates.is_empty() => Ok(None),
        [key] => Ok(Some(key)),
        _ => Err(error::SEVERAL_PUBLIC),
    }
}

/// Reads a point in any of SEC1's forms, or as x ‖ y.
pub(super) fn read_point(bytes: &[u8]) -> Result<PublicKey> {
    let point = if bytes.len() == 64 {
        let mut tagged = [4; 65];
        tagged[1..].copy_from_slice(bytes);
        AffinePoint::from_sec1_vartime(&tagged)
    } else {
        AffinePoint::from_sec1_vartime(bytes)
    };
    let key = point.and_then(|point| PublicKey::from_affine(point).ok());
    key.ok_or(error::BAD_POINT)
}

/// Writes `key` as a hardware module's ECCPUBLICKEYBLOB (GM/T 0016) or ECCrefPublicKey (GM/T 0018).
pub fn write_device_public_key(key: &PublicKey) -> [u8; 132] {
    let (point, mut blob) = (key.as_affine(), [0; device::PUBLIC_KEY_LEN]);
    device::write_key(&[&point.x().0, &point.y().0], &mut blob);
    blob
}

pub(crate) fn read_spki(spki: AnyRef<'_>) -> Result<PublicKey> {
    let [algorithm, point] = asn1::exactly(spki)?;
    curve::check_algorithm(algorithm)?;
    read_point(asn1::bits(point)?)
}

struct Certificate<'a> {
    issuer: &'a [u8],
    subject: &'a [u8],
    spki: AnyRef<'a>,
}

impl<'a> Certificate<'a> {
    fn read(der: &'a [u8]) -> Result<Self> {
        let mut fields = &signed_fields(der)?[..];
        let _version = asn1::take_tagged(&mut fields, 0);
        let [_serial, _algorithm, issuer, _validity, subject, spki, ..] = *fields else {
            return Err(error::BAD_DER);
        };
        let [issuer, subject] = [issuer, subject].map(AnyRef::value);
        Ok(Self {
            issuer,
            subject,
            spki,
        })
    }
}

/// The fields that the signature of a certificate or request covers.
fn signed_fields(der: &[u8]) -> Result<Vec<AnyRef<'_>>> {
    let [signed, _algorithm, _signature] = asn1::exactly(asn1::parse(der)?)?;
    Ok(asn1::fields(signed)?)
}
