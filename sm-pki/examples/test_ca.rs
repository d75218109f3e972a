//! `test_ca FOLDER` makes the folder, and writes into it a root, its CRL, and two PFX files, each
//! with a signing and an encryption certificate. Their password is `example`.

mod common;

use std::{env, fs, path::Path, process::ExitCode};

fn main() -> ExitCode {
    let arguments: Vec<_> = env::args_os().skip(1).collect();
    let [folder] = &arguments[..] else {
        eprintln!("usage: test_ca FOLDER");
        return ExitCode::from(2);
    };
    let folder = Path::new(folder);
    // The folder must be new, so that no key is overwritten.
    match fs::create_dir(folder)
        .map_err(Into::into)
        .and_then(|()| common::write_files(folder))
    {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("test_ca: {}: {error}", folder.display());
            ExitCode::FAILURE
        }
    }
}
