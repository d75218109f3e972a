//! Encrypting and decrypting many messages at once.

use super::{
    C3_LEN, DecryptingKey, EncryptingKey, Error, Format,
    kdf::xor,
    session::{HEAD_LEN, Session, coordinates, head_is_zero, verdict},
};
use crate::{
    AffinePoint, Backend, Scalar,
    batch::{self, BATCH, MIN_BATCH, gather},
    secret::{self, reveal},
    stack,
};
use alloc::vec::Vec;
use core::{array, mem};
use elliptic_curve::{rand_core::TryCryptoRng, zeroize::Zeroizing};
use shangmi_sm3::internal::hash_many_parts;
use sm_kdf::{
    KeyStream,
    cipher::{StreamCipher, StreamCipherSeek},
};
use sm_low::{declassify, wipe};

/// Encrypts each message to its key in `format`, in order.
///
/// Each result, an error included, is what [`EncryptingKey::encrypt_as`] would give in a loop, and
/// `rng` is read just as that loop would read it. The iterator is lazy, and works up to 32 items
/// ahead.
///
/// ```
/// use shangmi_sm2::{
///     SecretKey,
///     elliptic_curve::{Generate, common::getrandom::SysRng},
///     pke::{DecryptingKey, Format, decrypt_many, encrypt_many},
/// };
///
/// let key = DecryptingKey::new(SecretKey::generate());
/// let items = ["one", "two", "three"].map(|text| (key.encrypting_key(), text.as_bytes()));
/// let sealed = encrypt_many(&mut SysRng, Format::Asn1, items).collect::<Result<Vec<_>, _>>()?;
///
/// let mut opened = decrypt_many(Format::Asn1, sealed.iter().map(|bytes| (&key, &bytes[..])));
/// assert_eq!(opened.next(), Some(Ok(b"one".to_vec())));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn encrypt_many<'k, 'm, R: TryCryptoRng + ?Sized>(
    rng: &mut R,
    format: Format,
    items: impl IntoIterator<Item = (&'k EncryptingKey, &'m [u8])>,
) -> impl Iterator<Item = Result<Vec<u8>, Error>> {
    batch::map_batches(items, move |items, results| {
        if items.len() >= MIN_BATCH {
            return stack::wiped_after_batch(|| encrypt_batch(rng, format, items, results));
        }
        for (result, (key, msg)) in results.iter_mut().zip(items) {
            *result = key.encrypt_as(rng, format, msg).into();
        }
    })
    .map(Outcome::take)
}

/// Decrypts each ciphertext in `format` with its key, in order.
///
/// Each result is what [`DecryptingKey::decrypt_as`] gives, so a bad ciphertext fails alone. The
/// iterator is lazy, and works up to 32 items ahead; if it is dropped early, it wipes the messages
/// that it still holds. [`encrypt_many`] has an example.
pub fn decrypt_many<'k, 'c>(
    format: Format,
    items: impl IntoIterator<Item = (&'k DecryptingKey, &'c [u8])>,
) -> impl Iterator<Item = Result<Vec<u8>, Error>> {
    batch::map(
        items,
        MIN_BATCH,
        move |(key, ciphertext)| key.decrypt_as(format, ciphertext).into(),
        move |items, results| decrypt_batch(format, items, results),
    )
    .map(Outcome::take)
}

/// A result that is wiped unless it is taken.
struct Outcome(Result<Vec<u8>, Error>);

impl Outcome {
    fn take(mut self) -> Result<Vec<u8>, Error> {
        self.0.as_mut().map(mem::take).map_err(|error| *error)
    }
}

impl Default for Outcome {
    fn default() -> Self {
        Self(Err(Error::Decryption))
    }
}

impl From<Result<Vec<u8>, Error>> for Outcome {
    fn from(result: Result<Vec<u8>, Error>) -> Self {
        Self(result)
    }
}

impl Drop for Outcome {
    fn drop(&mut self) {
        if let Ok(bytes) = &mut self.0 {
            wipe(bytes);
        }
    }
}

fn encrypt_batch<R: TryCryptoRng + ?Sized>(
    rng: &mut R,
    format: Format,
    items: &[(&EncryptingKey, &[u8])],
    results: &mut [Outcome],
) {
    // The single call refuses the other items before it draws anything.
    let (mut jobs, mut len) = ([(items[0], 0); BATCH], 0);
    for (i, &(key, msg)) in items.iter().enumerate() {
        if format.max_ciphertext_len(msg.len()).is_ok() && !bool::from(key.point.is_identity()) {
            (jobs[len], len) = (((key, msg), i), len + 1);
        } else {
            results[i] = key.encrypt_as(rng, format, msg).into();
        }
    }
    let jobs = &jobs[..len];

    // A1 to A5, and A7, on the guess that each item keeps its first k.
    let draws: [_; BATCH] = array::from_fn(|j| (j < len).then(|| secret::draw_ephemeral(rng))?);
    let k = Zeroizing::new(gather(&draws, |k| {
        k.as_ref().map_or(Scalar::ZERO, |k| ***k)
    }));
    let c1 = &mut [AffinePoint::IDENTITY; BATCH][..len];
    Backend::detect().mul_base_many(&k[..len], c1);
    let shared = Shared::new(gather(jobs, |((key, _), _)| key.point), &k[..len]);
    let total = total_len(jobs.iter().map(|((_, msg), _)| *msg));
    let in_lanes = gather(jobs, |&((_, msg), _)| {
        fills_lanes(msg, total).then_some(msg)
    });
    let c3 = shared.c3(&in_lanes.map(Option::unwrap_or_default)[..len]);

    // Once an item draws twice, those after it get other values of k than the lanes assumed. They
    // then take the single call, which reads the rest of the draws before it reads `rng`.
    let mut unused = draws[..len].iter();
    for (j, &((key, msg), i)) in jobs.iter().enumerate() {
        let guessed_right = unused.len() == len - j
            && draws[j].is_some()
            // Public: a rejected k is never used, and that t is not all zero is known anyway.
            && !reveal(head_is_zero(&shared.heads[j], msg.len() as u64));
        let result = if guessed_right && in_lanes[j].is_some() {
            unused.next();
            // Public: C1 is sent in the clear.
            format.assemble_vec(&declassify(c1[j]), msg.len(), |c2| {
                c2.copy_from_slice(msg);
                shared.mask(j, c2);
                c3[j]
            })
        } else {
            let draw = || match unused.next() {
                Some(k) => k.clone(),
                None => secret::draw_ephemeral(rng),
            };
            key.encrypt_drawing(draw, format, msg)
        };
        results[i] = result.into();
    }
}

