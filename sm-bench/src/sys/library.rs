//! Loads a C library and looks up a table of its functions.

use crate::error::Result;
use libloading::Library;
use std::{error::Error, path::PathBuf};

/// Opens the first of `paths` that loads. It is never closed, so its functions stay valid.
///
/// # Safety
/// Each path must name a library whose initializers are sound to run.
pub(super) unsafe fn open(paths: &[PathBuf]) -> Result<&'static Library> {
    let mut first_failure = None;
    for path in paths {
        // SAFETY: the caller vouches for the library.
        match unsafe { Library::new(path.as_os_str()) } {
            Ok(library) => return Ok(Box::leak(Box::new(library))),
            Err(error) => {
                let cause = error.source().unwrap_or(&error).to_string();
                first_failure.get_or_insert(cause);
            }
        }
    }
    Err(first_failure.unwrap_or_default().into())
}

/// Loads a library that a peer needs, from a place where the dynamic loader would not look.
pub(crate) fn preload(paths: &[PathBuf]) -> Result<()> {
    // SAFETY: the paths name a peer's runtime, which is trusted as the peer itself is.
    unsafe { open(paths) }.map(drop)
}

/// Declares a struct of C function pointers, each found under its field's name.
macro_rules! functions {
    ($(#[$doc:meta])* struct $table:ident { $(fn $name:ident($($argument:ty),*) $(-> $result:ty)?;)* }) => {
        $(#[$doc])*
        #[allow(non_snake_case)]
        pub(crate) struct $table {
            $(pub(super) $name: unsafe extern "C" fn($($argument),*) $(-> $result)?,)*
        }

        impl $table {
            /// # Safety
            /// `library` must define the functions with the declared signatures.
            unsafe fn find(library: &'static libloading::Library) -> $crate::error::Result<&'static Self> {
                Ok(Box::leak(Box::new(Self {
                    // SAFETY: the caller vouches for the signature, and the library stays loaded.
                    $($name: *unsafe { library.get(stringify!($name)) }
                        .map_err(|_| concat!("it has no ", stringify!($name)))?,)*
                })))
            }
        }
    };
}
pub(super) use functions;
