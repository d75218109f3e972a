//! The results of `sm-bench peers` as tables.

use super::{Outcome, rows::REQUIRED_AGAINST_GFNI};
use crate::{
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
            ("secret_tables", "Not constant-time"),
        ],
    );
    for outcome in outcomes {
        let row = outcome.row;
        let mut add = |name: String, series: &Series, tables: bool| {
            let seconds = series.wall().median;
            table.row([
                Cell::text(row.key),
                Cell::text(row.name),
                Cell::text(name),
                Unit::Seconds.cell(seconds),
                Unit::BytesPerSecond
                    .optional((row.size >= 64).then_some(row.size as f64 / seconds)),
                Unit::Ratio.cell(series.over(&outcome.ours).median),
                if tables {
                    Cell::flag(true).toned(Tone::Middling)
                } else {
                    Cell::NONE
                },
            ]);
        };
        add("shangmi".into(), &outcome.ours, false);
        for (peer, series) in &outcome.peers {
            add(peer.name(), series, peer.uses_tables(row.work));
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
    let mut chart = Chart::new(
        "shangmi against the fastest other library",
        axis,
        Unit::Ratio,
    );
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
        let tone = if ratio.median < 1.0 {
            Tone::Bad
        } else {
            Tone::Neutral
        };
        chart.bars.push(
            Bar::median(row.name, &ratio)
                .toned(tone)
                .remark(peer.name()),
        );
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
