//! The command line and the files of the examples.

use shangmi_sm2::{PublicKey, SecretKey, elliptic_curve::zeroize::Zeroizing, keys};
use std::{
    env,
    error::Error,
    fmt::Display,
    fs::{self, File},
    io::{self, Read},
    path::Path,
    process::ExitCode,
};

pub(crate) type Outcome<T = ()> = Result<T, Box<dyn Error>>;

/// Runs `command` on the program's first argument and the paths after it, and reports its error.
pub(crate) fn run(command: impl FnOnce(&str, &[&Path]) -> Outcome) -> ExitCode {
    let verb = env::args_os().nth(1).unwrap_or_default();
    let paths: Vec<_> = env::args_os().skip(2).collect();
    let paths: Vec<_> = paths.iter().map(Path::new).collect();
    let Err(error) = command(&verb.to_string_lossy(), &paths) else {
        return ExitCode::SUCCESS;
    };
    eprintln!("{error}");
    ExitCode::FAILURE
}

/// Puts a file's name before a message, without the characters that a terminal would obey.
pub(crate) fn about<M: Display>(path: &Path) -> impl Fn(M) -> String {
    let name = path.to_string_lossy().replace(char::is_control, "?");
    move |message| format!("{name}: {message}")
}

/// Reads a key or a signature. Of a large file named by mistake, it takes enough to be refused.
pub(crate) fn read_small(path: &Path) -> Outcome<Zeroizing<Vec<u8>>> {
    const LIMIT: usize = (1 << 20) + 1;
    // A vector that grew would leave copies behind.
    let mut data = Zeroizing::new(Vec::with_capacity(LIMIT));
    let read = File::open(path).and_then(|file| file.take(LIMIT as u64).read_to_end(&mut data));
    read.map_err(about(path))?;
    Ok(data)
}

/// Reads a private key in any form. An encrypted one takes its password from `KEY_PASSWORD`.
pub(crate) fn read_secret_key(path: &Path) -> Outcome<SecretKey> {
    let password = Zeroizing::new(env::var("KEY_PASSWORD").ok());
    let key = keys::read_secret_key(&read_small(path)?, password.as_deref().map(str::as_bytes));
    let key = key.map_err(|error| match error.kind() {
        keys::ErrorKind::PasswordNeeded => format!("{error}: put it in KEY_PASSWORD"),
        _ => error.to_string(),
    });
    Ok(key.map_err(about(path))?)
}

/// Reads a public key in any form, or takes it from a certificate.
pub(crate) fn read_public_key(path: &Path) -> Outcome<PublicKey> {
    Ok(keys::read_public_key(&read_small(path)?).map_err(about(path))?)
}

/// Creates a file that must not exist yet, and removes it again if `fill` fails.
///
/// `mode` gives its permissions on Unix.
pub(crate) fn create(path: &Path, mode: u32, fill: impl FnOnce(&File) -> Outcome) -> Outcome {
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, mode);
    #[cfg(not(unix))]
    let _ = mode;
    let file = options.write(true).create_new(true).open(path);
    let file = file.map_err(|error| match error.kind() {
        io::ErrorKind::AlreadyExists => exists(path),
        _ => about(path)(error),
    })?;
    let result = fill(&file).and_then(|()| Ok(file.sync_all().map_err(about(path))?));
    drop(file);
    if result.is_err() {
        fs::remove_file(path).map_err(about(path))?;
    }
    result
}

/// The message for an output file that is there already.
pub(crate) fn exists(path: &Path) -> String {
    about(path)("the file exists, and is left as it is: remove it, or give another name")
}
