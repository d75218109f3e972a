//! One stream with the Armv8.2 SM3 instructions, in `asm!` because their intrinsics are unstable.

use super::{neon, vectors::swap_bytes};
use crate::rounds::{Block, T};
use core::{
    arch::{aarch64::*, asm},
    mem::transmute,
};

back_end! {
    name: "arm-sm3",
    // Rust's `sm4` feature covers the SM3 instructions too.
    features: ["sm4"],
    extends: neon::KERNELS,
    // Four NEON lanes would be no faster than four messages through these instructions.
    serial: 5,
    compress: |state, blocks| rounds(state, blocks),
}

#[inline]
#[target_feature(enable = "sm4")]
fn rounds(state: &mut [u32; 8], blocks: &[Block]) {
    // The instructions keep A and E in the top lanes.
    let [a, b, c, d, e, f, g, h] = *state;
    // SAFETY: any 16 bytes are a vector.
    let mut v = unsafe { transmute::<[u32; 8], [uint32x4_t; 2]>([d, c, b, a, h, g, f, e]) };

    for block in blocks {
        // SAFETY: any 16 bytes are a vector.
        let mut w = unsafe { transmute::<Block, [uint32x4_t; 4]>(*block) }.map(swap_bytes);
        let [mut abcd, mut efgh] = v;

        // Four rounds from j. The instructions end in "a" for rounds 0 to 15, and else in "b".
        macro_rules! four_rounds {
            ($form:literal, $j:expr, $($lane:literal)*) => {{
                let (w0, w_prime) = (w[0], veorq_u32(w[0], w[1]));
                $(
                    // SAFETY: this function has the SM3 instructions, which touch only registers.
                    unsafe {
                        asm!(
                            "sm3ss1 {ss1:v}.4s, {abcd:v}.4s, {t:v}.4s, {efgh:v}.4s",
                            concat!("sm3tt1", $form, " {abcd:v}.4s, {ss1:v}.4s, {wp:v}.s[{lane}]"),
                            concat!("sm3tt2", $form, " {efgh:v}.4s, {ss1:v}.4s, {w:v}.s[{lane}]"),
                            abcd = inout(vreg) abcd,
                            efgh = inout(vreg) efgh,
                            ss1 = out(vreg) _,
                            t = in(vreg) vdupq_n_u32(T[$j + $lane]),
                            w = in(vreg) w0,
                            wp = in(vreg) w_prime,
                            lane = const $lane,
                            options(pure, nomem, nostack, preserves_flags),
                        );
                    }
                )*
                w = [w[1], w[2], w[3], if $j < 52 { expand(w) } else { w[3] }];
            }};
        }
        for i in 0..4 {
            four_rounds!("a", 4 * i, 0 1 2 3);
        }
        for i in 4..16 {
            four_rounds!("b", 4 * i, 0 1 2 3);
        }
        v = [veorq_u32(v[0], abcd), veorq_u32(v[1], efgh)];
    }

    // SAFETY: a vector is four initialized words.
    let [d, c, b, a, h, g, f, e] = unsafe { transmute::<[uint32x4_t; 2], [u32; 8]>(v) };
    *state = [a, b, c, d, e, f, g, h];
}

/// The four words that follow the sixteen given.
#[inline]
#[target_feature(enable = "sm4")]
fn expand([w0, w4, w8, w12]: [uint32x4_t; 4]) -> uint32x4_t {
    let next;
    // SAFETY: this function has the SM3 instructions, which touch only registers.
    unsafe {
        asm!(
            "sm3partw1 {w7:v}.4s, {w0:v}.4s, {w12:v}.4s",
            "sm3partw2 {w7:v}.4s, {w10:v}.4s, {w3:v}.4s",
            w0 = in(vreg) w0,
            w3 = in(vreg) vextq_u32::<3>(w0, w4),
            w7 = inout(vreg) vextq_u32::<3>(w4, w8) => next,
            w10 = in(vreg) vextq_u32::<2>(w8, w12),
            w12 = in(vreg) w12,
            options(pure, nomem, nostack, preserves_flags),
        );
    }
    next
}
