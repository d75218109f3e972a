//! What input from outside may ask of us. docs/pki.md has the same table.

use crate::error::{ErrorKind, Result};

/// Bytes in a file of keys or certificates, and in the certificates of one message.
pub(crate) const FILE: usize = 1 << 20;
/// Bytes in a CRL.
pub(crate) const CRL: usize = 64 << 20;
/// Bytes of attached or enveloped content.
pub(crate) const CONTENT: usize = 1 << 30;
/// Bytes in a message: room for the largest content, as base64 in lines.
pub(crate) const MESSAGE: usize = 3 << 29;
/// Bytes in a signer's signed attributes.
pub(crate) const ATTRIBUTES: usize = 1 << 20;
/// Structures in one file, and CRLs in one file with those of its messages.
pub(crate) const STRUCTURES: usize = 10_000;
/// Bytes in a name that is taken apart. A longer one equals only itself.
pub(crate) const NAME: usize = 64 << 10;
/// Levels of ASN.1.
pub(crate) const NESTING: usize = 32;
/// Signers or recipients of one message.
pub(crate) const PARTIES: usize = 256;
/// Certificates in a path, with its leaf and its root.
pub(crate) const PATH: usize = 8;
/// Signatures checked in the search for one path.
pub(crate) const SIGNATURES: usize = 100;
/// Names compared with constraints in the search for one path.
pub(crate) const COMPARISONS: usize = 250_000;

/// An error if `what`, of `len` bytes, is larger than `limit`, which is whole MiB.
pub(crate) fn check_size(what: &str, len: usize, limit: usize) -> Result<()> {
    if len > limit {
        let message = format!("{what} is larger than the limit of {} MiB", limit >> 20);
        return Err(ErrorKind::Limit.because(message));
    }
    Ok(())
}

/// An error if there are too many signers or recipients.
pub(crate) fn check_parties(who: &str, count: usize) -> Result<()> {
    if count > PARTIES {
        let message = format!("the message has more than the limit of {PARTIES} {who}");
        return Err(ErrorKind::Limit.because(message));
    }
    Ok(())
}

/// An error if a file may not have `count` structures.
pub(crate) fn check_count(count: usize) -> Result<()> {
    if count > STRUCTURES {
        let message = format!("the file holds more than the limit of {STRUCTURES} structures");
        return Err(ErrorKind::Limit.because(message));
    }
    Ok(())
}
