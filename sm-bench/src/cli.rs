//! The command line.

use clap::{Args, CommandFactory, Parser, Subcommand, error::ErrorKind, value_parser};
use std::{
    path::{Path, PathBuf},
    time::Duration,
};

/// Measures SM2, SM3 and SM4. With no command, it runs the study.
#[derive(Parser)]
#[command(version)]
pub(crate) struct Cli {
    #[command(subcommand)]
    pub(crate) command: Option<Command>,
    #[command(flatten)]
    pub(crate) study: StudyArgs,
    /// Print JSON instead of text
    #[arg(long, global = true)]
    pub(crate) json: bool,
    /// Also write DIR/COMMAND.html, one self-contained page with charts
    #[arg(long, global = true, value_name = "DIR")]
    pub(crate) report: Option<PathBuf>,
}

impl Cli {
    /// Parses the command line, or exits with a usage error.
    pub(crate) fn read() -> Self {
        let cli = Self::parse();
        if cli.command.is_some() && cli.study != StudyArgs::default() {
            let message = "a command's own options go after its name";
            Self::command()
                .error(ErrorKind::ArgumentConflict, message)
                .exit();
        }
        cli
    }

    pub(crate) fn backend_names(&self) -> &[String] {
        match &self.command {
            None => &self.study.backends.names,
            Some(Command::Study(study) | Command::StudyWorker(WorkerArgs { study, .. })) => {
                &study.backends.names
            }
            Some(
                Command::Peers(PeersArgs { sampling, .. })
                | Command::Kdf(sampling)
                | Command::Leakage(sampling),
            ) => &sampling.backends.names,
            Some(Command::Backends(_) | Command::Sm2(_) | Command::Sm2Worker) => &[],
        }
    }

    pub(crate) fn chart(&self) -> Option<&Path> {
        match &self.command {
            Some(Command::Peers(args)) => args.chart.as_deref(),
            _ => None,
        }
    }
}

#[derive(Subcommand)]
pub(crate) enum Command {
    /// SM2, SM3 and SM4 against RSA, ECDSA, SHA-256 and AES (the default)
    Study(StudyArgs),
    /// Ours against Intel's libraries, libgcrypt, OpenSSL, gmsm, Tongsuo and RustCrypto
    Peers(PeersArgs),
    /// Cycles for every back end that this CPU has
    Backends(Budget),
    /// SM2 signatures piece by piece, and against P-256
    Sm2(Budget),
    /// The KDF by method, and long SM2 messages against SM4-CBC
    Kdf(Sampling),
    /// A fixed-against-random timing test for leaks
    Leakage(Sampling),
    #[command(hide = true)]
    StudyWorker(WorkerArgs),
    #[command(hide = true)]
    Sm2Worker,
}

#[derive(Args, Default, PartialEq)]
pub(crate) struct StudyArgs {
    /// Hash and encrypt this file instead of random bytes
    #[arg(long, value_name = "PATH")]
    pub(crate) file: Option<PathBuf>,
    /// How much to hash and encrypt, such as 512, 64KiB or 1GB [default: 4MiB, or all of --file]
    #[arg(long, value_parser = size)]
    pub(crate) size: Option<u64>,
    /// How many samples to keep, after discarding a fifth as many [default: 30]
    #[arg(long, value_name = "COUNT", value_parser = value_parser!(u32).range(2..=100_000))]
    pub(crate) samples: Option<u32>,
    #[command(flatten)]
    pub(crate) backends: BackendArgs,
}

#[derive(Args)]
pub(crate) struct WorkerArgs {
    pub(crate) experiment: usize,
    pub(crate) contender: usize,
    #[command(flatten)]
    pub(crate) study: StudyArgs,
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
    pub(crate) sampling: Sampling,
}

#[derive(Args)]
pub(crate) struct Sampling {
    #[command(flatten)]
    pub(crate) backends: BackendArgs,
    #[command(flatten)]
    pub(crate) budget: Budget,
}

#[derive(Args, Default, PartialEq)]
pub(crate) struct BackendArgs {
    /// Use these back ends for SM3 and SM4, instead of the detected ones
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

fn size(text: &str) -> Result<u64, &'static str> {
    let (number, unit) = text.split_at(
        text.find(|c: char| !c.is_ascii_digit())
            .unwrap_or(text.len()),
    );
    let unit: u64 = match unit.trim_start().to_ascii_lowercase().as_str() {
        "" | "b" => 1,
        "kb" => 1_000,
        "mb" => 1_000_000,
        "gb" => 1_000_000_000,
        "k" | "kib" => 1 << 10,
        "m" | "mib" => 1 << 20,
        "g" | "gib" => 1 << 30,
        _ => return Err("expected a whole number, then B, kB, MB, GB, KiB, MiB or GiB"),
    };
    let bytes = number
        .parse()
        .ok()
        .and_then(|number| unit.checked_mul(number));
    bytes
        .filter(|bytes| (1..=1 << 40).contains(bytes))
        .ok_or("expected from 1 byte to 1024 GiB")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_take_decimal_and_binary_units() {
        let sizes = ["512", "1GB", "1GiB", "64k", "3 MB"].map(size);
        assert_eq!(
            sizes,
            [512, 1_000_000_000, 1_073_741_824, 65_536, 3_000_000].map(Ok)
        );
        for bad in [
            "",
            "0",
            "-1",
            "1.5MB",
            "MB",
            "1TB",
            "1025GiB",
            "18446744073709551615k",
            "一",
        ] {
            assert!(size(bad).is_err(), "{bad}");
        }
    }
}
