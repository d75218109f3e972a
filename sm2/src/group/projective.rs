//! The public point type for arithmetic.

use super::AffinePoint;
use crate::{
    Scalar,
    backend::{Backend, dispatch},
    curve::{
        Fe, FieldOps, Jacobian,
        params::{N, P},
    },
    stack,
};
use elliptic_curve::{
    CurveGroup, Generate, Group,
    array::{Array, ArraySize},
    group::{
        cofactor::CofactorGroup,
        prime::{PrimeCurve, PrimeGroup},
    },
    ops::{Double, LinearCombination, MulByGeneratorVartime},
    point::BatchNormalize,
    rand_core::{TryCryptoRng, TryRng},
    subtle::{Choice, ConditionallySelectable, ConstantTimeEq, CtOption},
};
use sm_low::int::limbs;

/// A point on the curve in Jacobian coordinates, which add and multiply without inversions.
///
/// Every operation is right for every point, the identity included.
#[derive(Clone, Copy, Debug)]
pub struct ProjectivePoint(pub(crate) Jacobian);

#[allow(clippy::should_implement_trait, reason = "the operators exist as well")]
impl ProjectivePoint {
    /// The point at infinity.
    pub const IDENTITY: Self = Self(Jacobian::IDENTITY);

    /// The base point G.
    pub const GENERATOR: Self = Self(Jacobian::from_affine(&AffinePoint::GENERATOR.coordinates));

    /// The same point in affine coordinates.
    pub fn to_affine(&self) -> AffinePoint {
        Backend::detect().to_affine(self)
    }

    /// `-self`.
    pub fn neg(&self) -> Self {
        let y = self.0.y.neg();
        Self(Jacobian { y, ..self.0 })
    }

    /// `self + other`.
    pub fn add(&self, other: &Self) -> Self {
        Backend::detect().add(self, other)
    }

    /// `self - other`.
    pub fn sub(&self, other: &Self) -> Self {
        self.add(&other.neg())
    }

    /// `self * k`. For G, [`Group::mul_by_generator`] is several times faster.
    pub fn mul(&self, k: &Scalar) -> Self {
        stack::wiped(|| Backend::detect().mul(self, k))
    }

    /// `self * k`, in a time that reveals both.
    pub fn mul_vartime(&self, k: &Scalar) -> Self {
        Backend::detect().mul_vartime(self, k)
    }

    /// The affine point, given 1/z, or 0 for the identity.
    pub(crate) fn normalize(&self, f: impl FieldOps, z_inverse: &Fe) -> AffinePoint {
        let coordinates = self.0.numerators().scale(f, z_inverse);
        AffinePoint { coordinates }
    }

    /// Compares x with `residue`·z² and so needs no inversion. As n < p < 2n, the affine x may also
    /// be `residue` + n.
    pub(crate) fn has_residue_vartime(&self, f: impl FieldOps, residue: &Scalar) -> bool {
        let zz = f.square(&self.0.z);
        let has_x = |x: &limbs::Limbs| {
            let x_zz = f.mul(&zz, &Fe(P.multiply_by_r(x)));
            Choice::from(P.exceeds(x) & x_zz.equals(&self.0.x)).into()
        };
        let residue = residue.to_limbs();
        let (lifted, carry) = limbs::add(&residue, &N.value);
        !zz.is_zero_vartime() && (has_x(&residue) || carry == 0 && has_x(&lifted))
    }
}

impl Group for ProjectivePoint {
    type Scalar = Scalar;

    fn try_random<R: TryRng + ?Sized>(rng: &mut R) -> Result<Self, R::Error> {
        AffinePoint::random(rng).map(Self::from)
    }

    fn identity() -> Self {
        Self::IDENTITY
    }

    fn generator() -> Self {
        Self::GENERATOR
    }

    fn is_identity(&self) -> Choice {
        self.0.z.is_zero().into()
    }

    fn double(&self) -> Self {
        Backend::detect().double(self)
    }

    fn mul_by_generator(k: &Scalar) -> Self {
        stack::wiped(|| Backend::detect().mul_base(k))
    }
}

impl CurveGroup for ProjectivePoint {
    type Affine = AffinePoint;

    fn to_affine(&self) -> AffinePoint {
        self.to_affine()
    }

