//! What the server and the client share: reading the folder that `certificates` makes.

use rustls::RootCertStore;
use rustls::pki_types::{CertificateDer, PrivateKeyDer, pem::PemObject};
use sm_pki::{Certificate, Identity, Keystore, Trust};
use std::{fs, path::PathBuf, process::ExitCode};

pub(crate) type Result<T> = std::result::Result<T, Box<dyn std::error::Error + Send + Sync>>;

pub(crate) fn report(outcome: Result<()>) -> ExitCode {
    match outcome.inspect_err(|error| eprintln!("{error}")) {
        Ok(()) => ExitCode::SUCCESS,
        Err(_) => ExitCode::FAILURE,
    }
}

pub(crate) struct Folder(pub(crate) PathBuf);

impl Folder {
    pub(crate) fn trust(&self) -> Result<Trust> {
        self.load("root.pem", |file| {
            Ok(Trust::new(Certificate::read_all(file)?))
        })
    }

    /// The signing and the encryption identity. A PFX file with both would be one `Keystore`.
    pub(crate) fn identities(&self, party: &str) -> Result<Keystore> {
        let read = |file: &[u8]| Ok(Keystore::read(file, None)?.identities().to_vec());
        let signing: Vec<Identity> = self.load(&format!("{party}-sign.pem"), read)?;
        let encryption = self.load(&format!("{party}-enc.pem"), read)?;
        Ok(signing.into_iter().chain(encryption).collect())
    }

    pub(crate) fn ordinary_roots(&self) -> Result<RootCertStore> {
        self.load("ordinary-root.pem", |file| {
            let mut roots = RootCertStore::empty();
            roots.add(CertificateDer::from_pem_slice(file)?)?;
            Ok(roots)
        })
    }

    pub(crate) fn ordinary_identity(
        &self,
        party: &str,
    ) -> Result<(Vec<CertificateDer<'static>>, PrivateKeyDer<'static>)> {
        self.load(&format!("ordinary-{party}.pem"), |file| {
            let chain: std::result::Result<_, _> = CertificateDer::pem_slice_iter(file).collect();
            Ok((chain?, PrivateKeyDer::from_pem_slice(file)?))
        })
    }

    fn load<T>(&self, name: &str, parse: impl Fn(&[u8]) -> Result<T>) -> Result<T> {
        let path = self.0.join(name);
        let value = fs::read(&path)
            .map_err(Into::into)
            .and_then(|file| parse(&file));
        value.map_err(|error| format!("{}: {error}", path.display()).into())
    }
}
