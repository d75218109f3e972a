//! SM2 authenticated key exchange (GB/T 32918.3).
//!
//! Each side has a long-term key and knows the other's. Three messages give them a fresh shared
//! key of any length, and prove to each that the other has it:
//!
//! ```
//! use shangmi_sm2::{
//!     SecretKey,
//!     elliptic_curve::{Generate, common::getrandom::SysRng},
//!     exchange::{Initiator, Party, Peer, Responder},
//! };
//!
//! let (alice_key, bob_key) = (SecretKey::generate(), SecretKey::generate());
//! let (alice, to_bob) = (Party::new("alice", &alice_key)?, Peer::new("bob", &bob_key.public_key())?);
//! let (bob, to_alice) = (Party::new("bob", &bob_key)?, Peer::new("alice", &alice_key.public_key())?);
//! let (mut key_a, mut key_b) = ([0; 16], [0; 16]);
//!
//! let (initiator, r_a) = Initiator::start(&mut SysRng, &alice, &to_bob)?;
//! // Alice sends R_A.
//! let (responder, r_b, s_b) = Responder::respond(&mut SysRng, &bob, &to_alice, &r_a)?;
//! // Bob sends R_B and S_B.
//! let s_a = initiator.finish(&r_b, &s_b, &mut key_a)?;
//! // Alice sends S_A.
//! responder.finish(&s_a, &mut key_b)?;
//! assert_eq!(key_a, key_b);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! The hashes S_B and S_A are optional in the standard: with a peer that omits them, use
//! `finish_unconfirmed`. Finishing consumes the state, so no ephemeral key is used twice. The
//! ephemeral keys are only as good as the random source.

use crate::{
    AffinePoint, Backend, FieldBytes, NonZeroScalar, PublicKey, Scalar, SecretKey,
    secret::{self, reveal},
    stack,
    za::{ID_TOO_LONG, za},
};
use core::fmt;
use elliptic_curve::{
    Group,
    ops::Reduce,
    point::AffineCoordinates,
    rand_core::TryCryptoRng,
    subtle::ConstantTimeEq,
    zeroize::{ZeroizeOnDrop, Zeroizing},
};
use shangmi_sm3::{Digest, Sm3};
use sm_low::declassify;

/// Why a key exchange could not be set up or finished.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
#[non_exhaustive]
pub enum Error {
    /// The ID is longer than 8,191 bytes.
    IdTooLong,
    /// A private key is 0, or a public or ephemeral key is the identity.
    InvalidKey,
    /// The random source failed, or kept giving numbers that are out of range.
    Rng,
    /// The peer's hash is wrong, or its points give no shared secret.
    Authentication,
    /// More than 32·(2³²−1) bytes of key were asked for.
    KeyTooLong,
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::IdTooLong => ID_TOO_LONG,
            Self::InvalidKey => "a private key is zero or a public key is the identity",
            Self::Rng => "the random number generator failed or is stuck",
            Self::Authentication => "the peer failed authentication",
            Self::KeyTooLong => "the key asked for is longer than the KDF can give",
        })
    }
}

impl core::error::Error for Error {}

/// This side's ID and long-term private key, for any number of exchanges. It is wiped on drop.
#[derive(Clone)]
pub struct Party {
    d: Zeroizing<NonZeroScalar>,
    z: [u8; 32],
}

impl Party {
    /// Binds `secret_key` to `id`, which is text or bytes.
    ///
    /// # Errors
    ///
    /// If the ID is longer than 8,191 bytes, or the key is 0.
    pub fn new(id: impl AsRef<[u8]>, secret_key: &SecretKey) -> Result<Self, Error> {
        stack::wiped(|| {
            let d = secret::scalar_of(secret_key).ok_or(Error::InvalidKey)?;
            let z = za(id.as_ref(), &secret::public_point(&d)).ok_or(Error::IdTooLong)?;
            Ok(Self { d, z })
        })
    }
}

/// The other side's ID and long-term public key, for any number of exchanges.
#[derive(Clone, Debug)]
pub struct Peer {
    point: AffinePoint,
    z: [u8; 32],
}

impl Peer {
    /// Binds `public_key` to `id`, which is text or bytes.
    ///
    /// # Errors
    ///
    /// If the ID is longer than 8,191 bytes, or the key is the identity.
    pub fn new(id: impl AsRef<[u8]>, public_key: &PublicKey) -> Result<Self, Error> {
        let point = point_of(public_key)?;
        let z = za(id.as_ref(), &point).ok_or(Error::IdTooLong)?;
        Ok(Self { point, z })
    }
}

/// User A, between sending R_A and hearing back. It is wiped on drop.
pub struct Initiator(Side);

