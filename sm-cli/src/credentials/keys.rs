//! A key from any file that holds one: alone, in a certificate or in a keystore.

use super::{
    certificates::{self, Use},
    password::Password,
};
use crate::{
    failure::{About, Failure, Result},
    files::input::{Input, SMALL},
};
use shangmi_sm2::{
    PublicKey, SecretKey,
    keys::{self, ErrorKind},
};
use sm_pki::{Identity, Item, Keystore, SoftwareKey};

/// What a file of private keys holds.
pub(crate) enum Private {
    Lone(SecretKey),
    Store(Keystore),
}

impl Private {
    pub(crate) fn read(file: &Input, password: &Password) -> Result<Self> {
        Self::parse(&file.read(SMALL)?, file, password)
    }

    pub(crate) fn parse(data: &[u8], file: &Input, password: &Password) -> Result<Self> {
        let items = sm_pki::inspect(data).unwrap_or_default();
        if is_keystore(&items) {
            let is_locked = |e: &sm_pki::Error| e.kind() == sm_pki::ErrorKind::PasswordNeeded;
            let store = password.unlock(file, |it| Keystore::read(data, it), is_locked)?;
            return store
                .map(Self::Store)
                .map_err(|error| password.explain(file, &error));
        }
        let is_locked = |error: &keys::Error| error.kind() == ErrorKind::PasswordNeeded;
        match password.unlock(file, |it| keys::read_secret_key(data, it), is_locked)? {
            Ok(key) => Ok(Self::Lone(key)),
            Err(error) if error.kind() == ErrorKind::Decryption => {
                Err(password.refused(file, error))
            }
            Err(error) => Err(Failure::about(file, explain(error, data, &items))),
        }
    }

    /// The lone key, or the one of a pair that is for this use.
    pub(crate) fn into_key(self, wanted: Use, file: &Input) -> Result<SecretKey> {
        match self {
            Self::Lone(key) => Ok(key),
            Self::Store(store) => Ok(key_of(choose(&store, wanted).about(file)?).clone()),
        }
    }
}

/// A keystore's only identity, whatever its key usage, or else the one for this use.
pub(crate) fn choose(
    store: &Keystore,
    wanted: Use,
) -> std::result::Result<&Identity, sm_pki::Error> {
    match (store.identities(), wanted) {
        ([only], _) => Ok(only),
        (_, Use::Signing) => store.signing(),
        (_, Use::Encryption) => store.encryption(),
    }
}

pub(crate) fn key_of(identity: &Identity) -> &SecretKey {
    let key = identity.key().secret_key();
    key.expect("a key that came from a file is in memory")
}

pub(crate) fn secret_key(file: &Input, wanted: Use, password: &Password) -> Result<SecretKey> {
    Private::read(file, password)?.into_key(wanted, file)
}

pub(crate) fn software_key(file: &Input, password: &Password) -> Result<SoftwareKey> {
    SoftwareKey::new(&secret_key(file, Use::Signing, password)?).about(file)
}

pub(crate) fn public_key(file: &Input, wanted: Use, password: &Password) -> Result<PublicKey> {
    parse_public_key(&file.read(SMALL)?, file, wanted, password)
}

/// A private key serves too, unless it is a bare number: that could be a public x alone.
pub(crate) fn parse_public_key(
    data: &[u8],
    file: &Input,
    wanted: Use,
    password: &Password,
) -> Result<PublicKey> {
    let error = match keys::read_public_key(data) {
        Ok(key) => return Ok(key),
        Err(error) => error,
    };
    let items = sm_pki::inspect(data).unwrap_or_default();
    match &items[..] {
        [Item::CfcaKeystore(certificate)] => certificate.public_key().about(file),
        [Item::Signed(_)] | [Item::Certificate(_), ..] if !is_keystore(&items) => {
            let leaf = certificates::leaf(data, wanted);
            leaf.and_then(|leaf| leaf.public_key()).about(file)
        }
        _ if has_private_key(&items) => {
            let key = Private::parse(data, file, password)?.into_key(wanted, file)?;
            Ok(key.public_key())
        }
        _ => Err(Failure::about(file, explain(error, data, &items))),
    }
}

/// Whether `data` is a private key in one of the envelopes that `keys::open_envelope` opens.
pub(crate) fn is_enveloped_key(data: &[u8]) -> bool {
    let stranger = SecretKey::from_slice(&[1; 32]).expect("this number is in range");
    let error = keys::open_envelope(data, &stranger).err();
    error.is_none_or(|error| error.kind() == ErrorKind::Decryption)
}

fn is_private_key(item: &Item) -> bool {
    matches!(item, Item::PrivateKey | Item::EncryptedPrivateKey)
}

pub(crate) fn has_private_key(items: &[Item]) -> bool {
    is_keystore(items) || items.iter().any(is_private_key)
}

pub(crate) fn is_keystore(items: &[Item]) -> bool {
    let has_certificate = items.iter().any(|it| matches!(it, Item::Certificate(_)));
    matches!(items, [Item::Pkcs12 | Item::CfcaKeystore(_)])
        || has_certificate && items.iter().any(is_private_key)
}

/// The library's message, unless its advice is a call in Rust.
fn explain(error: keys::Error, data: &[u8], items: &[Item]) -> String {
    match items {
        [Item::Signed(_) | Item::Enveloped(_)] => {
            "this is a PKCS #7 message or bundle, which holds no private key".into()
        }
        _ if matches!(items, [Item::SignedAndEnveloped(_)]) || is_enveloped_key(data) => {
            "this is a private key in an envelope: open it with `shangmi key convert --opener`"
                .into()
        }
        _ if error.kind() == ErrorKind::WrongKind && keys::read_secret_key(data, None).is_ok() => {
            "this is a private key or one coordinate, where a public key is needed: \
             `shangmi key convert --to public` gives a private key's"
                .into()
        }
        _ => error.to_string(),
    }
}
