//! Makes a folder of throwaway certificates for `axum_server` and `http_client`.
//!
//! | File | What it holds |
//! | --- | --- |
//! | `root.pem` | An SM2 root |
//! | `server-sign.pem`, `server-enc.pem` | The SM2 keys and certificates of `localhost` |
//! | `client-sign.pem`, `client-enc.pem` | Those of a client |
//! | `ordinary-root.pem`, `ordinary-server.pem`, `ordinary-client.pem` | The same with ECDSA |

use rcgen::{BasicConstraints, CertificateParams, CertifiedIssuer, DnType, IsCa, KeyPair};
use sm_pki::issue::{CertificateBuilder, Role};
use sm_pki::{Identity, Keystore, PrivateKey, SoftwareKey};
use std::{env, error::Error, fs, path::Path, process::ExitCode};

/// What each party's files are called, and its name.
const PARTIES: [(&str, &str); 2] = [("server", "localhost"), ("client", "client")];

static ECDSA: &rcgen::SignatureAlgorithm = &rcgen::PKCS_ECDSA_P256_SHA256;

fn main() -> ExitCode {
    let arguments: Vec<_> = env::args_os().skip(1).collect();
    let [folder] = &arguments[..] else {
        eprintln!("usage: certificates FOLDER");
        return ExitCode::FAILURE;
    };
    let Err(error) = write(folder.as_ref()) else {
        return ExitCode::SUCCESS;
    };
    eprintln!("{}: {error}", folder.display());
    ExitCode::FAILURE
}

fn write(folder: &Path) -> Result<(), Box<dyn Error>> {
    // This fails if the folder exists, so no key is overwritten.
    fs::create_dir(folder)?;
    write_sm2(folder)?;
    write_ecdsa(folder)
}

fn write_sm2(folder: &Path) -> Result<(), Box<dyn Error>> {
    let key = SoftwareKey::generate()?;
    let root = CertificateBuilder::new("CN=Example SM2 root".parse()?, Role::Ca).self_sign(&key)?;
    fs::write(folder.join("root.pem"), root.to_pem())?;
    let ca = Identity::new(key, &[root])?;

    for (party, name) in PARTIES {
        for (ending, role) in [("sign", Role::Signing), ("enc", Role::Encryption)] {
            let key = SoftwareKey::generate()?;
            let certificate = CertificateBuilder::new(format!("CN={name}").parse()?, role)
                .with_host(name)
                .issue(&key.public_key(), &ca)?;
            let keystore = Keystore::from_iter([Identity::new(key, &[certificate])?]);
            let file = folder.join(format!("{party}-{ending}.pem"));
            fs::write(file, keystore.to_unencrypted_pem()?)?;
        }
    }
    Ok(())
}

fn write_ecdsa(folder: &Path) -> Result<(), Box<dyn Error>> {
    let mut root = CertificateParams::default();
    root.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
    let ca = CertifiedIssuer::self_signed(root, KeyPair::generate_for(ECDSA)?)?;
    fs::write(folder.join("ordinary-root.pem"), ca.pem())?;

    for (party, name) in PARTIES {
        let (key, mut leaf) = (
            KeyPair::generate_for(ECDSA)?,
            CertificateParams::new([name.into()])?,
        );
        leaf.distinguished_name.push(DnType::CommonName, name);
        let pem = key.serialize_pem() + &leaf.signed_by(&key, &ca)?.pem();
        fs::write(folder.join(format!("ordinary-{party}.pem")), pem)?;
    }
    Ok(())
}
