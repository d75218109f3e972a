//! Encrypts or decrypts standard input of any size in constant memory.
//!
//! ```text
//! cargo run --example sign_file -- keygen private.pem public.pem
//! cargo run --release --example encrypt_stream -- encrypt public.pem FILE.sm2 < FILE
//! cargo run --release --example encrypt_stream -- decrypt private.pem COPY < FILE.sm2
//! ```
//!
//! Plaintext that has not passed the final check must never be seen, so the output goes to a
//! private `.partial` file, which takes its real name only on success and is removed otherwise.
//! If the program is killed, delete that file unread. No file is ever overwritten.
//!
//! Keys may be in any form that `keys` reads, and `KEY_PASSWORD` opens an encrypted one. On Windows,
//! run it from `cmd`: PowerShell has no `<`, and its older pipes turn bytes into text.

mod common;

use common::{Outcome, about, create, exists, read_public_key, read_secret_key};
use shangmi_sm2::{
    elliptic_curve::common::getrandom::SysRng,
    pke::{DecryptingKey, EncryptingKey, Error, hazmat, stream},
};
use std::{
    fs::{self, File},
    io,
    path::Path,
    process::ExitCode,
};

const USAGE: &str = "usage: encrypt_stream encrypt PUBLIC.pem OUTPUT < INPUT
       encrypt_stream decrypt PRIVATE.pem OUTPUT < INPUT";

fn main() -> ExitCode {
    common::run(|verb, paths| match (verb, paths) {
        ("encrypt", [key, output]) => {
            let key = EncryptingKey::new(read_public_key(key)?);
            write_whole(output, |file| {
                stream::encrypt(&key, &mut SysRng, io::stdin(), file)
            })
        }
        ("decrypt", [key, output]) => {
            let key = DecryptingKey::new(read_secret_key(key)?);
            write_whole(output, |file| {
                hazmat::decrypt_unverified(&key, io::stdin(), file)
            })
        }
        _ => Err(USAGE.into()),
    })
}

/// Makes the new file `path` out of what `fill` writes, but only if `fill` succeeds.
fn write_whole(path: &Path, fill: impl FnOnce(&File) -> io::Result<u64>) -> Outcome {
    let is_free = || -> Outcome {
        match path.symlink_metadata() {
            Ok(_) => Err(exists(path).into()),
            Err(_) => Ok(()),
        }
    };
    is_free()?;
    let mut partial = path.to_owned();
    partial.as_mut_os_string().push(".partial");
    create(&partial, 0o600, |file| {
        fill(file).map_err(|error| explain(error, path))?;
        // Again, because a large input takes a while.
        is_free()
    })?;
    Ok(fs::rename(&partial, path).map_err(about(&partial))?)
}

fn explain(error: io::Error, output: &Path) -> String {
    match error.downcast() {
        Ok(error @ (Error::Decryption | Error::InvalidPoint)) => format!(
            "standard input: {error}: it is damaged, is for another key, \
             or is not 04, C1, C2 and C3 in that order, as `encrypt` writes them"
        ),
        Ok(error) => format!("standard input: {error}"),
        Err(error) => about(output)(format!("cannot be made from standard input: {error}")),
    }
}
