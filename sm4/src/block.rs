//! The block cipher, and the adapters between the `cipher` traits and whole runs of blocks.

use crate::{
    backend::Backend,
    formulas::types::{Block, Blocks, Direction},
    modes::schedule::Schedule,
};
use cipher::{
    BlockCipherDecBackend, BlockCipherDecClosure, BlockCipherDecrypt, BlockCipherEncBackend,
    BlockCipherEncClosure, BlockCipherEncrypt, BlockModeDecBackend, BlockModeEncBackend,
    BlockSizeUser, InOut, Key, KeyInit, KeySizeUser, ParBlocks, ParBlocksSizeUser,
    consts::{U16, U256},
    inout::NotEqualError,
};

/// The SM4 block cipher (GB/T 32907), with its key expanded.
///
/// This is a building block. To protect data, use [`Sm4Gcm`](crate::Sm4Gcm).
///
/// ```
/// use hex_literal::hex;
/// use shangmi_sm4::Sm4;
/// use shangmi_sm4::cipher::{BlockCipherEncrypt, KeyInit};
///
/// let cipher = Sm4::new(&hex!("0123456789abcdeffedcba9876543210").into());
/// let mut block = hex!("0123456789abcdeffedcba9876543210").into();
/// cipher.encrypt_block(&mut block);
/// assert_eq!(block, hex!("681edf34d206965e86b3e94f536e4246"));
/// ```
#[derive(Clone)]
pub struct Sm4(pub(crate) Schedule);

keyed_type!(Sm4, "Sm4");

impl Sm4 {
    /// Expands `key` for a chosen back end. Every mode that is built from the result uses that
    /// back end too. [`KeyInit::new`] chooses the fastest.
    pub fn with_backend(key: &Key<Self>, backend: Backend) -> Self {
        Self(Schedule::new(key, backend))
    }
}

impl KeySizeUser for Sm4 {
    type KeySize = U16;
}

impl KeyInit for Sm4 {
    fn new(key: &Key<Self>) -> Self {
        Self::with_backend(key, Backend::detect())
    }
}

impl BlockSizeUser for Sm4 {
    type BlockSize = U16;
}

impl ParBlocksSizeUser for Sm4 {
    /// Moderate, because generic modes do whatever is left over one block at a time.
    type ParBlocksSize = U16;
}

/// One direction of the cipher, as generic modes see it.
struct OneWay<'a>(&'a Schedule, Direction);

impl BlockSizeUser for OneWay<'_> {
    type BlockSize = U16;
}

impl ParBlocksSizeUser for OneWay<'_> {
    type ParBlocksSize = <Sm4 as ParBlocksSizeUser>::ParBlocksSize;
}

/// One of this crate's block modes, as the `cipher` traits see it.
pub(crate) struct Mode<F>(pub(crate) F);

impl<F> BlockSizeUser for Mode<F> {
    type BlockSize = U16;
}

impl<F> ParBlocksSizeUser for Mode<F> {
    /// Wide, because the traits hand over whatever is left in one piece.
    type ParBlocksSize = U256;
}

macro_rules! direction {
    (
        $direction:ident: $cipher:ident, $closure:ident, $backend:ident, $mode_backend:ident,
        $with_backend:ident, $block:ident, $par_blocks:ident, $tail_blocks:ident,
        $blocks:ident, $blocks_inout:ident, $blocks_b2b:ident
    ) => {
        impl $cipher for Sm4 {
            #[inline]
            fn $with_backend(&self, f: impl $closure<BlockSize = U16>) {
                f.call(&OneWay(&self.0, Direction::$direction));
            }

            #[inline]
            fn $blocks_inout(&self, blocks: Blocks<'_, '_>) {
                self.0.crypt(Direction::$direction, blocks);
            }

            #[inline]
            fn $blocks(&self, blocks: &mut [Block]) {
                self.$blocks_inout(blocks.into());
            }

            #[inline]
            fn $blocks_b2b(
                &self,
                input: &[Block],
                output: &mut [Block],
            ) -> Result<(), NotEqualError> {
                Blocks::new(input, output).map(|blocks| self.$blocks_inout(blocks))
            }
        }

        impl $backend for OneWay<'_> {
            #[inline]
            fn $block(&self, block: InOut<'_, '_, Block>) {
                self.0.backend.crypt_one(self.0.keys(self.1), block);
            }

            #[inline]
            fn $par_blocks(&self, blocks: InOut<'_, '_, ParBlocks<Self>>) {
                self.$tail_blocks(blocks.into_buf());
            }

            #[inline]
            fn $tail_blocks(&self, blocks: Blocks<'_, '_>) {
                self.0.crypt(self.1, blocks);
            }
        }

        impl<F: FnMut(Blocks<'_, '_>)> $mode_backend for Mode<F> {
            #[inline]
            fn $block(&mut self, block: InOut<'_, '_, Block>) {
                self.0(Blocks::from_mut(block.into_out_with_copied_in()));
            }

            #[inline]
            fn $par_blocks(&mut self, blocks: InOut<'_, '_, ParBlocks<Self>>) {
                self.0(blocks.into_buf());
            }

            #[inline]
            fn $tail_blocks(&mut self, blocks: Blocks<'_, '_>) {
                self.0(blocks);
            }
        }
    };
}

direction! {
    Encrypt: BlockCipherEncrypt, BlockCipherEncClosure, BlockCipherEncBackend, BlockModeEncBackend,
    encrypt_with_backend, encrypt_block, encrypt_par_blocks, encrypt_tail_blocks,
    encrypt_blocks, encrypt_blocks_inout, encrypt_blocks_b2b
}

direction! {
    Decrypt: BlockCipherDecrypt, BlockCipherDecClosure, BlockCipherDecBackend, BlockModeDecBackend,
    decrypt_with_backend, decrypt_block, decrypt_par_blocks, decrypt_tail_blocks,
    decrypt_blocks, decrypt_blocks_inout, decrypt_blocks_b2b
}
