//! The ASN.1 structures, for `der` to read and write.
//!
//! The `x509-cert`, `cms` and `pkcs12` crates have them too, but as owned values: those copy a
//! message's content and a CRL's entries, sort each SET, and forget the bytes that a signature
//! covers. These borrow from the input, and each [`Element`] remembers how it was received.

pub(crate) mod cms;
mod common;
mod element;
pub(crate) mod oid;
pub(crate) mod pkcs12;
pub(crate) mod x509;

pub(crate) use self::{
    common::{Algorithm, Attribute},
    element::*,
};
