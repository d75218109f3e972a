//! Writing messages, and refusing altered ones.

use crate::{
    common::{make, named, party, refused, root, sign, trust},
    tree::{Node, edited},
};
use sm_pki::{
    ErrorKind::*,
    Identity,
    cms::{self, Encrypter, Profile, Signer, Verifier},
    issue::Role,
};
use std::io::{self, Read};

pub(crate) const PROFILES: [Profile; 5] = [
    Profile::Cfca,
    Profile::CfcaLegacy,
    Profile::Gmsm,
    Profile::BouncyCastle,
    Profile::OpenSsl,
];

fn any() -> Verifier<'static> {
    Verifier::trusting_any_signer()
}

#[test]
fn each_profile_writes_the_form_of_its_table() {
    let (chinese, rfc) = ("1.2.156.10197.6.1.4.2", "1.2.840.113549.1.7");
    let rows = [
        (chinese, "301.1", false, "301.3", 0x80, "104"),
        (chinese, "301.1", false, "301.3", 0x30, "104"),
        (chinese, "301.1", true, "301.3", 0x30, "104.2"),
        (rfc, "501", true, "301.3.2.1", 0x30, "104.2"),
        (rfc, "501", true, "301.3", 0x30, "104.2"),
    ];
    let gm = |arcs| Node::oid(&format!("1.2.156.10197.1.{arcs}"));
    let shop = party("Shop");
    for (profile, (types, signature, has_attributes, transport, id, cipher)) in
        PROFILES.into_iter().zip(rows)
    {
        let mut signed = Node::parse(&Signer::new(profile, &shop).sign(b"x").unwrap());
        assert_eq!(signed[0], Node::oid(&format!("{types}.2")));
        let signer = &signed.body().last()[0];
        assert_eq!(signer[3].tag == 0xa0, has_attributes);
        assert_eq!(signer[3 + usize::from(has_attributes)][0], gm(signature));
        assert!(!has_attributes || signer[3].children.iter().map(Node::der).is_sorted());

        let mut sealed = Node::parse(
            &Encrypter::new(profile, shop.certificate())
                .encrypt(b"x")
                .unwrap(),
        );
        assert_eq!(sealed[0], Node::oid(&format!("{types}.3")));
        let body = sealed.body();
        assert_eq!(
            (body[1][0][1].tag, &body[1][0][2][0], &body[2][1][0]),
            (id, &gm(transport), &gm(cipher))
        );
    }
}

#[test]
fn several_signers_verify_through_an_intermediate_attached_or_detached() {
    let root = root();
    let ca = make(named("CA", Role::Ca), Some(&root));
    let [one, two] = ["One", "Two"].map(|name| make(named(name, Role::Signing), Some(&ca)));
    let (trust, expected) = (
        trust(&root),
        [one.certificate().clone(), two.certificate().clone()],
    );
    let verifier = Verifier::new(&trust);
    for (profile, len) in PROFILES.into_iter().zip([0, 1, 127, 65_536, 200_001]) {
        for has_attributes in [false, true] {
            let content = vec![0x31; len];
            let signer = Signer::new(profile, &one)
                .and(&two)
                .with_attributes(has_attributes);
            let attached = signer.sign(&content).unwrap();
            let verified = verifier.verify(&attached).unwrap();
            assert_eq!(
                (verified.content(), verified.signers()),
                (&content[..], &expected[..])
            );

            let detached = signer.sign_detached(&content[..]).unwrap();
            assert_eq!(
                verifier.verify_detached(&detached, &content[..]).unwrap(),
                expected
            );
            refused(
                verifier.verify_detached(&detached, content.chain(&b"0"[..])),
                BadSignature,
                "CN=One",
            );
            refused(verifier.verify(&detached), WrongKind, "detached");
            refused(
                verifier.verify_detached(&attached, &content[..]),
                WrongKind,
                "its own content",
            );
        }
    }
}

