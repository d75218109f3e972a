//! Many messages at once.

mod lockstep;
mod queue;

use crate::{
    backend::Backend,
    block_api::Sm3Core,
    hasher::{HmacSm3, Sm3},
    rounds::Block,
};
use core::{fmt, slice};
use digest::{Digest, FixedOutput, KeyInit, Mac, array::Array};
use sm_low::wipe;

/// The error of [`hash_many`] and [`hmac_many`]: there is not one output for each message.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub struct CountMismatch {
    messages: usize,
    digests: usize,
}

impl CountMismatch {
    fn check(messages: usize, digests: usize) -> Result<(), Self> {
        (messages == digests)
            .then_some(())
            .ok_or(Self { messages, digests })
    }
}

impl fmt::Display for CountMismatch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { messages, digests } = self;
        write!(
            f,
            "the counts of messages ({messages}) and digests ({digests}) differ"
        )
    }
}

impl core::error::Error for CountMismatch {}

/// Writes the SM3 digest of `messages[i]` to `digests[i]`, hashing several messages at once.
///
/// There may be any number of messages, of any lengths: a lane takes the next message as soon as
/// it ends its last. The time taken depends on the lengths alone.
///
/// # Errors
///
/// If the two slices differ in length. `digests` is then untouched.
///
/// # Examples
///
/// ```
/// use shangmi_sm3::{Digest, Sm3, hash_many};
///
/// let messages: [&[u8]; 3] = [b"one", b"", &[7; 1000]];
/// let mut digests = [[0; 32]; 3];
/// hash_many(&messages, &mut digests)?;
/// assert_eq!(Sm3::digest(b"one"), digests[0]);
/// # Ok::<(), shangmi_sm3::CountMismatch>(())
/// ```
pub fn hash_many(messages: &[&[u8]], digests: &mut [[u8; 32]]) -> Result<(), CountMismatch> {
    CountMismatch::check(messages.len(), digests.len())?;
    hash_after(&Sm3Core::default(), messages, digests);
    Ok(())
}

/// Writes the HMAC-SM3 tag of `messages[i]` under `key` to `tags[i]`, as [`hash_many`] does
/// digests. The key may have any length.
///
/// Compare a tag with one that you received in constant time, never with `==` on bytes.
///
/// # Errors
///
/// If the two slices differ in length. `tags` is then untouched.
///
/// # Examples
///
/// ```
/// use shangmi_sm3::digest::CtOutput;
/// use shangmi_sm3::{HmacSm3, hmac_many};
/// # use shangmi_sm3::digest::{KeyInit, Mac};
/// # let received = HmacSm3::new_from_slice(b"key")?.chain_update(b"two").finalize().into_bytes();
///
/// let mut tags = [[0; 32]; 2];
/// hmac_many(b"key", &[b"one", b"two"], &mut tags)?;
///
/// // `CtOutput` compares in constant time.
/// assert!(CtOutput::<HmacSm3>::new(tags[1].into()) == CtOutput::new(received));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn hmac_many(
    key: &[u8],
    messages: &[&[u8]],
    tags: &mut [[u8; 32]],
) -> Result<(), CountMismatch> {
    CountMismatch::check(messages.len(), tags.len())?;
    if !Backend::detect().lanes_pay(messages.len()) {
        let mac = HmacSm3::new_from_slice(key).expect("a key of any length");
        for (message, tag) in messages.iter().zip(tags) {
            Mac::chain_update(mac.clone(), message).finalize_into(Array::cast_from_core_mut(tag));
        }
        return Ok(());
    }
    let [inner, outer] = keyed(key);
    hash_after(&inner, messages, tags);
    lockstep::hash(&outer, 32, None, tags);
    Ok(())
}

/// [`hash_many`] for messages that each come in `PARTS` parts, of any lengths.
///
/// # Panics
///
/// If the two slices differ in length.
pub fn hash_many_parts<const PARTS: usize>(messages: &[[&[u8]; PARTS]], digests: &mut [[u8; 32]]) {
    assert_eq!(messages.len(), digests.len());
    queue::hash(&Sm3Core::default(), messages, digests);
}

/// Hashes each message as the rest of one that began with the blocks in `start`.
fn hash_after(start: &Sm3Core, messages: &[&[u8]], digests: &mut [[u8; 32]]) {
    match messages {
        [first, rest @ ..]
            if start.backend.lanes_pay(messages.len())
                && rest.iter().all(|other| other.len() == first.len()) =>
        {
            lockstep::hash(start, first.len(), Some(messages), digests);
        }
        _ => queue::hash(start, messages.as_chunks::<1>().0, digests),
    }
}

/// The inner and the outer state of RFC 2104.
fn keyed(key: &[u8]) -> [Sm3Core; 2] {
    let mut block: Block = [0; 64];
    match block.get_mut(..key.len()) {
        Some(front) => front.copy_from_slice(key),
        None => Digest::finalize_into(
            Sm3::new_with_prefix(key),
            Array::cast_from_core_mut(&mut block.as_chunks_mut().0[0]),
        ),
    }
    let mut cores = [Sm3Core::default(), Sm3Core::default()];
    for (core, pad) in cores.iter_mut().zip([0x36, 0x36 ^ 0x5c]) {
        block.iter_mut().for_each(|byte| *byte ^= pad);
        core.compress(slice::from_ref(&block));
    }
    wipe(&mut block);
    cores
}
