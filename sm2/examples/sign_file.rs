//! Signs or verifies a file of any size, with the default ID and a DER signature.
//!
//! ```text
//! cargo run --example sign_file -- keygen private.pem public.pem
//! cargo run --example sign_file -- sign private.pem FILE FILE.sig
//! cargo run --example sign_file -- verify public.pem FILE FILE.sig
//! ```
//!
//! OpenSSL checks the same signature with
//! `openssl dgst -sm3 -verify public.pem -sigopt distid:1234567812345678 -signature FILE.sig FILE`.

mod common;

use common::{Outcome, about, create_private, read_public_key, read_secret_key};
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
    fs::{self, File},
    io::{self, BufRead, BufReader, Write},
    process::ExitCode,
};

const USAGE: &str = "usage: sign_file keygen PRIVATE.pem PUBLIC.pem
       sign_file sign PRIVATE.pem FILE SIGNATURE
       sign_file verify PUBLIC.pem FILE SIGNATURE";

fn main() -> ExitCode {
    common::run(|args| match *args {
        ["keygen", private, public] => keygen(private, public),
        ["sign", key, file, signature] => sign(key, file, signature),
        ["verify", key, file, signature] => verify(key, file, signature),
        _ => Err(USAGE.into()),
    })
}

fn keygen(private: &str, public: &str) -> Outcome {
    let key = generate_secret_key(&mut SysRng)?;
    let pem = key.to_pkcs8_pem(LineEnding::LF)?;
    create_private(private)?.write_all(pem.as_bytes())?;
    let pem = key.public_key().to_public_key_pem(LineEnding::LF)?;
    write_new(public, pem.as_bytes())
}

fn sign(key: &str, file: &str, signature: &str) -> Outcome {
    let key = SigningKey::new(DEFAULT_ID, &read_secret_key(key)?)?;
    let digest = digest(key.za(), file).map_err(about(file))?;
    write_new(signature, key.sign_prehash(&digest)?.to_der().as_bytes())
}

fn verify(key: &str, file: &str, signature: &str) -> Outcome {
    let key = VerifyingKey::new(DEFAULT_ID, read_public_key(key)?)?;
    let der = fs::read(signature).map_err(about(signature))?;
    let signature = Signature::from_der(&der).map_err(about(signature))?;
    let digest = digest(key.za(), file).map_err(about(file))?;
    key.verify_prehash(&digest, &signature)
        .map_err(|_| format!("{file}: the signature does not match"))?;
    println!("{file}: OK");
    Ok(())
}

/// SM3(ZA ‖ the file), which is what SM2 signs.
fn digest(za: [u8; 32], path: &str) -> io::Result<[u8; 32]> {
    let mut hash = Sm3::new_with_prefix(za);
    let mut reader = BufReader::with_capacity(1 << 16, File::open(path)?);
    while let piece @ [_, ..] = reader.fill_buf()? {
        hash.update(piece);
        let len = piece.len();
        reader.consume(len);
    }
    Ok(hash.finalize().into())
}

fn write_new(path: &str, contents: &[u8]) -> Outcome {
    let written = File::create_new(path).and_then(|mut file| file.write_all(contents));
    Ok(written.map_err(about(path))?)
}
