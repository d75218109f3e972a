//! Where the peers are installed.

use crate::error::Result;
use std::{
    env,
    path::{Path, PathBuf},
};

pub(super) fn cache_folder() -> Result<PathBuf> {
    let folder = |name| {
        env::var_os(name)
            .map(PathBuf::from)
            .filter(|path| path.is_absolute())
    };
    let cache = folder("XDG_CACHE_HOME").or_else(|| Some(folder("HOME")?.join(".cache")));
    Ok(cache
        .ok_or("neither XDG_CACHE_HOME nor HOME names a folder")?
        .join("sm-bench"))
}

/// The prefix that `install-peers` makes under this name.
pub(super) fn installed(name: &str) -> Result<PathBuf> {
    Ok(cache_folder()?.join(name))
}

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
