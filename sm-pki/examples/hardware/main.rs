//! Signs a message and opens an envelope with a key that never leaves its card. `card.rs` has the
//! part to adapt to yours.

mod card;

use card::{Card, CardKey};
use sm_pki::cms::{self, Encrypter, Profile, Signer, Verifier};
use sm_pki::issue::{CertificateBuilder, Role};
use sm_pki::{Error, Identity, Trust};

fn run() -> Result<Vec<u8>, Error> {
    let key = CardKey::new(Card::new())?;
    // A real card's certificate comes from a CA.
    let certificate =
        CertificateBuilder::new("CN=Card".parse()?, Role::SigningAndEncryption).self_sign(&key)?;
    let trust = Trust::new([certificate.clone()]);
    let identity = Identity::new(key, &[certificate])?;

    let signed = Signer::new(Profile::Cfca, &identity).sign(b"pay 100 CNY")?;
    let sealed = Encrypter::new(Profile::Cfca, identity.certificate()).encrypt(&signed)?;
    let opened = cms::decrypt(&identity, &sealed)?;
    Ok(Verifier::new(&trust).verify(&opened)?.into_content())
}

fn main() -> Result<(), Error> {
    println!("the card signed and opened \"{}\"", run()?.escape_ascii());
    Ok(())
}

#[test]
fn the_card_signs_and_opens() {
    assert_eq!(run().unwrap(), b"pay 100 CNY");
}
