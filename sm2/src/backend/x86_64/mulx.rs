//! Field arithmetic with MULX, ADCX and ADOX, and table scans with AVX2.
//!
//! The reduction is the one that the portable back end explains. Intel cores run shifts and
//! additions with carry on the same two ports, which bound this code, so the multiples of m come
//! from the otherwise idle multiplier.
//!
//! A sum below 2p is reduced by adding the bias K = 2²⁵⁶ − p, with limbs [1, 2³² − 1, 0, 2³²], to
//! one term beforehand. The addition then carries out exactly if the sum is at least p, and in that
//! case has already subtracted p. Otherwise, adding p takes the bias off again.

use crate::curve::{Affine, Fe, FieldOps};
use core::arch::{asm, x86_64::*};
use sm_low::barrier;

/// Proof that the CPU has ADX, AVX2 and BMI2.
#[derive(Clone, Copy, Eq, Hash, PartialEq)]
pub(crate) struct Mulx(());

impl Mulx {
    #[inline]
    pub(crate) fn detect() -> Option<Self> {
        // valgrind executes ADX but hides it in CPUID, and the taint check must reach this code.
        (cfg!(shangmi_taint) || detected()).then_some(Self(()))
    }
}

/// Adds a·`$top` to the limbs from `$t0` up. `$top` then becomes the new highest limb, and takes
/// one limb of the bias along with the last carry. As a < p, the new limb is at most 2⁶⁴ − 2³²,
/// which just leaves room for 2³² − 1. The last row has room for 2³² only because b < p too.
#[rustfmt::skip]
macro_rules! product_row {
    ($t0:literal, $t1:literal, $t2:literal, $t3:literal, $top:literal, $bias:literal) => { lines!(
        ["mov rdx, ", $top]
        ["xor {lo:e}, {lo:e}"]
        ["mulx {hi}, {lo}, [{c1}]"]         ["adox ", $t0, ", {lo}"] ["adcx ", $t1, ", {hi}"]
        ["mulx {hi}, {lo}, [{c1} + 8]"]     ["adox ", $t1, ", {lo}"] ["adcx ", $t2, ", {hi}"]
        ["mulx {hi}, {lo}, [{c1} + 16]"]    ["adox ", $t2, ", {lo}"] ["adcx ", $t3, ", {hi}"]
        ["mulx ", $top, ", {lo}, [{c1} + 24]"] ["adox ", $t3, ", {lo}"]
        ["mov {lo}, ", $bias] ["adox ", $top, ", {lo}"] ["adc ", $top, ", 0"]
    ) };
}

/// One step of the reduction, after which `$m` is the highest limb. c1 is 2³² − 1 and c2 is 2³².
#[rustfmt::skip]
macro_rules! reduction_step {
    ($m:literal, $t1:literal, $t2:literal, $t3:literal) => { lines!(
        ["mov rdx, ", $m]
        ["mulx {hi}, {lo}, {c1}"] ["sub ", $t1, ", {lo}"] ["sbb ", $t2, ", {hi}"]
        ["mulx {hi}, {lo}, {c2}"] ["sbb ", $t3, ", {lo}"] ["sbb ", $m, ", {hi}"]
    ) };
}

/// Adds p to t0..t3 if `mask` is all ones. p's limbs are −1, −2³², −1 and −2³² − 1.
#[rustfmt::skip]
macro_rules! add_p_if {
    ($mask:literal) => { lines!(
        ["mov {lo}, ", $mask]
        ["shl {lo}, 32"]
        ["lea {hi}, [{lo} + ", $mask, "]"]
        ["add {t0}, ", $mask] ["adc {t1}, {lo}"] ["adc {t2}, ", $mask] ["adc {t3}, {hi}"]
    ) };
}

/// Sets t0..t3 to their sum modulo p with t4..t7, where one of the two holds the bias.
#[rustfmt::skip]
macro_rules! add_biased {
    ($scratch:literal) => { lines!(
        ["mov ", $scratch, ", -1"]
        ["add {t0}, {t4}"] ["adc {t1}, {t5}"] ["adc {t2}, {t6}"] ["adc {t3}, {t7}"]
        ["adc ", $scratch, ", 0"]
        [add_p_if!($scratch)]
    ) };
}

