//! `sm-bench kdf`: the measurements of Sun Yimin's note on SM2 encryption and its KDF.

use crate::{
    error::Result,
    measure::Meter,
    progress::Progress,
    report::{Bar, Cell, Chart, Report, Table, Tone, Unit},
    work::{Task, Work, generic, ours},
};
use digest::Digest;
use shangmi_sm3::Sm3;
use std::time::Duration;

const KDF_SIZES: [usize; 7] = [32, 64, 128, 256, 512, 1024, 8192];

/// Messages of 32 B to 1 MiB.
const MESSAGE_SIZE_POWERS: std::ops::RangeInclusive<u32> = 5..=20;

pub(crate) fn run(budget: Duration) -> Result<Report> {
    let meter = Meter::new();
    let mut progress = Progress::new(KDF_SIZES.len() + MESSAGE_SIZE_POWERS.count());
    let methods = methods(&meter, budget, &mut progress)?;
    let [encryption, crossover] = encryption(&meter, budget, &mut progress)?;
    Ok(Report::new(
        "kdf",
        "The SM3 KDF and long SM2 messages",
        vec![methods, encryption, crossover],
    ))
}

fn methods(meter: &Meter, budget: Duration, progress: &mut Progress) -> Result<Table> {
    let columns = [
        ("bytes", "Output"),
        ("naive_seconds", "Naive"),
        ("shared_z_seconds", "Shared Z"),
        ("lanes_seconds", "Lanes"),
        ("shared_z_speedup", "Shared Z over naive"),
        ("lanes_speedup", "Lanes over naive"),
    ];
    let mut table = Table::new("methods", "The KDF from a Z of 64 bytes", &columns);
    let mut chart = Chart::new(
        "The KDF by method",
        "Throughput: median and quartiles",
        Unit::BytesPerSecond,
    );
    for size in KDF_SIZES {
        progress.step("the KDF");
        let task = Task::random(Work::Kdf, size)?;
        let mut jobs = [
            task.checked(generic::naive_kdf(size, Sm3::new))?,
            task.checked(generic::shared_z_kdf(size, Sm3::new))?,
            task.checked(ours::job(&task)?)?,
        ];
        let series = meter.in_turn(&mut jobs, budget)?;
        let times = series
            .iter()
            .map(|each| Unit::Seconds.cell(each.wall().median));
        let speedups = series[1..]
            .iter()
            .map(|each| Unit::Ratio.cell(series[0].over(each).median));
        table.row(
            [Unit::Bytes.cell(size as f64)]
                .into_iter()
                .chain(times)
                .chain(speedups),
        );
        let styles = [
            ("naive", Tone::Muted),
            ("shared Z", Tone::Muted),
            ("lanes", Tone::Neutral),
        ];
        for ((method, tone), each) in styles.into_iter().zip(&series) {
            let label = format!("{}: {method}", Unit::Bytes.format(size as f64));
            chart.bars.push(
                Bar::median(label, &each.summary(|sample| size as f64 / sample.wall)).toned(tone),
            );
        }
    }
    table.note(
        "All three use our SM3. Naive hashes Z again for every 32 bytes, shared Z hashes it once \
         per call, and lanes is `sm_kdf::derive`.",
    );
    table.charts.push(chart);
    Ok(table)
}

fn encryption(meter: &Meter, budget: Duration, progress: &mut Progress) -> Result<[Table; 2]> {
    let columns = [
        ("bytes", "Message"),
        ("sm2_seconds", "SM2"),
        ("sm4_cbc_seconds", "SM4-CBC"),
        ("sm2_bytes_per_second", "SM2 throughput"),
        ("sm4_cbc_bytes_per_second", "SM4-CBC throughput"),
        ("ratio", "SM4-CBC's time over SM2's"),
    ];
    let mut table = Table::new(
        "encryption",
        "SM2 encryption against SM4-CBC encryption",
        &columns,
    );
    let axis = "SM4-CBC's time over SM2's: median and quartiles. Past the line, SM2 is faster.";
    let mut chart = Chart::new("Encryption by message size", axis, Unit::Ratio);
    chart.threshold = Some(1.0);
    let mut lags = Vec::new();
    for size in MESSAGE_SIZE_POWERS.map(|power| 1usize << power) {
        progress.step("SM2 against SM4-CBC");
        let job = |work| Task::random(work, size).and_then(|task| task.checked(ours::job(&task)?));
        let series = meter.in_turn(&mut [job(Work::Encrypt)?, job(Work::CbcEncrypt)?], budget)?;
        let (sm2, cbc, size) = (
            series[0].wall().median,
            series[1].wall().median,
            size as f64,
        );
        let ratio = series[1].over(&series[0]);
        table.row([
            Unit::Bytes.cell(size),
            Unit::Seconds.cell(sm2),
            Unit::Seconds.cell(cbc),
            Unit::BytesPerSecond.cell(size / sm2),
            Unit::BytesPerSecond.cell(size / cbc),
            Unit::Ratio.cell(ratio.median),
        ]);
        chart
            .bars
            .push(Bar::median(Unit::Bytes.format(size), &ratio));
        lags.push((size, sm2 - cbc));
    }
    table.charts.push(chart);

    let mut summary = Table::new(
        "crossover",
        "Where SM2 overtakes SM4-CBC",
        &[("bytes", "Message")],
    );
    let size = crossover(&lags);
    summary.row([size.map_or(Cell::NONE, |size| Unit::Bytes.cell(size))]);
    summary.note(match size {
        Some(_) => "Interpolated between the two sizes around it.",
        None => "It does not, up to 1 MiB.",
    });
    Ok([table, summary])
}

/// The size from which the lag stays negative, given (size, lag) by rising size.
fn crossover(lags: &[(f64, f64)]) -> Option<f64> {
    let Some(last_behind) = lags.iter().rposition(|&(_, lag)| lag >= 0.0) else {
        return Some(lags.first()?.0);
    };
    let ((small, behind), &(large, ahead)) = (lags[last_behind], lags.get(last_behind + 1)?);
    Some(small + (large - small) * behind / (behind - ahead))
}

#[cfg(test)]
mod tests {
    use super::crossover;

    #[test]
    fn the_crossover_is_where_the_lag_last_passes_zero() {
        assert_eq!(
            crossover(&[(50.0, -1.0), (100.0, 3.0), (200.0, -1.0)]),
            Some(175.0)
        );
        assert_eq!(crossover(&[(100.0, -3.0), (200.0, 1.0)]), None);
        assert_eq!(crossover(&[(100.0, -3.0), (200.0, -4.0)]), Some(100.0));
    }
}
