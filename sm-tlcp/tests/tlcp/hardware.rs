//! Keys that never leave their device.

use crate::common::*;
use shangmi_sm2::{PublicKey, dsa::Signature, pke::Cipher};
use sm_pki::{Error, ExchangePeer, Identity, PendingExchange, PrivateKey, Zeroizing};
use sm_tlcp::{Alert, ClientAuth, ClientConfig, ServerConfig, Suite};
use std::sync::{Arc, Mutex};

type Log = Arc<Mutex<Vec<&'static str>>>;

/// It exports nothing, logs each use, and fails at the operation named `broken`.
struct Device {
    inner: Identity,
    log: Log,
    broken: &'static str,
}

impl Device {
    fn key(&self, operation: &'static str) -> Result<&dyn PrivateKey, Error> {
        self.log.lock().unwrap().push(operation);
        match operation == self.broken {
            true => Err(Error::device("it was pulled out")),
            false => Ok(self.inner.key()),
        }
    }
}

impl PrivateKey for Device {
    fn public_key(&self) -> PublicKey {
        self.inner.key().public_key()
    }

    fn sign_digest(&self, digest: &[u8; 32]) -> Result<Signature, Error> {
        self.key("sign")?.sign_digest(digest)
    }

    fn decrypt(&self, ciphertext: &Cipher<'_>) -> Result<Option<Zeroizing<Vec<u8>>>, Error> {
        self.key("decrypt")?.decrypt(ciphertext)
    }

    fn start_exchange(
        &self,
        id: &[u8],
        key_len: usize,
    ) -> Result<(PublicKey, Box<dyn PendingExchange>), Error> {
        self.key("start")?.start_exchange(id, key_len)
    }

    fn answer_exchange(
        &self,
        id: &[u8],
        peer: &ExchangePeer<'_>,
        key_len: usize,
    ) -> Result<(PublicKey, Zeroizing<Vec<u8>>), Error> {
        self.key("answer")?.answer_exchange(id, peer, key_len)
    }
}

fn configs(suite: Suite, log: &Log, broken: &'static str) -> (ClientConfig, ServerConfig) {
    let [client_keys, server_keys] = [&*CLIENT, &*SERVER].map(|pair| {
        pair.clone().map(|inner| {
            let (chain, log) = (inner.chain().to_vec(), log.clone());
            Identity::new(Device { inner, log, broken }, &chain).unwrap()
        })
    });
    let server = ServerConfig::new(server_keys, ClientAuth::required(trust()));
    let client = client(suite).with_identities(client_keys);
    (client.unwrap(), server.unwrap())
}

#[test]
fn a_full_handshake_uses_each_key_once_and_a_resumed_one_uses_none() {
    for (suite, uses) in [
        (Suite::EccCbc, &["sign", "sign", "decrypt"][..]),
        (Suite::EcdheGcm, &["start", "sign", "answer", "sign"]),
    ] {
        let log = Log::default();
        let (client, server) = configs(suite, &log, "");
        for _ in 0..2 {
            let (mut client, mut server) = handshake(&client, &server).unwrap();
            carry(b"data", &mut client, &mut server);
            assert_eq!(*log.lock().unwrap(), uses);
        }
    }
}

#[test]
fn a_device_that_fails_is_an_internal_error() {
    for (suite, broken, hearing) in [
        (Suite::EccGcm, "sign", Side::Client),
        (Suite::EccGcm, "decrypt", Side::Client),
        (Suite::EcdheGcm, "start", Side::Client),
        (Suite::EcdheGcm, "answer", Side::Server),
    ] {
        let (client, server) = configs(suite, &Log::default(), broken);
        handshake(&client, &server).refused(hearing, Alert::INTERNAL_ERROR, "pulled out");
    }
}
