//! Every mode of SM4 on every back end, against the plain modes over RustCrypto's block cipher.

#![no_main]

#[path = "../../sm4/tests/sm4/reference.rs"]
mod reference;

use reference::Reference;
use shangmi_fuzz::{Chunking, Input};
use shangmi_sm4::{
    Backend, Ccm, Gcm, Sm4, Sm4CbcDec, Sm4CbcEnc, Sm4Ccm, Sm4Ctr, Sm4EcbDec, Sm4EcbEnc, Sm4Gcm,
    Sm4Xts, Sm4XtsGb,
    aead::{AeadInOut, Nonce, Tag},
    cipher::{
        Array, BlockCipherDecrypt, BlockCipherEncrypt, BlockModeDecrypt, BlockModeEncrypt,
        InOutBuf, InnerIvInit, StreamCipher, StreamCipherSeek,
        block_padding::{Padding, Pkcs7},
        consts::{U1, U7, U12, U13, U16},
    },
    hazmat::{GcmDecryptor, GcmEncryptor},
};

/// Past twice the widest batch of any back end.
const LONGEST: usize = 16 * 300;

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let input = &mut Input(data);
    let mode = input.pick::<fn(&Case, &mut Input)>(&[
        ecb,
        cbc,
        ctr,
        |case, input| aead::<Sm4Gcm>(case, input, Reference::gcm),
        |case, input| aead::<Sm4Ccm>(case, input, Reference::ccm),
        xts,
        |case, input| aead::<Gcm<U1, U12>>(case, input, Reference::gcm),
        |case, input| aead::<Gcm<U16, U13>>(case, input, Reference::gcm),
        |case, input| aead::<Ccm<U16, U7>>(case, input, Reference::ccm),
        |case, input| aead::<Ccm<U16, U13>>(case, input, Reference::ccm),
        gcm_in_pieces,
    ]);
    let key = input.array();
    let case = Case {
        key,
        reference: Reference::new(&key),
        iv: input.array(),
        message: input.message(LONGEST),
        chunking: input.chunking(),
        offset: input.byte() as usize % 64,
        in_place: input.pick(&[true, false]),
    };
    mode(&case, input);
});

struct Case {
    key: [u8; 16],
    reference: Reference,
    iv: [u8; 16],
    message: Vec<u8>,
    chunking: Chunking,
    offset: usize,
    in_place: bool,
}

impl Case {
    fn ciphers(&self) -> impl Iterator<Item = Sm4> {
        Backend::available().map(|backend| Sm4::with_backend(&self.key.into(), backend))
    }

    fn whole_blocks(&self) -> &[u8] {
        self.message.as_chunks::<16>().0.as_flattened()
    }

    /// What `operation` makes of `input`, in a buffer that is misaligned and ends with the data.
    fn run(&self, input: &[u8], operation: impl FnOnce(InOutBuf<u8>)) -> Vec<u8> {
        let mut buffer = vec![0; self.offset + input.len()];
        let (before, out) = buffer.split_at_mut(self.offset);
        if self.in_place {
            out.copy_from_slice(input);
            operation(out.into());
        } else {
            operation(InOutBuf::new(&Box::<[u8]>::from(input), out).unwrap());
        }
        assert!(before.iter().all(|&byte| byte == 0));
        out.to_vec()
    }

    /// Like `run`, in pieces of whole `unit`s.
    fn stream(&self, input: &[u8], unit: usize, mut step: impl FnMut(InOutBuf<u8>)) -> Vec<u8> {
        self.run(input, |mut rest| {
            for range in self.chunking.ranges(input.len() / unit) {
                let (piece, tail) = rest.split_at(unit * range.len());
                step(piece);
                rest = tail;
            }
        })
    }

    /// Checks a block mode in both directions, and with the message's end taken as padding.
    fn check_blocks(
        &self,
        mut encryptor: impl BlockModeEncrypt<BlockSize = U16>,
        mut decryptor: impl BlockModeDecrypt<BlockSize = U16> + Clone,
        ciphertext: &[u8],
    ) {
        let (plaintext, mut buffer) = (self.whole_blocks(), ciphertext.to_vec());
        let unpadded = decryptor.clone().decrypt_padded::<Pkcs7>(&mut buffer).ok();
        let expected = Pkcs7::unpad_blocks::<U16>(Array::slice_as_chunks(plaintext).0);
        assert_eq!(unpadded, expected.ok());
        assert!(unpadded.is_some() || buffer.iter().all(|&byte| byte == 0));

        let encrypt = |data: InOutBuf<u8>| encryptor.encrypt_blocks_inout(data.into_chunks().0);
        assert_eq!(self.stream(plaintext, 16, encrypt), ciphertext);
        let decrypt = |data: InOutBuf<u8>| decryptor.decrypt_blocks_inout(data.into_chunks().0);
        assert_eq!(self.stream(ciphertext, 16, decrypt), plaintext);
    }
}

fn ecb(case: &Case, _: &mut Input) {
    let plaintext = case.whole_blocks();
    let ciphertext = case.reference.ecb(plaintext);
    for cipher in case.ciphers() {
        let encrypt = |data: InOutBuf<u8>| cipher.encrypt_blocks_inout(data.into_chunks().0);
        assert_eq!(case.run(plaintext, encrypt), ciphertext);
        let decrypt = |data: InOutBuf<u8>| cipher.decrypt_blocks_inout(data.into_chunks().0);
        assert_eq!(case.run(&ciphertext, decrypt), plaintext);
        let encryptor = Sm4EcbEnc::from(cipher.clone());
        case.check_blocks(encryptor, Sm4EcbDec::from(cipher), &ciphertext);
    }
}

