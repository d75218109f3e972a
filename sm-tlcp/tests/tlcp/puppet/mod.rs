//! A peer that says whatever it is told to, in any order, and shares no code with the crate.
//!
//! Its transcript and keys follow what it has really said. So its Finished is right even after a
//! misdeed, and only the check for that misdeed can stop it. The fuzz target uses it too.

mod keys;
mod scene;
mod victim;

pub(crate) use keys::{frame, vector};
pub(crate) use scene::{Course, Scene};

use crate::common::{CLIENT, HOST, SERVER, Side};
use getrandom::SysRng;
use keys::{Keys, prf};
use shangmi_sm2::{
    PublicKey,
    elliptic_curve::sec1::ToSec1Point,
    pke::{Cipher, EncryptingKey, Format},
};
use shangmi_sm3::{Digest, Sm3};
use sm_pki::{ExchangePeer, Identity, PendingExchange};
use sm_tlcp::{Alert, ClientConfig, ErrorKind, Handshake, ServerConfig, Suite};
use victim::Victim;

const ID: &[u8] = b"1234567812345678";

pub(crate) const CHANGE: u8 = 20;
pub(crate) const ALERT: u8 = 21;
pub(crate) const HANDSHAKE: u8 = 22;
pub(crate) const DATA: u8 = 23;

/// A handshake message, by its number, or a record of another type.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub(crate) enum Step {
    HelloRequest = 0,
    ClientHello = 1,
    ServerHello = 2,
    NewSessionTicket = 4,
    Certificate = 11,
    ServerKeyExchange = 12,
    CertificateRequest = 13,
    ServerHelloDone = 14,
    CertificateVerify = 15,
    ClientKeyExchange = 16,
    Finished = 20,
    ChangeCipherSpec,
    Data,
}

use Step::*;

pub(crate) const STEPS: [Step; 13] = [
    HelloRequest,
    ClientHello,
    ServerHello,
    NewSessionTicket,
    Certificate,
    ServerKeyExchange,
    CertificateRequest,
    ServerHelloDone,
    CertificateVerify,
    ClientKeyExchange,
    Finished,
    ChangeCipherSpec,
    Data,
];

pub(crate) struct Puppet {
    side: Side,
    pub(crate) victim: Victim,
    pub(crate) suite: Suite,
    /// Whose keys it uses, for signing and for encryption.
    pub(crate) identities: [Identity; 2],
    /// The certificates that it shows.
    pub(crate) chain: Vec<sm_pki::Certificate>,
    /// What it sends under ECDHE in place of its own parameters' first bytes.
    pub(crate) params_start: Vec<u8>,
    pub(crate) premaster: Vec<u8>,
    pub(crate) session_id: Vec<u8>,
    resumed_master: Option<Vec<u8>>,
    randoms: [[u8; 32]; 2],
    transcript: Vec<u8>,
    exchange: Option<Box<dyn PendingExchange>>,
    /// The victim's encryption key, and its ephemeral one.
    their_keys: [Option<PublicKey>; 2],
    pub(crate) sealing: Option<Keys>,
    opening: Option<Keys>,
    /// The victim's records, opened where the puppet can, each with its type.
    pub(crate) heard: Vec<(u8, Vec<u8>)>,
    has_heard_finished: bool,
}

impl Puppet {
    pub(crate) fn client(suite: Suite, victim: &ServerConfig) -> Self {
        Self::new(Side::Client, suite, &CLIENT, Handshake::server(victim))
    }

    pub(crate) fn server(suite: Suite, victim: &ClientConfig) -> Self {
        let victim = Handshake::client(victim, HOST).unwrap();
        let mut puppet = Self::new(Side::Server, suite, &SERVER, victim);
        puppet.session_id = puppet.randoms[0].to_vec();
        puppet
    }

    fn new(side: Side, suite: Suite, identities: &[Identity; 2], victim: Handshake) -> Self {
        let mut puppet = Self {
            side,
            victim: Victim::new(victim),
            suite,
            identities: identities.clone(),
            chain: Vec::from_iter(identities.iter().map(|one| one.certificate().clone())),
            params_start: Vec::new(),
            premaster: vec![1; 48],
            session_id: Vec::new(),
            resumed_master: None,
            randoms: [[7; 32]; 2],
            transcript: Vec::new(),
            exchange: None,
            their_keys: [None; 2],
            sealing: None,
            opening: None,
            heard: Vec::new(),
            has_heard_finished: false,
        };
        puppet.feed(&[]);
        puppet
    }

    pub(crate) fn resuming(mut self, earlier: &Self) -> Self {
        self.session_id.clone_from(&earlier.session_id);
        self.resumed_master = Some(earlier.master());
        self
    }

    pub(crate) fn play(&mut self, steps: &[Step]) {
        for &step in steps {
            let body = self.body(step);
            self.send(step, &body);
        }
    }

