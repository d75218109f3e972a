//! Writing EnvelopedData (RFC 5652, 6).

use super::{party, profile::Profile};
use crate::{
    error::{Context, Error, Result},
    key, limits,
    schema::{
        self, Algorithm, Any, Octets, Oid, Set,
        cms::{NewEncryptedContent, NewEnvelopedData, RecipientInfo, Typed},
        oid,
    },
    trust::Purpose,
    x509::certificate::Certificate,
};
use der::{Decode, Encode, EncodeValue, FixedTag, Length, Tag, Writer};
use getrandom::SysRng;
use shangmi_sm2::pke::EncryptingKey;
use shangmi_sm4::{
    Sm4CbcEnc,
    cipher::{Array, BlockModeEncrypt, KeyIvInit, block_padding::Pkcs7},
};
use zeroize::Zeroizing;

/// Writes envelopes.
///
/// An envelope shows neither who wrote it nor whether it was altered, so sign what goes into it.
/// The recipients' certificates are taken on trust: check them with [`Trust`](crate::Trust).
#[derive(Clone, Debug)]
#[must_use]
pub struct Encrypter<'a> {
    profile: Profile,
    recipients: Vec<&'a Certificate>,
    checks_key_usage: bool,
}

impl<'a> Encrypter<'a> {
    /// Encrypts to `recipient`.
    pub fn new(profile: Profile, recipient: &'a Certificate) -> Self {
        Self {
            profile,
            recipients: vec![recipient],
            checks_key_usage: true,
        }
    }

    /// Adds another recipient.
    pub fn and(mut self, recipient: &'a Certificate) -> Self {
        self.recipients.push(recipient);
        self
    }

    /// Also encrypts to a certificate that is for signing only, for a partner who has no other.
    pub fn ignoring_key_usage(mut self) -> Self {
        self.checks_key_usage = false;
        self
    }

    /// Writes an envelope that holds `content`, under a new key.
    ///
    /// # Errors
    ///
    /// If a certificate has no SM2 key or does not allow encryption, or past 1 GiB or 256
    /// recipients.
    pub fn encrypt(&self, content: &[u8]) -> Result<Vec<u8>> {
        limits::check_size("the content", content.len(), limits::CONTENT)?;
        limits::check_parties("recipients", self.recipients.len())?;
        let (key, iv) = (Zeroizing::new(key::random::<16>()?), key::random::<16>()?);
        let mut recipients = Vec::new();
        for recipient in &self.recipients {
            recipients.push(self.recipient_info(recipient, &key)?);
        }
        recipients.sort();
        let recipients = recipients.concat();

        let dialect = self.profile.dialect();
        let cipher = if self.profile.is_cfca() {
            &oid::SM4
        } else {
            &oid::SM4_CBC
        };
        let envelope = NewEnvelopedData {
            version: self.version(),
            recipients: Set::new(&recipients),
            content: NewEncryptedContent {
                oid: Oid::of(&dialect.data),
                algorithm: Algorithm::new(cipher, Some(Octets::new(&iv).any())),
                ciphertext: Ciphertext(Sm4CbcEnc::new((&*key).into(), &iv.into()), content),
            },
        };
        schema::encode(&Typed::new(&dialect.enveloped, Some(envelope))).writing()
    }

    fn recipient_info(&self, recipient: &Certificate, key: &[u8; 16]) -> Result<Vec<u8>> {
        if self.checks_key_usage {
            Purpose::Encryption.check_leaf(recipient)?;
        }
        let (algorithm, format) = self.profile.key_transport();
        let encrypted_key =
            EncryptingKey::new(recipient.public_key()?).encrypt_as(&mut SysRng, format, key);
        let encrypted_key = encrypted_key.map_err(|_| Error::rng())?;
        let encode = || {
            let id = match self.has_key_ids() {
                true => party::write_key_id(recipient)?,
                false => party::write_issuer_and_serial(recipient)?,
            };
            let info = RecipientInfo {
                version: self.version(),
                id: Any::from_der(&id)?,
                algorithm: self.profile.dialect().algorithm(algorithm),
                encrypted_key: Octets::new(&encrypted_key),
            };
            info.to_der()
        };
        encode().writing()
    }

    fn has_key_ids(&self) -> bool {
        self.profile == Profile::Cfca
    }

    /// Of the envelope and of each recipient.
    fn version(&self) -> u8 {
        if self.has_key_ids() {
            2
        } else {
            self.profile.dialect().envelope_version
        }
    }
}

/// Content that is encrypted as it is written, which spares a second buffer of its size.
struct Ciphertext<'a>(Sm4CbcEnc, &'a [u8]);

impl FixedTag for Ciphertext<'_> {
    const TAG: Tag = schema::context(0, false);
}

impl EncodeValue for Ciphertext<'_> {
    fn value_len(&self) -> der::Result<Length> {
        (self.1.len() + 1).next_multiple_of(16).try_into()
    }

    fn encode_value(&self, writer: &mut impl Writer) -> der::Result<()> {
        let (mut cipher, (chunks, rest)) = (self.0.clone(), self.1.as_chunks::<4096>());
        for &(mut chunk) in chunks {
            cipher.encrypt_blocks(Array::slice_as_chunks_mut(&mut chunk).0);
            writer.write(&chunk)?;
        }
        writer.write(&cipher.encrypt_padded_vec::<Pkcs7>(rest))
    }
}