/// Reduces the product t0..t7, whose high half holds the bias, into t0..t3.
macro_rules! reduce {
    () => {
        concat!(
            reduction_step!("{t0}", "{t1}", "{t2}", "{t3}"),
            reduction_step!("{t1}", "{t2}", "{t3}", "{t0}"),
            reduction_step!("{t2}", "{t3}", "{t0}", "{t1}"),
            reduction_step!("{t3}", "{t0}", "{t1}", "{t2}"),
            add_biased!("rdx"),
        )
    };
}

#[rustfmt::skip]
impl FieldOps for Mulx {
    #[inline(always)]
    fn mul(self, a: &Fe, b: &Fe) -> Fe {
        let (t0, t1, t2, t3);
        // A pointer would leave half of its register undefined on x32.
        let address = a.0.as_ptr().expose_provenance() as u64;
        // SAFETY: `self` proves ADX and BMI2, and the block reads the four limbs of `a`.
        unsafe {
            asm!(
                // c1 points to a. Each limb of b gives its register to a limb of the high half.
                "mov rdx, {t4}",
                "mulx {t1}, {t0}, [{c1}]",
                "mulx {t2}, {lo}, [{c1} + 8]",  "add {t1}, {lo}",
                "mulx {t3}, {lo}, [{c1} + 16]", "adc {t2}, {lo}",
                "mulx {t4}, {lo}, [{c1} + 24]", "adc {t3}, {lo}",
                "adc {t4}, 1",
                product_row!("{t1}", "{t2}", "{t3}", "{t4}", "{t5}", "0xffffffff"),
                product_row!("{t2}", "{t3}", "{t4}", "{t5}", "{t6}", "0"),
                product_row!("{t3}", "{t4}", "{t5}", "{t6}", "{t7}", "0x100000000"),
                "mov {c1:e}, -1",
                "lea {c2}, [{c1} + 1]",
                reduce!(),
                t0 = out(reg) t0, t1 = out(reg) t1, t2 = out(reg) t2, t3 = out(reg) t3,
                t4 = inout(reg) b.0[0] => _, t5 = inout(reg) b.0[1] => _,
                t6 = inout(reg) b.0[2] => _, t7 = inout(reg) b.0[3] => _,
                c1 = inout(reg) address => _, c2 = out(reg) _,
                lo = out(reg) _, hi = out(reg) _, out("rdx") _,
                options(pure, readonly, nostack),
            );
        }
        Fe([t0, t1, t2, t3])
    }

