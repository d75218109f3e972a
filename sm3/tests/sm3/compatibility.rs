use hex_literal::hex;
use sm3::{
    Digest, Sm3, Sm3Core,
    digest::{
        self,
        block_api::{Buffer, FixedOutputCore, UpdateCore},
        common::{AlgorithmName, hazmat::SerializableState},
    },
};

/// Examples 1 and 2 of GB/T 32905: "abc", and "abcd" sixteen times.
const ABC: [u8; 32] = hex!("66c7f0f462eeedd9d1f2d46bdc10e4e24167c4875cf2f7a2297da02b8f4ba8e0");
const ABCD_16: [u8; 32] = hex!("debe9ff92275b8a138604889c18e5a4d6fdb70e5387e5765293dcba39c0c5732");

#[test]
fn a_hasher_clones_and_resets() {
    let mut hasher = Sm3::new_with_prefix(b"ab");
    assert_eq!(hasher.clone().chain_update(b"c").finalize(), ABC);
    hasher.update([0; 100]);
    hasher.reset();
    hasher.update(b"abcd".repeat(16));
    assert_eq!(hasher.finalize_reset(), ABCD_16);
    assert_eq!(hasher.chain_update(b"abc").finalize(), ABC);
}

#[test]
fn the_core_hashes_whole_blocks() {
    let mut core: Sm3Core = sm3::block_api::Sm3Core::default();
    core.update_blocks(&[b"abcd".repeat(16)[..].try_into().unwrap()]);
    let mut out = Default::default();
    core.finalize_fixed_core(&mut Buffer::<Sm3Core>::default(), &mut out);
    assert_eq!(out, ABCD_16);
}

#[test]
fn serialized_state_has_a_fixed_layout_and_resumes() {
    let state = Sm3::new_with_prefix(b"ab").serialize();
    let iv = hex!("6f168073 b9b21449 d7422417 00068ada bc306fa9 aa383116 4dee8de3 4e0efbb0");
    assert_eq!(state[..], [&iv[..], &[0; 8], b"\x02ab", &[0; 61]].concat());
    let resumed = Sm3::deserialize(&state).unwrap();
    assert_eq!(resumed.chain_update(b"c").finalize(), ABC);

    let state = Sm3::new_with_prefix(b"abcd".repeat(16)).serialize();
    assert_eq!(state[32..41], [1, 0, 0, 0, 0, 0, 0, 0, 0]);
    assert_eq!(Sm3::deserialize(&state).unwrap().finalize(), ABCD_16);
}

#[test]
fn serialized_state_with_an_overfull_buffer_is_refused() {
    let mut state = Sm3::new().serialize();
    state[40] = 64;
    assert!(Sm3::deserialize(&state).is_err());
}

#[test]
fn names_are_fixed_and_show_no_state() {
    fn marked<T: Send + Sync + Unpin + digest::zeroize::ZeroizeOnDrop>(value: T) -> T {
        value
    }
    struct Name;
    impl std::fmt::Display for Name {
        fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
            Sm3::write_alg_name(f)
        }
    }
    let (hasher, core) = (Sm3::new_with_prefix(b"secret"), Sm3Core::default());
    assert_eq!(
        format!("{Name}, {:?}, {:?}", marked(hasher), marked(core)),
        "Sm3, Sm3 { ... }, Sm3Core { ... }"
    );
}

#[cfg(feature = "oid")]
#[test]
fn the_oid_is_the_gm_t_one() {
    use digest::const_oid::AssociatedOid;
    assert_eq!(Sm3::OID.to_string(), "1.2.156.10197.1.401");
}

#[cfg(feature = "alloc")]
#[test]
fn a_boxed_hasher_works() {
    let mut hasher: Box<dyn digest::DynDigest> = Box::new(Sm3::new());
    hasher.update(b"abc");
    assert_eq!(*hasher.finalize(), ABC);
}
