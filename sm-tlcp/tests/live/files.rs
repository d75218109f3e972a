//! The certificates of both parties, in the folder where the peers run.

use livekit::{Process, example, program};
use sm_pki::issue::{CertificateBuilder, Role};
use sm_pki::{Certificate, Identity, Keystore, PrivateKey, SoftwareKey, Trust};
use sm_tlcp::{ClientAuth, ClientConfig, ServerConfig, Suite};
use std::{fs, path::PathBuf, process::Command};
use tempfile::TempDir;

pub(crate) const HOST: &str = "localhost";

pub(crate) struct Files(TempDir);

impl Files {
    /// What the example `certificates` makes.
    pub(crate) fn new() -> Self {
        let files = Self(TempDir::new().unwrap());
        Process::start(example("certificates").arg(files.folder())).expect_exit(true);
        files
    }

    /// The same, with a CA between the root and the parties. It is in `ca.pem` and in each identity.
    pub(crate) fn under_an_intermediate() -> Self {
        let issue = |name: &str, role, ca: Option<&Identity>| {
            let key = SoftwareKey::generate().unwrap();
            let builder = CertificateBuilder::new(format!("CN={name}").parse().unwrap(), role);
            let chain = match ca {
                Some(ca) => {
                    let leaf = builder.with_host(name).issue(&key.public_key(), ca);
                    vec![leaf.unwrap(), ca.certificate().clone()]
                }
                None => vec![builder.self_sign(&key).unwrap()],
            };
            Identity::new(key, &chain).unwrap()
        };
        let files = Self::new();
        let root = issue("root", Role::Ca, None);
        let ca = issue("ca", Role::Ca, Some(&root));
        files.write("root.pem", &root.certificate().to_pem());
        files.write("ca.pem", &ca.certificate().to_pem());
        for (party, name) in [("server", HOST), ("client", "client")] {
            for (ending, role) in [("sign", Role::Signing), ("enc", Role::Encryption)] {
                let pem = Keystore::from_iter([issue(name, role, Some(&ca))]).to_unencrypted_pem();
                files.write(&format!("{party}-{ending}.pem"), &pem.unwrap());
            }
        }
        files
    }

    pub(crate) fn folder(&self) -> PathBuf {
        self.0.path().join("files")
    }

    pub(crate) fn write(&self, name: &str, text: &str) {
        fs::write(self.folder().join(name), text).unwrap();
    }

    pub(crate) fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.folder().join(name)).unwrap()
    }

    pub(crate) fn trust(&self) -> Trust {
        Trust::new(Certificate::read_all(&self.read("root.pem")).unwrap())
    }

    /// The signing identity, and then the encryption one.
    pub(crate) fn identities(&self, party: &str) -> [Identity; 2] {
        ["sign", "enc"].map(|ending| {
            let keystore = Keystore::read(&self.read(&format!("{party}-{ending}.pem")), None);
            keystore.unwrap().identities()[0].clone()
        })
    }

    /// A client that has certificates.
    pub(crate) fn client(&self) -> ClientConfig {
        let config = ClientConfig::new(self.trust());
        config.with_identities(self.identities("client")).unwrap()
    }

    /// A server that demands them.
    pub(crate) fn server(&self) -> ServerConfig {
        self.server_with(ClientAuth::required(self.trust()))
    }

    pub(crate) fn server_with(&self, clients: ClientAuth) -> ServerConfig {
        ServerConfig::new(self.identities("server"), clients).unwrap()
    }

    pub(crate) fn start(&self, mut command: Command) -> Process {
        Process::start(command.current_dir(self.folder()))
    }

    /// Tongsuo's `s_client` or `s_server`, which refuses a certificate that it cannot verify.
    pub(crate) fn tongsuo(&self, arguments: &str) -> Process {
        let arguments = format!("{arguments} -verifyCAfile root.pem -verify_return_error");
        self.start(program("SM_TONGSUO", &arguments))
    }
}

/// Tongsuo's options for TLCP on `suite` alone.
pub(crate) fn only(suite: Suite) -> String {
    format!("-enable_ntls -ntls -cipher {}", tongsuo_name(suite))
}

pub(crate) fn tongsuo_name(suite: Suite) -> String {
    suite
        .to_string()
        .replace("_SM4", "_SM2_SM4")
        .replace('_', "-")
}

/// Tongsuo's options for showing both certificates of `party`.
pub(crate) fn as_party(party: &str) -> String {
    let (sign, enc) = (format!("{party}-sign.pem"), format!("{party}-enc.pem"));
    format!("-sign_cert {sign} -sign_key {sign} -enc_cert {enc} -enc_key {enc}")
}
