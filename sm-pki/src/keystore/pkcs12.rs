//! PKCS #12 files (RFC 7292).

use super::{
    contents::Contents,
    password::{Integrity, Password, Sealed},
};
use crate::{
    error::{Context, Error, ErrorKind, Result},
    identity::Identity,
    schema::{
        self, Any, Attribute, Field0, Octets, Octets0, Oid, Seq, Set,
        cms::{ContentInfo, EncryptedContent, EncryptedData, Typed},
        oid::{self, ObjectIdentifier},
        pkcs12::{EncryptedKey, MacData, Pfx, SafeBag},
    },
    x509::certificate::Certificate,
};
use der::{Decode, Encode, Tag};
use sha1::{Digest, Sha1};
use shangmi_sm2::pkcs8::EncodePrivateKey;
use sm_formats::{Buffer, pbkdf2::Budget};

pub(super) const WRONG_OR_DAMAGED: &str = "the password is wrong, or the file is damaged";

pub(super) fn read(ber: &[u8], password: &[u8]) -> Result<Contents> {
    let pfx: Pfx<'_> = schema::decode(ber).reading("the keystore")?;
    let safes = data(&pfx.safes)?;
    let mut contents = Contents::default();
    for safe in schema::decode::<Seq<'_>>(&safes)
        .reading("the keystore")?
        .items()
    {
        let safe: ContentInfo<'_> = safe.reading("the keystore")?;
        if safe.oid.is(oid::ENCRYPTED_DATA) || safe.oid.is(oid::GM_ENCRYPTED_DATA) {
            let EncryptedData { content, .. } = safe.inner().reading("the keystore")?;
            contents.sealed_bags.push(Sealed {
                algorithm: content.algorithm.received.to_vec(),
                ciphertext: content
                    .ciphertext
                    .octets()
                    .reading("the keystore")?
                    .into_owned(),
            });
        } else {
            contents.add_bags(&data(&safe)?)?;
        }
    }

    let integrity = pfx.mac.as_ref().map(Integrity::new).transpose()?;
    contents.check_rounds(integrity.as_ref().map(Integrity::rounds))?;
    let (spellings, mut budget) = (Password::spellings(password), Budget::default());
    let Some(integrity) = integrity else {
        contents.unseal(&spellings, &mut budget, WRONG_OR_DAMAGED)?;
        return Ok(contents);
    };
    for (index, spelling) in spellings.iter().enumerate() {
        if integrity.holds(spelling, &mut budget, &safes)? {
            let refusal = "the password fits the file's MAC, but its contents have another";
            contents.unseal(&spellings[index..], &mut budget, refusal)?;
            return Ok(contents);
        }
    }
    Err(diagnose(&contents, &spellings, &mut budget))
}

