//! The study's results as tables.

use super::{
    outcome::{Entry, Outcome},
    plan::{Contender, Family},
};
use crate::{
    measure::Meter,
    report::{Bar, Cell, Chart, Table, Tone, Unit},
    western::Western,
};

/// The paper's three bands for a percentage change in time.
fn band(change: f64) -> (&'static str, Tone) {
    if change > 20.0 {
        ("red", Tone::Bad)
    } else if change < -20.0 {
        ("green", Tone::Good)
    } else {
        ("yellow", Tone::Middling)
    }
}

/// The change, and then its band in words.
fn banded(change: Option<f64>) -> [Cell; 2] {
    change.map_or([Cell::NONE; 2], |change| {
        let (name, tone) = band(change);
        [
            Unit::PercentChange.cell(change).toned(tone),
            Cell::text(name).toned(tone),
        ]
    })
}

impl Outcome {
    /// Each rival algorithm, in the faster library where there are two.
    fn rivals(&self) -> Vec<(Western, &Entry)> {
        let mut rivals: Vec<(Western, &Entry)> = Vec::new();
        for entry in &self.entries {
            let Contender::Western(algorithm) = entry.contender else {
                continue;
            };
            match rivals
                .iter_mut()
                .find(|(other, _)| other.name() == algorithm.name())
            {
                Some(best) if entry.series.wall().mean < best.1.series.wall().mean => {
                    *best = (algorithm, entry)
                }
                Some(_) => {}
                None => rivals.push((algorithm, entry)),
            }
        }
        rivals
    }

    /// The algorithm and the library of `entry`.
    fn names(&self, entry: &Entry) -> (&'static str, &'static str) {
        match entry.contender {
            Contender::Ours => (self.experiment.family.ours(), "shangmi"),
            Contender::Western(algorithm) => (algorithm.name(), algorithm.library()),
        }
    }
}

/// Table IV, and the same for what the paper left out.
pub(super) fn changes(outcomes: &[Outcome]) -> [Table; 2] {
    let columns = [
        ("operation", "Operation"),
        ("replaced", "Replacing"),
        ("library", ""),
        ("by", "By"),
        ("percent", "Today"),
        ("band", "Band"),
        ("paper_openssl_percent", "Paper: OpenSSL"),
        ("paper_openssl_band", "Band"),
        ("paper_botan_percent", "Paper: Botan"),
        ("paper_botan_band", "Band"),
    ];
    let mut table_iv = Table::new(
        "table_iv",
        "Table IV: the change in mean time, today and in the paper",
        &columns,
    );
    let mut beyond = Table::new(
        "beyond_the_paper",
        "Beyond the paper: SHA-3, GCM and short messages",
        &columns,
    );
    for outcome in outcomes {
        let (experiment, ours) = (outcome.experiment, outcome.entries[0].series.wall().mean);
        for (algorithm, entry) in outcome.rivals() {
            let paper = experiment.paper(algorithm);
            let names = [
                experiment.name,
                algorithm.name(),
                algorithm.library(),
                experiment.family.ours(),
            ];
            let today = percent_change(entry.series.wall().mean, ours);
            let changes = [
                Some(today),
                paper.map(|paper| paper[0]),
                paper.map(|paper| paper[1]),
            ];
            let table = if paper.is_some() {
                &mut table_iv
            } else {
                &mut beyond
            };
            table.row(
                names
                    .map(Cell::text)
                    .into_iter()
                    .chain(changes.into_iter().flat_map(banded)),
            );
        }
    }
    table_iv.note("Green is more than 20% faster after the replacement, red is more than 20% slower, and yellow is between.");
    table_iv.note(
        "AES-128 runs with the AES instructions switched off, and AES-128-NI with them, in the \
         faster of two libraries. SM4 keeps its back end in both; for a CPU with no such \
         instructions at all, pass `--backend portable`.",
    );
    table_iv.note(
        "The paper's \"OpenSSL\" signatures are GmSSL's, and its times include starting a process.",
    );
    if outcomes
        .iter()
        .flat_map(|outcome| &outcome.entries)
        .any(was_kept_waiting)
    {
        table_iv.note("Other programs took the CPU during this run, which distorts means. Repeat it on an idle machine.");
    }
    table_iv.charts = charts(outcomes, |outcome| outcome.experiment.is_in_paper());
    beyond.charts = charts(outcomes, |outcome| !outcome.experiment.is_in_paper());
    [table_iv, beyond]
}

