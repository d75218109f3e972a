//! Where the peers are installed.

use std::path::{Path, PathBuf};

/// Where the shared library `name` of the given ABI version may be.
pub(super) fn library_paths(name: &str, abi: u32, prefix: Option<&Path>) -> Vec<PathBuf> {
    let (file, system): (_, &[_]) = match cfg!(target_vendor = "apple") {
        true => (
            format!("lib{name}.{abi}.dylib"),
            &["/opt/homebrew/lib", "/usr/local/lib", "/opt/local/lib"],
        ),
        // A bare file name leaves the search to the dynamic loader.
        false => (format!("lib{name}.so.{abi}"), &[""]),
    };
    match prefix {
        Some(prefix) => ["lib", "lib64"]
            .map(|folder| prefix.join(folder).join(&file))
            .into(),
        None => system
            .iter()
            .map(|folder| Path::new(folder).join(&file))
            .collect(),
    }
}
