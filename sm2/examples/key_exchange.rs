//! An SM2 key exchange between two threads that share nothing but channels of bytes.
//!
//! ```text
//! cargo run --example key_exchange
//! ```

use shangmi_sm2::{
    PublicKey,
    elliptic_curve::common::getrandom::SysRng,
    exchange::{Initiator, Party, Peer, Responder},
    generate_secret_key,
};
use std::{
    error::Error,
    sync::mpsc::{Receiver, Sender, channel},
    thread,
};

type Outcome<T> = Result<T, Box<dyn Error + Send + Sync>>;

/// One end of a connection.
struct Link(Sender<Vec<u8>>, Receiver<Vec<u8>>);

impl Link {
    fn send(&self, name: &str, bytes: &[u8]) -> Outcome<()> {
        println!("{name}: {} bytes", bytes.len());
        Ok(self.0.send(bytes.to_vec())?)
    }

    fn receive(&self) -> Outcome<Vec<u8>> {
        Ok(self.1.recv()?)
    }
}

fn initiate(party: &Party, peer: &Peer, link: Link) -> Outcome<[u8; 16]> {
    let (initiator, r_a) = Initiator::start(&mut SysRng, party, peer)?;
    link.send("A to B, R_A", &r_a.to_sec1_bytes())?;
    let r_b = PublicKey::from_sec1_bytes(&link.receive()?)?;
    let mut key = [0; 16];
    let s_a = initiator.finish(&r_b, &link.receive()?, &mut key)?;
    link.send("A to B, S_A", &s_a)?;
    Ok(key)
}

fn respond(party: &Party, peer: &Peer, link: Link) -> Outcome<[u8; 16]> {
    let r_a = PublicKey::from_sec1_bytes(&link.receive()?)?;
    let (responder, r_b, s_b) = Responder::respond(&mut SysRng, party, peer, &r_a)?;
    link.send("B to A, R_B", &r_b.to_sec1_bytes())?;
    link.send("B to A, S_B", &s_b)?;
    let mut key = [0; 16];
    responder.finish(&link.receive()?, &mut key)?;
    Ok(key)
}

/// A new user, as they know themselves and as others know them, from a certificate say.
fn enrol(id: &str) -> Outcome<(Party, Peer)> {
    let key = generate_secret_key(&mut SysRng)?;
    Ok((Party::new(id, &key)?, Peer::new(id, &key.public_key())?))
}

fn main() -> Outcome<()> {
    let (a, public_a) = enrol("a@example.com")?;
    let (b, public_b) = enrol("b@example.com")?;
    let ((to_a, from_b), (to_b, from_a)) = (channel(), channel());

    let responder = thread::spawn(move || respond(&b, &public_a, Link(to_a, from_a)));
    let key_a = initiate(&a, &public_b, Link(to_b, from_b))?;
    let key_b = responder.join().expect("the responder does not panic")?;
    assert_eq!(key_a, key_b);
    println!("both sides hold the same 16-byte key");
    Ok(())
}
