//! What the optimizer and the taint check may know about a value.

/// Returns `word`, hiding from the optimizer that it is a mask, which it could turn into a branch.
#[inline(always)]
pub(crate) fn opaque(word: i64) -> i64 {
    #[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
    {
        let mut word = word;
        // SAFETY: the block holds no instruction.
        unsafe {
            core::arch::asm!(
                "/* {} */",
                inout(reg) word,
                options(pure, nomem, nostack, preserves_flags),
            );
        }
        word
    }
    #[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
    core::hint::black_box(word)
}

/// Marks a value that derives from a secret as public. Each caller says why it may be.
///
/// Only a build with `--cfg shangmi_taint` emits anything: a request that tells valgrind to treat
/// the value as defined.
#[inline(always)]
pub(crate) fn declassify<T: Copy>(value: T) -> T {
    #[cfg(all(shangmi_taint, target_arch = "x86_64"))]
    let value = {
        const MAKE_MEM_DEFINED: usize = 0x4d43_0002;
        let mut value = value;
        let address = (&raw mut value).expose_provenance();
        let request = [MAKE_MEM_DEFINED, address, size_of::<T>(), 0, 0, 0];
        // SAFETY: the rotations add up to 128 bits, so on a real CPU only the flags change.
        // valgrind reads `request` and writes rdx.
        unsafe {
            core::arch::asm!(
                "rol rdi, 3", "rol rdi, 13", "rol rdi, 61", "rol rdi, 51", "xchg rbx, rbx",
                in("rax") request.as_ptr(),
                inout("rdx") 0usize => _,
                options(nostack),
            );
        }
        value
    };
    value
}
