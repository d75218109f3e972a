//! The results of `sm-bench peers` as tables.

use super::{
    race::{Contender, Outcome},
    thresholds,
};
use crate::{
    machine,
    report::{Bar, Cell, Chart, Table, Tone, Unit},
};

/// Every contender's time for every row.
pub(super) fn times(outcomes: &[Outcome<'_>]) -> Table {
    let mut table = Table::new(
        "times",
        "Time per item",
        &[
            ("row", ""),
            ("work", "Work"),
            ("library", "Library"),
            ("items", ""),
            ("seconds", ""),
            ("seconds_per_item", "Median"),
            ("bytes_per_second", "Throughput"),
            ("ratio", "Over ours"),
            ("rounds", ""),
            ("secret_tables", "Not constant-time"),
        ],
    );
    for Outcome { row, entries } in outcomes {
        for (contender, series) in entries {
            let (seconds, items) = (series.wall().median, row.items() as f64);
            table.row([
                Cell::text(row.key),
                Cell::text(row.name),
                Cell::text(contender.name()),
                Unit::Count.cell(items),
                Unit::Seconds.cell(seconds * items),
                Unit::Seconds.cell(seconds),
                Unit::BytesPerSecond
                    .optional((row.size >= 64).then_some(row.size as f64 / seconds)),
                Unit::Ratio.cell(series.over(&entries[0].1).median),
                Unit::Count.cell(series.0.len() as f64),
                match contender {
                    Contender::Peer(peer) if peer.uses_tables(row.work) => {
                        Cell::flag(true).toned(Tone::Middling)
                    }
                    _ => Cell::NONE,
                },
            ]);
        }
    }
    table.note(
        "\"Not constant-time\" marks a path that looks SM4's S-box up in memory by secret data, \
         for some or all of its blocks, on x86-64 without the SM4 instructions. It comes from the \
         peer's source and is not measured. An unmarked path is not thereby shown to be safe.",
    );
    table
}

/// Each row's ratio to its fastest rival. The chart also names the `missing` peers.
pub(super) fn ratios(outcomes: &[Outcome<'_>], missing: &[&str]) -> Table {
    let mut table = Table::new(
        "ratios",
        "The fastest rival's time over ours",
        &[
            ("row", ""),
            ("work", "Work"),
            ("items", ""),
            ("seconds", ""),
            ("seconds_per_item", "Ours"),
            ("peer", "Fastest rival"),
            ("peer_seconds", ""),
            ("peer_seconds_per_item", "Its time"),
            ("ratio", "Ratio"),
            ("ratio_lower_quartile", "Q1"),
            ("ratio_upper_quartile", "Q3"),
            ("rounds", ""),
            ("required", ""),
            ("required_without_gfni", ""),
            ("goal", ""),
            ("verdict", ""),
        ],
    );
    let axis = "The fastest rival's time over ours: median and quartiles. Past the line, shangmi is faster.";
    let title = format!(
        "shangmi against other libraries, on {}",
        machine::cpu_name()
    );
    let mut chart = Chart::new(title, axis, Unit::Ratio);
    chart.threshold = Some(1.0);

    for Outcome { row, entries } in outcomes {
        let ours = &entries[0].1;
        let rivals = entries.iter().filter(|(each, _)| each.is_rival_in(row));
        let ratios = rivals.map(|(rival, series)| (rival, series, series.over(ours)));
        let Some((rival, series, ratio)) = ratios.min_by(|a, b| a.2.median.total_cmp(&b.2.median))
        else {
            table.note(format!(
                "{} has no ratio, because no peer that offers it is installed.",
                row.name
            ));
            continue;
        };
        let tone = match rival {
            Contender::Peer(_) if ratio.median < 1.0 => Tone::Bad,
            Contender::Peer(_) => Tone::Neutral,
            _ => Tone::Muted,
        };
        let (items, ours, theirs) = (row.items() as f64, ours.wall().median, series.wall().median);
        let cells = [
            Cell::text(row.key),
            Cell::text(row.name),
            Unit::Count.cell(items),
            Unit::Seconds.cell(ours * items),
            Unit::Seconds.cell(ours),
            Cell::text(rival.name()),
            Unit::Seconds.cell(theirs * items),
            Unit::Seconds.cell(theirs),
            Unit::Ratio.cell(ratio.median).toned(tone),
            Unit::Ratio.cell(ratio.lower_quartile),
            Unit::Ratio.cell(ratio.upper_quartile),
            Unit::Count.cell(ratio.count as f64),
        ];
        let gfni = matches!(rival, Contender::Peer(peer) if peer.uses_gfni());
        table.row(
            cells
                .into_iter()
                .chain(thresholds::cells(row.key, ratio.median, gfni)),
        );
        chart.bars.push(
            Bar::median(row.name, &ratio)
                .remark(rival.name())
                .toned(tone),
        );
    }
    table.note("Times are per item. A ratio is the median over many short rounds, and Q1 and Q3 are its quartiles.");
    if !missing.is_empty() {
        chart.caveat = format!(
            "Measured without {}, so a faster rival may exist.",
            missing.join(", ")
        );
        table.note(&chart.caveat);
    }
    table.charts.push(chart);
    table
}
