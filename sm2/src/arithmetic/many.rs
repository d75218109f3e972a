//! Up to [`BATCH`] multiplications at once, `N` to a vector, in up to `G` vectors.
//!
//! They share their inversions, which one zero would spoil. So where a scalar is 0 or a point is the
//! identity, its lane multiplies by 1 or takes G, and the result is then masked off. By the proof in
//! `digits.rs`, no other operand leads to the identity or to an exceptional addition. Spare lanes
//! repeat the last item.

use super::{
    Scalar,
    digits::Digits,
    mul::{WINDOW_LEN, WINDOW_WIDTH, windowed},
    table::{GENERATOR, Multiples},
    wnaf,
};
use crate::curve::{Affine, COMB_WIDTH, FieldOps, Jacobian, Lanes, Ring};
use core::array;
use sm_low::{Mask, wipe_with};

/// Whether the target has back ends with vectors. Those without have little stack, too.
pub(crate) const WIDE: bool = cfg!(any(
    all(target_arch = "x86_64", target_feature = "sse2"),
    all(target_arch = "aarch64", target_feature = "neon")
));

/// The most items that one call takes.
pub(crate) const BATCH: usize = if WIDE { 32 } else { 4 };

/// `out[i]` = `scalars[i]`·G, where (0, 0) stands for the identity.
pub(crate) fn mul_base<F: Lanes<N>, const N: usize, const G: usize>(
    f: F,
    scalars: &[Scalar],
    out: &mut [Affine],
) {
    let mut products = [blank(f); G];
    let products = &mut products[..scalars.len().div_ceil(N)];
    comb::<F, N, G>(f, scalars, products);
    finish::<F, N, G>(f, products, out, |i| scalars[i].is_zero().into());
}

/// Takes each row through all the vectors, so that it is fetched and laid out once.
#[cfg(feature = "precomputed-tables")]
fn comb<F: Lanes<N>, const N: usize, const G: usize>(
    f: F,
    scalars: &[Scalar],
    products: &mut [Jacobian<F::Element>],
) {
    use crate::curve::Xyzz;

    let mut chunks = scalars.chunks(N);
    let all_digits: [_; G] = array::from_fn(|_| chunks.next().map(digits::<COMB_WIDTH, N>));
    let nothing = Xyzz([f.one(); 4]);
    let mut sums = [nothing; G];
    for (i, row) in GENERATOR.0.iter().enumerate().rev() {
        let row = f.share(row);
        for (sum, digits) in sums.iter_mut().zip(all_digits.iter().flatten()) {
            let term = digits.term(
                f,
                i,
                #[inline(always)]
                |indices| f.lookup_shared(&row, indices),
            );
            if i == Digits::<COMB_WIDTH, N>::TOP {
                *sum = Xyzz::from_affine(f, &term);
            } else {
                sum.add_affine(f, &term);
            }
        }
    }
    for (product, sum) in products.iter_mut().zip(&sums) {
        *product = sum.to_jacobian(f);
    }
    wipe_with(nothing, &mut sums);
}

/// With only the first row of the comb, doublings stand in for the others.
#[cfg(not(feature = "precomputed-tables"))]
fn comb<F: Lanes<N>, const N: usize, const G: usize>(
    f: F,
    scalars: &[Scalar],
    products: &mut [Jacobian<F::Element>],
) {
    let row = f.share(&GENERATOR.0[0]);
    for (product, scalars) in products.iter_mut().zip(scalars.chunks(N)) {
        *product = windowed(
            f,
            &digits::<COMB_WIDTH, N>(scalars),
            #[inline(always)]
            |indices| f.lookup_shared(&row, indices),
        );
    }
}

/// `out[i]` = `scalars[i]`·`points[i]`, where (0, 0) stands for the identity.
pub(crate) fn mul<F: Lanes<N>, const N: usize, const G: usize>(
    f: F,
    points: &[Affine],
    scalars: &[Scalar],
    out: &mut [Affine],
) {
    let mut products = [blank(f); G];
    let products = &mut products[..scalars.len().div_ceil(N)];
    with_tables::<F, N, G, WINDOW_LEN>(f, points, |vector, tables| {
        products[vector] = windowed(
            f,
            &digits::<WINDOW_WIDTH, N>(&scalars[N * vector..]),
            #[inline(always)]
            |indices| f.lookup_own(tables, indices),
        );
    });
    finish::<F, N, G>(f, products, out, |i| {
        Mask::from(scalars[i].is_zero()) | points[i].y.is_zero()
    });
}

