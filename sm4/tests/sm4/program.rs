//! What a user of RustCrypto's `sm4` writes. The values are from GB/T 32907, annex A.

use super::sm4::{Sm4, cipher};
use cipher::{
    AlgorithmName, Array, Block, BlockCipherDecrypt, BlockCipherEncrypt, BlockModeDecrypt,
    BlockSizeUser, InnerIvInit, Key, KeyInit, KeySizeUser, ParBlocks,
};
use hex_literal::hex;
use std::fmt;

const PLAINTEXT: Block<Sm4> = Array(hex!("0123456789abcdeffedcba9876543210"));
const CIPHERTEXT: Block<Sm4> = Array(hex!("681edf34d206965e86b3e94f536e4246"));
const KEY: Key<Sm4> = PLAINTEXT;

#[test]
fn the_block_calls_give_the_standards_example() {
    let cipher = Sm4::new_from_slice(&KEY).unwrap();
    let mut block = Block::<Sm4>::default();
    cipher.encrypt_block_b2b(&PLAINTEXT, &mut block);
    assert_eq!(block, CIPHERTEXT);
    cipher.clone().decrypt_block(&mut block);
    assert_eq!(block, PLAINTEXT);

    let (mut blocks, mut output) = ([PLAINTEXT; 37], [block; 37]);
    cipher.encrypt_blocks(&mut blocks);
    assert_eq!(blocks, [CIPHERTEXT; 37]);
    cipher
        .encrypt_blocks_b2b(&[PLAINTEXT; 37], &mut output)
        .unwrap();
    assert_eq!(output, blocks);
    cipher.decrypt_blocks_b2b(&blocks, &mut output).unwrap();
    assert_eq!(output, [PLAINTEXT; 37]);
    assert!(
        cipher
            .decrypt_blocks_b2b(&blocks, &mut output[1..])
            .is_err()
    );
}

#[test]
fn a_generic_mode_can_borrow_the_cipher() {
    let cipher = Sm4::new(&KEY);
    let mut blocks = [CIPHERTEXT; 37];
    cbc::Decryptor::inner_iv_init(&cipher, &CIPHERTEXT).decrypt_blocks(&mut blocks);
    assert_eq!(
        blocks,
        [Array::from_fn(|i| PLAINTEXT[i] ^ CIPHERTEXT[i]); 37]
    );
}

#[test]
fn the_names_and_sizes_are_the_same() {
    struct Name;
    impl fmt::Display for Name {
        fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            Sm4::write_alg_name(f)
        }
    }
    assert_eq!(format!("{Name}: {:?}", Sm4::new(&KEY)), "Sm4: Sm4 { ... }");
    assert_eq!((Sm4::key_size(), Sm4::block_size()), (16, 16));
    assert!(!ParBlocks::<Sm4>::default().is_empty());
}
