//! SM4 in every mode, with its key already expanded.

use crate::suite::Suite;
use aead::{
    AeadInOut,
    consts::{U12, U16},
    inout::InOutBuf,
};
use cipher::{
    Array, Block, BlockCipherDecrypt, BlockCipherEncrypt, BlockModeDecrypt, BlockModeEncrypt,
    InnerIvInit, StreamCipher,
};
use shangmi_sm4::{
    Backend, Message, Sm4, Sm4CbcDec, Sm4CbcEnc, Sm4Ccm, Sm4Ctr, Sm4Gcm, Sm4Xts, Sm4XtsGb,
};

const SIZES: [usize; 3] = [64, 1024, 16384];
/// A disk's sectors, and the bulk size of the other modes.
const XTS_SIZES: [usize; 2] = [512, 16384];
/// The items in a call for many, and the bytes of all: 64 or 4,096 each.
const ITEMS: usize = 64;
const MANY_SIZES: [usize; 2] = [ITEMS * 64, ITEMS * 4096];
const IV: [u8; 16] = [3; 16];

fn blocks(data: &mut [u8]) -> &mut [Block<Sm4>] {
    Array::slice_as_chunks_mut(data).0
}

pub(crate) fn benchmarks(suite: &mut Suite<'_>, backend: Backend) {
    let key = [1; 16].into();
    let cipher = || Sm4::with_backend(&key, backend);
    let tweak_cipher = || Sm4::with_backend(&[2; 16].into(), backend);
    suite.once("sm4-key-schedule", cipher);

    let ecb = cipher();
    suite.sized("sm4-block", &[16], |data| {
        ecb.encrypt_block(&mut blocks(data)[0])
    });
    suite.sized("sm4-ecb-encrypt", &SIZES, |data| {
        ecb.encrypt_blocks(blocks(data))
    });
    suite.sized("sm4-ecb-decrypt", &SIZES, |data| {
        ecb.decrypt_blocks(blocks(data))
    });

    let mut cbc = Sm4CbcEnc::inner_iv_init(cipher(), &IV.into());
    suite.sized("sm4-cbc-encrypt", &SIZES, |data| {
        cbc.encrypt_blocks(blocks(data))
    });
    suite.sized("sm4-cbc-encrypt-many", &MANY_SIZES, |data| {
        let mut streams = items(data).map(|item| (IV.into(), blocks(item)));
        Sm4CbcEnc::encrypt_many(&ecb, &mut streams);
    });
    let mut cbc = Sm4CbcDec::inner_iv_init(cipher(), &IV.into());
    suite.sized("sm4-cbc-decrypt", &SIZES, |data| {
        cbc.decrypt_blocks(blocks(data))
    });

    let mut ctr = Sm4Ctr::inner_iv_init(cipher(), &IV.into());
    suite.sized("sm4-ctr", &SIZES, |data| ctr.apply_keystream(data));
    suite.sized("sm4-ctr-in-calls-of-64", &[16384], |data| {
        data.chunks_mut(64)
            .for_each(|piece| ctr.apply_keystream(piece))
    });

    let xts = Sm4Xts::from_ciphers(cipher(), tweak_cipher());
    suite.sized("sm4-xts-encrypt", &XTS_SIZES, |data| {
        xts.encrypt(&IV, data).unwrap()
    });
    suite.sized("sm4-xts-decrypt", &XTS_SIZES, |data| {
        xts.decrypt(&IV, data).unwrap()
    });
    suite.sized("sm4-xts-encrypt-sectors", &[ITEMS * 512], |data| {
        xts.encrypt_sectors(0, 512, data).unwrap()
    });
    suite.sized("sm4-xts-decrypt-sectors", &[ITEMS * 512], |data| {
        xts.decrypt_sectors(0, 512, data).unwrap()
    });
    let xts = Sm4XtsGb::from_ciphers(cipher(), tweak_cipher());
    suite.sized("sm4-xts-gb-encrypt", &XTS_SIZES, |data| {
        xts.encrypt(&IV, data).unwrap()
    });

    let (gcm, ccm) = (Sm4Gcm::from(cipher()), Sm4Ccm::from(cipher()));
    aead(suite, "sm4-gcm", &gcm);
    many(
        suite,
        "sm4-gcm",
        &gcm,
        Sm4Gcm::encrypt_many,
        Sm4Gcm::decrypt_many,
    );
    aead(suite, "sm4-ccm", &ccm);
    many(
        suite,
        "sm4-ccm",
        &ccm,
        Sm4Ccm::encrypt_many,
        Sm4Ccm::decrypt_many,
    );
}

fn items(data: &mut [u8]) -> [&mut [u8]; ITEMS] {
    let mut items = data.chunks_mut(data.len() / ITEMS);
    std::array::from_fn(|_| items.next().unwrap())
}

/// Opening works in place and needs right tags, so it is timed together with sealing.
fn many<A>(
    suite: &mut Suite<'_>,
    name: &str,
    aead: &A,
    seal: fn(&A, &mut [Message<'_>]) -> aead::Result<()>,
    open: fn(&A, &mut [Message<'_>], &mut [bool]) -> aead::Result<()>,
) {
    for (verb, opens) in [("seal", false), ("seal-and-open", true)] {
        suite.sized(&format!("{name}-{verb}-many"), &MANY_SIZES, |data| {
            let mut messages = items(data).map(|buffer| Message {
                nonce: [4; 12].into(),
                associated_data: &[],
                buffer,
                tag: Array::default(),
            });
            seal(aead, &mut messages).unwrap();
            if opens {
                open(aead, &mut messages, &mut [false; ITEMS]).unwrap();
            }
            messages.map(|message| message.tag)
        });
    }
}

fn aead(suite: &mut Suite<'_>, name: &str, aead: &impl AeadInOut<NonceSize = U12, TagSize = U16>) {
    let nonce = [4; 12].into();
    let seal = |data: &mut [u8]| {
        aead.encrypt_inout_detached(&nonce, &[], data.into())
            .unwrap()
    };
    suite.sized(&format!("{name}-seal"), &SIZES, seal);
    for size in SIZES {
        let mut sealed = vec![0; size];
        let tag = seal(&mut sealed);
        suite.sized(&format!("{name}-open"), &[size], |out| {
            let buffers = InOutBuf::new(&sealed, out).unwrap();
            aead.decrypt_inout_detached(&nonce, &[], buffers, &tag)
                .unwrap();
        });
    }
}
