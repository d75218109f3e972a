//! sm-pki's messages, keystores, requests and CRLs, in both directions.

use crate::{
    peer::Peer,
    samples::{Key, altered},
    verdict::{Result, ensure},
};
use sm_pki::{
    Crl, ErrorKind, Identity, Keystore, Purpose, SoftwareKey, Trust,
    cms::{self, Encrypter, Profile, Signer, Verifier},
    issue::{CertificateBuilder, CrlBuilder, RequestBuilder, Role},
};
use std::{slice, time::SystemTime};

/// Line ends must pass as they are.
const CONTENT: &[u8] = "付款 100\r\n元\n\0".as_bytes();
const PASSWORD: &[u8] = "密码 pw".as_bytes();

/// One exchange. Unless it says otherwise, it runs both ways.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Exchange {
    /// With or without attributes, and attached and detached.
    Signed(Profile, bool),
    /// With attributes, one way.
    SignedForPeer(Profile),
    /// OpenSSL's signature without attributes, which has no ZA.
    SignedWithoutZa,
    Envelope(Profile),
    EnvelopeForPeer(Profile),
    Pkcs12,
    CfcaFile,
    /// One way.
    Request,
    /// One way.
    CfcaRequest,
    Crl,
}

/// The peer's call, our certificates under its ID, and the keys' bytes.
struct Setting<'a> {
    peer: &'a mut Peer,
    call: &'a str,
    id: &'a str,
    ca: Identity,
    ca_key: &'a Key,
    leaf: Identity,
    key: &'a Key,
    trust: Trust,
}

pub(crate) fn check(
    peer: &mut Peer,
    call: &str,
    id: &str,
    exchange: Exchange,
    keys: &[Key],
) -> Result {
    // Key derivation is slow, and the second key is the one with a leading zero.
    let count = if matches!(exchange, Exchange::Pkcs12) {
        2
    } else {
        keys.len()
    };
    for pair in keys[..count].windows(2) {
        let mut setting = Setting::new(peer, call, id, &pair[0], &pair[1])?;
        match exchange {
            Exchange::Signed(profile, has_attributes) => {
                setting.signed(profile, has_attributes, true, true)
            }
            Exchange::SignedForPeer(profile) => setting.signed(profile, true, true, false),
            Exchange::SignedWithoutZa => setting.signed(Profile::OpenSsl, false, false, true),
            Exchange::Envelope(profile) => setting
                .our_envelope(profile)
                .and_then(|()| setting.their_envelope()),
            Exchange::EnvelopeForPeer(profile) => setting.our_envelope(profile),
            Exchange::Pkcs12 => setting.keystore(|keystore| Ok(keystore.to_pkcs12(PASSWORD)?)),
            Exchange::CfcaFile => {
                setting.keystore(|keystore| Ok(keystore.to_cfca_sm2(PASSWORD)?.into()))
            }
            Exchange::Request => setting.request(),
            Exchange::CfcaRequest => setting.cfca_request(),
            Exchange::Crl => setting.crl(),
        }?;
    }
    Ok(())
}

impl<'a> Setting<'a> {
    fn new(
        peer: &'a mut Peer,
        call: &'a str,
        id: &'a str,
        ca_key: &'a Key,
        key: &'a Key,
    ) -> Result<Self> {
        let named =
            |name: &str, role| Result::Ok(CertificateBuilder::new(name.parse()?, role).with_id(id));
        let signer = SoftwareKey::new(&ca_key.secret)?;
        let root = named("CN=Root,O=Example,C=CN", Role::Ca)?.self_sign(&signer)?;
        let ca = Identity::new(signer, slice::from_ref(&root))?;
        let leaf = named("CN=示例,O=Example,C=CN", Role::SigningAndEncryption)?;
        let leaf = leaf.with_host("localhost").issue(&key.public, &ca)?;
        let leaf = Identity::new(SoftwareKey::new(&key.secret)?, &[leaf, root.clone()])?;
        let trust = Trust::new([root]).with_id(id);
        Ok(Self {
            peer,
            call,
            id,
            ca,
            ca_key,
            leaf,
            key,
            trust,
        })
    }

