//! The Rust that `diagnose` prints, compiled with the tests.
//!
//! Each `.in` file beside this one is an array of the functions that one test's cases print. The
//! test checks that they are what the binary prints today, and then runs them. To write the files
//! again, run the tests with `SHANGMI_BLESS=1`.

#![expect(
    clippy::unnecessary_to_owned,
    reason = "every step of a diagnosis gives a vector"
)]

use serde_json::Value;
use shangmi_sm2 as sm2;
use shangmi_sm3 as sm3;
use shangmi_sm4 as sm4;
use std::{env, error::Error, fs, path::Path};

type Outcome<T> = Result<T, Box<dyn Error>>;
type Verify = fn(sm2::PublicKey, &[u8], &[u8]) -> Outcome<()>;
type Decrypt = fn(sm2::SecretKey, &[u8]) -> Outcome<Vec<u8>>;
type DecryptSm4 = fn(&[u8], &[u8]) -> Outcome<Vec<u8>>;

pub(crate) const SIGNATURE: &[Verify] = &include!("signature.in");
pub(crate) const CIPHERTEXT: &[Decrypt] = &include!("ciphertext.in");
pub(crate) const SM4: &[DecryptSm4] = &include!("sm4.in");

pub(crate) fn assert_current(file: &str, function: &str, diagnoses: &[Value]) {
    let blocks = diagnoses
        .iter()
        .map(|json| json["rust"].as_str().expect("no Rust"));
    let blocks: String = blocks
        .flat_map(|rust| ["{\n", rust, function, "\n},\n"])
        .collect();
    let printed = format!("[\n{blocks}]\n");
    let path = Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("tests/cli/printed")
        .join(file);
    if env::var_os("SHANGMI_BLESS").is_some() {
        fs::write(&path, &printed).unwrap();
        panic!("{file} is written: run the tests again, to compile it");
    }
    assert_eq!(printed, fs::read_to_string(path).unwrap());
}
