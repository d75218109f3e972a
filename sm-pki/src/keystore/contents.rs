//! The keys and certificates of a file, on their way out of its encryption.

use super::password::{Password, Sealed};
use crate::{
    error::{Context, Error, ErrorKind, Result},
    schema::{
        self, Attribute, Octets, Seq,
        cms::ContentInfo,
        oid,
        pkcs12::{EncryptedKey, SafeBag},
    },
    x509::{certificate::Certificate, name},
};
use sm_formats::{Buffer, pbkdf2::Budget};

/// A key's friendly name.
pub(super) type Label = Option<String>;

#[derive(Default)]
pub(super) struct Contents {
    pub(super) certificates: Vec<Certificate>,
    /// In PKCS #8 or SEC1.
    pub(super) keys: Vec<(Buffer, Label)>,
    sealed_keys: Vec<(Sealed, Label)>,
    /// Each holds SafeContents.
    pub(super) sealed_bags: Vec<Sealed>,
}

impl Contents {
    /// Takes in an EncryptedPrivateKeyInfo.
    pub(super) fn add_sealed_key(&mut self, ber: &[u8], label: Label) -> Result<()> {
        let key: EncryptedKey<'_> = schema::decode(ber).reading("the encrypted key")?;
        let sealed = Sealed {
            algorithm: key.algorithm.received.to_vec(),
            ciphertext: key
                .ciphertext
                .octets()
                .reading("the encrypted key")?
                .into_owned(),
        };
        self.sealed_keys.push((sealed, label));
        Ok(())
    }

    /// Takes in SafeContents (RFC 7292, 4.2). CRLs and secrets in it are passed over.
    pub(super) fn add_bags(&mut self, ber: &[u8]) -> Result<()> {
        for bag in schema::decode::<Seq<'_>>(ber)
            .reading("the keystore")?
            .items()
        {
            let bag: SafeBag<'_> = bag.reading("the keystore")?;
            let attributes = bag.attributes.map_or(&[][..], |set| set.value);
            let label = Attribute::find(attributes, oid::FRIENDLY_NAME)
                .ok()
                .flatten()
                .and_then(name::text);
            match bag.oid.get() {
                Some(oid::KEY_BAG) => self.keys.push((bag.value.value.to_vec().into(), label)),
                Some(oid::SHROUDED_KEY_BAG) => self.add_sealed_key(bag.value.value, label)?,
                Some(oid::SAFE_CONTENTS_BAG) => self.add_bags(bag.value.value)?,
                Some(oid::CERTIFICATE_BAG) => {
                    let inner: ContentInfo<'_> = bag.value.inner().reading("the keystore")?;
                    if inner.oid.is(oid::X509_CERTIFICATE) {
                        let der = inner
                            .inner()
                            .and_then(Octets::octets)
                            .reading("the keystore")?;
                        self.certificates.push(Certificate::from_der(&der)?);
                    }
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// What is still encrypted.
    pub(super) fn sealed(&self) -> impl Iterator<Item = &Sealed> {
        self.sealed_keys
            .iter()
            .map(|(sealed, _)| sealed)
            .chain(&self.sealed_bags)
    }

    /// Fails at once if the rounds that can be seen, with `more`, are past the limit.
    pub(super) fn check_rounds(&self, more: Option<u32>) -> Result<()> {
        let mut budget = Budget::default();
        for rounds in self.sealed().map(Sealed::rounds).chain(more.map(Ok)) {
            budget.spend(rounds?).map_err(Error::format)?;
        }
        Ok(())
    }

    /// Decrypts everything, each part with the first of `passwords` that opens it. `refusal` is the
    /// message if none does.
    pub(super) fn unseal(
        &mut self,
        passwords: &[Password<'_>],
        budget: &mut Budget,
        refusal: &'static str,
    ) -> Result<()> {
        let mut open = |sealed: Sealed| {
            let mut trials = passwords
                .iter()
                .map(|password| sealed.open(password, budget));
            let first = trials.find_map(Result::transpose);
            first.unwrap_or_else(|| Err(ErrorKind::WrongPassword.because(refusal)))
        };
        for sealed in std::mem::take(&mut self.sealed_bags) {
            self.add_bags(&open(sealed)?)?;
        }
        for (sealed, label) in std::mem::take(&mut self.sealed_keys) {
            self.keys.push((open(sealed)?, label));
        }
        Ok(())
    }
}
