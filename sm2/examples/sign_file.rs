//! Signs or verifies a file of any size, with the default ID and a DER signature.
//!
//! ```text
//! cargo run --example sign_file -- keygen private.pem public.pem
//! cargo run --example sign_file -- sign private.pem FILE FILE.sig
//! cargo run --example sign_file -- verify public.pem FILE FILE.sig
//! ```
//!
//! Keys may be in any form that `keys` reads, and `KEY_PASSWORD` opens an encrypted one. No file is
//! ever overwritten.
//!
//! OpenSSL checks the same signature with
//! `openssl dgst -sm3 -verify public.pem -sigopt distid:1234567812345678 -signature FILE.sig FILE`.

mod common;

use common::{Outcome, about, create, read_public_key, read_secret_key, read_small};
use shangmi_sm2::{
    DEFAULT_ID,
    dsa::{
        Signature, SigningKey, VerifyingKey,
        signature::hazmat::{PrehashSigner, PrehashVerifier},
    },
    elliptic_curve::common::getrandom::SysRng,
    generate_secret_key,
    pkcs8::{EncodePrivateKey, EncodePublicKey, LineEnding},
};
use shangmi_sm3::{Digest, Sm3};
use std::{
    fs::File,
    io::{self, BufRead, BufReader, Write},
    path::Path,
    process::ExitCode,
};

const USAGE: &str = "usage: sign_file keygen PRIVATE.pem PUBLIC.pem
       sign_file sign PRIVATE.pem FILE SIGNATURE
       sign_file verify PUBLIC.pem FILE SIGNATURE";

fn main() -> ExitCode {
    common::run(|verb, paths| match (verb, paths) {
        ("keygen", [private, public]) => keygen(private, public),
        ("sign", [key, file, signature]) => sign(key, file, signature),
        ("verify", [key, file, signature]) => verify(key, file, signature),
        _ => Err(USAGE.into()),
    })
}

/// Writes both files or neither.
fn keygen(private: &Path, public: &Path) -> Outcome {
    if private == public {
        return Err("the private and the public key need a file each".into());
    }
    let key = generate_secret_key(&mut SysRng)?;
    let private_pem = key.to_pkcs8_pem(LineEnding::LF)?;
    let public_pem = key.public_key().to_public_key_pem(LineEnding::LF)?;
    create(private, 0o600, |mut file| {
        let written = file.write_all(private_pem.as_bytes());
        written.map_err(about(private))?;
        write_public(public, public_pem.as_bytes())
    })
}

fn sign(key: &Path, file: &Path, signature: &Path) -> Outcome {
    let key = SigningKey::new(DEFAULT_ID, &read_secret_key(key)?)?;
    let digest = digest(key.za(), file).map_err(about(file))?;
    write_public(signature, key.sign_prehash(&digest)?.to_der().as_bytes())
}

fn verify(key: &Path, file: &Path, signature: &Path) -> Outcome {
    let key = VerifyingKey::new(DEFAULT_ID, read_public_key(key)?)?;
    let signature = Signature::from_any(&read_small(signature)?).map_err(about(signature))?;
    let digest = digest(key.za(), file).map_err(about(file))?;
    key.verify_prehash(&digest, &signature)
        .map_err(|_| about(file)("the signature does not match this file, key and ID"))?;
    Ok(writeln!(io::stdout(), "{}", about(file)("OK"))?)
}

/// SM3(ZA ‖ the file), which is what SM2 signs.
fn digest(za: [u8; 32], path: &Path) -> io::Result<[u8; 32]> {
    let mut hash = Sm3::new_with_prefix(za);
    let mut reader = BufReader::with_capacity(1 << 16, File::open(path)?);
    while let piece @ [_, ..] = reader.fill_buf()? {
        hash.update(piece);
        let len = piece.len();
        reader.consume(len);
    }
    Ok(hash.finalize().into())
}

fn write_public(path: &Path, contents: &[u8]) -> Outcome {
    create(path, 0o666, |mut file| {
        Ok(file.write_all(contents).map_err(about(path))?)
    })
}
