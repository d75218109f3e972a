//! Safe calls into ippcp, the single-buffer half of Intel's Cryptography Primitives.

use super::library::{self, functions};
use crate::error::Result;
use std::{
    ffi::{c_int, c_void},
    path::PathBuf,
    ptr::null,
};

type Status = c_int;
type Method = *const c_void;

functions! {
    /// ippcp, which chooses its code for this CPU at the first call.
    struct Ippcp {
        fn cryptoGetLibVersion() -> *const [c_int; 3];
        fn ippsHashMethod_SM3_TT() -> Method;
        fn ippsHashMessage_rmf(*const u8, c_int, *mut u8, Method) -> Status;
        fn ippsSMS4Init(*const u8, c_int, *mut Context, c_int) -> Status;
        fn ippsSMS4EncryptECB(*const u8, *mut u8, c_int, *const Context) -> Status;
        fn ippsSMS4EncryptCBC(*const u8, *mut u8, c_int, *const Context, *const u8) -> Status;
        fn ippsSMS4DecryptCBC(*const u8, *mut u8, c_int, *const Context, *const u8) -> Status;
        fn ippsSMS4EncryptCTR(*const u8, *mut u8, c_int, *const Context, *mut u8, c_int) -> Status;
        fn ippsSMS4_CCMInit(*const u8, c_int, *mut Context, c_int) -> Status;
        fn ippsSMS4_CCMMessageLen(u64, *mut Context) -> Status;
        fn ippsSMS4_CCMTagLen(c_int, *mut Context) -> Status;
        fn ippsSMS4_CCMStart(*const u8, c_int, *const u8, c_int, *mut Context) -> Status;
        fn ippsSMS4_CCMEncrypt(*const u8, *mut u8, c_int, *mut Context) -> Status;
        fn ippsSMS4_CCMGetTag(*mut u8, c_int, *const Context) -> Status;
    }
}

/// Room for either kind of context. ippcp marks one with its address, so it must not move.
#[repr(C, align(64))]
pub(super) struct Context([u8; 1024]);

impl Ippcp {
    /// Loads the first of `paths` that exists, and gives its version too.
    pub(crate) fn load(paths: &[PathBuf]) -> Result<(&'static Self, [c_int; 3])> {
        // SAFETY: the paths name libippcp.so.13, whose ABI the table above copies from ippcp.h.
        let api = unsafe { Self::find(library::open(paths)?) }?;
        // SAFETY: the call returns a static struct that starts with the three numbers.
        Ok((api, unsafe { *(api.cryptoGetLibVersion)() }))
    }

    /// The fastest SM3 that ippcp has for this CPU.
    pub(crate) fn sm3(&'static self) -> impl Fn(&[u8], &mut [u8; 32]) -> Result<()> {
        // SAFETY: the call takes nothing, and returns a static table.
        let method = unsafe { (self.ippsHashMethod_SM3_TT)() };
        move |message, digest| {
            let (len, digest) = (message.len().try_into()?, digest.as_mut_ptr());
            // SAFETY: the message goes with its length, and SM3's digest has 32 bytes.
            check(unsafe { (self.ippsHashMessage_rmf)(message.as_ptr(), len, digest, method) })
        }
    }

    pub(crate) fn sm4(&'static self, key: &[u8; 16]) -> Result<Sm4> {
        let [mut plain, mut ccm] = [(); 2].map(|()| Box::new(Context([0; _])));
        let room = size_of::<Context>().try_into()?;
        // SAFETY: the key and each context go with their sizes, and too small a one is refused.
        unsafe {
            check((self.ippsSMS4Init)(key.as_ptr(), 16, &mut *plain, room))?;
            check((self.ippsSMS4_CCMInit)(key.as_ptr(), 16, &mut *ccm, room))?;
            check((self.ippsSMS4_CCMTagLen)(16, &mut *ccm))?;
        }
        Ok(Sm4 {
            api: self,
            plain,
            ccm,
        })
    }
}

#[inline]
fn check(status: Status) -> Result<()> {
    match status {
        0 => Ok(()),
        _ => Err(format!("status {status}").into()),
    }
}

/// SM4 under one key. Every mode works in place.
pub(crate) struct Sm4 {
    api: &'static Ippcp,
    plain: Box<Context>,
    ccm: Box<Context>,
}

impl Sm4 {
    pub(crate) fn encrypt_ecb(&self, data: &mut [u8]) -> Result<()> {
        let (len, data) = (data.len().try_into()?, data.as_mut_ptr());
        // SAFETY: the context is set up, and the data goes with its length.
        check(unsafe { (self.api.ippsSMS4EncryptECB)(data, data, len, &*self.plain) })
    }

    pub(crate) fn cbc(&self, encrypt: bool, iv: &[u8; 16], data: &mut [u8]) -> Result<()> {
        let function = match encrypt {
            true => self.api.ippsSMS4EncryptCBC,
            false => self.api.ippsSMS4DecryptCBC,
        };
        let (len, data) = (data.len().try_into()?, data.as_mut_ptr());
        // SAFETY: the context is set up, the data goes with its length, and the IV is a block.
        check(unsafe { function(data, data, len, &*self.plain, iv.as_ptr()) })
    }

    /// Also advances `counter`.
    pub(crate) fn ctr(&self, counter: &mut [u8; 16], data: &mut [u8]) -> Result<()> {
        const COUNTER_BITS: c_int = 128;
        let (len, data, counter) = (
            data.len().try_into()?,
            data.as_mut_ptr(),
            counter.as_mut_ptr(),
        );
        let function = self.api.ippsSMS4EncryptCTR;
        // SAFETY: the context is set up, the data goes with its length, and the counter is a block.
        check(unsafe { function(data, data, len, &*self.plain, counter, COUNTER_BITS) })
    }

    pub(crate) fn seal_ccm(&mut self, nonce: &[u8; 12], data: &mut [u8]) -> Result<[u8; 16]> {
        let (api, context, mut tag) = (self.api, &raw mut *self.ccm, [0; 16]);
        let (len, data) = (c_int::try_from(data.len())?, data.as_mut_ptr());
        // SAFETY: the context is set up, and each buffer goes with its length.
        unsafe {
            check((api.ippsSMS4_CCMMessageLen)(len as u64, context))?;
            check((api.ippsSMS4_CCMStart)(
                nonce.as_ptr(),
                12,
                null(),
                0,
                context,
            ))?;
            check((api.ippsSMS4_CCMEncrypt)(data, data, len, context))?;
            check((api.ippsSMS4_CCMGetTag)(tag.as_mut_ptr(), 16, context))?;
        }
        Ok(tag)
    }
}
