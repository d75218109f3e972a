//! Measures SM2, SM3 and SM4 against their western counterparts and against other libraries.
//!
//! docs/sm-bench.md is the manual. Each command has a module that builds [jobs](measure::job) for
//! some [work], checks their results, [times](measure) them and returns a [report].

mod backends;
mod child;
mod cli;
mod error;
mod kdf;
mod leakage;
mod machine;
mod measure;
mod peers;
mod progress;
mod report;
mod sm2;
mod study;
#[allow(unsafe_code)]
mod sys;
mod western;
mod work;

use cli::{Cli, Command};
use error::{Result, Usage};
use report::Report;
use std::{
    env, fs,
    io::{self, Write},
    path::Path,
    process::ExitCode,
};
use work::backends::Backends;

fn main() -> ExitCode {
    match run(&Cli::read()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {}", report::printable(&error.to_string()));
            ExitCode::from(if error.is::<Usage>() { 2 } else { 1 })
        }
    }
}

fn run(cli: &Cli) -> Result<()> {
    let backends = Backends::named(cli.backend_names())?;
    if let Some(Command::Peers(args)) = &cli.command {
        peers::select(&args.only)?;
    }
    // A bad destination should fail now, and not after a minute of measuring.
    if let Some(folder) = &cli.report {
        fs::create_dir_all(folder)
            .map_err(|error| format!("cannot create {}: {error}", folder.display()))?;
    }
    if let Some(path) = cli.chart() {
        let folder = path
            .parent()
            .filter(|folder| !folder.as_os_str().is_empty());
        if path.is_dir() || folder.is_some_and(|folder| !folder.is_dir()) {
            return Err(format!(
                "cannot write {}: it is not a file in an existing folder",
                path.display()
            )
            .into());
        }
    }
    let report = match &cli.command {
        None => study::run(&cli.study),
        Some(Command::Study(args)) => study::run(args),
        Some(Command::Peers(args)) => peers::run(args, backends),
        Some(Command::Backends(budget)) => backends::run(budget.seconds),
        Some(Command::Sm2(budget)) => sm2::run(budget.seconds),
        Some(Command::Kdf(args)) => backends.during(|| kdf::run(args.budget.seconds)),
        Some(Command::Leakage(args)) => backends.during(|| leakage::run(args.budget.seconds)),
        Some(Command::StudyWorker(args)) => return study::serve(args, backends),
        Some(Command::Sm2Worker) => return sm2::instructions::serve(),
    };
    publish(cli, &with_conditions(report?, backends))
}

fn publish(cli: &Cli, report: &Report) -> Result<()> {
    print(&match cli.json {
        true => report::json::render(report),
        false => {
            let no_colour = env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty());
            report::text::render(report, progress::is_capable(&io::stdout()) && !no_colour)
        }
    })?;
    if let Some(folder) = &cli.report {
        let page = folder.join(report.command).with_extension("html");
        write(&page, &report::html::render(report)?)?;
    }
    if let Some(path) = cli.chart() {
        let mut charts = report.tables.iter().flat_map(|table| &table.charts);
        write(path, &charts.next().ok_or("there is no chart")?.to_svg()?)?;
    }
    Ok(())
}

/// Puts the facts that every report has before the command's own.
fn with_conditions(mut report: Report, backends: Backends) -> Report {
    let own = std::mem::take(&mut report.facts);
    let [sm2, sm3, sm4] = backends.names();
    let build = if cfg!(debug_assertions) {
        "debug, so the figures mean little: pass --release"
    } else {
        "release"
    };
    let mut report = report
        .fact("cpu", "CPU", machine::cpu_name())
        .fact("platform", "Platform", machine::platform())
        .fact("build", "Build", build)
        .fact("sm2_backend", "SM2 back end", sm2)
        .fact("sm3_backend", "SM3 back end", sm3)
        .fact("sm4_backend", "SM4 back end", sm4);
    report.facts.extend(own);
    report
}

fn print(text: &str) -> Result<()> {
    match io::stdout().write_all(text.as_bytes()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(format!("cannot print: {error}").into())
        }
        _ => Ok(()),
    }
}

fn write(path: &Path, text: &str) -> Result<()> {
    Ok(fs::write(path, text)
        .map_err(|error| format!("cannot write {}: {error}", path.display()))?)
}