/// Why the MAC is wrong. If the password opens any part, the file has been altered. No plaintext
/// leaves this function.
fn diagnose(contents: &Contents, spellings: &[Password<'_>], budget: &mut Budget) -> Error {
    let mut refusals = 0;
    for sealed in contents.sealed() {
        for spelling in spellings {
            match sealed.open(spelling, budget) {
                Ok(Some(_)) => {
                    return ErrorKind::Damaged
                        .because("the password is right, but the file is damaged");
                }
                Ok(None) => refusals += 1,
                Err(_) => {}
            }
        }
    }
    // One damaged place cannot spoil two parts.
    let is_certain = refusals >= 2 * spellings.len();
    ErrorKind::WrongPassword.because(if is_certain {
        "the password is wrong"
    } else {
        WRONG_OR_DAMAGED
    })
}

/// The bytes of a ContentInfo of plain data. They may hold a plain key.
fn data(info: &ContentInfo<'_>) -> Result<Buffer> {
    if !info.oid.is(oid::DATA) && !info.oid.is(oid::GM_DATA) {
        let message = format!(
            "the keystore is protected by OID {}, and not by a password",
            info.oid
        );
        return Err(ErrorKind::Unsupported.because(message));
    }
    let bytes = info
        .inner()
        .and_then(Octets::octets)
        .reading("the keystore")?;
    Ok(bytes.into_owned().into())
}

/// Lays the file out as OpenSSL does: encrypted certificates, then shrouded keys.
pub(super) fn write(
    identities: &[Identity],
    certificates: &[Certificate],
    password: &[u8],
) -> Result<Vec<u8>> {
    let password = Password::new(password);
    let mut keys = Vec::new();
    for identity in identities {
        let pkcs8 = identity.export()?.to_pkcs8_der();
        let pkcs8 =
            pkcs8.map_err(|_| ErrorKind::InvalidInput.because("the private key is not valid"))?;
        keys.extend(key_bag(identity, &Sealed::new(&password, pkcs8.as_bytes())?).writing()?);
    }
    let owner = |certificate| {
        identities
            .iter()
            .find(|identity| identity.certificate() == certificate)
    };
    let mut bags = Vec::new();
    for certificate in certificates {
        let value = Typed::new(
            &oid::X509_CERTIFICATE,
            Some(Octets::new(certificate.as_der())),
        );
        bags.extend(bag(&oid::CERTIFICATE_BAG, &value, owner(certificate)).writing()?);
    }
    let bags = Sealed::new(&password, &Seq::new(&bags).to_der().writing()?)?;
    let safes = safes(&bags, &keys).writing()?;
    let mac = Integrity::write(&password, &safes)?;
    let encode = || {
        let safes = Octets::new(&safes).to_der()?;
        let pfx = Pfx {
            version: 3,
            safes: ContentInfo {
                oid: Oid::of(&oid::DATA),
                content: Some(Field0::new(&safes)),
            },
            mac: Some(MacData::from_der(&mac)?),
        };
        pfx.to_der()
    };
    encode().writing()
}

fn safes(certificates: &Sealed, keys: &[u8]) -> der::Result<Vec<u8>> {
    let certificates = EncryptedData {
        version: 0,
        content: EncryptedContent {
            oid: Oid::of(&oid::DATA),
            algorithm: Seq::from_der(&certificates.algorithm)?,
            ciphertext: Octets0::new(&certificates.ciphertext),
        },
        attributes: None,
    };
    let certificates = Typed::new(&oid::ENCRYPTED_DATA, Some(certificates)).to_der()?;
    let keys = Typed::new(&oid::DATA, Some(Octets::new(&Seq::new(keys).to_der()?))).to_der()?;
    Seq::new(&[certificates, keys].concat()).to_der()
}

fn key_bag(identity: &Identity, sealed: &Sealed) -> der::Result<Vec<u8>> {
    let key = EncryptedKey {
        algorithm: Seq::from_der(&sealed.algorithm)?,
        ciphertext: Octets::new(&sealed.ciphertext),
    };
    bag(&oid::SHROUDED_KEY_BAG, &key, Some(identity))
}

/// Java pairs a key with its certificate by the attributes that `owner` gives to both.
fn bag(
    oid: &ObjectIdentifier,
    value: &impl Encode,
    owner: Option<&Identity>,
) -> der::Result<Vec<u8>> {
    let attributes = owner.map(attributes).transpose()?;
    let bag = SafeBag {
        oid: Oid::of(oid),
        value: Field0::new(&value.to_der()?),
        attributes: attributes.as_deref().map(Set::new),
    }
    .to_der()?;
    Ok(bag)
}

fn attributes(identity: &Identity) -> der::Result<Vec<u8>> {
    let id = Octets::new(&Sha1::digest(identity.certificate().as_der())).to_der()?;
    let mut attributes = vec![Attribute::new(&oid::LOCAL_KEY_ID, &id).to_der()?];
    if let Some(name) = identity.friendly_name() {
        let name: Vec<u8> = name.encode_utf16().flat_map(u16::to_be_bytes).collect();
        let name = Any::tagged(Tag::BmpString, &name).to_der()?;
        attributes.push(Attribute::new(&oid::FRIENDLY_NAME, &name).to_der()?);
    }
    attributes.sort();
    Ok(attributes.concat())
}
