//! A plug-in for `qemu-aarch64` that writes the traces of `taint trace` to standard output.
//!
//! After the instruction's offset, a record has one word: 0 when a block of straight-line code
//! starts there, or else an address that the instruction reads or writes.

#![allow(unsafe_code, reason = "QEMU's interface is C")]

use std::{
    ffi::{c_char, c_int, c_uint, c_void},
    io::{self, Write},
    sync::Mutex,
};

/// `orr x11, x11, x11`, which starts a trace or ends it.
const MARK: u32 = 0xaa0b_016b;
const NO_REGISTERS: c_int = 0;
const READS_AND_WRITES: c_int = 3;

type Handle = *mut c_void;
type OnRun = extern "C" fn(c_uint, usize);
type OnAccess = extern "C" fn(c_uint, u32, u64, usize);

// As in qemu-plugin.h, with a word in place of each pointer to the user's data.
unsafe extern "C" {
    fn qemu_plugin_register_vcpu_tb_trans_cb(id: u64, f: unsafe extern "C" fn(u64, Handle));
    fn qemu_plugin_register_vcpu_tb_exec_cb(block: Handle, f: OnRun, flags: c_int, data: usize);
    fn qemu_plugin_register_vcpu_insn_exec_cb(insn: Handle, f: OnRun, flags: c_int, data: usize);
    fn qemu_plugin_register_vcpu_mem_cb(
        insn: Handle,
        f: OnAccess,
        flags: c_int,
        accesses: c_int,
        data: usize,
    );
    fn qemu_plugin_tb_n_insns(block: Handle) -> usize;
    fn qemu_plugin_tb_vaddr(block: Handle) -> u64;
    fn qemu_plugin_tb_get_insn(block: Handle, index: usize) -> Handle;
    fn qemu_plugin_insn_data(insn: Handle) -> *const u32;
    fn qemu_plugin_start_code() -> u64;
}

/// The trace so far, while there is one.
static TRACE: Mutex<Option<Vec<u8>>> = Mutex::new(None);

#[unsafe(export_name = "qemu_plugin_version")]
static VERSION: c_int = 1;

#[unsafe(no_mangle)]
extern "C" fn qemu_plugin_install(id: u64, _: Handle, _: c_int, _: *const *const c_char) -> c_int {
    // SAFETY: `id` is QEMU's own, and the callback has the type that it expects.
    unsafe { qemu_plugin_register_vcpu_tb_trans_cb(id, on_translation) };
    0
}

unsafe extern "C" fn on_translation(_id: u64, block: Handle) {
    // SAFETY: `block` and its instructions, each of four bytes, live until this returns.
    unsafe {
        let start = qemu_plugin_tb_vaddr(block).wrapping_sub(qemu_plugin_start_code()) as usize;
        qemu_plugin_register_vcpu_tb_exec_cb(block, on_block, NO_REGISTERS, start);
        for index in 0..qemu_plugin_tb_n_insns(block) {
            let (insn, at) = (qemu_plugin_tb_get_insn(block, index), start + 4 * index);
            if qemu_plugin_insn_data(insn).read_unaligned() == MARK {
                qemu_plugin_register_vcpu_insn_exec_cb(insn, on_mark, NO_REGISTERS, 0);
            }
            qemu_plugin_register_vcpu_mem_cb(insn, on_access, NO_REGISTERS, READS_AND_WRITES, at);
        }
    }
}

extern "C" fn on_block(cpu: c_uint, offset: usize) {
    on_access(cpu, 0, 0, offset);
}

extern "C" fn on_access(_cpu: c_uint, _info: u32, address: u64, offset: usize) {
    if let Some(trace) = &mut *TRACE.lock().unwrap() {
        trace.extend(
            [offset as u64, address]
                .map(u64::to_ne_bytes)
                .as_flattened(),
        );
    }
}

extern "C" fn on_mark(_cpu: c_uint, _: usize) {
    let mut state = TRACE.lock().unwrap();
    let Some(mut trace) = state.take() else {
        *state = Some(Vec::new());
        return;
    };
    trace.extend([0; 16]);
    let mut stdout = io::stdout();
    stdout.write_all(&trace).unwrap();
    stdout.flush().unwrap();
}
