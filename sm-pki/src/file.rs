//! From a file's bytes to the structures in it, each known by its shape and never by a label.

use crate::{
    error::{Context, Error, ErrorKind, Result},
    limits,
    schema::{self, Any, Integer, Oid, Seq, cms, oid},
};
use der::{Tag, Tagged};
use sm_formats::{
    Buffer,
    container::{self, Contents},
};
use std::{mem, ops::Deref};

#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub(crate) enum Form {
    Certificate,
    Request,
    Crl,
    Signed,
    Enveloped,
    SignedAndEnveloped,
    OtherMessage,
    Pkcs12,
    CfcaFile,
    CfcaDelivery,
    /// SM2EnvelopedKey (GM/T 0009).
    EnvelopedKey,
    PrivateKey,
    EncryptedKey,
    /// PEM's own encryption (DEK-Info). Its bytes are not kept.
    OldEncryptedKey,
    PublicKey,
}

impl Form {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Certificate => "a certificate",
            Self::Request => "a certificate request",
            Self::Crl => "a CRL",
            Self::Signed => "PKCS #7 signed data",
            Self::Enveloped => "a PKCS #7 envelope",
            Self::SignedAndEnveloped => "PKCS #7 signed and enveloped data",
            Self::OtherMessage => "PKCS #7 data of another type",
            Self::Pkcs12 => "a PKCS #12 keystore",
            Self::CfcaFile => "CFCA's .sm2 keystore",
            Self::CfcaDelivery => "a key delivered by CFCA",
            Self::EnvelopedKey => "an enveloped key",
            Self::PrivateKey => "a private key",
            Self::EncryptedKey | Self::OldEncryptedKey => "an encrypted private key",
            Self::PublicKey => "a public key",
        }
    }

    fn of(sequence: Seq<'_>) -> Option<Self> {
        use Tag::{BitString, Integer as Int, ObjectIdentifier, OctetString, Sequence};

        let fields = first_fields(sequence.any());
        let tags: Vec<Tag> = fields.iter().map(Tagged::tag).collect();
        let is_version = |version| fields[0].value == [version];
        Some(match tags[..] {
            [ObjectIdentifier, Tag::ContextSpecific { .. }] => {
                match Oid::new(fields[0].value).get() {
                    Some(oid::SIGNED_DATA | oid::GM_SIGNED_DATA) => Self::Signed,
                    Some(oid::ENVELOPED_DATA | oid::GM_ENVELOPED_DATA) => Self::Enveloped,
                    Some(oid::SIGNED_AND_ENVELOPED_DATA | oid::GM_SIGNED_AND_ENVELOPED_DATA) => {
                        Self::SignedAndEnveloped
                    }
                    _ => Self::OtherMessage,
                }
            }
            [Sequence, Sequence, BitString] => {
                let body = first_fields(fields[0]);
                let is_time =
                    |field: &Any<'_>| matches!(field.tag(), Tag::UtcTime | Tag::GeneralizedTime);
                match body.len() {
                    _ if body.iter().any(is_time) => Self::Crl,
                    3 | 4 if body[0].parse::<Integer<'_>>().is_ok() => Self::Request,
                    _ => Self::Certificate,
                }
            }
            [Int, Sequence, Sequence] if is_version(1) => Self::CfcaFile,
            [Int, Sequence] | [Int, Sequence, Sequence] => Self::Pkcs12,
            [Int, OctetString] if fields[1].value.len() > 96 => Self::CfcaDelivery,
            [Int, OctetString, ..] | [Int, Sequence, OctetString, ..] | [Int, Int, Int, ..] => {
                Self::PrivateKey
            }
            [Sequence, OctetString] => Self::EncryptedKey,
            [Sequence, BitString] => Self::PublicKey,
            [Sequence, Sequence, BitString, BitString] => Self::EnvelopedKey,
            _ => return None,
        })
    }
}

/// As many as it takes to tell the forms apart.
fn first_fields(sequence: Any<'_>) -> Vec<Any<'_>> {
    sequence.items().take(5).flatten().collect()
}

/// One structure of a file, not yet decoded. It derefs to its BER.
pub(crate) struct Object<'a> {
    pub(crate) form: Form,
    bytes: Bytes<'a>,
}

enum Bytes<'a> {
    InFile(&'a [u8]),
    Decoded(Buffer),
}

impl<'a> Object<'a> {
    /// The BER, if it stands in the file as it is.
    pub(crate) fn in_file(&self) -> Option<&'a [u8]> {
        match self.bytes {
            Bytes::InFile(bytes) => Some(bytes),
            Bytes::Decoded(_) => None,
        }
    }

    pub(crate) fn into_vec(self) -> Vec<u8> {
        match self.bytes {
            Bytes::InFile(bytes) => bytes.to_vec(),
            Bytes::Decoded(mut bytes) => mem::take(&mut bytes),
        }
    }
}

impl Deref for Object<'_> {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        match &self.bytes {
            Bytes::InFile(bytes) => bytes,
            Bytes::Decoded(bytes) => bytes,
        }
    }
}

/// The structures in `file`, of which there is at least one. The caller limits its size.
pub(crate) fn read(file: &[u8]) -> Result<Vec<Object<'_>>> {
    read_usual(file).or_else(|error| read_cfca_text(file).ok_or(error))
}

/// CFCA's delivered key has a container of its own.
fn read_cfca_text(file: &[u8]) -> Option<Vec<Object<'static>>> {
    let objects = split_decoded(cfca_base64(file.get(..4096).map_or(file, |_| &[]))?).ok()?;
    (objects[0].form == Form::CfcaDelivery).then_some(objects)
}