    pub(crate) fn send(&mut self, step: Step, body: &[u8]) {
        let wire = self.wire(step, body, 1 << 14);
        self.feed(&wire);
    }

    /// The records of a step, with `most` bytes of a handshake message in each.
    pub(crate) fn wire(&mut self, step: Step, body: &[u8], most: usize) -> Vec<u8> {
        match step {
            Data => self.seal(DATA, body),
            ChangeCipherSpec => {
                let record = self.seal(CHANGE, body);
                self.sealing = Some(self.keys(self.side));
                record
            }
            _ => {
                let message = self.message(step, body);
                let pieces = message.chunks(most);
                pieces.flat_map(|it| self.seal(HANDSHAKE, it)).collect()
            }
        }
    }

    /// A handshake message, which now counts as said.
    pub(crate) fn message(&mut self, step: Step, body: &[u8]) -> Vec<u8> {
        let message = [&[step as u8][..], &vector(3, body)].concat();
        self.note(&message);
        message
    }

    pub(crate) fn seal(&mut self, kind: u8, text: &[u8]) -> Vec<u8> {
        match &mut self.sealing {
            Some(keys) => frame(kind, &keys.seal(kind, text)),
            None => frame(kind, text),
        }
    }

    pub(crate) fn record(&mut self, kind: u8, text: &[u8]) {
        let record = self.seal(kind, text);
        self.feed(&record);
    }

    /// Gives the victim any bytes, and hears its answer. It sends one message to a record.
    pub(crate) fn feed(&mut self, bytes: &[u8]) {
        let answer = self.victim.exchange(bytes);
        let mut rest = &answer[..];
        while let Some(header) = rest.split_off(..3) {
            assert_eq!(header[1..], [1, 1]);
            let (kind, body) = (header[0], take(2, &mut rest).unwrap());
            let text = match &mut self.opening {
                Some(keys) => keys.open(kind, body).unwrap_or_default(),
                None => body.to_vec(),
            };
            if kind == CHANGE {
                self.opening = Some(self.keys(self.side.other()));
            } else if let (HANDSHAKE, [code, _, _, _, body @ ..]) = (kind, &text[..]) {
                self.hear(*code, body);
                self.note(&text);
            }
            self.heard.push((kind, text));
        }
    }

    /// What an honest peer would put in `step` now.
    pub(crate) fn body(&mut self, step: Step) -> Vec<u8> {
        let (suite, is_ecdhe) = (
            self.suite.code().to_be_bytes(),
            self.suite.has_forward_secrecy(),
        );
        let hello = |side: Side| {
            let random = &self.randoms[side as usize][..];
            [&[1, 1], random, &vector(1, &self.session_id)].concat()
        };
        match step {
            HelloRequest | ServerHelloDone => Vec::new(),
            ClientHello => [hello(Side::Client), vector(2, &suite), vec![1, 0]].concat(),
            ServerHello => [&hello(Side::Server)[..], &suite, &[0]].concat(),
            NewSessionTicket => vec![0; 6],
            Certificate => {
                let list = self.chain.iter().flat_map(|one| vector(3, one.as_der()));
                vector(3, &list.collect::<Vec<_>>())
            }
            ServerKeyExchange if is_ecdhe => {
                let (point, exchange) = self.identities[1].key().start_exchange(ID, 48).unwrap();
                self.exchange = Some(exchange);
                let params = self.params(&point);
                let signature = self.sign(&[self.randoms.as_flattened(), &params].concat());
                [params, signature].concat()
            }
            ServerKeyExchange => {
                let certificate = vector(3, self.identities[1].certificate().as_der());
                self.sign(&[self.randoms.as_flattened(), &certificate].concat())
            }
            CertificateRequest => vec![1, 64, 0, 0],
            CertificateVerify => self.sign(&Sm3::digest(&self.transcript)),
            ClientKeyExchange => self.client_key_exchange().unwrap_or_default(),
            Finished => self.finished(self.side),
            ChangeCipherSpec => vec![1],
            Data => b"data".to_vec(),
        }
    }

    fn client_key_exchange(&mut self) -> Option<Vec<u8>> {
        if !self.suite.has_forward_secrecy() {
            return Some(encrypted(self.their_keys[0]?, &self.premaster));
        }
        let (key, peer) = (self.identities[1].key(), self.exchange_peer()?);
        let (point, premaster) = key.answer_exchange(ID, &peer, 48).ok()?;
        self.premaster = premaster.to_vec();
        Some(self.params(&point))
    }

