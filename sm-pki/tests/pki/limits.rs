//! Each limit, at its edge and past it, under a cap on memory and time.

use crate::{
    common::{case, make, named, party, refused, reissue, root, trust},
    tree::{Node, edited, header},
};
use sm_pki::{
    Certificate, Crl,
    ErrorKind::*,
    Keystore, Purpose, Request,
    cms::{self, Encrypter, Profile, Signer, Verifier},
    issue::{CrlBuilder, Role},
};
use std::{
    io::{self, Read},
    time::{Duration, Instant},
};

const KIB: usize = 1 << 10;
const MIB: usize = 1 << 20;

/// Runs `work`, which may hold `bytes` of heap at once. The time allows for a busy machine: without
/// its limit, each of these takes far longer or gives another result.
#[track_caller]
fn capped<T>(bytes: usize, work: impl FnOnce() -> T) -> T {
    let (start, mut result) = (Instant::now(), None);
    let peak = allocation_counter::measure(|| result = Some(work())).bytes_max;
    assert!(peak <= bytes as u64, "{peak} bytes");
    assert!(start.elapsed() < Duration::from_secs(120));
    result.unwrap()
}

#[test]
fn a_file_has_one_mib_and_a_crl_64() {
    let shop = party("Shop");
    let mut file = Keystore::from_iter([shop.clone()])
        .to_unencrypted_pem()
        .unwrap()
        .as_bytes()
        .to_vec();
    file.resize(MIB, b'\n');
    capped(3 * MIB, || Keystore::read(&file, None)).unwrap();
    file.push(b'\n');
    capped(KIB, || {
        refused(Keystore::read(&file, None), Limit, "1 MiB");
        refused(Certificate::read(&file), Limit, "1 MiB");
        refused(Certificate::from_der(&file), Limit, "1 MiB");
        refused(Request::read(&file), Limit, "1 MiB");
        refused(
            sm_pki::open_delivered_key(shop.key(), &file, &[]),
            Limit,
            "1 MiB",
        );
    });
    let crl = vec![0; 64 * MIB + 1];
    refused(capped(KIB, || Crl::read_all(&crl)), Limit, "64 MiB");
    refused(capped(KIB, || Crl::from_der(crl)), Limit, "64 MiB");
}

#[test]
fn a_file_has_10_000_structures() {
    let key = [0x30, 4, 0x30, 0, 3, 0];
    let (most, flood) = (key.repeat(10_000), key.repeat(MIB));
    assert_eq!(
        capped(4 * MIB, || sm_pki::inspect(&most)).unwrap().len(),
        10_000
    );
    refused(
        capped(2 * flood.len(), || sm_pki::inspect(&flood)),
        Limit,
        "10000 structures",
    );
    let pem = "-----BEGIN X-----\nMAQwAAMA\n-----END X-----\n".repeat(10_001);
    refused(
        capped(4 * MIB, || sm_pki::inspect(pem.as_bytes())),
        Limit,
        "10000 structures",
    );
}

#[test]
fn an_oversized_name_is_not_taken_apart() {
    let shop = party("Shop");
    let signed = Signer::new(Profile::Cfca, &shop).sign(b"x").unwrap();
    let signed = edited(&signed, |message| {
        let issuer = &mut message.body().last()[0][1][0];
        issuer.value = issuer[0].der().repeat(MIB / 8);
    });
    let result = capped(signed.len() + 16 * KIB, || {
        Verifier::trusting_any_signer().verify(&signed)
    });
    refused(result, UnknownSigner, "...");
}

#[test]
fn a_length_that_is_only_claimed_allocates_nothing() {
    let claim = [&header(0x30, 0xffff_fff0)[..], &[0x30, 0x80]].concat();
    refused(
        capped(4 * KIB, || sm_pki::inspect(&claim)),
        Malformed,
        "cut short",
    );
}

#[test]
fn the_rounds_of_a_file_are_added_up_before_any_is_run() {
    let data = case("pfx-001").bytes("data");
    // The two bags take 4,096, so the last of these is one too many.
    for rounds in [
        &[1, 0, 0, 0, 0, 0, 0, 0, 1][..],
        &[0x7f, 0xff, 0xff, 0xff],
        &[0],
        &9_995_905u32.to_be_bytes(),
    ] {
        let file = edited(&data, |file| file[2][2].value = rounds.into());
        refused(
            capped(64 * KIB, || Keystore::read(&file, Some(b"pw"))),
            Limit,
            "10,000,000",
        );
    }
    let mut file = Node::parse(&data);
    let safes = Node::parse(&file[1].last()[0].value);
    let mut key = Node::parse(&safes[1][1][0].value)[0][1][0].clone();
    key[0][1][0][1][1].value = 1_000_000u32.to_be_bytes()[1..].into();
    let bundle = key.der().repeat(11);
    refused(
        capped(64 * KIB, || Keystore::read(&bundle, Some(b"pw"))),
        Limit,
        "10,000,000",
    );
}

