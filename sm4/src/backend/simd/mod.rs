//! What the SIMD back ends share: safe code, generic over a small set of vector operations.
//!
//! Everything here is `#[inline(always)]` and free of closures, so that it dissolves into the
//! `#[target_feature]` entry point that uses it.

pub(super) mod aes;
pub(super) mod bytes;
pub(super) mod fused;
pub(super) mod ghash;
mod glue;
pub(super) mod native;
pub(super) mod sliced;
mod tweak;
pub(super) mod vector;

/// Defines methods of a token whose bodies call intrinsics that the token's features allow, and
/// that do not touch memory.
macro_rules! intrinsics {
    ($(fn $name:ident($($parameters:tt)*) -> $output:ty { $($body:tt)* })*) => {$(
        #[inline(always)]
        fn $name($($parameters)*) -> $output {
            // SAFETY: only a function that has the token's features can make the token.
            unsafe { $($body)* }
        }
    )*};
}

/// Defines a token that adds one CPU feature to a `Simd` token. Its `new` is safe to call only
/// from a function that has the feature.
macro_rules! extension {
    ($(#[$doc:meta])* $name:ident, $feature:literal) => {
        $(#[$doc])*
        #[derive(Clone, Copy)]
        pub(super) struct $name<S>(S);

        impl<S> $name<S> {
            #[inline]
            #[target_feature(enable = $feature)]
            pub(super) fn new(simd: S) -> Self {
                Self(simd)
            }
        }

        impl<S: crate::backend::simd::vector::Simd> crate::backend::simd::vector::Extension for $name<S> {
            type Simd = S;

            #[inline(always)]
            fn simd(self) -> S {
                self.0
            }
        }
    };
}