    /// Learns from a message of the victim's.
    fn hear(&mut self, code: u8, body: &[u8]) -> Option<()> {
        match STEPS.into_iter().find(|&step| step as u8 == code)? {
            Certificate => {
                let mut list = &body[3..];
                take(3, &mut list)?;
                let second = sm_pki::Certificate::from_der(take(3, &mut list)?);
                self.their_keys[0] = second.unwrap().public_key().ok();
            }
            ClientKeyExchange if !self.suite.has_forward_secrecy() => {
                let cipher = Cipher::readings(&body[2..]).next()?;
                self.premaster = self.identities[1].key().decrypt(&cipher).ok()??.to_vec();
            }
            ClientKeyExchange => {
                self.their_keys[1] = PublicKey::from_sec1_bytes(body.last_chunk::<65>()?).ok();
                let peer = self.exchange_peer()?;
                self.premaster = self.exchange.take()?.finish(&peer).ok()?.to_vec();
            }
            ServerKeyExchange => {
                self.their_keys[1] = PublicKey::from_sec1_bytes(body.get(4..69)?).ok();
            }
            Finished => self.has_heard_finished = body == self.finished(self.side.other()),
            _ => {}
        }
        Some(())
    }

    /// Learns from a message of either side's.
    fn note(&mut self, message: &[u8]) -> Option<()> {
        self.transcript.extend(message);
        let (random, mut rest) = message.get(6..)?.split_first_chunk()?;
        if message[0] == ClientHello as u8 {
            self.randoms[0] = *random;
        } else if message[0] == ServerHello as u8 {
            self.randoms[1] = *random;
            let id = take(1, &mut rest)?.to_vec();
            if std::mem::replace(&mut self.session_id, id) != self.session_id {
                self.resumed_master = None;
            }
        }
        Some(())
    }

    fn exchange_peer(&self) -> Option<ExchangePeer<'static>> {
        Some(ExchangePeer {
            id: ID,
            key: self.their_keys[0]?,
            ephemeral: self.their_keys[1]?,
        })
    }

    fn params(&self, point: &PublicKey) -> Vec<u8> {
        let own = [&[3, 0, 41, 65], point.to_sec1_point(false).as_bytes()].concat();
        [&self.params_start, &own[self.params_start.len()..]].concat()
    }

    fn sign(&self, message: &[u8]) -> Vec<u8> {
        let signature = self.identities[0].sign(ID, message).unwrap();
        vector(2, signature.to_der().as_bytes())
    }

    fn master(&self) -> Vec<u8> {
        let seed = self.randoms.as_flattened();
        let new = || prf(&self.premaster, "master secret", seed, 48);
        self.resumed_master.clone().unwrap_or_else(new)
    }

    fn keys(&self, writer: Side) -> Keys {
        let seed = [self.randoms[1], self.randoms[0]].concat();
        let block = prf(&self.master(), "key expansion", &seed, 96);
        let is_gcm = matches!(self.suite, Suite::EccGcm | Suite::EcdheGcm);
        Keys::new(&block, is_gcm, writer)
    }

    fn finished(&self, sender: Side) -> Vec<u8> {
        let label = ["client finished", "server finished"][sender as usize];
        prf(&self.master(), label, &Sm3::digest(&self.transcript), 12)
    }

    /// Asserts that the handshake succeeded for both, and that data goes both ways.
    #[track_caller]
    pub(crate) fn assert_accepted(&mut self) {
        self.play(&[Data]);
        assert!(self.victim.error.is_none(), "{:?}", self.victim.error);
        assert!(self.has_heard_finished && self.victim.data.ends_with(b"data"));
        let connection = self.victim.connection.as_mut().unwrap();
        connection.write(b"answer").unwrap();
        self.feed(&[]);
        assert_eq!(self.heard.last().unwrap(), &(DATA, b"answer".to_vec()));
    }

    /// Asserts that the victim has failed, that `alert` was its last word, and that it reads no more.
    #[track_caller]
    pub(crate) fn assert_refused(&mut self, alert: Alert) {
        let error = self.victim.error.clone().expect("it should have failed");
        assert_eq!(error.alert(), Some(alert), "{error}");
        assert_ne!(error.kind(), ErrorKind::PeerAlert, "{error}");
        let read = self.victim.data.len();
        self.play(&[Data]);
        assert_eq!(self.victim.data.len(), read);
        assert_eq!(self.heard.last().unwrap(), &(ALERT, vec![2, alert.code()]));
    }
}

/// ClientKeyExchange under ECC.
pub(crate) fn encrypted(key: PublicKey, premaster: &[u8]) -> Vec<u8> {
    let ciphertext = EncryptingKey::new(key).encrypt_as(&mut SysRng, Format::Asn1, premaster);
    vector(2, &ciphertext.unwrap())
}

fn take<'a>(width: usize, bytes: &mut &'a [u8]) -> Option<&'a [u8]> {
    let len = bytes.split_off(..width)?.iter();
    bytes.split_off(..len.fold(0, |len, &byte| len << 8 | usize::from(byte)))
}
