//! `sm-bench peers`: our libraries beside libgcrypt, OpenSSL, gmsm and RustCrypto.

mod gcrypt;
mod gmsm;
mod openssl;
mod rows;
mod tables;

pub(crate) use rows::ROWS;

use crate::{
    Result,
    cli::PeersArgs,
    measure::{Meter, Series, job::Job},
    progress::Progress,
    report::{Cell, Report, Table, Tone},
    work::{Task, Work, backends::Backends, ours, reference},
};
use rows::Row;
use std::{
    path::{Path, PathBuf},
    time::Duration,
};

/// Another library for the same algorithms.
trait Peer {
    /// Its name and version.
    fn name(&self) -> String;

    /// Its fastest way to do `task`, if it has one.
    fn job(&self, task: &Task) -> Result<Option<Job>>;

    /// Whether it indexes tables by secret data for this work, on x86-64 without SM4 instructions.
    fn uses_tables(&self, work: Work) -> bool;

    /// Whether its bulk SM4 runs on GFNI or AVX-512 here.
    fn uses_gfni(&self) -> bool {
        false
    }
}

struct RustCrypto;

impl Peer for RustCrypto {
    fn name(&self) -> String {
        "RustCrypto".into()
    }

    fn job(&self, task: &Task) -> Result<Option<Job>> {
        (task.work != Work::Exchange)
            .then(|| reference::job(task))
            .transpose()
    }

    fn uses_tables(&self, work: Work) -> bool {
        work.is_sm4()
    }
}

/// The samples of one row.
struct Outcome<'a> {
    row: &'static Row,
    ours: Series,
    peers: Vec<(&'a dyn Peer, Series)>,
}

pub(crate) fn run(args: &PeersArgs, backends: Backends) -> Result<Report> {
    let rows = select(&args.only)?;
    let mut progress = Progress::new(rows.len() + 1);
    progress.step("finding the peers");
    let (peers, found) = find(args.openssl4.as_deref())?;
    let (meter, mut outcomes) = (Meter::new(), Vec::new());
    for row in rows {
        progress.step(row.name);
        outcomes.push(measure(
            row,
            backends,
            &peers,
            &meter,
            args.sampling.budget.seconds,
        )?);
    }
    let tables = vec![found, tables::times(&outcomes), tables::ratios(&outcomes)];
    let title = "shangmi against other libraries";
    Ok(Report::new("peers", title, tables).building_up())
}

/// The rows whose keys contain any of `filters`, each of which must match something.
fn select(filters: &[String]) -> Result<Vec<&'static Row>> {
    let matches = |row: &Row, filter: &String| row.key.contains(&filter.to_lowercase());
    if let Some(idle) = filters
        .iter()
        .find(|filter| !ROWS.iter().any(|row| matches(row, filter)))
    {
        let keys: Vec<_> = ROWS.iter().map(|row| row.key).collect();
        return Err(format!("no row matches {idle:?}; the rows are {}", keys.join(", ")).into());
    }
    let wanted =
        |row: &&Row| filters.is_empty() || filters.iter().any(|filter| matches(row, filter));
    Ok(ROWS.iter().filter(wanted).collect())
}

/// The peers that are installed, and a table that also says how to get the others.
fn find(openssl4: Option<&Path>) -> Result<(Vec<Box<dyn Peer>>, Table)> {
    fn boxed(peer: Result<impl Peer + 'static>) -> Result<Box<dyn Peer>> {
        Ok(Box::new(peer?))
    }
    let fourth = match (boxed(openssl::OpenSsl::find(4, openssl4)), openssl4) {
        (Err(error), Some(prefix)) => {
            return Err(format!("no OpenSSL 4 under {}: {error}", prefix.display()).into());
        }
        (peer, _) => peer,
    };
    let candidates = [
        (
            "libgcrypt",
            boxed(gcrypt::Libgcrypt::find()),
            "`apt install libgcrypt20` or `brew install libgcrypt`",
        ),
        (
            "OpenSSL 3",
            boxed(openssl::OpenSsl::find(3, None)),
            "`apt install libssl3` or `brew install openssl@3`",
        ),
        (
            "OpenSSL 4",
            fourth,
            "`micromamba create -p DIR -c conda-forge openssl=4`, then pass `--openssl4 DIR`",
        ),
        (
            "gmsm",
            boxed(gmsm::Gmsm::find()),
            "Go 1.25 or later, which fetches gmsm on the first run",
        ),
        ("RustCrypto", boxed(Ok(RustCrypto)), ""),
    ];
    let columns = [
        ("peer", "Peer"),
        ("found", "Found"),
        ("cause", ""),
        ("install", ""),
    ];
    let (mut peers, mut table) = (Vec::new(), Table::new("peers", "Peers", &columns));
    for (name, peer, install) in candidates {
        match peer {
            Ok(peer) => {
                table.row([
                    Cell::text(peer.name()),
                    Cell::flag(true),
                    Cell::NONE,
                    Cell::NONE,
                ]);
                peers.push(peer);
            }
            Err(cause) => {
                table.note(format!(
                    "{name} is missing ({cause}). To install it: {install}."
                ));
                let found = Cell::flag(false).toned(Tone::Bad);
                table.row([
                    Cell::text(name),
                    found,
                    Cell::text(cause),
                    Cell::text(install),
                ]);
            }
        }
    }
    Ok((peers, table))
}

/// Where the shared library `name` of the given ABI version may be.
fn library_paths(name: &str, abi: u32, prefix: Option<&Path>) -> Vec<PathBuf> {
    let (file, system): (_, &[_]) = match cfg!(target_vendor = "apple") {
        true => (
            format!("lib{name}.{abi}.dylib"),
            &["/opt/homebrew/lib", "/usr/local/lib", "/opt/local/lib"],
        ),
        // A bare file name leaves the search to the dynamic loader.
        false => (format!("lib{name}.so.{abi}"), &[""]),
    };
    match prefix {
        Some(prefix) => ["lib", "lib64"]
            .map(|folder| prefix.join(folder).join(&file))
            .into(),
        None => system
            .iter()
            .map(|folder| Path::new(folder).join(&file))
            .collect(),
    }
}

fn measure<'a>(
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
