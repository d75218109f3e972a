//! CRLs, beyond the vectors.

use crate::{
    common::{DAY, make, named, refused, reissue, root, trust},
    tree::Node,
};
use sm_pki::{
    Certificate, Crl, Error,
    ErrorKind::*,
    Identity, Purpose,
    issue::{CrlBuilder, Role},
};
use std::time::SystemTime;

fn verify(root: &Identity, leaf: &Identity, crls: &[Crl]) -> Result<Vec<Certificate>, Error> {
    trust(root)
        .with_crls(crls.to_vec())
        .verify(leaf.certificate(), leaf.chain(), Purpose::Any)
}

fn with_extension(ca: &Identity, oid: &str, value: Node) -> Crl {
    let extension = Node::sequence([
        Node::oid(oid),
        Node::leaf(1, &[0xff]),
        Node::leaf(4, &value.der()),
    ]);
    let empty = CrlBuilder::new(1).issue(ca).unwrap();
    Crl::from_der(reissue(empty.as_der(), ca, |body| {
        body.last()[0].children.push(extension)
    }))
    .unwrap()
}

#[test]
fn exactly_the_listed_serial_numbers_are_revoked() {
    let root = root();
    let listed = (1..=300u16).filter(|serial| serial % 3 == 0);
    let builder = listed.fold(CrlBuilder::new(1), |crl, serial| {
        crl.revoke(&serial.to_be_bytes(), SystemTime::UNIX_EPOCH + DAY)
    });
    let crls = [
        CrlBuilder::new(0).issue(&root).unwrap(),
        builder.issue(&root).unwrap(),
    ];
    assert_eq!(crls[1].revoked_count(), 100);
    for serial in [1u16, 3, 128, 129, 255, 256, 300, 303] {
        let leaf = make(
            named("Leaf", Role::Signing).with_serial(&serial.to_be_bytes()),
            Some(&root),
        );
        match serial % 3 == 0 && serial <= 300 {
            true => refused(
                verify(&root, &leaf, &crls),
                Revoked,
                "was revoked at 1970-01-02T00:00:00Z",
            ),
            false => assert_eq!(verify(&root, &leaf, &crls).unwrap().len(), 2),
        }
    }
}

#[test]
fn a_missing_crl_fails_unless_allowed_and_a_stale_one_always() {
    let (root, now) = (root(), SystemTime::now());
    let ca = make(named("CA", Role::Ca), Some(&root));
    let leaf = make(named("Leaf", Role::Signing), Some(&ca));
    let crl = |start, end| {
        CrlBuilder::new(1)
            .with_validity(start, end)
            .issue(&ca)
            .unwrap()
    };
    refused(
        verify(&root, &leaf, &[]),
        RevocationUnknown,
        "\"CN=CA\" was not given",
    );
    refused(
        verify(&root, &leaf, &[crl(now - DAY, now + DAY)]),
        RevocationUnknown,
        "\"CN=Root\" was not given",
    );

    let lenient = |crl| {
        trust(&root)
            .with_crls([crl])
            .allowing_missing_crls()
            .verify(leaf.certificate(), ca.chain(), Purpose::Any)
    };
    lenient(crl(now - DAY, now + DAY)).unwrap();
    refused(
        lenient(crl(now - 2 * DAY, now - DAY)),
        RevocationUnknown,
        "due to be replaced",
    );
    refused(
        lenient(crl(now + DAY, now + 2 * DAY)),
        RevocationUnknown,
        "not valid until",
    );
}

#[test]
fn a_crl_that_verified_for_one_key_does_not_for_its_namesake() {
    let (one, two) = (root(), root());
    let crls = [CrlBuilder::new(1).issue(&one).unwrap()];
    verify(&one, &make(named("Leaf", Role::Signing), Some(&one)), &crls).unwrap();
    refused(
        verify(&two, &make(named("Leaf", Role::Signing), Some(&two)), &crls),
        RevocationUnknown,
        "does not verify",
    );
}

#[test]
fn a_crl_speaks_only_within_its_scope() {
    let root = root();
    let point = |url: &[u8]| {
        Node::sequence([Node::branch(
            0xa0,
            [Node::branch(0xa0, [Node::leaf(0x86, url)])],
        )])
    };
    let points = Node::sequence([point(b"http://ca.example/1.crl")]).der();
    let leaf = make(
        named("Leaf", Role::Signing).with_extension("2.5.29.31", false, &points),
        Some(&root),
    );
    let under = |oid, value| verify(&root, &leaf, &[with_extension(&root, oid, value)]);
    let flag = |tag| Node::sequence([Node::leaf(tag, &[0xff])]);
    under("2.5.29.28", point(b"http://ca.example/1.crl")).unwrap();
    under("2.5.29.28", flag(0x81)).unwrap();
    refused(
        under("2.5.29.28", point(b"http://ca.example/2.crl")),
        RevocationUnknown,
        "another distribution point",
    );
    refused(
        under("2.5.29.28", flag(0x82)),
        RevocationUnknown,
        "only CAs",
    );
    refused(
        under("2.5.29.28", flag(0x84)),
        RevocationUnknown,
        "indirect",
    );
    refused(
        under("2.5.29.27", Node::leaf(2, &[1])),
        RevocationUnknown,
        "delta",
    );
    refused(
        under("1.2.3.4", Node::leaf(5, &[])),
        RevocationUnknown,
        "1.2.3.4",
    );
}

#[test]
fn a_version_1_crl_with_no_next_update_serves() {
    let root = root();
    let leaf = make(named("Leaf", Role::Signing), Some(&root));
    let crl = CrlBuilder::new(1)
        .revoke(leaf.certificate().serial(), SystemTime::now())
        .issue(&root)
        .unwrap();
    let old = reissue(crl.as_der(), &root, |body| {
        body.children = [1, 2, 3, 5].map(|at| body[at].clone()).into()
    });
    refused(
        verify(&root, &leaf, &Crl::read_all(&old).unwrap()),
        Revoked,
        "CN=Leaf",
    );
}

#[test]
fn a_crl_needs_crl_sign() {
    let root = root();
    let crl = CrlBuilder::new(1).issue(&root).unwrap();
    let limited = make(
        named("Root", Role::Ca).with_extension("2.5.29.15", true, &[3, 2, 2, 4]),
        None,
    );
    refused(CrlBuilder::new(1).issue(&limited), KeyUsage, "cRLSign");
    let crl = Crl::from_der(reissue(crl.as_der(), &limited, |_| ())).unwrap();
    refused(
        verify(
            &limited,
            &make(named("Leaf", Role::Signing), Some(&limited)),
            &[crl],
        ),
        RevocationUnknown,
        "cRLSign",
    );
}
