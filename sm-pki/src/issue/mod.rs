//! Making requests, certificates and CRLs: enough to enrol with a CA, and to run one for tests.
//!
//! ```
//! use sm_pki::issue::{CertificateBuilder, CrlBuilder, RequestBuilder, Role};
//! use sm_pki::{ErrorKind, Identity, Purpose, SoftwareKey, Trust, sm2::DEFAULT_ID};
//! use std::time::SystemTime;
//!
//! let key = SoftwareKey::generate()?;
//! let root = CertificateBuilder::new("CN=Test Root".parse()?, Role::Ca).self_sign(&key)?;
//! let ca = Identity::new(key, &[root.clone()])?;
//!
//! let request = RequestBuilder::new("CN=Shop".parse()?).sign(&SoftwareKey::generate()?)?;
//! let shop = CertificateBuilder::new(request.subject().clone(), Role::Signing)
//!     .issue(&request.verify(DEFAULT_ID)?, &ca)?;
//! let trust = Trust::new([root]);
//! trust.verify(&shop, &[], Purpose::Signing)?;
//!
//! let crl = CrlBuilder::new(1).revoke(shop.serial(), SystemTime::now()).issue(&ca)?;
//! let error = trust.with_crls([crl]).verify(&shop, &[], Purpose::Signing).unwrap_err();
//! assert_eq!(error.kind(), ErrorKind::Revoked);
//! # Ok::<(), sm_pki::Error>(())
//! ```

mod certificate;
mod crl;
mod parts;
mod request;

pub use self::{
    certificate::{CertificateBuilder, Role},
    crl::CrlBuilder,
    request::RequestBuilder,
};
