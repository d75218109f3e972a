//! Name constraints (RFC 5280, 4.2.1.10).

use crate::{
    error::{ErrorKind, Result},
    limits,
    schema::oid,
    x509::{certificate::Certificate, extensions::GeneralName},
};

/// Checks every name of `certificate` against the constraints of `ca`, at the cost of `budget`.
pub(super) fn check(ca: &Certificate, certificate: &Certificate, budget: &mut usize) -> Result<()> {
    let (permitted, excluded) = (&ca.extensions().permitted, &ca.extensions().excluded);
    if permitted.is_empty() && excluded.is_empty() {
        return Ok(());
    }
    let subject = certificate.subject();
    let emails = subject.values(oid::EMAIL_ADDRESS).into_iter();
    let mut in_subject: Vec<_> = emails
        .map(|email| GeneralName::Email(email.into()))
        .collect();
    // The empty name is `30 00`.
    if subject.as_der().len() > 2 {
        in_subject.push(GeneralName::Directory(subject.clone().into()));
    }
    for name in in_subject.iter().chain(&certificate.extensions().alt_names) {
        *budget = budget
            .checked_sub(permitted.len() + excluded.len())
            .ok_or_else(|| {
                let limit = limits::COMPARISONS;
                let fault = format!("takes more than the limit of {limit} name comparisons");
                certificate.fault(ErrorKind::Limit, fault)
            })?;
        let applies = |base: &&GeneralName| base.form() == name.form();
        let mut bases = permitted.iter().filter(applies).peekable();
        // What cannot be compared is neither permitted nor known not to be excluded.
        let is_permitted =
            bases.peek().is_none() || bases.any(|base| is_within(name, base) == Some(true));
        let is_excluded = excluded
            .iter()
            .filter(applies)
            .any(|base| is_within(name, base) != Some(false) || is_wildcard_over(name, base));
        if !is_permitted || is_excluded {
            let fault = format_args!("has the name \"{name}\", which the CA {ca} may not certify");
            return Err(certificate.fault(ErrorKind::NameConstraint, fault));
        }
    }
    Ok(())
}

/// `None` if the two cannot be compared.
fn is_within(name: &GeneralName, base: &GeneralName) -> Option<bool> {
    use GeneralName::{Directory, Dns, Email, Ip};
    match (name, base) {
        (Directory(name), Directory(base)) => name.is_under(base),
        (Dns(name), Dns(base)) => Some(is_in_domain(undotted(name), undotted(base))),
        (Email(name), Email(base)) => {
            let (user, host) = mailbox(name)?;
            Some(match (mailbox(base), &base[..]) {
                (Some(base), _) => user == base.0 && host.eq_ignore_ascii_case(base.1),
                (None, [] | [b'.', ..]) => is_in_domain(host, base),
                (None, _) => host.eq_ignore_ascii_case(base),
            })
        }
        (Ip(address), Ip(base)) if matches!((address.len(), base.len()), (4 | 16, 8 | 32)) => {
            let (network, mask) = base.split_at(base.len() / 2);
            let mut bytes = address.iter().zip(network).zip(mask);
            Some(address.len() == mask.len() && bytes.all(|((a, n), m)| (a ^ n) & m == 0))
        }
        _ => None,
    }
}

/// A domain holds itself and all below it; with a leading dot, only what is below it.
fn is_in_domain(host: &[u8], domain: &[u8]) -> bool {
    let Some(start) = host.len().checked_sub(domain.len()) else {
        return false;
    };
    let (labels, suffix) = host.split_at(start);
    let is_at_dot = matches!(domain, [] | [b'.', ..]) || matches!(labels, [] | [.., b'.']);
    is_at_dot && suffix.eq_ignore_ascii_case(domain)
}

/// Whether `name` is like `*.example.com` and `base` like `pay.example.com`, which it stands for.
fn is_wildcard_over(name: &GeneralName, base: &GeneralName) -> bool {
    let (GeneralName::Dns(name), GeneralName::Dns(base)) = (name, base) else {
        return false;
    };
    let (name, base) = (undotted(name), undotted(base));
    let parent = base
        .iter()
        .position(|&byte| byte == b'.')
        .map(|dot| &base[dot..]);
    matches!((name, parent), ([b'*', rest @ ..], Some(parent)) if rest.eq_ignore_ascii_case(parent))
}

fn undotted(host: &[u8]) -> &[u8] {
    host.strip_suffix(b".").unwrap_or(host)
}

fn mailbox(address: &[u8]) -> Option<(&[u8], &[u8])> {
    let at = address.iter().rposition(|&byte| byte == b'@')?;
    Some((&address[..at], &address[at + 1..]))
}
