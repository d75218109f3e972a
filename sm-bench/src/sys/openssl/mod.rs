//! Safe calls into the libcrypto of OpenSSL 3 or 4.

mod api;
mod sm2;
mod symmetric;

pub(crate) use api::OpenSsl;
pub(crate) use sm2::Purpose;
pub(crate) use symmetric::Sm4Mode;
