//! A client and a server whose keys are all in cards. It prints what each suite asks of the cards.
//! `card.rs` has the part to adapt to yours.

mod card;

use card::CardKey;
use sm_pki::issue::{CertificateBuilder, Role};
use sm_pki::{Identity, PrivateKey, SoftwareKey, Trust};
use sm_tlcp::{ClientAuth, ClientConfig, ServerConfig, Stream, Suite};
use std::{
    io::{self, Read, Write},
    net::{Ipv4Addr, TcpListener},
    sync::mpsc::{self, Receiver},
    thread,
};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

const HOST: &str = "127.0.0.1";

fn main() -> Result<()> {
    for suite in [Suite::EccGcm, Suite::EcdheGcm] {
        let [client, server] = calls_in_a_connection(suite)?.map(|calls| calls.join(", "));
        println!("{suite}\n  the client's card: {client}\n  the server's card: {server}");
    }
    Ok(())
}

/// A card with two keys, which `ca` certifies, and the calls that the card gets.
fn card(name: &str, ca: &Identity) -> Result<(Vec<Identity>, Receiver<&'static str>)> {
    let (sender, calls) = mpsc::channel();
    let mut identities = Vec::new();
    for role in [Role::Signing, Role::Encryption] {
        let key = CardKey::generate(sender.clone())?;
        let builder = CertificateBuilder::new(format!("CN={name}").parse()?, role).with_host(name);
        let certificate = builder.issue(&key.public_key(), ca)?;
        // From here on, it is an identity like one from a file.
        identities.push(Identity::new(key, &[certificate])?);
    }
    Ok((identities, calls))
}

fn calls_in_a_connection(suite: Suite) -> Result<[Vec<&'static str>; 2]> {
    let key = SoftwareKey::generate()?;
    let root = CertificateBuilder::new("CN=Root".parse()?, Role::Ca).self_sign(&key)?;
    let (trust, ca) = (Trust::new([root.clone()]), Identity::new(key, &[root])?);

    let (identities, servers_calls) = card(HOST, &ca)?;
    let server = ServerConfig::new(identities, ClientAuth::required(trust.clone()))?;
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
    let port = listener.local_addr()?.port();
    thread::spawn(move || -> io::Result<()> {
        let mut stream = Stream::accept(&server, listener.accept()?.0)?;
        stream.write_all(b"hello")?;
        stream.close()
    });

    let (identities, clients_calls) = card("client", &ca)?;
    let client = ClientConfig::new(trust).with_identities(identities)?;
    let mut stream = sm_tlcp::connect(&client.with_suites(&[suite]), HOST, port)?;
    stream.read_to_end(&mut Vec::new())?;
    Ok([clients_calls, servers_calls].map(|calls| calls.try_iter().collect()))
}

#[test]
fn each_suite_asks_the_cards_only_for_what_it_needs() {
    let sign = "SDF_InternalSign_ECC";
    assert_eq!(
        calls_in_a_connection(Suite::EccGcm).unwrap(),
        [vec![sign], vec![sign, "SDF_InternalDecrypt_ECC"]]
    );
    assert_eq!(
        calls_in_a_connection(Suite::EcdheGcm).unwrap(),
        [
            vec!["SDF_GenerateAgreementDataAndKeyWithECC", sign],
            vec![
                "SDF_GenerateAgreementDataWithECC",
                sign,
                "SDF_GenerateKeyWithECC"
            ]
        ]
    );
}
