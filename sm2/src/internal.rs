//! Measurement hooks for `sm-bench` and the fuzzers. They are outside the API and may change.
//!
//! All are `#[inline]`, so that only a program that calls one pays for compiling it.

use crate::{
    AffinePoint, Backend, FieldBytes, ProjectivePoint, Scalar,
    arithmetic::{mul, wnaf},
    backend::{Portable, dispatch},
    curve::{Affine, Fe, FieldOps},
};
use core::cell::Cell;
use elliptic_curve::PrimeField;

/// Runs `body`, during which [`Backend::detect`] gives `backend` on this thread.
pub fn with_backend<R>(backend: Backend, body: impl FnOnce() -> R) -> R {
    sm_low::cpu::Algorithm::Sm2.choose(Backend::available(), backend, body)
}

/// An operation modulo p.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum FieldOp {
    /// a·b.
    Mul,
    /// a².
    Square,
    /// a + b.
    Add,
    /// a − b.
    Sub,
    /// a / 2.
    Half,
    /// 1 / a, or 0 for 0.
    Invert,
}

/// Replaces a by the result of `op`, `count` times over. The inputs are reduced modulo p first.
#[inline]
pub fn field_chain(
    backend: Backend,
    op: FieldOp,
    a: &FieldBytes,
    b: &FieldBytes,
    count: usize,
) -> FieldBytes {
    let [a, b] = [a, b].map(|bytes| Fe::from_bytes_reduced(bytes.as_ref()));
    let steps = 0..count;
    let result = dispatch!(backend, |f| match op {
        FieldOp::Mul => steps.fold(a, |a, _| f.mul(&b, &a)),
        FieldOp::Square => steps.fold(a, |a, _| f.square(&a)),
        FieldOp::Add => steps.fold(a, |a, _| f.add(&a, &b)),
        FieldOp::Sub => steps.fold(a, |a, _| f.sub(&a, &b)),
        FieldOp::Half => steps.fold(a, |a, _| f.half(&a)),
        FieldOp::Invert => steps.fold(a, |a, _| f.invert(&a)),
    });
    result.to_bytes().into()
}

/// 2^`count`·P, by repeated doubling.
#[inline]
pub fn double_chain(backend: Backend, point: &ProjectivePoint, count: usize) -> ProjectivePoint {
    let mut point = point.0;
    dispatch!(backend, |f| (0..count).for_each(|_| point.double(f)));
    ProjectivePoint(point)
}

/// (2 + `count`)·G, by repeated mixed addition of G.
#[inline]
pub fn mixed_add_chain(backend: Backend, count: usize) -> ProjectivePoint {
    let mut sum = backend.double(&ProjectivePoint::GENERATOR).0;
    dispatch!(backend, |f| {
        (0..count).for_each(|_| sum.add_distinct(f, &Affine::GENERATOR));
    });
    ProjectivePoint(sum)
}

/// The complete addition of two points.
#[inline]
pub fn add(backend: Backend, a: &ProjectivePoint, b: &ProjectivePoint) -> ProjectivePoint {
    backend.add(a, b)
}

/// k·G in constant time.
#[inline]
pub fn mul_base(backend: Backend, k: &Scalar) -> ProjectivePoint {
    backend.mul_base(k)
}

/// k·P in constant time.
#[inline]
pub fn mul(backend: Backend, point: &ProjectivePoint, k: &Scalar) -> ProjectivePoint {
    backend.mul(point, k)
}

/// The affine form of a point.
#[inline]
pub fn to_affine(backend: Backend, point: &ProjectivePoint) -> AffinePoint {
    backend.to_affine(point)
}

/// The wNAF width that verification uses for the public key.
pub const WNAF_WIDTH: u32 = wnaf::TABLE_LEN.ilog2() + 2;

/// t·P + s·G as verification computes it, but with a chosen wNAF width for P, from 2 to 8.
#[inline]
pub fn mul_add_base_vartime(
    backend: Backend,
    width: u32,
    point: &ProjectivePoint,
    t: &Scalar,
    s: &Scalar,
) -> Option<ProjectivePoint> {
    let point = &point.0;
    Some(ProjectivePoint(dispatch!(backend, |f| match width {
        2 => wnaf::mul_add_base_vartime::<1>(f, point, t, s),
        3 => wnaf::mul_add_base_vartime::<2>(f, point, t, s),
        4 => wnaf::mul_add_base_vartime::<4>(f, point, t, s),
        5 => wnaf::mul_add_base_vartime::<8>(f, point, t, s),
        6 => wnaf::mul_add_base_vartime::<16>(f, point, t, s),
        7 => wnaf::mul_add_base_vartime::<32>(f, point, t, s),
        8 => wnaf::mul_add_base_vartime::<64>(f, point, t, s),
        _ => return None,
    })))
}

/// How many operations modulo p a computation took, conversions to and from bytes aside.
#[derive(Clone, Copy, Debug, Default, Eq, PartialEq)]
pub struct Counts {
    /// Multiplications.
    pub mul: u32,
    /// Squarings.
    pub square: u32,
    /// Inversions.
    pub invert: u32,
}

/// Counts the curve work of one signature with the nonce k: k·G, made affine.
#[inline]
pub fn count_sign(k: &Scalar) -> Counts {
    let counts = Cell::default();
    let f = Counting(&counts);
    let point = ProjectivePoint(mul::mul_base(f, k));
    point.normalize(f, &f.invert(&point.0.z));
    counts.get()
}

/// Counts the curve work of one verification that succeeds: t·P + s·G, and comparing its x.
#[inline]
pub fn count_verify(point: &ProjectivePoint, t: &Scalar, s: &Scalar) -> Counts {
    use elliptic_curve::point::AffineCoordinates;
    let counts = Cell::default();
    let f = Counting(&counts);
    let sum = wnaf::mul_add_base_vartime::<{ wnaf::TABLE_LEN }>(f, &point.0, t, s);
    let sum = ProjectivePoint(sum);
    let x = Scalar::from_repr(sum.to_affine().x()).unwrap_or(Scalar::ZERO);
    sum.has_residue_vartime(f, &x);
    counts.get()
}

/// The portable back end, with a tally.
#[derive(Clone, Copy)]
struct Counting<'a>(&'a Cell<Counts>);

impl Counting<'_> {
    fn tally(self, counter: fn(&mut Counts) -> &mut u32) -> Portable {
        let mut counts = self.0.get();
        *counter(&mut counts) += 1;
        self.0.set(counts);
        Portable
    }
}

impl FieldOps for Counting<'_> {
    fn mul(self, a: &Fe, b: &Fe) -> Fe {
        self.tally(|counts| &mut counts.mul).mul(a, b)
    }

    fn square(self, a: &Fe) -> Fe {
        self.tally(|counts| &mut counts.square).square(a)
    }

    fn sub(self, a: &Fe, b: &Fe) -> Fe {
        Portable.sub(a, b)
    }

    fn invert(self, a: &Fe) -> Fe {
        self.tally(|counts| &mut counts.invert).invert(a)
    }

    fn add(self, a: &Fe, b: &Fe) -> Fe {
        Portable.add(a, b)
    }

    fn half(self, a: &Fe) -> Fe {
        Portable.half(a)
    }
}
