//! The constants of SM4, derived at compile time from its definition.
//!
//! The S-box is an inversion in GF(2⁸) between two equal affine maps. All fields of that size are
//! isomorphic, so the inversion can be done in whichever is cheapest, and only the maps change.

// Which of the tools for SIMD constants are used depends on the architecture.
#![allow(dead_code)]

/// The system parameter FK (GB/T 32907, 7.3).
pub(crate) const FK: [u32; 4] = [0xa3b1_bac6, 0x56aa_3350, 0x677d_9197, 0xb270_22dc];

/// The fixed parameters CK (GB/T 32907, 7.3) as little-endian words.
pub(crate) static CK: [[u8; 4]; 32] = {
    let mut ck = [[0; 4]; 32];
    let mut i = 0;
    while i < 128 {
        ck[i / 4][3 - i % 4] = (7 * i) as u8;
        i += 1;
    }
    ck
};

/// Makes an array whose element `$i` is `$value`, in a constant.
macro_rules! table {
    ($length:expr, |$i:ident| $value:expr) => {{
        let mut table = [0; $length];
        let mut $i = 0;
        while $i < $length {
            table[$i] = $value;
            $i += 1;
        }
        table
    }};
}

/// Makes the [`Affine`] that equals an expression in one byte.
macro_rules! affine {
    (|$x:ident| $value:expr) => {{
        let $x = 0u8;
        let constant = $value;
        let columns = table!(8, |i| {
            let $x = 1u8 << i;
            constant ^ $value
        });
        Affine { columns, constant }
    }};
}

/// An affine map on the bits of a byte.
#[derive(Clone, Copy)]
pub(crate) struct Affine {
    /// The image of each bit under the linear part.
    pub(crate) columns: [u8; 8],
    pub(crate) constant: u8,
}

impl Affine {
    const fn apply(self, x: u8) -> u8 {
        let mut y = self.constant;
        let mut i = 0;
        while i < 8 {
            y ^= self.columns[i] * (x >> i & 1);
            i += 1;
        }
        y
    }

    /// This map, and then `next`.
    pub(crate) const fn then(self, next: Self) -> Self {
        affine!(|x| next.apply(self.apply(x)))
    }

    pub(crate) const fn plus(self, other: Self) -> Self {
        affine!(|x| self.apply(x) ^ other.apply(x))
    }

    /// The map of x that gives this map of x ^ `offset`.
    pub(crate) const fn offset(self, offset: u8) -> Self {
        affine!(|x| self.apply(x ^ offset))
    }

    pub(crate) const fn linear(self) -> Self {
        Self {
            constant: 0,
            ..self
        }
    }

    pub(crate) const fn inverse(self) -> Self {
        affine!(|y| {
            let mut x = 0;
            while self.apply(x) != y {
                x += 1;
            }
            x
        })
    }

    /// The linear part as GFNI takes it: byte 7 − i selects the inputs of output bit i.
    pub(crate) const fn matrix(self) -> u64 {
        let mut matrix = 0;
        let mut i = 0;
        while i < 64 {
            matrix |= ((self.columns[i % 8] >> (7 - i / 8) & 1) as u64) << i;
            i += 1;
        }
        matrix
    }

    /// Tables for the low and the high nibble, whose entries add up to the map.
    pub(crate) const fn nibble_tables(self) -> [[u8; 16]; 2] {
        [
            table!(16, |i| self.apply(i as u8)),
            table!(16, |i| self.linear().apply((i as u8) << 4)),
        ]
    }
}

/// A way to write GF(2⁸) in bytes.
#[derive(Clone, Copy)]
pub(crate) enum Field {
    /// Polynomials modulo x⁸ + x⁴ + x³ + x + 1.
    Aes,
    /// Three quadratic extensions in a row, each by a root of t² + t + c. The high half of an
    /// element is the coefficient of t, and c is 1, then 2, then [`TOWER_NU`].
    Tower,
}

pub(crate) const TOWER_NU: u8 = 8;

/// x⁸ + x⁷ + x⁶ + x⁵ + x⁴ + x² + 1, which defines the S-box's own field.
const SM4_POLYNOMIAL: u16 = 0x1f5;

/// The map on both sides of the inversion.
const SM4_AFFINE: Affine = affine!(|x| {
    x ^ x.rotate_left(1) ^ x.rotate_left(3) ^ x.rotate_left(6) ^ x.rotate_left(7) ^ 0xd3
});

