//! Distinguished names: comparing them, and showing them safely.

use crate::{
    error::{Context, Error, ErrorKind, Result},
    limits,
    schema::{Any, Seq, Set, oid, x509::NameAttribute},
};
use der::{Decode, Encode, Tag, Tagged};
use std::{
    fmt::{self, Write},
    str::FromStr,
    sync::OnceLock,
};

/// A distinguished name, such as `CN=Example Bank,O=Example,C=CN`.
///
/// As text it follows RFC 4514, so the most specific part comes first. `Display` escapes control
/// and invisible characters, which makes it safe for a terminal or a log. Two names are equal if
/// they differ only in their string types, the case of ASCII letters, or runs of spaces.
///
/// ```
/// let name: sm_pki::Name = "CN=示例银行, O=Example, C=CN".parse()?;
/// assert_eq!(name.to_string(), "CN=示例银行,O=Example,C=CN");
/// assert_eq!(name.common_name().as_deref(), Some("示例银行"));
/// # Ok::<(), sm_pki::Error>(())
/// ```
#[derive(Clone)]
pub struct Name {
    der: Box<[u8]>,
    /// Made when two names first differ in their bytes. `None` if the name does not decode.
    folded: OnceLock<Option<Box<[u8]>>>,
}

impl Name {
    pub(crate) fn new(name: Seq<'_>) -> Self {
        Self {
            der: name.received.into(),
            folded: OnceLock::new(),
        }
    }

    /// The name as it was received.
    pub fn as_der(&self) -> &[u8] {
        &self.der
    }

    /// The most specific common name (CN), escaped as in `Display` but for its punctuation.
    pub fn common_name(&self) -> Option<String> {
        let name = self.values(oid::COMMON_NAME).pop()?;
        Some(Escaped(&name).to_string())
    }

    pub(crate) fn element(&self) -> der::Result<Seq<'_>> {
        Seq::from_ber(&self.der)
    }

    /// The text of each attribute of a type.
    pub(crate) fn values(&self, oid: der::asn1::ObjectIdentifier) -> Vec<String> {
        let attributes = self.parts().unwrap_or_default().into_iter().flatten();
        let attributes = attributes.filter(|attribute| attribute.oid.is(oid));
        attributes
            .filter_map(|attribute| text(attribute.value))
            .collect()
    }

    /// Whether `self` lies in the subtree `base`, or `None` if either does not decode.
    pub(crate) fn is_under(&self, base: &Self) -> Option<bool> {
        Some(self.folded()?.starts_with(base.folded()?))
    }

    fn parts(&self) -> der::Result<Vec<Vec<NameAttribute<'_>>>> {
        if self.der.len() > limits::NAME {
            return Err(der::ErrorKind::Overlength.into());
        }
        let parts = self.element()?.items::<Set<'_>>();
        parts.map(|part| part?.items().collect()).collect()
    }

    /// The name as it is compared (RFC 5280, 7.1, as far as OpenSSL and BouncyCastle take it): one
    /// sorted SET after another, so that a subtree is a prefix.
    fn folded(&self) -> Option<&[u8]> {
        let fold_all = || {
            let mut all = Vec::new();
            for part in self.parts()? {
                let mut part = part.iter().map(fold).collect::<der::Result<Vec<_>>>()?;
                part.sort();
                all.extend(Set::new(&part.concat()).to_der()?);
            }
            der::Result::Ok(all.into())
        };
        self.folded.get_or_init(|| fold_all().ok()).as_deref()
    }
}

/// Encodes `attribute` with its text, if it is text, as lower-case UTF-8 with single spaces.
fn fold(attribute: &NameAttribute<'_>) -> der::Result<Vec<u8>> {
    let value = match text(attribute.value) {
        Some(text) => {
            let words: Vec<&str> = text.split_ascii_whitespace().collect();
            let text = words.join(" ").to_ascii_lowercase();
            Any::tagged(Tag::Utf8String, text.as_bytes()).to_der()?
        }
        None => attribute.value.received.to_vec(),
    };
    Seq::new(&[attribute.oid.to_der()?, value].concat()).to_der()
}

/// The characters of an ASN.1 string. Old CAs put UTF-8 into any of the 8-bit types.
pub(crate) fn text(value: Any<'_>) -> Option<String> {
    match value.tag() {
        Tag::BmpString => {
            let (units, []) = value.value.as_chunks() else {
                return None;
            };
            let units = units.iter().map(|&unit| u16::from_be_bytes(unit));
            char::decode_utf16(units).map(|c| c.ok()).collect()
        }
        Tag::Utf8String
        | Tag::PrintableString
        | Tag::Ia5String
        | Tag::TeletexString
        | Tag::VisibleString
        | Tag::NumericString => String::from_utf8(value.value.to_vec()).ok(),
        _ => None,
    }
}

