//! The handshake's signatures and its key exchange, all under the standard ID.

use crate::{
    alert::Alert,
    error::{Error, ErrorKind, Result},
    peer::{PeerCertificates, key_of},
    schedule::Randoms,
    wire::{codec::Writer, message::Params},
};
use shangmi_sm2::{
    DEFAULT_ID, PublicKey,
    dsa::{DerSignature, Signature, VerifyingKey, signature::Verifier},
    elliptic_curve::sec1::ToSec1Point,
};
use sm_pki::{Certificate, ExchangePeer, Identity};

pub(super) const ID: &[u8] = DEFAULT_ID.as_bytes();

pub(super) fn sign(identity: &Identity, message: &[u8]) -> Result<DerSignature> {
    Ok(identity.sign(ID, message).map_err(Error::key)?.to_der())
}

pub(super) fn verify(peer: &PeerCertificates, message: &[u8], signature: &[u8]) -> Result<()> {
    VerifyingKey::with_id_bytes(ID, key_of(peer.signing())?)
        .and_then(|key| key.verify(message, &Signature::from_der(signature)?))
        .map_err(|_| {
            let message = "the peer's signature does not verify";
            Error::fatal(ErrorKind::Authentication, Alert::DECRYPT_ERROR, message)
        })
}

/// What ServerKeyExchange signs under ECC (6.4.5.4).
pub(super) fn signed_certificate(randoms: &Randoms, encryption: &Certificate) -> Vec<u8> {
    let mut message = [randoms.client, randoms.server].concat();
    message.vector::<3>(encryption.as_der());
    message
}

/// What ServerKeyExchange signs under ECDHE (6.4.5.4).
pub(super) fn signed_params(randoms: &Randoms, params: &Params) -> Vec<u8> {
    [&randoms.client[..], &randoms.server, &params.0].concat()
}

pub(super) fn params_of(ephemeral: &PublicKey) -> Params {
    Params::new(ephemeral.to_sec1_point(false).as_bytes())
}

/// The peer's part in the exchange of GB/T 32918.3, whose long-term keys are the encryption keys.
pub(super) fn exchange_peer(
    peer: &PeerCertificates,
    params: &Params,
) -> Result<ExchangePeer<'static>> {
    Ok(ExchangePeer {
        id: ID,
        key: key_of(peer.required_encryption()?)?,
        ephemeral: PublicKey::from_sec1_bytes(params.point())
            .map_err(|_| Error::illegal("the peer's ephemeral point is not on the curve"))?,
    })
}

/// A peer can choose its two points to cancel out. Any other failure is our key's.
pub(super) fn exchange_error(cause: sm_pki::Error) -> Error {
    match cause.kind() {
        sm_pki::ErrorKind::InvalidInput => Error::illegal("the peer's points give no shared key"),
        _ => Error::key(cause),
    }
}
