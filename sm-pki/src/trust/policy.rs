//! The settings of a [`Trust`](crate::Trust), and the checks of a path that has been found
//! (RFC 5280, 6.1 and 6.3).

use super::{constraints, purpose::Purpose};
use crate::{
    error::{Error, ErrorKind, Result},
    limits,
    x509::{certificate::Certificate, crl::Crl, extensions::KeyUsage},
};
use der::DateTime;
use std::time::{Duration, SystemTime};

#[derive(Clone, Debug)]
pub(super) struct Policy {
    pub(super) id: Vec<u8>,
    /// `None` if revocation is not checked.
    pub(super) crls: Option<Vec<Crl>>,
    pub(super) allows_missing_crls: bool,
}

/// The work that one verification may still do.
pub(super) struct Budget {
    signatures: usize,
    comparisons: usize,
}

impl Budget {
    pub(super) const FULL: Self = Self {
        signatures: limits::SIGNATURES,
        comparisons: limits::COMPARISONS,
    };

    pub(super) fn spend_signature(&mut self, leaf: &Certificate) -> Result<()> {
        self.signatures = self.signatures.checked_sub(1).ok_or_else(|| {
            let limit = limits::SIGNATURES;
            let fault = format!("has no path within the limit of {limit} signature checks");
            leaf.fault(ErrorKind::Limit, fault)
        })?;
        Ok(())
    }
}

impl Policy {
    /// Checks all but the certificates' signatures on `path`, which runs from a leaf to a root.
    pub(super) fn check(
        &self,
        path: &[&Certificate],
        purpose: Purpose<'_>,
        time: SystemTime,
        budget: &mut Budget,
    ) -> Result<()> {
        for (height, certificate) in path.iter().enumerate() {
            check_alone(certificate, time)?;
            purpose.check_extended(certificate)?;
            if let Some((leaf, cas)) = path[..height].split_first() {
                // A CA's certificate for its own new key counts as no step.
                let cas = cas.iter().filter(|ca| !ca.is_self_issued());
                check_issuer(certificate, cas.clone().count())?;
                // Only a root may be too old to have basic constraints.
                if height + 1 < path.len() && !certificate.is_ca() {
                    return Err(not_a_ca(certificate));
                }
                for below in cas.chain([leaf]) {
                    constraints::check(certificate, below, &mut budget.comparisons)?;
                }
            }
        }
        purpose.check_leaf(path[0])?;
        let mut links = path.windows(2);
        links.try_for_each(|link| self.check_revocation(link[0], link[1], time, budget))
    }

    fn check_revocation(
        &self,
        certificate: &Certificate,
        issuer: &Certificate,
        time: SystemTime,
        budget: &mut Budget,
    ) -> Result<()> {
        let Some(crls) = &self.crls else {
            return Ok(());
        };
        let (mut is_covered, mut objection) = (false, None);
        for crl in crls.iter().filter(|crl| crl.issuer() == issuer.subject()) {
            if let Some(reason) = self.objection(crl, certificate, issuer, time, budget)? {
                objection.get_or_insert(reason);
            } else if let Some(since) = crl.revocation_time(certificate) {
                let fault = format!("was revoked at {}", show(since));
                return Err(certificate.fault(ErrorKind::Revoked, fault));
            } else {
                is_covered = true;
            }
        }
        if is_covered || (objection.is_none() && self.allows_missing_crls) {
            return Ok(());
        }
        let objection = objection.as_deref().unwrap_or("was not given");
        let fault = format_args!(
            "may be revoked: the CRL of \"{}\" {objection}",
            issuer.subject()
        );
        Err(certificate.fault(ErrorKind::RevocationUnknown, fault))
    }

    /// Why `crl` cannot tell whether `certificate` is revoked, if it cannot.
    fn objection(
        &self,
        crl: &Crl,
        certificate: &Certificate,
        issuer: &Certificate,
        time: SystemTime,
        budget: &mut Budget,
    ) -> Result<Option<String>> {
        let spend = || budget.spend_signature(certificate);
        Ok(Some(if let Some(reason) = crl.disclaimer(certificate) {
            reason.into()
        } else if let Some(due) = crl.next_update().filter(|&due| is_after(time, due)) {
            format!("was due to be replaced at {}", show(due))
        } else if time < crl.this_update() {
            format!("is not valid until {}", show(crl.this_update()))
        } else if !issuer.allows(KeyUsage::CrlSign) {
            "is from a key whose usage lacks cRLSign".into()
        } else if !crl.is_signed_by(issuer.public_key()?, &self.id, spend)? {
            "has a signature that does not verify with that CA's key and this ID".into()
        } else {
            return Ok(None);
        }))
    }
}

fn check_alone(certificate: &Certificate, time: SystemTime) -> Result<()> {
    let (start, end) = (certificate.not_before(), certificate.not_after());
    let (kind, fault) = if time < start {
        (
            ErrorKind::NotYetValid,
            format!("is not valid until {}", show(start)),
        )
    } else if is_after(time, end) {
        (ErrorKind::Expired, format!("expired at {}", show(end)))
    } else if let Some(oid) = &certificate.extensions().unknown_critical {
        (
            ErrorKind::CriticalExtension,
            format!("has the unknown critical extension {oid}"),
        )
    } else {
        return Ok(());
    };
    Err(certificate.fault(kind, fault))
}

/// Checks that `ca` may issue certificates, with `cas_below` further CAs between it and the leaf.
pub(crate) fn check_issuer(ca: &Certificate, cas_below: usize) -> Result<()> {
    if !ca.may_issue() {
        return Err(not_a_ca(ca));
    }
    if !ca.allows(KeyUsage::KeyCertSign) {
        return Err(ca.fault(
            ErrorKind::KeyUsage,
            "has a key usage that lacks keyCertSign",
        ));
    }
    match ca.extensions().path_len {
        Some(limit) if cas_below > limit as usize => {
            let fault = format_args!("has a path length of {limit}, and {cas_below} CAs below it");
            Err(ca.fault(ErrorKind::PathLength, fault))
        }
        _ => Ok(()),
    }
}

fn not_a_ca(issuer: &Certificate) -> Error {
    issuer.fault(
        ErrorKind::NotCa,
        "is not a CA, so it may not issue certificates",
    )
}

/// A period takes in the whole of its last second.
fn is_after(time: SystemTime, last_second: SystemTime) -> bool {
    time.duration_since(last_second)
        .is_ok_and(|past| past >= Duration::from_secs(1))
}

/// A time that came from ASN.1, and so fits.
fn show(time: SystemTime) -> DateTime {
    DateTime::from_system_time(time).unwrap_or(DateTime::INFINITY)
}