#[test]
fn a_signer_needs_a_trusted_chain_and_a_signing_certificate() {
    let (root, stranger) = (root(), party("Stranger"));
    let trust = trust(&root);
    let signed = Signer::new(Profile::Cfca, &stranger).sign(b"x").unwrap();
    refused(
        Verifier::new(&trust).verify(&signed),
        UnknownIssuer,
        "CN=Stranger",
    );

    let wrong = make(named("Wrong", Role::Encryption), Some(&root));
    refused(
        Signer::new(Profile::Cfca, &wrong).sign(b"x"),
        KeyUsage,
        "signing",
    );
    let forced = edited(&signed, |message| {
        let (body, certificate) = (message.body(), Node::parse(wrong.certificate().as_der()));
        body[4][0][1] = Node::sequence([certificate[0][3].clone(), certificate[0][1].clone()]);
        body[4][0][4].value = sign(&wrong, b"x");
        body[3][0] = certificate;
    });
    any().verify(&forced).unwrap();
    refused(Verifier::new(&trust).verify(&forced), KeyUsage, "CN=Wrong");
}

#[test]
fn a_certificate_left_out_may_be_given_or_pinned() {
    let shop = make(named("Shop", Role::Signing), Some(&root()));
    let signed = Signer::new(Profile::Gmsm, &shop).sign(b"x").unwrap();
    let bare = edited(&signed, |message| drop(message.body().children.remove(3)));
    refused(any().verify(&bare), UnknownSigner, "CN=Root");
    any()
        .with_certificates([shop.certificate().clone()])
        .verify(&bare)
        .unwrap();
    Verifier::new(&trust(&shop)).verify(&bare).unwrap();
}

#[test]
fn another_id_or_none_must_be_asked_for() {
    let shop = party("Shop");
    let signer = Signer::new(Profile::OpenSsl, &shop);
    for (signer, verifier) in [
        (signer.clone().with_id("shop"), any().with_id("shop")),
        (signer.clone().without_za(), any().without_za()),
    ] {
        let signed = signer.sign(b"x").unwrap();
        verifier.verify(&signed).unwrap();
        refused(any().verify(&signed), BadSignature, "does not verify");
    }
    refused(signer.with_id([0; 8192]).sign(b"x"), InvalidInput, "8191");
}

#[test]
fn signed_attributes_cannot_pass_for_content() {
    let shop = party("Shop");
    let signed = Signer::new(Profile::Gmsm, &shop).sign(b"x").unwrap();
    let mut attributes = Vec::new();
    let stripped = edited(&signed, |message| {
        let field = message.body()[4][0].children.remove(3);
        attributes = Node { tag: 0x31, ..field }.der();
        message.body()[2][1][0].value = attributes.clone();
    });
    refused(any().verify(&stripped), BadSignature, "does not verify");
    refused(
        Signer::new(Profile::Cfca, &shop).sign(&attributes),
        InvalidInput,
        "attributes",
    );
}

#[test]
fn attributes_are_checked_as_received_and_each_must_be_there_once() {
    let shop = party("Shop");
    let signed = Signer::new(Profile::BouncyCastle, &shop)
        .sign(b"x")
        .unwrap();
    let respelled = edited(&signed, |message| {
        message.body()[4][0][3].is_indefinite = true
    });
    refused(any().verify(&respelled), BadSignature, "does not verify");

    let resigned = |edit: fn(&mut Vec<Node>)| {
        let message = edited(&signed, |message| {
            let signer = &mut message.body()[4][0];
            edit(&mut signer[3].children);
            signer[5].value = sign(
                &shop,
                &Node {
                    tag: 0x31,
                    ..signer[3].clone()
                }
                .der(),
            );
        });
        any().verify(&message).map(drop)
    };
    resigned(|list| list.reverse()).unwrap();
    let retagged: [fn(&mut Vec<Node>); 2] =
        [|list| list[0][1][0].tag = 4, |list| list[2][1][0].tag = 3];
    for edit in retagged {
        refused(resigned(edit), BadSignature, "does not verify");
    }
    refused(
        resigned(|list| drop(list.remove(0))),
        BadSignature,
        "does not verify",
    );
    refused(
        resigned(|list| drop(list.remove(2))),
        BadSignature,
        "does not verify",
    );
    refused(
        resigned(|list| list.push(list[2].clone())),
        Malformed,
        "repeats",
    );
}