    #[inline(always)]
    fn square(self, a: &Fe) -> Fe {
        let (t0, t1, t2, t3);
        // SAFETY: `self` proves ADX and BMI2, and the block touches no memory.
        unsafe {
            asm!(
                // The limbs of a start in t0, c1, c2 and t7. First their six cross products.
                "mov rdx, {t0}",
                "mulx {t2}, {t1}, {c1}",
                "mulx {t3}, {lo}, {c2}", "add {t2}, {lo}",
                "mulx {t4}, {lo}, {t7}", "adc {t3}, {lo}",
                "mov rdx, {t7}",
                "mulx {t5}, {lo}, {c1}", "adc {t4}, {lo}",
                "mulx {t6}, {lo}, {c2}", "adc {t5}, {lo}", "adc {t6}, 0",
                "mov rdx, {c1}",
                "mulx {hi}, {lo}, {c2}", "add {t3}, {lo}", "adc {t4}, {hi}",
                "adc {t5}, 0", "adc {t6}, 0",
                // One carry chain doubles them while the other adds the four squares.
                "xor {lo:e}, {lo:e}",
                "mulx {c1}, {lo}, rdx",
                "mov rdx, {t0}",
                "mulx {hi}, {t0}, rdx", "adcx {t1}, {t1}", "adox {t1}, {hi}",
                "adcx {t2}, {t2}", "adox {t2}, {lo}",
                "adcx {t3}, {t3}", "adox {t3}, {c1}",
                "mov rdx, {c2}",
                "mulx {hi}, {lo}, rdx", "adcx {t4}, {t4}", "adox {t4}, {lo}",
                "adcx {t5}, {t5}", "adox {t5}, {hi}",
                "mov rdx, {t7}",
                "mulx {t7}, {lo}, rdx", "adcx {t6}, {t6}", "adox {t6}, {lo}",
                "mov {c1:e}, -1",
                "lea {c2}, [{c1} + 1]",
                // The bias, whose highest limb goes in with the last carries.
                "adox {t7}, {c2}", "adc {t7}, 0",
                "add {t4}, 1", "adc {t5}, {c1}", "adc {t6}, 0", "adc {t7}, 0",
                reduce!(),
                t0 = inout(reg) a.0[0] => t0, t1 = out(reg) t1, t2 = out(reg) t2, t3 = out(reg) t3,
                t4 = out(reg) _, t5 = out(reg) _, t6 = out(reg) _, t7 = inout(reg) a.0[3] => _,
                c1 = inout(reg) a.0[1] => _, c2 = inout(reg) a.0[2] => _,
                lo = out(reg) _, hi = out(reg) _, out("rdx") _,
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
                "xor {mask:e}, {mask:e}",
                "sub {t0}, {b0}", "sbb {t1}, {b1}", "sbb {t2}, {b2}", "sbb {t3}, {b3}",
                "sbb {mask}, {mask}",
                add_p_if!("{mask}"),
                t0 = inout(reg) t0, t1 = inout(reg) t1, t2 = inout(reg) t2, t3 = inout(reg) t3,
                b0 = in(reg) b.0[0], b1 = in(reg) b.0[1], b2 = in(reg) b.0[2], b3 = in(reg) b.0[3],
                lo = out(reg) _, hi = out(reg) _, mask = out(reg) _,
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
                "mov {lo:e}, -1",
                "lea {hi}, [{lo} + 1]",
                "add {t0}, 1", "adc {t1}, {lo}", "adc {t2}, 0", "adc {t3}, {hi}",
                add_biased!("{mask}"),
                t0 = inout(reg) t0, t1 = inout(reg) t1, t2 = inout(reg) t2, t3 = inout(reg) t3,
                t4 = in(reg) b.0[0], t5 = in(reg) b.0[1], t6 = in(reg) b.0[2], t7 = in(reg) b.0[3],
                lo = out(reg) _, hi = out(reg) _, mask = out(reg) _,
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
                "mov {mask:e}, {t0:e}", "and {mask:e}, 1", "neg {mask}",
                add_p_if!("{mask}"),
                "sbb {mask}, {mask}",
                "shrd {t0}, {t1}, 1", "shrd {t1}, {t2}, 1", "shrd {t2}, {t3}, 1",
                "shrd {t3}, {mask}, 1",
                t0 = inout(reg) t0, t1 = inout(reg) t1, t2 = inout(reg) t2, t3 = inout(reg) t3,
                lo = out(reg) _, hi = out(reg) _, mask = out(reg) _,
                options(pure, nomem, nostack),
            );
        }
        Fe([t0, t1, t2, t3])
    }

    #[inline(always)]
    fn lookup<const N: usize>(self, table: &[Affine; N], index: u32) -> Affine {
        // SAFETY: `self` proves the features.
        unsafe { scan(table, index) }
    }
}

sm_low::entry_points! {
    features: ["adx", "avx2", "bmi2"];

    fn scan<const N: usize>(table: &[Affine; N], index: u32) -> Affine {
        // The count is hidden from the optimizer, which would otherwise compare it as a scalar.
        let mut countdown = barrier::ymm(_mm256_set1_epi32(index.cast_signed()));
        let mut found = [_mm256_setzero_si256(); 2];
        for entry in table {
            let mask = _mm256_cmpeq_epi32(countdown, _mm256_setzero_si256());
            countdown = _mm256_sub_epi32(countdown, _mm256_set1_epi32(1));
            for (found, coordinate) in found.iter_mut().zip([&entry.x, &entry.y]) {
                // SAFETY: a coordinate is 32 bytes, and the load needs no alignment.
                let coordinate = unsafe { _mm256_loadu_si256(coordinate.0.as_ptr().cast()) };
                *found = _mm256_or_si256(*found, _mm256_and_si256(mask, coordinate));
            }
        }
        // SAFETY: both types are 64 bytes of plain integers.
        let [x, y] = unsafe { core::mem::transmute::<[__m256i; 2], [[u64; 4]; 2]>(found) };
        Affine { x: Fe(x), y: Fe(y) }
    }
}
