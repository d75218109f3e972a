//! Table lookups that read every entry, and choose among them in registers.

use super::{
    field::Reduced,
    points::{load, to_vector},
    vector::{LANES, Vector, Zmm},
};
use crate::curve::{Affine, Fe, Row};

/// The masks for bits 0 to 4 of each lane's index, which is enough for the longest table.
#[inline(always)]
fn masks_of(indices: Vector) -> [Vector; 5] {
    let mut masks = [indices; 5];
    for (bit, mask) in (0..).zip(&mut masks) {
        *mask = indices.mask_of_bit(bit);
    }
    masks
}

/// Halves the candidates once for each bit of the index.
#[inline(always)]
fn choose<const N: usize>(masks: &[Vector; 5], mut candidates: [Vector; N]) -> Vector {
    const { assert!(N.is_power_of_two()) };
    for (bit, mask) in masks[..N.ilog2() as usize].iter().enumerate() {
        for i in 0..N >> (bit + 1) {
            candidates[i] = mask.select(candidates[2 * i + 1], candidates[2 * i]);
        }
    }
    candidates[0]
}

/// `table[index]`, with a whole entry in each vector.
#[inline(always)]
pub(super) fn scan<const N: usize>(f: Zmm, table: &[Affine; N], index: u32) -> Affine {
    f.run(
        #[inline(always)]
        move || {
            let mut entries = [f.splat(0); N];
            for (i, entry) in entries.iter_mut().enumerate() {
                *entry = to_vector(f, &table[i]);
            }
            let [x0, x1, x2, x3, y0, y1, y2, y3] =
                choose(&masks_of(f.splat(index.into())), entries).words();
            Affine {
                x: Fe([x0, x1, x2, x3]),
                y: Fe([y0, y1, y2, y3]),
            }
        },
    )
}

/// For each lane, the entry of its own table that its index names.
#[inline(always)]
pub(super) fn lookup_own<const LEN: usize>(
    f: Zmm,
    tables: &[Affine<Reduced>; LEN],
    indices: &[u64; LANES],
) -> Affine<Reduced> {
    let masks = masks_of(f.vector(*indices));
    let mut found = tables[0];
    for limb in 0..5 {
        let (mut x, mut y) = ([f.splat(0); LEN], [f.splat(0); LEN]);
        for (i, entry) in tables.iter().enumerate() {
            (x[i], y[i]) = (entry.x.0[limb], entry.y.0[limb]);
        }
        (found.x.0[limb], found.y.0[limb]) = (choose(&masks, x), choose(&masks, y));
    }
    found
}

/// A row of a comb with entry i in lane i mod 8, so that a permutation can pick any for any lane.
pub(crate) struct Columns([Affine<Reduced>; 4]);

impl Columns {
    pub(super) fn new(f: Zmm, row: &Row) -> Self {
        let (quarters, _) = row.as_chunks();
        Self([0, 1, 2, 3].map(|i| load(f, &quarters[i])))
    }

    #[inline(always)]
    pub(super) fn lookup(&self, f: Zmm, indices: &[u64; LANES]) -> Affine<Reduced> {
        let indices = f.vector(*indices);
        let upper = indices.mask_of_bit(4);
        let [a, b, c, d] = &self.0;
        let mut found = *a;
        for i in 0..5 {
            let x = [
                indices.pick(a.x.0[i], b.x.0[i]),
                indices.pick(c.x.0[i], d.x.0[i]),
            ];
            let y = [
                indices.pick(a.y.0[i], b.y.0[i]),
                indices.pick(c.y.0[i], d.y.0[i]),
            ];
            (found.x.0[i], found.y.0[i]) = (upper.select(x[1], x[0]), upper.select(y[1], y[0]));
        }
        found
    }
}
