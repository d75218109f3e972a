//! The group curveSM2: plain ECDHE, and not the key exchange of GB/T 32918.3.

use rustls::{
    Error, NamedGroup, PeerMisbehaved, ProtocolVersion,
    crypto::{ActiveKeyExchange, SharedSecret, SupportedKxGroup},
};
use shangmi_sm2::{
    PublicKey, Sec1Point, SecretKey, ecdh, elliptic_curve::sec1::ToSec1Point, generate_secret_key,
};
use zeroize::Zeroizing;

const NAME: NamedGroup = NamedGroup::Unknown(41);

/// That of an uncompressed point.
pub(crate) const SHARE_LENGTH: usize = 65;

#[derive(Debug)]
pub(crate) struct CurveSm2;

impl SupportedKxGroup for CurveSm2 {
    fn start(&self) -> Result<Box<dyn ActiveKeyExchange>, Error> {
        let secret = generate_secret_key(&mut getrandom::SysRng)
            .map_err(|_| Error::FailedToGetRandomBytes)?;
        let share = secret.public_key().to_sec1_point(false);
        Ok(Box::new(Exchange { secret, share }))
    }

    fn name(&self) -> NamedGroup {
        NAME
    }

    fn usable_for_version(&self, version: ProtocolVersion) -> bool {
        version == ProtocolVersion::TLSv1_3
    }
}

struct Exchange {
    secret: SecretKey,
    share: Sec1Point,
}

impl ActiveKeyExchange for Exchange {
    fn complete(self: Box<Self>, peer_share: &[u8]) -> Result<SharedSecret, Error> {
        // RFC 8446, 4.2.8.2: a share is an uncompressed point, and must be on the curve.
        let peer = match peer_share {
            [4, ..] => PublicKey::from_sec1_bytes(peer_share).ok(),
            _ => None,
        };
        let peer = peer.ok_or(PeerMisbehaved::InvalidKeyShare)?;
        let scalar = Zeroizing::new(self.secret.to_nonzero_scalar());
        #[allow(
            clippy::needless_borrows_for_generic_args,
            reason = "a copy would not be wiped"
        )]
        let shared = ecdh::diffie_hellman(&*scalar, peer.as_affine());
        Ok(shared.raw_secret_bytes().as_slice().into())
    }

    fn pub_key(&self) -> &[u8] {
        self.share.as_bytes()
    }

    fn group(&self) -> NamedGroup {
        NAME
    }
}