/// `out[i]` = `t[i]`·`points[i]` + `s[i]`·G one after another, for points other than the identity.
pub(crate) fn mul_add_base_vartime(
    f: impl FieldOps,
    points: &[Affine],
    [t, s]: [&[Scalar]; 2],
    out: &mut [Jacobian],
) {
    with_tables::<_, 1, BATCH, { wnaf::TABLE_LEN }>(f, points, |i, table| {
        out[i] = wnaf::mul_table_add_base_vartime(f, table, &t[i], &s[i]);
    });
}

fn blank<R: Ring>(f: R) -> Jacobian<R::Element> {
    let one = f.one();
    let (x, y, z) = (one, one, one);
    Jacobian { x, y, z }
}

/// The digits of the first `N` scalars.
fn digits<const W: usize, const N: usize>(scalars: &[Scalar]) -> Digits<W, N> {
    Digits::new(|lane| {
        let mut k = scalars[lane.min(scalars.len() - 1)].to_limbs();
        k[0] |= Mask::if_zero(k[0] | k[1] | k[2] | k[3]).keep(&[1])[0];
        k
    })
}

/// Calls `each` with the number of each vector, and the odd multiples of its points.
fn with_tables<F: Lanes<N>, const N: usize, const G: usize, const LEN: usize>(
    f: F,
    points: &[Affine],
    mut each: impl FnMut(usize, &[Affine<F::Element>; LEN]),
) {
    let mut tables = [Multiples::blank(f); G];
    let z = &mut [f.one(); G][..points.len().div_ceil(N)];
    for (vector, points) in points.chunks(N).enumerate() {
        let Affine { x, y } = f.load(&array::from_fn(|lane| {
            let point = &points[lane.min(points.len() - 1)];
            Affine::select(point.y.is_zero(), &Affine::GENERATOR, point)
        }));
        z[vector] = tables[vector].fill(f, &Jacobian { x, y, z: f.one() });
    }
    invert_all::<F, G>(f, z);
    for (vector, inverse) in z.iter().enumerate() {
        each(vector, tables[vector].normalize(f, *inverse));
    }
}

/// Writes the affine form of `products` to `out`, and wipes them.
fn finish<F: Lanes<N>, const N: usize, const G: usize>(
    f: F,
    products: &mut [Jacobian<F::Element>],
    out: &mut [Affine],
    is_identity: impl Fn(usize) -> Mask,
) {
    let mut z = [f.one(); G];
    let z = &mut z[..products.len()];
    for (z, product) in z.iter_mut().zip(&*products) {
        *z = product.z;
    }
    invert_all::<F, G>(f, z);
    for (vector, out) in out.chunks_mut(N).enumerate() {
        let mut points = f.store(&products[vector].numerators().scale(f, &z[vector]));
        for (lane, out) in out.iter_mut().enumerate() {
            *out = Affine::select(is_identity(N * vector + lane), &Affine::ZERO, &points[lane]);
        }
        wipe_with(Affine::ZERO, &mut points);
    }
    wipe_with(f.one(), z);
    wipe_with(blank(f), products);
}

/// Montgomery's trick: inverts up to `G` values that are not zero, with one inversion.
fn invert_all<R: Ring, const G: usize>(f: R, values: &mut [R::Element]) {
    let mut product = f.one();
    let mut before = [product; G];
    for (before, value) in before.iter_mut().zip(&*values) {
        *before = product;
        product = f.product(value, &product);
    }
    let mut inverse = f.invert(&product);
    for (value, before) in values.iter_mut().zip(&before).rev() {
        (*value, inverse) = (f.product(before, &inverse), f.product(value, &inverse));
    }
    wipe_with(f.one(), &mut before);
}
