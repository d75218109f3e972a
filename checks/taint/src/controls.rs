//! Deliberate leaks. A check that does not report them fails.

use crate::secrets::{Operation, Secrets};
use core::hint::black_box;

pub(crate) const OPERATIONS: &[Operation<()>] = &[
    ("branch", branch),
    ("vector", vector),
    ("table", table),
    ("division", division),
    ("calls", calls),
];

/// A comparison that stops at the first difference.
#[inline(never)]
fn branch((): (), secrets: &mut Secrets) {
    for byte in secrets.array::<16>() {
        if black_box(byte) != 0 {
            return;
        }
    }
}

/// A branch on a comparison that x86-64 makes in a vector register.
#[inline(never)]
fn vector((): (), secrets: &mut Secrets) {
    if black_box(&secrets.array()) == black_box(&[0u8; 16]) {
        black_box(secrets);
    }
}

/// An S-box in memory.
#[inline(never)]
fn table((): (), secrets: &mut Secrets) {
    let [index] = secrets.array();
    black_box(black_box(&[0u8; 256])[usize::from(index)]);
}

#[inline(never)]
fn division((): (), secrets: &mut Secrets) {
    black_box(u32::from_le_bytes(secrets.array()) / black_box(3));
}

/// No leak, but a loop with a call in it, as in a kernel whose intrinsics were not inlined.
#[inline(never)]
fn calls((): (), secrets: &mut Secrets) {
    for _ in 0..black_box(2) {
        black_box(table as fn(_, &mut _))((), black_box(secrets));
    }
}
