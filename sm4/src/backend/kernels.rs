//! What a back end consists of, and the macro that assembles one from its parts.

use crate::formulas::{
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
    pub(super) xor: unsafe fn(&[Block], Blocks<'_, '_>),
    pub(super) counters: unsafe fn(u128, &mut [Block]),
    pub(super) extend_tweaks: unsafe fn(BitOrder, &mut [Block]),
    pub(super) ghash_key: unsafe fn(&Block, &mut GhashKey),
    pub(super) ghash: unsafe fn(&GhashKey, &mut Block, &[Block]),
}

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
            xor,
            counters,
            extend_tweaks,
            ghash_key,
            ghash,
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
            #[inline(never)]
            fn xor(pad: &[Block], blocks: Blocks<'_, '_>) {
                Glue::xor_blocks($glue, pad, blocks);
            }
            #[inline(never)]
            fn counters(first: u128, blocks: &mut [Block]) {
                Glue::counters($glue, first, blocks);
            }
            #[inline(never)]
            fn extend_tweaks(order: BitOrder, tweaks: &mut [Block]) {
                Glue::extend_tweaks($glue, order, tweaks);
            }
            #[inline(never)]
            fn ghash_key(h: &Block, key: &mut GhashKey) {
                Ghash::prepare($ghash, h, key);
            }
            #[inline(never)]
            fn ghash(key: &GhashKey, state: &mut Block, blocks: &[Block]) {
                Ghash::absorb($ghash, key, state, blocks);
            }
        }
    };
}
