//! A scalar round with BMI1 and BMI2.
//!
//! It is in assembly for its order, which keeps the chain through E at seven cycles, and because
//! it needs no `mov`: B and F are rotated into new registers, and FF and GG take their old ones.

/// The round after `$v`. `W[j]` lies `$w` bytes after `$words`, and `W′[j]` lies `$w_prime` bytes
/// after that. The lines of `$sum` put `ss2` + `e` + `T[j]` in `b9`, and the operands that follow
/// are theirs.
///
/// # Safety
///
/// The CPU must have BMI1 and BMI2, and all that the round reads must be initialized.
macro_rules! scalar_round {
    ($v:expr, early: $early:expr, $($rest:tt)+) => {
        if $early {
            scalar_round! {
                gg: ["xor {f:e}, {g:e}", "xor {f:e}, {e:e}"],
                ff: ["xor {b:e}, {c:e}", "xor {b:e}, {a:e}"],
                $v, $($rest)+
            }
        } else {
            // The majority is (B & C) + ((B ^ C) & A), as the two have no bit in common.
            scalar_round! {
                gg: ["xor {f:e}, {g:e}", "and {f:e}, {e:e}", "xor {f:e}, {g:e}"],
                ff: [
                    "xor {b:e}, {c:e}", "andn {f:e}, {b:e}, {c:e}", "and {b:e}, {a:e}",
                    "add {d:e}, {f:e}"
                ],
                $v, $($rest)+
            }
        }
    };
    (
        gg: [$($gg:literal),+], ff: [$($ff:literal),+], $v:expr,
        words: $words:expr, w: $w:expr, w_prime: $w_prime:expr,
        sum: [$($sum:literal),+], $($operands:tt)+
    ) => {{
        let [a, b, c, mut d, e, f, g, mut h]: [u32; 8] = $v;
        let (b9, f19): (u32, u32);
        core::arch::asm!(
            "rorx {f19:e}, {f:e}, 13",
            "add {h:e}, [{words} + {w}]",
            $($gg,)+
            "rorx {ss2:e}, {a:e}, 20",
            $($sum,)+
            "add {h:e}, {f:e}",
            "add {d:e}, [{words} + {w} + {w_prime}]",
            "rorx {b9:e}, {b9:e}, 25", // SS1
            "add {h:e}, {b9:e}", // TT2
            "xor {ss2:e}, {b9:e}",
            "rorx {b9:e}, {b:e}, 23",
            "rorx {f:e}, {h:e}, 23",
            "xor {h:e}, {f:e}",
            "rorx {f:e}, {f:e}, 24",
            "xor {h:e}, {f:e}", // P0(TT2)
            $($ff,)+
            "add {d:e}, {b:e}",
            "add {d:e}, {ss2:e}", // TT1
            a = in(reg) a,
            b = inout(reg) b => _,
            c = in(reg) c,
            d = inout(reg) d,
            e = in(reg) e,
            f = inout(reg) f => _,
            g = in(reg) g,
            h = inout(reg) h,
            b9 = out(reg) b9,
            f19 = out(reg) f19,
            ss2 = out(reg) _,
            // A pointer would leave half of its register undefined on x32.
            words = in(reg) $words.expose_provenance() as u64,
            w = const $w,
            w_prime = const $w_prime,
            $($operands)+,
            options(readonly, nostack),
        );
        [d, a, b9, c, h, e, f19, g]
    }};
}

pub(super) use scalar_round;
