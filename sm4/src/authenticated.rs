//! What GCM and CCM have in common: the `aead` traits.

/// Implements the `aead` traits for a type that has `From<Sm4>` and the method
/// `process(&self, Direction, nonce, associated_data, data) -> aead::Result<Block>`, which returns
/// the full tag.
macro_rules! aead_traits {
    ($type:ident<$first:ident, $second:ident>) => {
        impl<$first, $second> cipher::KeySizeUser for $type<$first, $second> {
            type KeySize = cipher::consts::U16;
        }

        impl<$first: ArraySize, $second: ArraySize> cipher::KeyInit for $type<$first, $second> {
            fn new(key: &cipher::Key<Self>) -> Self {
                <Sm4 as cipher::KeyInit>::new(key).into()
            }
        }

        impl<$first: ArraySize, $second: ArraySize> aead::AeadCore for $type<$first, $second> {
            type NonceSize = NonceSize;
            type TagSize = TagSize;
            const TAG_POSITION: aead::TagPosition = aead::TagPosition::Postfix;
        }

        impl<$first: ArraySize, $second: ArraySize> aead::AeadInOut for $type<$first, $second> {
            fn encrypt_inout_detached(
                &self,
                nonce: &aead::Nonce<Self>,
                associated_data: &[u8],
                buffer: InOutBuf<'_, '_, u8>,
            ) -> aead::Result<aead::Tag<Self>> {
                let tag = self.process(Direction::Encrypt, nonce, associated_data, buffer)?;
                Ok(cipher::Array::from_fn(|i| tag[i]))
            }

            fn decrypt_inout_detached(
                &self,
                nonce: &aead::Nonce<Self>,
                associated_data: &[u8],
                mut buffer: InOutBuf<'_, '_, u8>,
                tag: &aead::Tag<Self>,
            ) -> aead::Result<()> {
                let expected = self.process(
                    Direction::Decrypt,
                    nonce,
                    associated_data,
                    buffer.reborrow(),
                )?;
                crate::modes::authenticated::verify(expected, tag, buffer.into_out())
            }
        }
    };
}

pub(crate) use aead_traits;
