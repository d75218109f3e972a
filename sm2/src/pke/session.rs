//! The algorithm itself (GB/T 32918.4 §6.1 and §7.1), for every format and for streams.

use super::{
    Error,
    kdf::{Kdf, xor},
};
use crate::{
    AffinePoint, Backend, NonZeroScalar,
    secret::{self, MAX_DRAWS, reveal},
};
use elliptic_curve::{
    point::AffineCoordinates,
    subtle::{Choice, ConstantTimeEq},
    zeroize::{Zeroize, Zeroizing},
};
use shangmi_sm3::{Digest, digest::Output};

/// How much of t the all-zero check reads. To look further could change the verdict only if a
/// hash began with 256 zero bits.
pub(super) const HEAD_LEN: usize = 32;

/// Long messages are copied, masked and hashed in pieces that stay in the L1 cache meanwhile.
const CHUNK_LEN: usize = 8192;

/// One message under the shared point (x2, y2).
pub(super) struct Session<K: Kdf> {
    /// The start of t.
    head: Zeroizing<[u8; HEAD_LEN]>,
    /// The rest of t.
    kdf: K,
    /// Hash(x2 ‖ M), so far.
    hash: K::Hash,
    y2: Zeroizing<[u8; 32]>,
    /// The length of M, so far.
    len: u64,
}

/// x2 ‖ y2 for (x2, y2) = `[scalar]point`, which in a group of prime order is the identity only
/// if `point` is.
pub(super) fn shared_point(point: &AffinePoint, scalar: &NonZeroScalar) -> Zeroizing<[u8; 64]> {
    let product = Zeroizing::new(Backend::detect().mul_affine(point, scalar));
    Zeroizing::new(coordinates(&product))
}

pub(super) fn coordinates(point: &AffinePoint) -> [u8; 64] {
    point.x().concat(point.y()).0
}

/// Whether the first `len` bytes of t, which starts with `head`, are all zero. None count as zero.
pub(super) fn head_is_zero(head: &[u8; HEAD_LEN], len: u64) -> Choice {
    let bits = head[..head_part(len)].iter().fold(0, |or, t| or | t);
    bits.ct_eq(&0)
}

/// The checks of B4 and B6, as one verdict.
pub(super) fn verdict(u: &[u8], c3: &[u8], t_is_zero: Choice) -> Result<(), Error> {
    // Public: the caller learns whether decryption worked.
    let valid = reveal(u.ct_eq(c3) & !t_is_zero);
    valid.then_some(()).ok_or(Error::Decryption)
}

impl<K: Kdf> Session<K> {
    pub(super) fn new(z: &[u8; 64]) -> Self {
        let mut session = Self {
            head: Zeroizing::default(),
            kdf: K::new(z),
            hash: K::Hash::new_with_prefix(&z[..32]),
            y2: Zeroizing::default(),
            len: 0,
        };
        session.kdf.apply(&mut *session.head);
        session.y2.copy_from_slice(&z[32..]);
        session
    }

    /// A1 to A5: gives C1 and the session for a message of `len` bytes, or for a stream that has
    /// reached `len` ≥ [`HEAD_LEN`]. `draw` gives each k, or `None` if the random source is broken.
    pub(super) fn start(
        mut draw: impl FnMut() -> Option<Zeroizing<NonZeroScalar>>,
        recipient: &AffinePoint,
        len: u64,
    ) -> Result<(AffinePoint, Self), Error> {
        Self::check_len(len)?;
        if recipient.is_identity().into() {
            return Err(Error::InvalidKey);
        }
        for _ in 0..MAX_DRAWS {
            let k = draw().ok_or(Error::Rng)?;
            let session = Self::new(&shared_point(recipient, &k));
            // Public: a rejected k is never used, and that t is not all zero is known anyway.
            if !reveal(head_is_zero(&session.head, len)) {
                return Ok((secret::public_point(&k), session));
            }
        }
        Err(Error::Rng)
    }

    /// Refuses a whole message of `len` bytes if SM2 cannot encrypt it.
    pub(super) fn check_len(len: u64) -> Result<(), Error> {
        match len {
            0 => Err(Error::EmptyMessage),
            _ if len > K::max_len() => Err(Error::MessageTooLong),
            _ => Ok(()),
        }
    }

    /// Refuses `more` bytes if t would run out.
    pub(super) fn check_room(&self, more: usize) -> Result<(), Error> {
        let fits = more as u64 <= K::max_len() - self.len;
        fits.then_some(()).ok_or(Error::MessageTooLong)
    }

