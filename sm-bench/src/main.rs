//! Measures SM2, SM3 and SM4 against their western counterparts and against other libraries.
//!
//! docs/sm-bench.md is the manual. Each command has a module that builds [jobs](measure::job) for
//! some [work], checks their results, [times](measure) them and returns a [report].

#[allow(unsafe_code)]
mod backend;
mod child;
mod cli;
mod machine;
mod measure;
mod peers;
mod progress;
mod report;
mod work;

use clap::Parser;
use cli::{Cli, Command};
use report::Report;
use std::{
    env, fs,
    io::{self, Write},
    path::Path,
    process::ExitCode,
};
use work::ours::Backends;

/// Errors are only ever shown to the user, so they are just messages.
type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

fn main() -> ExitCode {
    match run(&Cli::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {}", report::printable(&error.to_string()));
            ExitCode::FAILURE
        }
    }
}

fn run(cli: &Cli) -> Result<()> {
    if let Some(folder) = &cli.report {
        fs::create_dir_all(folder)
            .map_err(|error| format!("cannot create {}: {error}", folder.display()))?;
    }
    let Command::Peers(args) = &cli.command;
    let backends = Backends::named(&args.backends.names)?;
    let report = with_conditions(peers::run(args, backends)?, backends);

    print(&match cli.json {
        true => report::json::render(&report),
        false => {
            let no_colour = env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty());
            report::text::render(&report, progress::is_capable(&io::stdout()) && !no_colour)
        }
    })?;
    if let Some(folder) = &cli.report {
        let page = folder.join(report.command).with_extension("html");
        write(&page, &report::html::render(&report)?)?;
    }
    if let Some(path) = &args.chart {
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
        .fact("sm2_backend", "SM2", sm2)
        .fact("sm3_backend", "SM3", sm3)
        .fact("sm4_backend", "SM4", sm4);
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
