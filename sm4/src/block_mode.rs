//! What ECB and CBC have in common: the `cipher` traits for block modes.

/// Implements the `cipher` trait for one direction of a block mode, over the type's method
/// `process(&mut self, Blocks)`.
macro_rules! block_mode {
    (encrypt $type:ident) => {
        block_mode!(@common $type);

        impl cipher::BlockModeEncrypt for $type {
            fn encrypt_with_backend(
                &mut self,
                f: impl cipher::BlockModeEncClosure<BlockSize = Self::BlockSize>,
            ) {
                f.call(&mut crate::block::Mode(|blocks: Blocks<'_, '_>| self.process(blocks)));
            }
        }
    };
    (decrypt $type:ident) => {
        block_mode!(@common $type);

        impl cipher::BlockModeDecrypt for $type {
            fn decrypt_with_backend(
                &mut self,
                f: impl cipher::BlockModeDecClosure<BlockSize = Self::BlockSize>,
            ) {
                f.call(&mut crate::block::Mode(|blocks: Blocks<'_, '_>| self.process(blocks)));
            }

            /// Checks PKCS #7 padding in constant time, and zeroes the output if any padding is
            /// wrong. The other `decrypt_padded` methods all come here.
            fn decrypt_padded_inout<'out, P: cipher::block_padding::Padding>(
                mut self,
                data: cipher::InOutBuf<'_, 'out, u8>,
            ) -> Result<&'out [u8], cipher::block_padding::Error> {
                let (mut blocks, partial) = data.into_chunks();
                if !partial.is_empty() {
                    return Err(cipher::block_padding::Error);
                }
                self.process(blocks.reborrow());
                crate::padding::unpad::<P>(blocks.into_out())
            }
        }
    };
    (@common $type:ident) => {
        impl cipher::BlockSizeUser for $type {
            type BlockSize = cipher::consts::U16;
        }

        impl cipher::common::InnerUser for $type {
            type Inner = crate::block::Sm4;
        }
    };
}

pub(crate) use block_mode;
