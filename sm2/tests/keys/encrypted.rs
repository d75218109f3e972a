//! Encrypted PKCS #8, with the `pkcs5` crate as the oracle for AES.

use crate::common::*;
use pkcs5::pbes2::{EncryptionScheme, Parameters, Pbkdf2Params, Pbkdf2Prf};
use shangmi_sm2::{
    SecretKey,
    keys::{self, Cipher, Error, ErrorKind::*, Prf, Protection},
    pkcs8::der::Encode,
};
use testkit::{FailingRng, FixedRng, SeededRng};

const PASSWORD: &[u8] = b"correct horse";
/// Both the salt and the IV.
const RANDOM: [u8; 16] = [7; 16];

const PBKDF2: &str = "1.2.840.113549.1.5.12";
const SM4_CBC: &str = "1.2.156.10197.1.104.2";
const HMAC_SHA256: &str = "1.2.840.113549.2.9";

const AES: [(Cipher, EncryptionScheme); 3] = [
    (
        Cipher::Aes128Cbc,
        EncryptionScheme::Aes128Cbc { iv: RANDOM },
    ),
    (
        Cipher::Aes192Cbc,
        EncryptionScheme::Aes192Cbc { iv: RANDOM },
    ),
    (
        Cipher::Aes256Cbc,
        EncryptionScheme::Aes256Cbc { iv: RANDOM },
    ),
];

fn cheap() -> Protection {
    Protection::default().with_iterations(3)
}

fn write(protection: Protection) -> Result<Vec<u8>, Error> {
    let key = secret(sample(), "d");
    keys::write_encrypted_der(&mut FixedRng::new(&RANDOM), &key, PASSWORD, protection)
}

fn read(der: &[u8]) -> Result<SecretKey, Error> {
    keys::read_secret_key(der, Some(PASSWORD))
}

fn oracle(encryption: EncryptionScheme, prf: Pbkdf2Prf, plaintext: &[u8]) -> Vec<u8> {
    let kdf = Pbkdf2Params {
        prf,
        ..Pbkdf2Params::hmac_sha256(3, &RANDOM).unwrap()
    }
    .into();
    let scheme = pkcs5::EncryptionScheme::from(Parameters { kdf, encryption });
    sequence(&[
        &scheme.to_der().unwrap(),
        &octets(&scheme.encrypt(PASSWORD, plaintext).unwrap()),
    ])
}

/// PBES2 with PBKDF2's fields after the salt as given.
fn pbes2(kdf: &str, fields: &[&[u8]], cipher: &str) -> Vec<u8> {
    let kdf = algorithm(kdf, &sequence(&[&octets(&RANDOM), &fields.concat()]));
    let cipher = algorithm(cipher, &octets(&RANDOM));
    algorithm("1.2.840.113549.1.5.13", &sequence(&[&kdf, &cipher]))
}

fn with_noise(scheme: &[u8]) -> Vec<u8> {
    sequence(&[scheme, &octets(&[0; 144])])
}

#[test]
fn aes_is_written_as_the_pkcs5_crate_writes_it() {
    for (cipher, scheme) in AES {
        let expected = oracle(
            scheme,
            Pbkdf2Prf::HmacWithSha256,
            &file("openssl_pkcs8.der"),
        );
        assert_eq!(write(cheap().with_cipher(cipher)), Ok(expected));
    }
}

#[test]
fn what_the_pkcs5_crate_writes_is_read() {
    use Pbkdf2Prf::*;
    for (_, scheme) in AES {
        for prf in [HmacWithSha1, HmacWithSha256, HmacWithSha384, HmacWithSha512] {
            let der = oracle(scheme, prf, &file("openssl_pkcs8.der"));
            assert_eq!(read(&der), Ok(secret(sample(), "d")), "{prf:?}");
        }
    }
}

#[test]
fn sm4_is_written_under_the_chosen_oid_and_read_back() {
    for (prf, dotted) in [
        (Prf::HmacSha256, HMAC_SHA256),
        (Prf::HmacSm3, "1.2.156.10197.1.401.2"),
        (Prf::HmacSm3OpenSsl, "1.2.156.10197.1.401.3.1"),
    ] {
        let der = write(cheap().with_prf(prf)).unwrap();
        let scheme = pbes2(
            PBKDF2,
            &[&integer(3), &algorithm(dotted, &tlv(5, &[]))],
            SM4_CBC,
        );
        assert_eq!(der[3..][..scheme.len()], scheme);
        assert_eq!(read(&der), Ok(secret(sample(), "d")));
    }
}

