//! SM4's calls for many streams, messages and sectors on every back end, against a loop over the
//! single call, which the target `sm4` checks in its turn.

#![no_main]

use shangmi_fuzz::Input;
use shangmi_sm4::{
    Backend, Ccm, Gcm, Message, Sm4, Sm4CbcEnc, Sm4Ccm, Sm4Gcm, Sm4Xts, Sm4XtsGb,
    aead::AeadInOut,
    cipher::{
        Array, BlockModeEncrypt, InnerIvInit, IvState,
        consts::{U4, U7, U12, U16},
    },
};

/// Past the lanes of any back end.
const MOST: usize = 140;

/// Seals the items together, and opens them together after some have been changed.
macro_rules! aead {
    ($type:ty) => {
        |ciphers, input| {
            let items = items(input);
            let changes = input.array::<8>().map(|byte| byte & 0x81);
            for aead in ciphers.iter().cloned().map(<$type>::from) {
                let mut buffers: Vec<_> = items.iter().map(|item| item.data.clone()).collect();
                let messages = items
                    .iter()
                    .zip(&mut buffers)
                    .map(|(item, buffer)| Message {
                        nonce: Array::from_fn(|i| item.iv[i]),
                        associated_data: &item.header,
                        buffer,
                        tag: Array::default(),
                    });
                let mut messages: Vec<_> = messages.collect();
                aead.encrypt_many(&mut messages).unwrap();

                for (i, (item, message)) in items.iter().zip(&mut messages).enumerate() {
                    let mut data = item.data.clone();
                    let buffer = data[..].as_mut().into();
                    let tag = aead.encrypt_inout_detached(&message.nonce, &item.header, buffer);
                    assert_eq!((&*message.buffer, Ok(message.tag)), (&*data, tag));
                    message.tag[i % 4] ^= changes[i % 8];
                }

                let mut verified = vec![true; items.len()];
                let result = aead.decrypt_many(&mut messages, &mut verified);
                assert_eq!(result.is_err(), verified.contains(&false));
                for (i, (item, buffer)) in items.iter().zip(&buffers).enumerate() {
                    assert_eq!(verified[i], changes[i % 8] == 0);
                    let kept = item.data.iter().map(|byte| byte * u8::from(verified[i]));
                    assert!(kept.eq(buffer.iter().copied()));
                }
            }
        }
    };
}

macro_rules! sectors {
    ($type:ty) => {
        |ciphers, input| {
            let first = u128::from_le_bytes(input.array());
            let bound = input.pick(&[40, 600, 2200]);
            let (size, mut data) = (input.below(bound), input.message(10_000));
            if input.byte() < 0xf0 {
                data.truncate(data.len() - data.len() % size.max(1));
            }
            let is_valid = size >= 16 && data.len() % size == 0;
            for cipher in ciphers {
                let xts = <$type>::from_ciphers(cipher.clone(), cipher.clone());
                let (mut together, mut alone) = (Box::<[u8]>::from(&data[..]), data.clone());
                if is_valid {
                    for (sector, i) in alone.chunks_mut(size).zip(0..) {
                        let tweak = first.wrapping_add(i).to_le_bytes();
                        xts.encrypt(&tweak, sector).unwrap();
                    }
                }
                let result = xts.encrypt_sectors(first, size, &mut together);
                assert_eq!((result.is_ok(), &*together), (is_valid, &*alone));
                let result = xts.decrypt_sectors(first, size, &mut together);
                assert_eq!((result.is_ok(), &*together), (is_valid, &*data));
            }
        }
    };
}

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let input = &mut Input(data);
    let mode = input.pick::<fn(&[Sm4], &mut Input)>(&[
        cbc,
        aead!(Sm4Gcm),
        aead!(Sm4Ccm),
        aead!(Gcm<U16, U12>),
        aead!(Ccm<U4, U7>),
        sectors!(Sm4Xts),
        sectors!(Sm4XtsGb),
    ]);
    let key = input.array().into();
    let ciphers = Backend::available().map(|backend| Sm4::with_backend(&key, backend));
    mode(&ciphers.collect::<Vec<_>>(), input);
});

struct Item {
    iv: [u8; 16],
    header: Vec<u8>,
    data: Vec<u8>,
}

/// A few long items or many short ones, each in allocations of its own.
fn items(input: &mut Input) -> Vec<Item> {
    let (most, longest) = input.pick(&[(8, 2300), (24, 600), (MOST, 70)]);
    let count = usize::from(input.byte()) % most;
    let item = |_| Item {
        iv: input.array(),
        header: input.message(longest / 3),
        data: input.message(longest),
    };
    (0..count).map(item).collect()
}

fn cbc(ciphers: &[Sm4], input: &mut Input) {
    let items = items(input);
    for cipher in ciphers {
        let blocks = |item: &Item| Array::slice_as_chunks(&item.data).0.to_vec();
        let mut buffers: Vec<_> = items.iter().map(blocks).collect();
        let streams = items.iter().zip(&mut buffers);
        let mut streams: Vec<_> = streams
            .map(|(item, buffer)| (item.iv.into(), &mut buffer[..]))
            .collect();
        Sm4CbcEnc::encrypt_many(cipher, &mut streams);
        for (item, (iv, together)) in items.iter().zip(streams) {
            let mut single = Sm4CbcEnc::inner_iv_init(cipher.clone(), &item.iv.into());
            let mut alone = blocks(item);
            single.encrypt_blocks(&mut alone);
            assert_eq!((iv, &*together), (single.iv_state(), &*alone));
        }
    }
}
