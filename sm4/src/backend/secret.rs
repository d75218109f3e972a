//! Handling secrets: wiping them, hiding them from the optimizer, and making verdicts public.

use super::{Block, CHUNK, SEED_TWEAKS};
use core::{mem::MaybeUninit, slice};

/// Marks a value that was derived from secrets as public from here on.
///
/// This does nothing unless built with `--cfg shangmi_taint`, where it tells valgrind that the
/// value is defined.
#[inline(always)]
pub(crate) fn declassify<T: Copy>(value: T) -> T {
    #[cfg(all(shangmi_taint, target_arch = "x86_64"))]
    let value = {
        const MAKE_MEM_DEFINED: usize = 0x4d43_0002;
        let mut value = value;
        let address = (&raw mut value).expose_provenance();
        let request = [MAKE_MEM_DEFINED, address, size_of::<T>(), 0, 0, 0];
        // SAFETY: the rotations add up to 128 bits, so outside valgrind this changes only the
        // flags. Valgrind reads `request` and writes rdx.
        unsafe {
            core::arch::asm!(
                "rol rdi, 3", "rol rdi, 13", "rol rdi, 61", "rol rdi, 51", "xchg rbx, rbx",
                in("rax") request.as_ptr(), inout("rdx") 0usize => _, options(nostack),
            );
        }
        value
    };
    value
}

/// All ones if `bit` is 1 and zero if it is 0. The optimizer does not learn that there are only
/// two outcomes, so it cannot choose between them with a branch.
#[inline(always)]
pub(super) fn mask(bit: u128) -> u128 {
    core::hint::black_box(-(bit as i32)) as u128
}

/// Zeroes `bytes` at the speed of `memset`, even if nothing reads them again.
#[inline]
pub(crate) fn wipe(bytes: &mut [u8]) {
    bytes.fill(0);
    zeroize::optimization_barrier(bytes);
}

const CAPACITY: usize = CHUNK + SEED_TWEAKS;

/// Stack space for a chunk of key stream or tweaks. Only the part in use is initialized, and
/// wiped on drop, so a short message does not pay for the rest.
#[repr(C, align(64))]
pub(crate) struct Scratch {
    space: [MaybeUninit<Block>; CAPACITY],
    /// The blocks before this index are initialized.
    used: usize,
}

impl Scratch {
    #[inline(always)]
    pub(crate) fn new() -> Self {
        Self {
            space: [const { MaybeUninit::uninit() }; CAPACITY],
            used: 0,
        }
    }

    /// The first `count` blocks, at most `CHUNK + SEED_TWEAKS`, as they were left or else zero.
    #[inline]
    pub(crate) fn blocks(&mut self, count: usize) -> &mut [Block] {
        let space = &mut self.space[..count];
        if count > self.used {
            space[self.used..].fill(MaybeUninit::zeroed());
            self.used = count;
        }
        // SAFETY: `space` has `count` blocks, and `count <= self.used`.
        unsafe { slice::from_raw_parts_mut(space.as_mut_ptr().cast(), count) }
    }
}

impl Drop for Scratch {
    #[inline]
    fn drop(&mut self) {
        wipe(Block::slice_as_flattened_mut(self.blocks(self.used)));
    }
}
