//! No heap block is freed with the private key, or a message that nobody took, still in it.

use crate::common::*;
use shangmi_sm2::{
    keys::{self, Protection},
    pke::{DecryptingKey, Format, decrypt_many},
};
use std::{
    alloc::{GlobalAlloc, Layout, System},
    cell::Cell,
    hint::black_box,
    slice,
};
use testkit::SeededRng;

/// Part of the sample key: as bytes, as hex, and as its PKCS #8 file has it in base64.
const TRACES: [&[u8]; 3] = [
    b"\x97\x37\x42\x51\x98\x8a\xef\xcd",
    b"97374251988aefcd",
    b"mpc3QlGYiu/N",
];

thread_local! {
    /// While this thread is watched, how many blocks it has freed with a trace in them.
    static LEAKS: Cell<Option<usize>> = const { Cell::new(None) };
}

struct Inspecting;

#[global_allocator]
static ALLOCATOR: Inspecting = Inspecting;

#[allow(unsafe_code)]
// SAFETY: `System` supplies and frees every block.
unsafe impl GlobalAlloc for Inspecting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: `layout` is the caller's, and so is valid.
        unsafe { System.alloc_zeroed(layout) }
    }

    unsafe fn dealloc(&self, start: *mut u8, layout: Layout) {
        // Byte buffers alone: other types may have padding, which must not be read.
        if let (Some(leaks), 1) = (LEAKS.get(), layout.align()) {
            // SAFETY: the block is still allocated, and `alloc` initialized all of it.
            let block = unsafe { slice::from_raw_parts(start, layout.size()) };
            let holds = |trace: &&[u8]| block.windows(trace.len()).any(|window| window == *trace);
            LEAKS.set(Some(leaks + usize::from(TRACES.iter().any(holds))));
        }
        // SAFETY: the block is `System`'s, with this layout.
        unsafe { System.dealloc(start, layout) }
    }
}

fn leaks_in<T>(work: impl FnOnce() -> T) -> usize {
    LEAKS.set(Some(0));
    drop(black_box(work()));
    LEAKS.take().unwrap()
}

#[test]
fn reading_leaves_no_key_on_the_heap() {
    let (der, pem) = (file("openssl_pkcs8.der"), text("openssl_pkcs8.pem"));
    let digits = sample().text("d");
    for data in [
        pem.clone().into(),
        digits.into(),
        hex(&der).into(),
        base64(&der).into(),
        file("openssl_sec1.der"),
        format!("{pem:?}").into(),
        [&[0xc3; 2000], pem.as_bytes(), &[0xc3; 2000]].concat(),
        keys::write_device_secret_key(&secret(sample(), "d")).to_vec(),
        // Those that are refused.
        der[..100].to_vec(),
        pem.repeat(2).into(),
        pem.replace("-----END", "!-----END").into(),
        pem.replacen("KEY-----", "KEY", 1)
            .replace("-----END", "----- -----END")
            .into(),
        (pem.clone() + &text("bc_leaf.pem")).into(),
        format!("{digits}g").into(),
    ] {
        assert_eq!(leaks_in(|| data.clone()), 1, "a plain copy must be noticed");
        let utf16: Vec<u8> = data.iter().flat_map(|&byte| [byte, 0]).collect();
        for data in [&data, &utf16] {
            assert_eq!(leaks_in(|| keys::read_secret_key(data, None)), 0);
            assert_eq!(leaks_in(|| keys::read_public_key(data)), 0);
        }
    }
}

#[test]
fn encrypting_and_decrypting_leave_no_key_on_the_heap() {
    let (mut rng, key) = (SeededRng(1), secret(sample(), "d"));
    let leaks = leaks_in(|| {
        let protection = Protection::default().with_iterations(1);
        let pem = keys::write_encrypted_pem(&mut rng, &key, b"password", protection).unwrap();
        keys::read_secret_key(pem.as_bytes(), Some(b"password")).unwrap();
        let envelope = keys::seal_envelope(&mut rng, &key, &key.public_key()).unwrap();
        keys::open_envelope(&envelope, &key).unwrap();
    });
    assert_eq!(leaks, 0);
}

#[test]
fn decrypting_many_wipes_the_messages_that_were_not_taken_or_failed() {
    let (key, format) = (DecryptingKey::new(secret(sample(), "d")), Format::default());
    let sealed = key
        .encrypting_key()
        .encrypt_as(&mut SeededRng(1), format, TRACES[0])
        .unwrap();
    let mut altered = sealed.clone();
    altered[70] ^= 1;
    let items = [&sealed, &altered, &sealed, &sealed].map(|bytes| (&key, &bytes[..]));
    assert_eq!(leaks_in(|| decrypt_many(format, items).next()), 1);
    assert_eq!(leaks_in(|| decrypt_many(format, items).count()), 3);
}
