//! Decryption of a stream in constant memory, which hands out plaintext before it is checked.
//!
//! <div class="warning">
//!
//! **Whoever sees output from before the C3 check can decrypt any message for that key.** The key
//! stream depends on C1 alone. An attacker puts the C1 of a captured ciphertext, in any format,
//! before a C2 of their own; the check fails at the end, but by then the output has given the key
//! stream away. Even a hint will do, such as whether a parser accepted the output.
//!
//! So send the output somewhere private, do nothing with it until the call succeeds, and destroy
//! it otherwise. If the message fits in memory, use [`DecryptingKey`]'s own calls.
//!
//! </div>
//!
//! The input is in C1C2C3 order, whatever the key's mode, with C1 compressed, uncompressed or
//! hybrid. For a bare C1, feed the byte 04 first.
//!
//! ```
//! use shangmi_sm2::{
//!     SecretKey,
//!     elliptic_curve::{Generate, common::getrandom::SysRng},
//!     pke::{DecryptingKey, hazmat, stream},
//! };
//!
//! let key = DecryptingKey::new(SecretKey::generate());
//! let mut ciphertext = Vec::new();
//! stream::encrypt(key.encrypting_key(), &mut SysRng, &b"a long log"[..], &mut ciphertext)?;
//!
//! let mut quarantine = Vec::new();
//! hazmat::decrypt_unverified(&key, &ciphertext[..], &mut quarantine)?;
//! // Only now may the output be used.
//! assert_eq!(quarantine, b"a long log");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use super::{C1Form, C3_LEN, DecryptingKey, Error, session::Session};
use crate::stack;
use core::fmt;
use elliptic_curve::zeroize::ZeroizeOnDrop;
use sm_kdf::KeyStream;
#[cfg(feature = "std")]
use std::io::{self, Read, Write};

/// Decrypts one message, piece by piece, with no allocator. It is wiped on drop.
///
/// **Its output is unverified until [`finish`](Self::finish) succeeds**: read the
/// [module's warning](self) first.
pub struct Decryptor {
    key: DecryptingKey,
    /// C1 while there is no session. After that, the latest 32 bytes, which may turn out to be C3.
    held: [u8; C1Form::Uncompressed.len()],
    held_len: usize,
    session: Option<Session<KeyStream>>,
    /// The error that ended this message, if any.
    status: Result<(), Error>,
}

impl Decryptor {
    /// Starts a message for `key`.
    pub fn new(key: &DecryptingKey) -> Self {
        Self {
            key: key.clone(),
            held: [0; C1Form::Uncompressed.len()],
            held_len: 0,
            session: None,
            status: Ok(()),
        }
    }

    /// Takes the next piece of the ciphertext, and returns the next piece of **unverified**
    /// plaintext, which it writes at the start of `out`. The last 32 bytes seen are held back.
    ///
    /// # Errors
    ///
    /// If `out` is shorter than `input`, in which case nothing is consumed. Also if C1 is not a
    /// point of the curve or the message grows too long, after which every call fails.
    pub fn update<'o>(&mut self, input: &[u8], out: &'o mut [u8]) -> Result<&'o [u8], Error> {
        self.status?;
        if out.len() < input.len() {
            return Err(Error::BufferTooSmall);
        }
        let len = self
            .read_c1(input)
            .and_then(|body| self.read_body(body, out));
        self.status = len.map(drop);
        Ok(&out[..len?])
    }

    /// Ends the ciphertext and checks C3. Only success makes the output so far genuine.
    ///
    /// # Errors
    ///
    /// If the ciphertext is cut short, altered or for another key. Destroy the output then.
    pub fn finish(mut self) -> Result<(), Error> {
        self.status?;
        let session = self.session.as_mut().ok_or(Error::Malformed)?;
        stack::wiped_after_stream(|| session.verify(&self.held[..self.held_len]))
    }

    /// Takes what is still missing of C1 from `input`, and returns the rest.
    fn read_c1<'i>(&mut self, input: &'i [u8]) -> Result<&'i [u8], Error> {
        if self.session.is_some() {
            return Ok(input);
        }
        let form = C1Form::from_prefix(if self.held_len == 0 {
            input
        } else {
            &self.held
        });
        let (part, body) = input.split_at(input.len().min(form.len() - self.held_len));
        self.hold(part);
        if self.held_len == form.len() {
            let (c1, _) = form.read(&self.held)?;
            stack::wiped(|| {
                self.key
                    .shared_point(&c1)
                    .map(|z| self.session = Some(Session::new(&z)))
            })?;
            self.held_len = 0;
        }
        Ok(body)
    }

    /// Decrypts all but the last 32 bytes of `held` ‖ `input`, and returns how many that is.
    fn read_body(&mut self, input: &[u8], out: &mut [u8]) -> Result<usize, Error> {
        let Some(session) = &mut self.session else {
            return Ok(0);
        };
        let len = (self.held_len + input.len()).saturating_sub(C3_LEN);
        session.check_room(len)?;
        let from_held = len.min(self.held_len);
        let (c2, tail) = input.split_at(len - from_held);
        session.decrypt(&self.held[..from_held], &mut out[..from_held]);
        session.decrypt(c2, &mut out[from_held..len]);
        self.held.copy_within(from_held..self.held_len, 0);
        self.held_len -= from_held;
        self.hold(tail);
        Ok(len)
    }

    fn hold(&mut self, bytes: &[u8]) {
        self.held[self.held_len..][..bytes.len()].copy_from_slice(bytes);
        self.held_len += bytes.len();
    }
}

impl ZeroizeOnDrop for Decryptor {}

impl fmt::Debug for Decryptor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Decryptor").finish_non_exhaustive()
    }
}

/// Decrypts all of `reader` to `writer`, flushes it, and returns the length of the message.
///
/// **What `writer` receives is unverified until this returns `Ok`**: read the
/// [module's warning](self) first.
///
/// # Errors
///
/// Any error of `reader` or `writer`, or one that wraps an [`Error`] of [`Decryptor`]. Destroy the
/// output then.
#[cfg(feature = "std")]
pub fn decrypt_unverified(
    key: &DecryptingKey,
    mut reader: impl Read,
    mut writer: impl Write,
) -> io::Result<u64> {
    let mut decryptor = Decryptor::new(key);
    let mut len = 0;
    super::stream::pump(&mut reader, &mut writer, &mut |input, out| {
        let written = decryptor.update(input, out)?.len();
        len += written as u64;
        Ok(written)
    })?;
    decryptor.finish()?;
    writer.flush()?;
    Ok(len)
}
