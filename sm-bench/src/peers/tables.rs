//! The results of `sm-bench peers` as tables.

use super::{race::Outcome, rows::REQUIRED_AGAINST_GFNI};
use crate::{
    machine,
    measure::Series,
    report::{Bar, Cell, Chart, Table, Tone, Unit},
};

/// Every contender's time for every row.
pub(super) fn times(outcomes: &[Outcome<'_>]) -> Table {
    let mut table = Table::new(
        "times",
        "Time per operation",
        &[
            ("row", ""),
            ("work", "Work"),
            ("library", "Library"),
            ("seconds", "Median"),
            ("bytes_per_second", "Throughput"),
            ("ratio", "Over ours"),
            ("rounds", ""),
            ("secret_tables", "Not constant-time"),
        ],
    );
    let marked = Cell::flag(true).toned(Tone::Middling);
    for outcome in outcomes {
        let row = outcome.row;
        let mut add = |name: String, series: &Series, tables: &Cell| {
            let seconds = series.wall().median;
            let throughput = (row.size >= 64).then_some(row.size as f64 / seconds);
            table.row([
                Cell::text(row.key),
                Cell::text(row.name),
                Cell::text(name),
                Unit::Seconds.cell(seconds),
                Unit::BytesPerSecond.optional(throughput),
                Unit::Ratio.cell(series.over(&outcome.ours).median),
                Unit::Count.cell(series.0.len() as f64),
                tables.clone(),
            ]);
        };
        add("shangmi".into(), &outcome.ours, &Cell::NONE);
        for (peer, series) in &outcome.peers {
            add(
                peer.name(),
                series,
                if peer.uses_tables(row.work) {
                    &marked
                } else {
                    &Cell::NONE
                },
            );
        }
    }
    table.note(
        "\"Not constant-time\" marks a path that looks SM4's S-box up in memory by secret data, \
         for some or all of its blocks, on x86-64 without the SM4 instructions. It comes from the \
         peer's source and is not measured. An unmarked path is not thereby shown to be safe.",
    );
    table
}

/// Each row's ratio to its fastest peer, beside what is required of it.
pub(super) fn ratios(outcomes: &[Outcome<'_>]) -> Table {
    let mut table = Table::new(
        "ratios",
        "The fastest peer's time over ours",
        &[
            ("row", ""),
            ("work", "Work"),
            ("seconds", "Ours"),
            ("peer", "Fastest peer"),
            ("peer_seconds", "Its time"),
            ("ratio", "Ratio"),
            ("ratio_lower_quartile", "Q1"),
            ("ratio_upper_quartile", "Q3"),
            ("rounds", ""),
            ("required", "Required"),
            ("required_without_gfni", "Usually"),
            ("goal", "Goal"),
            ("verdict", "Verdict"),
        ],
    );
    let axis = "The fastest peer's time over ours: median and quartiles. Past the line, shangmi is faster.";
    let title = format!(
        "shangmi against other libraries, on {}",
        machine::cpu_name()
    );
    let mut chart = Chart::new(title, axis, Unit::Ratio);
    chart.threshold = Some(1.0);
    let mut any_relaxed = false;

    for Outcome { row, ours, peers } in outcomes {
        let ratios = peers
            .iter()
            .map(|(peer, series)| (peer, series, series.over(ours)));
        let Some((peer, series, ratio)) = ratios.min_by(|a, b| a.2.median.total_cmp(&b.2.median))
        else {
            table.note(format!(
                "{} has no ratio, because no peer that offers it is installed.",
                row.name
            ));
            continue;
        };
        let relaxed = row.is_bulk_sm4() && peer.uses_gfni();
        let required = if relaxed {
            REQUIRED_AGAINST_GFNI
        } else {
            row.required
        };
        any_relaxed |= relaxed;
        let (verdict, tone) = verdict(ratio.median, required, row.goal);
        table.row([
            Cell::text(row.key),
            Cell::text(row.name),
            Unit::Seconds.cell(ours.wall().median),
            Cell::text(peer.name()),
            Unit::Seconds.cell(series.wall().median),
            Unit::Ratio.cell(ratio.median).toned(tone),
            Unit::Ratio.cell(ratio.lower_quartile),
            Unit::Ratio.cell(ratio.upper_quartile),
            Unit::Count.cell(ratio.count as f64),
            Unit::Ratio.cell(required),
            Unit::Ratio.optional(relaxed.then_some(row.required)),
            Unit::Ratio.cell(row.goal),
            Cell::text(verdict).toned(tone),
        ]);
        let bar = Bar::median(row.name, &ratio).remark(peer.name());
        let lost = ratio.median < 1.0;
        chart
            .bars
            .push(if lost { bar.toned(Tone::Bad) } else { bar });
    }
    table.note("A ratio is the median over many short rounds, and Q1 and Q3 are its quartiles.");
    if any_relaxed {
        table.note(format!(
            "Where the fastest peer runs bulk SM4 on GFNI, a row requires {REQUIRED_AGAINST_GFNI}×. \
             \"Usually\" is what it requires otherwise."
        ));
    }
    table.charts.push(chart);
    table
}

fn verdict(ratio: f64, required: f64, goal: f64) -> (&'static str, Tone) {
    if ratio >= goal {
        ("goal", Tone::Good)
    } else if ratio >= required {
        ("met", Tone::Good)
    } else {
        ("short", Tone::Bad)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        error::Result,
        measure::{Sample, job::Job},
        peers::{peer::Peer, rows::ROWS},
        work::{Task, Work},
    };

    struct Fake {
        gfni: bool,
    }

    impl Peer for Fake {
        fn name(&self) -> String {
            if self.gfni { "gfni" } else { "plain" }.into()
        }

        fn job(&self, _: &Task) -> Result<Option<Job>> {
            Ok(None)
        }

        fn uses_tables(&self, _: Work) -> bool {
            false
        }

        fn uses_gfni(&self) -> bool {
            self.gfni
        }
    }

    /// The peer, ratio, requirement and verdict of a row that takes us one second.
    fn judge(key: &str, plain_seconds: f64, gfni_seconds: f64) -> [String; 4] {
        let series = |wall| {
            Series(vec![Sample {
                wall,
                ..Sample::default()
            }])
        };
        let table = ratios(&[Outcome {
            row: ROWS.iter().find(|row| row.key == key).unwrap(),
            ours: series(1.0),
            peers: vec![
                (&Fake { gfni: false }, series(plain_seconds)),
                (&Fake { gfni: true }, series(gfni_seconds)),
            ],
        }]);
        ["peer", "ratio", "required", "verdict"].map(|key| {
            let column = table.columns.iter().position(|column| column.0 == key);
            table.rows[0][column.unwrap()].to_string()
        })
    }

    #[test]
    fn only_a_bulk_row_whose_fastest_peer_uses_gfni_gets_the_lower_requirement() {
        assert_eq!(
            judge("sm4-ecb", 9.0, 1.25),
            ["gfni", "1.25×", "1.20×", "met"]
        );
        assert_eq!(
            judge("sm4-ecb", 1.25, 9.0),
            ["plain", "1.25×", "1.60×", "short"]
        );
        assert_eq!(
            judge("sm4-gcm-seal-1k", 9.0, 1.25),
            ["gfni", "1.25×", "1.30×", "short"]
        );
        assert_eq!(
            judge("sm4-ccm-seal", 9.0, 1.75),
            ["gfni", "1.75×", "1.30×", "goal"]
        );
    }
}
