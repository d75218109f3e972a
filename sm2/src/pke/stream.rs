//! Encryption of a stream in constant memory.
//!
//! The output is always 04 ‖ x ‖ y ‖ C2 ‖ C3, whatever the key's mode, because C3 is known only at
//! the end. It is an ordinary ciphertext, which the one-shot calls decrypt:
//!
//! ```
//! use shangmi_sm2::{
//!     SecretKey,
//!     elliptic_curve::{Generate, common::getrandom::SysRng},
//!     pke::{C1Form, DecryptingKey, Format, Mode, stream},
//! };
//!
//! let key = DecryptingKey::new(SecretKey::generate());
//! let (reader, mut writer) = (&b"a long log"[..], Vec::new());
//! stream::encrypt(key.encrypting_key(), &mut SysRng, reader, &mut writer)?;
//!
//! let format = Format::Plain(Mode::C1C2C3, C1Form::Uncompressed);
//! assert_eq!(key.decrypt_as(format, &writer)?, b"a long log");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Decrypting in constant memory is dangerous, and lives in [`hazmat`](super::hazmat).

use super::{
    C1Form, C3_LEN, EncryptingKey, Error,
    session::{HEAD_LEN, Session},
};
use crate::{AffinePoint, secret, stack};
use core::fmt;
use elliptic_curve::{
    rand_core::TryCryptoRng,
    zeroize::{ZeroizeOnDrop, Zeroizing},
};
use sm_kdf::KeyStream;
#[cfg(feature = "std")]
use std::io::{self, Read, Write};

/// The most by which one call's output can exceed its input: C1, 31 bytes held back, and C3.
pub const MAX_OVERHEAD: usize = C1_LEN + (HEAD_LEN - 1) + C3_LEN;

const C1_LEN: usize = C1Form::Uncompressed.len();

/// Encrypts one message, piece by piece, with no allocator. It is wiped on drop.
///
/// The standard draws a new k if the key stream is all zero, and so C1 is not final at once. The
/// encryptor therefore keeps the random source, and emits nothing until it has 32 bytes or the end.
///
/// ```
/// use shangmi_sm2::{
///     SecretKey,
///     elliptic_curve::{Generate, common::getrandom::SysRng},
///     pke::{DecryptingKey, stream::{Encryptor, MAX_OVERHEAD}},
/// };
///
/// let key = DecryptingKey::new(SecretKey::generate());
/// let mut encryptor = Encryptor::new(key.encrypting_key(), SysRng);
/// let (mut buffer, mut sent) = ([0; 16 + MAX_OVERHEAD], Vec::new());
/// let msg = b"pieces of up to sixteen bytes, and as many as you like";
/// for piece in msg.chunks(16) {
///     sent.extend(encryptor.update(piece, &mut buffer)?);
/// }
/// sent.extend(encryptor.finish(&mut buffer)?);
/// assert_eq!(key.decrypt_any(&sent)?, msg);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Encryptor<R> {
    rng: R,
    recipient: AffinePoint,
    /// The start of the message, while there is no session.
    held: Zeroizing<[u8; HEAD_LEN]>,
    held_len: usize,
    session: Option<Session<KeyStream>>,
}

impl<R: TryCryptoRng> Encryptor<R> {
    /// Starts a message to `key`. `rng` may be a source or a `&mut` to one.
    pub fn new(key: &EncryptingKey, rng: R) -> Self {
        Self {
            rng,
            recipient: key.point,
            held: Zeroizing::default(),
            held_len: 0,
            session: None,
        }
    }

