#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]

pub mod cms;
pub mod issue;
#[cfg(feature = "rustls")]
pub mod tls;

mod delivery;
mod error;
mod file;
mod identity;
mod inspect;
mod key;
mod keystore;
mod limits;
mod schema;
mod trust;
mod x509;

pub use self::{
    delivery::open_delivered_key,
    error::{Error, ErrorKind},
    identity::Identity,
    inspect::{Item, inspect},
    key::{ExchangePeer, PendingExchange, PrivateKey, SoftwareKey},
    keystore::Keystore,
    trust::{Purpose, Trust},
    x509::{
        certificate::Certificate, crl::Crl, extensions::KeyUsage, name::Name, request::Request,
    },
};
pub use shangmi_sm2 as sm2;
pub use zeroize::Zeroizing;
