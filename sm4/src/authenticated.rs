//! What GCM and CCM have in common: the `aead` traits.

/// Implements the `aead` traits and the calls for many messages. The type has `From<Sm4>` and the
/// methods `process` and `process_many`, and its `$mode` has `fits` and `FEWEST`.
macro_rules! aead_traits {
    ($type:ident<$first:ident, $second:ident>, $mode:ident) => {
        impl<$first: ArraySize, $second: ArraySize> $type<$first, $second> {
            /// Encrypts each message in place and writes its tag, as
            /// [`encrypt_inout_detached`](aead::AeadInOut::encrypt_inout_detached) would. The
            /// messages share batches, so this is faster than a loop. They may have any lengths.
            ///
            /// # Errors
            ///
            /// If a message is too long for the mode. No buffer or tag has then been touched.
            pub fn encrypt_many(
                &self,
                messages: &mut [Message<'_, NonceSize, TagSize>],
            ) -> aead::Result<()> {
                if !messages.iter().all($mode::fits) {
                    return Err(aead::Error);
                }
                self.for_each_tag(Direction::Encrypt, messages, |_, message, tag| {
                    message.tag.copy_from_slice(&tag[..TagSize::USIZE]);
                });
                Ok(())
            }

            /// Decrypts each message in place, as
            /// [`decrypt_inout_detached`](aead::AeadInOut::decrypt_inout_detached) would, and sets
            /// its place in `verified` to whether it is authentic.
            ///
            /// # Errors
            ///
            /// If any message failed; the others are decrypted all the same. The buffer of one whose
            /// tag is wrong is zeroed, and that of one that is too long for the mode is not touched.
            ///
            /// Also if the two slices differ in length. No buffer has then been touched, and all of
            /// `verified` is false.
            pub fn decrypt_many(
                &self,
                messages: &mut [Message<'_, NonceSize, TagSize>],
                verified: &mut [bool],
            ) -> aead::Result<()> {
                verified.fill(false);
                if messages.len() != verified.len() {
                    return Err(aead::Error);
                }
                self.for_each_tag(Direction::Decrypt, messages, |index, message, expected| {
                    verified[index] = verify(expected, &message.tag, message.buffer).is_ok();
                });
                (!verified.contains(&false))
                    .then_some(())
                    .ok_or(aead::Error)
            }

            /// `process_many`, or a loop where there are too few messages to gain from that.
            fn for_each_tag(
                &self,
                direction: Direction,
                messages: &mut [Message<'_, NonceSize, TagSize>],
                mut deliver: impl FnMut(usize, &mut Message<'_, NonceSize, TagSize>, &mut Block),
            ) {
                if messages.len() >= $mode::FEWEST {
                    return self.process_many(direction, messages, deliver);
                }
                for (index, message) in messages.iter_mut().enumerate() {
                    let (nonce, data) = (&message.nonce, InOutBuf::from(&mut *message.buffer));
                    if let Ok(tag) =
                        &mut self.process(direction, nonce, message.associated_data, data)
                    {
                        deliver(index, message, tag);
                    }
                }
            }
        }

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
                let mut expected = self.process(
                    Direction::Decrypt,
                    nonce,
                    associated_data,
                    buffer.reborrow(),
                )?;
                verify(&mut expected, tag, buffer.into_out())
            }
        }
    };
}

pub(crate) use aead_traits;
