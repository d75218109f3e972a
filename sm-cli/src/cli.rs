//! The list of commands.

use crate::{
    commands::{cert, cms, connect, encryption, hash, inspect, key, pfx, serve, signature, sm4},
    diagnose::Diagnose,
    failure::Result,
    files::output::Out,
};
use clap::{CommandFactory, Parser, Subcommand};
use clap_complete::Shell;

const EXAMPLES: &str = "\
Examples:
  shangmi inspect from-the-bank
  shangmi diagnose signature order.json --key bank.cer --signature order.sig
  shangmi sign order.json --key shop.pfx --out order.sig

`-` is standard input. The exit status is 0 for success, 1 for a failed check or bad input, and 2
for a wrong command line.";

/// China's SM2, SM3 and SM4, with certificates, PKCS #7 and TLCP
#[derive(Parser)]
#[command(name = "shangmi", version, after_help = EXAMPLES)]
pub(crate) struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Inspect(inspect::Inspect),
    #[command(subcommand)]
    Diagnose(Diagnose),
    #[command(subcommand)]
    Key(key::Key),
    Hash(hash::Hash),
    #[command(subcommand)]
    Sm4(sm4::Sm4),
    Sign(signature::Sign),
    Verify(signature::Verify),
    Encrypt(encryption::Encrypt),
    Decrypt(encryption::Decrypt),
    #[command(subcommand)]
    Cert(cert::Cert),
    #[command(subcommand)]
    Cms(cms::Cms),
    #[command(subcommand)]
    Pfx(pfx::Pfx),
    Serve(serve::Serve),
    Connect(connect::Connect),
    /// Print completions for a shell
    #[command(after_help = "Example:\n  source <(shangmi completions bash)")]
    Completions {
        /// The shell that is to read them
        shell: Shell,
        #[command(flatten)]
        out: Out,
    },
}

impl Cli {
    pub(crate) fn run(self) -> Result<()> {
        match self.command {
            Command::Inspect(command) => command.run(),
            Command::Diagnose(command) => command.run(),
            Command::Key(command) => command.run(),
            Command::Hash(command) => command.run(),
            Command::Sm4(command) => command.run(),
            Command::Sign(command) => command.run(),
            Command::Verify(command) => command.run(),
            Command::Encrypt(command) => command.run(),
            Command::Decrypt(command) => command.run(),
            Command::Cert(command) => command.run(),
            Command::Cms(command) => command.run(),
            Command::Pfx(command) => command.run(),
            Command::Serve(command) => command.run(),
            Command::Connect(command) => command.run(),
            Command::Completions { shell, out } => {
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut Self::command(), "shangmi", &mut script);
                out.write(script)
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use clap::{Command, CommandFactory};

    #[test]
    fn every_command_is_consistent_and_has_an_example() {
        fn check(command: &Command) {
            if !command.has_subcommands() {
                let help = command.get_after_help().map(ToString::to_string);
                assert!(help.is_some_and(|it| it.contains("shangmi ")), "{command}");
            }
            command.get_subcommands().for_each(check);
        }
        check(&super::Cli::command());
        super::Cli::command().debug_assert();
    }
}