    /// A6, and the middle of A7. `c2` is as long as `msg`, and there is room for it.
    pub(super) fn encrypt(&mut self, mut msg: &[u8], mut c2: &mut [u8]) {
        while !msg.is_empty() {
            let len = self.piece_len(msg.len());
            let (input, output);
            ((input, msg), (output, c2)) = (msg.split_at(len), c2.split_at_mut(len));
            self.mask(input, output, input);
        }
    }

    /// B5, and the middle of B6. `msg` is as long as `c2`, and there is room for it.
    pub(super) fn decrypt(&mut self, mut c2: &[u8], mut msg: &mut [u8]) {
        // A piece can be hashed only once it is unmasked, so the hash runs one piece behind.
        let mut unhashed: &[u8] = &[];
        while !c2.is_empty() {
            let len = self.piece_len(c2.len());
            let (input, output);
            ((input, c2), (output, msg)) = (c2.split_at(len), msg.split_at_mut(len));
            self.mask(input, output, unhashed);
            unhashed = output;
        }
        Digest::update(&mut self.hash, unhashed);
    }

    /// The end of A7: C3 = Hash(x2 ‖ M ‖ y2).
    /// It ends the session, but borrows it, since a move would leave a copy that is not wiped.
    pub(super) fn c3(&mut self) -> Output<K::Hash> {
        Digest::update(&mut self.hash, &self.y2[..]);
        self.hash.finalize_reset()
    }

    /// B4 and B6, for the message so far.
    pub(super) fn verify(&mut self, c3: &[u8]) -> Result<(), Error> {
        let mut u = self.c3();
        let result = verdict(&u, c3, head_is_zero(&self.head, self.len));
        u.as_mut_slice().zeroize();
        result
    }

    /// B4 to B7 for a whole message. On failure, `out` holds no plaintext.
    pub(super) fn open<'o>(
        z: &[u8; 64],
        c2: &[u8],
        c3: &[u8],
        out: &'o mut [u8],
    ) -> Result<&'o [u8], Error> {
        let msg = out.get_mut(..c2.len()).ok_or(Error::BufferTooSmall)?;
        let mut session = Self::new(z);
        session.check_room(c2.len())?;
        session.decrypt(c2, msg);
        session.verify(c3).inspect_err(|_| msg.zeroize())?;
        Ok(msg)
    }

    /// How many of the `left` bytes to take next. Since x2 comes before M, and the counter starts
    /// at 1, a piece that ends 32 bytes short of a multiple of 512 ends both a block of the hash
    /// and a batch of the KDF's lanes.
    fn piece_len(&self, left: usize) -> usize {
        match left {
            ..=CHUNK_LEN => left,
            _ => CHUNK_LEN - ((self.len + 32) % 512) as usize,
        }
    }

    /// Masks `input` into `output`, in the shadow of hashing `plaintext`.
    fn mask(&mut self, input: &[u8], output: &mut [u8], plaintext: &[u8]) {
        output.copy_from_slice(input);
        let masked = xor(output, &self.head[head_part(self.len)..]);
        let rest = &mut output[masked..];
        self.kdf.apply_and_hash(rest, &mut self.hash, plaintext);
        self.len += input.len() as u64;
    }
}

/// How many of the first `len` bytes of t lie in the head.
fn head_part(len: u64) -> usize {
    len.min(HEAD_LEN as u64) as usize
}

#[cfg(test)]
mod tests {
    use super::*;
    use sm_kdf::{KeyStream, cipher::StreamCipherSeek};

    #[test]
    fn the_last_byte_of_the_key_stream_is_usable_and_no_more() {
        let limit = 32 * ((1 << 32) - 1);
        assert_eq!(Session::<KeyStream>::check_len(limit), Ok(()));
        let refusal = Err(Error::MessageTooLong);
        assert_eq!(Session::<KeyStream>::check_len(limit + 1), refusal);

        let (z, mut tail) = ([7; 64], [0; 32]);
        let mut session = Session::<KeyStream>::new(&z);
        session.len = limit - 32;
        session.kdf.seek(limit - 32);
        assert_eq!(session.check_room(33), refusal);
        assert_eq!(session.check_room(32), Ok(()));
        session.encrypt(&[0; 32], &mut tail);
        let last_block = rustcrypto_sm3::Sm3::new_with_prefix(z).chain_update([0xff; 4]);
        assert_eq!(tail, last_block.finalize().0);
        assert_eq!(session.check_room(1), refusal);
    }
}