    /// Montgomery's trick: one inversion serves all the points.
    fn batch_normalize(points: &[Self], out: &mut [AffinePoint]) {
        assert_eq!(points.len(), out.len(), "one output per point");
        let nonzero_z = |point: &Self| Fe::select(point.0.z.is_zero(), &Fe::ONE, &point.0.z);
        dispatch!(Backend::detect(), |f| {
            // Until its turn, each output holds the product of the z before it.
            let mut product = Fe::ONE;
            for (point, out) in points.iter().zip(&mut *out) {
                out.coordinates.x = product;
                product = f.mul(&nonzero_z(point), &product);
            }
            let mut inverse = f.invert(&product);
            for (point, out) in points.iter().zip(out).rev() {
                let z_inverse = f.mul(&out.coordinates.x, &inverse);
                *out = point.normalize(f, &Fe::select(point.0.z.is_zero(), &Fe::ZERO, &z_inverse));
                inverse = f.mul(&nonzero_z(point), &inverse);
            }
        });
    }
}

impl<const LEN: usize> BatchNormalize<[Self; LEN]> for ProjectivePoint {
    type Output = [AffinePoint; LEN];

    fn batch_normalize(points: &[Self; LEN]) -> Self::Output {
        normalize_into(points, [AffinePoint::IDENTITY; LEN])
    }
}

impl<Len: ArraySize> BatchNormalize<Array<Self, Len>> for ProjectivePoint {
    type Output = Array<AffinePoint, Len>;

    fn batch_normalize(points: &Array<Self, Len>) -> Self::Output {
        normalize_into(points, Array::default())
    }
}

#[cfg(feature = "alloc")]
impl BatchNormalize<[Self]> for ProjectivePoint {
    type Output = alloc::vec::Vec<AffinePoint>;

    fn batch_normalize(points: &[Self]) -> Self::Output {
        normalize_into(points, alloc::vec![AffinePoint::IDENTITY; points.len()])
    }
}

fn normalize_into<T: AsMut<[AffinePoint]>>(points: &[ProjectivePoint], mut out: T) -> T {
    CurveGroup::batch_normalize(points, out.as_mut());
    out
}

impl LinearCombination<[(Self, Scalar)]> for ProjectivePoint {
    fn lincomb_vartime(terms: &[(Self, Scalar)]) -> Self {
        terms.iter().map(|(point, k)| point.mul_vartime(k)).sum()
    }
}

impl<const LEN: usize> LinearCombination<[(Self, Scalar); LEN]> for ProjectivePoint {
    fn lincomb_vartime(terms: &[(Self, Scalar); LEN]) -> Self {
        Self::lincomb_vartime(terms.as_slice())
    }
}

impl MulByGeneratorVartime for ProjectivePoint {
    fn mul_by_generator_vartime(k: &Scalar) -> Self {
        Backend::detect().mul_base_vartime(k)
    }

    fn mul_by_generator_and_mul_add_vartime(s: &Scalar, t: &Scalar, point: &Self) -> Self {
        Backend::detect().mul_projective_add_base_vartime(point, t, s)
    }
}

impl Double for ProjectivePoint {
    fn double(&self) -> Self {
        Group::double(self)
    }
}

impl PrimeGroup for ProjectivePoint {}

impl PrimeCurve for ProjectivePoint {}

/// The cofactor is 1.
impl CofactorGroup for ProjectivePoint {
    type Subgroup = Self;

    fn clear_cofactor(&self) -> Self {
        *self
    }

    fn into_subgroup(self) -> CtOption<Self> {
        CtOption::new(self, 1.into())
    }

    fn is_torsion_free(&self) -> Choice {
        1.into()
    }
}

impl wnaf::WnafGroup for ProjectivePoint {
    fn recommended_wnaf_for_num_scalars(_: usize) -> usize {
        4
    }
}

impl Generate for ProjectivePoint {
    fn try_generate_from_rng<R: TryCryptoRng + ?Sized>(rng: &mut R) -> Result<Self, R::Error> {
        Self::try_random(rng)
    }
}

impl ConditionallySelectable for ProjectivePoint {
    fn conditional_select(a: &Self, b: &Self, choice: Choice) -> Self {
        Self(Jacobian::select(choice.into(), &b.0, &a.0))
    }
}

impl ConstantTimeEq for ProjectivePoint {
    fn ct_eq(&self, other: &Self) -> Choice {
        let [a, b] = dispatch!(Backend::detect(), |f| self.0.with_common_z(f, &other.0));
        let same = Choice::from(a.x.equals(&b.x) & a.y.equals(&b.y));
        // Beside the identity, `same` means nothing.
        let (first, second) = (self.is_identity(), other.is_identity());
        first & second | !first & !second & same
    }
}
