//! CPU time, cycles and peak memory.

use std::{
    fs::{self, File},
    io::Read,
    mem,
    time::Duration,
};

/// The CPU time that this thread has used.
pub(crate) fn cpu_time() -> Duration {
    // SAFETY: all zeros is a valid `timespec`, and it is a valid place for the result.
    let time = unsafe {
        let mut time: libc::timespec = mem::zeroed();
        libc::clock_gettime(libc::CLOCK_THREAD_CPUTIME_ID, &mut time);
        time
    };
    Duration::new(time.tv_sec as u64, time.tv_nsec as u32)
}

/// The most bytes that this process has had resident.
pub(crate) fn peak_memory() -> u64 {
    // On Linux, `ru_maxrss` starts at the parent's size, so ask /proc first.
    let from_proc = || {
        let status = fs::read_to_string("/proc/self/status").ok()?;
        let value = status
            .lines()
            .find_map(|line| line.strip_prefix("VmHWM:"))?;
        value.split_whitespace().next()?.parse::<u64>().ok()
    };
    if let Some(kibibytes) = from_proc() {
        return kibibytes * 1024;
    }
    // SAFETY: all zeros is a valid `rusage`, and it is a valid place for the result.
    let usage = unsafe {
        let mut usage: libc::rusage = mem::zeroed();
        libc::getrusage(libc::RUSAGE_SELF, &mut usage);
        usage
    };
    usage.ru_maxrss as u64
        * if cfg!(target_vendor = "apple") {
            1
        } else {
            1024
        }
}

/// One of the kernel's performance counters, for this thread's user-space work.
pub(crate) struct Counter(File);

impl Counter {
    /// The core's cycle counter, where there is one and this user may read it.
    pub(crate) fn cycles() -> Option<Self> {
        const PERF_TYPE_HARDWARE: u32 = 0;
        const PERF_COUNT_HW_CPU_CYCLES: u64 = 0;
        let counter = Self::open(PERF_TYPE_HARDWARE, PERF_COUNT_HW_CPU_CYCLES)?;
        // Some hypervisors offer a counter that never moves.
        let before = counter.read()?;
        clock_rate();
        (counter.read()? > before).then_some(counter)
    }

    #[cfg(all(target_os = "linux", target_endian = "little"))]
    fn open(kind: u32, event: u64) -> Option<Self> {
        use std::os::fd::FromRawFd;

        const EXCLUDE_KERNEL_AND_HYPERVISOR: u64 = 0b11 << 5;
        const PERF_FLAG_FD_CLOEXEC: libc::c_ulong = 8;
        // The first version of `perf_event_attr`: type and size, config, and the flags in word 5.
        let mut attributes = [0u64; 8];
        attributes[0] = u64::from(kind) | (size_of_val(&attributes) as u64) << 32;
        attributes[1] = event;
        attributes[5] = EXCLUDE_KERNEL_AND_HYPERVISOR;
        let (this_thread, any_cpu, no_group) = (0, -1, -1);
        // SAFETY: the attributes are as long as they say, and a descriptor from the call is ours.
        unsafe {
            let descriptor = libc::syscall(
                libc::SYS_perf_event_open,
                attributes.as_mut_ptr(),
                this_thread,
                any_cpu,
                no_group,
                PERF_FLAG_FD_CLOEXEC,
            );
            (descriptor >= 0).then(|| Self(File::from_raw_fd(descriptor as _)))
        }
    }

    #[cfg(not(all(target_os = "linux", target_endian = "little")))]
    fn open(_kind: u32, _event: u64) -> Option<Self> {
        None
    }

    pub(crate) fn read(&self) -> Option<u64> {
        let mut count = [0; 8];
        (&self.0).read_exact(&mut count).ok()?;
        Some(u64::from_ne_bytes(count))
    }
}

/// The core's cycles per second just now, from the time of a chain of one-cycle additions.
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
pub(crate) fn clock_rate() -> Option<f64> {
    use std::{arch::asm, time::Instant};

    #[cfg(target_arch = "x86_64")]
    macro_rules! addition {
        () => {
            "add {sum}, {sum}"
        };
    }
    #[cfg(target_arch = "aarch64")]
    macro_rules! addition {
        () => {
            "add {sum}, {sum}, {sum}"
        };
    }

    const UNROLL: u32 = 64;
    const LOOPS: u32 = 512;
    let attempt = || {
        let (start, mut sum) = (Instant::now(), 1u64);
        for _ in 0..LOOPS {
            // The sum is doubled, because some cores add a constant in no time at all.
            // SAFETY: only the named register and the flags change.
            unsafe {
                asm!(
                    ".rept {count}",
                    addition!(),
                    ".endr",
                    count = const UNROLL,
                    sum = inout(reg) sum,
                    options(nomem, nostack),
                );
            }
        }
        std::hint::black_box(sum);
        f64::from(UNROLL * LOOPS) / start.elapsed().as_secs_f64()
    };
    // An interrupt can only make an attempt slower.
    Some(attempt().max(attempt()).max(attempt()))
}

#[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
pub(crate) fn clock_rate() -> Option<f64> {
    None
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::hint::black_box;

    #[test]
    fn peak_memory_covers_a_buffer_that_was_written() {
        const SIZE: u64 = 24 << 20;
        let buffer = black_box(vec![1u8; SIZE as usize]);
        assert!((SIZE..100 * SIZE).contains(&peak_memory()));
        drop(buffer);
    }
}
