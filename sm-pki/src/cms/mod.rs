//! Signed and enveloped messages: PKCS #7, CMS and GM/T 0010.
//!
//! Every reader takes either dialect's OIDs, DER or BER, and binary, PEM, base64 or hex. Every
//! writer gives binary DER, in the form that its [`Profile`] names.
//!
//! ```
//! use sm_pki::cms::{self, Encrypter, Profile, Signer, Verifier};
//! # use sm_pki::{Identity, PrivateKey, SoftwareKey, Trust, issue::{CertificateBuilder, Role}};
//! # let identity = |name: &str| {
//! #     let key = SoftwareKey::generate()?;
//! #     let certificate = CertificateBuilder::new(name.parse()?, Role::SigningAndEncryption).self_sign(&key)?;
//! #     Identity::new(key, &[certificate])
//! # };
//! # let (shop, bank) = (identity("CN=Shop")?, identity("CN=Bank")?);
//! # let trust = Trust::new([shop.certificate().clone()]);
//!
//! let signed = Signer::new(Profile::Cfca, &shop).sign(b"pay 100")?;
//! let sealed = Encrypter::new(Profile::Cfca, bank.certificate()).encrypt(&signed)?;
//!
//! let opened = cms::decrypt(&bank, &sealed)?;
//! let verified = Verifier::new(&trust).verify(&opened)?;
//! assert_eq!(verified.content(), b"pay 100");
//! assert_eq!(verified.signers()[0].subject(), &"CN=Shop".parse()?);
//! # Ok::<(), sm_pki::Error>(())
//! ```

pub(crate) mod decrypt;
mod digests;
mod encrypt;
mod party;
mod profile;
mod sign;
mod summary;
pub(crate) mod verify;

pub use self::{
    decrypt::decrypt,
    encrypt::Encrypter,
    party::Party,
    profile::Profile,
    sign::Signer,
    summary::{EnvelopeSummary, SignedSummary},
    verify::{Verified, Verifier},
};
