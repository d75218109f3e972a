//! Which core a thread runs on. Only Linux offers the choice; elsewhere these do nothing.

use std::fs;

/// Keeps this thread, and the processes that it starts, on its present core.
pub(crate) fn stay_on_this_core() {
    const THIS_THREAD: i32 = 0;
    restrict(THIS_THREAD, |core, here| core == here);
}

/// Sends all threads of `process` but its first to the other cores, if there are any.
pub(crate) fn move_side_threads_away(process: u32) {
    let entries = fs::read_dir(format!("/proc/{process}/task"))
        .into_iter()
        .flatten();
    let threads = entries.filter_map(|entry| entry.ok()?.file_name().to_str()?.parse().ok());
    for thread in threads.filter(|&thread: &i32| thread.cast_unsigned() != process) {
        restrict(thread, |core, here| core != here);
    }
}

/// Lets `thread` run on the cores that `allowed` accepts, given the number of the caller's core.
#[cfg(target_os = "linux")]
fn restrict(thread: i32, allowed: fn(usize, usize) -> bool) {
    // SAFETY: all zeros is an empty set, each core fits in it, and it goes with its size.
    unsafe {
        let Ok(here) = usize::try_from(libc::sched_getcpu()) else {
            return;
        };
        let mut cores: libc::cpu_set_t = std::mem::zeroed();
        for core in (0..8 * size_of_val(&cores)).filter(|&core| allowed(core, here)) {
            libc::CPU_SET(core, &mut cores);
        }
        // A refusal costs only some steadiness.
        libc::sched_setaffinity(thread, size_of_val(&cores), &cores);
    }
}

#[cfg(not(target_os = "linux"))]
fn restrict(_thread: i32, _allowed: fn(usize, usize) -> bool) {}
