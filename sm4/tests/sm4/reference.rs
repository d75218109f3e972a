//! The modes, written as plainly as their standards, over RustCrypto's block cipher.

use rustcrypto_sm4::cipher::{BlockCipherEncrypt, KeyInit};

pub(crate) struct Reference(rustcrypto_sm4::Sm4);

/// Up to 16 bytes as a big-endian block, filled up with zeros.
fn number(bytes: &[u8]) -> u128 {
    let mut block = [0; 16];
    block[..bytes.len()].copy_from_slice(bytes);
    u128::from_be_bytes(block)
}

/// Multiplies by x in GCM's bit order.
fn times_x(v: u128) -> u128 {
    (v >> 1) ^ ((v & 1) * (0xe1 << 120))
}

impl Reference {
    pub(crate) fn new(key: &[u8]) -> Self {
        Self(KeyInit::new_from_slice(key).unwrap())
    }

    fn block(&self, input: u128) -> u128 {
        let mut block = input.to_be_bytes().into();
        self.0.encrypt_block(&mut block);
        number(&block)
    }

    pub(crate) fn ecb(&self, data: &[u8]) -> Vec<u8> {
        data.chunks(16)
            .flat_map(|p| self.block(number(p)).to_be_bytes())
            .collect()
    }

    pub(crate) fn cbc(&self, iv: &[u8], data: &[u8]) -> Vec<u8> {
        let mut previous = number(iv);
        let encrypt = |p| {
            previous = self.block(previous ^ number(p));
            previous.to_be_bytes()
        };
        data.chunks(16).flat_map(encrypt).collect()
    }

    fn stream(&self, data: &[u8], counter: impl Fn(u128) -> u128) -> Vec<u8> {
        let stream = (0..).flat_map(|i| self.block(counter(i)).to_be_bytes());
        data.iter().zip(stream).map(|(a, b)| a ^ b).collect()
    }

    pub(crate) fn ctr(&self, iv: u128, data: &[u8]) -> Vec<u8> {
        self.stream(data, |i| iv.wrapping_add(i))
    }

    fn ghash(&self, first: &[u8], second: &[u8]) -> u128 {
        let h = self.block(0);
        let lengths = ((8 * first.len() as u128) << 64) | (8 * second.len() as u128);
        let blocks = first
            .chunks(16)
            .chain(second.chunks(16))
            .map(number)
            .chain([lengths]);
        blocks.fold(0, |y, x| {
            (0..128).fold(0, |product, bit| {
                times_x(product) ^ (((y ^ x) >> bit & 1) * h)
            })
        })
    }

    /// The ciphertext, followed by a 16-byte tag.
    pub(crate) fn gcm(&self, nonce: &[u8], aad: &[u8], data: &[u8]) -> Vec<u8> {
        let j0 = if nonce.len() == 12 {
            number(nonce) | 1
        } else {
            self.ghash(&[], nonce)
        };
        let mut sealed = self.stream(data, |i| {
            (j0 >> 32 << 32) | (j0.wrapping_add(1 + i) & 0xffff_ffff)
        });
        sealed.extend((self.ghash(aad, &sealed) ^ self.block(j0)).to_be_bytes());
        sealed
    }

    /// The ciphertext, followed by a 16-byte tag, for associated data of under 65,280 bytes.
    pub(crate) fn ccm(&self, nonce: &[u8], aad: &[u8], data: &[u8]) -> Vec<u8> {
        let counter = number(&[&[14 - nonce.len() as u8], nonce].concat());
        let (flags, header) = match aad.len() as u16 {
            0 => (0x38, Vec::new()),
            length => (0x78, [&length.to_be_bytes(), aad].concat()),
        };
        let first = self.block(counter | (flags << 120) | data.len() as u128);
        let blocks = header.chunks(16).chain(data.chunks(16));
        let mac = blocks.fold(first, |mac, block| self.block(mac ^ number(block)));
        let mut sealed = self.ctr(counter + 1, data);
        sealed.extend((mac ^ self.block(counter)).to_be_bytes());
        sealed
    }

    pub(crate) fn xts(&self, tweak_key: &Self, gb: bool, tweak: &[u8], data: &[u8]) -> Vec<u8> {
        let reflect = |t: u128| if gb { t } else { t.reverse_bits().swap_bytes() };
        let mut tweak = tweak_key.block(number(tweak));
        let mut output = Vec::new();
        for piece in data.chunks(16) {
            let mut block = piece.to_vec();
            let mut stolen = Vec::new();
            if piece.len() < 16 {
                stolen = output.split_off(output.len() - 16);
                block.extend(stolen.split_off(piece.len()));
            }
            output.extend((self.block(number(&block) ^ tweak) ^ tweak).to_be_bytes());
            output.extend(stolen);
            tweak = reflect(times_x(reflect(tweak)));
        }
        output
    }
}
