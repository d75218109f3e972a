//! sm-pki on the default back ends. Each group's `bare` is the algorithm alone on the same bytes.

use cipher::{BlockModeDecrypt, BlockModeEncrypt, KeyIvInit, block_padding::Pkcs7};
use criterion::{BenchmarkId, Criterion, Throughput};
use digest::Digest;
use shangmi_sm2::{
    DEFAULT_ID,
    dsa::{VerifyingKey, signature::Verifier as _},
};
use shangmi_sm3::Sm3;
use shangmi_sm4::{Sm4CbcDec, Sm4CbcEnc};
use sm_pki::{
    Crl, Identity, PrivateKey, SoftwareKey, Trust,
    cms::{self, Encrypter, Profile, Signer, Verifier},
    issue::{CertificateBuilder, CrlBuilder, Role},
};
use std::{cell::LazyCell, hint::black_box, time::SystemTime};
use testkit::SeededRng;

const SMALL: usize = 256;
const LARGE: usize = 8 << 20;

pub(crate) fn benchmarks(criterion: &mut Criterion) {
    let named = |name: &str, role| CertificateBuilder::new(name.parse().unwrap(), role);
    let keys = [(); 2].map(|()| SoftwareKey::generate().unwrap());
    let [ca_key, key] = keys;
    let root = named("CN=Example Root,O=Example,C=CN", Role::Ca).self_sign(&ca_key);
    let ca = Identity::new(ca_key, &[root.unwrap()]).unwrap();
    let leaf = named("CN=Example Shop,O=Example,C=CN", Role::SigningAndEncryption);
    let leaf = leaf.issue(&key.public_key(), &ca).unwrap();
    let shop = Identity::new(key, &[leaf]).unwrap();

    small_messages(criterion, &ca, &shop);
    large_messages(criterion, &shop);
    crls(criterion, &ca);
}

/// A group's name, its bytes, and what to time under each label.
fn compare(criterion: &mut Criterion, name: &str, len: usize, rows: &[(&str, &dyn Fn())]) {
    let mut group = criterion.benchmark_group(name);
    group.throughput(Throughput::Bytes(len as u64));
    for &(label, run) in rows {
        group.bench_function(label, |bencher| bencher.iter(run));
    }
}

fn keep<T>(value: T) {
    black_box(value);
}

fn small_messages(criterion: &mut Criterion, ca: &Identity, shop: &Identity) {
    let content = SeededRng(1).bytes(SMALL);
    let signature = shop.sign(DEFAULT_ID, &content).unwrap();
    let key = VerifyingKey::new(DEFAULT_ID, shop.key().public_key()).unwrap();
    let [plain, with_attributes] = [Profile::Cfca, Profile::BouncyCastle]
        .map(|profile| Signer::new(profile, shop).sign(&content).unwrap());
    let trust = Trust::new([ca.certificate().clone()]);
    let (anyone, stranger) = (Verifier::trusting_any_signer(), Verifier::new(&trust));
    let partner = Verifier::new(&trust).with_certificates([shop.certificate().clone()]);
    let rows: &[(&str, &dyn Fn())] = &[
        ("bare", &|| {
            key.verify(black_box(&content), &signature).unwrap()
        }),
        ("no-chain", &|| keep(anyone.verify(&plain).unwrap())),
        ("known-signer", &|| keep(partner.verify(&plain).unwrap())),
        ("known-signer-attributes", &|| {
            keep(partner.verify(&with_attributes).unwrap())
        }),
        // Two signatures: the message's and its certificate's.
        ("new-signer", &|| keep(stranger.verify(&plain).unwrap())),
    ];
    compare(criterion, "pki-verify", SMALL, rows);
}

fn large_messages(criterion: &mut Criterion, shop: &Identity) {
    let content = LazyCell::new(|| SeededRng(1).bytes(LARGE));
    let (signer, verifier) = (
        Signer::new(Profile::Cfca, shop),
        Verifier::trusting_any_signer(),
    );
    let attached = LazyCell::new(|| signer.sign(&content).unwrap());
    let detached = LazyCell::new(|| signer.sign_detached(&content[..]).unwrap());
    let rows: &[(&str, &dyn Fn())] = &[
        ("bare", &|| keep(Sm3::digest(&*content))),
        ("sign", &|| keep(signer.sign(&content).unwrap())),
        ("sign-detached", &|| {
            keep(signer.sign_detached(&content[..]).unwrap())
        }),
        ("verify", &|| keep(verifier.verify(&attached).unwrap())),
        ("verify-detached", &|| {
            keep(verifier.verify_detached(&detached, &content[..]).unwrap())
        }),
    ];
    compare(criterion, "pki-hash", LARGE, rows);

    // Like an envelope, the bare calls return a new vector.
    let (key, iv) = ([1; 16].into(), [2; 16].into());
    let encrypt = || Sm4CbcEnc::new(&key, &iv).encrypt_padded_vec::<Pkcs7>(&content);
    let encrypter = Encrypter::new(Profile::Cfca, shop.certificate());
    let envelope = || encrypter.encrypt(&content).unwrap();
    let rows: &[(&str, &dyn Fn())] = &[
        ("bare", &|| keep(encrypt())),
        ("envelope", &|| keep(envelope())),
    ];
    compare(criterion, "pki-encrypt", LARGE, rows);

    let (ciphertext, sealed) = (LazyCell::new(encrypt), LazyCell::new(envelope));
    let decrypt = || Sm4CbcDec::new(&key, &iv).decrypt_padded_vec::<Pkcs7>(&ciphertext);
    let rows: &[(&str, &dyn Fn())] = &[
        ("bare", &|| keep(decrypt().unwrap())),
        ("envelope", &|| keep(cms::decrypt(shop, &sealed).unwrap())),
    ];
    compare(criterion, "pki-decrypt", LARGE, rows);
}

/// The time for each entry should not grow with their count.
fn crls(criterion: &mut Criterion, ca: &Identity) {
    let mut group = criterion.benchmark_group("pki-crl");
    group
        .sample_size(10)
        .sampling_mode(criterion::SamplingMode::Flat);
    for count in [10_000, 100_000, 1_000_000] {
        let file = LazyCell::new(|| {
            let (serials, now) = (SeededRng(1).bytes(16 * count), SystemTime::now());
            let revoke = |crl: CrlBuilder, serial| crl.revoke(serial, now);
            let crl = serials.chunks(16).fold(CrlBuilder::new(1), revoke);
            crl.issue(ca).unwrap().as_der().to_vec()
        });
        group.throughput(Throughput::Elements(count as u64));
        group.bench_function(BenchmarkId::new("load", count), |bencher| {
            let file = &*file;
            bencher.iter(|| Crl::read_all(file).unwrap())
        });
    }
}
