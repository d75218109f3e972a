//! libcrypto's functions, and the objects and parameters that they take.

use crate::{
    error::Result,
    sys::library::{self, functions},
};
use std::{
    ffi::{CStr, c_char, c_int, c_long, c_uint, c_void},
    marker::PhantomData,
    path::PathBuf,
    ptr,
};

type Handle = *mut c_void;
type Name = *const c_char;
type Params = *const c_void;

/// The default library context, and the null handle in general.
pub(super) const NONE: Handle = ptr::null_mut();

functions! {
    /// One loaded libcrypto.
    struct OpenSsl {
        fn OpenSSL_version(c_int) -> Name;
        fn BN_bn2binpad(Handle, *mut u8, c_int) -> c_int;
        fn BN_free(Handle);
        fn d2i_AutoPrivateKey(*mut Handle, *mut *const u8, c_long) -> Handle;
        fn EVP_CIPHER_fetch(Handle, Name, Name) -> Handle;
        fn EVP_CIPHER_free(Handle);
        fn EVP_CIPHER_CTX_new() -> Handle;
        fn EVP_CIPHER_CTX_free(Handle);
        fn EVP_CIPHER_CTX_ctrl(Handle, c_int, c_int, *mut u8) -> c_int;
        fn EVP_CIPHER_CTX_set_padding(Handle, c_int) -> c_int;
        fn EVP_CipherInit_ex2(Handle, Handle, *const u8, *const u8, c_int, Params) -> c_int;
        fn EVP_CipherUpdate(Handle, *mut u8, *mut c_int, *const u8, c_int) -> c_int;
        fn EVP_CipherFinal_ex(Handle, *mut u8, *mut c_int) -> c_int;
        fn EVP_MD_fetch(Handle, Name, Name) -> Handle;
        fn EVP_MD_free(Handle);
        fn EVP_MD_CTX_new() -> Handle;
        fn EVP_MD_CTX_free(Handle);
        fn EVP_DigestInit_ex2(Handle, Handle, Params) -> c_int;
        fn EVP_DigestUpdate(Handle, *const u8, usize) -> c_int;
        fn EVP_DigestFinal_ex(Handle, *mut u8, *mut c_uint) -> c_int;
        fn EVP_KDF_fetch(Handle, Name, Name) -> Handle;
        fn EVP_KDF_free(Handle);
        fn EVP_KDF_CTX_new(Handle) -> Handle;
        fn EVP_KDF_CTX_free(Handle);
        fn EVP_KDF_CTX_set_params(Handle, Params) -> c_int;
        fn EVP_KDF_derive(Handle, *mut u8, usize, Params) -> c_int;
        fn EVP_PKEY_free(Handle);
        fn EVP_PKEY_get_bn_param(Handle, Name, *mut Handle) -> c_int;
        fn EVP_PKEY_get_octet_string_param(Handle, Name, *mut u8, usize, *mut usize) -> c_int;
        fn EVP_PKEY_CTX_new_from_name(Handle, Name, Name) -> Handle;
        fn EVP_PKEY_CTX_new_from_pkey(Handle, Handle, Name) -> Handle;
        fn EVP_PKEY_CTX_free(Handle);
        fn EVP_PKEY_keygen_init(Handle) -> c_int;
        fn EVP_PKEY_generate(Handle, *mut Handle) -> c_int;
        fn EVP_PKEY_sign_init(Handle) -> c_int;
        fn EVP_PKEY_sign(Handle, *mut u8, *mut usize, *const u8, usize) -> c_int;
        fn EVP_PKEY_verify_init(Handle) -> c_int;
        fn EVP_PKEY_verify(Handle, *const u8, usize, *const u8, usize) -> c_int;
        fn EVP_PKEY_encrypt_init(Handle) -> c_int;
        fn EVP_PKEY_encrypt(Handle, *mut u8, *mut usize, *const u8, usize) -> c_int;
        fn EVP_PKEY_decrypt_init(Handle) -> c_int;
        fn EVP_PKEY_decrypt(Handle, *mut u8, *mut usize, *const u8, usize) -> c_int;
    }
}

impl OpenSsl {
    /// Loads the first of `paths` that exists, and gives its version too.
    pub(crate) fn load(paths: &[PathBuf]) -> Result<(&'static Self, String)> {
        const OPENSSL_VERSION_STRING: c_int = 6;
        // SAFETY: the paths name libcrypto 3 or 4, which share the signatures in the table above.
        let api = unsafe { Self::find(library::open(paths)?) }?;
        // SAFETY: the call returns a static string.
        let version = unsafe { CStr::from_ptr((api.OpenSSL_version)(OPENSSL_VERSION_STRING)) };
        Ok((api, version.to_string_lossy().into_owned()))
    }
}

/// Turns libcrypto's 1 for success into a result.
#[inline]
pub(super) fn check(status: c_int, step: &'static str) -> Result<()> {
    match status {
        1 => Ok(()),
        _ => Err(format!("{step} failed").into()),
    }
}

/// A live libcrypto object, freed on drop.
pub(super) struct Object {
    pub(super) handle: Handle,
    free: unsafe extern "C" fn(Handle),
}

impl Object {
    /// # Safety
    /// `handle` must be null, or an object that the caller owns and that `free` releases.
    pub(super) unsafe fn own(
        handle: Handle,
        free: unsafe extern "C" fn(Handle),
        what: &str,
    ) -> Result<Self> {
        match handle.is_null() {
            true => Err(format!("{what} is not available").into()),
            false => Ok(Self { handle, free }),
        }
    }
}

impl Drop for Object {
    fn drop(&mut self) {
        // SAFETY: by the contract of `own`.
        unsafe { (self.free)(self.handle) }
    }
}

/// `OSSL_PARAM`.
#[repr(C)]
pub(super) struct Param<'a> {
    key: Name,
    kind: c_uint,
    data: *const u8,
    size: usize,
    returned: usize,
    borrow: PhantomData<&'a [u8]>,
}

impl<'a> Param<'a> {
    pub(super) const END: Self = Self::new(ptr::null(), 0, &[]);

    const fn new(key: Name, kind: c_uint, data: &'a [u8]) -> Self {
        Self {
            key,
            kind,
            data: data.as_ptr(),
            size: data.len(),
            returned: usize::MAX,
            borrow: PhantomData,
        }
    }

    pub(super) fn text(key: &'static CStr, value: &'a CStr) -> Self {
        const OSSL_PARAM_UTF8_STRING: c_uint = 4;
        Self::new(key.as_ptr(), OSSL_PARAM_UTF8_STRING, value.to_bytes())
    }

    pub(super) fn bytes(key: &'static CStr, value: &'a [u8]) -> Self {
        const OSSL_PARAM_OCTET_STRING: c_uint = 5;
        Self::new(key.as_ptr(), OSSL_PARAM_OCTET_STRING, value)
    }
}
