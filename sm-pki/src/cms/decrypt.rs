//! Opening EnvelopedData (RFC 5652, 6).

use super::party::{self, Party};
use crate::{
    error::{Context, Error, ErrorKind, Result},
    file::{self, Form},
    identity::Identity,
    key::PrivateKey,
    limits,
    schema::{
        Algorithm, Any, Octets, Set,
        cms::{EncryptedContent, EnvelopedData, RecipientInfo},
        oid,
    },
};
use der::{Tag, Tagged};
use shangmi_sm2::pke::Cipher;
use shangmi_sm4::{
    Sm4CbcDec, Sm4EcbDec,
    cipher::{
        BlockModeDecrypt, KeyInit, KeyIvInit,
        block_padding::{Padding, Pkcs7},
    },
};
use std::borrow::Cow;
use zeroize::Zeroizing;

/// Opens an envelope with whichever of `identities` it is addressed to. Pass an [`Identity`], a
/// [`Keystore`](crate::Keystore), or a slice of identities.
///
/// **The content is not authenticated.** Whoever can send you altered envelopes, and see which of
/// them open, can decrypt one. So verify a signature inside it, and give the sender one and the same
/// answer for a failure of either step.
///
/// # Errors
///
/// [`ErrorKind::Decryption`], with one message, for a wrong key, a wrong C3 or wrong padding. Other
/// kinds tell only of what anyone can see in the envelope, or that the key's device failed.
pub fn decrypt(identities: impl AsRef<[Identity]>, envelope: &[u8]) -> Result<Vec<u8>> {
    let object = file::read_message(envelope, Form::Enveloped)?;
    let data: EnvelopedData<'_> = file::message(&object)?;
    let recipients = recipients(data.recipients)?;
    let sealed = Sealed::new(&data.content)?;
    let mut parties = Vec::new();
    for info in &recipients {
        // Another recipient's garbled name is no reason to refuse ours.
        let Ok(party) = Party::new(info.id) else {
            continue;
        };
        if let Some(identity) = identities
            .as_ref()
            .iter()
            .find(|one| party.is(one.certificate()))
        {
            return sealed.open::<Pkcs7>(identity.key(), info);
        }
        parties.push(party);
    }
    Err(ErrorKind::NotRecipient.because(match &parties[..] {
        [] => "the envelope names no certificate as its recipient".into(),
        [only] => format!("the envelope is for another certificate: {only}"),
        [first, ..] => format!("the envelope is for other certificates, such as {first}"),
    }))
}

/// The recipients to whom the key is transported. The other sorts have a tag of their own.
pub(crate) fn recipients(set: Set<'_>) -> Result<Vec<RecipientInfo<'_>>> {
    let mut recipients = Vec::new();
    for item in party::list::<Any<'_>>("recipients", set)? {
        if item.tag() == Tag::Sequence {
            recipients.push(item.parse().reading("the message")?);
        }
    }
    Ok(recipients)
}

/// Encrypted content whose form has been checked.
pub(crate) struct Sealed<'a> {
    /// `None` for ECB.
    iv: Option<[u8; 16]>,
    ciphertext: Cow<'a, [u8]>,
}

impl<'a> Sealed<'a> {
    pub(crate) fn new(content: &EncryptedContent<'a>) -> Result<Self> {
        let algorithm: Algorithm<'_> = content.algorithm.parse().reading("the message")?;
        // With no mode named, an IV tells CBC from ECB.
        let iv = algorithm.parameters().filter(|iv| !iv.value.is_empty());
        let iv = match (algorithm.oid.get(), iv) {
            (Some(oid::SM4_ECB), _) | (Some(oid::SM4), None) => None,
            (Some(oid::SM4_CBC | oid::SM4), iv) => {
                let iv = iv.and_then(|iv| iv.parse::<Octets<'_>>().ok()?.value.try_into().ok());
                Some(iv.ok_or_else(|| ErrorKind::Malformed.because("the IV is not 16 bytes long"))?)
            }
            _ => return Err(algorithm.unsupported("envelope's cipher")),
        };
        let ciphertext = content.ciphertext.octets().reading("the content")?;
        // Less a block of padding.
        limits::check_size(
            "the content",
            ciphertext.len().saturating_sub(16),
            limits::CONTENT,
        )?;
        Ok(Self { iv, ciphertext })
    }

    pub(crate) fn open<P: Padding>(
        &self,
        key: &dyn PrivateKey,
        info: &RecipientInfo<'_>,
    ) -> Result<Vec<u8>> {
        let known = [
            oid::SM2_ENCRYPTION,
            oid::SM2_ENCRYPTION_WITH_SM3,
            oid::SM2_EXCHANGE,
            oid::SM2,
        ];
        info.algorithm.expect("recipient's algorithm", &known)?;
        let key = unwrap(key, &info.encrypted_key.octets().reading("the message")?)?;
        let key: &[u8; 16] = key[..].try_into().map_err(|_| failed())?;
        // Both check the padding in constant time, and wipe their output if it is wrong.
        let content = match self.iv {
            Some(iv) => {
                Sm4CbcDec::new(key.into(), &iv.into()).decrypt_padded_vec::<P>(&self.ciphertext)
            }
            None => Sm4EcbDec::new(key.into()).decrypt_padded_vec::<P>(&self.ciphertext),
        };
        content.map_err(|_| failed())
    }
}

/// Decrypts a key. No OID tells the layout of its ciphertext, so each is tried, and C3 decides.
pub(crate) fn unwrap(key: &dyn PrivateKey, encrypted: &[u8]) -> Result<Zeroizing<Vec<u8>>> {
    // No key is this long, and a device is spared the trial.
    if encrypted.len() > 1024 {
        return Err(failed());
    }
    let mut fault = None;
    for reading in Cipher::readings(encrypted) {
        match key.decrypt(&reading) {
            Ok(Some(plaintext)) => return Ok(plaintext),
            Ok(None) => {}
            // Some devices have one code for a wrong C3 and for a fault.
            Err(error) => fault = fault.or(Some(error)),
        }
    }
    Err(fault.unwrap_or_else(failed))
}

pub(crate) fn failed() -> Error {
    ErrorKind::Decryption.because("decryption failed")
}
