use crate::oracle;
use proptest::{collection::vec, prelude::*};
use shangmi_sm3::{
    Backend, Digest, Sm3, Sm3Core,
    digest::{block_api::CoreProxy, common::hazmat::SerializableState},
    internal::{self, with_backend},
};
use testkit::SeededRng;

#[test]
fn the_expected_backends_are_detected() {
    testkit::assert_expected_backends("SM_EXPECT_SM3", Backend::available().map(Backend::name));
    assert_eq!(Backend::available().next(), Some(Backend::detect()));
}

#[test]
fn every_short_length_and_count_of_blocks_matches_rustcrypto() {
    let data = SeededRng(1).bytes(64 * 41);
    for length in (0..=200).chain((3..=40).map(|blocks| 64 * blocks)) {
        // The start moves too, so that loads meet every alignment.
        let message = &data[length % 61..][..length];
        let expected = oracle(message);
        for backend in Backend::available() {
            assert_eq!(
                with_backend(backend, || Sm3::digest(message)),
                expected,
                "{length} {backend:?}"
            );
        }
    }
}

#[test]
fn compressing_a_padded_block_gives_the_digest() {
    let mut block = [0; 64];
    block[..4].copy_from_slice(b"abc\x80");
    block[63] = 24;
    for backend in Backend::available() {
        let mut state = internal::IV;
        internal::compress(backend, &mut state, &[]);
        internal::compress(backend, &mut state, &[block]);
        assert_eq!(state.map(u32::to_be_bytes).concat(), oracle(b"abc"));
    }
}

#[test]
fn a_forged_count_of_blocks_wraps_without_a_panic() {
    let digest_with_count = |count: u64| {
        let mut state = Sm3Core::default().serialize();
        state[32..].copy_from_slice(&count.to_le_bytes());
        let core = Sm3Core::deserialize(&state).unwrap();
        let hasher = Sm3::compose(core, Default::default());
        hasher.chain_update([1; 100]).finalize()
    };
    // The padding holds the length in bits modulo 2^64, which is the blocks modulo 2^55.
    assert_eq!(digest_with_count(1 << 55), oracle(&[1; 100]));
    assert_eq!(
        digest_with_count(u64::MAX),
        digest_with_count(u64::MAX >> 9)
    );
}

proptest! {
    #![proptest_config(testkit::proptest_config(24))]

    #[test]
    fn any_chunking_gives_rustcrypto_s_state_and_digest(
        seed: u64,
        lengths in vec(prop_oneof![0..70usize, 0..1500usize], 0..6),
    ) {
        let mut rng = SeededRng(seed);
        let chunks: Vec<_> = lengths.iter().map(|&length| rng.bytes(length)).collect();
        let theirs = rustcrypto_sm3::Sm3::new_with_prefix(chunks.concat());
        for backend in Backend::available() {
            let mut ours = with_backend(backend, Sm3::new);
            chunks.iter().for_each(|chunk| ours.update(chunk));
            prop_assert_eq!(ours.serialize(), theirs.serialize(), "{:?}", backend);
            prop_assert_eq!(ours.finalize(), theirs.clone().finalize(), "{:?}", backend);
        }
    }
}
