//! Key files and envelopes, in both directions.

use crate::{
    peer::Peer,
    samples::Key,
    verdict::{Result, ensure},
};
use shangmi_sm2::{
    PublicKey,
    keys::{self, Cipher, ErrorKind, Prf, Protection},
    pkcs8::{EncodePrivateKey, EncodePublicKey, LineEnding},
};
use testkit::SeededRng;

const PASSWORD: &[u8] = "correct 口令".as_bytes();

/// What a peer's call writes.
#[derive(Clone, Copy)]
pub(crate) enum Kind {
    Secret,
    /// A private key encrypted under the low byte of each of the password's characters.
    SecretUnderLowBytes,
    Public,
    /// A private key that is refused, with a command that converts it.
    Convertible,
}

pub(crate) fn check_theirs(peer: &mut Peer, call: &str, kind: Kind) -> Result {
    let [mut file, point] = peer.ask("generate", call, &[PASSWORD])?;
    let public = PublicKey::from_sec1_bytes(&point)?;
    let mut password = PASSWORD.to_vec();
    match kind {
        Kind::Public => {
            return ensure(keys::read_public_key(&file)? == public, "it is another key");
        }
        Kind::Secret => {}
        Kind::SecretUnderLowBytes => {
            password = str::from_utf8(PASSWORD)?.chars().map(|c| c as u8).collect()
        }
        Kind::Convertible => {
            let error = keys::read_secret_key(&file, Some(PASSWORD))
                .err()
                .ok_or("it was read")?;
            let message = error.to_string();
            ensure(error.kind() == ErrorKind::Unsupported, &message)?;
            let command = message
                .split('`')
                .nth(1)
                .ok_or("the error names no command")?;
            [file] = peer.ask("convert", call, &[&file, PASSWORD, command.as_bytes()])?;
        }
    }
    keys::read_key_pair(&file, Some(&password), &public)?;
    Ok(())
}

/// `hmac_sm3` lists the OIDs of HMAC-SM3 that the peer knows.
pub(crate) fn check_ours(peer: &mut Peer, hmac_sm3: &[Prf], keys: &[Key]) -> Result {
    let mut rng = SeededRng(4);
    let mut encrypted = |key: &Key, protection| {
        keys::write_encrypted_pem(&mut rng, &key.secret, PASSWORD, protection)
    };
    let cheap = Protection::default().with_iterations(1000);

    check_secret(peer, &encrypted(&keys[0], Protection::default())?, &keys[0])?;
    for key in keys {
        let spki = key.public.to_public_key_pem(LineEnding::LF)?;
        let [point] = peer.ask("read-public", "pem", &[spki.as_bytes()])?;
        ensure(point == key.point, "it reads another public key")?;
        check_secret(peer, &key.secret.to_pkcs8_pem(LineEnding::LF)?, key)?;
        check_secret(peer, &key.secret.to_sec1_pem(LineEnding::LF)?, key)?;

        for cipher in [
            Cipher::Sm4Cbc,
            Cipher::Aes128Cbc,
            Cipher::Aes192Cbc,
            Cipher::Aes256Cbc,
        ] {
            for prf in [Prf::HmacSha256, Prf::HmacSm3, Prf::HmacSm3OpenSsl] {
                let pem = encrypted(key, cheap.with_cipher(cipher).with_prf(prf))?;
                let is_known = prf == Prf::HmacSha256 || hmac_sm3.contains(&prf);
                if is_known {
                    check_secret(peer, &pem, key)
                        .map_err(|error| format!("{cipher:?}, {prf:?}: {error}"))?;
                }
                let password = if is_known { b"wrong" } else { PASSWORD };
                peer.refuses("read-secret", "pem", &[pem.as_bytes(), password])?;
            }
        }
    }
    Ok(())
}

fn check_secret(peer: &mut Peer, pem: &str, key: &Key) -> Result {
    let [d] = peer.ask("read-secret", "pem", &[pem.as_bytes(), PASSWORD])?;
    ensure(d == key.d, "it reads another private key")
}

pub(crate) fn check_envelopes(peer: &mut Peer, keys: &[Key]) -> Result {
    let mut rng = SeededRng(5);
    for (key, recipient) in keys.iter().zip(keys.iter().cycle().skip(1)) {
        let ours = keys::seal_envelope(&mut rng, &key.secret, &recipient.public)?;
        let [d] = peer.ask("open", "der", &[&ours, &recipient.d])?;
        ensure(d == key.d, "it opens ours to another key")?;
        peer.refuses("open", "der", &[&ours, &key.d])?;

        let [theirs] = peer.ask("seal", "der", &[&key.d, &recipient.point])?;
        let opened = keys::open_envelope(&theirs, &recipient.secret)?;
        ensure(opened == key.secret, "its envelope holds another key")?;
    }
    Ok(())
}
