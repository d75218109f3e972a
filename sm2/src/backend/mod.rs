//! Field arithmetic for each instruction set, and the choice among them.
//!
//! # Safety of the assembly
//!
//! Every scalar field operation is one straight-line `asm!` block. It has no jump and no division, writes
//! only to its declared outputs and the flags, and leaves the stack alone. The only memory that it
//! reads is the four limbs behind a reference, at fixed offsets. Instructions beyond the
//! architecture's baseline appear only in methods of a token that detection alone can make.

#[macro_use]
mod lines;

#[cfg(all(target_arch = "aarch64", not(miri)))]
mod aarch64;
mod portable;
#[cfg(all(target_arch = "x86_64", target_feature = "sse2", not(miri)))]
mod x86_64;

pub(crate) use portable::Portable;

use core::fmt;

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
    #[cfg(all(target_arch = "x86_64", target_feature = "sse2", not(miri)))]
    Ifma(x86_64::Ifma),
    #[cfg(all(target_arch = "x86_64", target_feature = "sse2", not(miri)))]
    Mulx(x86_64::Mulx),
    #[cfg(all(target_arch = "aarch64", not(miri)))]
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
            #[cfg(all(target_arch = "x86_64", target_feature = "sse2", not(miri)))]
            x86_64::Ifma::detect().map(Kind::Ifma),
            #[cfg(all(target_arch = "x86_64", target_feature = "sse2", not(miri)))]
            x86_64::Mulx::detect().map(Kind::Mulx),
            #[cfg(all(target_arch = "aarch64", not(miri)))]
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
            #[cfg(all(target_arch = "x86_64", target_feature = "sse2", not(miri)))]
            Kind::Ifma(_) => "avx512-ifma",
            #[cfg(all(target_arch = "x86_64", target_feature = "sse2", not(miri)))]
            Kind::Mulx(_) => "mulx-adx",
            #[cfg(all(target_arch = "aarch64", not(miri)))]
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

/// Evaluates `$body` with `$f` bound to the `FieldOps` token of a [`Backend`]. It stands in for
/// a closure that is generic over the token's type.
macro_rules! dispatch {
    ($backend:expr, |$f:ident| $body:expr) => {
        match $backend.0 {
            #[cfg(all(target_arch = "x86_64", target_feature = "sse2", not(miri)))]
            $crate::backend::Kind::Ifma($f) => $body,
            #[cfg(all(target_arch = "x86_64", target_feature = "sse2", not(miri)))]
            $crate::backend::Kind::Mulx($f) => $body,
            #[cfg(all(target_arch = "aarch64", not(miri)))]
            $crate::backend::Kind::Umulh($f) => $body,
            $crate::backend::Kind::Portable($f) => $body,
        }
    };
}
pub(crate) use dispatch;

/// Like [`dispatch`], with `$f` bound to the back end's widest `Lanes` token, and the constant
/// `$n` to its count of lanes.
macro_rules! dispatch_lanes {
    ($backend:expr, |$f:ident, $n:ident| $body:expr) => {
        match $backend.0 {
            #[cfg(all(target_arch = "x86_64", target_feature = "sse2", not(miri)))]
            $crate::backend::Kind::Ifma(token) => {
                const $n: usize = 8;
                let $f = token.lanes();
                $body
            }
            _ => {
                const $n: usize = 1;
                $crate::backend::dispatch!($backend, |$f| $body)
            }
        }
    };
}
pub(crate) use dispatch_lanes;
