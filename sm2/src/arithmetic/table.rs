//! Tables of odd multiples of a point, in affine coordinates.

use crate::curve::{Affine, Chord, Fe, Jacobian, Ring, Row};
use sm_low::int::limbs;

/// The rows that cover a whole scalar.
#[cfg(any(feature = "alloc", feature = "precomputed-tables"))]
pub(crate) const COMB_ROWS: usize = 256_usize.div_ceil(crate::curve::COMB_WIDTH);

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
/// The file holds each x and y as 32 big-endian bytes in Montgomery form. The test
/// `the_generator_table_holds_what_rustcrypto_computes` checks it, and writes it anew if
/// `SM_WRITE_GENERATOR` is set.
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
pub(crate) fn odd_multiples<R: Ring, const LEN: usize>(
    f: R,
    point: &Jacobian<R::Element>,
) -> [Affine<R::Element>; LEN] {
    let mut multiples = Multiples::blank(f);
    let z = multiples.fill(f, point);
    *multiples.normalize(f, f.invert(&z))
}

/// Odd multiples of a point on their way to affine coordinates, so that several tables can share
/// an inversion.
#[derive(Clone, Copy)]
pub(super) struct Multiples<E, const LEN: usize> {
    numerators: [Affine<E>; LEN],
    /// The z of entry i is that of entry i − 1 times `ratios[i]`.
    ratios: [E; LEN],
}

impl<E: Copy, const LEN: usize> Multiples<E, LEN> {
    #[inline(always)]
    pub(super) fn blank(f: impl Ring<Element = E>) -> Self {
        let one = f.one();
        Self {
            numerators: [Affine { x: one, y: one }; LEN],
            ratios: [one; LEN],
        }
    }

    /// Computes the multiples of `point`, and returns the z of the last.
    ///
    /// Each addition of 2P also brings 2P to the z of the sum (Meloni's co-Z addition), so the next
    /// one needs no rescaling. The group's order is a large prime, so no two operands share their x.
    pub(super) fn fill(&mut self, f: impl Ring<Element = E>, point: &Jacobian<E>) -> E {
        let mut double = *point;
        double.double(f);
        let (mut step, mut z) = (double.numerators(), double.z);
        // Doubling multiplies z by y.
        self.numerators[0] = point.numerators().scale(f, &point.y);
        f.enable(
            #[inline(always)]
            || {
                for i in 1..LEN {
                    let last = &self.numerators[i - 1];
                    let chord = Chord::new(f, [&step.x, &step.y], [last.x.into(), last.y.into()]);
                    z = f.mul(&z, &chord.h);
                    (step.x, step.y) = (f.reduce(chord.first.x), f.reduce(chord.first.y));
                    (self.numerators[i], self.ratios[i]) = (chord.sum, chord.h);
                }
            },
        );
        z
    }

    /// The table, given the inverse of what [`fill`](Self::fill) returned.
    pub(super) fn normalize(
        &mut self,
        f: impl Ring<Element = E>,
        mut inverse: E,
    ) -> &[Affine<E>; LEN] {
        for (entry, ratio) in self.numerators.iter_mut().zip(&self.ratios).rev() {
            *entry = entry.scale(f, &inverse);
            inverse = f.product(ratio, &inverse);
        }
        &self.numerators
    }
}
