//! libcrypto's SM2.

use super::api::{NONE, Object, OpenSsl, check};
use crate::error::Result;
use std::ptr::{null, null_mut};

/// What a context is set up for.
#[derive(Clone, Copy)]
pub(crate) enum Purpose {
    Sign,
    Verify,
    Encrypt,
    Decrypt,
}

impl OpenSsl {
    /// A reusable context for the key in the PKCS#8 document `der`.
    pub(crate) fn sm2(&'static self, purpose: Purpose, der: &[u8]) -> Result<Context> {
        let init = match purpose {
            Purpose::Sign => self.EVP_PKEY_sign_init,
            Purpose::Verify => self.EVP_PKEY_verify_init,
            Purpose::Encrypt => self.EVP_PKEY_encrypt_init,
            Purpose::Decrypt => self.EVP_PKEY_decrypt_init,
        };
        // SAFETY: the document goes with its length, each new object goes with its own
        // destructor, and the context keeps its own reference to the key.
        unsafe {
            let len = der.len().try_into()?;
            let key = (self.d2i_AutoPrivateKey)(null_mut(), &mut der.as_ptr(), len);
            let key = Object::own(key, self.EVP_PKEY_free, "SM2")?;
            let context = (self.EVP_PKEY_CTX_new_from_pkey)(NONE, key.handle, null());
            let context = Object::own(context, self.EVP_PKEY_CTX_free, "SM2")?;
            check(init(context.handle), "setting up SM2")?;
            Ok(Context {
                api: self,
                context,
                purpose,
            })
        }
    }

    pub(crate) fn sm2_generator(&'static self) -> Result<Generator> {
        // SAFETY: the new object goes with its own destructor.
        unsafe {
            let context = (self.EVP_PKEY_CTX_new_from_name)(NONE, c"SM2".as_ptr(), null());
            let context = Object::own(context, self.EVP_PKEY_CTX_free, "SM2")?;
            check(
                (self.EVP_PKEY_keygen_init)(context.handle),
                "setting up SM2",
            )?;
            Ok(Generator { api: self, context })
        }
    }
}

/// One key, set up for one purpose.
pub(crate) struct Context {
    api: &'static OpenSsl,
    context: Object,
    purpose: Purpose,
}

impl Context {
    /// More than DER adds to any input, as a signature or as a ciphertext.
    const OVERHEAD: usize = 128;

    /// Signs a digest, encrypts or decrypts into `out`, which is reused from call to call.
    pub(crate) fn apply(&mut self, input: &[u8], out: &mut Vec<u8>) -> Result<()> {
        let function = match self.purpose {
            Purpose::Sign => self.api.EVP_PKEY_sign,
            Purpose::Encrypt => self.api.EVP_PKEY_encrypt,
            Purpose::Decrypt => self.api.EVP_PKEY_decrypt,
            Purpose::Verify => return Err("verification has no output".into()),
        };
        let mut len = input.len() + Self::OVERHEAD;
        out.resize(len, 0);
        let (context, buffer) = (self.context.handle, out.as_mut_ptr());
        // SAFETY: the context is live, the input goes with its length, and the output has room
        // for the longest result even where libcrypto does not look at `len`.
        let status = unsafe { function(context, buffer, &mut len, input.as_ptr(), input.len()) };
        out.truncate(len);
        check(status, "SM2")
    }

    pub(crate) fn verify(&mut self, digest: &[u8; 32], der: &[u8]) -> Result<()> {
        let (verify, context) = (self.api.EVP_PKEY_verify, self.context.handle);
        // SAFETY: the context is live, and each buffer goes with its length.
        let status = unsafe { verify(context, der.as_ptr(), der.len(), digest.as_ptr(), 32) };
        check(status, "verification")
    }
}

/// Makes SM2 keys.
pub(crate) struct Generator {
    api: &'static OpenSsl,
    context: Object,
}

impl Generator {
    pub(crate) fn generate(&mut self) -> Result<Key> {
        let (api, mut key) = (self.api, NONE);
        // SAFETY: the context is live, and the new key goes with its own destructor.
        unsafe {
            check(
                (api.EVP_PKEY_generate)(self.context.handle, &mut key),
                "key generation",
            )?;
            Ok(Key {
                api,
                key: Object::own(key, api.EVP_PKEY_free, "the key")?,
            })
        }
    }
}

/// A new key pair.
pub(crate) struct Key {
    api: &'static OpenSsl,
    key: Object,
}

impl Key {
    /// The secret scalar, then the uncompressed public point.
    pub(crate) fn to_bytes(&self) -> Result<Vec<u8>> {
        let (api, key) = (self.api, self.key.handle);
        let (mut secret, mut public, mut number) = ([0; 32], [0; 65], NONE);
        // SAFETY: the key is live, each buffer goes with its length, and the new number goes
        // with its own destructor.
        unsafe {
            check(
                (api.EVP_PKEY_get_bn_param)(key, c"priv".as_ptr(), &mut number),
                "export",
            )?;
            let number = Object::own(number, api.BN_free, "the secret scalar")?;
            let written = (api.BN_bn2binpad)(number.handle, secret.as_mut_ptr(), 32);
            check((written == 32).into(), "export")?;
            let (get, name) = (api.EVP_PKEY_get_octet_string_param, c"encoded-pub-key");
            check(
                get(key, name.as_ptr(), public.as_mut_ptr(), 65, &mut 0),
                "export",
            )?;
        }
        Ok([&secret[..], &public].concat())
    }
}