#[test]
fn nesting_stops_at_32_levels() {
    let signed = Signer::new(Profile::Cfca, &party("Shop"))
        .sign(b"x")
        .unwrap();
    let verifier = Verifier::trusting_any_signer();
    for is_indefinite in [false, true] {
        // The content stands at level 6.
        let nested = |levels| {
            let wrap = |inner, _| Node {
                is_indefinite,
                ..Node::branch(0x24, [inner])
            };
            edited(&signed, |message| {
                message.body()[2][1][0] = (6..levels).fold(Node::leaf(4, b"x"), wrap)
            })
        };
        let (deepest, deeper) = (nested(32), nested(33));
        capped(16 * KIB, || verifier.verify(&deepest)).unwrap();
        refused(
            capped(16 * KIB, || verifier.verify(&deeper)),
            Limit,
            "32 levels",
        );
    }
    let bomb = [0x30, 0x80].repeat(MIB / 2);
    refused(
        capped(4 * KIB, || Certificate::read(&bomb)),
        Limit,
        "32 levels",
    );
    refused(
        capped(4 * KIB, || Keystore::read(&bomb, None)),
        Limit,
        "32 levels",
    );
}

#[test]
fn a_path_has_8_certificates() {
    let mut cas = vec![root()];
    for level in 1..9 {
        cas.push(make(named(&format!("CA {level}"), Role::Ca), cas.last()));
    }
    let trust = trust(&cas[0]);
    let verify = |level: usize| {
        capped(64 * KIB, || {
            trust.verify(cas[level].certificate(), cas[7].chain(), Purpose::Any)
        })
    };
    assert_eq!(verify(7).unwrap().len(), 8);
    refused(verify(8), Limit, "8 certificates");
}

#[test]
fn a_search_has_100_signature_checks() {
    let root = root();
    let ca = make(named("CA", Role::Ca), Some(&root));
    let leaf = make(named("Leaf", Role::Signing), Some(&ca));
    // With no key identifier, nothing says which of the namesakes to try first.
    let leaf = reissue(leaf.certificate().as_der(), &ca, |body| {
        drop(body[7][0].children.pop())
    });
    let leaf = Certificate::from_der(&leaf).unwrap();
    let mut sent: Vec<_> = (0..99)
        .map(|_| make(named("CA", Role::Ca), None).certificate().clone())
        .collect();
    sent.push(ca.certificate().clone());
    let trust = trust(&root);
    capped(128 * KIB, || trust.verify(&leaf, &sent[1..], Purpose::Any)).unwrap();
    refused(
        capped(128 * KIB, || trust.verify(&leaf, &sent, Purpose::Any)),
        Limit,
        "100 signature checks",
    );

    // These all sign one another, so they make 50⁷ paths.
    let web: Vec<_> = (0..50)
        .map(|_| named("CA", Role::Ca).self_sign(ca.key()).unwrap())
        .collect();
    refused(
        capped(128 * KIB, || trust.verify(&leaf, &web, Purpose::Any)),
        Limit,
        "100 signature checks",
    );
}

#[test]
fn names_times_constraints_is_bounded() {
    let excluded = vec![Node::sequence([Node::leaf(0x82, b"a")]); 1000];
    let constraints = Node::sequence([Node::branch(0xa1, excluded)]).der();
    let root = make(
        named("Root", Role::Ca).with_extension("2.5.29.30", true, &constraints),
        None,
    );
    let leaf = make(
        (0..250).fold(named("Leaf", Role::Signing), |leaf, _| leaf.with_host("b")),
        Some(&root),
    );
    refused(
        capped(64 * KIB, || {
            trust(&root).verify(leaf.certificate(), &[], Purpose::Any)
        }),
        Limit,
        "comparisons",
    );
}

