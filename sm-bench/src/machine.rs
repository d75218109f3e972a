//! What the figures were measured on.

use std::{env::consts, fs, process::Command};

/// The CPU's marketing name, as the operating system gives it.
pub(crate) fn cpu_name() -> String {
    let output = |program, arguments: &[&str]| {
        let output = Command::new(program)
            .args(arguments)
            .env("LC_ALL", "C")
            .output()
            .ok()?;
        String::from_utf8(output.stdout).ok()
    };
    // Linux on Arm has no name in /proc, but lscpu knows the part numbers.
    let name = if cfg!(target_vendor = "apple") {
        output("sysctl", &["-n", "machdep.cpu.brand_string"])
    } else {
        let from_proc = fs::read_to_string("/proc/cpuinfo")
            .ok()
            .and_then(model_name);
        from_proc.or_else(|| output("lscpu", &[]).and_then(model_name))
    };
    match name.as_deref().map(str::trim) {
        None | Some("") => "unknown".into(),
        Some(name) => name.into(),
    }
}

fn model_name(listing: String) -> Option<String> {
    let field = |wanted| {
        let mut fields = listing.lines().filter_map(|line| line.split_once(':'));
        let (_, value) = fields.find(|(key, _)| key.trim().eq_ignore_ascii_case(wanted))?;
        Some(value.trim())
    };
    let name = field("model name")?;
    // A virtual machine may give no more than the brand.
    Some(match field("cpu family").zip(field("model")) {
        Some((family, model)) => format!("{name} (family {family}, model {model})"),
        None => name.into(),
    })
}

pub(crate) fn platform() -> String {
    format!("{} {}", consts::ARCH, consts::OS)
}

/// Whether the CPU has what the peers' GFNI code needs.
pub(crate) fn has_gfni() -> bool {
    #[cfg(target_arch = "x86_64")]
    return is_x86_feature_detected!("gfni") && is_x86_feature_detected!("avx2");
    #[cfg(not(target_arch = "x86_64"))]
    false
}

pub(crate) fn has_aes() -> bool {
    #[cfg(target_arch = "x86_64")]
    return is_x86_feature_detected!("aes");
    #[cfg(target_arch = "aarch64")]
    return std::arch::is_aarch64_feature_detected!("aes");
    #[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
    false
}
