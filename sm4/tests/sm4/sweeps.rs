//! Every mode against the reference over a range of lengths, unaligned, in place and buffer to
//! buffer. The `long_` tests try every length; the others try enough for an emulator to reach
//! every batch, full and padded.

use crate::{ciphers, noise, reference::Reference};
use shangmi_sm4::aead::{AeadInOut, Nonce};
use shangmi_sm4::cipher::{
    Array, BlockCipherDecrypt, BlockCipherEncrypt, BlockModeDecrypt, BlockModeEncrypt, InOutBuf,
    InnerIvInit, StreamCipher, consts::U16,
};
use shangmi_sm4::{
    Backend, Gcm, Sm4, Sm4CbcDec, Sm4CbcEnc, Sm4Ccm, Sm4Ctr, Sm4EcbDec, Sm4EcbEnc, Sm4Gcm, Sm4Xts,
    Sm4XtsGb, internal::batch_widths,
};

/// Past twice the widest batch of any back end.
const LONGEST: usize = 16 * (2 * 128 + 9);

/// The input of one trial, which differs for each length.
struct Trial {
    key: Vec<u8>,
    iv: Array<u8, U16>,
    plaintext: Vec<u8>,
    reference: Reference,
}

impl Trial {
    fn new(length: usize) -> Self {
        let bytes = noise(length as u64, 32 + length);
        Self {
            key: bytes[..16].to_vec(),
            iv: bytes[16..32].try_into().unwrap(),
            plaintext: bytes[32..].to_vec(),
            reference: Reference::new(&bytes[..16]),
        }
    }
}

/// Runs `operation` on a copy of `start` at an odd address, and checks that it gives `expected`
/// and writes nothing around it.
fn check_buffer(backend: Backend, start: &[u8], expected: &[u8], operation: impl Fn(&mut [u8])) {
    let (before, after) = (&[0xa5; 16][..1 + start.len() % 15], &[0xa5; 64][..]);
    let mut buffer = [before, start, after].concat();
    operation(&mut buffer[before.len()..][..start.len()]);
    let right = buffer == [before, expected, after].concat();
    assert!(right, "{backend:?} is wrong at {} bytes", start.len());
}

/// Checks that `operation` turns `input` into `expected`, in place and buffer to buffer.
fn check(backend: Backend, input: &[u8], expected: &[u8], operation: impl Fn(InOutBuf<u8>)) {
    check_buffer(backend, input, expected, |data| operation(data.into()));
    check_buffer(backend, &vec![0x5a; input.len()], expected, |output| {
        operation(InOutBuf::new(input, output).unwrap());
    });
}

fn ecb(trial: &Trial) {
    let (p, c) = (&trial.plaintext, &trial.reference.ecb(&trial.plaintext));
    for (backend, cipher) in ciphers(&trial.key) {
        check(backend, p, c, |data| {
            cipher.encrypt_blocks_inout(data.into_chunks().0)
        });
        check(backend, c, p, |data| {
            cipher.decrypt_blocks_inout(data.into_chunks().0)
        });
        check_buffer(backend, p, c, |data| {
            Sm4EcbEnc::from(cipher.clone()).encrypt_blocks(Array::slice_as_chunks_mut(data).0);
        });
        check_buffer(backend, c, p, |data| {
            Sm4EcbDec::from(cipher.clone()).decrypt_blocks(Array::slice_as_chunks_mut(data).0);
        });
    }
}

fn cbc(trial: &Trial) {
    let (p, c) = (
        &trial.plaintext,
        &trial.reference.cbc(&trial.iv, &trial.plaintext),
    );
    for (backend, cipher) in ciphers(&trial.key) {
        let encryptor = Sm4CbcEnc::inner_iv_init(cipher.clone(), &trial.iv);
        let decryptor = Sm4CbcDec::inner_iv_init(cipher, &trial.iv);
        check(backend, p, c, |data| {
            encryptor.clone().encrypt_blocks_inout(data.into_chunks().0)
        });
        check(backend, c, p, |data| {
            decryptor.clone().decrypt_blocks_inout(data.into_chunks().0)
        });
    }
}

