//! Safe calls into libgcrypt.

use super::library::{self, functions};
use crate::error::Result;
use std::{
    ffi::{CStr, c_char, c_int, c_uint, c_void},
    path::PathBuf,
    ptr,
};

type Handle = *mut c_void;
type Status = c_uint;

functions! {
    /// libgcrypt, loaded and initialized.
    struct Gcrypt {
        fn gcry_check_version(*const c_char) -> *const c_char;
        fn gcry_strerror(Status) -> *const c_char;
        fn gcry_md_get_algo_dlen(c_int) -> c_uint;
        fn gcry_md_hash_buffer(c_int, *mut u8, *const u8, usize);
        fn gcry_cipher_open(*mut Handle, c_int, c_int, c_uint) -> Status;
        fn gcry_cipher_close(Handle);
        fn gcry_cipher_setkey(Handle, *const u8, usize) -> Status;
        fn gcry_cipher_setiv(Handle, *const u8, usize) -> Status;
        fn gcry_cipher_setctr(Handle, *const u8, usize) -> Status;
        fn gcry_cipher_ctl(Handle, c_int, *mut c_void, usize) -> Status;
        fn gcry_cipher_encrypt(Handle, *mut u8, usize, *const u8, usize) -> Status;
        fn gcry_cipher_decrypt(Handle, *mut u8, usize, *const u8, usize) -> Status;
        fn gcry_cipher_gettag(Handle, *mut u8, usize) -> Status;
        fn gcry_cipher_checktag(Handle, *const u8, usize) -> Status;
    }
}

const GCRY_CIPHER_SM4: c_int = 318;
const GCRY_MD_SM3: c_int = 326;
const GCRYCTL_SET_CCM_LENGTHS: c_int = 69;

/// `enum gcry_cipher_modes`.
#[derive(Clone, Copy)]
pub(crate) enum Mode {
    Ecb = 1,
    Cbc = 3,
    Ctr = 6,
    Ccm = 8,
    Gcm = 9,
    Xts = 13,
}

impl Gcrypt {
    /// Loads the first of `paths` that exists, and gives its version too.
    pub(crate) fn load(paths: &[PathBuf]) -> Result<(&'static Self, String)> {
        // SAFETY: the paths name libgcrypt.so.20, whose ABI the table above copies from gcrypt.h.
        let api = unsafe { Self::find(library::open(paths)?) }?;
        // SAFETY: given null, this initializes the library and returns a static string.
        let version = unsafe { CStr::from_ptr((api.gcry_check_version)(ptr::null())) };
        // SAFETY: the call takes any number, and gives zero for an unknown algorithm.
        if unsafe { (api.gcry_md_get_algo_dlen)(GCRY_MD_SM3) } != 32 {
            return Err("it was built without SM3".into());
        }
        Ok((api, version.to_string_lossy().into_owned()))
    }

    pub(crate) fn sm3(&self, message: &[u8], digest: &mut [u8; 32]) {
        let (digest, len) = (digest.as_mut_ptr(), message.len());
        // SAFETY: `load` saw that the digest has 32 bytes, and the message goes with its length.
        unsafe { (self.gcry_md_hash_buffer)(GCRY_MD_SM3, digest, message.as_ptr(), len) }
    }

    pub(crate) fn sm4(&'static self, mode: Mode, key: &[u8]) -> Result<Cipher> {
        let mut handle = ptr::null_mut();
        // SAFETY: `handle` is a valid place for the new handle.
        self.check(unsafe { (self.gcry_cipher_open)(&mut handle, GCRY_CIPHER_SM4, mode as _, 0) })?;
        let mut cipher = Cipher { api: self, handle };
        cipher.give(self.gcry_cipher_setkey, key)?;
        Ok(cipher)
    }

    #[inline]
    fn check(&self, status: Status) -> Result<()> {
        if status == 0 {
            return Ok(());
        }
        // SAFETY: the call returns a static string for every status.
        let text = unsafe { CStr::from_ptr((self.gcry_strerror)(status)) };
        Err(text.to_string_lossy().into())
    }
}

/// An open SM4 handle with its key set.
pub(crate) struct Cipher {
    api: &'static Gcrypt,
    handle: Handle,
}

impl Cipher {
    /// Calls one of the table's functions that only read a buffer.
    fn give(
        &mut self,
        function: unsafe extern "C" fn(Handle, *const u8, usize) -> Status,
        bytes: &[u8],
    ) -> Result<()> {
        // SAFETY: the handle is open, and the buffer goes with its length.
        let status = unsafe { function(self.handle, bytes.as_ptr(), bytes.len()) };
        self.api.check(status)
    }

    /// Calls the table's encryption or decryption, in place if there is no `input`.
    fn crypt(
        &mut self,
        function: unsafe extern "C" fn(Handle, *mut u8, usize, *const u8, usize) -> Status,
        input: Option<&[u8]>,
        out: &mut [u8],
    ) -> Result<()> {
        let (input, len) = input.map_or((ptr::null(), 0), |input| (input.as_ptr(), input.len()));
        // SAFETY: the handle is open, each buffer goes with its length, and null means in place.
        let status = unsafe { function(self.handle, out.as_mut_ptr(), out.len(), input, len) };
        self.api.check(status)
    }

    pub(crate) fn set_iv(&mut self, iv: &[u8]) -> Result<()> {
        self.give(self.api.gcry_cipher_setiv, iv)
    }

    pub(crate) fn set_counter(&mut self, counter: &[u8]) -> Result<()> {
        self.give(self.api.gcry_cipher_setctr, counter)
    }

    /// Announces a CCM message that has no associated data.
    pub(crate) fn set_ccm_lengths(&mut self, message: usize, tag: usize) -> Result<()> {
        let mut lengths = [message as u64, 0, tag as u64];
        let (size, lengths) = (size_of_val(&lengths), lengths.as_mut_ptr().cast());
        let control = self.api.gcry_cipher_ctl;
        // SAFETY: the handle is open, and this command reads three 64-bit words.
        let status = unsafe { control(self.handle, GCRYCTL_SET_CCM_LENGTHS, lengths, size) };
        self.api.check(status)
    }

    pub(crate) fn encrypt(&mut self, data: &mut [u8]) -> Result<()> {
        self.crypt(self.api.gcry_cipher_encrypt, None, data)
    }

    pub(crate) fn decrypt(&mut self, input: Option<&[u8]>, out: &mut [u8]) -> Result<()> {
        self.crypt(self.api.gcry_cipher_decrypt, input, out)
    }

    pub(crate) fn tag(&mut self, tag: &mut [u8]) -> Result<()> {
        let get = self.api.gcry_cipher_gettag;
        // SAFETY: the handle is open, and the buffer goes with its length.
        let status = unsafe { get(self.handle, tag.as_mut_ptr(), tag.len()) };
        self.api.check(status)
    }

    pub(crate) fn check_tag(&mut self, tag: &[u8]) -> Result<()> {
        self.give(self.api.gcry_cipher_checktag, tag)
    }
}

impl Drop for Cipher {
    fn drop(&mut self) {
        // SAFETY: the handle is open and is not used again.
        unsafe { (self.api.gcry_cipher_close)(self.handle) }
    }
}
