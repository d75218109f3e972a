//! The `shangmi` command. `docs/cli.md` is its manual.

#![forbid(unsafe_code)]

mod cli;
mod commands;
mod credentials;
mod diagnose;
mod failure;
mod files;
mod show;
mod symmetric;

use clap::Parser;
use std::process::ExitCode;

fn main() -> ExitCode {
    match cli::Cli::parse().run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(failure) => failure.report().into(),
    }
}
