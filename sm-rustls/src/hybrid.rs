//! The group curveSM2MLKEM768: curveSM2 and ML-KEM-768 (FIPS 203) side by side.
//!
//! In each share, and in the secret, curveSM2's part comes first.

use crate::group::{CurveSm2, SHARE_LENGTH};
use ml_kem::{
    Decapsulate, Generate, KeyExport, TryKeyInit,
    ml_kem_768::{DecapsulationKey, EncapsulationKey},
};
use rustls::{
    Error, NamedGroup, PeerMisbehaved, ProtocolVersion,
    client::{KeyShareSelection, KeyShareSelector},
    crypto::{ActiveKeyExchange, CompletedKeyExchange, SharedSecret, SupportedKxGroup},
};
use zeroize::Zeroizing;

const NAME: NamedGroup = NamedGroup::Unknown(0x11ee);
const INVALID: Error = Error::PeerMisbehaved(PeerMisbehaved::InvalidKeyShare);

#[derive(Debug)]
pub(crate) struct CurveSm2MlKem768;

impl SupportedKxGroup for CurveSm2MlKem768 {
    /// The client's part. Its share ends with an encapsulation key.
    fn start(&self) -> Result<Box<dyn ActiveKeyExchange>, Error> {
        let curve = CurveSm2.start()?;
        let kem = DecapsulationKey::try_generate_from_rng(&mut getrandom::SysRng)
            .map_err(|_| Error::FailedToGetRandomBytes)?;
        let share = [curve.pub_key(), &kem.encapsulation_key().to_bytes()].concat();
        Ok(Box::new(Exchange { curve, kem, share }))
    }

    /// The server's part. Its share ends with a ciphertext.
    fn start_and_complete(&self, client_share: &[u8]) -> Result<CompletedKeyExchange, Error> {
        let (point, key) = client_share.split_at_checked(SHARE_LENGTH).ok_or(INVALID)?;
        // This makes the checks of FIPS 203, 7.2: the length, and that each coefficient is reduced.
        let key = EncapsulationKey::new_from_slice(key).map_err(|_| INVALID)?;
        let curve = CurveSm2.start_and_complete(point)?;

        // The crate's other way to encapsulate takes only a generator that cannot fail.
        let mut message = Zeroizing::new(ml_kem::B32::default());
        getrandom::fill(&mut message).map_err(|_| Error::FailedToGetRandomBytes)?;
        let (ciphertext, secret) = key.encapsulate_deterministic(&message);
        Ok(CompletedKeyExchange {
            group: NAME,
            pub_key: [&curve.pub_key[..], &ciphertext].concat(),
            secret: join(&curve.secret, &Zeroizing::new(secret)),
        })
    }

    fn name(&self) -> NamedGroup {
        NAME
    }

    fn usable_for_version(&self, version: ProtocolVersion) -> bool {
        version == ProtocolVersion::TLSv1_3
    }
}

struct Exchange {
    curve: Box<dyn ActiveKeyExchange>,
    kem: DecapsulationKey,
    share: Vec<u8>,
}

impl ActiveKeyExchange for Exchange {
    fn complete(self: Box<Self>, server_share: &[u8]) -> Result<SharedSecret, Error> {
        let (point, ciphertext) = server_share.split_at_checked(SHARE_LENGTH).ok_or(INVALID)?;
        let ciphertext = ciphertext.try_into().map_err(|_| INVALID)?;
        let curve = self.curve.complete(point)?;
        let secret = Zeroizing::new(self.kem.decapsulate(ciphertext));
        Ok(join(&curve, &secret))
    }

    /// Lets rustls send the point as the curveSM2 share too.
    fn hybrid_component(&self) -> Option<(NamedGroup, &[u8])> {
        Some((self.curve.group(), self.curve.pub_key()))
    }

    fn complete_hybrid_component(self: Box<Self>, point: &[u8]) -> Result<SharedSecret, Error> {
        self.curve.complete(point)
    }

    fn pub_key(&self) -> &[u8] {
        &self.share
    }

    fn group(&self) -> NamedGroup {
        NAME
    }
}

fn join(curve: &SharedSecret, kem: &[u8]) -> SharedSecret {
    [curve.secret_bytes(), kem].concat().into()
}

#[derive(Debug)]
pub(crate) struct EveryShare;

impl KeyShareSelector for EveryShare {
    /// A `hint` is ignored, since it would keep a client from a server that has gained the hybrid.
    fn select_key_shares(
        &self,
        _hint: Option<usize>,
        groups: &[&'static dyn SupportedKxGroup],
    ) -> KeyShareSelection {
        (0..groups.len()).fold(KeyShareSelection::new(), KeyShareSelection::with)
    }
}
