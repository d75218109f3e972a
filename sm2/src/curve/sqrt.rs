//! Square roots modulo p, and the curve's equation, which decompression solves with them.

use super::{
    Fe, FieldOps,
    params::{A_BYTES, B_BYTES},
};
use sm_low::Mask;

impl Fe {
    /// x³ + ax + b, which is y² on the curve.
    pub(crate) fn curve_polynomial(&self, f: impl FieldOps) -> Self {
        const A: Fe = Fe::from_bytes_reduced(&A_BYTES);
        const B: Fe = Fe::from_bytes_reduced(&B_BYTES);
        f.add(&f.mul(self, &f.add(&f.square(self), &A)), &B)
    }

    /// A square root, and whether there is one.
    ///
    /// p ≡ 3 modulo 4, so the root is the power (p + 1)/4 = (2³² − 1)·(2¹⁶⁰ − 1)·2⁶².
    pub(crate) fn sqrt(&self, f: impl FieldOps) -> (Self, Mask) {
        let root = self.pow_ones(f, 32).pow_ones(f, 160).square_times(f, 62);
        (root, root.square_times(f, 1).equals(self))
    }

    /// The power 2^`count` − 1, whose exponent is `count` ones.
    fn pow_ones(&self, f: impl FieldOps, count: u32) -> Self {
        if count == 1 {
            return *self;
        }
        let (ones, shift, low) = if count % 2 == 1 {
            (self.pow_ones(f, count - 1), 1, *self)
        } else {
            let half = self.pow_ones(f, count / 2);
            (half, count / 2, half)
        };
        f.mul(&low, &ones.square_times(f, shift))
    }

    fn square_times(&self, f: impl FieldOps, count: u32) -> Self {
        (0..count).fold(*self, |a, _| f.square(&a))
    }
}
