//! Two short multiplications of public points, one in each half of a vector.
//!
//! A half holds a point as X, Y, ZZ and ZZZ, where x = X/ZZ and y = Y/ZZZ. Products that do not
//! depend on one another share a vector, so a doubling takes three products and an addition four.
//! The comments list what the four lanes hold.
//!
//! # Twists
//!
//! A point lies on g·y² = x³ − 3x + b, for a g of its own. The formulas are those of the curve
//! itself and never see g, provided that ZZZ² = g·ZZ³ in the running sum and ZZZ² = ZZ³ in the term
//! that is added to it. Both formulas keep the first relation.
//!
//! # Exceptions
//!
//! The identity, or a sum of points with the same x, gives ZZ = 0, and every later ZZ has that as a
//! factor. So a result is right unless its ZZ is 0.

use super::{
    field::{Reduced, Unreduced},
    vector::{Vector, Zmm},
};
use crate::curve::{Fe, Ring, ShortProduct, Xyzz};
use core::array;

/// Where a lane comes from: a lane of the same half of the first operand, or of the second.
#[derive(Clone, Copy)]
enum Source {
    A(u64),
    B(u64),
}
use Source::{A, B};

/// With one operand, the second is zero.
const ZERO: Source = B(0);

#[inline(always)]
fn indices(f: Zmm, lanes: [Source; 4]) -> Vector {
    let mut indices = [0; 8];
    for (i, index) in indices.iter_mut().enumerate() {
        *index = match lanes[i % 4] {
            A(lane) => lane,
            B(lane) => lane + 8,
        } + (i as u64 & 4);
    }
    f.vector(indices)
}

#[inline(always)]
fn mix(f: Zmm, a: Reduced, b: Reduced, lanes: [Source; 4]) -> Reduced {
    a.pick(b, indices(f, lanes))
}

#[inline(always)]
fn place(f: Zmm, a: Unreduced, lanes: [Source; 4]) -> Unreduced {
    a.pick(Unreduced::zero(f), indices(f, lanes))
}

/// X₃ = `minuend` − 2v, v − X₃, and the last two lanes of `products`, whose second lane is v.
#[inline(always)]
fn abscissa(f: Zmm, minuend: Unreduced, products: Unreduced) -> Reduced {
    let v = place(f, products, [A(1), A(1), ZERO, ZERO]);
    let x = f.sub(minuend, f.add(v, v));
    f.reduce(x.pick(f.sub(products, x), indices(f, [A(0), B(1), B(2), B(3)])))
}

/// Takes the first lane from the second.
#[inline(always)]
fn ordinate(f: Zmm, products: Unreduced) -> Reduced {
    f.reduce(f.sub(products, place(f, products, [ZERO, A(0), ZERO, ZERO])))
}

#[inline(always)]
fn double(f: Zmm, p: Reduced) -> Reduced {
    // X², Y², ZZ², Y·ZZZ
    let t = f.mul_unreduced(&p, &mix(f, p, p, [A(0), A(1), A(2), A(1)]));
    let t = f.sub(
        place(f, t, [A(0), A(1), A(1), A(3)]),
        place(f, t, [A(2), ZERO, ZERO, ZERO]),
    );
    let twice = f.add(t, t);
    let more = t.pick(twice, indices(f, [A(0), B(1), A(2), A(3)]));
    // M = 3(X² − ZZ²), V = 4Y², 2Y², 2Y·ZZZ
    let a = f.reduce(f.add(twice, place(f, more, [A(0), A(1), ZERO, ZERO])));

    // M², X·V, ZZ₃, ZZZ₃
    let t = f.mul_unreduced(
        &mix(f, a, a, [A(0), A(1), A(1), A(1)]),
        &mix(f, a, p, [A(0), B(0), B(2), A(3)]),
    );
    let b = abscissa(f, place(f, t, [A(0), A(0), ZERO, ZERO]), t);

    // 8Y⁴, M·(X·V − X₃)
    let t = f.mul_unreduced(
        &mix(f, a, a, [A(1), A(0), A(0), A(0)]),
        &mix(f, b, a, [B(2), A(1), A(2), A(3)]),
    );
    mix(f, b, ordinate(f, t), [A(0), B(1), A(2), A(3)])
}