/// Shows text from a file, with RFC 4514's `\XX` for each byte of what a terminal would not show.
pub(crate) struct Escaped<'a>(pub(crate) &'a str);

impl fmt::Display for Escaped<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.chars().try_for_each(|c| {
            // `escape_debug` knows the control, format and unassigned characters.
            if matches!(c, ' '..='~') || c.escape_debug().len() == 1 {
                return f.write_char(c);
            }
            let mut bytes = [0; 4];
            let mut bytes = c.encode_utf8(&mut bytes).bytes();
            bytes.try_for_each(|byte| write!(f, "\\{byte:02X}"))
        })
    }
}

/// Shows bytes as upper-case hex, up to 256 of them: a message may name a serial number of 1 GiB.
pub(crate) struct Hex<'a>(pub(crate) &'a [u8]);

impl fmt::Display for Hex<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (shown, rest) = self.0.split_at(self.0.len().min(256));
        shown.iter().try_for_each(|byte| write!(f, "{byte:02X}"))?;
        f.write_str(if rest.is_empty() { "" } else { "..." })
    }
}

fn write_attribute(f: &mut fmt::Formatter<'_>, attribute: &NameAttribute<'_>) -> fmt::Result {
    match oid::NAME_LABELS
        .iter()
        .find(|(oid, _)| attribute.oid.is(*oid))
    {
        Some((_, label)) => write!(f, "{label}=")?,
        None => write!(f, "{}=", attribute.oid)?,
    }
    let Some(text) = text(attribute.value) else {
        return write!(f, "#{}", Hex(attribute.value.received));
    };
    for (at, c) in text.char_indices() {
        let is_at_edge = (at == 0 && matches!(c, ' ' | '#')) || (c == ' ' && at + 1 == text.len());
        if is_at_edge || "\"+,;<>\\".contains(c) {
            f.write_char('\\')?;
        }
        write!(f, "{}", Escaped(c.encode_utf8(&mut [0; 4])))?;
    }
    Ok(())
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Ok(parts) = self.parts() else {
            return write!(f, "#{}", Hex(&self.der));
        };
        let mut separator = "";
        for part in parts.iter().rev() {
            for attribute in part {
                f.write_str(separator)?;
                write_attribute(f, attribute)?;
                separator = "+";
            }
            separator = ",";
        }
        Ok(())
    }
}

impl fmt::Debug for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Name({self})")
    }
}

impl PartialEq for Name {
    fn eq(&self, other: &Self) -> bool {
        self.der == other.der || self.folded().is_some_and(|own| Some(own) == other.folded())
    }
}

impl Eq for Name {}

/// Reads RFC 4514's form. Spaces may stand around each `,` and `=`.
impl FromStr for Name {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let mut is_escaped = false;
        let parts = text.trim_start_matches('\u{feff}').split(|c| {
            let is_separator = c == ',' && !is_escaped;
            is_escaped = c == '\\' && !is_escaped;
            is_separator
        });
        let tidy = |part: &str| {
            let (label, value) = part.split_once('=')?;
            let (label, value) = (label.trim(), value.trim());
            // An escaped space at the end is part of the value.
            let is_cut = value
                .bytes()
                .rev()
                .take_while(|&byte| byte == b'\\')
                .count()
                % 2
                == 1;
            let space = if is_cut && part.ends_with(' ') {
                " "
            } else {
                ""
            };
            // A Chinese keyboard's comma would silently make one part of two.
            let is_run_on = value
                .split_once('，')
                .is_some_and(|(_, rest)| rest.contains('='));
            (!value.is_empty() && !is_run_on).then(|| format!("{label}={value}{space}"))
        };
        let name = parts
            .map(tidy)
            .collect::<Option<Vec<_>>>()
            .and_then(|parts| x509_cert::name::Name::from_str(&parts.join(",")).ok());
        let name = name.ok_or_else(|| {
            ErrorKind::InvalidInput.because(format!(
                "\"{}\" is not a name of the form CN=Example,O=Example\\, Inc.,C=CN",
                Escaped(text)
            ))
        })?;
        let der = name.to_der().writing()?;
        Ok(Self::new(Seq::from_der(&der).reading("the name")?))
    }
}