fn cfca_base64(file: &[u8]) -> Option<Buffer> {
    let mut text = sm_formats::text::squeeze(&sm_formats::text::to_ascii(file));
    text.retain(|&byte| byte != b',');
    sm_formats::digits::decode_base64(match text.split_at_checked(80) {
        Some((header, rest)) if header.iter().all(u8::is_ascii_digit) => rest,
        _ => &text,
    })
}

fn read_usual(file: &[u8]) -> Result<Vec<Object<'_>>> {
    let pem = match container::open(file).map_err(Error::format)? {
        Contents::Binary(bytes) => return split(bytes),
        Contents::Hex { bytes, .. } | Contents::Base64 { bytes, .. } => {
            return split_decoded(bytes);
        }
        Contents::Pem(pem) => pem,
    };
    let mut objects = Vec::new();
    for block in pem.blocks() {
        let block = block.map_err(Error::format)?;
        if block.is_legacy_encrypted() {
            objects.push(Object {
                form: Form::OldEncryptedKey,
                bytes: Bytes::InFile(&[]),
            });
        } else if !block.says("PARAMETERS") {
            objects.extend(split_decoded(block.decode().map_err(Error::format)?)?);
        }
        limits::check_count(objects.len())?;
    }
    if objects.is_empty() {
        Err(unknown())
    } else {
        Ok(objects)
    }
}

/// The one structure in `file` that has one of `forms`.
pub(crate) fn read_one<'a>(file: &'a [u8], forms: &[Form]) -> Result<Object<'a>> {
    let objects = read(file)?;
    let lacking = lacks(&objects, forms[0].name());
    let mut wanted = objects
        .into_iter()
        .filter(|object| forms.contains(&object.form));
    match (wanted.next(), wanted.next()) {
        (None, _) => Err(lacking),
        (Some(object), None) => Ok(object),
        (Some(object), Some(_)) => {
            let message = format!(
                "the file holds {} more than once: split it",
                object.form.name()
            );
            Err(ErrorKind::Ambiguous.because(message))
        }
    }
}

/// The one message of `form` in `file`, within the limit on its size.
pub(crate) fn read_message(file: &[u8], form: Form) -> Result<Object<'_>> {
    limits::check_size("the message", file.len(), limits::MESSAGE)?;
    read_one(file, &[form])
}

/// The error for a file that holds `objects`, and not what was `wanted`.
pub(crate) fn lacks(objects: &[Object<'_>], wanted: &str) -> Error {
    let found = objects
        .first()
        .map_or("nothing", |object| object.form.name());
    ErrorKind::WrongKind.because(format!("expected {wanted}, but found only {found}"))
}

/// One structure after another.
fn split(bytes: &[u8]) -> Result<Vec<Object<'_>>> {
    let (mut objects, mut rest) = (Vec::<Object<'_>>::new(), bytes);
    // A line end or zero padding after a structure is harmless.
    while let Some(start) = rest
        .iter()
        .position(|&byte| byte != 0 && !byte.is_ascii_whitespace())
    {
        rest = &rest[start..];
        let (Some(0x30), Some(sequence)) = (rest.first(), schema::items::<Seq<'_>>(rest).next())
        else {
            return Err(match objects.last() {
                Some(last) => ErrorKind::Malformed.because(format!(
                    "other data follows {}: remove it",
                    last.form.name()
                )),
                None => unknown(),
            });
        };
        let sequence = sequence.reading("the data")?;
        limits::check_count(objects.len() + 1)?;
        rest = &rest[sequence.received.len()..];
        match Form::of(sequence) {
            Some(form) => objects.push(Object {
                form,
                bytes: Bytes::InFile(sequence.received),
            }),
            // OpenSSL's TRUSTED CERTIFICATE ends in its settings.
            None if rest.is_empty()
                && objects.len() == 1
                && objects[0].form == Form::Certificate => {}
            None => {
                schema::decode::<Seq<'_>>(sequence.received).reading("the data")?;
                return Err(unknown());
            }
        }
    }
    if objects.is_empty() {
        Err(unknown())
    } else {
        Ok(objects)
    }
}

fn split_decoded(bytes: Buffer) -> Result<Vec<Object<'static>>> {
    let objects = split(&bytes)?;
    let decoded = |form, bytes| Object {
        form,
        bytes: Bytes::Decoded(bytes),
    };
    // The usual case needs no copy.
    if let [only] = &objects[..]
        && only.len() == bytes.len()
    {
        let form = only.form;
        return Ok(vec![decoded(form, bytes)]);
    }
    Ok(objects
        .iter()
        .map(|object| decoded(object.form, object.to_vec().into()))
        .collect())
}

fn unknown() -> Error {
    ErrorKind::Malformed.because(
        "the data is damaged, or is no certificate, request, CRL, PKCS #7 message or keystore",
    )
}

/// The content of a message of any type.
pub(crate) fn message<'a, T: der::Decode<'a, Error = der::Error>>(ber: &'a [u8]) -> Result<T> {
    let info = schema::decode::<cms::ContentInfo<'_>>(ber);
    info.and_then(|info| info.inner()).reading("the message")
}

pub(crate) fn pem(label: &'static str, der: &[u8]) -> String {
    sm_formats::pem::encode(label, der)
        .expect("our labels are sound, and our limits far below PEM's")
}
