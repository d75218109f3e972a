//! Our own two identities.

use crate::{
    error::{Error, Result},
    limits,
    wire::{
        codec::Writer,
        message::{Kind, Message},
    },
};
use sm_pki::{Certificate, Identity, Keystore};

/// `E` is the encryption identity, which only a client may lack.
pub(crate) struct Credentials<E = Identity> {
    pub(crate) signing: Identity,
    pub(crate) encryption: E,
    /// The Certificate message (6.4.5.3 and 6.4.5.7).
    pub(crate) message: Message,
}

pub(crate) type ClientCredentials = Credentials<Option<Identity>>;

impl Credentials {
    pub(super) fn for_server(identities: &[Identity]) -> Result<Self> {
        let keystore: Keystore = identities.iter().cloned().collect();
        let signing = keystore.signing().map_err(Error::identities)?;
        let encryption = keystore.encryption().map_err(Error::identities)?;
        Ok(Self {
            signing: signing.clone(),
            encryption: encryption.clone(),
            message: message(&[signing, encryption])?,
        })
    }
}

impl ClientCredentials {
    pub(super) fn for_client(identities: &[Identity]) -> Result<Self> {
        if identities.iter().any(|one| one.certificate().can_encrypt()) {
            let both = Credentials::for_server(identities)?;
            return Ok(Self {
                signing: both.signing,
                encryption: Some(both.encryption),
                message: both.message,
            });
        }
        let keystore: Keystore = identities.iter().cloned().collect();
        let signing = keystore.signing().map_err(Error::identities)?;
        Ok(Self {
            signing: signing.clone(),
            encryption: None,
            message: message(&[signing])?,
        })
    }
}

/// The leaves, even if they are one and the same, and then each of their CAs once.
fn message(identities: &[&Identity]) -> Result<Message> {
    let mut all: Vec<&Certificate> = identities.iter().map(|one| one.certificate()).collect();
    for ca in identities.iter().flat_map(|one| &one.chain_to_send()[1..]) {
        if !all.contains(&ca) {
            all.push(ca);
        }
    }
    let all = all.into_iter().map(Certificate::as_der);
    if 3 + all.clone().map(|der| 3 + der.len()).sum::<usize>() > limits::MESSAGE {
        return Err(Error::input("the certificates are over 64 KiB together"));
    }
    Ok(Message::new(Kind::Certificate, |out| out.list::<3, 3>(all)))
}
