//! What a back end consists of, and the macro that assembles one from its parts.

use crate::{
    lanes::{counters::Prefix, messages::Batch, words::Transposed},
    rounds::Block,
};

/// A back end's entry points. Each is sound for any arguments once `detected` has returned true.
pub(super) struct Kernels {
    pub(super) name: &'static str,
    pub(super) detected: fn() -> bool,
    pub(super) compress: unsafe fn(&mut [u32; 8], &[Block]),
    /// Up to this many hashes are faster one after another than in lanes.
    pub(super) serial: usize,
    pub(super) messages: &'static [Wide<Messages>],
    pub(super) words: &'static [Wide<Words>],
    pub(super) counters: &'static [Wide<Counters>],
    /// `counters`, which meanwhile takes blocks off the front of a stream and compresses them.
    pub(super) stitched: Option<Stitched>,
}

type Messages = unsafe fn(&mut [[u8; 32]], &Batch<'_>);
type Words = unsafe fn(&mut Transposed<8>, &Transposed<16>, usize);
type Counters = unsafe fn(&Prefix, u32, &mut [[u8; 32]]);
pub(super) type Stitched = unsafe fn(&Prefix, u32, &mut [[u8; 32]], &mut [u32; 8], &mut &[Block]);

/// A kernel with lanes. Lists of these have the widest first.
pub(super) struct Wide<F> {
    pub(super) lanes: usize,
    /// The fewest hashes for which this kernel beats the narrower ones.
    pub(super) from: usize,
    pub(super) run: F,
}

/// Defines a module's entry points and its `KERNELS`, which takes from the back end that it
/// `extends` whatever it leaves out, but for a stitched kernel.
///
/// The one list of features is both detected and enabled. The parts are expressions that are
/// evaluated inside the entry points, so a vector that needs any other feature does not compile.
#[allow(unused_macros, reason = "some targets have only the portable code")]
macro_rules! back_end {
    (
        name: $name:literal,
        features: $features:tt,
        extends: $base:path,
        serial: $serial:literal,
        $(compress: |$state:ident, $blocks:ident| $compress:expr,)?
        $(
            messages: [$($messages:ident: $m_lanes:tt from $m_from:tt => $m_zero:expr,)+],
            words: [$($words:ident: $w_lanes:tt from $w_from:tt => $w_zero:expr,)+],
            counters: [$($counters:ident: $c_lanes:tt from $c_from:tt => $c_zero:expr,)+],
        )?
        $(stitched: $stitched:ident => $stitch:path, $parts:expr,)?
    ) => {
        use crate::backend::kernels;
        #[allow(unused_imports, reason = "a back end may leave out the lanes")]
        use crate::lanes::{
            counters::{self, Prefix},
            messages::{self, Batch},
            words::{self, Transposed},
        };

        #[allow(
            clippy::needless_update,
            clippy::redundant_field_names,
            reason = "the fields that are given vary with the back end"
        )]
        pub(in crate::backend) const KERNELS: kernels::Kernels = kernels::Kernels {
            name: $name,
            detected: || detected() && ($base.detected)(),
            serial: $serial,
            $(compress: back_end!(@name compress $state),)?
            $(
                messages: &[$(kernels::Wide { lanes: $m_lanes, from: $m_from, run: $messages }),+],
                words: &[$(kernels::Wide { lanes: $w_lanes, from: $w_from, run: $words }),+],
                counters: &[$(kernels::Wide { lanes: $c_lanes, from: $c_from, run: $counters }),+],
            )?
            stitched: [$(Some($stitched as kernels::Stitched),)? None][0],
            ..$base
        };

        sm_low::entry_points! {
            features: $features;
            $(fn compress($state: &mut [u32; 8], $blocks: &[[u8; 64]]) {
                $compress;
            })?
            $(
                $(fn $messages(states: &mut [[u8; 32]], batch: &Batch<'_>) {
                    messages::compress::<_, $m_lanes>($m_zero, states, batch);
                })+
                $(fn $words(state: &mut Transposed<8>, block: &Transposed<16>, first: usize) {
                    words::compress::<_, $w_lanes>($w_zero, state, block, first);
                })+
                $(fn $counters(z: &Prefix, first: u32, out: &mut [[u8; 32]]) {
                    counters::xor_into::<_, $c_lanes>($c_zero, &mut counters::Alone, z, first, out);
                })+
            )?
            $(fn $stitched(
                z: &Prefix,
                first: u32,
                out: &mut [[u8; 32]],
                state: &mut [u32; 8],
                blocks: &mut &[[u8; 64]],
            ) {
                *blocks = $stitch($parts, z, first, out, state, blocks);
            })?
        }
    };
    (@name $function:ident $only_if:ident) => {
        $function
    };
}