fn cbc(case: &Case, _: &mut Input) {
    let ciphertext = case.reference.cbc(&case.iv, case.whole_blocks());
    for cipher in case.ciphers() {
        let encryptor = Sm4CbcEnc::inner_iv_init(cipher.clone(), &case.iv.into());
        let decryptor = Sm4CbcDec::inner_iv_init(cipher, &case.iv.into());
        case.check_blocks(encryptor, decryptor, &ciphertext);
    }
}

fn ctr(case: &Case, input: &mut Input) {
    // Ones in the counter make it carry out of 32, 64 or 128 bits.
    let ones = input.pick(&[0, u32::MAX.into(), u64::MAX.into(), u128::MAX]) & !0xff;
    let iv = u128::from_be_bytes(case.iv) | ones;
    let start = u128::from(u64::from_le_bytes(input.array()));
    let skipped = start as usize % 16;
    let padded = [&[0; 16][..skipped], &case.message].concat();
    let expected = case.reference.ctr(iv.wrapping_add(start / 16), &padded);
    for cipher in case.ciphers() {
        let mut ctr = Sm4Ctr::inner_iv_init(cipher, &iv.to_be_bytes().into());
        ctr.seek(start);
        let output = case.stream(&case.message, 1, |data| ctr.apply_keystream_inout(data));
        assert_eq!(output, expected[skipped..]);
        assert_eq!(ctr.current_pos::<u128>(), start + output.len() as u128);
    }
}

type Seal = fn(&Reference, &[u8], &[u8], &[u8]) -> Vec<u8>;

fn aead<A: AeadInOut + From<Sm4>>(case: &Case, input: &mut Input, seal: Seal) {
    let (nonce, aad) = (Nonce::<A>::from_fn(|i| case.iv[i]), input.message(700));
    let len = case.message.len();
    let mut sealed = seal(&case.reference, &nonce, &aad, &case.message);
    sealed.truncate(len + size_of::<Tag<A>>());
    let forged = input.damage(&sealed);
    for aead in case.ciphers().map(A::from) {
        let ciphertext = case.run(&case.message, |data| {
            let tag = aead.encrypt_inout_detached(&nonce, &aad, data).unwrap();
            assert_eq!(tag[..], sealed[len..]);
        });
        assert_eq!(ciphertext, sealed[..len]);

        let (ciphertext, tag) = forged.split_at(len);
        let opened = case.run(ciphertext, |data| {
            let verdict = aead.decrypt_inout_detached(&nonce, &aad, data, tag.try_into().unwrap());
            assert_eq!(verdict.is_ok(), forged == sealed);
        });
        if forged == sealed {
            assert_eq!(opened, case.message);
        } else {
            assert!(opened == ciphertext || opened.iter().all(|&byte| byte == 0));
        }
    }
}

fn gcm_in_pieces(case: &Case, input: &mut Input) {
    let (nonce, aad) = (&case.iv[..input.pick(&[12, 1, 16])], input.message(700));
    let sealed = case.reference.gcm(nonce, &aad, &case.message);
    let forged = input.damage(&sealed);
    for cipher in case.ciphers() {
        let mut encryptor = GcmEncryptor::new(cipher.clone(), nonce, &aad).unwrap();
        let mut data = case.message.clone();
        for range in case.chunking.ranges(data.len()) {
            encryptor.update(&mut data[range]).unwrap();
        }
        assert_eq!([&data[..], &encryptor.finish()].concat(), sealed);

        let mut decryptor = GcmDecryptor::new(cipher, nonce, &aad).unwrap();
        let (ciphertext, tag) = forged.split_last_chunk().unwrap();
        data.copy_from_slice(ciphertext);
        for range in case.chunking.ranges(data.len()) {
            decryptor.update(&mut data[range]).unwrap();
        }
        assert_eq!(decryptor.finish(tag).is_ok(), forged == sealed);
        assert!(forged != sealed || data == case.message);
    }
}

fn xts(case: &Case, input: &mut Input) {
    let (tweak_key, gb) = (input.array::<16>(), input.pick(&[false, true]));
    let (tweak, plaintext) = (&case.iv, &case.message);
    let fits = plaintext.len() >= 16;
    let ciphertext = match fits {
        true => (case.reference).xts(&Reference::new(&tweak_key), gb, tweak, plaintext),
        false => plaintext.clone(),
    };
    for (backend, first) in Backend::available().zip(case.ciphers()) {
        let second = Sm4::with_backend(&tweak_key.into(), backend);
        let ieee = Sm4Xts::from_ciphers(first.clone(), second.clone());
        let national = Sm4XtsGb::from_ciphers(first, second);
        let mut data = Box::<[u8]>::from(&plaintext[..]);
        let verdict = match gb {
            true => national.encrypt(tweak, &mut data),
            false => ieee.encrypt(tweak, &mut data),
        };
        assert_eq!((verdict.is_ok(), &*data), (fits, &*ciphertext));
        let verdict = match gb {
            true => national.decrypt(tweak, &mut data),
            false => ieee.decrypt(tweak, &mut data),
        };
        assert_eq!((verdict.is_ok(), &*data), (fits, &**plaintext));
    }
}