    fn signed(
        &mut self,
        profile: Profile,
        has_attributes: bool,
        has_za: bool,
        peer_signs: bool,
    ) -> Result {
        let signer = Signer::new(profile, &self.leaf).with_attributes(has_attributes);
        let (signer, verifier) = match has_za {
            true => (
                signer.with_id(self.id),
                Verifier::new(&self.trust).with_id(self.id),
            ),
            false => (signer.without_za(), Verifier::new(&self.trust).without_za()),
        };
        let (call, root) = (self.call, self.ca.certificate().as_der());
        let (attached, detached) = (signer.sign(CONTENT)?, signer.sign_detached(CONTENT)?);
        let [content] = self.peer.ask("cms-verify", call, &[root, &attached, &[]])?;
        ensure(content == CONTENT, "the peer found other content")?;
        let [_] = self
            .peer
            .ask("cms-verify", call, &[root, &detached, CONTENT])?;
        self.peer
            .refuses("cms-verify", call, &[root, &altered(&attached), &[]])?;
        self.peer
            .refuses("cms-verify", call, &[root, &detached, &altered(CONTENT)])?;
        if peer_signs {
            let arguments = [&self.key.d, self.leaf.certificate().as_der(), CONTENT];
            let [attached, detached] = self.peer.ask("cms-sign", call, &arguments)?;
            ensure(
                verifier.verify(&attached)?.content() == CONTENT,
                "we found other content",
            )?;
            let signers = verifier.verify_detached(&detached, CONTENT)?;
            ensure(signers == self.leaf.chain()[..1], "we found another signer")?;
        }
        Ok(())
    }

    fn our_envelope(&mut self, profile: Profile) -> Result {
        let certificate = self.leaf.certificate();
        let encrypter = Encrypter::new(profile, certificate).and(self.ca.certificate());
        let envelope = encrypter.ignoring_key_usage().encrypt(CONTENT)?;
        let arguments = [&self.key.d, certificate.as_der(), &envelope];
        let [content] = self.peer.ask("cms-decrypt", self.call, &arguments)?;
        ensure(content == CONTENT, "the peer found other content")
    }

    fn their_envelope(&mut self) -> Result {
        let arguments = [self.leaf.certificate().as_der(), CONTENT];
        let [envelope] = self.peer.ask("cms-encrypt", self.call, &arguments)?;
        ensure(
            cms::decrypt(&self.leaf, &envelope)? == CONTENT,
            "we found other content",
        )
    }

    fn keystore(&mut self, write: fn(&Keystore) -> Result<Vec<u8>>) -> Result {
        let file = write(&Keystore::from_iter([self.leaf.clone()]))?;
        let certificate = self.leaf.certificate().as_der();
        let [d, found] = self.peer.ask("load", self.call, &[&file, PASSWORD])?;
        ensure(
            d == self.key.d && found == certificate,
            "the peer found another identity",
        )?;
        self.peer.refuses("load", self.call, &[&file, b"wrong"])?;

        let [file] = self
            .peer
            .ask("store", self.call, &[&self.key.d, certificate, PASSWORD])?;
        let keystore = Keystore::read(&file, Some(PASSWORD))?;
        ensure(
            keystore.signing()?.key().public_key() == self.key.public,
            "we found another key",
        )
    }

    fn request(&mut self) -> Result {
        let builder = RequestBuilder::new("CN=示例".parse()?).with_host("localhost");
        let request = builder.with_id(self.id).sign(self.leaf.key())?;
        let [] = self
            .peer
            .ask("check-request", self.call, &[request.as_der()])?;
        self.peer
            .refuses("check-request", self.call, &[&altered(request.as_der())])
    }

    fn cfca_request(&mut self) -> Result {
        let builder = RequestBuilder::new("CN=示例".parse()?);
        let request = builder.for_cfca("111111", &self.ca.key().public_key());
        let request = request.sign(self.leaf.key())?;
        let [password, point] =
            self.peer
                .ask("read-cfca-request", self.call, &[request.as_der()])?;
        ensure(
            password == b"111111" && point == self.ca_key.point,
            "the peer found other attributes",
        )
    }

    fn crl(&mut self) -> Result {
        let (root, leaf) = (self.ca.certificate().as_der(), self.leaf.certificate());
        let crl = CrlBuilder::new(1).revoke(leaf.serial(), SystemTime::now());
        let crl = crl.with_id(self.id).issue(&self.ca)?;
        let [serial] = self
            .peer
            .ask("check-crl", self.call, &[crl.as_der(), root])?;
        ensure(
            serial == leaf.serial(),
            "the peer found another serial number",
        )?;
        self.peer
            .refuses("check-crl", self.call, &[&altered(crl.as_der()), root])?;

        let [crl] = self
            .peer
            .ask("revoke", self.call, &[&self.ca_key.d, root, leaf.serial()])?;
        let trust = self.trust.clone().with_crls(Crl::read_all(&crl)?);
        match trust.verify(leaf, &[], Purpose::Any) {
            Err(error) if error.kind() != ErrorKind::Revoked => Err(error.into()),
            verdict => ensure(verdict.is_err(), "we missed the revocation"),
        }
    }
}
