//! Clearing the stack after work on secrets.
//!
//! The depths cover an optimized build, which `tests/protocols/stack.rs` checks on x86-64 and
//! AArch64. Each is also stack that the call then needs, so none is deeper than it must be.

use crate::arithmetic::many::WIDE;
use sm_low::wiping_stack;

/// Runs one operation, and clears the stack that it used.
#[inline(always)]
pub(crate) fn wiped<T>(operation: impl FnOnce() -> T) -> T {
    wiping_stack::<{ if WIDE { 16 << 10 } else { 3 << 10 } }, T>(operation)
}

/// [`wiped`], for drawing a scalar, which touches no point.
#[inline(always)]
pub(crate) fn wiped_after_draw<T>(operation: impl FnOnce() -> T) -> T {
    wiping_stack::<{ 2 << 10 }, T>(operation)
}

/// [`wiped`], for an operation that takes up to `len` bytes from the KDF. More than one block of it
/// brings in SM3's lanes, whose frames are far larger.
#[inline(always)]
pub(crate) fn wiped_after_kdf<T>(len: usize, operation: impl FnOnce() -> T) -> T {
    let result = wiped(operation);
    if WIDE && len > 32 {
        wiping_stack::<{ 48 << 10 }, ()>(|| ());
    }
    result
}

/// [`wiped`], at the end of a stream. It also covers the calls for its pieces, which may be too small
/// to pay for clearing of their own.
#[inline(always)]
pub(crate) fn wiped_after_stream<T>(operation: impl FnOnce() -> T) -> T {
    wiped_after_kdf(usize::MAX, operation)
}

/// Runs a batch of operations, and clears the stack that it used.
#[inline(always)]
pub(crate) fn wiped_after_batch(batch: impl FnOnce()) {
    wiping_stack::<{ if WIDE { 96 << 10 } else { 12 << 10 } }, ()>(batch);
}
