//! Field arithmetic for each instruction set, and the choice among them.
//!
//! # Safety of the assembly
//!
//! Every scalar field operation is one straight-line `asm!` block. It has no jump and no division, writes
//! only to its declared outputs and the flags, and leaves the stack alone. The only memory that it
//! reads is the four limbs behind a reference, at fixed offsets. Instructions beyond the
//! architecture's baseline appear only in methods of a token that detection alone can make.

/// Joins instructions into one template. Each stands in brackets, and may be made of pieces.
#[cfg(any(
    target_arch = "aarch64",
    all(target_arch = "x86_64", target_feature = "sse2")
))]
macro_rules! lines {
    ($([$($piece:expr),+])+) => { concat!($($($piece,)+ "\n",)+) };
}

#[cfg(target_arch = "aarch64")]
mod aarch64;
mod divstep;
mod portable;
mod secrecy;
#[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
mod x86_64;

pub(crate) use divstep::divstep;
pub(crate) use portable::Portable;
pub(crate) use secrecy::{declassify, opaque};

use crate::arithmetic::{Affine, Fe, Mask, formulas::Xyzz};
use core::fmt;

/// How many points [`FieldOps::sum_in_lanes`] adds.
#[allow(
    dead_code,
    reason = "some targets and feature sets have no lanes or no comb"
)]
pub(crate) const LANE_TERMS: usize = 40;

/// The constant-time operations modulo p that adding points takes, on one element or on several
/// side by side. A value of the implementing type is proof that the CPU can run them.
pub(crate) trait Ring: Copy {
    type Element: Copy;

    /// a·b. Where one operand has only just been computed, it is faster as `b`.
    fn mul(self, a: &Self::Element, b: &Self::Element) -> Self::Element;

    /// a².
    fn square(self, a: &Self::Element) -> Self::Element;

    /// a − b.
    fn sub(self, a: &Self::Element, b: &Self::Element) -> Self::Element;
}

/// What a back end supplies, on reduced elements in Montgomery form.
pub(crate) trait FieldOps: Ring<Element = Fe> {
    /// a + b, which costs more than a difference.
    fn add(self, a: &Fe, b: &Fe) -> Fe;

    /// a / 2.
    fn half(self, a: &Fe) -> Fe;

    /// 1 / a, or 0 for 0.
    #[inline(always)]
    fn invert(self, a: &Fe) -> Fe {
        a.invert()
    }

    /// `table[index]`, found by reading every entry.
    fn lookup<const N: usize>(self, table: &[Affine; N], index: u32) -> Affine {
        let mut found = Affine::ZERO;
        for (position, entry) in (0..).zip(table) {
            let mask = Mask::if_zero(u64::from(index ^ position));
            found.x = Fe::select(mask, &entry.x, &found.x);
            found.y = Fe::select(mask, &entry.y, &found.y);
        }
        found
    }

    /// The sum of the terms `0..LANE_TERMS`, if the back end can add them side by side. It may add
    /// in any order, so no two disjoint sets of terms may have equal or opposite sums.
    #[allow(dead_code, reason = "some feature sets have no comb")]
    #[inline(always)]
    fn sum_in_lanes(self, _term: &dyn Fn(usize) -> Affine) -> Option<Xyzz> {
        None
    }
}

/// An implementation of the curve arithmetic that this CPU can run.
///
/// Every operation picks [`Backend::detect`] by itself; this type is for reporting and testing.
///
/// ```
/// println!("SM2 runs on {}", shangmi_sm2::Backend::detect().name());
/// ```
#[derive(Clone, Copy, Eq, Hash, PartialEq)]
pub struct Backend(pub(crate) Kind);

#[derive(Clone, Copy, Eq, Hash, PartialEq)]
pub(crate) enum Kind {
    #[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
    Mulx(x86_64::Mulx),
    #[cfg(target_arch = "aarch64")]
    Umulh(aarch64::Umulh),
    Portable(Portable),
}

impl Backend {
    /// The fastest back end that this CPU can run.
    #[inline]
    pub fn detect() -> Self {
        sm_low::cpu::Algorithm::Sm2
            .pick(Self::available())
            .unwrap_or(Self(Kind::Portable(Portable)))
    }

    /// Every back end that this CPU can run, fastest first.
    #[inline]
    pub fn available() -> impl Iterator<Item = Self> {
        [
            #[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
            x86_64::Mulx::detect_with_ifma().map(Kind::Mulx),
            #[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
            x86_64::Mulx::detect().map(Kind::Mulx),
            #[cfg(target_arch = "aarch64")]
            Some(Kind::Umulh(aarch64::Umulh)),
            Some(Kind::Portable(Portable)),
        ]
        .into_iter()
        .flatten()
        .map(Self)
    }

    /// A short name: `avx512-ifma`, `mulx-adx`, `umulh` or `portable`.
    pub fn name(self) -> &'static str {
        match self.0 {
            #[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
            Kind::Mulx(token) => token.name(),
            #[cfg(target_arch = "aarch64")]
            Kind::Umulh(_) => "umulh",
            Kind::Portable(_) => "portable",
        }
    }
}

impl fmt::Debug for Backend {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Backend").field(&self.name()).finish()
    }
}

/// Evaluates `$body` with `$f` bound to the [`FieldOps`] token of a [`Backend`]. It stands in for
/// a closure that is generic over the token's type.
macro_rules! dispatch {
    ($backend:expr, |$f:ident| $body:expr) => {
        match $backend.0 {
            #[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
            $crate::backend::Kind::Mulx($f) => $body,
            #[cfg(target_arch = "aarch64")]
            $crate::backend::Kind::Umulh($f) => $body,
            $crate::backend::Kind::Portable($f) => $body,
        }
    };
}
pub(crate) use dispatch;
