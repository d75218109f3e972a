//! Prints the public key of any key file, certificate or request, or says what is wrong with it.
//!
//! `inspect_key FILE` takes the password of an encrypted key from `KEY_PASSWORD`.

use shangmi_sm2::{
    elliptic_curve::{sec1::ToSec1Point, zeroize::Zeroizing},
    keys::{self, ErrorKind},
};
use std::{env, error::Error, fs, process::ExitCode};

fn main() -> ExitCode {
    match inspect() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("inspect_key: {error}");
            ExitCode::FAILURE
        }
    }
}

fn inspect() -> Result<(), Box<dyn Error>> {
    let path = env::args_os().nth(1).ok_or("usage: inspect_key FILE")?;
    let data = fs::read(&path).map_err(|error| format!("{}: {error}", path.display()))?;
    let data = Zeroizing::new(data);
    let password = Zeroizing::new(env::var("KEY_PASSWORD").ok());

    let (kind, key) = match keys::read_secret_key(&data, password.as_deref().map(str::as_bytes)) {
        Ok(secret) => ("a private key for", secret.public_key()),
        Err(error) if error.kind() != ErrorKind::WrongKind => return Err(error.into()),
        Err(error) => match keys::read_public_key(&data) {
            Ok(public) => ("the public key", public),
            Err(other) if other.kind() == ErrorKind::WrongKind => return Err(error.into()),
            Err(other) => return Err(other.into()),
        },
    };
    println!("{kind} {:x}", key.to_sec1_point(false));
    Ok(())
}
