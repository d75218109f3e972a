//! The crate's tests. Each runs on every back end that the CPU has.

mod compatibility;
mod hygiene;
mod limits;
mod many;
mod reference;
mod streaming;
mod sweeps;
mod vectors;

use shangmi_sm4::{Backend, Sm4, internal::batch_widths};

/// The cipher under `key` on each back end.
fn ciphers(key: &[u8]) -> impl Iterator<Item = (Backend, Sm4)> {
    let key = key.try_into().expect("a 16-byte key");
    Backend::available().map(move |backend| (backend, Sm4::with_backend(key, backend)))
}

/// Bytes with no pattern that a mistake could hide in.
fn noise(seed: u64, length: usize) -> Vec<u8> {
    let mut state = seed;
    let next = || {
        state = state
            .wrapping_mul(6364136223846793005)
            .wrapping_add(1442695040888963407);
        (state >> 56) as u8
    };
    std::iter::repeat_with(next).take(length).collect()
}

#[test]
fn the_expected_back_ends_are_detected() {
    testkit::assert_expected_backends("SM_EXPECT_SM4", Backend::available().map(Backend::name));
}

#[test]
fn detection_picks_the_first_of_distinct_back_ends() {
    let all: Vec<_> = Backend::available().collect();
    assert_eq!(all[0], Backend::detect());
    assert_eq!(all[all.len() - 1].name(), "portable");
    for (i, backend) in all.iter().enumerate() {
        assert!(!all[..i].contains(backend));
        assert!(batch_widths(*backend).is_sorted_by(|a, b| a > b));
    }
}
