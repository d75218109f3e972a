//! What a back end consists of, and the macro that assembles one from its parts.

use crate::formulas::{
    parts::Stitch,
    tweak::BitOrder,
    types::{Block, Blocks, GhashKey, RoundKeys},
};

/// A back end's entry points. Each does what the `Backend` method of its name says, and is sound
/// for any arguments once `detected` has returned true.
pub(super) struct Kernels {
    pub(super) name: &'static str,
    pub(super) detected: fn() -> bool,
    pub(super) expand_key: unsafe fn(&Block, &mut RoundKeys),
    pub(super) chain: unsafe fn(&RoundKeys, &mut Block, Blocks<'_, '_>),
    /// The most blocks that each of `batches` takes, in descending order.
    pub(super) widths: &'static [usize],
    pub(super) batches: &'static [Batch],
    /// The modes on the widest batch.
    pub(super) fused: Option<FusedKernels>,
    pub(super) stitched: Option<Stitched>,
    pub(super) xor: unsafe fn(&[Block], Blocks<'_, '_>),
    pub(super) counters: unsafe fn(u128, &mut [Block]),
    pub(super) tweaks: unsafe fn(BitOrder, &[Block], usize, &mut [Block]),
    pub(super) ghash_key: unsafe fn(&Block, &mut GhashKey),
    pub(super) ghash: unsafe fn(&GhashKey, &mut Block, &[Block]),
    pub(super) short_ghash: unsafe fn(&GhashKey, &[u8], &[u8], &mut Block),
}

pub(super) struct FusedKernels {
    pub(super) ecb: unsafe fn(&RoundKeys, Blocks<'_, '_>),
    pub(super) ctr: unsafe fn(&RoundKeys, u128, Blocks<'_, '_>),
    pub(super) cbc: unsafe fn(&RoundKeys, &mut Block, Blocks<'_, '_>),
    pub(super) xex: unsafe fn(&RoundKeys, &[Block], &mut [Block]),
}

type Stitched = unsafe fn(&RoundKeys, u128, Stitch<'_>, Blocks<'_, '_>);

pub(super) struct Batch {
    /// The fewest blocks for which this batch, padded, beats the narrower ones.
    pub(super) from: usize,
    pub(super) run: unsafe fn(&RoundKeys, Blocks<'_, '_>),
}

/// Defines a module's entry points and its `KERNELS`.
///
/// The one list of features is both detected and enabled. The parts are expressions that are
/// evaluated inside the entry points, so a token that needs any other feature does not compile.
macro_rules! back_end {
    (
        name: $name:literal,
        features: $features:tt,
        serial: $serial:expr,
        glue: $glue:expr,
        ghash: $ghash:expr,
        batches: [$($batch:ident: $width:tt from $from:tt => $groups:tt x $parallel:expr,)+],
        $(fused: $fused_groups:tt x $fused:expr,)?
        $(stitched: $stitched_groups:tt x $stitched:expr,)?
    ) => {
        use crate::backend::kernels::{Batch, Kernels};
        use crate::formulas::{
            parts::{Ghash, Glue, Parallel, Serial},
            tweak::BitOrder,
            types::{Block, Blocks, GhashKey, RoundKeys},
        };

        pub(in crate::backend) static KERNELS: Kernels = Kernels {
            name: $name,
            detected,
            expand_key,
            chain,
            widths: &[$($width),+],
            batches: &[$(Batch { from: $from, run: $batch }),+],
            fused: back_end!(@option $($fused_groups, crate::backend::kernels::FusedKernels {
                ecb: fused_ecb,
                ctr: fused_ctr,
                cbc: fused_cbc,
                xex: fused_xex,
            })?),
            stitched: back_end!(@option $($stitched_groups, stitched)?),
            xor,
            counters,
            tweaks,
            ghash_key,
            ghash,
            short_ghash,
        };

        sm_low::entry_points! {
            features: $features;

            #[inline(never)]
            fn expand_key(key: &Block, keys: &mut RoundKeys) {
                Serial::expand_key($serial, key, keys);
            }
            #[inline(never)]
            fn chain(keys: &RoundKeys, state: &mut Block, blocks: Blocks<'_, '_>) {
                Serial::chain($serial, keys, state, blocks);
            }
            $(#[inline(never)]
            fn $batch(keys: &RoundKeys, blocks: Blocks<'_, '_>) {
                Parallel::batch::<$groups, $width>($parallel, keys, blocks);
            })+
            $(
                #[inline(never)]
                fn fused_ecb(keys: &RoundKeys, blocks: Blocks<'_, '_>) {
                    crate::formulas::parts::Fused::ecb::<$fused_groups>($fused, keys, blocks);
                }
                #[inline(never)]
                fn fused_ctr(keys: &RoundKeys, first: u128, blocks: Blocks<'_, '_>) {
                    crate::formulas::parts::Fused::ctr::<$fused_groups>($fused, keys, first, blocks);
                }
                #[inline(never)]
                fn fused_cbc(keys: &RoundKeys, previous: &mut Block, blocks: Blocks<'_, '_>) {
                    crate::formulas::parts::Fused::cbc::<$fused_groups>($fused, keys, previous, blocks);
                }
                #[inline(never)]
                fn fused_xex(keys: &RoundKeys, tweaks: &[Block], blocks: &mut [Block]) {
                    crate::formulas::parts::Fused::xex::<$fused_groups>($fused, keys, tweaks, blocks);
                }
            )?
            $(
                #[inline(never)]
                fn stitched(keys: &RoundKeys, first: u128, stitch: crate::formulas::parts::Stitch<'_>, blocks: Blocks<'_, '_>) {
                    crate::backend::simd::fused::stitched::<_, _, $stitched_groups>($stitched, $ghash, keys, first, stitch, blocks);
                }
            )?
            #[inline(never)]
            fn xor(pad: &[Block], blocks: Blocks<'_, '_>) {
                Glue::xor_blocks($glue, pad, blocks);
            }
            #[inline(never)]
            fn counters(first: u128, blocks: &mut [Block]) {
                Glue::counters($glue, first, blocks);
            }
            #[inline(never)]
            fn tweaks(order: BitOrder, firsts: &[Block], length: usize, runs: &mut [Block]) {
                Glue::tweaks($glue, order, firsts, length, runs);
            }
            #[inline(never)]
            fn ghash_key(h: &Block, key: &mut GhashKey) {
                Ghash::prepare($ghash, h, key);
            }
            #[inline(never)]
            fn ghash(key: &GhashKey, state: &mut Block, blocks: &[Block]) {
                Ghash::absorb($ghash, key, state, blocks);
            }
            #[inline(never)]
            fn short_ghash(key: &GhashKey, associated_data: &[u8], ciphertext: &[u8], tag: &mut Block) {
                Ghash::short($ghash, key, associated_data, ciphertext, tag);
            }
        }
    };
    (@option) => { None };
    (@option $given:tt, $value:expr) => { Some($value) };
}