#[test]
fn a_crl_takes_under_three_times_its_size_even_if_its_entries_are_all_alike() {
    let root = root();
    let empty = CrlBuilder::new(1).issue(&root).unwrap();
    let leaf = make(
        named("Leaf", Role::Signing).with_serial(&[1, 0, 0]),
        Some(&root),
    );
    // Just past a size at which the index doubles.
    let count = 229_377u32;
    for step in [1, 0] {
        let serial = |index: u32| (0x1_0000 + index * step).to_be_bytes();
        let entry = |index| {
            [
                b"\x30\x14\x02\x03",
                &serial(index)[1..],
                b"\x17\x0d250101000000Z",
            ]
            .concat()
        };
        let entries: Vec<u8> = (0..count).flat_map(entry).collect();
        let der = reissue(empty.as_der(), &root, |body| {
            body.children.insert(5, Node::leaf(0x30, &entries))
        });
        let crls = capped(3 * der.len(), || Crl::read_all(&der)).unwrap();
        assert_eq!(crls[0].revoked_count() as u32, (count - 1) * step + 1);
        let pem = crls[0].to_pem();
        capped(3 * pem.len(), || Crl::read_all(pem.as_bytes())).unwrap();
        let trust = trust(&root).with_crls(crls);
        refused(
            capped(16 * KIB, || {
                trust.verify(leaf.certificate(), &[], Purpose::Any)
            }),
            Revoked,
            "CN=Leaf",
        );
    }
}

#[test]
fn a_message_has_256_signers_or_recipients() {
    let shop = party("Shop");
    let signer = (1..256).fold(Signer::new(Profile::Cfca, &shop), |signer, _| {
        signer.and(&shop)
    });
    let encrypter = Encrypter::new(Profile::Cfca, shop.certificate());
    let encrypter = (1..256).fold(encrypter, |encrypter, _| encrypter.and(shop.certificate()));
    let (signed, sealed) = (signer.sign(b"x").unwrap(), encrypter.encrypt(b"x").unwrap());
    let verifier = Verifier::trusting_any_signer();
    assert_eq!(
        capped(MIB, || verifier.verify(&signed))
            .unwrap()
            .signers()
            .len(),
        256
    );
    assert_eq!(capped(MIB, || cms::decrypt(&shop, &sealed)).unwrap(), b"x");

    refused(signer.and(&shop).sign(b"x"), Limit, "256 signers");
    refused(
        encrypter.and(shop.certificate()).encrypt(b"x"),
        Limit,
        "256 recipients",
    );
    for more in [1, 20_000] {
        let grow = |set: &mut Node| set.value = set[0].der().repeat(more);
        let signed = edited(&signed, |message| grow(message.body().last()));
        let sealed = edited(&sealed, |message| grow(&mut message.body()[1]));
        refused(
            capped(MIB, || verifier.verify(&signed)),
            Limit,
            "256 signers",
        );
        refused(
            capped(MIB, || cms::decrypt(&shop, &sealed)),
            Limit,
            "256 recipients",
        );
    }
}

#[test]
fn the_certificates_of_a_message_have_one_mib_and_a_keystore_256_identities() {
    let shop = party("Shop");
    let signed = Signer::new(Profile::Cfca, &shop).sign(b"x").unwrap();
    let signed = edited(&signed, |message| {
        message.body()[3].value = shop.certificate().as_der().repeat(4000)
    });
    refused(
        capped(16 * KIB, || Verifier::trusting_any_signer().verify(&signed)),
        Limit,
        "1 MiB",
    );

    let pem = Keystore::from_iter([shop])
        .to_unencrypted_pem()
        .unwrap()
        .repeat(1000);
    refused(
        capped(8 * MIB, || Keystore::read(pem.as_bytes(), None)),
        Limit,
        "256 identities",
    );
}

/// One buffer serves all four calls, because the counting allocator fills it at once.
#[test]
#[cfg(target_pointer_width = "64")]
fn attached_content_has_one_gib() {
    let (shop, len) = (party("Shop"), (1 << 30) + 1);
    let mut buffer = vec![0; len + KIB];
    capped(KIB, || {
        refused(
            Signer::new(Profile::Cfca, &shop).sign(&buffer[..len]),
            Limit,
            "1024 MiB",
        );
        refused(
            Encrypter::new(Profile::Cfca, shop.certificate()).encrypt(&buffer[..len]),
            Limit,
            "1024 MiB",
        );
    });
    // With indefinite lengths, the zeros after the content close what is open.
    let (data, open) = (Node::oid("1.2.840.113549.1.7.1").der(), [0x30, 0x80]);
    let start = |oid| {
        [
            &open[..],
            &Node::oid(oid).der(),
            &[0xa0, 0x80],
            &open,
            &[2, 1, 1, 0x31, 0],
            &open,
            &data,
        ]
        .concat()
    };
    let cipher = Node::sequence([Node::oid("1.2.156.10197.1.104.1")]).der();
    let head = [
        start("1.2.840.113549.1.7.3"),
        cipher,
        header(0x80, len + 31),
    ]
    .concat();
    buffer[..head.len()].copy_from_slice(&head);
    refused(
        capped(16 * KIB, || cms::decrypt(&shop, &buffer)),
        Limit,
        "1024 MiB",
    );

    let head = [
        start("1.2.840.113549.1.7.2"),
        vec![0xa0, 0x80],
        header(4, len),
    ]
    .concat();
    buffer[..head.len()].copy_from_slice(&head);
    buffer[head.len() + len + 4] = 0x31;
    refused(
        capped(16 * KIB, || Verifier::trusting_any_signer().verify(&buffer)),
        Limit,
        "1024 MiB",
    );
}

