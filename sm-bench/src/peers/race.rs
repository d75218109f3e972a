//! Checking and timing the contenders of one row.

use super::{peer::Peer, rows::Row};
use crate::{
    error::Result,
    measure::{Meter, Series, job::Job},
    work::{Task, backends::Backends, ours},
};
use std::time::Duration;

/// The samples of one row.
pub(super) struct Outcome<'a> {
    pub(super) row: &'static Row,
    pub(super) ours: Series,
    pub(super) peers: Vec<(&'a dyn Peer, Series)>,
}

pub(super) fn measure<'a>(
    row: &'static Row,
    backends: Backends,
    peers: &'a [Box<dyn Peer>],
    meter: &Meter,
    budget: Duration,
) -> Result<Outcome<'a>> {
    let task = Task::random(row.work, row.size)?;
    let blame = |name: &str, error| format!("{name} failed at {}: {error}", row.name);
    let ours = backends
        .job(|| ours::job(&task))
        .and_then(|job| task.checked(job));
    let mut jobs = vec![ours.map_err(|error| blame("shangmi", error))?];
    let mut entrants = Vec::new();
    for peer in peers {
        let checked = || peer.job(&task)?.map(|job| task.checked(job)).transpose();
        if let Some(job) = checked().map_err(|error| blame(&peer.name(), error))? {
            jobs.push(job);
            entrants.push(peer.as_ref());
        }
    }
    let mut series = race(jobs, meter, budget)?;
    let ours = series.remove(0);
    let peers = entrants.into_iter().zip(series).collect();
    Ok(Outcome { row, ours, peers })
}

/// Samples all `jobs` briefly, then spends the budget on ours, which is the first, and on the
/// peers that could be the fastest.
fn race(mut jobs: Vec<Job>, meter: &Meter, budget: Duration) -> Result<Vec<Series>> {
    const OUT_OF_REACH: f64 = 2.0;
    let mut series = meter.in_turn(&mut jobs, Duration::ZERO)?;
    let fastest = series[1..]
        .iter()
        .map(|peer| peer.wall().min)
        .fold(f64::INFINITY, f64::min);
    let entries = jobs.into_iter().zip(&mut series).enumerate();
    let close = entries
        .filter(|(index, (_, series))| *index == 0 || series.wall().min < OUT_OF_REACH * fastest);
    let (mut jobs, close): (Vec<_>, Vec<_>) = close.map(|(_, entry)| entry).unzip();
    for (series, more) in close.into_iter().zip(meter.in_turn(&mut jobs, budget)?) {
        series.0.extend(more.0);
    }
    Ok(series)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{measure::job, peers::rows::ROWS};

    #[test]
    fn our_result_passes_its_check_and_fails_with_one_bit_changed() {
        for row in ROWS {
            let task = Task::random(row.work, row.size.min(8192)).unwrap();
            let ours = || ours::job(&task).unwrap();
            assert!(task.checked(ours()).is_ok(), "{}", row.key);

            let mut wrong = ours().output().unwrap();
            match wrong.get_mut(10) {
                Some(byte) => *byte ^= 1,
                None => wrong.push(0),
            }
            assert!(
                task.checked(job::writing(wrong, |_| Ok(()))).is_err(),
                "{}",
                row.key
            );
        }
    }
}