    /// Takes the next piece of the message, and returns the next piece of the ciphertext, which it
    /// writes at the start of `out`. A buffer of `input.len()` + [`MAX_OVERHEAD`] is always enough.
    ///
    /// # Errors
    ///
    /// If `out` is too small, the message grows too long, the random source fails or is stuck, or
    /// the key is the identity. The input is then not consumed, and `out` is untouched.
    pub fn update<'o>(&mut self, input: &[u8], out: &'o mut [u8]) -> Result<&'o [u8], Error> {
        if self.session.is_none() && input.len() < HEAD_LEN - self.held_len {
            self.held[self.held_len..][..input.len()].copy_from_slice(input);
            self.held_len += input.len();
            return Ok(&[]);
        }
        let out = out.get_mut(..self.backlog() + input.len());
        let out = out.ok_or(Error::BufferTooSmall)?;
        let (backlog, c2) = out.split_at_mut(self.backlog());
        let session = match &mut self.session {
            Some(session) => session,
            None => {
                let session = self.start(input.len(), backlog)?;
                self.session.insert(session)
            }
        };
        session.check_room(input.len())?;
        session.encrypt(input, c2);
        Ok(out)
    }

    /// Ends the message, and returns the rest of the ciphertext, which it writes at the start of
    /// `out`. A buffer of [`MAX_OVERHEAD`] bytes is always enough.
    ///
    /// # Errors
    ///
    /// As for [`update`](Self::update), and if the message is empty.
    pub fn finish(mut self, out: &mut [u8]) -> Result<&[u8], Error> {
        let out = out.get_mut(..self.backlog() + C3_LEN);
        let out = out.ok_or(Error::BufferTooSmall)?;
        let (backlog, c3) = out.split_at_mut(self.backlog());
        match &mut self.session {
            Some(session) => stack::wiped_after_stream(|| c3.copy_from_slice(&session.c3())),
            None => stack::wiped(|| {
                self.start(0, backlog)
                    .map(|mut session| c3.copy_from_slice(&session.c3()))
            })?,
        }
        Ok(out)
    }

    /// How much output is owed from before the current call.
    fn backlog(&self) -> usize {
        match self.session {
            Some(_) => 0,
            None => C1_LEN + self.held_len,
        }
    }

    /// Settles k for the held bytes and `more`, and writes C1 and the held bytes' part of C2.
    fn start(&mut self, more: usize, backlog: &mut [u8]) -> Result<Session<KeyStream>, Error> {
        let held = &self.held[..self.held_len];
        let len = held.len() as u64 + more as u64;
        stack::wiped(|| {
            let draw = || secret::draw_ephemeral(&mut self.rng);
            let (c1, mut session) = Session::start(draw, &self.recipient, len)?;
            session.encrypt(held, C1Form::Uncompressed.write(&c1, backlog));
            Ok(session)
        })
    }
}

/// All but the random source, which looks after itself.
impl<R> ZeroizeOnDrop for Encryptor<R> {}

impl<R> fmt::Debug for Encryptor<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Encryptor").finish_non_exhaustive()
    }
}

/// Encrypts all of `reader` to `writer`, flushes it, and returns the length of the message.
///
/// # Errors
///
/// Any error of `reader` or `writer`, or one that wraps an [`Error`] of [`Encryptor`]. Discard the
/// output then.
#[cfg(feature = "std")]
pub fn encrypt<R: TryCryptoRng + ?Sized>(
    key: &EncryptingKey,
    rng: &mut R,
    mut reader: impl Read,
    mut writer: impl Write,
) -> io::Result<u64> {
    let mut encryptor = Encryptor::new(key, rng);
    let mut len = 0;
    pump(&mut reader, &mut writer, &mut |input, out| {
        len += input.len() as u64;
        encryptor.update(input, out).map(<[u8]>::len)
    })?;
    writer.write_all(encryptor.finish(&mut [0; MAX_OVERHEAD])?)?;
    writer.flush()?;
    Ok(len)
}

/// Turns a piece of input into some bytes at the start of a buffer, and says how many.
#[cfg(feature = "std")]
type Step<'a> = dyn FnMut(&[u8], &mut [u8]) -> Result<usize, Error> + 'a;

/// Copies `reader` to `writer` through `step`, in stack buffers that are wiped afterwards.
#[cfg(feature = "std")]
pub(super) fn pump(
    reader: &mut dyn Read,
    writer: &mut dyn Write,
    step: &mut Step<'_>,
) -> io::Result<()> {
    const PIECE_LEN: usize = 16 * 1024;
    let mut buffer = Zeroizing::new([0; 2 * PIECE_LEN + MAX_OVERHEAD]);
    let (input, output) = buffer.split_at_mut(PIECE_LEN);
    stack::wiped_after_stream(|| {
        loop {
            match reader.read(input) {
                Ok(0) => return Ok(()),
                Ok(len) => {
                    let len = step(&input[..len], output)?;
                    writer.write_all(&output[..len])?;
                }
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => return Err(error),
            }
        }
    })
}