#[test]
fn the_default_is_sm4_with_sha256_and_600_000_iterations() {
    let expected = cheap()
        .with_cipher(Cipher::Sm4Cbc)
        .with_prf(Prf::HmacSha256);
    assert_eq!(Protection::default(), expected.with_iterations(600_000));
}

#[test]
fn gm_t_0091s_oids_imply_hmac_sm3() {
    let written = write(cheap().with_prf(Prf::HmacSm3)).unwrap();
    let kdf = algorithm(
        "1.2.156.10197.6.4.1.5.1",
        &sequence(&[&octets(&RANDOM), &integer(3)]),
    );
    let parameters = sequence(&[&kdf, &algorithm(SM4_CBC, &octets(&RANDOM))]);
    let scheme = algorithm("1.2.156.10197.6.4.1.5.2", &parameters);
    let der = sequence(&[&scheme, &octets(&written[written.len() - 144..])]);
    assert_eq!(read(&der), Ok(secret(sample(), "d")));
}

#[test]
fn each_pem_file_has_a_new_salt_and_iv() {
    let (mut rng, key) = (SeededRng(1), secret(sample(), "d"));
    let [salt, iv] = [0; 2].map(|_| octets(&rng.bytes(16)));
    let text = keys::write_encrypted_pem(&mut SeededRng(1), &key, PASSWORD, cheap()).unwrap();
    let (label, der) = shangmi_sm2::pkcs8::der::pem::decode_vec(text.as_bytes()).unwrap();
    assert_eq!(label, "ENCRYPTED PRIVATE KEY");
    assert!(position(&der, &salt) < position(&der, &iv));
    assert_eq!(read(text.as_bytes()), Ok(key));
}

#[test]
fn a_missing_or_wrong_password_is_named() {
    let der = write(cheap()).unwrap();
    assert_refused(
        keys::read_secret_key(&der, None),
        PasswordNeeded,
        "password is needed",
    );
    for guess in 0..=255 {
        assert_refused(
            keys::read_secret_key(&der, Some(&[guess])),
            Decryption,
            "password is wrong",
        );
    }
    assert_eq!(read(&file("openssl_pkcs8.der")), Ok(secret(sample(), "d")));
}

#[test]
fn errors_quote_nothing_that_was_decrypted() {
    let read = |plaintext: &[u8]| read(&oracle(AES[0].1, Pbkdf2Prf::HmacWithSha256, plaintext));
    assert_refused(
        read(&pkcs8(&algorithm(EC_KEY, &oid("1.2.840.10045.3.1.7")))),
        NotSm2,
        "P-256",
    );
    let rsa = algorithm("1.2.840.113549.1.1.1", &tlv(5, &[]));
    let rsa = sequence(&[&integer(0), &rsa, &octets(&[0; 1190])]);
    assert_refused(read(&rsa), NotSm2, "RSA");
    let error = read(&pkcs8(&algorithm("1.2.3.4567", &[]))).unwrap_err();
    assert_eq!(error.kind(), Decryption);
    assert!(!format!("{error} {error:?}").contains("4567"));
    let overlong = [file("openssl_pkcs8.der"), vec![0]].concat();
    assert_refused(read(&overlong), Decryption, "damaged");
}

/// Refusal comes before any work: 2³² iterations would take an hour.
#[test]
fn iterations_past_the_limit_are_refused() {
    for count in [0, 10_000_001, u32::MAX.into(), 1 << 32, u64::MAX] {
        let der = with_noise(&pbes2(PBKDF2, &[&integer(count)], SM4_CBC));
        assert_refused(read(&der), Limit, "10,000,000");
    }
    for count in [0, 10_000_001, u32::MAX] {
        assert_refused(write(cheap().with_iterations(count)), Limit, "10,000,000");
    }
    // The limit itself passes, to be stopped by the next check.
    let fields: [&[u8]; 2] = [&integer(10_000_000), &algorithm("1.2.3", &[])];
    assert_refused(
        read(&with_noise(&pbes2(PBKDF2, &fields, SM4_CBC))),
        Unsupported,
        "OID 1.2.3",
    );
}

