//! Keys with their chains, from keystores or from separate files.

use super::{
    certificates,
    keys::{self, Private},
    password::Password,
};
use crate::{
    failure::{About, Failure, Result},
    files::input::Input,
};
use clap::Args;
use sm_pki::{Certificate, Identity, Keystore, SoftwareKey};

#[derive(Args)]
pub(crate) struct Identities {
    /// A PFX, a .sm2 file, a PEM bundle, or a lone key with --cert. It may be repeated
    #[arg(long, visible_alias = "key", value_name = "FILE", required = true)]
    identity: Vec<Input>,
    /// A key's certificate, and any issuers. It may be repeated
    #[arg(long, value_name = "FILE", requires = "identity")]
    cert: Vec<Input>,
    #[command(flatten)]
    pub(crate) password: Password,
}

impl Identities {
    pub(crate) fn read(&self) -> Result<Keystore> {
        read(&self.identity, &self.cert, &self.password)
    }

    /// The files, for an error that concerns them all.
    pub(crate) fn names(&self) -> String {
        let names: Vec<_> = self.identity.iter().map(Input::to_string).collect();
        names.join(", ")
    }
}

pub(crate) fn read(
    keys: &[Input],
    certificates: &[Input],
    password: &Password,
) -> Result<Keystore> {
    let certificates = certificates::read_all(certificates)?;
    let mut all = Vec::new();
    for file in keys {
        match Private::read(file, password)? {
            Private::Lone(_) if certificates.is_empty() => {
                let cause = "this is a key alone, and its certificate is needed too";
                return Err(Failure::about(file, cause));
            }
            Private::Lone(key) => {
                let key = SoftwareKey::new(&key).about(file)?;
                all.push(Identity::new(key, &certificates).about(file)?);
            }
            Private::Store(store) if certificates.is_empty() => {
                all.extend_from_slice(store.identities());
            }
            Private::Store(store) => {
                for identity in store.identities() {
                    all.push(extend(identity, &certificates).about(file)?);
                }
            }
        }
    }
    Ok(all.into_iter().collect())
}

/// `identity`, with whatever `more` adds to its chain or renews in it.
fn extend(
    identity: &Identity,
    more: &[Certificate],
) -> std::result::Result<Identity, sm_pki::Error> {
    let key = SoftwareKey::new(keys::key_of(identity))?;
    let is_ours = |it: &Certificate| it.public_key().ok() == Some(identity.key().public_key());
    let own = &identity.chain()[usize::from(more.iter().any(is_ours))..];
    Identity::new(key, &[more, own].concat())
}
