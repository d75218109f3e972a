//! What a message says of itself, before anything is verified.

use super::{
    decrypt,
    party::{self, Party},
};
use crate::{
    error::{Context, Result},
    file,
    schema::{
        Algorithm, Octets, Set,
        cms::{
            ContentInfo, EncryptedContent, EnvelopedData, SignedAndEnvelopedData, SignedData,
            SignerInfo,
        },
    },
    x509::{certificate::Certificate, crl::Crl},
};
use der::Decode;

/// What signed data claims, from [`inspect`](crate::inspect). A bundle has no signers.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SignedSummary {
    /// The message's type, as a dotted OID, which tells its dialect.
    pub content_type: String,
    /// The length of the content, or `None` if it is detached.
    pub content_len: Option<usize>,
    /// Who is said to have signed.
    pub signers: Vec<Party>,
    /// Whether any signer has signed attributes.
    pub has_attributes: bool,
    /// The certificates inside.
    pub certificates: Vec<Certificate>,
    /// The CRLs inside.
    pub crls: Vec<Crl>,
}

/// The outside of an envelope, from [`inspect`](crate::inspect).
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct EnvelopeSummary {
    /// The message's type, as a dotted OID, which tells its dialect.
    pub content_type: String,
    /// The content's cipher, as a dotted OID.
    pub cipher: String,
    /// The length of the encrypted content.
    pub ciphertext_len: usize,
    /// To whose certificates the key is encrypted, less any name that is garbled, as gmcert.org's is.
    pub recipients: Vec<Party>,
}

impl SignedSummary {
    pub(crate) fn new(ber: &[u8]) -> Result<Self> {
        let data: SignedData<'_> = file::message(ber)?;
        let signers = party::list::<SignerInfo<'_>>("signers", data.signers)?;
        let content = data
            .content
            .content
            .map(|field| field.inner().and_then(Octets::octets));
        Ok(Self {
            content_type: content_type(ber)?,
            content_len: content
                .transpose()
                .reading("the content")?
                .map(|content| content.len()),
            signers: signers
                .iter()
                .map(|info| Party::new(info.id))
                .collect::<Result<_>>()?,
            has_attributes: signers.iter().any(|info| info.attributes.is_some()),
            certificates: Certificate::in_message(data.certificates, &[])?,
            crls: Crl::in_message(data.crls)?,
        })
    }
}

impl EnvelopeSummary {
    pub(crate) fn of_enveloped(ber: &[u8]) -> Result<Self> {
        let data: EnvelopedData<'_> = file::message(ber)?;
        Self::new(ber, data.recipients, &data.content)
    }

    pub(crate) fn of_signed_and_enveloped(ber: &[u8]) -> Result<Self> {
        let data: SignedAndEnvelopedData<'_> = file::message(ber)?;
        Self::new(ber, data.recipients, &data.content)
    }

    fn new(ber: &[u8], recipients: Set<'_>, content: &EncryptedContent<'_>) -> Result<Self> {
        let cipher: Algorithm<'_> = content.algorithm.parse().reading("the message")?;
        Ok(Self {
            content_type: content_type(ber)?,
            cipher: cipher.oid.to_string(),
            ciphertext_len: content.ciphertext.octets().reading("the content")?.len(),
            recipients: decrypt::recipients(recipients)?
                .into_iter()
                .filter_map(|info| Party::new(info.id).ok())
                .collect(),
        })
    }
}

fn content_type(ber: &[u8]) -> Result<String> {
    Ok(ContentInfo::from_ber(ber)
        .reading("the message")?
        .oid
        .to_string())
}
