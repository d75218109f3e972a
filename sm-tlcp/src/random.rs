//! The system's randomness.

use crate::error::{Error, Result};
use std::time::UNIX_EPOCH;

pub(crate) fn bytes<const N: usize>() -> Result<[u8; N]> {
    let mut bytes = [0; N];
    getrandom::fill(&mut bytes).map_err(|_| Error::rng())?;
    Ok(bytes)
}

/// A hello's Random (6.4.5.2.1): the time, and then 28 random bytes.
pub(crate) fn for_hello() -> Result<[u8; 32]> {
    let now = UNIX_EPOCH.elapsed().unwrap_or_default().as_secs() as u32;
    let mut random = bytes()?;
    random[..4].copy_from_slice(&now.to_be_bytes());
    Ok(random)
}
