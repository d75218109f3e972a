//! What the three families of structures share.

use super::element::{Any, Oid, Set, items};
use crate::error::{Error, ErrorKind, REPEATED};
use der::{Sequence, Tag, Tagged, asn1::ObjectIdentifier};

/// AlgorithmIdentifier (RFC 5280, 4.1.1.2).
#[derive(Clone, Copy, Sequence)]
pub(crate) struct Algorithm<'a> {
    pub(crate) oid: Oid<'a>,
    pub(crate) parameters: Option<Any<'a>>,
}

impl<'a> Algorithm<'a> {
    pub(crate) fn new(oid: &'a ObjectIdentifier, parameters: Option<Any<'a>>) -> Self {
        let oid = Oid::of(oid);
        Self { oid, parameters }
    }

    pub(crate) fn with_null(oid: &'a ObjectIdentifier) -> Self {
        Self::new(oid, Some(Any::tagged(Tag::Null, &[])))
    }

    /// The parameters, unless they are absent or NULL: writers use the two alike.
    pub(crate) fn parameters(self) -> Option<Any<'a>> {
        self.parameters.filter(|any| any.tag() != Tag::Null)
    }

    /// Decodes parameters that must be present.
    pub(crate) fn parse_parameters<T: der::Decode<'a, Error = der::Error>>(self) -> der::Result<T> {
        self.parameters.unwrap_or(Any::new(&[])).parse()
    }

    /// An error unless this is one of `known`, with no parameters. `role` says what it is for.
    pub(crate) fn expect(self, role: &str, known: &[ObjectIdentifier]) -> Result<(), Error> {
        match known.iter().any(|&oid| self.oid.is(oid)) && self.parameters().is_none() {
            true => Ok(()),
            false => Err(self.unsupported(role)),
        }
    }

    pub(crate) fn unsupported(self, role: &str) -> Error {
        let message = format!("the {role} is OID {}, which is not supported", self.oid);
        ErrorKind::Unsupported.because(message)
    }
}

/// Attribute (RFC 5652, 5.3). `values` is a SET, except in CFCA's requests.
#[derive(Sequence)]
pub(crate) struct Attribute<'a> {
    pub(crate) oid: Oid<'a>,
    pub(crate) values: Any<'a>,
}

impl<'a> Attribute<'a> {
    /// An attribute whose one value is encoded in `value`.
    pub(crate) fn new(oid: &'a ObjectIdentifier, value: &'a [u8]) -> Self {
        let (oid, values) = (Oid::of(oid), Set::new(value).any());
        Self { oid, values }
    }

    /// The value of the attribute `oid` among `attributes`. A second one is an error.
    pub(crate) fn find(
        attributes: &'a [u8],
        oid: ObjectIdentifier,
    ) -> der::Result<Option<Any<'a>>> {
        let mut found = None;
        for attribute in items::<Self>(attributes) {
            let attribute = attribute?;
            if attribute.oid.is(oid) {
                let value = attribute.values.parse::<Set<'_>>()?.inner()?;
                if found.replace(value).is_some() {
                    return Err(REPEATED.into());
                }
            }
        }
        Ok(found)
    }
}
