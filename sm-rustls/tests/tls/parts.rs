use crate::common::SUITES;
use aead::{AeadInOut, KeyInit};
use rustls::{
    ContentType, Error, PeerMisbehaved, ProtocolVersion, SupportedCipherSuite,
    crypto::cipher::{InboundOpaqueMessage, OutboundChunks, OutboundPlainMessage},
};
use shangmi_sm4::{Sm4Ccm, Sm4Gcm};
use sm_rustls::CURVE_SM2;
use testkit::unhex;

/// An `AeadKey` can only be made from 32 bytes, of which the suites use 16.
const KEY: [u8; 32] = [0x4b; 32];
const IV: [u8; 12] = [0xf0; 12];
const SEQUENCE: u64 = 0x0102_0304_0506_0708;

/// The record for a TLSInnerPlaintext, put together as RFC 8446, 5.2 and 5.3 describe.
fn record(suite: SupportedCipherSuite, inner: &[u8]) -> Vec<u8> {
    let nonce = b"\xf0\xf0\xf0\xf0\xf1\xf2\xf3\xf4\xf5\xf6\xf7\xf8".into();
    let [high, low] = u16::try_from(inner.len() + 16).unwrap().to_be_bytes();
    let header = [23, 3, 3, high, low];
    let (key, mut body) = (&[KEY[0]; 16].into(), inner.to_vec());
    let buffer = body.as_mut_slice().into();
    let tag = match u16::from(suite.suite()) {
        0x00c6 => Sm4Gcm::new(key).encrypt_inout_detached(nonce, &header, buffer),
        _ => Sm4Ccm::new(key).encrypt_inout_detached(nonce, &header, buffer),
    };
    [&header[..], &body, &tag.unwrap()].concat()
}

fn open(suite: SupportedCipherSuite, body: &mut [u8]) -> Result<(ContentType, Vec<u8>), Error> {
    let mut decrypter = suite
        .tls13()
        .unwrap()
        .aead_alg
        .decrypter(KEY.into(), IV.into());
    let message =
        InboundOpaqueMessage::new(ContentType::ApplicationData, ProtocolVersion::TLSv1_2, body);
    let plain = decrypter.decrypt(message, SEQUENCE)?;
    Ok((plain.typ, plain.payload.to_vec()))
}

#[test]
fn records_are_sealed_as_rfc_8446_describes() {
    for suite in SUITES {
        let mut encrypter = suite
            .tls13()
            .unwrap()
            .aead_alg
            .encrypter(KEY.into(), IV.into());
        let message = OutboundPlainMessage {
            typ: ContentType::Handshake,
            version: ProtocolVersion::TLSv1_3,
            payload: OutboundChunks::new(&[b"in ", b"", b"pieces"]),
        };
        let sealed = encrypter.encrypt(message, SEQUENCE).unwrap().encode();
        assert_eq!(sealed, record(suite, b"in pieces\x16"));
    }
}

#[test]
fn padding_is_removed_and_malformed_contents_are_refused() {
    for suite in SUITES {
        let open = |inner: &[u8]| open(suite, &mut record(suite, inner)[5..]);
        assert_eq!(
            open(b"a\0\x17\0\0\0"),
            Ok((ContentType::ApplicationData, b"a\0".to_vec()))
        );
        for untyped in [&[][..], &[0; 9]] {
            assert_eq!(
                open(untyped),
                Err(PeerMisbehaved::IllegalTlsInnerPlaintext.into())
            );
        }
        assert_eq!(open(&[0x17; 16_386]), Err(Error::PeerSentOversizedRecord));
    }
}

#[test]
fn a_cut_record_is_refused_and_leaves_no_plaintext() {
    for suite in SUITES {
        let whole = record(suite, b"a secret text\x17").split_off(5);
        for length in 0..whole.len() {
            let mut body = whole[..length].to_vec();
            assert_eq!(open(suite, &mut body), Err(Error::DecryptError));
            assert!(
                body[..length.saturating_sub(16)]
                    .iter()
                    .all(|&byte| byte == 0)
            );
        }
    }
}

#[test]
fn the_key_schedule_gives_the_hkdf_vectors() {
    let mut cases = testkit::cases(include_str!("../../../sm-kdf/tests/vectors/kdf.json"));
    cases.retain(|case| case.text("algorithm") == "hkdf");
    assert!(!cases.is_empty());
    let hkdf = SUITES[0].tls13().unwrap().hkdf_provider;
    for case in cases {
        let (salt, info) = (case.bytes("salt"), case.bytes("info"));
        let salt = (!salt.is_empty()).then_some(&salt[..]);
        let (front, back) = info.split_at(info.len() / 2);
        let mut output = vec![0; case.number("length")];
        let expander = hkdf.extract_from_secret(salt, &case.bytes("ikm"));
        let output = expander
            .expand_slice(&[front, back], &mut output)
            .ok()
            .map(|()| output);
        assert_eq!(
            output,
            case.is_valid().then(|| case.bytes("output")),
            "{}",
            case.id()
        );
    }
}

#[test]
fn the_transcript_hash_is_sm3_however_it_is_fed() {
    // GB/T 32905, A.1.
    let abc = unhex("66c7f0f462eeedd9d1f2d46bdc10e4e24167c4875cf2f7a2297da02b8f4ba8e0");
    let hash = SUITES[0].tls13().unwrap().common.hash_provider;
    let mut start = hash.start();
    start.update(b"a");
    let mut fork = start.fork();
    start.update(b"something else");
    fork.update(b"bc");
    for output in [hash.hash(b"abc"), fork.fork_finish(), fork.finish()] {
        assert_eq!(output.as_ref(), abc);
    }
}

#[test]
fn only_an_uncompressed_point_on_the_curve_is_a_key_share() {
    // The generator (GB/T 32918.5), whose y is even.
    let x = unhex("32c4ae2c1f1981195f9904466a39c9948fe30bbff2660be1715a4589334c74c7");
    let y = unhex("bc3736a2f4f6779c59bdcee36b692153d0a9877cc62a474002df32e52139f0a0");
    let exchange = CURVE_SM2.start().unwrap();
    let own_x = exchange.pub_key()[1..33].to_vec();
    let secret = exchange.complete(&[&[4][..], &x, &y].concat()).unwrap();
    assert_eq!(secret.secret_bytes(), own_x);

    let bad: [&[&[u8]]; 10] = [
        &[],
        &[&[0]],
        &[&[2], &x],
        &[&[6], &x, &y],
        &[&x, &y],
        &[&[4], &x],
        &[&[4], &x, &y, &[0]],
        &[&[4], &y, &x],
        &[&[4], &[0; 64]],
        &[&[4], &[0xff; 64]],
    ];
    for share in bad {
        let error = CURVE_SM2.start_and_complete(&share.concat()).err();
        assert_eq!(
            error,
            Some(PeerMisbehaved::InvalidKeyShare.into()),
            "{share:x?}"
        );
    }
}

#[test]
fn every_key_share_is_new() {
    let [a, b] = [(); 2].map(|()| CURVE_SM2.start().unwrap());
    assert_ne!(a.pub_key(), b.pub_key());
}
