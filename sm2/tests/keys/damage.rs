//! Damaged files give an error or the right key: never another key, a panic or a secret.

use crate::common::*;
use shangmi_sm2::keys::{self, Error};
use testkit::{Case, SeededRng};

/// The valid cases in a structure, except those that cost a run of PBKDF2.
fn structured() -> impl Iterator<Item = &'static Case> {
    let formats = [
        "pkcs8",
        "sec1",
        "spki",
        "x509",
        "pkcs10",
        "sm2_enveloped_key",
    ];
    CASES
        .iter()
        .filter(move |case| case.is_valid() && formats.contains(&case.text("format")))
}

/// Whether `data` gives the key of `case`.
fn gives_same_key(case: &Case, data: &[u8]) -> Result<bool, Error> {
    Ok(match case.text("kind") {
        "enveloped" => {
            keys::open_envelope(data, &secret(case, "recipient_d"))? == secret(case, "d")
        }
        "private" => keys::read_secret_key(data, None)? == secret(case, "d"),
        _ => keys::read_public_key(data)? == public(case),
    })
}

#[test]
fn long_a_cut_file_never_gives_another_key() {
    for case in structured() {
        let data = case.bytes("data");
        for len in 0..data.len() {
            let result = gives_same_key(case, &data[..len]);
            assert_ne!(result, Ok(false), "{} cut to {len}", case.id());
            assert!(result.is_err() || case.text("container") != "der");
        }
    }
}

#[test]
fn long_a_changed_byte_never_gives_another_key_or_shows_this_one() {
    // Nothing in these files vouches for the key, so another number is just another key.
    let unchecked = |case: &Case| {
        ["no_public", "spki_compressed"]
            .iter()
            .any(|name| case.text("name").contains(name))
    };
    let mut rng = SeededRng(5);
    for case in structured().filter(|case| !unchecked(case)) {
        for _ in 0..100 {
            let mut data = case.bytes("data");
            let index = rng.below(data.len());
            data[index] ^= 1 << rng.below(8);
            match gives_same_key(case, &data) {
                Ok(is_same) => assert!(is_same, "{} changed at {index}", case.id()),
                Err(error) if case.has("d") => {
                    let shown = format!("{error} {error:?}");
                    assert!(!shown.contains(&case.text("d")[56..]), "{shown}");
                }
                Err(_) => {}
            }
        }
    }
}
