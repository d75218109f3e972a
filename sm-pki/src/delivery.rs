//! The encryption keys that CAs make and send to their subscribers.

use crate::{
    cms::{
        Verifier,
        decrypt::{self, Sealed},
    },
    error::{Context, Error, ErrorKind, Result},
    file::{self, Form},
    identity::Identity,
    key::{PrivateKey, SoftwareKey},
    limits,
    schema::{self, cms::SignedAndEnvelopedData, x509::CfcaBlob},
    x509::certificate::Certificate,
};
use shangmi_sm2::keys;
use shangmi_sm4::cipher::block_padding::NoPadding;
use zeroize::Zeroizing;

/// Opens the encryption key that a CA has sent, and joins it with its certificate.
///
/// | `delivery` | `opener` |
/// | --- | --- |
/// | CFCA's answer to [`RequestBuilder::for_cfca`](crate::issue::RequestBuilder::for_cfca) | The temporary key |
/// | SignedAndEnvelopedData, as from gmcert.org | The signing key |
/// | An enveloped key of GM/T 0009 or GM/T 0016 | The signing key, in memory: a device imports these itself |
///
/// `certificates` holds the encryption certificate and any issuers. Anyone can make a delivery, so
/// what vouches for the key is that it matches this certificate. Check its chain as usual.
///
/// # Errors
///
/// [`ErrorKind::Decryption`] if the delivery is for another key or was altered, and
/// [`ErrorKind::KeyMismatch`] if none of the certificates is for the key inside.
pub fn open_delivered_key(
    opener: &dyn PrivateKey,
    delivery: &[u8],
    certificates: &[Certificate],
) -> Result<Identity> {
    limits::check_size("the delivered key", delivery.len(), limits::FILE)?;
    let forms = [Form::CfcaDelivery, Form::SignedAndEnveloped];
    let key = match (file::read_one(delivery, &forms), opener.secret_key()) {
        (Ok(object), _) if object.form == Form::CfcaDelivery => from_cfca(opener, &object)?,
        (Ok(object), _) => from_message(opener, &object, certificates)?,
        (Err(error), None) => return Err(error),
        (Err(error), Some(secret)) => match keys::open_envelope(delivery, secret) {
            Ok(key) => SoftwareKey::new(&key)?,
            Err(cause) if cause.kind() == keys::ErrorKind::Decryption => {
                return Err(decrypt::failed());
            }
            Err(cause) if cause.kind() == keys::ErrorKind::Unsupported => {
                return Err(Error::key(cause));
            }
            Err(_) => return Err(error),
        },
    };
    Identity::new(key, certificates)
}

/// The plaintext is x ‖ y ‖ d.
fn from_cfca(opener: &dyn PrivateKey, der: &[u8]) -> Result<SoftwareKey> {
    let wrapper: CfcaBlob<'_> = schema::decode(der).reading("the delivered key")?;
    let plaintext = decrypt::unwrap(opener, wrapper.blob.value)?;
    let d = plaintext.get(64..).filter(|d| d.len() == 32);
    d.and_then(SoftwareKey::from_number)
        .ok_or_else(decrypt::failed)
}

/// The content is d in 32 or 64 bytes, with or without padding.
fn from_message(
    opener: &dyn PrivateKey,
    ber: &[u8],
    certificates: &[Certificate],
) -> Result<SoftwareKey> {
    let data: SignedAndEnvelopedData<'_> = file::message(ber)?;
    // gmcert.org garbles the recipient's name, so it is not looked at.
    let [recipient] = &decrypt::recipients(data.recipients)?[..] else {
        return Err(ErrorKind::Malformed.because("a delivered key has exactly one recipient"));
    };
    let content = Zeroizing::new(Sealed::new(&data.content)?.open::<NoPadding>(opener, recipient)?);
    // Padding would be a whole block. The signature covers the rest, and so checks the decryption.
    let d = &content[..content.len() / 32 * 32];
    let verifier = Verifier::trusting_any_signer().with_certificates(certificates.iter().cloned());
    match verifier.check_bytes(data.signers, data.certificates, data.content.oid, d) {
        Ok(_) => SoftwareKey::from_number(d).ok_or_else(decrypt::failed),
        Err(error) if error.kind() == ErrorKind::BadSignature => Err(decrypt::failed()),
        Err(error) => Err(error),
    }
}