fn was_kept_waiting(entry: &Entry) -> bool {
    entry.series.wall().mean > 1.1 * entry.series.summary(|sample| sample.cpu).mean
}

fn percent_change(before: f64, after: f64) -> f64 {
    (after - before) * 100.0 / before
}

/// Mean times, as in the paper's figures. Experiments on one scale share a chart.
fn charts(outcomes: &[Outcome], wanted: impl Fn(&Outcome) -> bool) -> Vec<Chart> {
    let outcomes: Vec<_> = outcomes.iter().filter(|outcome| wanted(outcome)).collect();
    let is_bulk_cipher = |outcome: &Outcome| {
        outcome.experiment.family == Family::Cipher && outcome.experiment.size.is_none()
    };
    let groups = outcomes.chunk_by(|a, b| is_bulk_cipher(a) && is_bulk_cipher(b));
    let chart = |group: &[&Outcome]| {
        let title = if let [only] = group {
            only.experiment.name
        } else {
            "Encryption and decryption"
        };
        let mut chart = Chart::new(
            title,
            "Wall time: mean and standard deviation",
            Unit::Seconds,
        );
        for outcome in group {
            let rivals = outcome.rivals().into_iter().map(|(_, entry)| entry);
            for entry in rivals.chain(outcome.entries.first()) {
                let label = format!("{}: {}", outcome.experiment.name, outcome.names(entry).0);
                let tone = if entry.contender == Contender::Ours {
                    Tone::Neutral
                } else {
                    Tone::Muted
                };
                chart
                    .bars
                    .push(Bar::mean(label, &entry.series.wall()).toned(tone));
            }
        }
        chart
    };
    groups.map(chart).collect()
}

/// Everything that was measured, per algorithm.
pub(super) fn statistics(outcomes: &[Outcome], input_size: u64, meter: &Meter) -> Table {
    let mut table = Table::new(
        "statistics",
        "Wall time, with mean CPU time and cycles, and peak resident memory",
        &[
            ("operation", "Operation"),
            ("algorithm", "Algorithm"),
            ("library", "Library"),
            ("bytes", ""),
            ("samples", ""),
            ("min_seconds", "Min"),
            ("max_seconds", "Max"),
            ("mean_seconds", "Mean"),
            ("median_seconds", "Median"),
            ("deviation_seconds", "Std dev"),
            ("cpu_seconds", "CPU"),
            (
                "cycles",
                if meter.counts_cycles() {
                    "Cycles"
                } else {
                    "Est. cycles"
                },
            ),
            ("peak_memory_bytes", "Memory"),
        ],
    );
    for outcome in outcomes {
        for entry in &outcome.entries {
            let (experiment, (algorithm, library)) = (outcome.experiment, outcome.names(entry));
            let (wall, cpu) = (
                entry.series.wall(),
                entry.series.summary(|sample| sample.cpu),
            );
            let mut cells = Vec::from([experiment.name, algorithm, library].map(Cell::text));
            cells.push(Unit::Bytes.cell(experiment.size.unwrap_or(input_size) as f64));
            cells.push(Unit::Count.cell(wall.count as f64));
            let times = [
                wall.min,
                wall.max,
                wall.mean,
                wall.median,
                wall.deviation,
                cpu.mean,
            ];
            cells.extend(times.map(|seconds| Unit::Seconds.cell(seconds)));
            cells.push(Unit::Count.cell(entry.series.cycles().mean));
            cells.push(Unit::Bytes.cell(entry.peak_memory as f64));
            table.row(cells);
        }
    }
    table
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_change_is_relative_to_the_replaced_algorithm() {
        assert_eq!(percent_change(2.0, 5.0), 150.0);
        assert_eq!(percent_change(4.0, 1.0), -75.0);
    }

    #[test]
    fn the_yellow_band_includes_both_of_its_ends() {
        let bands = [-20.01, -20.0, 20.0, 20.01].map(|change| band(change).0);
        assert_eq!(bands, ["green", "yellow", "yellow", "red"]);
    }
}
