//! One program, compiled against RustCrypto's `sm4` and against this crate.

// Loading the file twice is the point.
#![allow(clippy::duplicate_mod)]

#[path = "."]
mod theirs {
    use rustcrypto_sm4 as sm4;

    #[path = "program.rs"]
    mod program;
}

#[path = "."]
mod ours {
    use shangmi_sm4 as sm4;

    #[path = "program.rs"]
    mod program;
}
