//! Deciding whether to believe a certificate.

mod constraints;
mod policy;
mod purpose;
mod search;

pub(crate) use policy::check_issuer;
pub use purpose::Purpose;

use crate::{
    error::Result,
    x509::{certificate::Certificate, crl::Crl},
};
use policy::Policy;
use search::Search;
use shangmi_sm2::DEFAULT_ID;
use std::time::SystemTime;

/// The roots that you trust, and the rules for a path to them. Make it once and keep it.
///
/// Every certificate on a path is checked, the root too: its dates, basic constraints, keyCertSign,
/// name constraints and critical extensions, and each signature over the bytes received. A
/// partner's own certificate may serve as a root, which pins it.
///
/// ```no_run
/// use sm_pki::{Certificate, Crl, Purpose, Trust};
/// use std::fs::read;
///
/// let trust = Trust::new(Certificate::read_all(&read("roots.pem")?)?)
///     .with_intermediates(Certificate::read_all(&read("chain.p7b")?)?)
///     .with_crls(Crl::read_all(&read("crls.pem")?)?);
/// let bank = Certificate::read(&read("bank.cer")?)?;
/// let path = trust.verify(&bank, &[], Purpose::Encryption)?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Trust {
    roots: Vec<Certificate>,
    intermediates: Vec<Certificate>,
    time: Option<SystemTime>,
    policy: Policy,
}

impl Trust {
    /// Trusts `roots`, at the time of each check and under the standard ID, with no revocation.
    pub fn new(roots: impl IntoIterator<Item = Certificate>) -> Self {
        Self {
            roots: roots.into_iter().collect(),
            intermediates: Vec::new(),
            time: None,
            policy: Policy {
                id: DEFAULT_ID.into(),
                crls: None,
                allows_missing_crls: false,
            },
        }
    }

    /// Adds certificates that paths may run through. They gain no trust by it.
    pub fn with_intermediates(
        mut self,
        certificates: impl IntoIterator<Item = Certificate>,
    ) -> Self {
        self.intermediates.extend(certificates);
        self
    }

    /// Adds CRLs, and turns revocation on even if there are none. Every certificate below the root
    /// then needs a current CRL from its issuer.
    pub fn with_crls(mut self, crls: impl IntoIterator<Item = Crl>) -> Self {
        self.policy.crls.get_or_insert_default().extend(crls);
        self
    }

    /// Passes a certificate for whose issuer no CRL was given at all. One that was given and is
    /// stale or forged is still an error.
    pub fn allowing_missing_crls(mut self) -> Self {
        self.policy.allows_missing_crls = true;
        self
    }

    /// Checks dates against `time`, and not against the clock.
    pub fn with_time(mut self, time: SystemTime) -> Self {
        self.time = Some(time);
        self
    }

    /// Sets the ID for the signatures on certificates and CRLs. No other is ever tried. OpenSSL 3
    /// signs under the empty ID unless it is told otherwise.
    pub fn with_id(mut self, id: impl AsRef<[u8]>) -> Self {
        self.policy.id = id.as_ref().into();
        self
    }

    /// The trusted roots.
    pub fn roots(&self) -> &[Certificate] {
        &self.roots
    }

    /// Finds a valid path for `leaf`, and returns it, from the leaf to the root. `sent` holds any
    /// certificates that came with the leaf, in any order.
    ///
    /// # Errors
    ///
    /// If there is none. The error is that of the attempt that got furthest, and names the
    /// certificate at fault.
    pub fn verify(
        &self,
        leaf: &Certificate,
        sent: &[Certificate],
        purpose: Purpose<'_>,
    ) -> Result<Vec<Certificate>> {
        self.verify_now(leaf, sent, purpose, SystemTime::now())
    }

    /// [`verify`](Self::verify), with another clock.
    pub(crate) fn verify_now(
        &self,
        leaf: &Certificate,
        sent: &[Certificate],
        purpose: Purpose<'_>,
        now: SystemTime,
    ) -> Result<Vec<Certificate>> {
        let search = Search {
            policy: &self.policy,
            roots: &self.roots,
            intermediates: [&self.intermediates, sent],
            purpose,
            time: self.time.unwrap_or(now),
        };
        search.run(leaf)
    }

    /// Every certificate that it holds.
    pub(crate) fn certificates(&self) -> impl Iterator<Item = &Certificate> {
        self.roots.iter().chain(&self.intermediates)
    }
}
