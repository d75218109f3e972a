//! Finding a path: depth first, by name and signature, until one passes every check.
//!
//! rustls-webpki's builder does not serve here. Its errors name no certificate, it passes over
//! keyCertSign and the root's own dates, it refuses a CA as the leaf and any constraint on directory
//! names, and it hashes a whole CRL again for each certificate.

use super::{
    policy::{Budget, Policy},
    purpose::Purpose,
};
use crate::{
    error::{Error, ErrorKind, Result},
    limits,
    x509::certificate::Certificate,
};
use std::time::SystemTime;

pub(super) struct Search<'a> {
    pub(super) policy: &'a Policy,
    pub(super) roots: &'a [Certificate],
    pub(super) intermediates: [&'a [Certificate]; 2],
    pub(super) purpose: Purpose<'a>,
    pub(super) time: SystemTime,
}

/// How far an attempt got. The error of the furthest is the one to report.
#[derive(Clone, Copy, Eq, Ord, PartialEq, PartialOrd)]
enum Progress {
    /// A certificate of the issuer's name has another key identifier.
    Namesake,
    NoIssuer,
    BadSignature,
    TooLong,
    ReachedRoot,
}

struct State<'a> {
    path: Vec<&'a Certificate>,
    budget: Budget,
    best: Option<(Progress, Error)>,
}

impl<'a> Search<'a> {
    pub(super) fn run(&self, leaf: &'a Certificate) -> Result<Vec<Certificate>> {
        let mut state = State {
            path: vec![leaf],
            budget: Budget::FULL,
            best: None,
        };
        match self.extend(&mut state, leaf)? {
            true => Ok(state.path.into_iter().cloned().collect()),
            false => Err(state
                .best
                .map_or_else(|| no_issuer(leaf), |(_, error)| error)),
        }
    }

    /// Tries to finish the path, which ends in `top`. An error means that the budget is spent.
    fn extend(&self, state: &mut State<'a>, top: &'a Certificate) -> Result<bool> {
        if self.roots.contains(top) {
            return match self
                .policy
                .check(&state.path, self.purpose, self.time, &mut state.budget)
            {
                Ok(()) => Ok(true),
                Err(error) if error.kind() == ErrorKind::Limit => Err(error),
                Err(error) => Ok(state.fail(Progress::ReachedRoot, error)),
            };
        }
        let issuers = self.issuers(top, &state.path);
        if issuers.is_empty() {
            return Ok(state.fail(Progress::NoIssuer, no_issuer(top)));
        }
        if state.path.len() == limits::PATH {
            let fault = format!(
                "has no path within the limit of {} certificates",
                limits::PATH
            );
            let error = state.path[0].fault(ErrorKind::Limit, fault);
            return Ok(state.fail(Progress::TooLong, error));
        }
        for issuer in issuers {
            state.budget.spend_signature(state.path[0])?;
            if let Err(error) = top.check_signature(issuer, &self.policy.id) {
                let is_namesake = issuer.is_unlikely_issuer_of(top);
                state.fail(
                    if is_namesake {
                        Progress::Namesake
                    } else {
                        Progress::BadSignature
                    },
                    error,
                );
                continue;
            }
            state.path.push(issuer);
            if self.extend(state, issuer)? {
                return Ok(true);
            }
            state.path.pop();
        }
        Ok(false)
    }

    /// Who may have issued `child`, the likeliest first: roots lead, and key identifiers are hints.
    fn issuers(&self, child: &Certificate, path: &[&Certificate]) -> Vec<&'a Certificate> {
        let all = self
            .roots
            .iter()
            .chain(self.intermediates.into_iter().flatten());
        let mut named: Vec<_> = all.filter(|one| one.subject() == child.issuer()).collect();
        named.sort_by_key(|issuer| issuer.is_unlikely_issuer_of(child));
        let mut issuers = Vec::new();
        for issuer in named {
            // One more than the budget is enough to exhaust it.
            if issuers.len() <= limits::SIGNATURES
                && !issuers.contains(&issuer)
                && !path.contains(&issuer)
            {
                issuers.push(issuer);
            }
        }
        issuers
    }
}

impl State<'_> {
    /// Notes a failed attempt, and gives `false`.
    fn fail(&mut self, progress: Progress, error: Error) -> bool {
        if self.best.as_ref().is_none_or(|(best, _)| progress > *best) {
            self.best = Some((progress, error));
        }
        false
    }
}

fn no_issuer(certificate: &Certificate) -> Error {
    let fault = match certificate.is_self_issued() {
        true => "is its own issuer, and is not among the trusted roots".into(),
        false => format!("has the unknown issuer \"{}\"", certificate.issuer()),
    };
    certificate.fault(ErrorKind::UnknownIssuer, fault)
}
