//! The two places where TLCP must hide whether, and why, something is wrong.

use crate::secrets::{Operation, Secrets};
use core::{
    hint::black_box,
    sync::atomic::{AtomicBool, Ordering},
};
use shangmi_sm3::{
    HmacSm3,
    digest::{KeyInit, Mac},
};
use shangmi_sm4::{
    Sm4CbcEnc,
    cipher::{Array, BlockModeEncrypt, KeyIvInit},
};
use sm_tlcp::{
    internal::{finish_ecc, open_cbc},
    pki::{
        Error, PrivateKey, Zeroizing,
        sm2::{AffinePoint, PublicKey, elliptic_curve::sec1::ToSec1Point, pke::Cipher},
    },
};

pub(crate) const OPERATIONS: &[Operation<()>] = &[
    ("cbc-forged", forged),
    ("cbc-authentic", authentic),
    ("premaster", premaster),
];

const LONGEST: usize = 1024;

/// Any bytes, and then good padding of a secret length under a wrong MAC: Lucky 13's two cases.
fn forged((): (), secrets: &mut Secrets) {
    let mut buffer = [0; LONGEST];
    for len in secrets.lengths(&[48, 352], &[64, 288, 304, LONGEST]) {
        let text = secrets.fill(&mut buffer[..len]);
        assert_eq!(open(&secrets.array(), text, secrets), None);
        let [.., n] = secrets.array::<32>();
        // Not `fill`: a trace takes every argument of `memset` for an address.
        text.as_chunks_mut().0.fill_with(|| black_box([n; 16]));
        assert_eq!(open(&secrets.array(), text, secrets), None);
    }
}

fn authentic((): (), secrets: &mut Secrets) {
    let (mac_key, mut buffer) = (secrets.array(), [0; LONGEST]);
    for n in secrets.lengths(&[7], &[0, 15, 255]) {
        let len = LONGEST / 2 - 33 - n;
        let text = &mut buffer[..LONGEST / 2];
        text.fill(n as u8);
        let mac = HmacSm3::new_from_slice(&mac_key[..]).unwrap();
        let mac = mac
            .chain_update([0, 0, 0, 0, 0, 0, 0, 0, 23, 1, 1])
            .chain_update((len as u16).to_be_bytes())
            .chain_update(secrets.fill(&mut text[..len]));
        text[len..][..32].copy_from_slice(&mac.finalize().into_bytes());
        assert_eq!(open(&mac_key, text, secrets), Some(len));
    }
}

/// Opens a record that decrypts to `text`. Under a secret key, all of that is secret.
fn open(mac_key: &[u8; 32], text: &[u8], secrets: &mut Secrets) -> Option<usize> {
    let (key, mut body) = (secrets.array(), [0; 16 + LONGEST]);
    let body = &mut body[..16 + text.len()];
    body[16..].copy_from_slice(text);
    let (blocks, _) = Array::slice_as_chunks_mut(&mut body[16..]);
    Sm4CbcEnc::new(&key.into(), &Array::default()).encrypt_blocks(blocks);
    open_cbc(mac_key, &key, body)
}

/// A key whose every plaintext is one secret. Decryption itself is among SM2's operations.
struct Device {
    plaintext: [u8; 48],
    was_used: AtomicBool,
}

impl PrivateKey for Device {
    fn public_key(&self) -> PublicKey {
        PublicKey::from_affine(AffinePoint::GENERATOR).unwrap()
    }

    fn decrypt(&self, _: &Cipher<'_>) -> Result<Option<Zeroizing<Vec<u8>>>, Error> {
        self.was_used.store(true, Ordering::Relaxed);
        Ok(Some(black_box(self.plaintext).to_vec().into()))
    }
}

/// This allocates and draws random bytes, so it cannot be traced.
fn premaster((): (), secrets: &mut Secrets) {
    let device = Device {
        plaintext: secrets.array(),
        was_used: AtomicBool::new(false),
    };
    let mut ciphertext = [0; 65 + 32 + 48];
    ciphertext[..65].copy_from_slice(device.public_key().to_sec1_point(false).as_bytes());
    assert_eq!(finish_ecc(&device, &ciphertext, &[0; 12]), Some(false));
    assert!(device.was_used.into_inner());
}
