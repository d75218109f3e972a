//! Files of certificates, and the flags that say which to trust.

use crate::{
    failure::{About, Result},
    files::input::{Input, MEDIUM, SMALL},
};
use clap::{Args, value_parser};
use sm_pki::{Certificate, Crl, Trust};
use std::time::{Duration, UNIX_EPOCH};

/// The end of the year 9999, past which X.509 has no dates.
const LAST_SECOND: u64 = 253_402_300_799;

/// What a key is wanted for, which picks one of a pair.
#[derive(Clone, Copy)]
pub(crate) enum Use {
    Signing,
    Encryption,
}

/// Every certificate of every file.
pub(crate) fn read_all(files: &[Input]) -> Result<Vec<Certificate>> {
    let mut all = Vec::new();
    for file in files {
        all.extend(Certificate::read_all(&file.read(SMALL)?).about(file)?);
    }
    Ok(all)
}

/// The leaf of a chain or, of several leaves, the only one that is for this use.
pub(crate) fn leaf(data: &[u8], wanted: Use) -> std::result::Result<Certificate, sm_pki::Error> {
    Certificate::read(data).or_else(|error| {
        let mut all = Certificate::read_all(data)?;
        all.retain(|certificate| match wanted {
            _ if certificate.is_ca() => false,
            Use::Signing => certificate.can_sign(),
            Use::Encryption => certificate.can_encrypt(),
        });
        let only = <[_; 1]>::try_from(all).map_err(|_| error);
        only.map(|[certificate]| certificate)
    })
}

#[derive(Args)]
pub(crate) struct Roots {
    /// The certificates to trust. Like the next two, it may be repeated
    #[arg(long, value_name = "FILE", required = true)]
    roots: Vec<Input>,
    /// Certificates that a path may run through
    #[arg(long, value_name = "FILE")]
    untrusted: Vec<Input>,
    /// CRLs. Every certificate below the root then needs a current one from its issuer
    #[arg(long, value_name = "FILE")]
    crl: Vec<Input>,
    /// Check dates against this time, and not the clock
    #[arg(long, value_name = "UNIX_SECONDS", value_parser = value_parser!(u64).range(..=LAST_SECOND))]
    time: Option<u64>,
}

impl Roots {
    pub(crate) fn trust(&self) -> Result<Trust> {
        let mut trust =
            Trust::new(read_all(&self.roots)?).with_intermediates(read_all(&self.untrusted)?);
        for file in &self.crl {
            trust = trust.with_crls(Crl::read_all(&file.read(MEDIUM)?).about(file)?);
        }
        if let Some(seconds) = self.time {
            trust = trust.with_time(UNIX_EPOCH + Duration::from_secs(seconds));
        }
        Ok(trust)
    }
}