impl Initiator {
    /// Starts an exchange (A1 to A4), and gives R_A to send to the peer.
    ///
    /// # Errors
    ///
    /// If `rng` fails or is stuck.
    pub fn start<R: TryCryptoRng + ?Sized>(
        rng: &mut R,
        party: &Party,
        peer: &Peer,
    ) -> Result<(Self, PublicKey), Error> {
        stack::wiped(|| {
            let side = Side::new(rng, party, peer)?;
            let r_a = side.ephemeral;
            Ok((Self(side), r_a))
        })
    }

    /// Replaces the peer. R_A does not depend on it, so where B's key comes only with B's answer,
    /// as in TLCP, start with any stand-in and name the real one here.
    pub fn set_peer(&mut self, peer: &Peer) {
        self.0.peer = peer.clone();
    }

    /// Checks the peer's answer (A5 to A10), fills `key_out`, and gives S_A to send to the peer.
    ///
    /// # Errors
    ///
    /// If `r_b` is unusable or `s_b` is wrong. Nothing is then written to `key_out`.
    pub fn finish(
        self,
        r_b: &PublicKey,
        s_b: &[u8],
        key_out: &mut [u8],
    ) -> Result<[u8; 32], Error> {
        stack::wiped_after_kdf(key_out.len(), || {
            let agreement = self.0.agree(Role::Initiator, r_b)?;
            let transcript = agreement.transcript();
            check(&agreement.confirmation(Role::Responder, &transcript), s_b)?;
            agreement.derive(key_out)?;
            // Public: S_A is sent in the clear.
            Ok(declassify(
                *agreement.confirmation(Role::Initiator, &transcript),
            ))
        })
    }

    /// Fills `key_out` without confirmation. An impostor cannot compute the key, but nothing
    /// shows that the real peer has it until the peer uses it.
    ///
    /// # Errors
    ///
    /// If `r_b` is unusable. Nothing is then written to `key_out`.
    pub fn finish_unconfirmed(self, r_b: &PublicKey, key_out: &mut [u8]) -> Result<(), Error> {
        stack::wiped_after_kdf(key_out.len(), || {
            self.0.agree(Role::Initiator, r_b)?.derive(key_out)
        })
    }
}

/// User B, between sending R_B and hearing back. It is wiped on drop.
pub struct Responder {
    agreement: Agreement,
    expected_s_a: Zeroizing<[u8; 32]>,
}

impl Responder {
    /// Answers `r_a` (B1 to B9), and gives R_B and S_B to send to the peer.
    ///
    /// # Errors
    ///
    /// If `rng` fails or is stuck, or `r_a` is unusable.
    pub fn respond<R: TryCryptoRng + ?Sized>(
        rng: &mut R,
        party: &Party,
        peer: &Peer,
        r_a: &PublicKey,
    ) -> Result<(Self, PublicKey, [u8; 32]), Error> {
        stack::wiped(|| {
            let side = Side::new(rng, party, peer)?;
            let agreement = side.agree(Role::Responder, r_a)?;
            let transcript = agreement.transcript();
            // Public: S_B is sent in the clear.
            let s_b = declassify(*agreement.confirmation(Role::Responder, &transcript));
            let responder = Self {
                expected_s_a: agreement.confirmation(Role::Initiator, &transcript),
                agreement,
            };
            Ok((responder, side.ephemeral, s_b))
        })
    }

    /// Checks the peer's hash (B10) and fills `key_out`.
    ///
    /// # Errors
    ///
    /// If `s_a` is wrong. Nothing is then written to `key_out`.
    pub fn finish(self, s_a: &[u8], key_out: &mut [u8]) -> Result<(), Error> {
        check(&self.expected_s_a, s_a)?;
        stack::wiped_after_kdf(key_out.len(), || self.agreement.derive(key_out))
    }

    /// Fills `key_out` without confirmation: see [`Initiator::finish_unconfirmed`].
    ///
    /// # Errors
    ///
    /// If `key_out` is longer than the KDF can fill.
    pub fn finish_unconfirmed(self, key_out: &mut [u8]) -> Result<(), Error> {
        stack::wiped_after_kdf(key_out.len(), || self.agreement.derive(key_out))
    }
}

/// The two sides, numbered by the byte that starts the hash which each one sends.
#[derive(Clone, Copy)]
enum Role {
    Initiator = 0x03,
    Responder = 0x02,
}

/// One side once it has its ephemeral key.
struct Side {
    /// t = d + x̄·r.
    t: Zeroizing<Scalar>,
    /// R = `[r]G`.
    ephemeral: PublicKey,
    z: [u8; 32],
    peer: Peer,
}

