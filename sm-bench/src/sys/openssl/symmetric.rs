//! libcrypto's SM4, SM3 and KDF.

use super::api::{NONE, Object, OpenSsl, Param, check};
use crate::error::Result;
use std::{
    ffi::{CStr, c_int},
    ptr::{null, null_mut},
};

const EVP_CTRL_AEAD_SET_IVLEN: c_int = 0x09;
const EVP_CTRL_AEAD_GET_TAG: c_int = 0x10;
const EVP_CTRL_AEAD_SET_TAG: c_int = 0x11;

/// A mode of SM4. The AEAD modes use the first 12 bytes of an IV, and a tag of 16.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Sm4Mode {
    Ecb,
    Cbc,
    Ctr,
    Xts,
    Gcm,
    Ccm,
}

impl Sm4Mode {
    fn name(self) -> &'static CStr {
        match self {
            Self::Ecb => c"SM4-ECB",
            Self::Cbc => c"SM4-CBC",
            Self::Ctr => c"SM4-CTR",
            Self::Xts => c"SM4-XTS",
            Self::Gcm => c"SM4-GCM",
            Self::Ccm => c"SM4-CCM",
        }
    }
}

impl OpenSsl {
    /// A keyed context, or `None` if this version lacks the mode. Only XTS uses the second key.
    pub(crate) fn sm4(
        &'static self,
        mode: Sm4Mode,
        encrypt: bool,
        keys: &[[u8; 16]; 2],
        iv: &[u8; 16],
    ) -> Result<Option<Cipher>> {
        // Without this parameter, SM4-XTS is that of GB/T 17964.
        let ieee = [Param::text(c"xts_standard", c"IEEE"), Param::END];
        let params = ieee[usize::from(mode != Sm4Mode::Xts)..].as_ptr().cast();
        let (key, iv, encrypt) = (keys.as_ptr().cast(), iv.as_ptr(), encrypt.into());
        let (init, control) = (self.EVP_CipherInit_ex2, self.EVP_CIPHER_CTX_ctrl);

        // SAFETY: each new object goes with its own destructor, and the context keeps its own
        // reference to the algorithm. No mode reads more than 32 bytes of key or 16 of IV, and
        // the parameter list is terminated.
        unsafe {
            let algorithm = (self.EVP_CIPHER_fetch)(NONE, mode.name().as_ptr(), null());
            let Ok(algorithm) = Object::own(algorithm, self.EVP_CIPHER_free, "the mode") else {
                return Ok(None);
            };
            let context = (self.EVP_CIPHER_CTX_new)();
            let owner = Object::own(context, self.EVP_CIPHER_CTX_free, "memory")?;
            let status = init(context, algorithm.handle, null(), null(), encrypt, params);
            check(status, "choosing the mode")?;
            let status = match mode {
                Sm4Mode::Ecb | Sm4Mode::Cbc => (self.EVP_CIPHER_CTX_set_padding)(context, 0),
                Sm4Mode::Ccm => {
                    control(context, EVP_CTRL_AEAD_SET_IVLEN, 12, null_mut())
                        & control(context, EVP_CTRL_AEAD_SET_TAG, 16, null_mut())
                }
                _ => 1,
            };
            check(status, "setting up the mode")?;
            check(init(context, NONE, key, iv, -1, null()), "setting the key")?;
            Ok(Some(Cipher {
                api: self,
                context: owner,
            }))
        }
    }

    pub(crate) fn sm3(&'static self) -> Result<Hasher> {
        // SAFETY: each new object goes with its own destructor.
        unsafe {
            let algorithm = (self.EVP_MD_fetch)(NONE, c"SM3".as_ptr(), null());
            Ok(Hasher {
                api: self,
                algorithm: Object::own(algorithm, self.EVP_MD_free, "SM3")?,
                context: Object::own((self.EVP_MD_CTX_new)(), self.EVP_MD_CTX_free, "memory")?,
            })
        }
    }

    /// The KDF of GB/T 32918, which is that of ANSI X9.63 with SM3.
    pub(crate) fn kdf(&'static self, z: &[u8]) -> Result<Kdf> {
        let params = [
            Param::text(c"digest", c"SM3"),
            Param::bytes(c"key", z),
            Param::END,
        ];
        // SAFETY: each new object goes with its own destructor. The context keeps its own
        // reference to the algorithm and copies the parameters, whose list is terminated.
        unsafe {
            let algorithm = (self.EVP_KDF_fetch)(NONE, c"X963KDF".as_ptr(), null());
            let algorithm = Object::own(algorithm, self.EVP_KDF_free, "X963KDF")?;
            let context = (self.EVP_KDF_CTX_new)(algorithm.handle);
            let context = Object::own(context, self.EVP_KDF_CTX_free, "memory")?;
            let status = (self.EVP_KDF_CTX_set_params)(context.handle, params.as_ptr().cast());
            check(status, "setting up the KDF")?;
            Ok(Kdf { api: self, context })
        }
    }
}

