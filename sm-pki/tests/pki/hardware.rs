//! Everything works with a key that only signs digests and decrypts structures.

use crate::{
    card::{Card, CardKey},
    common::{make, named, party, refused, trust},
    issuing::delivery,
    messages::PROFILES,
    tree::Node,
};
use getrandom::SysRng;
use sm_pki::{
    Error,
    ErrorKind::*,
    ExchangePeer, Identity, Keystore, PrivateKey, Purpose, Zeroizing,
    cms::{self, Encrypter, Profile, Signer, Verifier},
    issue::{CrlBuilder, RequestBuilder, Role},
    open_delivered_key,
    sm2::{
        DEFAULT_ID, PublicKey,
        exchange::{Initiator, Party, Peer, Responder},
        pke::{Cipher, EncryptingKey},
    },
};

pub(crate) fn in_card(role: Role) -> Identity {
    let key = CardKey::new(Card::new()).unwrap();
    let certificate = named("Card", role)
        .with_host("localhost")
        .self_sign(&key)
        .unwrap();
    Identity::new(key, &[certificate]).unwrap()
}

#[test]
fn a_card_signs_and_opens_under_every_profile() {
    let card = in_card(Role::SigningAndEncryption);
    for profile in PROFILES {
        let signed = Signer::new(profile, &card).sign(b"x").unwrap();
        assert_eq!(
            Verifier::new(&trust(&card))
                .verify(&signed)
                .unwrap()
                .content(),
            b"x"
        );
        let mut sealed = Encrypter::new(profile, card.certificate())
            .encrypt(b"x")
            .unwrap();
        assert_eq!(cms::decrypt(&card, &sealed).unwrap(), b"x");
        // The end of the encrypted key.
        let at = sealed.len() - Node::parse(&sealed).body()[2].der().len() - 1;
        sealed[at] ^= 1;
        refused(
            cms::decrypt(&card, &sealed),
            Decryption,
            "decryption failed",
        );
    }
}

#[test]
fn a_card_runs_a_ca_and_keeps_its_key() {
    let ca = in_card(Role::Ca);
    let request = RequestBuilder::new("CN=Card".parse().unwrap())
        .sign(ca.key())
        .unwrap();
    assert_eq!(request.verify(DEFAULT_ID).unwrap(), ca.key().public_key());
    let trust = trust(&ca).with_crls([CrlBuilder::new(1).issue(&ca).unwrap()]);
    trust
        .verify(
            make(named("Leaf", Role::Signing), Some(&ca)).certificate(),
            &[],
            Purpose::Signing,
        )
        .unwrap();

    let keystore = Keystore::from_iter([ca]);
    refused(keystore.to_pkcs12(b"pw"), Unsupported, "cannot be exported");
    refused(
        keystore.to_cfca_sm2(b"pw"),
        Unsupported,
        "cannot be exported",
    );
}

#[test]
fn a_card_opens_delivered_keys() {
    let (card, delivered) = (in_card(Role::Signing), party("Delivered"));
    let secret = delivered.key().secret_key();
    let plaintext = [
        &delivered.key().public_key().to_sec1_bytes()[1..],
        &secret.unwrap().to_bytes(),
    ]
    .concat();
    let ciphertext = EncryptingKey::new(card.key().public_key())
        .encrypt(&mut SysRng, &plaintext)
        .unwrap();
    let from_cfca = Node::sequence([Node::leaf(2, &[1]), Node::leaf(4, &ciphertext[1..])]).der();
    for data in [from_cfca, delivery(&party("CA"), &card, &delivered)] {
        assert_eq!(
            open_delivered_key(card.key(), &data, delivered.chain())
                .unwrap()
                .key()
                .secret_key(),
            secret
        );
    }
}

#[test]
fn a_devices_fault_is_passed_on() {
    struct Unplugged(PublicKey);
    impl PrivateKey for Unplugged {
        fn public_key(&self) -> PublicKey {
            self.0
        }

        fn decrypt(&self, _: &Cipher<'_>) -> Result<Option<Zeroizing<Vec<u8>>>, Error> {
            Err(Error::device("unplugged"))
        }
    }
    let shop = party("Shop");
    let identity = Identity::new(Unplugged(shop.key().public_key()), shop.chain()).unwrap();
    let sealed = Encrypter::new(Profile::Cfca, shop.certificate())
        .encrypt(b"x")
        .unwrap();
    refused(cms::decrypt(&identity, &sealed), Device, "unplugged");
    refused(
        Signer::new(Profile::Cfca, &identity).sign(b"x"),
        Unsupported,
        "does not sign",
    );
}

/// The other side is sm2's own, which the standard's vectors check.
#[test]
fn a_key_in_memory_exchanges_keys_in_either_role() {
    let (ours, theirs) = (party("Ours"), party("Theirs"));
    let (key, their_key) = (ours.key(), theirs.key().public_key());
    let them = Party::new("them", theirs.key().secret_key().unwrap()).unwrap();
    let us = Peer::new("us", &key.public_key()).unwrap();
    let peer = |ephemeral| ExchangePeer {
        id: b"them",
        key: their_key,
        ephemeral,
    };
    let mut expected = [0; 48];

    let (r_a, pending) = key.start_exchange(b"us", 48).unwrap();
    let (responder, r_b, _) = Responder::respond(&mut SysRng, &them, &us, &r_a).unwrap();
    responder.finish_unconfirmed(&mut expected).unwrap();
    assert_eq!(*pending.finish(&peer(r_b)).unwrap(), expected);

    let (initiator, r_a) = Initiator::start(&mut SysRng, &them, &us).unwrap();
    let (r_b, shared) = key.answer_exchange(b"us", &peer(r_a), 48).unwrap();
    initiator.finish_unconfirmed(&r_b, &mut expected).unwrap();
    assert_eq!(*shared, expected);

    let card = in_card(Role::Encryption);
    refused(
        card.key().answer_exchange(b"us", &peer(r_a), 48),
        Unsupported,
        "does not exchange",
    );
}
