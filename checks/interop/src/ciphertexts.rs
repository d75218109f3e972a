//! SM2 ciphertexts, in both directions.

use crate::{
    peer::Peer,
    samples::{Key, altered, edge_cases},
    verdict::{Result, ensure},
};
use shangmi_sm2::pke::{self, C1Form, DecryptingKey, EncryptingKey, Format, Mode};
use testkit::SeededRng;

const BARE: Format = Format::Plain(Mode::C1C3C2, C1Form::Bare);

pub(crate) fn check(
    peer: &mut Peer,
    call: &str,
    format: Format,
    checks_c3: bool,
    key: &Key,
) -> Result {
    let (encrypting, decrypting) = (
        EncryptingKey::new(key.public),
        DecryptingKey::new(key.secret.clone()),
    );
    let mut rng = SeededRng(3);
    let encrypt = || {
        let len = [1, 32, 33, 300][rng.below(4)];
        let message = rng.bytes(len);
        let ciphertext = encrypting.encrypt_as(&mut rng, BARE, &message);
        (message, ciphertext.expect("the source is sound"))
    };
    for (message, ours) in edge_cases(encrypt, |(_, ciphertext)| ciphertext) {
        let ours = pke::convert(&ours, BARE, format)?;
        let [decrypted] = peer.ask("decrypt", call, &[&key.d, &ours])?;
        ensure(decrypted == message, "it decrypts ours to another message")?;
        if checks_c3 {
            peer.refuses("decrypt", call, &[&key.d, &altered(&ours)])?;
        } else {
            let [_] = peer.ask("decrypt", call, &[&key.d, &altered(&ours)])?;
        }

        // With a short message the key stream can be all zeros, which not every peer handles.
        let message = message.repeat(8);
        let [theirs] = peer.ask("encrypt", call, &[&key.point, &message])?;
        for decrypted in [
            decrypting.decrypt_as(format, &theirs),
            decrypting.decrypt_any(&theirs),
        ] {
            let is_right = decrypted.is_ok_and(|decrypted| decrypted == message);
            ensure(
                is_right,
                &format!("its ciphertext {theirs:02x?} does not decrypt"),
            )?;
        }
    }
    Ok(())
}
