//! AVX-512 IFMA: eight field elements side by side, and MULX for what has no eight of a kind.
//!
//! Many operations run one to a lane. A lone one still spreads the terms of a comb over the lanes,
//! and a lone verification spreads its doublings too.

mod field;
mod pair;
mod points;
mod table;
mod vector;

use super::mulx::Mulx;
use crate::curve::{Affine, Fe, FieldOps, Lanes, MulPair, Row, Xyzz};
use field::Reduced;
use vector::{LANES, Zmm};

/// Proof that the CPU has AVX-512 F and IFMA, and all that [`Mulx`] needs.
#[derive(Clone, Copy, Eq, Hash, PartialEq)]
pub(crate) struct Ifma(Mulx, Zmm);

impl Ifma {
    #[inline]
    pub(crate) fn detect() -> Option<Self> {
        Some(Self(Mulx::detect()?, Zmm::detect()?))
    }

    #[inline]
    pub(crate) fn lanes(self) -> Zmm {
        self.1
    }
}

impl FieldOps for Ifma {
    const MUL_PAIR_VARTIME: Option<MulPair<Self>> = Some(|f, pair| pair::mul_vartime(f.1, pair));

    #[inline(always)]
    fn mul(self, a: &Fe, b: &Fe) -> Fe {
        self.0.mul(a, b)
    }

    #[inline(always)]
    fn square(self, a: &Fe) -> Fe {
        self.0.square(a)
    }

    #[inline(always)]
    fn sub(self, a: &Fe, b: &Fe) -> Fe {
        self.0.sub(a, b)
    }

    #[inline(always)]
    fn add(self, a: &Fe, b: &Fe) -> Fe {
        self.0.add(a, b)
    }

    #[inline(always)]
    fn half(self, a: &Fe) -> Fe {
        self.0.half(a)
    }

    #[inline(always)]
    fn lookup<const N: usize>(self, table: &[Affine; N], index: u32) -> Affine {
        table::scan(self.1, table, index)
    }

    #[inline(always)]
    fn sum_in_lanes(self, term: &dyn Fn(usize) -> Affine) -> Option<Xyzz> {
        Some(points::sum(self.1, term))
    }
}

impl Lanes<LANES> for Zmm {
    type Shared<'a> = table::Columns;

    #[inline(always)]
    fn load(self, points: &[Affine; LANES]) -> Affine<Reduced> {
        points::load(self, points)
    }

    #[inline(always)]
    fn store(self, points: &Affine<Reduced>) -> [Affine; LANES] {
        points::store(points)
    }

    #[inline(always)]
    fn lookup_own<const LEN: usize>(
        self,
        tables: &[Affine<Reduced>; LEN],
        indices: &[u64; LANES],
    ) -> Affine<Reduced> {
        table::lookup_own(self, tables, indices)
    }

    #[inline(always)]
    fn share(self, row: &Row) -> table::Columns {
        table::Columns::new(self, row)
    }

    #[inline(always)]
    fn lookup_shared(self, row: &table::Columns, indices: &[u64; LANES]) -> Affine<Reduced> {
        row.lookup(self, indices)
    }

    #[inline(always)]
    fn negate_if(self, a: &Reduced, bits: &[u64; LANES]) -> Reduced {
        a.negate_where(self.vector(*bits).mask_of_bit(0))
    }
}