#[test]
fn content_of_another_type_or_hash_is_refused() {
    let signed = Signer::new(Profile::Cfca, &party("Shop"))
        .sign(b"x")
        .unwrap();
    let stamp = edited(&signed, |message| {
        message.body()[2][0] = Node::oid("1.2.840.113549.1.9.16.1.4")
    });
    refused(
        any().verify(&stamp),
        Unsupported,
        "1.2.840.113549.1.9.16.1.4",
    );
    let sha1 = edited(&signed, |message| {
        message.body()[4][0][2][0] = Node::oid("1.3.14.3.2.26")
    });
    refused(any().verify(&sha1), Unsupported, "1.3.14.3.2.26");
}

#[test]
fn content_may_come_in_pieces_of_pieces() {
    let signed = Signer::new(Profile::Cfca, &party("Shop"))
        .sign(b"abcd")
        .unwrap();
    let split = edited(&signed, |message| {
        let inner = Node {
            is_indefinite: true,
            ..Node::branch(0x24, [Node::leaf(4, b"b"), Node::leaf(4, b"c")])
        };
        message.body()[2][1][0] = Node::branch(
            0x24,
            [
                Node::leaf(4, b"a"),
                inner,
                Node::leaf(4, b""),
                Node::leaf(4, b"d"),
            ],
        );
    });
    assert_eq!(any().verify(&split).unwrap().content(), b"abcd");
}

#[test]
fn no_cut_or_changed_byte_gives_other_content() {
    let shop = party("Shop");
    let trust = trust(&shop);
    for profile in [Profile::Cfca, Profile::BouncyCastle] {
        let signed = Signer::new(profile, &shop).sign(b"pay 100").unwrap();
        for at in 0..signed.len() {
            assert!(Verifier::new(&trust).verify(&signed[..at]).is_err());
            for bit in [0x01, 0x20, 0x80] {
                let mut changed = signed.clone();
                changed[at] ^= bit;
                let _ = sm_pki::inspect(&changed);
                if let Ok(verified) = Verifier::new(&trust).verify(&changed) {
                    assert_eq!(
                        (verified.content(), verified.signers()),
                        (&b"pay 100"[..], shop.chain())
                    );
                }
            }
        }
    }
}

#[test]
fn a_reader_may_be_interrupted_and_its_failure_is_kept() {
    struct Faulty(Vec<io::ErrorKind>);
    impl Read for Faulty {
        fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
            self.0.pop().map_or(Ok(0), |kind| Err(kind.into()))
        }
    }
    let shop = party("Shop");
    let signer = Signer::new(Profile::Cfca, &shop);
    let signature = signer
        .sign_detached(Faulty(vec![io::ErrorKind::Interrupted]).chain(&b"x"[..]))
        .unwrap();
    any().verify_detached(&signature, &b"x"[..]).unwrap();

    let error = signer
        .sign_detached(Faulty(vec![io::ErrorKind::TimedOut]))
        .unwrap_err();
    let source = std::error::Error::source(&error)
        .unwrap()
        .downcast_ref::<io::Error>();
    assert_eq!(
        (error.kind(), source.unwrap().kind()),
        (Io, io::ErrorKind::TimedOut)
    );
}

#[test]
fn each_recipient_opens_an_envelope_and_nobody_else() {
    let [one, two, other]: [Identity; 3] = ["One", "Two", "Other"].map(party);
    for (profile, len) in PROFILES.into_iter().zip([0, 15, 4096, 17, 100_000]) {
        let content = vec![7; len];
        let sealed = Encrypter::new(profile, one.certificate())
            .and(two.certificate())
            .encrypt(&content)
            .unwrap();
        assert_eq!(cms::decrypt(&one, &sealed).unwrap(), content);
        assert_eq!(
            cms::decrypt([other.clone(), two.clone()], &sealed).unwrap(),
            content
        );
        refused(
            cms::decrypt(&other, &sealed),
            NotRecipient,
            "other certificates",
        );
    }
}