#[inline(always)]
fn add(f: Zmm, p: Reduced, term: Reduced) -> Reduced {
    // U₁ = X₁·ZZ₂, S₁ = Y₁·ZZZ₂, U₂, S₂
    let t = f.mul_unreduced(&p, &mix(f, term, term, [A(2), A(3), A(0), A(1)]));
    // U₁, S₁, H = U₂ − U₁, R = S₂ − S₁
    let a = f.reduce(f.sub(t, place(f, t, [ZERO, ZERO, A(0), A(1)])));

    // H², R², ZZ₁·ZZ₂, ZZZ₁·ZZZ₂
    let b = f.mul(
        &mix(f, a, p, [A(2), A(3), B(2), B(3)]),
        &mix(f, a, term, [A(2), A(3), B(2), B(3)]),
    );

    // (unused), V = U₁·H², ZZ₃, H³
    let t = f.mul_unreduced(
        &mix(f, a, b, [A(0), A(0), B(2), A(2)]),
        &mix(f, b, b, [A(0); 4]),
    );
    let minuend = f.sub(
        place(f, b.into(), [A(1), A(1), ZERO, ZERO]),
        place(f, t, [A(3), A(3), ZERO, ZERO]),
    );
    let c = abscissa(f, minuend, t);

    // S₁·H³, R·(V − X₃), (unused), ZZZ₃
    let t = f.mul_unreduced(
        &mix(f, a, b, [A(1), A(3), A(2), B(3)]),
        &mix(f, c, c, [A(3), A(1), A(2), A(3)]),
    );
    mix(f, c, ordinate(f, t), [A(0), B(1), A(2), B(3)])
}

/// Doubles `sum` so many times, and then adds `term` if there is one.
fn step(f: Zmm, sum: &mut Reduced, doublings: usize, term: Option<&Reduced>) {
    f.run(
        #[inline(always)]
        move || {
            for _ in 0..doublings {
                *sum = double(f, *sum);
            }
            if let Some(term) = term {
                *sum = add(f, *sum, *term);
            }
        },
    );
}

/// The first half of one value, and the second of another.
fn join(f: Zmm, [first, second]: [&Reduced; 2]) -> Reduced {
    f.run(
        #[inline(always)]
        move || first.pick(*second, f.vector([0, 1, 2, 3, 12, 13, 14, 15])),
    )
}

/// Both products. No factor may be zero, and a result whose ZZ is 0 tells nothing.
pub(super) fn mul_vartime(f: Zmm, products: &[ShortProduct; 2]) -> [Xyzz; 2] {
    let load = |half: fn(&ShortProduct) -> [Fe; 4]| {
        Reduced::from_scalars(f, products.each_ref().map(half).as_flattened())
    };
    let point = load(|p| [p.point.x, p.point.y, Fe::ONE, Fe::ONE]);
    let to_term = load(|p| [p.twist; 4]);
    let to_sum = f.product(&to_term, &load(|p| [Fe::ONE, p.twist, Fe::ONE, p.twist]));

    // Entry i is 2i − 15 times the point.
    let mut table = [point; 16];
    let mut sum = f.product(&point, &to_sum);
    let mut twice = sum;
    step(f, &mut twice, 1, None);
    let twice = f.product(&twice, &to_term);
    for entry in &mut table[9..] {
        step(f, &mut sum, 0, Some(&twice));
        *entry = f.product(&sum, &to_term);
    }
    f.run(
        #[inline(always)]
        || {
            let y = f.vector([0, !0, 0, 0, 0, !0, 0, 0]);
            for i in 0..8 {
                table[7 - i] = table[8 + i].negate_where(y);
            }
        },
    );

    // An odd factor k has the odd digits 2u − 15, for the base-16 digits u of (k − 1)/2 + 2¹²⁷.
    let digits = products.each_ref().map(|p| p.factor >> 1 | 1 << 127);
    let term = |i: usize| join(f, digits.map(|u| &table[(u >> (4 * i)) as usize % 16]));
    sum = f.product(&term(31), &to_sum);
    for i in (0..31).rev() {
        step(f, &mut sum, 4, Some(&term(i)));
    }

    // An even factor was taken as the odd one above it.
    let mut less = sum;
    step(f, &mut less, 0, Some(&table[7]));
    let halves = (products.each_ref()).map(|p| if p.factor % 2 == 0 { &less } else { &sum });
    let lanes = join(f, halves).to_scalars::<8>();
    array::from_fn(|half| Xyzz(lanes.as_chunks().0[half]))
}