/// A keyed SM4 context without padding.
pub(crate) struct Cipher {
    api: &'static OpenSsl,
    context: Object,
}

impl Cipher {
    /// Starts a new message under the same key.
    pub(crate) fn set_iv(&mut self, iv: &[u8; 16]) -> Result<()> {
        let init = self.api.EVP_CipherInit_ex2;
        // SAFETY: the context is live, and no mode reads more than 16 bytes of IV.
        let status = unsafe { init(self.context.handle, NONE, null(), iv.as_ptr(), -1, null()) };
        check(status, "setting the IV")
    }

    /// Processes whole blocks, in place if there is no `input`.
    pub(crate) fn update(&mut self, input: Option<&[u8]>, out: &mut [u8]) -> Result<()> {
        if !out.len().is_multiple_of(16) || input.is_some_and(|input| input.len() != out.len()) {
            return Err("the buffers must hold the same whole number of blocks".into());
        }
        let (len, out) = (c_int::try_from(out.len())?, out.as_mut_ptr());
        let input = input.map_or(out.cast_const(), <[u8]>::as_ptr);
        let update = self.api.EVP_CipherUpdate;
        // SAFETY: the context is live. It never holds back a partial block, since it gets only
        // whole ones and has no padding, so it writes exactly as much as it reads.
        check(
            unsafe { update(self.context.handle, out, &mut 0, input, len) },
            "the cipher",
        )
    }

    /// Ends an AEAD encryption.
    pub(crate) fn tag(&mut self, tag: &mut [u8]) -> Result<()> {
        self.finish()?;
        self.exchange_tag(EVP_CTRL_AEAD_GET_TAG, tag.try_into()?)
    }

    /// Ends an AEAD decryption.
    pub(crate) fn check_tag(&mut self, tag: &[u8]) -> Result<()> {
        self.exchange_tag(EVP_CTRL_AEAD_SET_TAG, &mut tag.try_into()?)?;
        self.finish()
    }

    fn exchange_tag(&mut self, command: c_int, tag: &mut [u8; 16]) -> Result<()> {
        let control = self.api.EVP_CIPHER_CTX_ctrl;
        // SAFETY: the context is live, and both tag commands take a buffer with its length.
        let status = unsafe { control(self.context.handle, command, 16, tag.as_mut_ptr()) };
        check(status, "passing the tag")
    }

    fn finish(&mut self) -> Result<()> {
        let (finish, mut rest) = (self.api.EVP_CipherFinal_ex, [0; 16]);
        // SAFETY: the context is live, and the call writes at most one block.
        let status = unsafe { finish(self.context.handle, rest.as_mut_ptr(), &mut 0) };
        check(status, "authentication")
    }
}

/// A reusable SM3 context.
pub(crate) struct Hasher {
    api: &'static OpenSsl,
    algorithm: Object,
    context: Object,
}

impl Hasher {
    /// Hashes the concatenation of `parts`.
    pub(crate) fn hash(&mut self, parts: &[&[u8]], digest: &mut [u8; 32]) -> Result<()> {
        let (api, context) = (self.api, self.context.handle);
        // SAFETY: both objects are live, each part goes with its length, and SM3 writes 32 bytes.
        unsafe {
            check(
                (api.EVP_DigestInit_ex2)(context, self.algorithm.handle, null()),
                "SM3",
            )?;
            for part in parts {
                check(
                    (api.EVP_DigestUpdate)(context, part.as_ptr(), part.len()),
                    "SM3",
                )?;
            }
            check(
                (api.EVP_DigestFinal_ex)(context, digest.as_mut_ptr(), null_mut()),
                "SM3",
            )
        }
    }
}

/// A KDF context that holds its Z.
pub(crate) struct Kdf {
    api: &'static OpenSsl,
    context: Object,
}

impl Kdf {
    pub(crate) fn derive(&mut self, out: &mut [u8]) -> Result<()> {
        let derive = self.api.EVP_KDF_derive;
        // SAFETY: the context is live, and the buffer goes with its length.
        let status = unsafe { derive(self.context.handle, out.as_mut_ptr(), out.len(), null()) };
        check(status, "the KDF")
    }
}
