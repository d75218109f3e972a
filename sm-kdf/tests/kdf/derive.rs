use crate::oracle;
use shangmi_sm3::{Backend, internal::with_backend};
use sm_kdf::{Error, HkdfSm3, Kdf, Sm3Kdf, derive, pbkdf2_sm3};
use testkit::{Case, SeededRng};

/// Checks that `run` fills a buffer with the output of each case of `algorithm`.
fn check_vectors(algorithm: &str, run: impl Fn(&Case, &mut [u8]) -> bool) {
    let mut cases = testkit::cases(include_str!("../vectors/kdf.json"));
    cases.retain(|case| case.text("algorithm") == algorithm);
    assert!(!cases.is_empty());
    for case in cases {
        let mut out = vec![0xaa; case.number("length")];
        assert_eq!(run(&case, &mut out), case.is_valid(), "{}", case.id());
        if case.is_valid() {
            assert_eq!(out, case.bytes("output"), "{}", case.id());
        }
    }
}

/// Checks outputs of the given lengths, for a random Z, on every back end.
fn check_lengths(z_length: usize, lengths: &[usize]) {
    let z = SeededRng(z_length as u64).bytes(z_length);
    let expected = oracle(&z, 0, *lengths.iter().max().unwrap());
    for backend in Backend::available() {
        for &length in lengths {
            let mut out = vec![0xaa; length];
            with_backend(backend, || derive(&z, &mut out)).unwrap();
            let right = out == expected[..length];
            assert!(right, "{length} bytes from {z_length}, {backend:?}");
        }
    }
}

#[test]
fn the_kdf_matches_the_vectors() {
    check_vectors("kdf", |case, out| {
        let z = case.bytes("z");
        let accepted = derive(&z, out).is_ok();
        for backend in Backend::available() {
            let mut again = vec![0; out.len()];
            with_backend(backend, || derive(&z, &mut again)).unwrap();
            assert_eq!(again, out, "{} {backend:?}", case.id());
        }
        accepted
    });
}

#[test]
fn hkdf_matches_the_vectors() {
    check_vectors("hkdf", |case, out| {
        let hkdf = HkdfSm3::new(Some(&case.bytes("salt")), &case.bytes("ikm"));
        hkdf.expand(&case.bytes("info"), out).is_ok()
    });
}

#[test]
fn pbkdf2_matches_the_vectors() {
    check_vectors("pbkdf2", |case, out| {
        let (password, salt) = (case.bytes("password"), case.bytes("salt"));
        pbkdf2_sm3(&password, &salt, case.number("iterations") as u32, out).is_ok()
    });
}

#[test]
fn pbkdf2_refuses_zero_iterations() {
    let mut out = [7; 16];
    let result = pbkdf2_sm3(b"password", b"salt", 0, &mut out);
    assert_eq!((result, out), (Err(Error::ZeroIterations), [7; 16]));
}

#[test]
fn every_length_of_z_works_in_each_kernel() {
    for z_length in 0..=130 {
        check_lengths(z_length, &[1, 32 * 7, 32 * 65]);
    }
}

#[test]
fn long_sweep_of_every_z_around_each_lane_width() {
    let edges = [
        1, 2, 3, 4, 5, 7, 8, 9, 15, 16, 17, 31, 32, 33, 63, 64, 65, 79, 80, 81,
    ];
    let lengths = edges.map(|blocks| [32 * blocks - 1, 32 * blocks, 32 * blocks + 1]);
    for z_length in 0..=130 {
        check_lengths(z_length, lengths.as_flattened());
    }
}

#[test]
fn every_count_of_blocks_works_whole_and_ragged() {
    let lengths: Vec<_> = (0..=18)
        .chain(63..=81)
        .flat_map(|n| [32 * n, 32 * n + 13])
        .collect();
    check_lengths(64, &lengths);
}

#[test]
fn outputs_of_more_batches_than_lanes_work() {
    for z_length in [64, 55, 62] {
        check_lengths(z_length, &[32 * (2 * 16 * 16 + 40)]);
    }
}

#[test]
fn the_kdf_trait_joins_its_two_inputs() {
    let z = SeededRng(2).bytes(100);
    for split in [0, 1, 63, 64, 65, 100] {
        let mut out = [0xaa; 70];
        Sm3Kdf
            .derive_key(&z[..split], &z[split..], &mut out)
            .unwrap();
        assert_eq!(out[..], oracle(&z, 0, 70), "split at {split}");
    }
}
