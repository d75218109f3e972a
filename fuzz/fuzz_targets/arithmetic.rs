//! SM2's field, scalars and points on every back end, against RustCrypto's.

#![no_main]

use rustcrypto_sm2 as oracle;
use shangmi_fuzz::Input;
use shangmi_sm2::{
    AffinePoint, Backend, FieldBytes, ProjectivePoint, Scalar, Sec1Point,
    elliptic_curve::{
        Group, PrimeField,
        hazmat::FieldArithmetic,
        ops::{LinearCombination, Reduce},
        sec1::{FromSec1Point, ToSec1Point},
    },
    internal::{self, FieldOp},
};

type OracleElement = <oracle::Sm2 as FieldArithmetic>::FieldElement;

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let input = &mut Input(data);
    input.pick(&[field, scalar, addition, multiplication, combination])(input);
});

fn ours(scalar: oracle::Scalar) -> Scalar {
    Scalar::from_repr(scalar.to_repr()).unwrap()
}

fn field(input: &mut Input) {
    use FieldOp::{Add, Half, Invert, Mul, Square, Sub};
    let [a, b] = [(); 2].map(|()| input.operand::<OracleElement>());
    let op = input.pick(&[Mul, Square, Add, Sub, Half, Invert]);
    let count = input.pick(&[1, 2, 3]);
    let expected = (0..count).fold(a, |a, _| match op {
        Mul => a * b,
        Square => a.square(),
        Add => a + b,
        Sub => a - b,
        Half => a * OracleElement::TWO_INV,
        Invert => a.invert().unwrap_or(a),
    });
    for backend in Backend::available() {
        let result = internal::field_chain(backend, op, &a.to_repr(), &b.to_repr(), count);
        assert_eq!(result, expected.to_repr(), "{op:?} on {backend:?}");
    }
}

fn scalar(input: &mut Input) {
    let [a, b] = [(); 2].map(|()| input.operand::<oracle::Scalar>());
    let (x, y) = (ours(a), ours(b));
    assert_eq!([x + y, x - y, -x], [a + b, a - b, -a].map(ours));
    assert_eq!([x * y, x.square()], [a * b, a.square()].map(ours));
    for inverse in [x.invert(), x.invert_vartime()] {
        let product = inverse.into_option().map(|inverse| inverse * x);
        assert_eq!(product, (x != Scalar::ZERO).then_some(Scalar::ONE));
    }
    let bytes = FieldBytes::from(input.array());
    assert_eq!(Scalar::reduce(&bytes), ours(Reduce::reduce(&bytes)));
    let expected = oracle::Scalar::from_repr(bytes).into_option();
    assert_eq!(Scalar::from_repr(bytes).into_option(), expected.map(ours));
}

/// A point in both libraries, which must agree on its encoding; the generator if that is invalid.
fn point(input: &mut Input) -> (ProjectivePoint, oracle::ProjectivePoint) {
    let decoded = Sec1Point::from_bytes(input.field()).ok().and_then(|sec1| {
        let ours = AffinePoint::from_sec1_point(&sec1).into_option();
        let theirs = oracle::AffinePoint::from_sec1_point(&sec1).into_option();
        assert_eq!(ours.is_some(), theirs.is_some());
        Some((ours?.into(), theirs?.into()))
    });
    decoded.unwrap_or((Group::generator(), Group::generator()))
}

/// Checks that `compute` gives `expected` on every back end.
fn check(expected: oracle::ProjectivePoint, compute: impl Fn(Backend) -> ProjectivePoint) {
    let expected = expected.to_affine().to_sec1_point(false);
    for backend in Backend::available() {
        let result = internal::to_affine(backend, &compute(backend));
        assert_eq!(result.to_sec1_point(false), expected, "{backend:?}");
    }
}

/// ±2ⁱ·P + Q, where Q may be 2ⁱ·P itself under another Z.
fn addition(input: &mut Input) {
    let (first, second) = (point(input), point(input));
    let (count, negate) = (input.pick(&[0, 1, 2, 3]), input.pick(&[false, true]));
    let doubled = (0..count).fold(first.1, |point, _| point.double());
    let twin = (0..count).fold(first.0, |point, _| point.double()) + second.0 - second.0;
    let second = input.pick(&[second, (twin, doubled)]);
    let expected = if negate { -doubled } else { doubled } + second.1;
    check(expected, |backend| {
        let doubled = internal::double_chain(backend, &first.0, count);
        internal::add(backend, &if negate { -doubled } else { doubled }, &second.0)
    });
}

fn multiplication(input: &mut Input) {
    let ((point, theirs), k) = (point(input), input.operand::<oracle::Scalar>());
    let (expected, k) = (theirs * k, ours(k));
    check(expected, |backend| internal::mul(backend, &point, &k));
    check(expected, |_| point.mul_vartime(&k));
}

/// t·P + s·G for P = m·G, so that the two halves can meet or cancel on the way.
fn combination(input: &mut Input) {
    let [m, t, s] = [(); 3].map(|()| input.operand::<oracle::Scalar>());
    let s = input.pick(&[s, s + t * m, s - t * m]);
    let expected = oracle::ProjectivePoint::mul_by_generator(&(t * m + s));
    let [m, t, s] = [m, t, s].map(ours);
    check(expected, |backend| {
        internal::mul_base(backend, &(t * m + s))
    });
    let point = ProjectivePoint::mul_by_generator(&m);
    check(expected, |backend| {
        internal::mul_add_base_vartime(backend, internal::WNAF_WIDTH, &point, &t, &s).unwrap()
    });
    let sum = ProjectivePoint::lincomb(&[(point, t), (ProjectivePoint::GENERATOR, s)]);
    check(expected, |_| sum);
}
