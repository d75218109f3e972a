//! SM4's key schedule, batches and modes. Ciphertexts and tags stay marked too.

use crate::secrets::{Operation, Secrets};
use core::hint::black_box;
use shangmi_sm4::{
    Backend, Gcm, Sm4, Sm4CbcDec, Sm4CbcEnc, Sm4Ccm, Sm4Ctr, Sm4EcbDec, Sm4EcbEnc, Sm4Gcm, Sm4Xts,
    Sm4XtsGb,
    aead::{AeadInOut, Nonce},
    cipher::{
        Array, BlockCipherDecrypt, BlockCipherEncrypt, BlockModeDecrypt, BlockModeEncrypt,
        InnerIvInit, StreamCipher, StreamCipherSeek, block_padding::Pkcs7, consts::U16,
    },
};

pub(crate) const OPERATIONS: &[Operation<Backend>] = &[
    ("blocks", blocks),
    ("ecb", |backend, secrets| {
        padded(backend, secrets, Sm4EcbEnc::from, Sm4EcbDec::from);
    }),
    ("cbc", |backend, secrets| {
        let encryptor = |cipher| Sm4CbcEnc::inner_iv_init(cipher, &IV.into());
        let decryptor = |cipher| Sm4CbcDec::inner_iv_init(cipher, &IV.into());
        padded(backend, secrets, encryptor, decryptor);
    }),
    ("ctr", ctr),
    ("gcm", |backend, secrets| {
        authenticated::<Sm4Gcm>(backend, secrets, &[5, 16 * 41 + 3]);
    }),
    // Here the counter comes from GHASH, and so is secret.
    ("gcm-long-nonce", |backend, secrets| {
        authenticated::<Gcm<U16>>(backend, secrets, &[37]);
    }),
    ("ccm", |backend, secrets| {
        authenticated::<Sm4Ccm>(backend, secrets, &[37]);
    }),
    ("xts", xts),
];

/// As a counter, this soon carries out of its low 32 bits.
const IV: [u8; 16] = 0xffff_fffd_u128.to_be_bytes();

/// The last is more than two of the chunks that the modes work in.
const LONG: &[usize] = &[16, 17, 64, 100, 255, 512, 1000, 2048, CAPACITY - 17];
const CAPACITY: usize = 4400;

fn cipher(backend: Backend, secrets: &mut Secrets) -> Sm4 {
    Sm4::with_backend(&secrets.array().into(), backend)
}

/// Each batch, full and padded, and a single block.
fn blocks(backend: Backend, secrets: &mut Secrets) {
    let (cipher, mut buffer) = (cipher(backend, secrets), [0; CAPACITY]);
    for &width in shangmi_sm4::internal::batch_widths(backend) {
        let blocks = Array::slice_as_chunks_mut(secrets.fill(&mut buffer[..16 * width])).0;
        cipher.encrypt_blocks(blocks);
        cipher.decrypt_blocks(&mut blocks[1..]);
        black_box(blocks);
    }
    let mut block = secrets.array().into();
    cipher.encrypt_block(&mut block);
    cipher.decrypt_block(&mut block);
    black_box(block);
}

fn padded<E: BlockModeEncrypt, D: BlockModeDecrypt>(
    backend: Backend,
    secrets: &mut Secrets,
    encryptor: fn(Sm4) -> E,
    decryptor: fn(Sm4) -> D,
) {
    let (cipher, mut buffer) = (cipher(backend, secrets), [0; CAPACITY]);
    for len in secrets.lengths(&[37], LONG) {
        for is_sound in [true, false] {
            let data = secrets.fill(&mut buffer[..len / 16 * 16 + 16]);
            // Written by XOR with an opaque copy, the padding is still secret to valgrind.
            let padding = (data.len() - len) as u8;
            for byte in &mut data[len..] {
                *byte ^= black_box(*byte) ^ padding;
            }
            data[data.len() - 1] ^= if is_sound { 0 } else { 0x80 };
            encryptor(cipher.clone()).encrypt_blocks(Array::slice_as_chunks_mut(data).0);
            let message = decryptor(cipher.clone()).decrypt_padded::<Pkcs7>(data);
            let found = black_box(message).ok().map(<[u8]>::len);
            assert_eq!(found, is_sound.then_some(len));
        }
    }
}

fn ctr(backend: Backend, secrets: &mut Secrets) {
    let mut ctr = Sm4Ctr::inner_iv_init(cipher(backend, secrets), &IV.into());
    let mut buffer = [0; CAPACITY];
    for len in secrets.lengths(&[5, 300], LONG) {
        ctr.apply_keystream(secrets.fill(&mut buffer[..len]));
        ctr.seek(len + 3);
        black_box(&buffer);
    }
}

fn authenticated<A: AeadInOut + From<Sm4>>(
    backend: Backend,
    secrets: &mut Secrets,
    lengths: &'static [usize],
) {
    let (aead, mut buffer) = (A::from(cipher(backend, secrets)), [0; CAPACITY]);
    let (nonce, header) = (Nonce::<A>::default(), secrets.array::<21>());
    for len in secrets.lengths(lengths, LONG) {
        let data = secrets.fill(&mut buffer[..len]);
        let tag = aead.encrypt_inout_detached(&nonce, &header, data.into());
        let tag = tag.unwrap();
        // The second time, `data` is plaintext, which the tag does not fit.
        for is_genuine in [true, false] {
            let verdict = aead.decrypt_inout_detached(&nonce, &header, data.into(), &tag);
            assert_eq!(verdict.is_ok(), is_genuine);
            black_box(&data);
        }
    }
}

fn xts(backend: Backend, secrets: &mut Secrets) {
    let (data_key, tweak_key) = (cipher(backend, secrets), cipher(backend, secrets));
    let ieee = Sm4Xts::from_ciphers(data_key.clone(), tweak_key.clone());
    let gb = Sm4XtsGb::from_ciphers(data_key, tweak_key);
    let (tweak, mut buffer) = (secrets.array(), [0; CAPACITY]);
    for len in secrets.lengths(&[16 * 25 + 3], LONG) {
        let data = secrets.fill(&mut buffer[..len]);
        ieee.encrypt(&tweak, data).unwrap();
        ieee.decrypt(&tweak, data).unwrap();
        gb.encrypt(&tweak, data).unwrap();
        gb.decrypt(&tweak, data).unwrap();
        black_box(data);
    }
}
