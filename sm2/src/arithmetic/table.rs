//! Tables of odd multiples of a point, in affine coordinates.

use crate::curve::{Affine, Chord, Fe, FieldOps, Jacobian};
use sm_low::int::limbs;

/// The bits of a scalar that one row of a comb covers.
pub(crate) const COMB_WIDTH: usize = 6;

/// Row i of the comb of P holds 1, 3, 5, … 63 times 2⁶ⁱ·P.
pub(crate) type Row = [Affine; 1 << (COMB_WIDTH - 1)];

/// The rows that cover a whole scalar.
#[cfg(any(feature = "alloc", feature = "precomputed-tables"))]
pub(crate) const COMB_ROWS: usize = 256_usize.div_ceil(COMB_WIDTH);

/// Starts a table on a cache line, so that each point fills exactly one.
#[repr(align(64))]
pub(crate) struct Aligned<T>(pub(crate) T);

const GENERATOR_ROWS: usize = {
    #[cfg(feature = "precomputed-tables")]
    let rows = COMB_ROWS;
    #[cfg(not(feature = "precomputed-tables"))]
    let rows = 1;
    rows
};

/// The comb of G (86 KiB), or its first row alone (2 KiB) without `precomputed-tables`.
///
/// The file holds each x and y as 32 big-endian bytes in Montgomery form. A test recomputes it.
pub(crate) static GENERATOR: Aligned<[Row; GENERATOR_ROWS]> = {
    let (coordinates, _) = include_bytes!("generator.bin").as_chunks();
    let mut rows = [[Affine::ZERO; _]; _];
    let points: &mut [Affine] = rows.as_flattened_mut();
    let mut i = 0;
    while i < points.len() {
        points[i].x = Fe(limbs::from_be_bytes(&coordinates[2 * i]));
        points[i].y = Fe(limbs::from_be_bytes(&coordinates[2 * i + 1]));
        i += 1;
    }
    Aligned(rows)
};

/// P, 3P, 5P and so on, with one inversion. For the identity, every entry is (0, 0).
///
/// Each addition of 2P also brings 2P to the z of the sum (Meloni's co-Z addition), so the next one
/// needs no rescaling. The group's order is a large prime, so no two operands share their x.
pub(crate) fn odd_multiples<const N: usize>(f: impl FieldOps, point: &Jacobian) -> [Affine; N] {
    let mut double = *point;
    double.double(f);
    let (mut step, mut z) = (double.numerators(), double.z);

    // Doubling multiplies z by y. The z of entry i is that of entry i − 1 times `ratios[i]`.
    let mut table = [point.numerators().scale(f, &point.y); N];
    let mut ratios = [Fe::ONE; N];
    for i in 1..N {
        let last = &table[i - 1];
        let chord = Chord::new(f, [&step.x, &step.y], [&last.x, &last.y]);
        z = f.mul(&z, &chord.h);
        (table[i], step, ratios[i]) = (chord.sum, chord.first, chord.h);
    }

    let mut inverse = f.invert(&z);
    for (entry, ratio) in table.iter_mut().zip(&ratios).rev() {
        *entry = entry.scale(f, &inverse);
        inverse = f.mul(ratio, &inverse);
    }
    table
}
