//! The inner step of modular inversion, with the architecture's conditional moves where it has any.

/// One divstep on (ζ, f, g), where ζ = −(δ + ½) is negative exactly if δ > 0.
#[inline(always)]
pub(super) fn divstep(zeta: i64, f: i64, g: i64) -> (i64, i64, i64) {
    #[cfg(all(target_arch = "x86_64", not(miri)))]
    {
        let (mut zeta, mut f, mut g) = (zeta, f, g);
        // SAFETY: baseline instructions on registers.
        unsafe {
            core::arch::asm!(
                "lea {sum}, [{g} + {f}]",
                "mov {difference}, {g}", "sub {difference}, {f}",
                "mov {swap}, {g}", "shl {swap}, 63",
                "cmovz {sum}, {g}",
                "and {swap}, {zeta}",
                "cmovs {f}, {g}", "cmovs {sum}, {difference}",
                "sar {swap}, 63", "xor {zeta}, {swap}",
                "dec {zeta}",
                "sar {sum}, 1",
                zeta = inout(reg) zeta, f = inout(reg) f, g = in(reg) g, sum = out(reg) g,
                difference = out(reg) _, swap = out(reg) _,
                options(pure, nomem, nostack),
            );
        }
        (zeta, f, g)
    }
    #[cfg(not(all(target_arch = "x86_64", not(miri))))]
    {
        let sign = |word| crate::mask::Mask::if_negative(word).get();
        let (positive, odd) = (sign(zeta), sign(g << 63));
        let swap = positive & odd;
        let twice_g = g.wrapping_add((f ^ positive).wrapping_sub(positive) & odd);
        (
            (zeta ^ swap).wrapping_sub(1),
            f ^ ((f ^ g) & swap),
            twice_g >> 1,
        )
    }
}
