//! The one macro that the assembly of every architecture shares.

/// Joins instructions into one template. Each stands in brackets, and may be made of pieces.
#[allow(unused_macros, reason = "some targets have no assembly")]
macro_rules! lines {
    ($([$($piece:expr),+])+) => { concat!($($($piece,)+ "\n",)+) };
}
