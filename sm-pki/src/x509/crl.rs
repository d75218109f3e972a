//! Certificate revocation lists (RFC 5280, 5).

use super::{certificate::Certificate, extensions::GeneralName, name::Name};
use crate::{
    error::{Context, ErrorKind, Result},
    file::{self, Form},
    key, limits,
    schema::{
        self, Any, Integer, Seq,
        cms::SignedData,
        is_true, oid,
        x509::{CrlEntry, Extension, IssuingDistributionPoint, Signed, TbsCrl},
    },
};
use der::{Decode, Encode, Tag, Tagged};
use hashbrown::HashTable;
use shangmi_sm2::{
    PublicKey,
    dsa::{Signature, signature::Verifier},
};
use std::{
    fmt,
    hash::{BuildHasher, RandomState},
    sync::{Arc, OnceLock},
    time::SystemTime,
};

/// A certificate revocation list, as it was received. A clone shares it.
///
/// Reading one checks only its form. [`Trust::with_crls`](crate::Trust::with_crls) puts it to use:
/// its signature is then checked once, and each look-up takes constant time.
#[derive(Clone)]
pub struct Crl(Arc<Parts>);

struct Parts {
    der: Vec<u8>,
    issuer: Name,
    this_update: SystemTime,
    next_update: Option<SystemTime>,
    scope: Scope,
    index: Index,
    /// ZA of the key and ID under which the signature has verified.
    signer: OnceLock<[u8; 32]>,
}

/// Which of its issuer's certificates a CRL speaks for.
#[derive(Default)]
struct Scope {
    only_users: bool,
    only_cas: bool,
    /// The distribution point of a CRL that is one part of many. It is kept encoded, because its
    /// names can take 16 times that room.
    point: Option<Vec<u8>>,
    /// Why it speaks for none.
    unusable: Option<String>,
}

/// Where each entry starts in the CRL, by its serial number.
struct Index {
    offsets: HashTable<u32>,
    hasher: RandomState,
}

impl Crl {
    /// Reads every CRL of a file, which may be DER, PEM, base64 or hex, or a PKCS #7 bundle.
    ///
    /// # Errors
    ///
    /// If the file holds no CRL, is damaged, or is larger than 64 MiB.
    pub fn read_all(file: &[u8]) -> Result<Vec<Self>> {
        limits::check_size("the CRL file", file.len(), limits::CRL)?;
        let objects = file::read(file)?;
        let lacking = file::lacks(&objects, "a CRL");
        let mut all = Vec::new();
        for object in objects {
            match object.form {
                Form::Crl => all.push(Self::from_der(object.into_vec())?),
                Form::Signed => all.extend(Self::in_message(
                    file::message::<SignedData<'_>>(&object)?.crls,
                )?),
                _ => {}
            }
            limits::check_count(all.len())?;
        }
        if all.is_empty() {
            Err(lacking)
        } else {
            Ok(all)
        }
    }

    /// Reads exactly one CRL in DER. Given a `Vec`, it makes no copy.
    ///
    /// # Errors
    ///
    /// If `der` is anything else, or is larger than 64 MiB.
    pub fn from_der(der: impl Into<Vec<u8>>) -> Result<Self> {
        let der = der.into();
        limits::check_size("the CRL", der.len(), limits::CRL)?;
        Self::new(der).reading("the CRL")
    }

