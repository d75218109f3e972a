//! Paths, beyond the vectors.

use crate::{
    common::{DAY, make, named, party, refused, reissue, root, trust},
    tree::{Node, edited},
};
use sm_pki::{
    Certificate, Error,
    ErrorKind::*,
    Identity, Purpose, SoftwareKey, Trust,
    issue::{CertificateBuilder, Role},
};
use std::time::{Duration, SystemTime};

fn verify(
    root: &Identity,
    leaf: &Identity,
    purpose: Purpose<'_>,
) -> Result<Vec<Certificate>, Error> {
    trust(root).verify(leaf.certificate(), &leaf.chain()[1..], purpose)
}

/// Verifies `leaf` under a CA that permits (0xa0) or excludes (0xa1) `base`.
fn constrained(list: u8, base: Node, leaf: CertificateBuilder) -> Result<Vec<Certificate>, Error> {
    let constraints = Node::sequence([Node::branch(list, [Node::sequence([base])])]).der();
    let root = root();
    let ca = make(
        named("CA", Role::Ca).with_extension("2.5.29.30", true, &constraints),
        Some(&root),
    );
    verify(&root, &make(leaf, Some(&ca)), Purpose::Any)
}

#[test]
fn a_name_is_permitted_exactly_where_it_would_be_excluded() {
    let (email, dns, ip) = (0x81, 0x82, 0x87);
    let rows: &[(u8, &[u8], &[u8], bool)] = &[
        (dns, b"example.com", b"example.com", true),
        (dns, b"example.com", b"Pay.EXAMPLE.com", true),
        (dns, b"example.com", b"*.example.com", true),
        (dns, b"example.com", b"example.com.", true),
        (dns, b"example.com", b"badexample.com", false),
        (dns, b"example.com", b"com", false),
        (dns, b".example.com", b"example.com", false),
        (dns, b".example.com", b"a.example.com", true),
        (dns, b"", b"example.com", true),
        (email, b"a@example.com", b"a@EXAMPLE.com", true),
        (email, b"a@example.com", b"b@example.com", false),
        (email, b"example.com", b"a@example.com", true),
        (email, b"example.com", b"a@mail.example.com", false),
        (email, b".example.com", b"a@mail.example.com", true),
        (ip, &[10, 1, 0, 0, 255, 255, 0, 0], &[10, 1, 2, 3], true),
        (ip, &[10, 1, 0, 0, 255, 255, 0, 0], &[10, 2, 2, 3], false),
        (ip, &[0; 8], &[1; 16], false),
    ];
    for &(tag, base, name, is_within) in rows {
        let names = Node::sequence([Node::leaf(tag, name)]).der();
        let leaf = named("Leaf", Role::Signing).with_extension("2.5.29.17", false, &names);
        for (list, passes) in [(0xa0, is_within), (0xa1, !is_within)] {
            let kind = constrained(list, Node::leaf(tag, base), leaf.clone())
                .err()
                .map(|error| error.kind());
            assert_eq!(
                kind,
                (!passes).then_some(NameConstraint),
                "{list:x} {}",
                name.escape_ascii()
            );
        }
    }
}

#[test]
fn constraints_reach_the_subject_wildcards_and_unknown_forms() {
    let subject = |text: &str| CertificateBuilder::new(text.parse().unwrap(), Role::Signing);
    let base: sm_pki::Name = "O=Example Bank,C=CN".parse().unwrap();
    let directory = Node::branch(0xa4, [Node::parse(base.as_der())]);
    constrained(0xa0, directory.clone(), subject("CN=A,O=Example Bank,C=CN")).unwrap();
    refused(
        constrained(0xa0, directory.clone(), subject("CN=A,O=Other,C=CN")),
        NameConstraint,
        "CN=CA",
    );
    refused(
        constrained(0xa1, directory, subject("CN=A,O=EXAMPLE  bank,C=CN")),
        NameConstraint,
        "CN=A",
    );

    let mailbox = subject("emailAddress=a@other.com,CN=A");
    refused(
        constrained(0xa0, Node::leaf(0x81, b"example.com"), mailbox),
        NameConstraint,
        "a@other.com",
    );
    let wildcard = subject("CN=A").with_host("*.example.com");
    refused(
        constrained(0xa1, Node::leaf(0x82, b"pay.example.com"), wildcard),
        NameConstraint,
        "*.example.com",
    );

    let uri = Node::sequence([Node::leaf(0x86, b"https://other.com")]).der();
    for list in [0xa0, 0xa1] {
        constrained(list, Node::leaf(0x86, b"example.com"), subject("CN=A")).unwrap();
        let leaf = subject("CN=A").with_extension("2.5.29.17", false, &uri);
        refused(
            constrained(list, Node::leaf(0x86, b"example.com"), leaf),
            NameConstraint,
            "other.com",
        );
    }
}

