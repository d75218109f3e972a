//! Signatures, in both directions.

use crate::{
    peer::Peer,
    samples::{Key, altered, edge_cases},
    verdict::Result,
};
use shangmi_sm2::dsa::{
    Signature, SigningKey,
    signature::{
        Signer, Verifier,
        hazmat::{PrehashSigner, PrehashVerifier},
    },
};
use testkit::SeededRng;

/// What a call signs.
#[derive(Clone, Copy)]
pub(crate) enum Digest {
    /// SM3(ZA ‖ message), with this ID when the call is given none.
    DefaultId(&'static str),
    /// SM3(ZA ‖ message), with the ID that the call is given.
    GivenId,
    /// Its input as it is, which is e.
    Input,
}

#[derive(Clone, Copy)]
pub(crate) enum Encoding {
    Der,
    /// r ‖ s.
    Raw,
}

pub(crate) fn check(
    peer: &mut Peer,
    call: &str,
    digest: Digest,
    encoding: Encoding,
    key: &Key,
) -> Result {
    let (id, sent_id, len) = match digest {
        Digest::DefaultId(id) => (id, "", 45),
        Digest::GivenId => ("alice@example.com", "alice@example.com", 45),
        Digest::Input => ("", "", 32),
    };
    let signer = SigningKey::new(id, &key.secret)?;
    let mut rng = SeededRng(2);
    let sign = || {
        let message = rng.bytes(len);
        let signature: Signature = match digest {
            Digest::Input => signer.sign_prehash(&message).expect("e has 32 bytes"),
            _ => signer.sign(&message),
        };
        (message, signature.to_vec(), signature.to_der().to_vec())
    };
    let id = sent_id.as_bytes();
    for (message, raw, der) in edge_cases(sign, |(_, raw, _)| raw) {
        let (ours, parse): (_, fn(&[u8]) -> _) = match encoding {
            Encoding::Der => (der, Signature::from_der),
            Encoding::Raw => (raw, Signature::from_slice),
        };
        let [] = peer.ask("verify", call, &[&key.point, id, &message, &ours])?;
        peer.refuses("verify", call, &[&key.point, id, &altered(&message), &ours])?;

        let [theirs] = peer.ask("sign", call, &[&key.d, &key.point, id, &message])?;
        let verified = parse(&theirs).and_then(|signature| match digest {
            Digest::Input => signer.verifying_key().verify_prehash(&message, &signature),
            _ => signer.verifying_key().verify(&message, &signature),
        });
        verified.map_err(|_| format!("its signature {theirs:02x?} does not verify"))?;
    }
    Ok(())
}
