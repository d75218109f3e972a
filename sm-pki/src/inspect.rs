//! Finding out what a file is.

use crate::{
    cms::{EnvelopeSummary, SignedSummary},
    error::{ErrorKind, Result},
    file::{self, Form, Object},
    keystore::cfca,
    limits,
    x509::{certificate::Certificate, crl::Crl, request::Request},
};

/// The public parts of one thing in a file. Nothing about it has been verified.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Item {
    /// A certificate.
    Certificate(Certificate),
    /// A request for a certificate.
    Request(Request),
    /// A CRL.
    Crl(Crl),
    /// A signed message, a detached signature or a bundle of certificates.
    Signed(SignedSummary),
    /// An envelope.
    Enveloped(EnvelopeSummary),
    /// SignedAndEnvelopedData, which [`open_delivered_key`](crate::open_delivered_key) takes.
    SignedAndEnveloped(EnvelopeSummary),
    /// A PKCS #12 file, which [`Keystore::read`](crate::Keystore::read) takes.
    Pkcs12,
    /// CFCA's `.sm2` file, with its certificate.
    CfcaKeystore(Certificate),
    /// An encrypted key from a CA, in CFCA's form or GM/T 0009's.
    DeliveredKey,
    /// A private key. [`shangmi_sm2::keys`] reads it.
    PrivateKey,
    /// A private key under a password.
    EncryptedPrivateKey,
    /// A public key. [`shangmi_sm2::keys`] reads it.
    PublicKey,
}

/// Lists what a file holds, in order, with no password and no secret.
///
/// ```no_run
/// for item in sm_pki::inspect(&std::fs::read("from-the-bank")?)? {
///     println!("{item:?}");
/// }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
///
/// If the file is damaged, is past a limit, or is none of these. A bare number or point is none.
pub fn inspect(file: &[u8]) -> Result<Vec<Item>> {
    limits::check_size("the file", file.len(), limits::MESSAGE)?;
    let objects = file::read(file)?;
    // Only a message that is alone may be large. Otherwise the limits are on the sums.
    if !matches!(&objects[..], [only] if matches!(only.form, Form::Signed | Form::Enveloped)) {
        let size = |of_crls: bool| {
            let chosen = objects
                .iter()
                .filter(|one| (one.form == Form::Crl) == of_crls);
            chosen.map(|one| one.len()).sum()
        };
        limits::check_size("the file's list of CRLs", size(true), limits::CRL)?;
        limits::check_size("the file, less any CRLs,", size(false), limits::FILE)?;
    }
    objects.into_iter().map(item).collect()
}

fn item(object: Object<'_>) -> Result<Item> {
    Ok(match object.form {
        Form::Certificate => Item::Certificate(Certificate::from_der(&object)?),
        Form::Request => Item::Request(Request::new(&object)?),
        Form::Crl => Item::Crl(Crl::from_der(object.into_vec())?),
        Form::Signed => Item::Signed(SignedSummary::new(&object)?),
        Form::Enveloped => Item::Enveloped(EnvelopeSummary::of_enveloped(&object)?),
        Form::SignedAndEnveloped => {
            Item::SignedAndEnveloped(EnvelopeSummary::of_signed_and_enveloped(&object)?)
        }
        Form::Pkcs12 => Item::Pkcs12,
        Form::CfcaFile => Item::CfcaKeystore(cfca::certificate(&object)?),
        Form::CfcaDelivery | Form::EnvelopedKey => Item::DeliveredKey,
        Form::PrivateKey => Item::PrivateKey,
        Form::EncryptedKey | Form::OldEncryptedKey => Item::EncryptedPrivateKey,
        Form::PublicKey => Item::PublicKey,
        Form::OtherMessage => {
            let message = "this is PKCS #7 data that is neither signed nor enveloped";
            return Err(ErrorKind::Unsupported.because(message));
        }
    })
}
