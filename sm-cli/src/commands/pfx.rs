//! `pfx create` and `pfx extract`.

use crate::{
    credentials::{identities::Identities, keys::Private, password::Password},
    failure::{About, Failure, Result},
    files::{encoding::EncodedOut, input::Input, output::Out},
};
use clap::Subcommand;

/// Make or open a keystore: PKCS #12 (.pfx, .p12) or CFCA's .sm2
#[derive(Subcommand)]
pub(crate) enum Pfx {
    /// Put keys and their chains in one file, under a password
    #[command(after_help = "\
Example:
  shangmi pfx create --key sign.key --key enc.key --cert sign.pem --cert enc.pem --out shop.pfx")]
    Create {
        #[command(flatten)]
        identities: Identities,
        /// Read the new file's password from this file [default: that of --password-file, or ask]
        #[arg(long, value_name = "FILE")]
        new_password_file: Option<Input>,
        /// Write CFCA's .sm2, for one key. It has no salt or stretching: use a long random password
        #[arg(long, conflicts_with = "encoding")]
        cfca: bool,
        #[command(flatten)]
        out: EncodedOut,
    },
    /// Print the keys, as unencrypted PKCS #8, and the certificates, all in PEM
    #[command(after_help = "\
Example:
  shangmi pfx extract shop.pfx --password-file password.txt --out shop.pem")]
    Extract {
        /// The keystore, as binary, PEM, base64 or hex
        file: Input,
        #[command(flatten)]
        password: Password,
        #[command(flatten)]
        out: Out,
    },
}

impl Pfx {
    pub(crate) fn run(self) -> Result<()> {
        match self {
            Self::Create {
                identities,
                new_password_file,
                cfca,
                mut out,
            } => {
                let store = identities.read()?;
                let password = identities.password.choose(new_password_file.as_ref())?;
                out.out = out.out.private();
                let name = "the new keystore";
                match cfca {
                    true => out.out.write(store.to_cfca_sm2(&password).about(name)?),
                    false => out.write(&store.to_pkcs12(&password).about(name)?),
                }
            }
            Self::Extract {
                file,
                password,
                out,
            } => match Private::read(&file, &password)? {
                Private::Store(store) => {
                    let pem = store.to_unencrypted_pem().about(&file)?;
                    out.private().write(pem.as_bytes())
                }
                Private::Lone(_) => {
                    let cause = "this is a lone key, which `shangmi key convert` takes";
                    Err(Failure::about(file, cause))
                }
            },
        }
    }
}
