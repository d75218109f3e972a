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

mod common;

use common::{Outcome, about, create_private, read_public_key, read_secret_key};
use shangmi_sm2::{
    elliptic_curve::common::getrandom::SysRng,
    pke::{DecryptingKey, EncryptingKey, hazmat, stream},
};
use std::{
    fs::{self, File},
    io,
    process::ExitCode,
};

const USAGE: &str = "usage: encrypt_stream encrypt PUBLIC.pem OUTPUT < INPUT
       encrypt_stream decrypt PRIVATE.pem OUTPUT < INPUT";

fn main() -> ExitCode {
    common::run(|args| match *args {
        ["encrypt", key, output] => {
            let key = EncryptingKey::new(read_public_key(key)?);
            write_whole(output, |file| {
                stream::encrypt(&key, &mut SysRng, io::stdin(), file)
            })
        }
        ["decrypt", key, output] => {
            let key = DecryptingKey::new(read_secret_key(key)?);
            write_whole(output, |file| {
                hazmat::decrypt_unverified(&key, io::stdin(), file)
            })
        }
        _ => Err(USAGE.into()),
    })
}

/// Makes the new file `path` out of what `fill` writes, but only if `fill` succeeds.
fn write_whole(path: &str, fill: impl FnOnce(File) -> io::Result<u64>) -> Outcome {
    if fs::exists(path).map_err(about(path))? {
        return Err(format!("{path}: the file exists").into());
    }
    let partial = format!("{path}.partial");
    let result = fill(create_private(&partial)?).and_then(|_| fs::rename(&partial, path));
    if result.is_err() {
        fs::remove_file(&partial).map_err(about(&partial))?;
    }
    Ok(result?)
}
