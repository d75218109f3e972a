//! Tracing on the real CPU: the trap flag raises SIGTRAP after every instruction.
//!
//! After the instruction's offset, a record has the 16 general registers, in the order of Linux's
//! `sigcontext`, as they are before it runs.

use core::{arch::asm, ffi::c_void, mem, ptr};
use std::{
    io::{self, Write},
    sync::Mutex,
};

type Record = [i64; 17];

/// Only the handler touches this while the flag is set, and the kernel clears the flag for it.
static PENDING: Mutex<Vec<u8>> = Mutex::new(Vec::new());
const BATCH: usize = 400 * size_of::<Record>();

unsafe extern "C" {
    /// The linker's name for the address at which the executable is loaded.
    safe static __ehdr_start: u8;
}

/// Runs `work`, which must not use the heap or standard output, and writes its trace to the latter.
#[inline(never)]
pub(crate) fn trace(work: &mut dyn FnMut()) {
    // SAFETY: zeros are a valid `sigaction`, and `on_trap` has the type that SA_SIGINFO calls for.
    let status = unsafe {
        let mut action: libc::sigaction = mem::zeroed();
        action.sa_sigaction = on_trap as *const () as usize;
        action.sa_flags = libc::SA_SIGINFO;
        libc::sigaction(libc::SIGTRAP, &action, ptr::null_mut())
    };
    assert_eq!(status, 0);
    flip_trap_flag();
    work();
    flip_trap_flag();
    emit([0; 17]);
}

fn flip_trap_flag() {
    // SAFETY: the stack is left as it was, and SIGTRAP has a handler.
    unsafe { asm!("pushfq", "xor qword ptr [rsp], 0x100", "popfq") }
}

unsafe extern "C" fn on_trap(_signal: i32, _info: *mut libc::siginfo_t, context: *mut c_void) {
    // SAFETY: the kernel passes the context of the interrupted code.
    let registers = unsafe { &(*context.cast::<libc::ucontext_t>()).uc_mcontext.gregs };
    let base = (&raw const __ehdr_start).addr() as i64;
    let mut record = [registers[libc::REG_RIP as usize] - base; 17];
    record[1..].copy_from_slice(&registers[..16]);
    emit(record);
}

fn emit(record: Record) {
    let mut pending = PENDING.lock().unwrap();
    pending.extend(record.map(i64::to_ne_bytes).as_flattened());
    if pending.len() >= BATCH || record[0] == 0 {
        let mut stdout = io::stdout();
        stdout.write_all(&pending).unwrap();
        stdout.flush().unwrap();
        pending.clear();
    }
}
