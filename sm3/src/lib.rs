#![no_std]
#![doc = include_str!("../README.md")]

#[allow(unsafe_code)]
mod backend;
pub mod block_api;
mod counter;
mod lanes;
mod many;
mod padding;
mod rounds;

pub use backend::Backend;
pub use block_api::Sm3Core;
pub use digest::{self, Digest};
pub use many::{CountMismatch, hash_many, hash_many_with};

/// The sixteen big-endian words that one compression takes.
type Block = [u8; 64];

digest::buffer_fixed!(
    /// The SM3 hash. Its state is wiped on drop.
    pub struct Sm3(Sm3Core);
    oid: "1.2.156.10197.1.401";
    impl: BaseFixedTraits AlgorithmName Default Clone HashMarker Reset FixedOutputReset
        SerializableState;
);

impl zeroize::ZeroizeOnDrop for Sm3 {}

impl Sm3 {
    /// A hasher on the given back end. Outside the public API.
    #[doc(hidden)]
    #[inline]
    pub fn with_backend(backend: Backend) -> Self {
        Self {
            core: Sm3Core::new(backend),
            buffer: Default::default(),
        }
    }
}

/// HMAC over SM3. Its state is wiped on drop.
///
/// ```
/// use shangmi_sm3::HmacSm3;
/// use shangmi_sm3::digest::{KeyInit, Mac};
///
/// let keyed = HmacSm3::new_from_slice(b"a key of any length")?;
/// let tag = keyed.clone().chain_update(b"message").finalize().into_bytes();
///
/// // `verify` compares in constant time.
/// keyed.chain_update(b"message").verify(&tag)?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub type HmacSm3 = hmac::Hmac<Sm3>;

/// Hashes `message` on the given back end. Outside the public API.
#[doc(hidden)]
pub fn hash_with(backend: Backend, message: &[u8]) -> [u8; 32] {
    let hasher = Sm3::with_backend(backend).chain_update(message);
    hasher.finalize().into()
}

/// What the sibling crates build on. Outside the public API.
#[doc(hidden)]
pub mod internal {
    pub use crate::counter::CounterHash;
    pub use crate::rounds::IV;

    /// Runs `body`, during which `Backend::detect` gives `backend` on this thread.
    #[cfg(feature = "internal")]
    pub fn with_backend<R>(backend: crate::Backend, body: impl FnOnce() -> R) -> R {
        sm_low::cpu::Algorithm::Sm3.choose(crate::Backend::available(), backend, body)
    }

    /// Runs the compression function over `blocks`, with no padding.
    #[inline]
    pub fn compress(backend: crate::Backend, state: &mut [u32; 8], blocks: &[[u8; 64]]) {
        backend.compress(state, blocks);
    }

    /// Zeroes secrets with wide stores, where `Zeroize` would write one element at a time.
    #[inline(always)]
    pub fn wipe<T: Copy + Default>(secrets: &mut [T]) {
        secrets.fill(T::default());
        zeroize::optimization_barrier(secrets);
    }
}