#[test]
fn each_purpose_takes_only_its_usage() {
    let root = root();
    let purposes = [
        (Purpose::Signing, Role::Signing, None),
        (Purpose::Encryption, Role::Encryption, None),
        (Purpose::Server("localhost"), Role::Signing, Some(1)),
        (Purpose::Client, Role::Signing, Some(2)),
        (Purpose::ServerEncryption, Role::Encryption, Some(1)),
        (Purpose::ClientEncryption, Role::Encryption, Some(2)),
    ];
    for (purpose, wanted_role, wanted_arc) in purposes {
        for role in [Role::Signing, Role::Encryption] {
            for arc in [1, 2] {
                let extended = Node::sequence([Node::oid(&format!("1.3.6.1.5.5.7.3.{arc}"))]).der();
                let leaf = named("Leaf", role).with_host("localhost").with_extension(
                    "2.5.29.37",
                    false,
                    &extended,
                );
                let kind = verify(&root, &make(leaf, Some(&root)), purpose)
                    .err()
                    .map(|error| error.kind());
                let passes = role == wanted_role && wanted_arc.is_none_or(|wanted| wanted == arc);
                assert_eq!(
                    kind,
                    (!passes).then_some(KeyUsage),
                    "{purpose:?} {role:?} {arc}"
                );
            }
        }
    }
    let non_repudiation =
        named("Leaf", Role::Signing).with_extension("2.5.29.15", true, &[3, 2, 6, 0x40]);
    let leaf = make(non_repudiation, Some(&root));
    verify(&root, &leaf, Purpose::Signing).unwrap();
    refused(verify(&root, &leaf, Purpose::Client), KeyUsage, "signing");
}

#[test]
fn only_alternative_names_make_a_host() {
    let server = make(
        named("bank.com", Role::Signing)
            .with_host("*.example.com")
            .with_host("::1"),
        None,
    );
    for host in ["pay.example.com", "PAY.example.com", "0::1"] {
        verify(&server, &server, Purpose::Server(host)).unwrap();
    }
    for host in ["example.com", "a.b.example.com", "bank.com", "127.0.0.1"] {
        refused(
            verify(&server, &server, Purpose::Server(host)),
            WrongHost,
            "it is for *.example.com, ::1",
        );
    }
    refused(
        party("bank.com").certificate().check_host("bank.com"),
        WrongHost,
        "no subject alternative name",
    );
    refused(
        server.certificate().check_host("a b\n"),
        InvalidInput,
        "a b\\0A",
    );
}

#[test]
fn both_ends_of_the_period_are_inside_it_and_the_root_has_one_too() {
    let start = SystemTime::UNIX_EPOCH + 20_000 * DAY;
    let (end, second) = (start + DAY, Duration::from_secs(1));
    let root = make(named("Root", Role::Ca).with_validity(start, end), None);
    let leaf = make(
        named("Leaf", Role::Signing).with_validity(start - DAY, end + DAY),
        Some(&root),
    );
    let at = |time| {
        trust(&root)
            .with_time(time)
            .verify(leaf.certificate(), &[], Purpose::Any)
    };
    at(start).unwrap();
    at(end + second / 2).unwrap();
    refused(at(start - second), NotYetValid, "\"CN=Root\"");
    refused(at(end + second), Expired, "expired at 2024-10-05T00:00:00Z");
}

#[test]
fn a_pinned_leaf_cannot_issue() {
    let (partner, other) = (party("Partner"), party("Other"));
    let forged = reissue(other.certificate().as_der(), &partner, |body| {
        body[3] = Node::parse(partner.certificate().subject().as_der());
    });
    let forged = Certificate::from_der(&forged).unwrap();
    refused(
        trust(&partner).verify(&forged, &[], Purpose::Any),
        NotCa,
        "CN=Partner",
    );
}

#[test]
fn a_version_1_root_serves_and_a_version_1_intermediate_does_not() {
    let root = root();
    let ca = make(named("CA", Role::Ca), Some(&root));
    let leaf = make(named("Leaf", Role::Signing), Some(&ca));
    let old = |identity: &Identity| {
        let strip = |body: &mut Node| body.children = body.children[1..7].to_vec();
        Certificate::from_der(&reissue(identity.certificate().as_der(), &root, strip)).unwrap()
    };
    Trust::new([old(&root)])
        .verify(leaf.certificate(), ca.chain(), Purpose::Any)
        .unwrap();
    refused(
        trust(&root).verify(leaf.certificate(), &[old(&ca)], Purpose::Any),
        NotCa,
        "CN=CA",
    );
}

