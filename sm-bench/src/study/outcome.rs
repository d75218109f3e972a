//! What the study measured.

use super::plan::{Contender, Experiment};
use crate::measure::Series;

/// One contender's results in one experiment.
pub(super) struct Entry {
    pub(super) contender: Contender,
    pub(super) series: Series,
    pub(super) peak_memory: u64,
}

pub(super) struct Outcome {
    pub(super) experiment: &'static Experiment,
    /// Ours is the first.
    pub(super) entries: Vec<Entry>,
}