impl Side {
    fn new<R: TryCryptoRng + ?Sized>(
        rng: &mut R,
        party: &Party,
        peer: &Peer,
    ) -> Result<Self, Error> {
        let r = secret::draw_ephemeral(rng).ok_or(Error::Rng)?;
        let point = secret::public_point(&r);
        Ok(Self {
            t: Zeroizing::new(**party.d + x_bar(&point) * **r),
            ephemeral: PublicKey::from_affine(point).map_err(|_| Error::Rng)?,
            z: party.z,
            peer: peer.clone(),
        })
    }

    /// Computes the shared point `[t](P + [x̄]R)` from the peer's P and R. The cofactor is 1.
    fn agree(&self, role: Role, theirs: &PublicKey) -> Result<Agreement, Error> {
        let (backend, ours, theirs) = (
            Backend::detect(),
            *self.ephemeral.as_affine(),
            point_of(theirs)?,
        );
        let scaled = backend.mul_vartime(&theirs.into(), &x_bar(&theirs));
        let base = backend.add(&self.peer.point.into(), &scaled);
        let shared = Zeroizing::new(backend.mul(&base, &self.t));
        // Public: the exchange ends here, for all to see.
        if reveal(shared.is_identity()) {
            return Err(Error::Authentication);
        }
        let shared = Zeroizing::new(backend.to_affine(&shared));
        let ([z_a, z_b], ephemerals) = match role {
            Role::Initiator => ([self.z, self.peer.z], [ours, theirs]),
            Role::Responder => ([self.peer.z, self.z], [theirs, ours]),
        };
        Ok(Agreement {
            kdf_input: Zeroizing::new([shared.x().0, shared.y().0, z_a, z_b]),
            ephemerals,
        })
    }
}

/// What both sides know once they have the shared point (x, y).
struct Agreement {
    /// x ‖ y ‖ ZA ‖ ZB.
    kdf_input: Zeroizing<[[u8; 32]; 4]>,
    /// R_A and R_B.
    ephemerals: [AffinePoint; 2],
}

impl Agreement {
    /// SM3(x ‖ ZA ‖ ZB ‖ x1 ‖ y1 ‖ x2 ‖ y2).
    fn transcript(&self) -> Zeroizing<[u8; 32]> {
        let [x, _, z_a, z_b] = &*self.kdf_input;
        let [r_a, r_b] = &self.ephemerals;
        hash(&[x, z_a, z_b, &r_a.x(), &r_a.y(), &r_b.x(), &r_b.y()])
    }

    /// The hash that `sender` sends: SM3(02 or 03 ‖ y ‖ transcript).
    fn confirmation(&self, sender: Role, transcript: &[u8; 32]) -> Zeroizing<[u8; 32]> {
        hash(&[&[sender as u8], &self.kdf_input[1], transcript])
    }

    fn derive(&self, key_out: &mut [u8]) -> Result<(), Error> {
        sm_kdf::derive(self.kdf_input.as_flattened(), key_out).map_err(|_| Error::KeyTooLong)
    }
}

fn hash(parts: &[&[u8]]) -> Zeroizing<[u8; 32]> {
    let mut hash = Sm3::new();
    parts.iter().for_each(|part| hash.update(part));
    Zeroizing::new(hash.finalize().into())
}

fn check(expected: &[u8; 32], received: &[u8]) -> Result<(), Error> {
    // Public: the exchange goes on or ends, for all to see.
    let matches = reveal(expected[..].ct_eq(received));
    matches.then_some(()).ok_or(Error::Authentication)
}

/// x̄ = 2¹²⁷ + (x mod 2¹²⁷): the standard's w is 127 on this curve.
fn x_bar(point: &AffinePoint) -> Scalar {
    let mut x: FieldBytes = point.x();
    x[..16].fill(0);
    x[16] |= 0x80;
    Scalar::reduce(&x)
}

/// A `PublicKey` is always on the curve, but that of the private key 0 is the identity.
fn point_of(key: &PublicKey) -> Result<AffinePoint, Error> {
    let point = *key.as_affine();
    let is_identity = bool::from(point.is_identity());
    (!is_identity).then_some(point).ok_or(Error::InvalidKey)
}

impl ZeroizeOnDrop for Party {}
impl ZeroizeOnDrop for Initiator {}
impl ZeroizeOnDrop for Responder {}

impl fmt::Debug for Party {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Party").finish_non_exhaustive()
    }
}

impl fmt::Debug for Initiator {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Initiator").finish_non_exhaustive()
    }
}

impl fmt::Debug for Responder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Responder").finish_non_exhaustive()
    }
}
