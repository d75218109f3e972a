//! How the program talks to the tools that watch it.
//!
//! A trace is a run of records of native 64-bit words, ended by a record of zeros. The first word
//! of a record is an instruction's offset in the executable.

#[cfg(all(target_arch = "x86_64", target_os = "linux"))]
mod single_step;

#[cfg(all(target_arch = "x86_64", target_os = "linux"))]
pub(crate) use single_step::trace;

/// Runs `work` between two of the marks at which the QEMU plug-in starts and stops a trace.
#[cfg(not(all(target_arch = "x86_64", target_os = "linux")))]
#[inline(never)]
pub(crate) fn trace(work: &mut dyn FnMut()) {
    fn mark() {
        #[cfg(target_arch = "aarch64")]
        // SAFETY: the instruction changes nothing.
        unsafe {
            core::arch::asm!("orr x11, x11, x11", options(nostack, preserves_flags));
        }
    }
    mark();
    work();
    mark();
}

/// Has valgrind report every branch and address that depends on `bytes`.
pub(crate) fn classify(bytes: &mut [u8]) {
    const MAKE_MEM_UNDEFINED: usize = 0x4d43_0001;
    tell_valgrind(MAKE_MEM_UNDEFINED, bytes);
}

/// Undoes [`classify`].
pub(crate) fn declassify(bytes: &mut [u8]) -> &mut [u8] {
    const MAKE_MEM_DEFINED: usize = 0x4d43_0002;
    tell_valgrind(MAKE_MEM_DEFINED, bytes);
    bytes
}

fn tell_valgrind(code: usize, bytes: &mut [u8]) {
    let start = bytes.as_mut_ptr().expose_provenance();
    let _request = [code, start, bytes.len(), 0, 0, 0];
    #[cfg(target_arch = "x86_64")]
    // SAFETY: rdi turns full circle twice, so a CPU changes only its flags. valgrind knows the
    // sequence, takes the request from rax, and answers in rdx.
    unsafe {
        core::arch::asm!(
            "rol rdi, 3; rol rdi, 13; rol rdi, 61; rol rdi, 51; xchg rbx, rbx",
            in("rax") &raw const _request,
            out("rdx") _,
        );
    }
}
