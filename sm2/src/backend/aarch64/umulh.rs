//! Field arithmetic with MUL, UMULH and unbroken ADCS chains, which the compiler does not keep.
//!
//! The reduction is the one that the portable back end explains. It uses shifts, because the
//! multiplier is the bottleneck on Neoverse N1 and Cortex-A72.

use crate::curve::{Fe, FieldOps};
use core::arch::asm;

/// Needs only the base instruction set.
#[derive(Clone, Copy, Eq, Hash, PartialEq)]
pub(crate) struct Umulh;

/// Adds a·`$top` to the limbs from `$t0` up, and makes `$top` the new highest limb.
#[rustfmt::skip]
macro_rules! product_row {
    ($t0:literal, $t1:literal, $t2:literal, $t3:literal, $top:literal) => { lines!(
        ["mul {u0}, {a0}, ", $top] ["adds ", $t0, ", ", $t0, ", {u0}"]
        ["mul {u0}, {a1}, ", $top] ["adcs ", $t1, ", ", $t1, ", {u0}"]
        ["mul {u0}, {a2}, ", $top] ["adcs ", $t2, ", ", $t2, ", {u0}"]
        ["mul {u0}, {a3}, ", $top] ["adcs ", $t3, ", ", $t3, ", {u0}"]
        ["umulh {u0}, {a0}, ", $top]
        ["umulh {u1}, {a1}, ", $top]
        ["umulh {u2}, {a2}, ", $top]
        ["umulh {u3}, {a3}, ", $top] ["adc {u3}, {u3}, xzr"]
        ["adds ", $t1, ", ", $t1, ", {u0}"]
        ["adcs ", $t2, ", ", $t2, ", {u1}"]
        ["adcs ", $t3, ", ", $t3, ", {u2}"]
        ["adc ", $top, ", {u3}, xzr"]
    ) };
}

/// One step of the reduction, after which `$m` is the highest limb.
#[rustfmt::skip]
macro_rules! reduction_step {
    ($m:literal, $t1:literal, $t2:literal, $t3:literal) => { lines!(
        ["lsl {u2}, ", $m, ", #32"] ["lsr {u3}, ", $m, ", #32"]
        ["subs {u0}, {u2}, ", $m]   ["sbc {u1}, {u3}, xzr"]
        ["subs ", $t1, ", ", $t1, ", {u0}"]
        ["sbcs ", $t2, ", ", $t2, ", {u1}"]
        ["sbcs ", $t3, ", ", $t3, ", {u2}"]
        ["sbc ", $m, ", ", $m, ", {u3}"]
    ) };
}

/// Adds p to t0..t3 if u0 is all ones. p's limbs are −1, −2³², −1 and −2³² − 1.
#[rustfmt::skip]
macro_rules! add_p_if_u0 {
    () => { lines!(
        ["and {u1}, {u0}, #0xffffffff00000000"]
        ["and {u3}, {u0}, #0xfffffffeffffffff"]
        ["adds {t0}, {t0}, {u0}"] ["adcs {t1}, {t1}, {u1}"]
        ["adcs {t2}, {t2}, {u0}"] ["adcs {t3}, {t3}, {u3}"]
    ) };
}

/// Sets t0..t3 to their sum modulo p with t4..t7, which it overwrites.
#[rustfmt::skip]
macro_rules! add_halves {
    () => { lines!(
        ["adds {t0}, {t0}, {t4}"] ["adcs {t1}, {t1}, {t5}"]
        ["adcs {t2}, {t2}, {t6}"] ["adcs {t3}, {t3}, {t7}"] ["adc {u0}, xzr, xzr"]
        // Subtracting a limb of all ones is adding zero, with the same carry.
        ["mov {u1}, #0xffffffff00000000"]
        ["mov {u3}, #0xfffffffeffffffff"]
        ["adds {t4}, {t0}, #1"]  ["sbcs {t5}, {t1}, {u1}"]
        ["adcs {t6}, {t2}, xzr"] ["sbcs {t7}, {t3}, {u3}"] ["sbcs xzr, {u0}, xzr"]
        ["csel {t0}, {t4}, {t0}, cs"] ["csel {t1}, {t5}, {t1}, cs"]
        ["csel {t2}, {t6}, {t2}, cs"] ["csel {t3}, {t7}, {t3}, cs"]
    ) };
}

