//! The operations on up to [`BATCH`] items that protocols call. Each chooses its back end once.

use super::{AffinePoint, ProjectivePoint};
use crate::{
    Scalar,
    arithmetic::many::{self, BATCH},
    backend::{Backend, dispatch, dispatch_lanes},
    curve::{Affine, Jacobian},
};
use sm_low::wipe_with;

impl Backend {
    /// `out[i]` = `scalars[i]`·G.
    pub(crate) fn mul_base_many(self, scalars: &[Scalar], out: &mut [AffinePoint]) {
        write_points(out, |out| {
            dispatch_lanes!(self, |f, N| {
                many::mul_base::<_, N, { BATCH / N }>(f, scalars, out);
            });
        });
    }

    /// Replaces each point by its product with the scalar of the same index.
    pub(crate) fn mul_many(self, points: &mut [AffinePoint], scalars: &[Scalar]) {
        let factors = &coordinates(points)[..points.len()];
        write_points(points, |out| {
            dispatch_lanes!(self, |f, N| {
                many::mul::<_, N, { BATCH / N }>(f, factors, scalars, out);
            });
        });
    }

    /// t·P + s·G for each index, for public inputs. No P is the identity, and no s is zero.
    pub(crate) fn mul_add_base_many_vartime(
        self,
        points: &mut [AffinePoint],
        [t, s]: [&[Scalar]; 2],
    ) -> [ProjectivePoint; BATCH] {
        let mut sums = [Jacobian::IDENTITY; BATCH];
        if dispatch_lanes!(self, |_f, N| N) == 1 {
            let points = &coordinates(points)[..points.len()];
            dispatch!(self, |f| many::mul_add_base_vartime(
                f,
                points,
                [t, s],
                &mut sums
            ));
        } else {
            // Apart, the two products meet no exceptional case, whatever key an attacker picks.
            // Only their sum can, and that is left to scalar code which takes any operands.
            let of_g = &mut [AffinePoint::IDENTITY; BATCH][..points.len()];
            self.mul_base_many(s, of_g);
            self.mul_many(points, t);
            for (i, sum) in sums[..points.len()].iter_mut().enumerate() {
                *sum = points[i].to_projective().0;
                dispatch!(self, |f| sum.add_vartime(f, &of_g[i].coordinates));
            }
        }
        sums.map(ProjectivePoint)
    }
}

fn coordinates(points: &[AffinePoint]) -> [Affine; BATCH] {
    core::array::from_fn(|i| points.get(i).map_or(Affine::ZERO, |p| p.coordinates))
}

/// Lets `compute` fill `out` through a buffer of bare coordinates, which is then wiped.
fn write_points(out: &mut [AffinePoint], compute: impl FnOnce(&mut [Affine])) {
    let buffer = &mut [Affine::ZERO; BATCH][..out.len()];
    compute(buffer);
    for (out, coordinates) in out.iter_mut().zip(&*buffer) {
        out.coordinates = *coordinates;
    }
    wipe_with(Affine::ZERO, buffer);
}
