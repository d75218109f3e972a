//! The command line.

use clap::{Args, Parser, Subcommand};
use std::{path::PathBuf, time::Duration};

/// Measures SM2, SM3 and SM4.
#[derive(Parser)]
#[command(version)]
pub(crate) struct Cli {
    #[command(subcommand)]
    pub(crate) command: Command,
    /// Print JSON instead of text
    #[arg(long, global = true)]
    pub(crate) json: bool,
    /// Also write DIR/COMMAND.html, one self-contained page with charts
    #[arg(long, global = true, value_name = "DIR")]
    pub(crate) report: Option<PathBuf>,
}

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Ours beside libgcrypt, OpenSSL, gmsm and RustCrypto
    Peers(PeersArgs),
}

#[derive(Args)]
pub(crate) struct PeersArgs {
    /// Run only the rows whose keys contain one of these words, such as gcm or sm2-sign
    #[arg(long, value_name = "WORDS", value_delimiter = ',')]
    pub(crate) only: Vec<String>,
    /// The prefix under which OpenSSL 4 is installed
    #[arg(long, value_name = "DIR", env = "SM_BENCH_OPENSSL4")]
    pub(crate) openssl4: Option<PathBuf>,
    /// Also write the chart of ratios to FILE, as SVG
    #[arg(long, value_name = "FILE")]
    pub(crate) chart: Option<PathBuf>,
    #[command(flatten)]
    pub(crate) backends: BackendArgs,
    #[command(flatten)]
    pub(crate) budget: Budget,
}

#[derive(Args)]
pub(crate) struct BackendArgs {
    /// Use these back ends for SM3, the KDF and SM4, instead of the detected ones
    #[arg(long = "backend", value_name = "NAMES", value_delimiter = ',')]
    pub(crate) names: Vec<String>,
}

#[derive(Args)]
pub(crate) struct Budget {
    /// How long to sample each comparison
    #[arg(long, default_value = "0.6", value_parser = seconds)]
    pub(crate) seconds: Duration,
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    match text.parse() {
        Ok(seconds @ 0.0..=3600.0) => Ok(Duration::from_secs_f64(seconds)),
        _ => Err("expected a number from 0 to 3600"),
    }
}