#[test]
fn attached_content_is_not_copied_and_detached_content_streams() {
    let (shop, verifier) = (party("Shop"), Verifier::trusting_any_signer());
    let signer = Signer::new(Profile::Cfca, &shop);
    // What starts as a SET does is kept until it is too long for signed attributes.
    for (byte, cap) in [(0, 128 * KIB), (0x31, 2 * MIB)] {
        let content = || io::repeat(byte).take(8 * MIB as u64);
        let signature = capped(cap, || signer.sign_detached(content())).unwrap();
        capped(cap, || verifier.verify_detached(&signature, content())).unwrap();
    }

    let content = vec![0; MIB];
    let signed = capped(MIB + 16 * KIB, || signer.sign(&content)).unwrap();
    capped(16 * KIB, || verifier.verify(&signed)).unwrap();
}

#[test]
fn an_oversized_serial_number_or_key_identifier_is_not_spelled_out() {
    let shop = party("Shop");
    let signed = Signer::new(Profile::Cfca, &shop).sign(b"x").unwrap();
    let signed = edited(&signed, |message| {
        message.body().last()[0][1][1].value = vec![1; MIB]
    });
    let result = capped(MIB + 16 * KIB, || {
        Verifier::trusting_any_signer().verify(&signed)
    });
    refused(result, UnknownSigner, "01...");

    let sealed = Encrypter::new(Profile::Cfca, shop.certificate()).encrypt(b"x");
    let sealed = edited(&sealed.unwrap(), |message| {
        message.body()[1][0][1].value = vec![1; MIB]
    });
    let result = capped(MIB + 16 * KIB, || cms::decrypt(&shop, &sealed));
    refused(result, NotRecipient, "01...");
}

#[test]
fn a_limit_holds_for_the_sum_of_what_a_file_has() {
    let root = root();
    let certificates = root.certificate().as_der().repeat(4000);
    refused(
        capped(2 * MIB, || sm_pki::inspect(&certificates)),
        Limit,
        "1 MiB",
    );

    let crl = CrlBuilder::new(1).issue(&root).unwrap();
    let bundle = Signer::new(Profile::Cfca, &party("Shop")).sign(b"x");
    let bundle = edited(&bundle.unwrap(), |message| {
        let crls = Node::leaf(0xa1, &crl.as_der().repeat(5000));
        message.body().children.insert(4, crls)
    });
    let (two, three) = (bundle.repeat(2), bundle.repeat(3));
    let crls = capped(8 * MIB, || Crl::read_all(&two)).unwrap();
    assert_eq!(crls.len(), 10_000);
    refused(
        capped(12 * MIB, || Crl::read_all(&three)),
        Limit,
        "10000 structures",
    );
    refused(capped(MIB, || sm_pki::inspect(&two)), Limit, "1 MiB");
}

#[test]
fn crls_full_of_tiny_names_take_little_more_than_their_size() {
    let root = root();
    let leaf = make(named("Leaf", Role::Signing), Some(&root));
    let empty = CrlBuilder::new(1).issue(&root).unwrap();
    let file = edited(empty.as_der(), |crl| {
        crl[0][2].value = crl[0][2][0].der().repeat(4000);
        let names = Node::leaf(0xa0, &[0x86, 0].repeat(30_000));
        let point = Node::sequence([Node::branch(0xa0, [names])]).der();
        let extension = Node::sequence([Node::oid("2.5.29.28"), Node::leaf(4, &point)]);
        crl[0].last()[0].children.push(extension);
    })
    .repeat(20);
    // One name or point at a time is taken apart.
    let result = capped(3 * file.len() + 2 * MIB, || {
        let trust = trust(&root).with_crls(Crl::read_all(&file).unwrap());
        trust.verify(leaf.certificate(), &[], Purpose::Any)
    });
    refused(result, RevocationUnknown, "was not given");
}
