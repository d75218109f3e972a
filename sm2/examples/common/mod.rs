//! The command line and the key files of the examples.

use shangmi_sm2::{
    PublicKey, SecretKey,
    elliptic_curve::zeroize::Zeroizing,
    pkcs8::{DecodePrivateKey, DecodePublicKey},
};
use std::{
    env,
    error::Error,
    fs::{self, File},
    process::ExitCode,
};

pub(crate) type Outcome<T = ()> = Result<T, Box<dyn Error>>;

/// Runs `command` on the program's arguments, and reports its error.
pub(crate) fn run(command: impl FnOnce(&[&str]) -> Outcome) -> ExitCode {
    let args: Vec<_> = env::args_os().skip(1).collect();
    let args: Option<Vec<&str>> = args.iter().map(|arg| arg.to_str()).collect();
    match args.map_or_else(
        || Err("the arguments must be UTF-8".into()),
        |a| command(&a),
    ) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("{error}");
            ExitCode::FAILURE
        }
    }
}

/// Names the file that an error is about.
pub(crate) fn about<E: Error>(path: &str) -> impl Fn(E) -> String {
    move |error| format!("{path}: {}", error.source().unwrap_or(&error))
}

/// Reads a PKCS#8 key in PEM.
pub(crate) fn read_secret_key(path: &str) -> Outcome<SecretKey> {
    let pem = Zeroizing::new(fs::read_to_string(path).map_err(about(path))?);
    Ok(SecretKey::from_pkcs8_pem(&pem).map_err(about(path))?)
}

/// Reads a SubjectPublicKeyInfo in PEM.
pub(crate) fn read_public_key(path: &str) -> Outcome<PublicKey> {
    let pem = fs::read_to_string(path).map_err(about(path))?;
    Ok(PublicKey::from_public_key_pem(&pem).map_err(about(path))?)
}

/// Creates a file that must not exist yet. On Unix, only its owner can read it.
pub(crate) fn create_private(path: &str) -> Outcome<File> {
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    let file = options.write(true).create_new(true).open(path);
    Ok(file.map_err(about(path))?)
}
