//! SM4's key schedule, batches and modes. Ciphertexts and tags stay marked too.

use crate::secrets::{Operation, Secrets};
use core::hint::black_box;
use shangmi_sm4::{
    Backend, Gcm, Message, Sm4, Sm4CbcDec, Sm4CbcEnc, Sm4Ccm, Sm4Ctr, Sm4EcbDec, Sm4EcbEnc, Sm4Gcm,
    Sm4Xts, Sm4XtsGb,
    aead::{self, AeadInOut, Nonce},
    cipher::{
        Array, BlockCipherDecrypt, BlockCipherEncrypt, BlockModeDecrypt, BlockModeEncrypt,
        InnerIvInit, StreamCipher, StreamCipherSeek, block_padding::Pkcs7, consts::U16,
    },
    hazmat::{GcmDecryptor, GcmEncryptor},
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
    ("gcm-stream", gcm_stream),
    ("ccm", |backend, secrets| {
        authenticated::<Sm4Ccm>(backend, secrets, &[37]);
    }),
    ("xts", xts),
    ("fused", fused),
    ("cbc-many", cbc_many),
    ("gcm-many", |backend, secrets| {
        many(backend, secrets, Sm4Gcm::encrypt_many, Sm4Gcm::decrypt_many);
    }),
    ("ccm-many", |backend, secrets| {
        many(backend, secrets, Sm4Ccm::encrypt_many, Sm4Ccm::decrypt_many);
    }),
    ("xts-sectors", sectors),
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
        // These spend the key stream that is kept, and make more.
        ctr.apply_keystream(secrets.fill(&mut buffer[..13]));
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

/// The modes on whole batches of the widest kind. GCM stitches from the second on when it encrypts.
fn fused(backend: Backend, secrets: &mut Secrets) {
    let (cipher, mut buffer) = (cipher(backend, secrets), [0; CAPACITY]);
    let batch = 16 * shangmi_sm4::internal::batch_widths(backend)[0];
    let data = secrets.fill(&mut buffer[..batch]);
    Sm4CbcDec::inner_iv_init(cipher.clone(), &IV.into())
        .decrypt_blocks(Array::slice_as_chunks_mut(data).0);
    let xts = Sm4Xts::from_ciphers(cipher.clone(), cipher.clone());
    xts.encrypt(&IV, data).unwrap();
    black_box(data);

    // With this nonce the counters are secret too.
    let (gcm, nonce) = (Gcm::<U16>::from(cipher), IV.into());
    let data = secrets.fill(&mut buffer[..2 * batch]);
    black_box(gcm.encrypt_inout_detached(&nonce, b"", data.into())).unwrap();
    black_box(data);
}

/// In pieces that start and end inside blocks.
fn gcm_stream(backend: Backend, secrets: &mut Secrets) {
    let (cipher, mut data) = (cipher(backend, secrets), secrets.array::<70>());
    let mut encryptor = GcmEncryptor::new(cipher.clone(), &IV, b"").unwrap();
    let mut decryptor = GcmDecryptor::new(cipher, &IV, b"").unwrap();
    let (first, second) = data.split_at_mut(5);
    for piece in [first, second] {
        encryptor.update(piece).unwrap();
        decryptor.update(piece).unwrap();
    }
    decryptor.finish(&encryptor.finish()).unwrap();
    black_box(data);
}

/// Cuts secret data into `len` bytes and three shorter pieces, which end at different times.
fn pieces<'a>(secrets: &mut Secrets, mut buffer: &'a mut [u8], len: usize) -> [&'a mut [u8]; 4] {
    [len, 16, 35, 48].map(|len| secrets.fill(buffer.split_off_mut(..len).unwrap()))
}

fn cbc_many(backend: Backend, secrets: &mut Secrets) {
    let (cipher, mut buffer) = (cipher(backend, secrets), [0; 2 * CAPACITY]);
    for len in secrets.lengths(&[80], LONG) {
        let mut streams = pieces(secrets, &mut buffer, len)
            .map(|piece| (secrets.array().into(), Array::slice_as_chunks_mut(piece).0));
        Sm4CbcEnc::encrypt_many(&cipher, &mut streams);
        black_box(streams);
    }
}

fn many<A: From<Sm4>>(
    backend: Backend,
    secrets: &mut Secrets,
    encrypt: fn(&A, &mut [Message<'_>]) -> aead::Result<()>,
    decrypt: fn(&A, &mut [Message<'_>], &mut [bool]) -> aead::Result<()>,
) {
    let (aead, mut buffer) = (A::from(cipher(backend, secrets)), [0; 2 * CAPACITY]);
    let header = secrets.array::<21>();
    for len in secrets.lengths(&[69], LONG) {
        let mut messages = pieces(secrets, &mut buffer, len).map(|buffer| Message {
            nonce: Array::default(),
            associated_data: &header,
            buffer,
            tag: Array::default(),
        });
        encrypt(&aead, &mut messages).unwrap();
        messages[2].tag[0] ^= 1;
        let mut verified = [false; 4];
        assert!(decrypt(&aead, &mut messages, &mut verified).is_err());
        assert_eq!(verified, [true, true, false, true]);
        black_box(messages);
    }
}

fn sectors(backend: Backend, secrets: &mut Secrets) {
    let (data_key, tweak_key) = (cipher(backend, secrets), cipher(backend, secrets));
    let ieee = Sm4Xts::from_ciphers(data_key.clone(), tweak_key.clone());
    let gb = Sm4XtsGb::from_ciphers(data_key, tweak_key);
    let (first, mut buffer) = (u128::from_le_bytes(secrets.array()), [0; 2 * CAPACITY]);
    for size in secrets.lengths(&[32, 35], LONG) {
        let data = secrets.fill(&mut buffer[..2 * size]);
        ieee.encrypt_sectors(first, size, data).unwrap();
        gb.decrypt_sectors(first, size, data).unwrap();
        black_box(data);
    }
}
