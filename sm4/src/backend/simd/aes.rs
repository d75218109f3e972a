//! The S-box through a round of AES, with the maps around it as look-ups by nibble.

use super::{Extension, ROTATE_24, Simd, Vector, sliced::Sbox};
use crate::backend::algebra::{AES_AFFINE, AES_DOUBLE, Affine, aes_basis};

/// The steps of an AES round, in each lane and with no round key.
pub(in crate::backend) trait AesRound: Extension {
    /// ShiftRows and SubBytes.
    fn last_round(self, v: Vector<Self>) -> Vector<Self>;
    /// ShiftRows, SubBytes and MixColumns.
    fn full_round(self, v: Vector<Self>) -> Vector<Self>;
}

type Tables = [[u8; 16]; 2];

/// Makes a map of the inverse into a map of SubBytes' output.
const fn after_sub_bytes(map: Affine) -> Affine {
    AES_AFFINE.inverse().then(map)
}

const ENTER: Tables = aes_basis::ENTER.nibble_tables();
const LEAVE: Tables = aes_basis::LEAVE.nibble_tables();
const OUTPUT: Tables = after_sub_bytes(aes_basis::OUTPUT).nibble_tables();
const M0: Tables = after_sub_bytes(aes_basis::M0).nibble_tables();
const M1: Tables = after_sub_bytes(aes_basis::M1).nibble_tables();
const M3: Tables = after_sub_bytes(aes_basis::M3).nibble_tables();

/// N(b) = M0(b) ^ M1(2b). MixColumns gives 2b ^ b <<< 8 ^ b <<< 16 ^ 3b <<< 24, so M1 of that is
/// all of L except N(b) ^ N(b) <<< 24.
const N: Tables = after_sub_bytes(aes_basis::M0)
    .plus(AES_DOUBLE.then(after_sub_bytes(aes_basis::M1)))
    .nibble_tables();

const UNSHIFT_ROWS: [u8; 16] = [0, 13, 10, 7, 4, 1, 14, 11, 8, 5, 2, 15, 12, 9, 6, 3];

/// The two halves of an affine map of the bytes whose nibbles are given.
#[inline(always)]
fn halves<S: Simd>(s: S, tables: &Tables, [low, high]: [S::Vector; 2]) -> [S::Vector; 2] {
    [
        s.lookup(s.splat128(&tables[0]), low),
        s.lookup(s.splat128(&tables[1]), high),
    ]
}

#[inline(always)]
fn map<S: Simd>(s: S, tables: &Tables, nibbles: [S::Vector; 2]) -> S::Vector {
    let [low, high] = halves(s, tables, nibbles);
    s.xor(low, high)
}

impl<A: AesRound> Sbox for A {
    const KEY_OFFSET: u8 = aes_basis::KEY_OFFSET;

    #[inline(always)]
    fn enter(self, v: Vector<A>) -> Vector<A> {
        map(self.simd(), &ENTER, self.simd().nibbles(v))
    }

    #[inline(always)]
    fn leave(self, v: Vector<A>) -> Vector<A> {
        map(self.simd(), &LEAVE, self.simd().nibbles(v))
    }

    #[inline(always)]
    fn mix(self, input: Vector<A>) -> [Vector<A>; 3] {
        let s = self.simd();
        let nibbles = s.nibbles(self.last_round(s.shuffle(input, &UNSHIFT_ROWS)));
        [
            map(s, &M0, nibbles),
            map(s, &M1, nibbles),
            map(s, &M3, nibbles),
        ]
    }

    // ShiftRows does nothing when the four columns are equal.
    #[inline(always)]
    fn substitute_splat(self, input: Vector<A>) -> Vector<A> {
        map(
            self.simd(),
            &OUTPUT,
            self.simd().nibbles(self.last_round(input)),
        )
    }

    #[inline(always)]
    fn round_splat(self, input: Vector<A>, sum: Vector<A>) -> Vector<A> {
        let s = self.simd();
        let (plain, mixed) = (self.last_round(input), self.full_round(input));
        let (plain, mixed) = (s.nibbles(plain), s.nibbles(mixed));
        let [low, high] = halves(s, &M1, mixed);
        let n = s.pin(map(s, &N, plain));
        let mixed = s.pin(s.xor(s.pin(s.xor(sum, low)), high));
        s.xor(s.pin(s.xor(mixed, n)), s.shuffle(n, &ROTATE_24))
    }
}