/// Reduces the product t0..t7 into t0..t3.
macro_rules! reduce {
    () => {
        concat!(
            reduction_step!("{t0}", "{t1}", "{t2}", "{t3}"),
            reduction_step!("{t1}", "{t2}", "{t3}", "{t0}"),
            reduction_step!("{t2}", "{t3}", "{t0}", "{t1}"),
            reduction_step!("{t3}", "{t0}", "{t1}", "{t2}"),
            add_halves!(),
        )
    };
}

#[rustfmt::skip]
impl FieldOps for Umulh {
    #[inline(always)]
    fn mul(self, a: &Fe, b: &Fe) -> Fe {
        let (t0, t1, t2, t3);
        // SAFETY: baseline instructions on registers.
        unsafe {
            asm!(
                // Each limb of b gives its register to a limb of the high half.
                "mul {t0}, {a0}, {t4}", "umulh {u0}, {a0}, {t4}",
                "mul {t1}, {a1}, {t4}", "umulh {u1}, {a1}, {t4}", "adds {t1}, {t1}, {u0}",
                "mul {t2}, {a2}, {t4}", "umulh {u2}, {a2}, {t4}", "adcs {t2}, {t2}, {u1}",
                "mul {t3}, {a3}, {t4}", "umulh {t4}, {a3}, {t4}", "adcs {t3}, {t3}, {u2}",
                "adc {t4}, {t4}, xzr",
                product_row!("{t1}", "{t2}", "{t3}", "{t4}", "{t5}"),
                product_row!("{t2}", "{t3}", "{t4}", "{t5}", "{t6}"),
                product_row!("{t3}", "{t4}", "{t5}", "{t6}", "{t7}"),
                reduce!(),
                a0 = in(reg) a.0[0], a1 = in(reg) a.0[1], a2 = in(reg) a.0[2], a3 = in(reg) a.0[3],
                t0 = out(reg) t0, t1 = out(reg) t1, t2 = out(reg) t2, t3 = out(reg) t3,
                t4 = inout(reg) b.0[0] => _, t5 = inout(reg) b.0[1] => _,
                t6 = inout(reg) b.0[2] => _, t7 = inout(reg) b.0[3] => _,
                u0 = out(reg) _, u1 = out(reg) _, u2 = out(reg) _, u3 = out(reg) _,
                options(pure, nomem, nostack),
            );
        }
        Fe([t0, t1, t2, t3])
    }

    #[inline(always)]
    fn square(self, a: &Fe) -> Fe {
        let (t0, t1, t2, t3);
        // SAFETY: baseline instructions on registers.
        unsafe {
            asm!(
                // The six cross products.
                "mul {t1}, {a0}, {a1}", "umulh {t2}, {a0}, {a1}",
                "mul {u0}, {a0}, {a2}", "umulh {t3}, {a0}, {a2}", "adds {t2}, {t2}, {u0}",
                "mul {u0}, {a0}, {a3}", "umulh {t4}, {a0}, {a3}", "adcs {t3}, {t3}, {u0}",
                "mul {u0}, {a1}, {a3}", "umulh {t5}, {a1}, {a3}", "adcs {t4}, {t4}, {u0}",
                "mul {u0}, {a2}, {a3}", "umulh {t6}, {a2}, {a3}", "adcs {t5}, {t5}, {u0}",
                "adc {t6}, {t6}, xzr",
                "mul {u0}, {a1}, {a2}", "umulh {u1}, {a1}, {a2}",
                "adds {t3}, {t3}, {u0}", "adcs {t4}, {t4}, {u1}",
                "adcs {t5}, {t5}, xzr", "adc {t6}, {t6}, xzr",
                // Doubled, plus the four squares.
                "adds {t1}, {t1}, {t1}", "adcs {t2}, {t2}, {t2}", "adcs {t3}, {t3}, {t3}",
                "adcs {t4}, {t4}, {t4}", "adcs {t5}, {t5}, {t5}", "adcs {t6}, {t6}, {t6}",
                "adc {t7}, xzr, xzr",
                "mul {t0}, {a0}, {a0}",
                "umulh {u1}, {a0}, {a0}", "adds {t1}, {t1}, {u1}",
                "mul {u0}, {a1}, {a1}",   "adcs {t2}, {t2}, {u0}",
                "umulh {u1}, {a1}, {a1}", "adcs {t3}, {t3}, {u1}",
                "mul {u0}, {a2}, {a2}",   "adcs {t4}, {t4}, {u0}",
                "umulh {u1}, {a2}, {a2}", "adcs {t5}, {t5}, {u1}",
                "mul {u0}, {a3}, {a3}",   "adcs {t6}, {t6}, {u0}",
                "umulh {u1}, {a3}, {a3}", "adc {t7}, {t7}, {u1}",
                reduce!(),
                a0 = in(reg) a.0[0], a1 = in(reg) a.0[1], a2 = in(reg) a.0[2], a3 = in(reg) a.0[3],
                t0 = out(reg) t0, t1 = out(reg) t1, t2 = out(reg) t2, t3 = out(reg) t3,
                t4 = out(reg) _, t5 = out(reg) _, t6 = out(reg) _, t7 = out(reg) _,
                u0 = out(reg) _, u1 = out(reg) _, u2 = out(reg) _, u3 = out(reg) _,
                options(pure, nomem, nostack),
            );
        }
        Fe([t0, t1, t2, t3])
    }

