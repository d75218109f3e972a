//! SM2 public-key encryption (GB/T 32918.4).
//!
//! A ciphertext has three parts: the ephemeral point C1, the masked message C2, and the hash C3.
//! Libraries disagree on how to lay them out, so a call can name its [`Format`], and
//! [`decrypt_any`](DecryptingKey::decrypt_any) reads them all.
//!
//! ```
//! use shangmi_sm2::{
//!     SecretKey,
//!     elliptic_curve::{Generate, common::getrandom::SysRng},
//!     pke::{DecryptingKey, Format},
//! };
//!
//! let recipient = DecryptingKey::new(SecretKey::generate());
//! let sender = recipient.encrypting_key();
//!
//! let ciphertext = sender.encrypt(&mut SysRng, b"attack at dawn")?;
//! assert_eq!(recipient.decrypt(&ciphertext)?, b"attack at dawn");
//!
//! let for_openssl = sender.encrypt_as(&mut SysRng, Format::Asn1, b"attack at dusk")?;
//! assert_eq!(recipient.decrypt_any(&for_openssl)?, b"attack at dusk");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! | Layout | Format | Written by |
//! | --- | --- | --- |
//! | 04 ‖ x ‖ y ‖ C3 ‖ C2 | `Plain(C1C3C2, Uncompressed)` | The standard, and `encrypt` by default |
//! | 04 ‖ x ‖ y ‖ C2 ‖ C3 | `Plain(C1C2C3, Uncompressed)` | BouncyCastle by default, and [`stream`] |
//! | x ‖ y ‖ C3 ‖ C2 | `Plain(C1C3C2, Bare)` | JavaScript's sm-crypto |
//! | `SEQUENCE { x, y, C3, C2 }` | `Asn1` | GM/T 0009, and OpenSSL |
//! | `SEQUENCE { x, y, C2, C3 }` | `Asn1C1C2C3` | Software that keeps the 2010 edition's order |
//! | x and y in 64 bytes each, C3, a length, C2 | `Device` | Hardware modules, by GM/T 0016 and 0018 |
//!
//! A message is 1 to 32·(2³²−1) bytes long, or under 4 GiB in ASN.1 or for a device. It is only as secret as the
//! random source is sound, and nothing shows who sent it. Without an allocator, use
//! [`encrypt_into`](EncryptingKey::encrypt_into) and [`decrypt_into`](DecryptingKey::decrypt_into).
//! With many messages at hand, [`encrypt_many`] and [`decrypt_many`] are faster.
//!
//! The calls that RustCrypto's `sm2` also has return its opaque [`elliptic_curve::Error`]. The
//! others return this module's [`Error`], which names the cause.

mod cipher;
mod decrypting;
mod encrypting;
mod error;
mod format;
pub mod hazmat;
mod kdf;
#[cfg(feature = "alloc")]
mod many;
mod mode;
mod session;
pub mod stream;

pub use self::{
    cipher::Cipher,
    decrypting::DecryptingKey,
    encrypting::EncryptingKey,
    error::Error,
    format::{C1Form, Format},
    mode::Mode,
};
#[cfg(feature = "alloc")]
pub use self::{
    format::convert,
    many::{decrypt_many, encrypt_many},
};

/// The length of C3 with SM3.
const C3_LEN: usize = 32;
