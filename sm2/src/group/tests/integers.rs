use crate::{
    Backend, FieldBytes, Scalar, U256,
    backend::dispatch,
    curve::{
        Fe, FieldOps,
        params::{N, P},
        uint,
    },
};
use elliptic_curve::{
    Field, PrimeField,
    bigint::{
        NonZero, Odd,
        modular::{FixedMontyForm, FixedMontyParams},
    },
    ops::Reduce,
    scalar::IsHigh,
};
use proptest::prelude::*;
use sm_low::int::{self, Limbs, Modulus, limbs};
use std::vec::Vec;

/// The generic code also gets primes that lack the form of SM2's: SM9's, and the least and the
/// greatest that it allows.
static MODULI: [&Modulus; 5] = [
    &P,
    &N,
    &Modulus::new(uint::from_hex(
        "b640000002a3a6f1d603ab4ff58ec74521f2934b1a7aeedbe56f9b27e351457d",
    )),
    &Modulus::new([95, 0, 0, 1 << 63]),
    &Modulus::new([189_u64.wrapping_neg(), !0, !0, !0]),
];

/// crypto-bigint's Montgomery arithmetic on raw limbs, so that a pattern reaches the carry chains
/// as it is written.
struct Oracle(FixedMontyParams<{ U256::LIMBS }>);

type Form = FixedMontyForm<{ U256::LIMBS }>;

impl Oracle {
    fn new(m: &Modulus) -> Self {
        let modulus = Odd::new(uint::to_uint(&m.value)).unwrap();
        Self(FixedMontyParams::new_vartime(modulus))
    }

    fn form(&self, a: &Limbs) -> Form {
        Form::from_montgomery(uint::to_uint(a), &self.0)
    }

    fn inverse(&self, a: &Limbs) -> Limbs {
        self.form(a)
            .invert_vartime()
            .into_option()
            .map_or([0; 4], raw)
    }
}

fn raw(form: Form) -> Limbs {
    uint::from_uint(form.as_montgomery())
}

fn reduced(a: &Limbs, m: &Modulus) -> Limbs {
    let modulus = NonZero::new(uint::to_uint(&m.value)).unwrap();
    uint::from_uint(&uint::to_uint(a).rem_vartime(&modulus))
}

/// Values around 0 and m, single bits, and runs of ones.
fn edge_values(m: &Modulus) -> Vec<Limbs> {
    let mut values = Vec::from([[0; 4], m.r, m.r_squared, reduced(&[u64::MAX; 4], m)]);
    for bit in [
        0, 1, 31, 32, 63, 64, 95, 96, 127, 128, 191, 192, 223, 224, 255,
    ] {
        let single = uint::from_uint(&U256::ONE.shl_vartime(bit));
        let ones = limbs::sub(&single, &[1, 0, 0, 0]).0;
        values.extend([single, ones, limbs::sub(&m.value, &single).0]);
    }
    values
}

fn carry_heavy_limbs() -> impl Strategy<Value = Limbs> {
    let special = [
        0,
        1,
        0xffff_ffff,
        1 << 32,
        1 << 63,
        !0 << 32,
        !(1 << 32),
        !1,
        !0,
    ];
    prop::array::uniform4(prop_oneof![
        3 => prop::sample::select(special.to_vec()),
        1 => any::<u64>(),
    ])
}

fn check_field(oracle: &Oracle, a: Limbs, b: Limbs) {
    let (x, y) = (oracle.form(&a), oracle.form(&b));
    let expected = [x * y, x.square(), x + y, x - y, x.div_by_2()].map(raw);
    let (a, b) = (&Fe(a), &Fe(b));
    for backend in Backend::available() {
        let results = dispatch!(backend, |f| {
            [
                f.mul(a, b),
                f.square(a),
                f.add(a, b),
                f.sub(a, b),
                f.half(a),
            ]
        });
        assert_eq!(results.map(|r| r.0), expected, "{backend:?} {a:x?} {b:x?}");
    }
}

fn check_generic(m: &Modulus, oracle: &Oracle, a: Limbs, b: Limbs) {
    let (x, y) = (oracle.form(&a), oracle.form(&b));
    let results = [m.mul(&a, &b), m.add(&a, &b), m.sub(&a, &b)];
    assert_eq!(results, [x * y, x + y, x - y].map(raw), "{a:x?} {b:x?}");
    assert_eq!(m.divide_by_r(&a), uint::from_uint(&x.retrieve()));
}

#[test]
fn field_and_scalar_operations_are_right_on_every_pair_of_edge_values() {
    for m in MODULI {
        let (oracle, values) = (Oracle::new(m), edge_values(m));
        for &a in &values {
            for &b in &values {
                check_generic(m, &oracle, a, b);
                if m.value == P.value {
                    check_field(&oracle, a, b);
                }
            }
        }
    }
}

#[test]
fn inversion_is_right_on_edge_values_and_every_single_bit() {
    for m in MODULI {
        let oracle = Oracle::new(m);
        let bits = (0..256).map(|bit| uint::from_uint(&U256::ONE.shl_vartime(bit)));
        for a in edge_values(m).into_iter().chain(bits) {
            assert_eq!(int::invert(&a, m), oracle.inverse(&a), "{a:x?}");
        }
    }
}

#[test]
fn zero_has_no_scalar_inverse_and_half_the_order_is_the_last_low_scalar() {
    assert!(bool::from(Scalar::ZERO.invert().is_none()));
    assert!(bool::from(Scalar::TWO_INV.is_high()));
    assert!(!bool::from((Scalar::TWO_INV - Scalar::ONE).is_high()));
}

proptest! {
    #![proptest_config(testkit::proptest_config(400))]

    #[test]
    fn operations_are_right_on_carry_heavy_limbs(a in carry_heavy_limbs(), b in carry_heavy_limbs()) {
        check_field(&Oracle::new(&P), reduced(&a, &P), reduced(&b, &P));
        for m in MODULI {
            check_generic(m, &Oracle::new(m), reduced(&a, m), reduced(&b, m));
        }
    }

    #[test]
    fn inversion_is_right(a in prop_oneof![carry_heavy_limbs(), any::<Limbs>()]) {
        for m in MODULI {
            let a = reduced(&a, m);
            prop_assert_eq!(int::invert(&a, m), Oracle::new(m).inverse(&a));
        }
    }

    #[test]
    fn the_scalar_type_agrees_with_rustcrypto(a in carry_heavy_limbs(), b: [u8; 32]) {
        fn results<S: PrimeField<Repr = FieldBytes> + Reduce<FieldBytes>>(
            inputs: [[u8; 32]; 2],
        ) -> [FieldBytes; 7] {
            let [a, b] = inputs.map(|bytes| S::reduce(&bytes.into()));
            let inverse = Field::invert(&a).unwrap_or(S::ZERO);
            [a, a + b, a - b, a * b, -a, a.double(), inverse].map(|s| s.to_repr())
        }
        let inputs = [limbs::to_be_bytes(&a), b];
        prop_assert_eq!(results::<Scalar>(inputs), results::<rustcrypto_sm2::Scalar>(inputs));
    }
}
