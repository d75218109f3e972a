//! `sm-bench leakage`: the fixed-against-random timing test of Reparaz, Balasch and Verbauwhede,
//! "Dude, is my code constant time?".

mod targets;

use crate::{
    error::Result,
    measure::stats::{Summary, quantile},
    progress::Progress,
    report::{Bar, Cell, Chart, Report, Table, Tone, Unit},
    work::random_bytes,
};
use std::{
    hint::black_box,
    time::{Duration, Instant},
};
use targets::Target;

/// Above this |t|, chance is an unlikely cause.
const SUSPECT: f64 = 4.5;
/// Above this |t|, the two classes certainly differ.
const CERTAIN: f64 = 10.0;

/// How many inputs are laid out before any is timed.
const BATCH: usize = 256;
const MOST_MEASUREMENTS: usize = 10_000_000;

/// Each test keeps this share of the fastest times, since the slow tail is mostly interrupts.
const CROPS: [f64; 5] = [0.5, 0.75, 0.9, 0.99, 1.0];

pub(crate) fn run(budget: Duration) -> Result<Report> {
    let columns = [
        ("target", "Target"),
        ("secret", "What varies"),
        ("control", ""),
        ("measurements", "Measurements"),
        ("fixed_seconds", "Fixed"),
        ("random_seconds", "Random"),
        ("t", "Max |t|"),
        ("verdict", "Verdict"),
    ];
    let mut table = Table::new(
        "leakage",
        "Time with a fixed secret against time with random ones",
        &columns,
    );
    let axis = format!(
        "Welch's |t|, cut off at {}. The line is at {SUSPECT}.",
        2.0 * CERTAIN
    );
    let mut chart = Chart::new("Evidence of a timing leak", axis, Unit::Plain);
    chart.threshold = Some(SUSPECT);

    let targets = targets::all()?;
    let mut progress = Progress::new(targets.len());
    for (index, mut target) in targets.into_iter().enumerate() {
        progress.step(target.name);
        let classes = measure(&mut target, budget)?;
        let (t, is_control) = (largest_t(&classes), index == 0);
        let (verdict, tone) = verdict(t, is_control);
        let [fixed, random] = classes.map(Summary::of);
        table.row([
            Cell::text(target.name),
            Cell::text(target.secret),
            Cell::flag(is_control),
            Unit::Count.cell((fixed.count + random.count) as f64),
            Unit::Seconds.cell(fixed.median),
            Unit::Seconds.cell(random.median),
            Unit::Plain.cell(t).toned(tone),
            Cell::text(verdict).toned(tone),
        ]);
        let remark = if t > 2.0 * CERTAIN { "or more" } else { "" };
        chart.bars.push(
            Bar::exact(target.name, t.min(2.0 * CERTAIN))
                .toned(tone)
                .remark(remark),
        );
    }
    table.note(format!(
        "The control leaks on purpose; unless it is caught, the run shows nothing. A |t| above \
         {SUSPECT} is suspect and one above {CERTAIN} is a difference. Repeat either with a larger \
         `--seconds` on an idle machine: a real difference grows."
    ));
    table.note("A small |t| is no proof, and a large one can come from a CPU whose clock follows its data.");
    table.charts.push(chart);
    Ok(Report::new(
        "leakage",
        "A timing test for leaks",
        vec![table],
    ))
}

/// The times of the fixed class and of the random class, taken in random order.
fn measure(target: &mut Target, budget: Duration) -> Result<[Vec<f64>; 2]> {
    let (mut classes, len) = ([Vec::new(), Vec::new()], target.fixed.len());
    let (start, mut times) = (Instant::now(), [Duration::ZERO; BATCH]);
    for batch in 0..=MOST_MEASUREMENTS / BATCH {
        let (coins, mut inputs) = (random_bytes(BATCH)?, random_bytes(BATCH * len)?);
        let coins = coins.into_iter().map(|coin| usize::from(coin & 1));
        // Both classes are written, or the fixed inputs would lie in a nearer cache.
        for (input, coin) in inputs.chunks_mut(len).zip(coins.clone()) {
            let is_random = black_box(0_u8.wrapping_sub(coin as u8));
            for (byte, fixed) in input.iter_mut().zip(&target.fixed) {
                *byte = *byte & is_random | fixed & !is_random;
            }
        }
        // Nothing in this loop may depend on the class.
        for (input, time) in inputs.chunks(len).zip(&mut times) {
            *time = (target.time)(input)?;
        }
        // The first batch only warms up.
        if batch > 0 {
            coins
                .zip(times)
                .for_each(|(coin, time)| classes[coin].push(time.as_secs_f64()));
            if start.elapsed() >= budget {
                break;
            }
        }
    }
    Ok(classes)
}

/// The largest |t| over all the crops.
fn largest_t(classes: &[Vec<f64>; 2]) -> f64 {
    let mut all = classes.concat();
    all.sort_by(f64::total_cmp);
    let t_up_to = |share| {
        let limit = quantile(&all, share);
        let [fixed, random] = classes
            .each_ref()
            .map(|times| Summary::of(times.iter().copied().filter(|&time| time <= limit)));
        // A coarse clock can leave a crop with one value, whose variance is only rounding error.
        let varies = fixed.min.min(random.min) < fixed.max.max(random.max);
        if varies {
            fixed.welch_t(&random).abs()
        } else {
            0.0
        }
    };
    // `max` passes over the NaN of a crop that leaves a class empty.
    CROPS.into_iter().map(t_up_to).fold(0.0, f64::max)
}

fn verdict(t: f64, is_control: bool) -> (&'static str, Tone) {
    match (is_control, t) {
        (true, CERTAIN..) => ("caught", Tone::Good),
        (true, _) => ("missed", Tone::Bad),
        (false, CERTAIN..) => ("differs", Tone::Bad),
        (false, SUSPECT..) => ("suspect", Tone::Middling),
        (false, _) => ("no evidence", Tone::Good),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The largest |t| of a target whose time in nanoseconds is `nanos` of its two-byte input.
    fn t_of(nanos: fn(&[u8]) -> u64) -> f64 {
        let time = Box::new(move |input: &[u8]| Ok(Duration::from_nanos(nanos(input))));
        let mut target = Target {
            name: "",
            secret: "",
            fixed: vec![0; 2],
            time,
        };
        largest_t(&measure(&mut target, Duration::ZERO).unwrap())
    }

    #[test]
    fn a_time_that_follows_the_secret_is_caught_and_a_constant_one_is_not() {
        assert!(t_of(|input| 100 + u64::from(input[0]) + u64::from(input[1])) > CERTAIN);
        assert_eq!(t_of(|_| 100), 0.0);
    }

    #[test]
    fn cropping_finds_a_small_difference_under_large_outliers() {
        let class = |base: u32| -> Vec<f64> {
            (0..1000)
                .map(|i| {
                    if i % 100 == 0 {
                        1e6
                    } else {
                        f64::from(base + i % 7)
                    }
                })
                .collect()
        };
        let whole = Summary::of(class(100)).welch_t(&Summary::of(class(102)));
        assert!(whole.abs() < 1.0);
        assert!(largest_t(&[class(100), class(102)]) > CERTAIN);
        assert_eq!(largest_t(&[class(100), class(100)]), 0.0);
    }
}