fn ctr(trial: &Trial) {
    // The counter carries out of 32, 64 or all 128 bits somewhere in the message.
    let length = trial.plaintext.len();
    let ones = u128::MAX >> [96, 64, 0][length % 3];
    let iv = (u128::from_be_bytes(trial.iv.0) | ones) - (length * (length % 7) / 96) as u128;
    let expected = trial.reference.ctr(iv, &trial.plaintext);
    for (backend, cipher) in ciphers(&trial.key) {
        let ctr = Sm4Ctr::inner_iv_init(cipher, &iv.to_be_bytes().into());
        check(backend, &trial.plaintext, &expected, |data| {
            ctr.clone().apply_keystream_inout(data)
        });
    }
}

type Seal = fn(&Reference, &[u8], &[u8], &[u8]) -> Vec<u8>;

fn aead<A: AeadInOut + From<Sm4>>(trial: &Trial, seal: Seal) {
    let p = &trial.plaintext;
    let nonce = Nonce::<A>::from_fn(|i| trial.iv[i]);
    let aad = noise(1, p.len() * 7 % 601);
    let sealed = seal(&trial.reference, &nonce, &aad, p);
    let (c, tag) = sealed.split_at(p.len());
    let tag = tag.try_into().unwrap();
    for (backend, cipher) in ciphers(&trial.key) {
        let aead = A::from(cipher);
        check(backend, p, c, |data| {
            assert_eq!(
                aead.encrypt_inout_detached(&nonce, &aad, data).as_ref(),
                Ok(tag)
            );
        });
        check(backend, c, p, |data| {
            aead.decrypt_inout_detached(&nonce, &aad, data, tag)
                .unwrap()
        });
    }
}

fn gcm(trial: &Trial) {
    match trial.plaintext.len() % 5 {
        0 => aead::<Gcm<U16>>(trial, Reference::gcm),
        _ => aead::<Sm4Gcm>(trial, Reference::gcm),
    }
}

fn ccm(trial: &Trial) {
    aead::<Sm4Ccm>(trial, Reference::ccm);
}

fn xts(trial: &Trial) {
    let (p, tweak, tweak_key) = (&trial.plaintext, &trial.iv.0, noise(2, 16));
    if p.len() < 16 {
        return;
    }
    let encrypt = |gb| {
        trial
            .reference
            .xts(&Reference::new(&tweak_key), gb, tweak, p)
    };
    let (c_ieee, c_gb) = (encrypt(false), encrypt(true));
    for ((backend, first), (_, second)) in ciphers(&trial.key).zip(ciphers(&tweak_key)) {
        let ieee = Sm4Xts::from_ciphers(first.clone(), second.clone());
        check_buffer(backend, p, &c_ieee, |data| {
            ieee.encrypt(tweak, data).unwrap()
        });
        check_buffer(backend, &c_ieee, p, |data| {
            ieee.decrypt(tweak, data).unwrap()
        });
        let gb = Sm4XtsGb::from_ciphers(first, second);
        check_buffer(backend, p, &c_gb, |data| gb.encrypt(tweak, data).unwrap());
        check_buffer(backend, &c_gb, p, |data| gb.decrypt(tweak, data).unwrap());
    }
}

/// Each length up to two blocks, the lengths around each batch, and the longest.
fn edges(step: usize) -> Vec<usize> {
    assert!(Backend::available().all(|backend| 2 * 16 * batch_widths(backend)[0] < LONGEST));
    let widths = Backend::available().flat_map(batch_widths);
    let around =
        widths.flat_map(|width| [16 * width - 16, 16 * width - 1, 16 * width, 16 * width + 17]);
    let mut lengths: Vec<_> = (0..34)
        .chain(around)
        .chain([LONGEST])
        .map(|n| n / step * step)
        .collect();
    lengths.sort_unstable();
    lengths.dedup();
    lengths
}

macro_rules! sweep {
    ($($mode:ident by $step:literal,)*) => {$(
        mod $mode {
            use super::{LONGEST, Trial, edges};

            #[test]
            fn matches_the_reference_around_each_batch() {
                edges($step).into_iter().for_each(|length| super::$mode(&Trial::new(length)));
            }

            #[test]
            fn long_matches_the_reference_at_every_length() {
                (0..=LONGEST).step_by($step).for_each(|length| super::$mode(&Trial::new(length)));
            }
        }
    )*};
}

sweep! {
    ecb by 16,
    cbc by 16,
    ctr by 1,
    gcm by 1,
    ccm by 1,
    xts by 1,
}
