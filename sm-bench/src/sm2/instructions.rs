//! Instruction counts, from running this program under valgrind's callgrind.

use super::arithmetic::{Instructions, OPERATIONS};
use crate::{error::Result, measure::job::Job};
use shangmi_sm2::Backend;
use std::{env, fs, hint::black_box, process::Command};

/// Enough runs to make the clock's few instructions vanish.
const RUNS: u32 = 8;

pub(super) fn count() -> Result<Instructions> {
    let folder = tempfile::tempdir()?;
    let function = concat!(module_path!(), "::counted");
    let output = Command::new("valgrind")
        .args(["--tool=callgrind", "--quiet", "--callgrind-out-file=dump"])
        .args(["--zero-before", "--dump-after"].map(|option| format!("{option}={function}")))
        .arg(env::current_exe()?)
        .arg("sm2-worker")
        .current_dir(folder.path())
        .output()
        .map_err(|error| format!("cannot run valgrind: {error}"))?;
    if !output.status.success() {
        return Err(format!("valgrind ended with {}", output.status).into());
    }
    let labels = String::from_utf8(output.stdout)?;
    let counts = labels.lines().zip(1..).map(|(label, number)| {
        let dump = fs::read(folder.path().join(format!("dump.{number}")))?;
        let dump = String::from_utf8_lossy(&dump);
        let total = dump.lines().find_map(|line| line.strip_prefix("summary: "));
        let total: f64 = total.ok_or("callgrind gave no total")?.trim().parse()?;
        Ok((label.to_owned(), total / f64::from(RUNS)))
    });
    counts.collect()
}

/// The side that runs under valgrind. It prints one label for each of callgrind's dumps.
pub(crate) fn serve() -> Result<()> {
    for backend in Backend::available() {
        for operation in &OPERATIONS {
            black_box(counted(&mut operation.job(backend)?))?;
            println!("{} {}", backend.name(), operation.name);
        }
    }
    Ok(())
}

/// callgrind finds this function by its name.
#[inline(never)]
fn counted(job: &mut Job) -> Result<()> {
    job.time(RUNS.into()).map(drop)
}
