//! A throwaway CA.

use sm_pki::{
    Error, Identity, Keystore, PrivateKey, SoftwareKey,
    issue::{CertificateBuilder, CrlBuilder, Role},
};
use std::{fs, path::Path};

pub(crate) const PASSWORD: &[u8] = b"example";

/// Writes a root, its CRL, and the files that it would hand to a shop and to a bank.
pub(crate) fn write_files(folder: &Path) -> Result<(), Box<dyn std::error::Error>> {
    let key = SoftwareKey::generate()?;
    let root =
        CertificateBuilder::new("CN=Example Root,C=CN".parse()?, Role::Ca).self_sign(&key)?;
    let ca = Identity::new(key, &[root])?;
    fs::write(folder.join("root.pem"), ca.certificate().to_pem())?;
    fs::write(
        folder.join("root.crl"),
        CrlBuilder::new(1).issue(&ca)?.to_pem(),
    )?;
    for name in ["shop", "bank"] {
        let pair = [Role::Signing, Role::Encryption].map(|role| enrol(&ca, name, role));
        let keystore: Keystore = pair.into_iter().collect::<Result<_, _>>()?;
        fs::write(
            folder.join(format!("{name}.pfx")),
            keystore.to_pkcs12(PASSWORD)?,
        )?;
        fs::write(
            folder.join(format!("{name}.cer")),
            keystore.encryption()?.certificate().to_pem(),
        )?;
    }
    Ok(())
}

fn enrol(ca: &Identity, name: &str, role: Role) -> Result<Identity, Error> {
    let key = SoftwareKey::generate()?;
    let certificate = CertificateBuilder::new(format!("CN={name},C=CN").parse()?, role)
        .with_host("localhost")
        .issue(&key.public_key(), ca)?;
    Identity::new(key, &[certificate, ca.certificate().clone()])
}
