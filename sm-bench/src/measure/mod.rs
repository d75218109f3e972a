//! Timing: many short samples, taken in turn, so that a change in the machine's speed meets every
//! contender alike.

pub(crate) mod job;
pub(crate) mod stats;

use crate::{
    error::Result,
    sys::{
        affinity,
        counters::{self, Counter},
    },
};
use job::Job;
use stats::Summary;
use std::{
    ops::AddAssign,
    time::{Duration, Instant},
};

/// How long a sample lasts, unless a single operation takes longer.
const SAMPLE_TIME: Duration = Duration::from_millis(1);

/// The fewest rounds that [`Meter::in_turn`] takes, whatever its budget.
const MIN_ROUNDS: usize = 5;

/// The cost of one operation.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Sample {
    /// Seconds on the wall clock.
    pub(crate) wall: f64,
    /// Seconds of this thread's CPU time.
    pub(crate) cpu: f64,
    /// Core cycles, or NaN where they can be neither counted nor estimated.
    pub(crate) cycles: f64,
}

impl Sample {
    fn per(self, count: f64) -> Self {
        Self {
            wall: self.wall / count,
            cpu: self.cpu / count,
            cycles: self.cycles / count,
        }
    }
}

impl AddAssign for Sample {
    fn add_assign(&mut self, other: Self) {
        self.wall += other.wall;
        self.cpu += other.cpu;
        self.cycles += other.cycles;
    }
}

/// The samples of one job, in the order taken.
#[derive(Clone, Debug, Default)]
pub(crate) struct Series(pub(crate) Vec<Sample>);

impl Series {
    pub(crate) fn summary(&self, of: impl Fn(&Sample) -> f64) -> Summary {
        Summary::of(self.0.iter().map(of))
    }

    pub(crate) fn wall(&self) -> Summary {
        self.summary(|sample| sample.wall)
    }

    pub(crate) fn cycles(&self) -> Summary {
        self.summary(|sample| sample.cycles)
    }

    /// The cost of each item, where an operation does so many.
    pub(crate) fn per(&self, items: usize) -> Self {
        Self(
            self.0
                .iter()
                .map(|sample| sample.per(items as f64))
                .collect(),
        )
    }

    /// This job's time over that of `other`, round by round.
    pub(crate) fn over(&self, other: &Self) -> Summary {
        Summary::of(self.0.iter().zip(&other.0).map(|(a, b)| a.wall / b.wall))
    }
}

/// The clocks and counters of this thread.
pub(crate) struct Meter {
    counter: Option<Counter>,
}

impl Meter {
    /// Also ties all later work to one core, since cores differ in kind and in load.
    pub(crate) fn new() -> Self {
        affinity::stay_on_this_core();
        Self {
            counter: Counter::cycles(),
        }
    }

    /// Whether cycles come from a counter. Otherwise they are estimated from the time.
    pub(crate) fn counts_cycles(&self) -> bool {
        self.counter.is_some()
    }

    /// Runs `job` `count` times, and gives the cost of one.
    pub(crate) fn sample(&self, job: &mut Job, count: u64) -> Result<Sample> {
        let read_cycles = || self.counter.as_ref()?.read();
        let cycles_before = read_cycles();
        let cpu_before = counters::cpu_time();
        let wall = job.time(count)?.as_secs_f64();
        let cpu = (counters::cpu_time() - cpu_before).as_secs_f64();
        let cycles = match read_cycles().zip(cycles_before) {
            Some((after, before)) => (after - before) as f64,
            // The rate is taken afterwards, while any slowdown from wide vectors still holds.
            None => wall.min(cpu) * counters::clock_rate().unwrap_or(f64::NAN),
        };
        Ok(Sample { wall, cpu, cycles }.per(count as f64))
    }

    /// The same after a short run, which refills the caches and wakes the vector units.
    pub(crate) fn warm_sample(&self, job: &mut Job, count: u64) -> Result<Sample> {
        job.time(count / 4)?;
        self.sample(job, count)
    }

    /// Samples each of `jobs` once per round, until `budget` is spent.
    pub(crate) fn in_turn(&self, jobs: &mut [Job], budget: Duration) -> Result<Vec<Series>> {
        let counts = jobs.iter_mut().map(calibrate).collect::<Result<Vec<_>>>()?;
        let mut series = vec![Series::default(); jobs.len()];
        let (start, mut round) = (Instant::now(), 0);
        while round < MIN_ROUNDS || start.elapsed() < budget {
            for turn in 0..jobs.len() {
                // Every other round runs backwards, so that no job always follows the same one.
                let index = if round % 2 == 0 {
                    turn
                } else {
                    jobs.len() - 1 - turn
                };
                let sample = self.warm_sample(&mut jobs[index], counts[index])?;
                series[index].0.push(sample);
            }
            round += 1;
        }
        Ok(series)
    }
}

/// How many runs of `job` make one sample.
pub(crate) fn calibrate(job: &mut Job) -> Result<u64> {
    // The first run may build tables or fault pages in.
    job.time(1)?;
    let mut count = 1;
    loop {
        let taken = job.time(count)?.min(job.time(count)?);
        if taken >= SAMPLE_TIME / 4 {
            return Ok((count as f64 * SAMPLE_TIME.div_duration_f64(taken)).ceil() as u64);
        }
        count *= 4;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Claims that each run takes the given time.
    struct Steady(Duration);

    impl job::Operation for Steady {
        fn output(&mut self) -> Result<Vec<u8>> {
            Ok(Vec::new())
        }

        fn time(&mut self, count: u64) -> Result<Duration> {
            Ok(self.0 * count as u32)
        }
    }

    #[test]
    fn a_ratio_is_per_operation_whatever_the_sample_sizes() {
        let mut jobs =
            [2, 6000].map(|micros| Box::new(Steady(Duration::from_micros(micros))) as Job);
        let series = Meter::new().in_turn(&mut jobs, Duration::ZERO).unwrap();
        let ratio = series[1].over(&series[0]);
        assert_eq!(ratio.count, MIN_ROUNDS);
        assert!((ratio.median - 3000.0).abs() < 1e-6, "{ratio:?}");
    }
}