    #[inline(always)]
    fn sub(self, a: &Fe, b: &Fe) -> Fe {
        let Fe([mut t0, mut t1, mut t2, mut t3]) = *a;
        // SAFETY: baseline instructions on registers.
        unsafe {
            asm!(
                "subs {t0}, {t0}, {b0}", "sbcs {t1}, {t1}, {b1}",
                "sbcs {t2}, {t2}, {b2}", "sbcs {t3}, {t3}, {b3}",
                "csetm {u0}, cc",
                add_p_if_u0!(),
                t0 = inout(reg) t0, t1 = inout(reg) t1, t2 = inout(reg) t2, t3 = inout(reg) t3,
                b0 = in(reg) b.0[0], b1 = in(reg) b.0[1], b2 = in(reg) b.0[2], b3 = in(reg) b.0[3],
                u0 = out(reg) _, u1 = out(reg) _, u3 = out(reg) _,
                options(pure, nomem, nostack),
            );
        }
        Fe([t0, t1, t2, t3])
    }

    #[inline(always)]
    fn add(self, a: &Fe, b: &Fe) -> Fe {
        let Fe([mut t0, mut t1, mut t2, mut t3]) = *a;
        // SAFETY: baseline instructions on registers.
        unsafe {
            asm!(
                add_halves!(),
                t0 = inout(reg) t0, t1 = inout(reg) t1, t2 = inout(reg) t2, t3 = inout(reg) t3,
                t4 = inout(reg) b.0[0] => _, t5 = inout(reg) b.0[1] => _,
                t6 = inout(reg) b.0[2] => _, t7 = inout(reg) b.0[3] => _,
                u0 = out(reg) _, u1 = out(reg) _, u3 = out(reg) _,
                options(pure, nomem, nostack),
            );
        }
        Fe([t0, t1, t2, t3])
    }

    #[inline(always)]
    fn half(self, a: &Fe) -> Fe {
        let Fe([mut t0, mut t1, mut t2, mut t3]) = *a;
        // SAFETY: baseline instructions on registers.
        unsafe {
            asm!(
                "sbfx {u0}, {t0}, #0, #1",
                add_p_if_u0!(),
                "adc {u0}, xzr, xzr",
                "extr {t0}, {t1}, {t0}, #1", "extr {t1}, {t2}, {t1}, #1",
                "extr {t2}, {t3}, {t2}, #1", "extr {t3}, {u0}, {t3}, #1",
                t0 = inout(reg) t0, t1 = inout(reg) t1, t2 = inout(reg) t2, t3 = inout(reg) t3,
                u0 = out(reg) _, u1 = out(reg) _, u3 = out(reg) _,
                options(pure, nomem, nostack),
            );
        }
        Fe([t0, t1, t2, t3])
    }
}
