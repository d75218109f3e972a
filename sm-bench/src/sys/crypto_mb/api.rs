//! crypto_mb's functions. Each takes arrays that hold a pointer or a length for every lane.

use crate::{
    error::Result,
    sys::library::{self, functions},
};
use std::{
    ffi::{c_int, c_void},
    path::PathBuf,
};

/// Four bits for each lane, all zero on success.
type Status8 = u32;
type Status16 = u64;

type In = *const *const u8;
type Out = *const *mut u8;
type LimbsIn = *const *const u64;
type LimbsOut = *const *mut u64;
type Lengths = *const c_int;
type State = *mut c_void;

functions! {
    /// crypto_mb, on a CPU that can run its SM2, SM3 and SM4.
    struct CryptoMb {
        fn mbx_getversion() -> *const [c_int; 3];
        fn mbx_get_algo_info(c_int) -> u64;
        fn mbx_sm2_ecpublic_key_mb8(LimbsOut, LimbsOut, LimbsOut, LimbsIn, State) -> Status8;
        fn mbx_sm2_ecdh_mb8(Out, LimbsIn, LimbsIn, LimbsIn, LimbsIn, State) -> Status8;
        fn mbx_sm2_ecdsa_sign_mb8(
            Out, Out, In, Lengths, In, Lengths, LimbsIn, LimbsIn, LimbsIn, LimbsIn, LimbsIn, State
        ) -> Status8;
        fn mbx_sm2_ecdsa_verify_mb8(
            In, In, In, Lengths, In, Lengths, LimbsIn, LimbsIn, LimbsIn, State
        ) -> Status8;
        fn mbx_sm3_msg_digest_mb16(In, Lengths, Out) -> Status16;
        fn mbx_sm4_set_key_mb16(State, In) -> Status16;
        fn mbx_sm4_encrypt_cbc_mb16(Out, In, Lengths, State, In) -> Status16;
        fn mbx_sm4_xts_encrypt_mb16(Out, In, Lengths, State, State, In) -> Status16;
        fn mbx_sm4_gcm_init_mb16(In, In, Lengths, State) -> Status16;
        fn mbx_sm4_gcm_encrypt_mb16(Out, In, Lengths, State) -> Status16;
        fn mbx_sm4_gcm_get_tag_mb16(Out, Lengths, State) -> Status16;
        fn mbx_sm4_ccm_init_mb16(In, In, Lengths, Lengths, *const u64, State) -> Status16;
        fn mbx_sm4_ccm_encrypt_mb16(Out, In, Lengths, State) -> Status16;
        fn mbx_sm4_ccm_get_tag_mb16(Out, Lengths, State) -> Status16;
    }
}

impl CryptoMb {
    /// Loads the first of `paths` that exists, and gives its version too.
    pub(crate) fn load(paths: &[PathBuf]) -> Result<(&'static Self, [c_int; 3])> {
        // SAFETY: the paths name libcrypto_mb.so.13, whose ABI the table above follows.
        let api = unsafe { Self::find(library::open(paths)?) }?;
        // In `enum MBX_ALGO`, these are SM2, SM3, and SM4 with its CCM, GCM and XTS.
        // SAFETY: the call only reads the CPU's features.
        if (8..=13).any(|algorithm| unsafe { (api.mbx_get_algo_info)(algorithm) } == 0) {
            return Err("this CPU lacks the AVX-512 extensions that it needs".into());
        }
        // SAFETY: the call returns a static struct that starts with the three numbers.
        Ok((api, unsafe { *(api.mbx_getversion)() }))
    }
}

#[inline]
pub(super) fn check(status: impl Into<u64>) -> Result<()> {
    match status.into() {
        0 => Ok(()),
        status => Err(format!("status {status:#x}").into()),
    }
}

/// The starts of `N` equal parts of `bytes`, and their lengths.
#[inline]
pub(super) fn parts<const N: usize>(bytes: *const [u8]) -> Result<([*mut u8; N], [c_int; N])> {
    let (start, len) = (bytes.cast::<u8>().cast_mut(), bytes.len() / N);
    let starts = std::array::from_fn(|lane| start.wrapping_add(lane * len));
    Ok((starts, [len.try_into()?; N]))
}