/// The map that follows the inversion in the S-box of AES.
pub(crate) const AES_AFFINE: Affine = affine!(|x| {
    x ^ x.rotate_left(1) ^ x.rotate_left(2) ^ x.rotate_left(3) ^ x.rotate_left(4) ^ 0x63
});

/// Multiplication by x in the field of AES.
pub(crate) const AES_DOUBLE: Affine = affine!(|x| (x << 1) ^ ((x >> 7) * 0x1b));

impl Field {
    const fn mul(self, a: u8, b: u8) -> u8 {
        match self {
            Self::Aes if b == 0 => 0,
            Self::Aes => (a * (b & 1)) ^ self.mul((a << 1) ^ ((a >> 7) * 0x1b), b >> 1),
            Self::Tower => tower_mul(a, b, 4),
        }
    }

    /// The isomorphism from the S-box's field, which sends x to a root of its polynomial.
    const fn isomorphism(self) -> Affine {
        let mut root = 2;
        loop {
            let mut power = 1;
            let columns = table!(8, |i| {
                let current = power;
                power = self.mul(power, root);
                current
            });
            let map = Affine {
                columns,
                constant: 0,
            };
            if map.apply(SM4_POLYNOMIAL as u8) == power {
                return map;
            }
            root += 1;
        }
    }

    /// The map from the S-box's input to the element that is inverted.
    pub(crate) const fn before_inversion(self) -> Affine {
        SM4_AFFINE.then(self.isomorphism())
    }

    /// The map from the inverse to the S-box's output.
    pub(crate) const fn after_inversion(self) -> Affine {
        self.isomorphism().inverse().then(SM4_AFFINE)
    }
}

/// The product at the level of the tower whose elements have two halves of `half` bits.
const fn tower_mul(a: u8, b: u8, half: u32) -> u8 {
    let c = match half {
        0 => return a & b,
        4 => TOWER_NU,
        _ => half as u8,
    };
    let (a1, b1) = (a >> half, b >> half);
    let (a0, b0) = (a ^ (a1 << half), b ^ (b1 << half));
    let low = tower_mul(a0, b0, half / 2);
    let high = tower_mul(a1, b1, half / 2);
    let sums = tower_mul(a0 ^ a1, b0 ^ b1, half / 2);
    ((sums ^ low) << half) | (low ^ tower_mul(high, c, half / 2))
}

/// The AES basis: the state is kept as `ENTER` of itself, and the round keys also carry
/// `KEY_OFFSET`, so that their sum is ready to be inverted in the field of AES.
pub(crate) mod aes_basis {
    use super::{Affine, Field};

    const BEFORE: Affine = Field::Aes.before_inversion();
    pub(crate) const KEY_OFFSET: u8 = BEFORE.constant;
    pub(crate) const ENTER: Affine = BEFORE.linear();
    pub(crate) const LEAVE: Affine = ENTER.inverse();

    /// From the inverse to the S-box's output y, in the standard basis.
    pub(crate) const OUTPUT: Affine = Field::Aes.after_inversion();

    // L(y) = M0(y) ^ M1(y) <<< 8 ^ M1(y) <<< 16 ^ M3(y) <<< 24, where each M acts within bytes.
    // These start from the inverse and end in the AES basis.
    pub(crate) const M0: Affine = OUTPUT.then(affine!(|y| y ^ (y << 2))).then(ENTER);
    pub(crate) const M3: Affine = OUTPUT.then(affine!(|y| y ^ (y >> 6))).then(ENTER);
    pub(crate) const M1: Affine = M0.plus(M3);
}

/// The whole S-box, for look-ups that stay inside registers.
pub(crate) const fn sbox() -> [u8; 256] {
    // 3 generates the multiplicative group of the field of AES.
    let mut powers = [1; 256];
    let mut i = 1;
    while i < 256 {
        powers[i] = Field::Aes.mul(powers[i - 1], 3);
        i += 1;
    }
    let input = Field::Aes.before_inversion().inverse();
    let mut sbox = [aes_basis::OUTPUT.constant; 256];
    while i > 0 {
        i -= 1;
        sbox[input.apply(powers[i]) as usize] = aes_basis::OUTPUT.apply(powers[255 - i]);
    }
    sbox
}
