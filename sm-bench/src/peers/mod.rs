//! `sm-bench peers`: our libraries beside libgcrypt, OpenSSL, gmsm and RustCrypto.

mod find;
mod gcrypt;
mod gmsm;
mod openssl;
mod peer;
mod places;
mod race;
mod rows;
mod rustcrypto;
mod tables;

use crate::{
    cli::PeersArgs, error::Result, measure::Meter, progress::Progress, report::Report,
    work::backends::Backends,
};
use rows::{ROWS, Row};

pub(crate) fn run(args: &PeersArgs, backends: Backends) -> Result<Report> {
    let rows = select(&args.only)?;
    let mut progress = Progress::new(rows.len() + 1);
    progress.step("finding the peers");
    let (peers, found) = find::find(args.openssl4.as_deref())?;
    let (meter, mut outcomes) = (Meter::new(), Vec::new());
    for row in rows {
        progress.step(row.name);
        outcomes.push(race::measure(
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
