//! Certificates and requests, in both directions.

use crate::{
    peer::Peer,
    samples::Key,
    verdict::{Result, ensure},
};
use shangmi_sm2::{
    dsa::{Signature, SigningKey},
    keys,
    x509::{self, x509_cert},
};
use std::time::Duration;
use x509_cert::{
    TbsCertificate,
    builder::{
        self, Builder, CertificateBuilder, RequestBuilder,
        profile::{BuilderProfile, cabf::Root},
    },
    der::Encode,
    ext::Extension,
    name::Name,
    spki::{SubjectPublicKeyInfo, SubjectPublicKeyInfoRef},
    time::Validity,
};

const OTHER_ID: &str = "another ID";

pub(crate) fn check(peer: &mut Peer, call: &str, id: &str, keys: &[Key]) -> Result {
    let leaf = Leaf {
        issuer: "CN=Root,O=Example,C=CN".parse()?,
        subject: "CN=示例,O=Example,C=CN".parse()?,
    };
    for (issuer, subject) in keys.iter().zip(keys.iter().cycle().skip(1)) {
        let root = certify(Root::new(false, leaf.issuer.clone())?, issuer, issuer, id)?;
        let issue = |id| certify(leaf.clone(), subject, issuer, id);
        let [] = peer.ask("check-certificate", call, &[&issue(id)?, &root])?;
        peer.refuses("check-certificate", call, &[&issue(OTHER_ID)?, &root])?;
        let [] = peer.ask("check-request", call, &[&request(&leaf, subject, id)?])?;
        peer.refuses(
            "check-request",
            call,
            &[&request(&leaf, subject, OTHER_ID)?],
        )?;

        let [certificate] = peer.ask("certify", call, &[&issuer.d, &issuer.point])?;
        x509::verify_certificate_der(&certificate, &issuer.public, id)?;
        let [request] = peer.ask("request", call, &[&issuer.d, &issuer.point])?;
        x509::verify_request_der(&request, id)?;
        for file in [certificate, request] {
            ensure(
                keys::read_public_key(&file)? == issuer.public,
                "it holds another key",
            )?;
        }
    }
    Ok(())
}

fn certify(profile: impl BuilderProfile, subject: &Key, issuer: &Key, id: &str) -> Result<Vec<u8>> {
    let validity = Validity::from_now(Duration::from_secs(3600))?;
    let spki = SubjectPublicKeyInfo::from_key(&subject.public)?;
    let builder = CertificateBuilder::new(profile, 1u32.into(), validity, spki)?;
    Ok(builder
        .build::<_, Signature>(&SigningKey::new(id, &issuer.secret)?)?
        .to_der()?)
}

fn request(leaf: &Leaf, key: &Key, id: &str) -> Result<Vec<u8>> {
    let builder = RequestBuilder::new(leaf.get_subject())?;
    Ok(builder
        .build::<_, Signature>(&SigningKey::new(id, &key.secret)?)?
        .to_der()?)
}

/// A certificate with no extensions.
#[derive(Clone)]
struct Leaf {
    issuer: Name,
    subject: Name,
}

impl BuilderProfile for Leaf {
    fn get_issuer(&self, _: &Name) -> Name {
        self.issuer.clone()
    }

    fn get_subject(&self) -> Name {
        self.subject.clone()
    }

    fn build_extensions(
        &self,
        _: SubjectPublicKeyInfoRef<'_>,
        _: SubjectPublicKeyInfoRef<'_>,
        _: &TbsCertificate,
    ) -> builder::Result<Vec<Extension>> {
        Ok(Vec::new())
    }
}
