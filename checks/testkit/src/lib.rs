//! What the tests of every crate share. None of it needs files, threads or a clock, so that the
//! tests also run under an emulator with no operating system.

mod memory;
mod rng;
mod vectors;

pub use memory::{assert_wiped, remains, stack_left_by, stored};
pub use rng::{FailingRng, FixedRng, SeededRng};
pub use vectors::{Case, cases, unhex};

use proptest::test_runner::{Config, RngSeed};

/// A seeded proptest configuration that runs `cases` cases and writes no file.
pub fn proptest_config(cases: u32) -> Config {
    Config {
        cases,
        failure_persistence: None,
        rng_seed: RngSeed::Fixed(0x736d_3234),
        ..Config::default()
    }
}

/// Asserts that `detected` is exactly the comma-separated list in the environment variable
/// `variable`, if that is set. Emulated runs set it, so that a skipped back end cannot pass.
pub fn assert_expected_backends<'a>(variable: &str, detected: impl Iterator<Item = &'a str>) {
    let mut detected: Vec<&str> = detected.collect();
    assert!(detected.contains(&"portable"), "detected {detected:?}");
    if let Ok(list) = std::env::var(variable) {
        let mut expected: Vec<&str> = list.split(',').collect();
        expected.sort_unstable();
        detected.sort_unstable();
        assert_eq!(detected, expected, "the back ends differ from {variable}");
    }
}