#[test]
fn other_encryption_names_the_command_that_converts_it() {
    let legacy = pem("EC PRIVATE KEY", &[0; 128]).replacen(
        '\n',
        "\nProc-Type: 4,ENCRYPTED\nDEK-Info: SM4-CBC,000102030405060708090A0B0C0D0E0F\n\n",
        1,
    );
    assert_refused(
        read(legacy.as_bytes()),
        Unsupported,
        "(DEK-Info): convert it with `openssl pkcs8 -topk8",
    );
    let (scrypt, triple_des, pbes1) = (
        "1.3.6.1.4.1.11591.4.11",
        "1.2.840.113549.3.7",
        "1.2.840.113549.1.12.1.3",
    );
    for (scheme, dotted) in [
        (pbes2(scrypt, &[&integer(3)], SM4_CBC), scrypt),
        (pbes2(PBKDF2, &[&integer(3)], triple_des), triple_des),
        (algorithm(pbes1, &sequence(&[])), pbes1),
    ] {
        let words = format!("{dotted}, which is not supported: convert it with `openssl pkcs8");
        assert_refused(read(&with_noise(&scheme)), Unsupported, &words);
    }
}

#[test]
fn no_command_is_advised_that_would_fail() {
    let (scrypt, triple_des) = ("1.3.6.1.4.1.11591.4.11", "1.2.840.113549.3.7");
    let hmac_sm3 = algorithm("1.2.156.10197.1.401.2", &[]);
    for scheme in [
        pbes2(PBKDF2, &[&integer(3), &hmac_sm3], triple_des),
        pbes2(PBKDF2, &[&integer(3)], "1.2.156.10197.1.102.2"),
        pbes2(
            scrypt,
            &[&integer(16), &integer(8), &integer(1)],
            "1.2.156.10197.1.104.1",
        ),
        pbes2(
            scrypt,
            &[&integer(32768), &integer(8), &integer(1)],
            SM4_CBC,
        ),
        algorithm("1.2.156.10197.6.1.4.1.12.1.8", &sequence(&[])),
    ] {
        assert_refused(
            read(&with_noise(&scheme)),
            Unsupported,
            "have the program that wrote it",
        );
    }
}

#[test]
fn lengths_that_do_not_fit_the_cipher_are_refused() {
    let long_key = pbes2(PBKDF2, &[&integer(3), &integer(32)], SM4_CBC);
    assert_refused(read(&with_noise(&long_key)), Malformed, "damaged");
    for len in [0, 143] {
        let der = sequence(&[
            &pbes2(PBKDF2, &[&integer(3)], SM4_CBC),
            &octets(&vec![0; len]),
        ]);
        assert_refused(read(&der), Malformed, "damaged");
    }
}

#[test]
fn writing_needs_a_password_a_valid_key_and_randomness() {
    let key = secret(sample(), "d");
    let n_minus_1 = SecretKey::from_slice(&testkit::unhex(&text("bad_d_n_minus_1.hex"))).unwrap();
    let write =
        |key, password| keys::write_encrypted_der(&mut SeededRng(1), key, password, cheap());
    assert_refused(write(&key, b""), PasswordNeeded, "empty password");
    assert_refused(write(&n_minus_1, PASSWORD), InvalidKey, "out of range");
    assert_refused(
        keys::write_encrypted_der(&mut FailingRng, &key, PASSWORD, cheap()),
        Rng,
        "random",
    );
}

/// Whoever sets the IV can turn the first block into the whole header of another algorithm's key. If
/// the error then hung on the padding, a few thousand altered files would decrypt the real one.
#[test]
fn no_error_shows_whether_the_padding_is_right() {
    let forged = sequence(&[
        &integer(0),
        &algorithm("1.3.101.112", &[]),
        &octets(&[0; 33]),
    ]);
    for plaintext in [
        forged,
        pkcs8(&algorithm(EC_KEY, &oid("1.2.840.10045.3.1.7"))),
    ] {
        let mut der = oracle(AES[0].1, Pbkdf2Prf::HmacWithSha256, &plaintext);
        let well_padded = read(&der).unwrap_err();
        let last_byte_of_padding = der.len() - 17;
        der[last_byte_of_padding] ^= 0x80;
        assert_eq!(read(&der), Err(well_padded));
    }
}