    pub(crate) fn in_message(field: Option<schema::Field1<'_>>) -> Result<Vec<Self>> {
        let list = field.map_or(&[][..], |field| field.value);
        limits::check_size("the message's list of CRLs", list.len(), limits::CRL)?;
        let mut all = Vec::new();
        for item in schema::items::<Any<'_>>(list) {
            let item = item.reading("the message")?;
            // The other choice is an OCSP response.
            if item.tag() == Tag::Sequence {
                limits::check_count(all.len() + 1)?;
                all.push(Self::from_der(item.received)?);
            }
        }
        Ok(all)
    }

    fn new(der: Vec<u8>) -> der::Result<Self> {
        let body: TbsCrl<'_> = schema::decode::<Signed<'_>>(&der)?.body.parse()?;
        let mut scope = Scope::default();
        if let Some(extensions) = body.extensions {
            scope.add(extensions.inner()?)?;
        }
        let index = Index::new(&der, body.entries.unwrap_or(Seq::new(&[])), &mut scope)?;
        Ok(Self(Arc::new(Parts {
            issuer: Name::new(body.issuer),
            this_update: body.this_update.into(),
            next_update: body.next_update.map(Into::into),
            scope,
            index,
            signer: OnceLock::new(),
            der,
        })))
    }

    /// The bytes that were received.
    pub fn as_der(&self) -> &[u8] {
        &self.0.der
    }

    /// The same as a PEM block.
    pub fn to_pem(&self) -> String {
        file::pem("X509 CRL", self.as_der())
    }

    /// The CA whose certificates it lists.
    pub fn issuer(&self) -> &Name {
        &self.0.issuer
    }

    /// When it was issued.
    pub fn this_update(&self) -> SystemTime {
        self.0.this_update
    }

    /// When it goes stale, if it says.
    pub fn next_update(&self) -> Option<SystemTime> {
        self.0.next_update
    }

    /// How many serial numbers it lists.
    pub fn revoked_count(&self) -> usize {
        self.0.index.offsets.len()
    }

    /// When `certificate`, which must be from this issuer, was revoked.
    pub(crate) fn revocation_time(&self, certificate: &Certificate) -> Option<SystemTime> {
        let (der, Index { offsets, hasher }) = (self.as_der(), &self.0.index);
        let serial = certificate.serial();
        let offset = offsets.find(hasher.hash_one(serial), |&at| serial_at(der, at) == serial)?;
        let entry = schema::items::<CrlEntry<'_>>(&der[*offset as usize..]).next()?;
        Some(entry.ok()?.time.into())
    }

    /// Why this CRL of its issuer says nothing about `certificate`, if that is so.
    pub(crate) fn disclaimer(&self, certificate: &Certificate) -> Option<&str> {
        let scope = &self.0.scope;
        let own_points = &certificate.extensions().crl_points;
        let is_elsewhere = |point: &Vec<u8>| {
            let names = GeneralName::of_point(schema::Field0::new(point)).unwrap_or_default();
            !names.iter().any(|name| own_points.contains(name))
        };
        if let Some(reason) = &scope.unusable {
            Some(reason)
        } else if scope.only_users && certificate.is_ca() {
            Some("does not list CAs")
        } else if scope.only_cas && !certificate.is_ca() {
            Some("lists only CAs")
        } else {
            let is_other = scope.point.as_ref().is_some_and(is_elsewhere);
            is_other.then_some("is for another distribution point")
        }
    }

    /// Checks the signature over the bytes received. `spend` is called if that takes any work.
    pub(crate) fn is_signed_by(
        &self,
        key: PublicKey,
        id: &[u8],
        spend: impl FnOnce() -> Result<()>,
    ) -> Result<bool> {
        let key = key::verifying_key(key, id)?;
        if self.0.signer.get() == Some(&key.za()) {
            return Ok(true);
        }
        spend()?;
        let signed = Signed::from_ber(self.as_der()).reading("the CRL")?;
        let body: TbsCrl<'_> = signed.body.parse().reading("the CRL")?;
        body.algorithm
            .expect("CRL's signature algorithm", &[oid::SM2_WITH_SM3])?;
        if signed.algorithm.to_der() != body.algorithm.to_der() {
            return Err(ErrorKind::Malformed.because("the CRL names two signature algorithms"));
        }
        let signature = signed.signature.as_bytes().map(Signature::from_der_lenient);
        let is_valid = signature
            .and_then(|signature| key.verify(signed.body.received, &signature.ok()?).ok())
            .is_some();
        if is_valid {
            self.0.signer.get_or_init(|| key.za());
        }
        Ok(is_valid)
    }
}

impl Scope {
    /// Takes in the extensions of the CRL or of an entry.
    fn add(&mut self, extensions: Seq<'_>) -> der::Result<()> {
        for extension in extensions.items::<Extension<'_>>() {
            let Extension {
                oid,
                critical,
                value,
            } = extension?;
            if oid.is(oid::ISSUING_POINT) && value.value.len() <= limits::NAME {
                let point: IssuingDistributionPoint<'_> = value.inner()?;
                self.only_users |= is_true(point.only_users);
                self.only_cas |= is_true(point.only_cas);
                point.name.map(GeneralName::of_point).transpose()?;
                self.point = point.name.map(|name| name.value.to_vec());
                if point.only_reasons.is_some()
                    || is_true(point.indirect)
                    || is_true(point.only_attributes)
                {
                    self.unusable = Some("is indirect, or is for some reasons only".into());
                }
            } else if oid.is(oid::DELTA_CRL) {
                self.unusable = Some("is a delta CRL".into());
            } else if oid.is(oid::ISSUING_POINT) {
                self.unusable = Some("has an oversized distribution point".into());
            } else if is_true(critical) && self.unusable.is_none() {
                self.unusable = Some(format!("has the unknown critical extension {oid}"));
            }
        }
        Ok(())
    }
}

impl Index {
    /// Checks and indexes `entries`, which lie in `der`.
    fn new(der: &[u8], entries: Seq<'_>, scope: &mut Scope) -> der::Result<Self> {
        // The table is sized by the entries that decode, and never grows.
        let mut count = 0;
        for entry in entries.items::<CrlEntry<'_>>() {
            entry?.extensions.map_or(Ok(()), |list| scope.add(list))?;
            count += 1;
        }
        let (mut offsets, hasher) = (HashTable::with_capacity(count), RandomState::new());
        for entry in entries.items::<Seq<'_>>() {
            let offset = (entry?.received.as_ptr().addr() - der.as_ptr().addr()) as u32;
            let serial = serial_at(der, offset);
            let is_same = |&at: &u32| serial_at(der, at) == serial;
            let rehash = |&at: &u32| hasher.hash_one(serial_at(der, at));
            offsets
                .entry(hasher.hash_one(serial), is_same, rehash)
                .or_insert(offset);
        }
        Ok(Self { offsets, hasher })
    }
}

/// The serial number of the entry at `offset`, which is known to decode.
fn serial_at(der: &[u8], offset: u32) -> &[u8] {
    let entry = schema::items::<Seq<'_>>(&der[offset as usize..])
        .flatten()
        .next();
    let serial = entry.and_then(|entry| entry.items::<Integer<'_>>().flatten().next());
    serial.map_or(&[], Integer::digits)
}

impl fmt::Debug for Crl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Crl")
            .field("issuer", self.issuer())
            .field("revoked_count", &self.revoked_count())
            .finish_non_exhaustive()
    }
}
