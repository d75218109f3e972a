//! A shop sends a signed and enveloped request to a bank, and checks the reply. Both are played
//! here, with files from a throwaway CA.

mod common;

use sm_pki::cms::{self, Encrypter, Profile, Signer, Verifier};
use sm_pki::{Certificate, Keystore, Trust};
use std::{fs::read, path::Path};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

fn call_the_bank(folder: &Path, request: &[u8]) -> Result<Vec<u8>> {
    let shop = Keystore::read(&read(folder.join("shop.pfx"))?, Some(common::PASSWORD))?;
    let bank = Certificate::read(&read(folder.join("bank.cer"))?)?;
    let trust = Trust::new(Certificate::read_all(&read(folder.join("root.pem"))?)?);

    let signed = Signer::new(Profile::Cfca, shop.signing()?).sign(request)?;
    let sealed = Encrypter::new(Profile::Cfca, &bank).encrypt(&signed)?;
    let reply = post(folder, &sealed)?;

    let opened = cms::decrypt(&shop, &reply)?;
    let verified = Verifier::new(&trust).verify(&opened)?;
    // The root vouches for all its customers, so see who signed.
    if verified.signers()[0].subject() != bank.subject() {
        return Err("the reply is not from the bank".into());
    }
    Ok(verified.into_content())
}

/// Stands for the network, and for the bank behind it.
fn post(folder: &Path, envelope: &[u8]) -> Result<Vec<u8>> {
    let bank = Keystore::read(&read(folder.join("bank.pfx"))?, Some(common::PASSWORD))?;
    let shop = Certificate::read(&read(folder.join("shop.cer"))?)?;
    let trust = Trust::new(Certificate::read_all(&read(folder.join("root.pem"))?)?);

    let opened = cms::decrypt(&bank, envelope)?;
    let request = Verifier::new(&trust).verify(&opened)?;
    let reply = [b"done: ", request.content()].concat();
    let signed = Signer::new(Profile::Cfca, bank.signing()?).sign(&reply)?;
    Ok(Encrypter::new(Profile::Cfca, &shop).encrypt(&signed)?)
}

fn run() -> Result<String> {
    let folder = tempfile::tempdir()?;
    common::write_files(folder.path())?;
    Ok(String::from_utf8(call_the_bank(
        folder.path(),
        b"pay 100 CNY",
    )?)?)
}

fn main() -> Result<()> {
    println!("{}", run()?);
    Ok(())
}

#[test]
fn the_bank_answers() {
    assert_eq!(run().unwrap(), "done: pay 100 CNY");
}
