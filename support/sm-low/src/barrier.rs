//! Functions that return their operand, and leave the optimizer knowing nothing about it.
//!
//! They keep a mask from becoming a branch, and a chosen instruction sequence from being rewritten.
//! Where there is inline assembly, they cost no instruction.

macro_rules! barrier {
    ($(#[$attribute:meta])* $name:ident($type:ty) in $class:ident as $template:literal) => {
        #[doc = concat!("Hides a `", stringify!($type), "`.")]
        $(#[$attribute])*
        pub fn $name(value: $type) -> $type {
            #[cfg(all(any(target_arch = "x86_64", target_arch = "aarch64"), not(miri)))]
            {
                let mut value = value;
                // SAFETY: the template is only a comment.
                unsafe {
                    core::arch::asm!(
                        $template,
                        inout($class) value,
                        options(pure, nomem, nostack, preserves_flags),
                    );
                }
                value
            }
            #[cfg(not(all(any(target_arch = "x86_64", target_arch = "aarch64"), not(miri))))]
            core::hint::black_box(value)
        }
    };
}

barrier!(#[inline(always)] word(u64) in reg as "/* {} */");
barrier!(
    #[inline(always)]
    #[allow(asm_sub_register, reason = "the register is named only in a comment")]
    word32(u32) in reg as "/* {} */"
);

#[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
pub use x86_64::*;

#[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
#[allow(
    clippy::missing_safety_doc,
    reason = "these are safe wherever their feature is enabled"
)]
mod x86_64 {
    use core::arch::x86_64::{__m128i, __m256i, __m512i};

    barrier!(#[inline(always)] xmm(__m128i) in xmm_reg as "/* {} */");
    barrier!(#[inline] #[target_feature(enable = "avx")] ymm(__m256i) in ymm_reg as "/* {} */");
    barrier!(#[inline] #[target_feature(enable = "avx512f")] zmm(__m512i) in zmm_reg as "/* {} */");
}

#[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
barrier!(#[inline(always)] neon(core::arch::aarch64::uint8x16_t) in vreg as "/* {:v} */");
