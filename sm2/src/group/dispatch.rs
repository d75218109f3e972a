//! The operations that protocols call. Each chooses its back end once.

use super::{AffinePoint, ProjectivePoint};
#[cfg(feature = "alloc")]
use crate::arithmetic::table;
use crate::{
    Scalar,
    arithmetic::{half_size, mul, wnaf},
    backend::{Backend, dispatch},
    curve::FieldOps,
};
use elliptic_curve::zeroize::Zeroizing;

impl Backend {
    /// k·G.
    pub(crate) fn mul_base(self, k: &Scalar) -> ProjectivePoint {
        ProjectivePoint(dispatch!(self, |f| mul::mul_base(f, k)))
    }

    /// k·P.
    pub(crate) fn mul(self, point: &ProjectivePoint, k: &Scalar) -> ProjectivePoint {
        ProjectivePoint(dispatch!(self, |f| mul::mul(f, &point.0, k)))
    }

    /// The sum of any two points.
    pub(crate) fn add(self, a: &ProjectivePoint, b: &ProjectivePoint) -> ProjectivePoint {
        ProjectivePoint(dispatch!(self, |f| a.0.add(f, &b.0)))
    }

    pub(crate) fn double(self, point: &ProjectivePoint) -> ProjectivePoint {
        let mut double = point.0;
        dispatch!(self, |f| double.double(f));
        ProjectivePoint(double)
    }

    pub(crate) fn to_affine(self, point: &ProjectivePoint) -> AffinePoint {
        dispatch!(self, |f| point.normalize(f, &f.invert(&point.0.z)))
    }

    /// k·G, made affine. The Jacobian form tells more about k, and is wiped.
    pub(crate) fn mul_base_affine(self, k: &Scalar) -> AffinePoint {
        self.to_affine(&Zeroizing::new(self.mul_base(k)))
    }

    /// k·P, made affine likewise.
    pub(crate) fn mul_affine(self, point: &AffinePoint, k: &Scalar) -> AffinePoint {
        self.to_affine(&Zeroizing::new(self.mul(&point.into(), k)))
    }

    /// Whether the affine x is `residue` modulo n, which is false for the identity.
    pub(crate) fn has_x_mod_n_vartime(self, point: &ProjectivePoint, residue: &Scalar) -> bool {
        dispatch!(self, |f| point.has_residue_vartime(f, residue))
    }

    /// The same for t·P + s·G, where t is not 0 and P is not the identity.
    pub(crate) fn sum_has_x_mod_n_vartime(
        self,
        point: &AffinePoint,
        [t, s]: [&Scalar; 2],
        residue: &Scalar,
    ) -> bool {
        dispatch!(self, |f| {
            half_size::has_residue_vartime(f, &point.coordinates, [t, s], residue)
        })
        .unwrap_or_else(|| {
            self.has_x_mod_n_vartime(&self.mul_add_base_vartime(point, t, s), residue)
        })
    }

    /// k·G, for a public k.
    pub(crate) fn mul_base_vartime(self, k: &Scalar) -> ProjectivePoint {
        ProjectivePoint(dispatch!(self, |f| mul::mul_base_vartime(f, k)))
    }

    /// k·P, for public inputs.
    pub(crate) fn mul_vartime(self, point: &ProjectivePoint, k: &Scalar) -> ProjectivePoint {
        self.mul_projective_add_base_vartime(point, k, &Scalar::ZERO)
    }

    /// t·P + s·G, for public inputs.
    pub(crate) fn mul_add_base_vartime(
        self,
        point: &AffinePoint,
        t: &Scalar,
        s: &Scalar,
    ) -> ProjectivePoint {
        self.mul_projective_add_base_vartime(&point.into(), t, s)
    }

    pub(super) fn mul_projective_add_base_vartime(
        self,
        point: &ProjectivePoint,
        t: &Scalar,
        s: &Scalar,
    ) -> ProjectivePoint {
        ProjectivePoint(dispatch!(self, |f| {
            wnaf::mul_add_base_vartime::<{ wnaf::TABLE_LEN }>(f, &point.0, t, s)
        }))
    }

    /// t·P + s·G, for public inputs and a prepared P.
    #[cfg(feature = "alloc")]
    pub(crate) fn mul_prepared_add_base_vartime(
        self,
        point: &PreparedPoint,
        t: &Scalar,
        s: &Scalar,
    ) -> ProjectivePoint {
        let product = ProjectivePoint(dispatch!(self, |f| mul::comb_vartime(f, &point.0, t)));
        self.add(&product, &self.mul_base_vartime(s))
    }
}

/// The comb of a public point other than the identity.
#[cfg(feature = "alloc")]
#[derive(Clone)]
pub(crate) struct PreparedPoint(alloc::boxed::Box<[crate::curve::Row]>);

#[cfg(feature = "alloc")]
impl PreparedPoint {
    pub(crate) fn new(backend: Backend, point: &AffinePoint) -> Self {
        let mut base = crate::curve::Jacobian::from_affine(&point.coordinates);
        let rows = (0..table::COMB_ROWS).map(|_| {
            dispatch!(backend, |f| {
                let row = table::odd_multiples(f, &base);
                (0..crate::curve::COMB_WIDTH).for_each(|_| base.double(f));
                row
            })
        });
        Self(rows.collect())
    }
}