fn decrypt_batch(format: Format, items: &[(&DecryptingKey, &[u8])], results: &mut [Outcome]) {
    let total = total_len(items.iter().map(|(_, ciphertext)| *ciphertext));
    let (mut c1, mut d) = (
        [AffinePoint::IDENTITY; BATCH],
        Zeroizing::new([Scalar::ZERO; BATCH]),
    );
    let (mut jobs, mut len) = ([(&[][..], &[][..], 0); BATCH], 0);
    for (i, &(key, ciphertext)) in items.iter().enumerate() {
        // B1 and B2. The single call also says what is wrong with an item that fails them.
        let parts = fills_lanes(ciphertext, total).then(|| format.parse(ciphertext));
        match (parts, key.checked_scalar()) {
            (Some(Ok(parts)), Ok(scalar))
                if Session::<KeyStream>::check_len(parts.c2.len() as u64).is_ok() =>
            {
                (c1[len], d[len], jobs[len]) = (parts.c1, **scalar, (parts.c2, parts.c3, i));
                len += 1;
            }
            _ => results[i] = key.decrypt_as(format, ciphertext).into(),
        }
    }

    // B3 to B7.
    let shared = Shared::new(c1, &d[..len]);
    let mut messages = gather(&jobs[..len], |(c2, _, _)| c2.to_vec());
    for (j, msg) in messages[..len].iter_mut().enumerate() {
        shared.mask(j, msg);
    }
    let u = shared.c3(&messages.each_ref().map(Vec::as_slice)[..len]);
    for (j, &(c2, c3, i)) in jobs[..len].iter().enumerate() {
        let msg = Outcome(Ok(mem::take(&mut messages[j])));
        results[i] = match verdict(&u[j], c3, head_is_zero(&shared.heads[j], c2.len() as u64)) {
            Ok(()) => msg,
            Err(error) => Err(error).into(),
        };
    }
}

fn total_len<'a>(messages: impl Iterator<Item = &'a [u8]>) -> usize {
    messages.map(<[u8]>::len).fold(0, usize::saturating_add)
}

/// False for a long message that would have SM3's lanes to itself. The single call is faster for it.
fn fills_lanes(msg: &[u8], total: usize) -> bool {
    msg.len() < 64 << 10 || msg.len() <= total / 4
}

/// What [`Session`] holds for one message, for a batch of them.
struct Shared {
    /// x2 ‖ y2.
    z: [[u8; 64]; BATCH],
    /// The start of t.
    heads: [[u8; HEAD_LEN]; BATCH],
}

impl Shared {
    /// For (x2, y2) = `[scalars[i]]points[i]`.
    fn new(points: [AffinePoint; BATCH], scalars: &[Scalar]) -> Self {
        let (mut points, len) = (Zeroizing::new(points), scalars.len());
        Backend::detect().mul_many(&mut points[..len], scalars);
        let mut shared = Self {
            z: [[0; 64]; BATCH],
            heads: [[0; HEAD_LEN]; BATCH],
        };
        for (z, point) in shared.z.iter_mut().zip(&points[..len]) {
            *z = coordinates(point);
        }
        let first_counter = 1_u32.to_be_bytes();
        let inputs = shared.z.each_ref().map(|z| [&z[..], &first_counter]);
        hash_many_parts(&inputs[..len], &mut shared.heads[..len]);
        shared
    }

    /// XORs message i's t into `data`, whose length has passed [`Session::check_len`].
    fn mask(&self, i: usize, data: &mut [u8]) {
        let masked = xor(data, &self.heads[i]);
        if masked < data.len() {
            let mut stream = KeyStream::new(&self.z[i]);
            stream.seek(HEAD_LEN as u64);
            stream.apply_keystream(&mut data[masked..]);
        }
    }

    /// SM3(x2 ‖ M ‖ y2) for each message.
    fn c3(&self, messages: &[&[u8]]) -> Zeroizing<[[u8; C3_LEN]; BATCH]> {
        let mut inputs = [[&[][..]; 3]; BATCH];
        for ((input, z), msg) in inputs.iter_mut().zip(&self.z).zip(messages) {
            *input = [&z[..32], msg, &z[32..]];
        }
        let mut c3 = Zeroizing::new([[0; C3_LEN]; BATCH]);
        hash_many_parts(&inputs[..messages.len()], &mut c3[..messages.len()]);
        c3
    }
}

impl Drop for Shared {
    fn drop(&mut self) {
        wipe(self.z.as_flattened_mut());
        wipe(self.heads.as_flattened_mut());
    }
}
