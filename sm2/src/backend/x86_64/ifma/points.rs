//! Points into and out of lanes, and the sum of a comb's terms.

use super::{
    field::Reduced,
    vector::{LANES, Vector, Zmm},
};
use crate::curve::{Affine, LANE_TERMS, Xyzz};

/// A point in one vector: the limbs of x, and then those of y.
#[inline(always)]
pub(super) fn to_vector(f: Zmm, point: &Affine) -> Vector {
    let ([x0, x1, x2, x3], [y0, y1, y2, y3]) = (point.x.0, point.y.0);
    f.vector([x0, x1, x2, x3, y0, y1, y2, y3])
}

/// One point to a lane.
pub(super) fn load(f: Zmm, points: &[Affine; LANES]) -> Affine<Reduced> {
    f.run(
        #[inline(always)]
        || {
            let mut rows = [f.splat(0); LANES];
            for (i, row) in rows.iter_mut().enumerate() {
                *row = to_vector(f, &points[i]);
            }
            // Three perfect shuffles transpose an 8×8 matrix.
            let low = f.vector([0, 8, 1, 9, 2, 10, 3, 11]);
            let high = f.vector([4, 12, 5, 13, 6, 14, 7, 15]);
            for _ in 0..3 {
                let old = rows;
                for i in 0..4 {
                    rows[2 * i] = low.pick(old[i], old[i + 4]);
                    rows[2 * i + 1] = high.pick(old[i], old[i + 4]);
                }
            }
            let [x0, x1, x2, x3, y0, y1, y2, y3] = rows;
            Affine {
                x: Reduced::from_words([x0, x1, x2, x3]),
                y: Reduced::from_words([y0, y1, y2, y3]),
            }
        },
    )
}

pub(super) fn store(points: &Affine<Reduced>) -> [Affine; LANES] {
    let [x, y] = [points.x, points.y].map(Reduced::to_scalars::<LANES>);
    core::array::from_fn(|i| Affine { x: x[i], y: y[i] })
}

/// Each lane sums five terms, and three rounds of pairwise sums then join the lanes.
pub(super) fn sum(f: Zmm, term: &dyn Fn(usize) -> Affine) -> Xyzz {
    let terms = |first: usize| load(f, &core::array::from_fn(|lane| term(first + lane)));
    let mut sum = Xyzz::from_affine(f, &terms(0));
    for first in (LANES..LANE_TERMS).step_by(LANES) {
        sum.add_affine(f, &terms(first));
    }
    for distance in [4, 2, 1] {
        let mut partners = sum;
        f.run(
            #[inline(always)]
            || {
                for coordinate in &mut partners.0 {
                    *coordinate = coordinate.exchange(distance);
                }
            },
        );
        sum.add(f, &partners);
    }
    Xyzz(sum.0.map(|coordinate| coordinate.to_scalars::<1>()[0]))
}