#[test]
fn an_expired_issuer_gives_way_to_its_renewal_and_a_loop_ends() {
    let (root, now) = (root(), SystemTime::now());
    let ca = make(named("CA", Role::Ca), Some(&root));
    let leaf = make(named("Leaf", Role::Signing), Some(&ca));
    let old = named("CA", Role::Ca)
        .with_validity(now - 2 * DAY, now - DAY)
        .issue(&ca.key().public_key(), &root)
        .unwrap();
    let cross = named("Root", Role::Ca)
        .issue(&root.key().public_key(), &ca)
        .unwrap();
    let sent = [cross, old, ca.certificate().clone()];
    assert_eq!(
        trust(&root)
            .verify(leaf.certificate(), &sent, Purpose::Any)
            .unwrap(),
        leaf.chain()
    );
    refused(
        trust(&root).verify(leaf.certificate(), &sent[..2], Purpose::Any),
        Expired,
        "CN=CA",
    );
    refused(
        trust(&party("Other")).verify(leaf.certificate(), &sent, Purpose::Any),
        UnknownIssuer,
        "the certificate",
    );
}

#[test]
fn a_cas_new_key_does_not_count_against_its_path_length() {
    let root = make(named("Root", Role::Ca).with_path_len(0), None);
    let key = SoftwareKey::generate().unwrap();
    let renewed = named("Root", Role::Ca)
        .issue(&sm_pki::PrivateKey::public_key(&key), &root)
        .unwrap();
    let leaf = make(
        named("Leaf", Role::Signing),
        Some(&Identity::new(key, &[renewed]).unwrap()),
    );
    assert_eq!(verify(&root, &leaf, Purpose::Any).unwrap().len(), 3);
}

#[test]
fn odd_spellings_verify_as_signed_and_never_once_respelled() {
    let root = root();
    let leaf = make(named("Leaf", Role::Signing), Some(&root));
    let edits: [fn(&mut Node); 4] = [
        |body| body[4][0] = Node::leaf(0x18, &[b"20", &body[4][0].value[..]].concat()),
        |body| body[3][0][0][1] = Node::leaf(0x13, b"ROOT"),
        |body| body[7][0].last().children.insert(1, Node::leaf(1, &[0])),
        |body| body[1].value = vec![0x7f; 22],
    ];
    for edit in edits {
        let verify = |der: &[u8]| {
            trust(&root).verify(&Certificate::from_der(der).unwrap(), &[], Purpose::Any)
        };
        let der = leaf.certificate().as_der();
        verify(&reissue(der, &root, edit)).unwrap();
        refused(
            verify(&edited(der, |tree| edit(&mut tree[0]))),
            BadSignature,
            "CN=Leaf",
        );
    }
    let twice = reissue(leaf.certificate().as_der(), &root, |body| {
        let first = body[7][0][0].clone();
        body[7][0].children.push(first);
    });
    refused(Certificate::from_der(&twice), Malformed, "repeats");
}

#[test]
fn a_signature_that_has_verified_does_not_pass_under_another_key_or_id() {
    let (real, namesake) = (root(), root());
    let leaf = make(named("Leaf", Role::Signing), Some(&real));
    let check = |trust: Trust| trust.verify(leaf.certificate(), &[], Purpose::Any);
    for _ in 0..2 {
        refused(check(trust(&namesake)), BadSignature, "CN=Leaf");
        refused(check(trust(&real).with_id("")), BadSignature, "CN=Leaf");
        check(trust(&real)).unwrap();
    }
}

#[test]
fn only_a_root_may_issue_without_basic_constraints() {
    let (root, key) = (root(), SoftwareKey::generate().unwrap());
    let public_key = sm_pki::PrivateKey::public_key(&key);
    let twin = named("Root", Role::Ca).issue(&public_key, &root).unwrap();
    let old = reissue(twin.as_der(), &root, |body| {
        body.children.pop();
        body.children.remove(0);
    });
    let old = Identity::new(key, &[Certificate::from_der(&old).unwrap()]).unwrap();
    let leaf = make(named("Leaf", Role::Signing), Some(&old));
    verify(&old, &leaf, Purpose::Any).unwrap();
    refused(verify(&root, &leaf, Purpose::Any), NotCa, "CN=Root");
}
