//! Looks at the bytes that a value occupies, before and after it is dropped, and at the stack that
//! a call leaves behind.

#![allow(unsafe_code)]

use std::{hint::black_box, mem::MaybeUninit};

/// The bytes of `value` as they lie in memory. Those of its padding are arbitrary.
pub fn stored<T: Copy>(value: T) -> Vec<u8> {
    snapshot(&MaybeUninit::new(value))
}

/// The bytes that `value` leaves in its place when it is dropped. Those of its padding are
/// arbitrary.
pub fn remains<T>(value: T) -> Vec<u8> {
    let [_, after] = around_drop(value);
    after
}

/// Asserts that `value` holds every 8-byte piece of each secret, and none once it is dropped.
#[track_caller]
pub fn assert_wiped<T>(value: T, secrets: &[&[u8]]) {
    let holds = |memory: &[u8], piece: &[u8]| memory.windows(8).any(|window| window == piece);
    let [before, after] = around_drop(value);
    assert!(!secrets.is_empty(), "there is no secret to look for");
    for (index, secret) in secrets.iter().enumerate() {
        // A last piece that would be short overlaps the one before it.
        let last = secret
            .last_chunk::<8>()
            .expect("a secret of 8 bytes or more");
        for piece in secret.as_chunks().0.iter().chain([last]) {
            assert!(holds(&before, piece), "secret {index} was never there");
            assert!(!holds(&after, piece), "secret {index} is left");
        }
    }
}

/// The 256 KiB of stack in which `operation` ran, nearest byte first. They were zero before.
pub fn stack_left_by(operation: &mut dyn FnMut()) -> Vec<u8> {
    type Window = MaybeUninit<[u8; 256 << 10]>;

    /// Lays an uninitialized local over the stack below the caller.
    #[inline(never)]
    fn through_window(look: &mut dyn FnMut(&mut Window)) {
        look(&mut Window::uninit());
    }

    /// Keeps the operation below the registers that `through_window` saves.
    #[inline(never)]
    fn lower_down(operation: &mut dyn FnMut()) {
        let gap = [0_u8; 256];
        black_box(&gap);
        operation();
        black_box(&gap);
    }

    let mut stack = Vec::new();
    through_window(black_box(&mut |window| {
        // SAFETY: the write covers the window and no more.
        unsafe { window.as_mut_ptr().write_bytes(0, 1) };
        black_box(window);
    }));
    lower_down(operation);
    through_window(black_box(&mut |window| stack = snapshot(window)));
    stack.reverse();
    stack
}

fn around_drop<T>(value: T) -> [Vec<u8>; 2] {
    let mut slot = MaybeUninit::new(value);
    let before = snapshot(&slot);
    // SAFETY: the slot holds a value, which is dropped once and not used again.
    unsafe { slot.assume_init_drop() };
    [before, snapshot(&slot)]
}

/// Padding, and the unused part of an enum or a buffer, are uninitialized: to read them as `u8` is
/// undefined behaviour, even if the read is volatile. So they are copied as `MaybeUninit<u8>`, and
/// assembly code gives the copy its values.
fn snapshot<T>(slot: &MaybeUninit<T>) -> Vec<u8> {
    let start = slot.as_ptr().cast::<MaybeUninit<u8>>();
    // SAFETY: the reads stay inside the slot, and a `MaybeUninit<u8>` may hold any byte or none.
    let read = |offset| unsafe { start.add(offset).read_volatile() };
    let mut copy: Vec<_> = (0..size_of::<T>()).map(read).collect();
    initialize(&mut copy);
    // SAFETY: `initialize` has given every byte a value.
    let value = |byte: MaybeUninit<u8>| unsafe { byte.assume_init() };
    copy.into_iter().map(value).collect()
}

/// Sets each byte to what the hardware has at its address. It panics where there is no `asm!`.
#[allow(unreachable_code, unused_variables)]
fn initialize(bytes: &mut [MaybeUninit<u8>]) {
    #[cfg(any(
        target_arch = "aarch64",
        target_arch = "arm",
        target_arch = "loongarch64",
        target_arch = "riscv64",
        target_arch = "s390x",
        target_arch = "x86",
        target_arch = "x86_64"
    ))]
    // SAFETY: the block may write through the pointer, and stands for code that stores some value
    // in every byte. To store the one that is already there takes no instruction.
    return unsafe { std::arch::asm!("/* {} */", in(reg) bytes.as_mut_ptr(), options(nostack)) };
    panic!("memory cannot be inspected on this architecture")
}

#[cfg(test)]
mod tests {
    use super::*;

    const SECRET: [u8; 13] = *b"thirteen long";

    /// Has padding, and wipes the first `N` bytes of its secret.
    #[repr(align(32))]
    struct Wipes<const N: usize>([u8; 13]);

    impl<const N: usize> Drop for Wipes<N> {
        fn drop(&mut self) {
            self.0[..N].fill(0);
        }
    }

    #[test]
    fn a_wiped_value_passes() {
        assert_wiped(Wipes::<13>(SECRET), &[&SECRET]);
        assert_eq!(
            remains(Wipes::<9>(SECRET))[..13],
            *b"\0\0\0\0\0\0\0\0\0long"
        );
        assert_eq!(stored(SECRET), SECRET);
    }

    #[test]
    #[should_panic = "secret 0 is left"]
    fn a_tail_that_is_left_fails() {
        assert_wiped(Wipes::<5>(SECRET), &[&SECRET]);
    }

    #[test]
    #[should_panic = "secret 1 was never there"]
    fn a_secret_that_was_never_there_fails() {
        assert_wiped(Wipes::<13>(SECRET), &[&SECRET, b"something else"]);
    }
}
