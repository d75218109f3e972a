//! The trait implementations that every cipher type repeats.

/// Gives a type that holds a key its name, a `Debug` that shows nothing else, and the promise that
/// it is wiped on drop. The type or its fields must keep that promise.
macro_rules! keyed_type {
    ($type:ident $(<$($parameter:ident),+>)?, $algorithm:literal) => {
        impl$(<$($parameter),+>)? cipher::AlgorithmName for $type$(<$($parameter),+>)? {
            fn write_alg_name(f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
                f.write_str($algorithm)
            }
        }

        impl$(<$($parameter),+>)? core::fmt::Debug for $type$(<$($parameter),+>)? {
            fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
                f.write_str(concat!(stringify!($type), " { ... }"))
            }
        }

        impl$(<$($parameter),+>)? zeroize::ZeroizeOnDrop for $type$(<$($parameter),+>)? {}
    };
}