#[test]
fn a_signing_certificate_is_a_recipient_only_on_request() {
    let bank = make(named("Bank", Role::Signing), None);
    let encrypter = Encrypter::new(Profile::Cfca, bank.certificate());
    refused(encrypter.encrypt(b"x"), KeyUsage, "CN=Bank");
    assert_eq!(
        cms::decrypt(
            &bank,
            &encrypter.ignoring_key_usage().encrypt(b"x").unwrap()
        )
        .unwrap(),
        b"x"
    );
}

#[test]
fn a_bad_point_c3_key_length_or_padding_gives_one_error() {
    let bank = party("Bank");
    let sealed = Encrypter::new(Profile::BouncyCastle, bank.certificate())
        .encrypt(b"x")
        .unwrap();
    let public = sm_pki::sm2::pke::EncryptingKey::new(bank.key().public_key());
    let short_key = public.encrypt(&mut getrandom::SysRng, &[1; 15]).unwrap();
    let edits: [&dyn Fn(&mut Node); 6] = [
        &|body| body[1][0][3].value[10] ^= 1,
        &|body| body[1][0][3].value[70] ^= 1,
        &|body| body[1][0][3].value = short_key.clone(),
        &|body| body[2][1][1].value[15] ^= 0x80,
        &|body| body[2][2].value.truncate(15),
        &|body| body[2][2].value.clear(),
    ];
    let errors = edits.map(|edit| {
        cms::decrypt(&bank, &edited(&sealed, |message| edit(message.body()))).unwrap_err()
    });
    for error in &errors {
        assert_eq!(
            (error.kind(), format!("{error:?}")),
            (Decryption, format!("{:?}", errors[0]))
        );
    }
}

/// Whoever gets such content signed would have a signature on the content that it names.
#[test]
fn attributes_of_any_size_are_refused_as_content_or_else_as_attributes() {
    let shop = party("Shop");
    let signer = Signer::new(Profile::Cfca, &shop);
    let model = signer.clone().with_attributes(true).sign(b"x").unwrap();
    let model = Node::parse(&model);
    // A message whose attributes take exactly `len` bytes, and those as they are signed.
    let padded = |len: usize| {
        let with = |filling: usize| {
            let mut set = model[1][0][4][0][3].clone();
            let value = Node::branch(0x31, [Node::leaf(4, &vec![0; filling])]);
            set.children
                .push(Node::sequence([Node::oid("1.2.3"), value]));
            Node { tag: 0x31, ..set }
        };
        let set = with(2 * len - with(len).der().len());
        let mut message = model.clone();
        message.body()[4][0][5].value = sign(&shop, &set.der());
        message.body()[4][0][3].children = set.children.clone();
        (message.der(), set.der())
    };
    for len in [70_000, 1 << 20] {
        let (message, content) = padded(len);
        any().verify(&message).unwrap();
        refused(signer.sign(&content), InvalidInput, "attributes");
        refused(
            signer.sign_detached(&content[..]),
            InvalidInput,
            "attributes",
        );
    }
    let (message, content) = padded((1 << 20) + 1);
    refused(any().verify(&message), Limit, "attributes");
    any().verify(&signer.sign(&content).unwrap()).unwrap();
}

#[test]
fn another_recipients_garbled_name_keeps_nobody_out() {
    let shop = party("Shop");
    let sealed = Encrypter::new(Profile::Gmsm, shop.certificate()).encrypt(b"x");
    let sealed = edited(&sealed.unwrap(), |message| {
        let mut other = message.body()[1][0].clone();
        other[1].children.clear();
        message.body()[1].children.insert(0, other);
    });
    assert_eq!(cms::decrypt(&shop, &sealed).unwrap(), b"x");
}
