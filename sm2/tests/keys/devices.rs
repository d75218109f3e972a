//! The structures of hardware modules (GM/T 0016 and 0018), and the key that CFCA returns.

use crate::common::*;
use shangmi_sm2::{
    keys::{self, ErrorKind::*},
    pke::{DecryptingKey, EncryptingKey, Format},
};
use shangmi_sm4::{
    Sm4,
    cipher::{Array, BlockCipherEncrypt, KeyInit},
};
use testkit::SeededRng;

#[test]
fn keys_are_written_as_devices_write_them() {
    let (of_public, of_secret) = (report("report-018"), report("report-022"));
    assert_eq!(
        keys::write_device_public_key(&public(of_public))[..],
        of_public.bytes("data")
    );
    assert_eq!(
        keys::write_device_secret_key(&secret(of_secret, "d"))[..],
        of_secret.bytes("data")
    );
}

#[test]
fn a_structure_is_read_from_any_container_with_or_without_its_size() {
    let containers = |blob: &[u8]| {
        let all = |bytes: &[u8]| [bytes.to_vec(), hex(bytes).into(), base64(bytes).into()];
        [all(blob), all(&blob[4..])].concat()
    };
    let (d, q) = (secret(sample(), "d"), public(sample()));
    for data in containers(&*keys::write_device_secret_key(&d)) {
        assert_eq!(keys::read_secret_key(&data, None).as_ref(), Ok(&d));
        assert_refused(keys::read_public_key(&data), WrongKind, "private key");
    }
    for data in containers(&keys::write_device_public_key(&q)) {
        assert_eq!(keys::read_public_key(&data), Ok(q));
        assert_refused(keys::read_secret_key(&data, None), WrongKind, "public key");
    }
}

#[test]
fn a_devices_other_structures_are_named() {
    let mut left_aligned = report("report-022").bytes("data");
    left_aligned[4..].rotate_left(32);
    for (data, kind, words) in [
        (
            report("report-028").bytes("data"),
            InvalidKey,
            "a signature",
        ),
        (
            report("report-025").bytes("data"),
            Malformed,
            "a ciphertext",
        ),
        (
            report("report-018").bytes("data")[..131].to_vec(),
            Malformed,
            "cut short",
        ),
        (left_aligned, Malformed, "32 zero bytes"),
        (
            report("report-029").bytes("data"),
            WrongKind,
            "`open_envelope`",
        ),
    ] {
        assert_refused(keys::read_public_key(&data), kind, words);
        assert_refused(keys::read_secret_key(&data, None), kind, words);
    }
}

#[test]
fn a_sealed_key_is_laid_out_as_gm_t_0016_says() {
    let (key, recipient) = (
        secret(sample(), "d"),
        secret(report("report-029"), "recipient_d"),
    );
    let blob =
        keys::seal_device_envelope(&mut SeededRng(1), &key, &recipient.public_key()).unwrap();
    let sm4_key = DecryptingKey::new(recipient.clone()).decrypt_as(Format::Device, &blob[208..]);
    let mut d = sample().bytes("d");
    let sm4 = Sm4::new_from_slice(&sm4_key.unwrap()).unwrap();
    sm4.encrypt_blocks(Array::slice_as_chunks_mut(&mut d).0);
    let head = [1, 0, 0, 0, 1, 4, 0, 0, 0, 1, 0, 0];
    let public = keys::write_device_public_key(&key.public_key());
    assert_eq!(blob[..208], [&head[..], &[0; 32], &d, &public].concat());
    assert_eq!(blob.len(), 208 + 164 + 16);

    let open = |blob: &[u8]| keys::open_envelope(blob, &recipient);
    assert_eq!(open(&blob).as_ref(), Ok(&key));
    assert_refused(
        keys::open_envelope(&blob, &key),
        Decryption,
        "another recipient",
    );
    for (place, kind, words) in [
        (4, Unsupported, "0x402"),
        (44, Mismatch, "does not match"),
        (207, InvalidKey, "not a point"),
        (387, Decryption, "damaged"),
    ] {
        let mut altered = blob.clone();
        altered[place] ^= 3;
        assert_refused(open(&altered), kind, words);
    }
    assert!((0..blob.len()).all(|len| open(&blob[..len]).is_err()));
}

#[test]
fn cfcas_key_is_opened_and_checked_against_its_public_half() {
    let recipient = secret(report("report-017"), "recipient_d");
    let returned = |point: &[u8]| {
        let plaintext = [&point[1..], &sample().bytes("d")].concat();
        let sender = EncryptingKey::new(recipient.public_key());
        let ciphertext = sender.encrypt(&mut SeededRng(2), &plaintext).unwrap();
        sequence(&[&integer(1), &octets(&ciphertext[1..])])
    };
    let open = |data: &[u8]| keys::open_envelope(data, &recipient);
    let der = returned(&point(sample()));
    let lines = der.chunks(48).map(base64).collect::<Vec<_>>().join(",\r\n");
    let header = "0".repeat(80);
    for text in [format!("{header}{lines},"), header + &base64(&der), lines] {
        assert_eq!(open(text.as_bytes()), Ok(secret(sample(), "d")));
        assert_refused(
            keys::read_secret_key(text.as_bytes(), None),
            WrongKind,
            "CFCA",
        );
    }
    assert_refused(
        open(&returned(&point(case("bc_spki.pem")))),
        Mismatch,
        "does not match",
    );
}
